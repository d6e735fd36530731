#include "layout/common/line_axes.h"

#include "layout/common/paragraph.h"

#include <math.h>

/* In ems. */
#define MIN_HEIGHT 8.5
#define MAX_USUAL_HEIGHT 36
#define OVERHANG 0.6 /* of the top number, and of a marker at an edge */
#define TITLE_GAP 0.2

double line_axes_min_height(const Style *style)
{
    return MIN_HEIGHT * style->font_size;
}

double line_axes_height(const ChartRequest *request, double width, double room)
{
    const double em = request->style->font_size;
    const double usual = fmin(11 * em + 0.29 * width, MAX_USUAL_HEIGHT * em);
    return fmax(request->fills ? room : fmin(room, usual), line_axes_min_height(request->style));
}

static double title_room(const Style *style, const char *title)
{
    return *title ? style->line + TITLE_GAP * style->font_size : 0;
}

void line_axes_place(LineAxes *axes, AxisTitles titles, double width, double height)
{
    const Style *style = axes->request->style;
    const double overhang = OVERHANG * style->font_size;
    axes->up.is_upright = true;
    axes->up.start = style_snap(style, height - scale_axis_height(style) -
                                           title_room(style, titles.across) - style_pixel(style));
    axes->up.length = axes->up.start - overhang;
    axes->up.overhang = axes->across.overhang = overhang;
    axes->across.start =
        style_snap(style, title_room(style, titles.up) + scale_axis_width(&axes->up, style));
    axes->across.length = width - overhang - axes->across.start;
}

static void draw_title(Drawing *drawing, const Style *style, const Scale *scale, double at,
                       const char *title)
{
    if (!*title)
        return;
    const Pen pen = {style->theme->ink, .align = ALIGN_CENTER, .is_upright = scale->is_upright};
    g_autoptr(GPtrArray) fitted = paragraph_wrap(style, pen, title, scale->length, 1);
    const Point middle = scale->is_upright ? (Point){at, scale->start - scale->length / 2}
                                           : (Point){scale->start + scale->length / 2, at};
    for (guint i = 0; i < fitted->len; i++)
        draw_text(drawing, style, middle, pen, fitted->pdata[i]);
}

void line_axes_draw(Drawing *drawing, const LineAxes *axes, AxisTitles titles, const GArray *lines)
{
    const Style *style = axes->request->style;
    const Box box = line_axes_box(axes);
    lines_draw_bands(drawing, axes, lines);
    scale_draw_grid(&axes->up, drawing, style, box.x, box.x + box.width);
    /* Where the ticks are the points' own values, the markers show them. */
    if (!axes->across.ticks)
        scale_draw_grid(&axes->across, drawing, style, box.y, box.y + box.height);
    scale_draw_axis(&axes->up, drawing, style, box.x, AXIS_BEFORE);
    scale_draw_axis(&axes->across, drawing, style, axes->up.start, AXIS_AFTER);
    lines_draw(drawing, axes, lines);
    drawing->height = axes->up.start + scale_axis_height(style) + title_room(style, titles.across);
    draw_title(drawing, style, &axes->up, style->line / 2, titles.up);
    draw_title(drawing, style, &axes->across, drawing->height - style->line / 2, titles.across);
}

Scale scale_from_zero(double max, const char *unit)
{
    const double top = max > 0 ? CLAMP(max, 1e-190, 1e300) : 1;
    const double step = scale_round_step(top, unit, 10);
    return (Scale){0, ceil(top / step - 1e-9) * step, .unit = unit};
}

NumberText axis_title(const char *metric, const char *unit)
{
    const bool adds_nothing = number_shows_unit(unit) || g_str_equal(unit, UNIT_UNKNOWN) ||
                              g_str_equal(unit, UNIT_SAMPLES) || g_str_equal(unit, UNIT_EVENTS);
    if (!metric || !*metric)
        return number_printf("%s", unit_seconds(unit) > 0 ? "time" : adds_nothing ? "" : unit);
    /* "mean" alone does not say of what. */
    if (unit_seconds(unit) > 0 &&
        g_strv_contains((const char *[]){"mean", "median", "min", "max", NULL}, metric))
        return number_printf("%s time", metric);
    const Span bare = name_without_unit(metric, unit);
    if (bare.length < strlen(metric))
        return number_printf("%.*s", SPAN_ARGS(bare));
    return adds_nothing || strcasestr(metric, unit) ? number_printf("%s", metric)
                                                    : number_printf("%s (%s)", metric, unit);
}
