#include "layout/common/draw.h"

#include <math.h>

/* From the middle of a line to its baseline, in ems: this centres the ascent and descent of common
 * faces, and with them the underscores and lower-case letters of which most names are made. */
#define BASELINE_DROP 0.33

/* In ems: the ground without hatching, beyond the ends of a line and across it. */
#define CLEARING_MARGIN 0.32
#define CLEARING_HEIGHT 1.16

double text_width(const Style *style, const char *text, Face face)
{
    return style->measurer->width(style->measurer, text, face) * style->font_size;
}

static double pen_size(const Style *style, Pen pen)
{
    return pen.size > 0 ? pen.size : style->font_size;
}

double pen_width(const Style *style, Pen pen, const char *text)
{
    return style->measurer->width(style->measurer, text, pen.face) * pen_size(style, pen);
}

/* Leaves the outline of `area` as it is. */
static void clear_hatching(Drawing *drawing, const Style *style, const TextItem *line, Box area,
                           Color fill)
{
    const double margin = CLEARING_MARGIN * line->size;
    const double length = line->width + 2 * margin;
    const double across = CLEARING_HEIGHT * line->size;
    const double ascent = BASELINE_DROP * line->size + across / 2;
    const Point from = line->origin;
    const Box box = line->is_upright
                        ? (Box){from.x - ascent, from.y + margin - length, across, length}
                        : (Box){from.x - margin, from.y - ascent, length, across};
    const double left = fmax(box.x, area.x + style->hairline);
    const double top = fmax(box.y, area.y + style->hairline);
    const double right = fmin(box.x + box.width, area.x + area.width - style->hairline);
    const double bottom = fmin(box.y + box.height, area.y + area.height - style->hairline);
    if (left < right && top < bottom)
        drawing_add_rect(drawing, (Box){left, top, right - left, bottom - top}, fill);
}

static TextItem set_line(const Style *style, Point at, Pen pen, const char *text, size_t number)
{
    static const double anchors[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTER] = 0.5, [ALIGN_RIGHT] = 1};
    const double size = pen_size(style, pen);
    const double width = pen_width(style, pen, text);
    const double back = width * anchors[pen.align];
    const double down = BASELINE_DROP * size + (double)number * style->label_line;
    const Point origin =
        pen.is_upright ? (Point){at.x + down, at.y + back} : (Point){at.x - back, at.y + down};
    return (TextItem){text, origin, width, size, pen.face, pen.is_upright, number > 0};
}

ItemId draw_text(Drawing *drawing, const Style *style, Point at, Pen pen, const char *text)
{
    const ItemId first = drawing->items->len;
    size_t number = 0;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        g_autofree char *line = g_strndup(text, (size_t)(end - text));
        drawing_add_text(drawing, set_line(style, at, pen, line, number++), pen.color);
    }
    drawing_add_text(drawing, set_line(style, at, pen, text, number), pen.color);
    return first;
}

ItemId draw_text_on(Drawing *drawing, const Style *style, Point at, Pen pen, const char *text,
                    Box area, Paint paint)
{
    g_auto(GStrv) lines = paint.hatch != HATCH_NONE ? g_strsplit(text, "\n", -1) : NULL;
    for (size_t number = 0; lines && lines[number]; number++) {
        const TextItem line = set_line(style, at, pen, lines[number], number);
        clear_hatching(drawing, style, &line, area, paint.fill);
    }
    return draw_text(drawing, style, at, pen, text);
}

double text_right(const Drawing *drawing, ItemId text)
{
    double right = -INFINITY;
    for (ItemId id = text; id < drawing_text_end(drawing, text); id++) {
        const TextItem *line = &drawing_item(drawing, id)->text;
        right = fmax(right, line->origin.x + line->width);
    }
    return right;
}

void path_add(GArray *path, StepKind kind, Point to)
{
    g_array_append_vals(path, &(PathStep){kind, .to = to}, 1);
}

void draw_path(Drawing *drawing, const GArray *path, Stroke stroke, Color color)
{
    if (path->len > 1)
        drawing_add_path(drawing, &g_array_index(path, PathStep, 0), path->len, stroke, color);
}

/* Lines at 45 degrees, on one grid for the whole drawing so that they run on across neighbours. */
static void add_hatch_lines(GArray *steps, Box box, double spacing, bool rises)
{
    const double bottom = box.y + box.height;
    const double phase = fmod(rises ? box.x + box.y : box.x - bottom, spacing);
    const double first = phase > 0 ? spacing - phase : -phase;
    for (int i = 0; first + i * spacing < box.width + box.height; i++) {
        const double reach = first + i * spacing;
        const double across[] = {fmax(reach - box.height, 0), fmin(reach, box.width)};
        for (int end = 0; end < 2; end++) {
            const double down = reach - across[end];
            path_add(steps, end ? STEP_LINE : STEP_MOVE,
                     (Point){box.x + across[end], rises ? box.y + down : bottom - down});
        }
    }
}

static void add_line(GArray *steps, Point from, Point to)
{
    path_add(steps, STEP_MOVE, from);
    path_add(steps, STEP_LINE, to);
}

