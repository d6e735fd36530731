#include "layout/common/line_names.h"

#include "model/compare.h"

#include <math.h>

/* In ems. */
#define MAX_NAME_WIDTH 18
#define LEADER_WIDTH 0.8
#define NAME_GAP 0.25
#define MIN_LINE_GAP 0.3
#define MARKER_WIDTH 0.95
#define MAX_END_DISTANCE 3 /* from the end of a line to a name that is seen to be its own */
#define MIN_DISTANCE 0.8   /* from a name inside the chart to any line that is not its own */

enum { SPOTS_ALONG = 24 };

Label line_label(const ChartRequest *request, const SeriesLine *line, double width,
                 unsigned max_lines)
{
    return line->function
               ? label_wrapped(request->labeler, line->function, FACE_REGULAR, width, max_lines)
               : label_wrapped_text(request->labeler, line->name, FACE_REGULAR, width, max_lines);
}

/* Beside the lines. */

typedef struct {
    const LineAxes *axes;
    GPtrArray *traces; /* a GArray of PathStep for each line */
    GArray *taken;     /* Box */
    double reach;      /* of a line's markers, if it has any */
} FreeSpace;

static Box widened(Box box, double by)
{
    return (Box){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

static bool crosses(const GArray *trace, Box box)
{
    for (guint i = 0; i < trace->len; i++) {
        const PathStep *step = &g_array_index(trace, PathStep, i);
        Point from = step->kind == STEP_LINE ? step[-1].to : step->to;
        Point to = step->to;
        const bool is_aside = MAX(from.x, to.x) < box.x || MIN(from.x, to.x) > box.x + box.width;
        if (!is_aside && clip_segment(&from, &to, box))
            return true;
    }
    return false;
}

static bool is_free(const FreeSpace *space, guint own, Box box, double distance)
{
    const Box area = line_axes_box(space->axes);
    if (box.x < area.x + 2 || box.x + box.width > area.x + area.width || box.y < area.y ||
        box.y + box.height > area.y + area.height - 1)
        return false;
    for (guint i = 0; i < space->taken->len; i++) {
        Box other = widened(g_array_index(space->taken, Box, i), 2);
        if (box.x < other.x + other.width && other.x < box.x + box.width &&
            box.y < other.y + other.height && other.y < box.y + box.height)
            return false;
    }
    for (guint i = 0; i < space->traces->len; i++) {
        if (crosses(space->traces->pdata[i], widened(box, i == own ? space->reach : distance)))
            return false;
    }
    return true;
}

/* Where lines run together, a name would seem to be that of any of them. */
static bool runs_alone(const FreeSpace *space, guint own, Point at)
{
    const Box near =
        widened((Box){at.x, at.y, 0, 0}, MIN_LINE_GAP * space->axes->request->style->font_size);
    for (guint i = 0; i < space->traces->len; i++) {
        if (i != own && crosses(space->traces->pdata[i], near))
            return false;
    }
    return true;
}

/* The name has a corner near the line. The search goes from the middle of the line to its ends. */
static bool find_spot(const FreeSpace *space, guint own, double distance, Box *box)
{
    const double gap = space->reach + 0.3 * space->axes->request->style->font_size;
    for (int spot = 0; spot < SPOTS_ALONG; spot++) {
        const double part = 0.5 + (spot % 2 == 0 ? 0.5 : -0.5) * spot / SPOTS_ALONG;
        const Point at = trace_point_at(space->traces->pdata[own], part);
        if (!runs_alone(space, own, at))
            continue;
        for (int corner = 0; corner < 4; corner++) {
            box->x = corner % 2 == 0 ? at.x - gap - box->width : at.x + gap;
            box->y = corner % 3 == 0 ? at.y - gap - box->height : at.y + gap;
            if (is_free(space, own, *box, distance))
                return true;
        }
    }
    return false;
}

static FreeSpace free_space_of(const LineAxes *axes, const GArray *lines)
{
    const bool has_markers = line_at(lines, 0)->look.has_markers || line_at(lines, 0)->marks_points;
    const FreeSpace space = {axes, g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                             g_array_new(false, false, sizeof(Box)),
                             has_markers ? 0.35 * axes->request->style->font_size : 0};
    for (guint i = 0; i < lines->len; i++)
        g_ptr_array_add(space.traces, line_trace(axes, line_at(lines, i)));
    return space;
}

static void free_space_clear(FreeSpace *space)
{
    g_ptr_array_unref(space->traces);
    g_array_unref(space->taken);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FreeSpace, free_space_clear)

/* Returns whether there was room. */
static bool name_beside(Drawing *drawing, const FreeSpace *space, const GArray *lines, guint own)
{
    const SeriesLine *line = line_at(lines, own);
    const Style *style = space->axes->request->style;
    const double em = style->font_size;
    const Label label = line_label(space->axes->request, line, MAX_NAME_WIDTH * em, 1);
    Box box = {.width = label.width, .height = 1.1 * em};
    if (!label.text || ((const GArray *)space->traces->pdata[own])->len == 0 ||
        !(find_spot(space, own, 2 * MIN_DISTANCE * em, &box) ||
          find_spot(space, own, MIN_DISTANCE * em, &box)))
        return false;
    g_array_append_val(space->taken, box);
    if (line->band->len == 0)
        drawing_add_rect(drawing, box, style->theme->background);
    draw_text(drawing, style, (Point){box.x, box.y + box.height / 2},
              (Pen){.color = line->look.ink}, label.text);
    return true;
}

void lines_name_beside(Drawing *drawing, const LineAxes *axes, const GArray *lines)
{
    g_auto(FreeSpace) space = free_space_of(axes, lines);
    for (guint i = 0; i < lines->len; i++) {
        if (!line_at(lines, i)->look.is_muted)
            name_beside(drawing, &space, lines, i);
    }
}

/* At the ends. */

/* Where more than two lines end together, a leader no longer tells which is which. */
static bool may_need_markers(const GArray *lines)
{
    return lines->len > 2 &&
           (line_at(lines, 0)->marks_points || line_at(lines, 0)->look.has_markers);
}

double lines_fit_names(const GArray *lines, const ChartRequest *request, double height, Plot *plot)
{
    const Style *style = request->style;
    const double em = style->font_size;
    const double width = fmin(0.28 * request->width, MAX_NAME_WIDTH * em);
    double spare = height - lines->len * style->line;
    bool all_fit = legend_is_with_chart(request->options.legend) && spare >= 0;
    double widest = 0;
    for (guint i = 0; i < lines->len && all_fit; i++) {
        SeriesLine *line = line_at(lines, i);
        line->label =
            line_label(request, line, width, 1 + (unsigned)CLAMP(spare / style->label_line, 0, 2));
        all_fit = line->label.text != NULL;
        widest = fmax(widest, line->label.width);
        spare -= label_extra_height(style, line->label);
    }
    for (guint i = 0; i < lines->len && !all_fit; i++) {
        SeriesLine *line = line_at(lines, i);
        line->label = (Label){0};
        const guint place = plot->legend->len;
        plot_add_legend(plot, line->name, (Paint){.fill = line->look.color});
        if (place < plot->legend->len) {
            LegendEntry *entry = &g_array_index(plot->legend, LegendEntry, place);
            entry->key_width = line_key_width(style);
            line_draw_key(entry->key = drawing_new(), style, line, (Point){0, 0});
        }

        plot->needs_legend = true;
    }
    return all_fit
               ? widest + (LEADER_WIDTH + NAME_GAP + may_need_markers(lines) * MARKER_WIDTH) * em
               : 0;
}

typedef struct {
    const SeriesLine *line;
    Point end;
    double height;
    double top;
} EndName;

static int compare_ends(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const EndName *)left)->end.y, ((const EndName *)right)->end.y);
}

