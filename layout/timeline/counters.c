#include "layout/timeline/counters.h"

#include "analysis/time/readings.h"
#include "layout/common/heading.h"
#include "layout/common/line_axes.h"
#include "layout/common/line_names.h"
#include "layout/common/wording.h"

#include <math.h>

/* Of one chart without its title, in ems. */
#define MIN_HEIGHT 2.6
#define USUAL_HEIGHT 5.5
#define SINGLE_HEIGHT 15
#define MIN_HEIGHT_FOR_GRID 7 /* a lower chart has a number only at each end */
#define GAP 0.7

/* In ems. Readings that lie closer are a blur, and are drawn as the mean of each step. */
#define MIN_READING_PITCH 0.1

typedef struct {
    const char *name;
    const char *unit; /* of its weights */
    Rate rate;
    GArray *lines;    /* SeriesLine, whose source is its Counter */
    TimeSeries *area; /* in place of the line of a single input's amounts; or NULL */
    double peak;
    double top; /* what its scale has to reach */
} CounterChart;

typedef struct {
    SymbolId name;
    const Profile *profile; /* the first that has it */
    size_t row;
} Counter;

typedef struct {
    const TimelineRequest *timeline;
    bool are_readings;
    double step;    /* 0 where each reading is drawn */
    GArray *charts; /* CounterChart */
    size_t shown;   /* counters */
    double from;
    double to;
} CounterLayout;

Rate counter_rate(const Profile *profile, size_t row)
{
    const char *unit = profile_row_unit(profile, row);
    const char *name = profile_symbol(profile, table_row_at(profile->table, row)->name)->name;
    if (!metric_adds_up(profile->metric))
        return (Rate){1, .unit = unit};
    Rate rate = rate_of((Metric){name, .unit = unit}, false);
    if (g_str_has_prefix(rate.words.text, name))
        rate.words = number_printf("a second");
    else if (g_str_has_prefix(rate.words.text, "threads")) /* It may be the clock's time. */
        rate.words = number_printf("seconds a second");
    return rate;
}

/* Counter: the rows that were counted, in the order of the inputs. */
static GArray *list_counters(const GPtrArray *sides)
{
    GArray *counters = g_array_new(false, false, sizeof(Counter));
    g_autofree bool *is_listed =
        g_new0(bool, ((const Profile *)sides->pdata[0])->symbols->count + 1);
    for (guint i = 0; i < sides->len; i++) {
        const Profile *profile = sides->pdata[i];
        for (size_t row = 0; row < profile->table->rows->len; row++) {
            const SymbolId name = table_row_at(profile->table, row)->name;
            if (is_listed[name] || isnan(table_value(profile->table, row, profile->table->chosen)))
                continue;
            is_listed[name] = true;
            g_array_append_vals(counters, &(Counter){name, profile, row}, 1);
        }
    }
    return counters;
}

/* Lines. */

static void add_amounts(CounterLayout *layout, CounterChart *chart, SeriesLine *line, double factor)
{
    const Profile *profile = layout->timeline->sides->pdata[line->side];
    const NodeId node = tree_find_child(profile->tree, ROOT, ((const Counter *)line->source)->name);
    g_autoptr(TimeSeries) series = time_series_new(profile->times, layout->step);
    for (g_auto(StepWalk) walk = step_walk(series->steps, profile->times); step_walk_next(&walk);) {
        walk.weight *= factor;
        if (walk.sample->stack == node)
            time_series_add(series, &walk, 0);
    }
    chart->peak = fmax(chart->peak, rate_peak(&chart->rate, series));
    layout->from = fmin(layout->from, series->edges[0]);
    layout->to = fmax(layout->to, series->edges[series->count]);
    if (layout->timeline->sides->len == 1)
        chart->area = g_steal_pointer(&series);
    for (size_t step = 0; series && step < series->count; step++) {
        const double height =
            time_series_rate(series, step, series->weights[step].of[0]) * chart->rate.factor;
        line_add_point(line, series->edges[step], height);
        line_add_point(line, series->edges[step + 1], height);
    }
}