/* On one grid for the whole drawing too. */
static void add_straight_lines(GArray *steps, Box box, double spacing, bool are_upright)
{
    const double start = are_upright ? box.x : box.y;
    const double end = start + (are_upright ? box.width : box.height);
    for (long i = lround(ceil(start / spacing)); (double)i * spacing < end; i++) {
        const double at = (double)i * spacing;
        if (are_upright)
            add_line(steps, (Point){at, box.y}, (Point){at, box.y + box.height});
        else
            add_line(steps, (Point){box.x, at}, (Point){box.x + box.width, at});
    }
}

/* Each is a line as long as it is wide. Every other row is shifted by half a step. */
static void add_dots(GArray *steps, Box box, double spacing, double size)
{
    const double half = spacing / 2;
    for (long row = lround(ceil((box.y + size / 2) / half));
         (double)row * half + size / 2 <= box.y + box.height; row++) {
        for (long column = lround(ceil(box.x / half));
             (double)column * half + size <= box.x + box.width; column++) {
            const Point at = {(double)column * half, (double)row * half};
            if ((row + column) % 2 == 0)
                add_line(steps, at, (Point){at.x + size, at.y});
        }
    }
}

void draw_hatching(Drawing *drawing, const Style *style, Box box, Paint paint)
{
    const Hatch hatch = paint.hatch;
    if (hatch == HATCH_NONE)
        return;
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(PathStep));
    const bool is_grey = style->theme->is_grey;
    const double spacing = style_snap(style, (is_grey ? 0.4 : 0.5) * style->font_size);
    const double width = (hatch == HATCH_DOTS ? 0.13 : 0.05) * style->font_size;
    if (hatch == HATCH_RISING || hatch == HATCH_CROSSED)
        add_hatch_lines(steps, box, spacing, true);
    if (hatch == HATCH_FALLING || hatch == HATCH_CROSSED)
        add_hatch_lines(steps, box, spacing, false);
    if (hatch == HATCH_GRID || hatch == HATCH_UPRIGHT)
        add_straight_lines(steps, box, 0.75 * spacing, true);
    if (hatch == HATCH_GRID)
        add_straight_lines(steps, box, 0.75 * spacing, false);
    if (hatch == HATCH_DOTS)
        add_dots(steps, box, spacing, width);
    /* The pattern of a wait is all that marks it, and should be seen first. */
    const double darkness = hatch >= HATCH_DOTS ? 0.75 : is_grey ? 0.36 : 0.24;
    draw_path(drawing, steps, (Stroke){.width = width},
              color_mix(paint.fill, style->theme->ink, darkness));
}

void draw_outline(Drawing *drawing, const Style *style, Box box, Color color)
{
    const double line = fmin(style->hairline, fmin(box.width, box.height));
    drawing_add_rect(drawing, (Box){box.x, box.y, box.width, line}, color);
    drawing_add_rect(drawing, (Box){box.x, box.y + box.height - line, box.width, line}, color);
    drawing_add_rect(drawing, (Box){box.x, box.y, line, box.height}, color);
    drawing_add_rect(drawing, (Box){box.x + box.width - line, box.y, line, box.height}, color);
}

void draw_area(Drawing *drawing, const Style *style, Box box, Paint paint)
{
    drawing_add_rect(drawing, box, paint.fill);
    draw_hatching(drawing, style, box, paint);
    if (style->theme->is_grey)
        draw_outline(drawing, style, box, style->theme->rule);
}

void draw_horizontal_rule(Drawing *drawing, const Style *style, double left, double right, double y,
                          Color color)
{
    const double line = style->hairline;
    drawing_add_rect(drawing, (Box){left, y - line / 2, right - left, line}, color);
}

void draw_vertical_rule(Drawing *drawing, const Style *style, double x, double top, double bottom,
                        Color color)
{
    const double line = style->hairline;
    drawing_add_rect(drawing, (Box){x - line / 2, top, line, bottom - top}, color);
}

void draw_dot(Drawing *drawing, Point center, double radius, Color color)
{
    /* Two curves with handles of 4/3 bulge a little too much at their shoulders; four do not. */
    static const Point compass[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    const double handle = 0.5523 * radius;
    PathStep steps[5] = {{STEP_MOVE, .to = {center.x + radius, center.y}}};
    for (int i = 1; i < 5; i++) {
        const Point from = steps[i - 1].to;
        const Point to = {center.x + radius * compass[i].x, center.y + radius * compass[i].y};
        steps[i] =
            (PathStep){STEP_CURVE,
                       to,
                       {{from.x + handle * compass[i].x, from.y + handle * compass[i].y},
                        {to.x + handle * compass[i - 1].x, to.y + handle * compass[i - 1].y}}};
    }
    drawing_add_path(drawing, steps, G_N_ELEMENTS(steps), (Stroke){0}, color);
}

void draw_tooltip_in_unit(Drawing *drawing, const char *name, double weight, const char *unit,
                          double share, Box box, ItemId label)
{
    g_autoptr(GString) title = g_string_new(name);
    g_string_append_printf(title, " (%s %s", number_grouped(weight).text, unit);
    if (isfinite(share))
        g_string_append_printf(title, ", %.2f%%", share);
    drawing_add_tooltip(drawing, g_string_append_c(title, ')')->str, box, label);
}

void draw_tooltip(Drawing *drawing, const Profile *profile, const char *name, double weight,
                  Box box, ItemId label)
{
    draw_tooltip_in_unit(drawing, name, weight, profile->metric.unit,
                         profile_share(profile, weight), box, label);
}