/* Names that would touch form a block, which lies where its members' ends do on average. */
static void spread_names(EndName *names, guint count, double top, double bottom)
{
    for (guint last = 0; last < count; last++) {
        for (guint first = last + 1; first-- > 0;) {
            double height = 0;
            double wished = 0;
            for (guint i = first; i <= last; i++) {
                wished += (names[i].end.y - names[i].height / 2 - height) / (last - first + 1);
                height += names[i].height;
            }
            names[first].top = fmax(fmin(wished, bottom - height), top);
            for (guint i = first; i < last; i++)
                names[i + 1].top = names[i].top + names[i].height;
            if (first == 0 ||
                names[first - 1].top + names[first - 1].height <= names[first].top + 1e-6)
                break;
        }
    }
}

static bool is_displaced(const EndName *name, const Style *style)
{
    return fabs(name->top + name->height / 2 - name->end.y) > 0.3 * style->font_size;
}

static void draw_end_name(Drawing *drawing, const LineAxes *axes, const EndName *name,
                          bool has_marker)
{
    const Style *style = axes->request->style;
    const double em = style->font_size;
    const double edge = axes->across.start + axes->across.length;
    const Point target = {edge + LEADER_WIDTH * em, name->top + name->height / 2};
    const Point start = {name->end.x + 0.65 * em, name->end.y};
    const PathStep leader[] = {{STEP_MOVE, .to = start},
                               {STEP_LINE, .to = {fmax(edge - 0.3 * em, start.x), start.y}},
                               {STEP_LINE, .to = target}};
    /* A long one is dotted, so that it is not taken for more of the line. */
    const bool is_long = target.x - start.x > MAX_END_DISTANCE * em;
    if (is_long || is_displaced(name, style))
        drawing_add_path(drawing, leader, G_N_ELEMENTS(leader),
                         (Stroke){style->hairline, is_long ? DASH_DOTTED : DASH_NONE},
                         style->theme->rule);
    if (has_marker)
        draw_marker(drawing, style, &name->line->look,
                    (Point){target.x + 0.55 * MARKER_WIDTH * em, target.y});
    draw_text(drawing, style,
              (Point){target.x + (NAME_GAP + has_marker * MARKER_WIDTH) * em,
                      name->top + style->line / 2},
              (Pen){.color = name->line->look.ink}, name->line->label.text);
}