/* A band shows the spike that a mean hides. It has no width across a gap. */
static void add_range_band(SeriesLine *line, const GArray *readings, double factor)
{
    for (guint i = 0; i < 2 * readings->len; i++) {
        const bool is_top = i < readings->len;
        const Reading *reading =
            &g_array_index(readings, Reading, is_top ? i : 2 * readings->len - 1 - i);
        const Point corner = {reading->seconds,
                              factor * (is_top ? reading->greatest : reading->least)};
        for (int end = 0; isnan(reading->mean) && end < 2; end++) {
            const Reading *neighbour = reading + (is_top == (end == 0) ? -1 : 1);
            g_array_append_vals(line->band, &(Point){neighbour->seconds, factor * neighbour->mean},
                                1);
        }
        if (!isnan(reading->mean))
            g_array_append_val(line->band, corner);
    }
}

static void add_readings(CounterLayout *layout, CounterChart *chart, SeriesLine *line,
                         double factor)
{
    const Profile *profile = layout->timeline->sides->pdata[line->side];
    g_autoptr(GArray) readings =
        readings_of_row(profile, ((const Counter *)line->source)->name, layout->step);
    const bool may_have_band = chart->lines->len == 1 && !profile->times->is_thinned;
    bool has_band = false;
    for (guint i = 0; i < readings->len; i++) {
        const Reading reading = g_array_index(readings, Reading, i);
        line_add_point(line, reading.seconds, factor * reading.mean);
        chart->peak = fmax(chart->peak, factor * (may_have_band ? reading.greatest : reading.mean));
        has_band |= may_have_band && reading.least < reading.greatest;
    }
    if (has_band)
        add_range_band(line, readings, factor);
    layout->from = fmin(layout->from, profile->times->start);
    layout->to = fmax(layout->to, profile->times->end);
}

/* What brings the counter of that input to `unit`; 0 if it lacks it. */
static double factor_in(const Profile *profile, const Counter *counter, const char *unit)
{
    const size_t row = table_find_row(profile->table, counter->name);
    return row == NO_ROW || isnan(table_value(profile->table, row, profile->table->chosen))
               ? 0
               : unit_factor(profile_row_unit(profile, row), unit);
}

static void add_lines(CounterChart *chart, const GPtrArray *sides, const Counter *counters,
                      size_t count)
{
    for (size_t subject = 0; subject < count; subject++) {
        const char *own = profile_symbol(counters[subject].profile, counters[subject].name)->name;
        for (guint side = 0; side < sides->len; side++) {
            const Profile *profile = sides->pdata[side];
            g_autofree char *name = sides->len == 1 ? g_strdup(own)
                                    : count == 1
                                        ? g_strdup(profile->input->name)
                                        : g_strdup_printf("%s: %s", profile->input->name, own);
            if (factor_in(profile, &counters[subject], chart->unit) > 0)
                lines_add(chart->lines, name, subject, side)->source = &counters[subject];
        }
    }
}

/* A wide table has no name for all its columns. */
static const char *name_of_all(const Profile *profile)
{
    return g_strcmp0(profile->metric.name, "value") != 0 ? profile->metric.name : NULL;
}

static void add_chart(CounterLayout *layout, const Counter *counters, size_t count)
{
    const Profile *first = counters->profile;
    CounterChart chart = {count > 1 ? name_of_all(first)
                                    : profile_symbol(first, counters->name)->name,
                          profile_row_unit(first, counters->row),
                          counter_rate(first, counters->row), .lines = lines_new()};
    add_lines(&chart, layout->timeline->sides, counters, count);
    layout->shown += lines_choose(chart.lines, layout->timeline->request, SERIES_COUNT);
    for (guint i = 0; i < chart.lines->len; i++) {
        SeriesLine *line = line_at(chart.lines, i);
        (layout->are_readings ? add_readings : add_amounts)(
            layout, &chart, line,
            factor_in(layout->timeline->sides->pdata[line->side], line->source, chart.unit));
    }
    g_array_append_val(layout->charts, chart);
}

static void clear_chart(gpointer data)
{
    CounterChart *chart = data;
    g_array_unref(chart->lines);
    g_clear_pointer(&chart->area, time_series_free);
}

/* The latencies of several hosts belong on one axis. Columns with no unit, such as `queue` and
 * `load`, may be anything. */
