#include "layout/timeline/step_area.h"

#include <math.h>

static bool mentions(const char *metric, const char *word)
{
    return metric && strstr(metric, word);
}

Rate rate_of(const char *unit, const char *metric, bool is_held)
{
    const bool is_bytes = unit_factor(unit, UNIT_BYTES) > 0;
    const double factor = is_bytes ? unit_factor(unit, UNIT_BYTES) : 1;
    const char *shown = is_bytes ? unit_canonical(UNIT_BYTES) : unit;
    if (is_held)
        return (Rate){factor, false, shown, number_printf("%s live", is_bytes ? "memory" : unit)};
    if (unit_seconds(unit) == 0)
        return (Rate){factor, false, shown, number_printf("%s a second", shown)};
    const bool waits =
        mentions(metric, "off") || mentions(metric, "wait") || mentions(metric, "block");
    const bool is_cpu = mentions(metric, "cpu") || mentions(metric, "task-clock");
    return (Rate){unit_seconds(unit), false, "",
                  number_printf("%s", waits    ? "threads waiting"
                                      : is_cpu ? "CPUs busy"
                                               : "threads busy")};
}

static double height_of(const Rate *rate, const TimeSeries *series, size_t step, double weight)
{
    if (rate->is_share)
        return weight > 0 ? weight / category_weights_sum(&series->weights[step]) * 100 : 0;
    return time_series_rate(series, step, weight) * rate->factor;
}

double rate_peak(const Rate *rate, const TimeSeries *series)
{
    double peak = 0;
    for (size_t step = 0; step < series->count; step++)
        peak =
            fmax(peak, height_of(rate, series, step, category_weights_sum(&series->weights[step])));
    return peak;
}

Scale rate_scale(const Rate *rate, double peak, const Style *style, double bottom, double length)
{
    Scale scale = {0,
                   peak > 0 ? peak : 1,
                   rate->unit,
                   bottom,
                   length,
                   .is_upright = true,
                   .overhang = 0.6 * style->font_size};
    scale_round_near(&scale, style);
    return scale;
}

Scale time_scale(const GPtrArray *series, double left, double right)
{
    const char *unit = ((const TimeSeries *)series->pdata[0])->clock_unit;
    Scale scale = {INFINITY, -INFINITY, unit, .start = left, .length = right - left};
    for (guint i = 0; i < series->len; i++) {
        const TimeSeries *one = series->pdata[i];
        scale.low = fmin(scale.low, one->edges[0]);
        scale.high = fmax(scale.high, one->edges[one->count]);
    }
    return scale;
}

static void add_point(GArray *path, double x, double y)
{
    const PathStep step = {path->len ? STEP_LINE : STEP_MOVE, .to = {x, y}};
    g_array_append_val(path, step);
}

static double x_of(const StepAxes *axes, const TimeSeries *series, size_t edge)
{
    return style_snap(axes->style, scale_position(&axes->across, series->edges[edge]));
}

static double top_of(const StepAxes *axes, const TimeSeries *series, size_t step, size_t part_count)
{
    double weight = 0;
    for (size_t place = 0; place < part_count; place++)
        weight += series->weights[step].of[axes->parts->order[place]];
    return scale_position(&axes->up, height_of(axes->rate, series, step, weight));
}

/* Along the top of the first `part_count` parts, from the ground and back to it. */
static GArray *trace_top(const StepAxes *axes, const TimeSeries *series, size_t part_count)
{
    GArray *path = g_array_new(false, false, sizeof(PathStep));
    double y = axes->up.start;
    add_point(path, x_of(axes, series, 0), y);
    for (size_t step = 0; step <= series->count; step++) {
        const double next =
            step < series->count ? top_of(axes, series, step, part_count) : axes->up.start;
        if (next != y || step == series->count) {
            add_point(path, x_of(axes, series, step), y);
            add_point(path, x_of(axes, series, step), next);
        }
        y = next;
    }
    return path;
}

static void draw_path(Drawing *drawing, const GArray *path, Stroke stroke, Color color)
{
    drawing_add_path(drawing, (const PathStep *)(void *)path->data, path->len, stroke, color);
}

static void hatch_part(Drawing *drawing, const StepAxes *axes, const TimeSeries *series,
                       size_t place, Paint paint)
{
    for (size_t step = 0; step < series->count; step++) {
        const double left = x_of(axes, series, step);
        const double top = top_of(axes, series, step, place + 1);
        const Box box = {left, top, x_of(axes, series, step + 1) - left,
                         top_of(axes, series, step, place) - top};
        if (box.height > 0 && box.width > 0)
            draw_hatching(drawing, axes->style, box, paint);
    }
}

/* Each part is one shape down to the ground, and the lower ones cover it. Rectangles side by side
 * would show their seams in a viewer. */
void step_area_draw(Drawing *drawing, const StepAxes *axes, const TimeSeries *series)
{
    const Parts *parts = axes->parts;
    const Theme *theme = axes->style->theme;
    for (size_t place = parts->count; place-- > 0;) {
        const CategoryId part = parts->order[place];
        if (!(series->sum.of[part] > 0))
            continue;
        g_autoptr(GArray) path = trace_top(axes, series, place + 1);
        draw_path(drawing, path, (Stroke){0}, parts->paints[part].fill);
        if (parts->paints[part].hatch != HATCH_NONE)
            hatch_part(drawing, axes, series, place, parts->paints[part]);
        if (theme->is_grey)
            draw_path(drawing, path, (Stroke){.width = 0.04 * axes->style->font_size},
                      theme->muted);
    }
}

void step_line_draw(Drawing *drawing, const StepAxes *axes, const TimeSeries *series, Stroke stroke,
                    Color color)
{
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(PathStep));
    for (size_t step = 0; step < series->count; step++) {
        const double y = top_of(axes, series, step, axes->parts->count);
        add_point(path, x_of(axes, series, step), y);
        add_point(path, x_of(axes, series, step + 1), y);
    }
    draw_path(drawing, path, stroke, color);
}

double panel_title_height(const Style *style)
{
    return style->line + 0.6 * style->font_size;
}
