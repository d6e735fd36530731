#include "layout/common/lines.h"

#include "model/error.h"

#include <math.h>

/* In ems. */
#define LINE_WIDTH 0.15
#define MARKER_RADIUS 0.29
#define KEY_WIDTH 2.3
#define FINEST_DETAIL 0.17 /* dashes would fray on a staircase of smaller steps */
#define WHISKER_PITCH 0.42 /* between those of lines that share a value of x */

/* Against the background. A pale colour that serves a bar is lost as a thin line. */
#define MIN_LINE_CONTRAST 2.1
#define MIN_TEXT_CONTRAST 4.6

enum { MARKERS_ALONG = 4 };

static const Dash DASHES[] = {DASH_NONE, DASH_DASHED, DASH_DOTTED, DASH_DOT_DASH};

static void clear_line(gpointer data)
{
    const SeriesLine *line = data;
    g_free(line->name);
    g_array_unref(line->points);
    g_array_unref(line->band);
}

GArray *lines_new(void)
{
    GArray *lines = g_array_new(false, false, sizeof(SeriesLine));
    g_array_set_clear_func(lines, clear_line);
    return lines;
}

SeriesLine *lines_add(GArray *lines, const char *name, size_t subject, size_t side)
{
    const SeriesLine line = {g_strdup(name), .subject = subject, .side = side,
                             .points = g_array_new(false, false, sizeof(LinePoint)),
                             .band = g_array_new(false, false, sizeof(Point))};
    g_array_append_val(lines, line);
    return line_at(lines, lines->len - 1);
}

bool lines_check_count(const ChartInput *input, const char *instead, GError **error)
{
    return input->count <= SERIES_COUNT ||
           fail(error, ERROR_USAGE,
                "lines can tell at most %d inputs apart; put repeated runs in a folder, or %s",
                SERIES_COUNT, instead);
}

/* Looks. */

static Color stronger_color(const Theme *theme, Color color)
{
    const Color pale = color;
    for (int step = 1; step < 20 && color_contrast(color, theme->background) < MIN_LINE_CONTRAST;
         step++)
        color = color_mix(theme->background, pale, 1 + 0.1 * step);
    return color;
}

static Color legible_color(const Theme *theme, Color color)
{
    const Color pale = color;
    for (int step = 1; step <= 20 && color_contrast(color, theme->background) < MIN_TEXT_CONTRAST;
         step++)
        color = color_mix(pale, theme->ink, 0.05 * step);
    return color;
}

static LineLook look_of(const ChartRequest *request, const SeriesLine *line, size_t hue,
                        size_t pattern)
{
    const Theme *theme = request->style->theme;
    pattern %= SERIES_COUNT;
    const bool repeats_dash = pattern >= G_N_ELEMENTS(DASHES);
    const Color own = theme->is_grey
                          ? color_mix(theme->ink, theme->background, repeats_dash ? 0.48 : 0)
                          : stronger_color(theme, theme->series[hue % SERIES_COUNT].fill);
    const Color color = chart_paint_of(request, line->name, (Paint){.fill = own}).fill;
    return (LineLook){
        color,
        theme->is_grey ? theme->ink : legible_color(theme, color),
        {LINE_WIDTH * request->style->font_size, DASHES[pattern % G_N_ELEMENTS(DASHES)]},
        .marker = pattern};
}

static void apply_highlight(const GArray *lines, const ChartRequest *request)
{
    const Theme *theme = request->style->theme;
    bool has_match = false;
    for (guint i = 0; i < lines->len; i++)
        has_match |= patterns_match(request->options.highlight, line_at(lines, i)->name);
    for (guint i = 0; i < lines->len && has_match; i++) {
        LineLook *look = &line_at(lines, i)->look;
        look->is_muted = !patterns_match(request->options.highlight, line_at(lines, i)->name);
        look->stroke.width *= look->is_muted ? 0.8 : 1.45;
        look->color = color_mix(look->color, theme->background, look->is_muted ? 0.5 : 0);
        look->ink = look->is_muted ? theme->muted : look->ink;
    }
}

/* For `read` and `write` in two inputs, the hue tells the call and the dash the input. Grey has no
 * hues, so there each of the four lines gets a dash and a marker of its own. */