static bool are_of_one_kind(const Profile *profile)
{
    return !metric_adds_up(profile->metric) && !table_has_mixed_units(profile->table) &&
           (name_of_all(profile) || profile->metric.unit_is_stated);
}

/* On scales of their own, 1,000 and 900 would stand equally high. A chart that is under a third as
 * high keeps its own, or its shape would be lost. */
static void share_peaks(const GArray *charts)
{
    enum { MAX_RATIO = 3 };
    CounterChart *all = (CounterChart *)(void *)charts->data;
    for (guint i = 0; i < charts->len; i++) {
        for (guint j = 0; j < charts->len; j++) {
            if (all[j].unit == all[i].unit && all[j].peak <= MAX_RATIO * all[i].peak)
                all[i].top = fmax(all[i].top, all[j].peak);
        }
    }
}

/* Drawing. */

static Scale counter_scale(const CounterChart *chart, const ChartRequest *request, double bottom,
                           double height, Ticks *ends)
{
    Scale scale = rate_scale(&chart->rate, chart->top, request, bottom, height);
    if (height >= MIN_HEIGHT_FOR_GRID * request->style->font_size)
        return scale;
    const double step = scale_round_step(scale.high, scale.unit, 6);
    scale.high = scale.labels_end ? scale.high : ceil(scale.high / step - 1e-9) * step;
    *ends = (Ticks){
        {{0, number_tick(0, scale.unit)}, {scale.high, number_tick(scale.high, scale.unit)}}, 2};
    scale.ticks = ends;
    return scale;
}

/* Leaves room for the widest numbers at the left, and for the names of lines at the right. */
static Scale place_time(const CounterLayout *layout, double height, Plot *plot)
{
    const ChartRequest *request = layout->timeline->request;
    const double em = request->style->font_size;
    double left = 0;
    double right = layout->are_readings ? 0.5 * em : 0;
    for (guint i = 0; i < layout->charts->len; i++) {
        const CounterChart *chart = &g_array_index(layout->charts, CounterChart, i);
        const Scale up = counter_scale(chart, request, 0, height, &(Ticks){0});
        left = fmax(left, scale_axis_width(&up, request->style));
        if (chart->lines->len > 1 || layout->timeline->sides->len > 1)
            right = fmax(right, lines_fit_names(chart->lines, request, height + 0.8 * em, plot));
    }
    return time_scale(layout->timeline, layout->from, layout->to, left, request->width - right);
}

static void draw_title(Drawing *drawing, const CounterLayout *layout, const CounterChart *chart,
                       double y)
{
    const ChartRequest *request = layout->timeline->request;
    if (!layout->are_readings) {
        draw_panel_title(drawing, request, y, chart->name, chart->rate.words.text);
        return;
    }
    const char *metric = name_of_all(((const Counter *)line_at(chart->lines, 0)->source)->profile);
    const bool says_more = metric && g_strcmp0(metric, chart->name) != 0;
    const NumberText measured = axis_title(says_more ? metric : chart->name, chart->unit);
    g_autoptr(GString) detail = g_string_new(says_more ? measured.text : "");
    if (layout->step > 0)
        wording_append(detail, number_printf("means, in steps of %s",
                                             number_tick(layout->step, UNIT_SECONDS).text)
                                   .text);
    draw_panel_title(drawing, request, y,
                     says_more        ? chart->name
                     : *measured.text ? measured.text
                                      : NULL,
                     detail->str);
}

static void draw_chart(Drawing *drawing, const CounterChart *chart, const LineAxes *axes,
                       Plot *plot)
{
    const ChartRequest *request = axes->request;
    const Style *style = request->style;
    const double left = axes->across.start;
    lines_draw_bands(drawing, axes, chart->lines);
    scale_draw_grid(&axes->up, drawing, style, left, left + axes->across.length);
    scale_draw_numbers(&axes->up, drawing, style, left - 0.4 * style->font_size);
    if (chart->area) {
        const Palette parts = palette_of_names(request, &chart->name, 1, false);
        step_area_draw(drawing,
                       &(StepAxes){style, &chart->rate, axes->across, axes->up, .parts = &parts},
                       chart->area);
    }
    lines_draw(drawing, axes, chart->lines);
    lines_name_at_ends(drawing, axes, chart->lines);
    note_cut_peak(&axes->up, chart->peak, plot);
    if (line_at(chart->lines, 0)->band->len > 0)
        plot_explain(plot, "A band goes from the least reading to the greatest.");
}