void lines_name_at_ends(Drawing *drawing, const LineAxes *axes, const GArray *lines)
{
    const Style *style = axes->request->style;
    const Box box = line_axes_box(axes);
    g_auto(FreeSpace) space = free_space_of(axes, lines);
    g_autoptr(GArray) names = g_array_new(false, false, sizeof(EndName));
    for (guint i = 0; i < lines->len; i++) {
        const SeriesLine *line = line_at(lines, i);
        const GArray *trace = space.traces->pdata[i];
        /* A line that is all above the scale ends at its top. */
        const Point end =
            trace->len > 0 ? trace_point_at(trace, 1) : (Point){box.x + box.width, box.y};
        const bool ends_early = box.x + box.width - end.x > MAX_END_DISTANCE * style->font_size;
        const EndName name = {line, end,
                              .height = style->line + label_extra_height(style, line->label)};
        if (line->label.text && !(ends_early && name_beside(drawing, &space, lines, i)))
            g_array_append_val(names, name);
    }
    g_array_sort(names, compare_ends);
    spread_names((EndName *)(void *)names->data, names->len, box.y - 0.55 * style->font_size,
                 box.y + box.height + 0.3 * style->font_size);
    bool is_crowded = false;
    for (guint i = 0; i < names->len; i++)
        is_crowded |= is_displaced(&g_array_index(names, EndName, i), style);
    for (guint i = 0; i < names->len; i++)
        draw_end_name(drawing, axes, &g_array_index(names, EndName, i),
                      is_crowded && may_need_markers(lines));
}