static void give_looks(const GArray *lines, const ChartRequest *request, size_t subjects)
{
    const bool has_sides = request->input.count > 1 || request->input.comparison;
    for (guint i = 0, subject = 0; i < lines->len; i++) {
        SeriesLine *line = line_at(lines, i);
        subject += i > 0 && line->subject != line_at(lines, i - 1)->subject;
        const bool is_by_side = subjects == 1 || (has_sides && !request->style->theme->is_grey);
        line->look = look_of(request, line, subjects == 1 ? line->side : subject,
                             is_by_side ? line->side : i);
        line->look.has_markers = lines->len > G_N_ELEMENTS(DASHES);
    }
    apply_highlight(lines, request);
}

/* The line after the last of the subject that starts at `first`. */
static guint subject_end(const GArray *lines, guint first, const GArray *highlight, bool *matches)
{
    guint end = first;
    for (; end < lines->len && line_at(lines, end)->subject == line_at(lines, first)->subject;
         end++)
        *matches |= patterns_match(highlight, line_at(lines, end)->name);
    return end;
}

size_t lines_choose(GArray *lines, const ChartRequest *request, size_t max_lines)
{
    const ChartOptions *options = &request->options;
    g_autofree bool *is_kept = g_new0(bool, lines->len + 1);
    size_t subjects = 0;
    size_t count = 0;
    for (int wants_matches = 1; wants_matches >= 0; wants_matches--) {
        for (guint first = 0, end; first < lines->len; first = end) {
            bool matches = false;
            end = subject_end(lines, first, options->highlight, &matches);
            if (matches != wants_matches)
                continue;
            if (subjects > 0 && (subjects == options->top || count + end - first > max_lines))
                break;
            memset(is_kept + first, true, end - first);
            count += end - first;
            subjects++;
        }
    }
    for (guint i = lines->len; i-- > 0;) {
        if (!is_kept[i])
            g_array_remove_index(lines, i);
    }
    give_looks(lines, request, subjects);
    return subjects;
}

/* Geometry. */

static Point between(Point from, Point to, double part)
{
    return (Point){from.x + part * (to.x - from.x), from.y + part * (to.y - from.y)};
}