/* With its title and the gap under it. */
static double chart_overhead(const Style *style)
{
    return panel_title_height(style) + GAP * style->font_size;
}

static double free_height(const ChartRequest *request)
{
    return request->height - scale_axis_height(request->style) + GAP * request->style->font_size;
}

static void draw_charts(const CounterLayout *layout, Plot *plot)
{
    const ChartRequest *request = layout->timeline->request;
    const Style *style = request->style;
    const double em = style->font_size;
    const guint count = layout->charts->len;
    const double max_height = free_height(request) / count - chart_overhead(style);
    const double usual = fmax(fmax(USUAL_HEIGHT, SINGLE_HEIGHT / (double)count) * em,
                              layout->timeline->sides->len * style->line);
    const double height = request->fills ? max_height : fmin(max_height, usual);
    LineAxes axes = {request, .across = place_time(layout, height, plot)};
    Drawing *drawing = plot_add_part(plot);
    chart_begin_tooltips(drawing, timeline_chart.name,
                         request->input.profiles[request->input.count - 1]);
    for (guint i = 0; i < count; i++) {
        const CounterChart *chart = &g_array_index(layout->charts, CounterChart, i);
        const double top = i * (chart_overhead(style) + height);
        Ticks ends;
        axes.up =
            counter_scale(chart, request, top + panel_title_height(style) + height, height, &ends);
        draw_title(drawing, layout, chart, top + style->line / 2);
        draw_chart(drawing, chart, &axes, plot);
    }
    scale_draw_axis(&axes.across, drawing, style, axes.up.start, AXIS_AFTER);
    drawing->height = axes.up.start + scale_axis_height(style);
}

static double step_of_readings(const TimelineRequest *timeline)
{
    const ChartRequest *request = timeline->request;
    const double room = request->width / (MIN_READING_PITCH * request->style->font_size);
    bool are_few = request->options.step == 0;
    for (guint i = 0; i < timeline->sides->len; i++)
        are_few &= (double)readings_most_of_a_row(timeline->sides->pdata[i]) <= room;
    return are_few ? 0 : timeline->step;
}

/* Each has room for the names of its lines. */
static size_t charts_that_fit(const TimelineRequest *timeline)
{
    const ChartRequest *request = timeline->request;
    const Style *style = request->style;
    const double least = fmax(MIN_HEIGHT * style->font_size,
                              timeline->sides->len * style->line - 0.75 * style->font_size);
    const size_t fitting = (size_t)fmax(free_height(request) / (chart_overhead(style) + least), 1);
    return request->options.top > 0 ? MIN(request->options.top, fitting) : fitting;
}

void counters_draw(const TimelineRequest *timeline, Plot *plot)
{
    const Profile *first = timeline->sides->pdata[0];
    const bool are_readings = !metric_adds_up(first->metric);
    g_autoptr(GArray) counters = list_counters(timeline->sides);
    g_autoptr(GArray) charts = g_array_new(false, false, sizeof(CounterChart));
    g_array_set_clear_func(charts, clear_chart);
    CounterLayout layout = {
        timeline, are_readings,     are_readings ? step_of_readings(timeline) : timeline->step,
        charts,   .from = INFINITY, .to = -INFINITY};
    if (are_of_one_kind(first))
        add_chart(&layout, &g_array_index(counters, Counter, 0), counters->len);
    else
        for (size_t i = 0; i < MIN(counters->len, charts_that_fit(timeline)); i++)
            add_chart(&layout, &g_array_index(counters, Counter, i), 1);
    share_peaks(charts);
    draw_charts(&layout, plot);
    if (are_readings)
        plot_describe(plot, timeline->request, NULL);
    else
        plot->detail = g_strdup_printf("steps of %s", number_tick(layout.step, UNIT_SECONDS).text);
    plot_note_choice(plot, layout.shown, counters->len, are_readings ? "series" : "counters");
}
