#include "layout/timeline/step_area.h"

#include <math.h>

static bool mentions(const char *metric, const char *word)
{
    return metric && strstr(metric, word);
}

static const char *words_for_time(Metric metric)
{
    const char *name = metric.name;
    if (metric.quantity == QUANTITY_WALL_TIME)
        return "threads running or waiting";
    if (mentions(name, "off") || mentions(name, "wait") || mentions(name, "block"))
        return "threads waiting";
    return mentions(name, "cpu") || mentions(name, "task-clock") ? "CPUs busy" : "threads busy";
}

Rate rate_of(Metric metric, bool is_held)
{
    const char *unit = metric.unit;
    const bool is_bytes = unit_factor(unit, UNIT_BYTES) > 0;
    const double factor = is_bytes ? unit_factor(unit, UNIT_BYTES) : 1;
    const char *shown = is_bytes ? unit_canonical(UNIT_BYTES) : unit;
    if (is_held)
        return (Rate){factor, false, shown, number_printf("%s live", is_bytes ? "memory" : unit)};
    if (unit_seconds(unit) == 0)
        return (Rate){factor, false, shown, number_printf("%s a second", shown)};
    if (metric.quantity == QUANTITY_ELAPSED)
        return (Rate){100 * unit_seconds(unit), false, UNIT_PERCENT,
                      number_printf("shares of the critical path")};
    return (Rate){unit_seconds(unit), false, "", number_printf("%s", words_for_time(metric))};
}

double rate_limit(const Rate *rate, const ChartOptions *options)
{
    const char *given = options->axis_unit;
    if (!given)
        return options->axis_max;
    /* "4 CPUs", "4 threads": the first word of the axis's title. */
    if (!*rate->unit)
        return g_ascii_strncasecmp(given, rate->words.text, MAX(strlen(given), 3)) == 0
                   ? options->axis_max
                   : 0;
    const NumberText each_second = number_printf("%s/s", rate->unit);
    const bool is_each_second = g_str_has_suffix(rate->words.text, "a second");
    return options->axis_max * fmax(unit_factor(given, rate->unit),
                                    is_each_second ? unit_factor(given, each_second.text) : 0);
}

static double height_of(const Rate *rate, const TimeSeries *series, size_t step, double weight)
{
    if (rate->is_share)
        return weight > 0 ? weight / category_weights_sum(&series->weights[step]) * 100 : 0;
    return time_series_rate(series, step, weight) * rate->factor;
}

double rate_peak(const Rate *rate, const TimeSeries *series)
{
    return rate->is_share ? 100 : time_series_peak(series) * rate->factor;
}

Scale rate_scale(const Rate *rate, double peak, const ChartRequest *request, double bottom,
                 double length)
{
    const double limit = rate_limit(rate, &request->options);
    /* Rounding may take a whole a hair past 100%. */
    const double own = g_str_equal(rate->unit, UNIT_PERCENT) && fabs(peak - 100) < 2 ? 100 : peak;
    Scale scale = {0,
                   limit > 0 ? limit
                   : own > 0 ? own
                             : 1,
                   rate->unit,
                   bottom,
                   length,
                   .is_upright = true,
                   .labels_end = limit > 0,
                   .overhang = 0.6 * request->style->font_size};
    if (limit == 0)
        scale_round_near(&scale, request->style);
    return scale;
}

void note_cut_peak(const Scale *up, double peak, Plot *plot)
{
    if (up->labels_end && peak > 1.001 * up->high)
        plot_note(plot, "The peak of %s lies beyond the axis.",
                  number_in_column(peak, up->unit).text);
}

Scale time_scale(const TimelineRequest *timeline, double from, double to, double left, double right)
{
    const ChartRequest *request = timeline->request;
    const char *unit = ((const Profile *)timeline->sides->pdata[0])->times->clock_unit;
    /* A recording's first sample comes a little after its start. */
    const double low = from < 0.02 * (to - from) ? fmin(from, 0) : from;
    const double high = timeline->end > low ? timeline->end : to > low ? to : low + 1;
    return (Scale){low,
                   high,
                   unit,
                   .start = left,
                   .length = right - left,
                   .overhang = fmin(request->width - right, 0.3 * request->style->font_size)};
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
    path_extend(path, (Point){x_of(axes, series, 0), y});
    for (size_t step = 0; step <= series->count; step++) {
        const double next =
            step < series->count ? top_of(axes, series, step, part_count) : axes->up.start;
        if (fabs(next - y) > 1e-6 || step == series->count) {
            path_extend(path, (Point){x_of(axes, series, step), y});
            path_extend(path, (Point){x_of(axes, series, step), next});
        }
        y = next;
    }
    return path;
}

/* Steps with one top are hatched together, since a narrow one has no room for a dot. What that
 * covers of the lower parts is drawn over later. */
static void hatch_part(Drawing *drawing, const StepAxes *axes, const TimeSeries *series,
                       size_t place, Paint paint)
{
    for (size_t first = 0, end = 0; first < series->count; first = end) {
        const double top = top_of(axes, series, first, place + 1);
        double bottom = top;
        for (; end < series->count && !(fabs(top_of(axes, series, end, place + 1) - top) > 0.01);
             end++)
            bottom = fmax(bottom, top_of(axes, series, end, place));
        const double left = x_of(axes, series, first);
        const Box box = {left, top, x_of(axes, series, end) - left, bottom - top};
        if (box.height > 0 && box.width > 0)
            draw_hatching(drawing, axes->style, box, paint);
    }
}

/* Each part is one shape down to the ground, and the lower ones cover it. Rectangles side by side
 * would show their seams in a viewer. */
void step_area_draw(Drawing *drawing, const StepAxes *axes, const TimeSeries *series)
{
    const Palette *parts = axes->parts;
    const Theme *theme = axes->style->theme;
    for (size_t place = parts->count; place-- > 0;) {
        const SymbolId part = parts->order[place];
        if (!(series->sum.of[part] > 0))
            continue;
        g_autoptr(GArray) path = trace_top(axes, series, place + 1);
        draw_path(drawing, path, (Stroke){0}, parts->paints[part].fill);
        if (parts->paints[part].hatch != HATCH_NONE)
            hatch_part(drawing, axes, series, place, parts->paints[part]);
        if (theme->is_grey && !axes->omits_outline)
            draw_path(drawing, path, (Stroke){.width = 0.04 * axes->style->font_size},
                      theme->muted);
    }
}

double panel_title_height(const Style *style)
{
    return style->line + 0.6 * style->font_size;
}