static double apart(Point a, Point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

/* Liang and Barsky's method: each edge of the box cuts the segment's start or its end. */
bool clip_segment(Point *from, Point *to, Box box)
{
    const double slack = 1e-6;
    const Point start = *from;
    const double outwards[] = {start.x - to->x, to->x - start.x, start.y - to->y, to->y - start.y};
    const double room[] = {start.x - box.x, box.x + box.width - start.x, start.y - box.y,
                           box.y + box.height - start.y};
    double enters = 0;
    double leaves = 1;
    for (size_t edge = 0; edge < G_N_ELEMENTS(room); edge++) {
        if (outwards[edge] < 0)
            enters = MAX(enters, (room[edge] + slack) / outwards[edge]);
        else if (outwards[edge] > 0)
            leaves = MIN(leaves, (room[edge] + slack) / outwards[edge]);
        else if (room[edge] < -slack)
            return false;
    }
    *from = between(start, *to, enters);
    *to = between(start, *to, leaves);
    return enters <= leaves;
}

static const LinePoint *point_at(const SeriesLine *line, guint index)
{
    return &g_array_index(line->points, LinePoint, index);
}

/* False past either end too. */
static bool has_value(const SeriesLine *line, guint index)
{
    return index < line->points->len && !isnan(point_at(line, index)->y);
}

static Point place(const LineAxes *axes, const SeriesLine *line, guint index)
{
    return (Point){scale_extrapolate(&axes->across, point_at(line, index)->x),
                   scale_extrapolate(&axes->up, point_at(line, index)->y)};
}

static Point step_end(const GArray *path, guint index)
{
    return g_array_index(path, PathStep, index).to;
}

GArray *line_trace(const LineAxes *axes, const SeriesLine *line)
{
    const double finest = FINEST_DETAIL * axes->request->style->font_size;
    GArray *trace = g_array_new(false, false, sizeof(PathStep));
    Point last = {0};
    for (guint i = 0; i < line->points->len; i++) {
        if (!has_value(line, i))
            continue;
        const Point here = place(axes, line, i);
        const bool starts = !has_value(line, i - 1);
        /* A corner stays if either of its sides can be seen. */
        if (!starts && has_value(line, i + 1) && apart(last, here) < finest &&
            apart(here, place(axes, line, i + 1)) < finest)
            continue;
        Point from = starts ? here : last;
        Point to = last = here;
        if (!clip_segment(&from, &to, line_axes_box(axes)))
            continue;
        if (starts || trace->len == 0 || apart(from, step_end(trace, trace->len - 1)) > 1e-3)
            path_add(trace, STEP_MOVE, from);
        if (!starts)
            path_add(trace, STEP_LINE, to);
    }
    return trace;
}

static double step_length(const GArray *trace, guint index)
{
    return g_array_index(trace, PathStep, index).kind == STEP_LINE
               ? apart(step_end(trace, index - 1), step_end(trace, index))
               : 0;
}

Point trace_point_at(const GArray *trace, double part)
{
    double way = 0;
    for (guint i = 1; i < trace->len; i++)
        way += part * step_length(trace, i);
    for (guint i = 1; i < trace->len; i++) {
        const double length = step_length(trace, i);
        if (way < length)
            return between(step_end(trace, i - 1), step_end(trace, i), way / length);
        way -= length;
    }
    return step_end(trace, trace->len - 1);
}

/* Drawing. */

/* A regular polygon, or with no corners a circle. `turn` is in parts of a side. */
typedef struct {
    int corners;
    double turn;
    double radius; /* that makes the shapes look equally large */
} MarkerShape;

static void fill_shape(Drawing *drawing, MarkerShape shape, Point center, double radius,
                       Color color)
{
    g_autoptr(GArray) outline = g_array_new(false, false, sizeof(PathStep));
    for (int i = 0; i < shape.corners; i++) {
        const double angle = 2 * G_PI * (i + shape.turn) / shape.corners;
        path_extend(outline,
                    (Point){center.x + radius * sin(angle), center.y - radius * cos(angle)});
    }
    if (shape.corners == 0)
        draw_dot(drawing, center, radius, color);
    else
        draw_path(drawing, outline, (Stroke){0}, color);
}

/* Neighbours differ in shape and in being hollow. */
void draw_marker(Drawing *drawing, const Style *style, const LineLook *look, Point center)
{
    static const MarkerShape shapes[] = {{0, 0, 1}, {4, 0.5, 1.3}, {3, 0, 1.38}, {4, 0, 1.36}};
    const MarkerShape shape = shapes[look->marker % G_N_ELEMENTS(shapes)];
    const double radius = MARKER_RADIUS * style->font_size * shape.radius;
    fill_shape(drawing, shape, center, radius, look->color);
    if ((look->marker + look->marker / G_N_ELEMENTS(shapes)) % 2 == 1)
        fill_shape(drawing, shape, center, (shape.corners == 3 ? 0.48 : 0.6) * radius,
                   style->theme->background);
}

static void draw_band(Drawing *drawing, const LineAxes *axes, const SeriesLine *line, bool is_edge)
{
    const Style *style = axes->request->style;
    g_autoptr(GArray) outline = g_array_new(false, false, sizeof(PathStep));
    for (guint at = 0; at < line->band->len; at++) {
        const Point corner = g_array_index(line->band, Point, at);
        path_extend(outline, (Point){scale_position(&axes->across, corner.x),
                                     scale_position(&axes->up, corner.y)});
    }
    /* In grey all areas are alike, and only the dash of an edge tells whose it is. */
    const bool is_grey = style->theme->is_grey;
    const double strength = is_edge ? 0.4 : is_grey ? 0.1 : 0.2;
    const Stroke edge = {0.7 * style->hairline, is_grey ? line->look.stroke.dash : DASH_NONE};
    draw_path(drawing, outline, is_edge ? edge : (Stroke){0},
              color_mix(style->theme->background, line->look.color, strength));
}

/* A band may cover another, so their edges come after all their areas. */
void lines_draw_bands(Drawing *drawing, const LineAxes *axes, const GArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        draw_band(drawing, axes, line_at(lines, i), false);
    for (guint i = 0; lines->len > 1 && i < lines->len; i++)
        draw_band(drawing, axes, line_at(lines, i), true);
}

static void draw_points(Drawing *drawing, const LineAxes *axes, const SeriesLine *line)
{
    const Style *style = axes->request->style;
    for (guint i = 0; i < line->points->len; i++) {
        const LinePoint *point = point_at(line, i);
        const bool is_alone = !has_value(line, i - 1) && !has_value(line, i + 1);
        if (!scale_contains(&axes->across, point->x) || !scale_contains(&axes->up, point->y) ||
            !(line->marks_points || is_alone))
            continue;
        draw_marker(drawing, style, &line->look, place(axes, line, i));
    }
}

static void draw_whiskers(Drawing *drawing, const LineAxes *axes, const SeriesLine *line)
{
    const Theme *theme = axes->request->style->theme;
    const Color color = theme->is_grey ? theme->rule : line->look.color;
    for (guint i = 0; i < line->points->len; i++) {
        const LinePoint *point = point_at(line, i);
        if (point->margin > 0 && point->y - point->margin < axes->up.high)
            scale_draw_whisker(&axes->up, drawing, axes->request->style,
                               scale_position(&axes->across, point->x), point->y - point->margin,
                               point->y + point->margin, color);
    }
}

/* Lines that run together have their markers at different places, by `phase` from 0 to 1. */
static void draw_line(Drawing *drawing, const LineAxes *axes, const SeriesLine *line, double phase)
{
    g_autoptr(GArray) trace = line_trace(axes, line);
    draw_path(drawing, trace, line->look.stroke, line->look.color);
    const bool needs_some = line->look.has_markers && !line->marks_points && trace->len > 1;
    for (int i = 0; needs_some && i < MARKERS_ALONG; i++) {
        const Point at = trace_point_at(trace, (i + phase) / MARKERS_ALONG);
        if (at.y < axes->up.start - MARKER_RADIUS * axes->request->style->font_size)
            draw_marker(drawing, axes->request->style, &line->look, at);
    }
    draw_points(drawing, axes, line);
}

/* Whether any two whiskers would cover each other for an em or more. The points are in the order of
 * x. */
static bool whiskers_meet(const LineAxes *axes, const SeriesLine *a, const SeriesLine *b)
{
    for (guint i = 0, j = 0; i < a->points->len && j < b->points->len;) {
        const LinePoint *one = point_at(a, i);
        const LinePoint *other = point_at(b, j);
        const double low = fmax(one->y - one->margin, other->y - other->margin);
        const double high = fmin(one->y + one->margin, other->y + other->margin);
        if (one->x == other->x && one->margin > 0 && other->margin > 0 &&
            scale_position(&axes->up, low) - scale_position(&axes->up, high) >
                axes->request->style->font_size)
            return true;
        if (one->x < other->x)
            i++;
        else
            j++;
    }
    return false;
}

/* How far each line is moved aside from the one before, with all its points. */
static double dodge_of(const LineAxes *axes, const GArray *lines)
{
    bool any_meet = false;
    for (guint i = 0; i < lines->len; i++) {
        for (guint j = 0; j < i; j++)
            any_meet |= whiskers_meet(axes, line_at(lines, i), line_at(lines, j));
    }
    return any_meet ? axes->request->style->font_size * fmin(WHISKER_PITCH, 1.2 / lines->len) : 0;
}

void lines_draw(Drawing *drawing, const LineAxes *axes, const GArray *lines)
{
    enum { WHISKERS, MUTED_LINES, OTHER_LINES, LAYER_COUNT };
    const double dodge = dodge_of(axes, lines);
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        for (guint i = 0; i < lines->len; i++) {
            const SeriesLine *line = line_at(lines, i);
            LineAxes moved = *axes;
            moved.across.start += (i - (lines->len - 1) / 2.0) * dodge;
            if (layer == WHISKERS)
                draw_whiskers(drawing, &moved, line);
            else if (line->look.is_muted == (layer == MUTED_LINES))
                draw_line(drawing, &moved, line, (i + 0.5) / lines->len);
        }
    }
}

double line_key_width(const Style *style)
{
    return KEY_WIDTH * style->font_size;
}

void line_draw_key(Drawing *drawing, const Style *style, const SeriesLine *line, Point left)
{
    const Point right = {left.x + line_key_width(style), left.y};
    const PathStep steps[] = {{STEP_MOVE, .to = left}, {STEP_LINE, .to = right}};
    drawing_add_path(drawing, steps, G_N_ELEMENTS(steps), line->look.stroke, line->look.color);
    if (line->look.has_markers || line->marks_points)
        draw_marker(drawing, style, &line->look, between(left, right, 0.5));
}
