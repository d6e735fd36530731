/* A metric against a numeric parameter, with the intervals of its runs. */
#include "layout/common/line_axes.h"
#include "layout/common/line_names.h"
#include "layout/curve/curve_data.h"
#include "model/compare.h"
#include "model/error.h"

#include <math.h>

/* More markers would merge into a thick line, and more whiskers into a comb. */
enum { MAX_MARKED_POINTS = 33 };

/* On a linear axis, more values than this get round numbers instead of a tick each. */
enum { MAX_LINEAR_TICKS = 12 };

/* Times the greatest mean. The 95% interval of two runs is 12.7 times as wide as they are apart,
 * and an axis that held it would flatten every curve. */
#define MAX_WHISKER_REACH 1.5

/* In ems: between either end of the axis and the nearest point. */
#define INSET 1.1

static const LinePoint *points_of(const SeriesLine *line)
{
    return (const LinePoint *)(const void *)line->points->data;
}

/* The parameter's axis. */

/* double: each once, rising. */
static GArray *parameter_values(const GArray *lines)
{
    GArray *values = g_array_new(false, false, sizeof(double));
    for (guint i = 0; i < lines->len; i++) {
        for (guint at = 0; at < line_at(lines, i)->points->len; at++)
            g_array_append_vals(values, &points_of(line_at(lines, i))[at].x, 1);
    }
    g_array_sort(values, compare_doubles);
    double *all = (double *)(void *)values->data;
    guint kept = 0;
    for (guint i = 0; i < values->len; i++) {
        if (kept == 0 || all[i] != all[kept - 1])
            all[kept++] = all[i];
    }
    return g_array_set_size(values, kept);
}

static bool is_power_of_two(double value)
{
    return frexp(value, &(int){0}) == 0.5;
}

/* Whether they double, or at least leave a smaller gap on a log axis than on a linear one, as 1, 2,
 * 4, 8, 12, 16 and 32 do. */
static bool grow_by_factors(const double *values, size_t count)
{
    const double first = values[0];
    const double last = values[count - 1];
    if (count < 3 || !(first > 0) || last < 4 * first)
        return false;
    bool all_double = true;
    double linear_gap = 0;
    double log_gap = 0;
    for (size_t i = 1; i < count; i++) {
        all_double &= is_power_of_two(values[i] / values[i - 1]);
        linear_gap = fmax(linear_gap, (values[i] - values[i - 1]) / (last - first));
        log_gap = fmax(log_gap, log(values[i] / values[i - 1]) / log(last / first));
    }
    return all_double || (log_gap < linear_gap && last >= 10 * first);
}

/* 65,536 is 64Ki among large powers of two, and 50,000 is 50k. */
static NumberText parameter_text(double value, bool is_binary)
{
    static const char *const prefixes[] = {"", "Ki", "Mi", "Gi", "Ti"};
    size_t prefix = 0;
    for (; is_binary && value >= 1024 && prefix + 1 < G_N_ELEMENTS(prefixes); prefix++)
        value /= 1024;
    const double size = fabs(value);
    const bool is_short = size < 1000 || fmod(size, pow(10, floor(log10(size)) - 2)) == 0;
    return number_printf("%s%s%s", value < 0 ? "−" : "",
                         is_short ? number_tick(size, "").text : number_grouped(size).text,
                         prefixes[prefix]);
}

static Ticks tick_at_each(const double *values, size_t count)
{
    bool is_binary = values[count - 1] > 10000;
    for (size_t i = 0; i < count; i++)
        is_binary &= values[i] < 1024 || fmod(values[i], 1024) == 0;
    /* The years 2000 and 2005 would else be "2k" and "2,005". */
    const bool are_years = values[0] >= 1900 && values[count - 1] <= 2100;
    Ticks ticks = {.count = count};
    for (size_t i = 0; i < count; i++)
        ticks.items[i] = (Tick){values[i], are_years ? number_printf("%g", values[i])
                                                     : parameter_text(values[i], is_binary)};
    return ticks;
}

/* From the first value to the last. It points to `ticks` if it has one at each. */
static Scale parameter_scale(const GArray *lines, Ticks *ticks)
{
    g_autoptr(GArray) all = parameter_values(lines);
    const double *values = (const double *)(const void *)all->data;
    const double around = all->len > 1 ? 0 : fmax(fabs(values[0]), 1);
    Scale scale = {values[0] - around, values[all->len - 1] + around, "",
                   .is_log = grow_by_factors(values, all->len)};
    if (all->len <= (scale.is_log ? MAX_TICKS : MAX_LINEAR_TICKS)) {
        *ticks = tick_at_each(values, all->len);
        scale.ticks = ticks;
    }
    return scale;
}

static void inset_points(Scale *across, const Style *style)
{
    const double inset = INSET * style->font_size;
    const double part = inset / fmax(across->length - 2 * inset, inset);
    const double low = scale_value_at(across, -part);
    across->high = scale_value_at(across, 1 + part);
    across->low = low;
}

/* The metric's axis. */

typedef struct {
    double least_positive;
    double greatest;
    double lowest_whisker;
    double highest_whisker;
    size_t zeros;
} MetricRange;

static MetricRange metric_range(const GArray *lines)
{
    MetricRange range = {.least_positive = INFINITY, .lowest_whisker = INFINITY};
    for (guint i = 0; i < lines->len; i++) {
        for (guint at = 0; at < line_at(lines, i)->points->len; at++) {
            const LinePoint point = points_of(line_at(lines, i))[at];
            range.least_positive = fmin(range.least_positive, point.y > 0 ? point.y : HUGE_VAL);
            range.greatest = fmax(range.greatest, point.y);
            range.zeros += point.y <= 0;
            if (point.margin > 0) {
                range.lowest_whisker = fmin(range.lowest_whisker, point.y - point.margin);
                range.highest_whisker = fmax(range.highest_whisker, point.y + point.margin);
            }
        }
    }
    return range;
}

/* The time of a sort from 10 to a million items, against a log axis: on a linear one, most points
 * would lie on the ground. */
static bool needs_log(const GArray *lines, MetricRange range)
{
    const double ground = 0.02 * range.greatest;
    size_t low = 0;
    size_t count = 0;
    for (guint i = 0; i < lines->len; i++) {
        for (guint at = 0; at < line_at(lines, i)->points->len; at++, count++)
            low += points_of(line_at(lines, i))[at].y < ground;
    }
    return range.zeros == 0 && 2 * low >= count;
}

static Scale metric_scale(MetricRange range, const char *unit, const ChartOptions *options)
{
    const double reach = fmin(range.highest_whisker, MAX_WHISKER_REACH * range.greatest);
    const double top =
        options->axis_max > 0 ? options->axis_max : fmax(1.03 * range.greatest, reach);
    const double bottom = fmin(
        range.least_positive, fmax(range.lowest_whisker, range.least_positive / MAX_WHISKER_REACH));
    Scale scale = options->log && isfinite(bottom)
                      ? scale_logarithmic_around(fmin(bottom, top / 2), top, unit)
                      : scale_from_zero(top, unit);
    scale.high = options->axis_max > 0 ? top : scale.high;
    scale.labels_end = options->axis_max > 0;
    return scale;
}

/* Marks and notes. */

static void turn_whiskers_to_band(SeriesLine *line)
{
    LinePoint *points = (LinePoint *)(void *)line->points->data;
    const guint count = line->points->len;
    for (guint i = 0; i < 2 * count; i++) {
        const LinePoint point = points[i < count ? i : 2 * count - 1 - i];
        const double margin = point.margin > 0 ? point.margin : 0;
        g_array_append_vals(line->band, &(Point){point.x, point.y + (i < count ? margin : -margin)},
                            1);
    }
    for (guint i = 0; i < count; i++)
        points[i].margin = 0;
}

/* Returns whether points have their own marks. */
static bool choose_marks(const GArray *lines, const LineAxes *axes, bool has_margins)
{
    bool are_few = true;
    for (guint i = 0; i < lines->len; i++)
        are_few &= line_at(lines, i)->points->len <= MAX_MARKED_POINTS;
    for (guint i = 0; i < lines->len; i++) {
        SeriesLine *line = line_at(lines, i);
        line->marks_points = are_few;
        if (!are_few && has_margins)
            turn_whiskers_to_band(line);
        for (guint at = 0; at < line->points->len && axes->up.is_log; at++) {
            LinePoint *point = &g_array_index(line->points, LinePoint, at);
            point->y = point->y > 0 ? point->y : (double)NAN;
        }
    }
    return are_few;
}

static void explain_margins(const CurveData *data, const char *marks, bool are_cut, Plot *plot)
{
    const NumberText runs = data->fewest_runs == data->most_runs
                                ? number_grouped(data->most_runs)
                                : number_printf("%s to %s", number_grouped(data->fewest_runs).text,
                                                number_grouped(data->most_runs).text);
    g_autoptr(GString) text = g_string_new(marks);
    if (data->most_runs > 1)
        g_string_append_printf(text, " are 95%% intervals of the mean of %s runs", runs.text);
    const Table *table = ((const Profile *)line_at(data->lines, 0)->source)->table;
    if (data->has_stated_margins)
        g_string_append_printf(text, "%s %s", data->most_runs > 1 ? ", or" : " are",
                               table->has_derived_spreads
                                   ? "standard deviations, as estimated from the input"
                                   : "the spreads that the input states");
    plot_explain(plot, g_string_append(text, are_cut ? "; some go beyond the axis." : ".")->str);
}

static void add_notes(const CurveData *data, size_t shown, MetricRange range, const Scale *up,
                      Plot *plot)
{
    const Profile *first = line_at(data->lines, 0)->source;
    plot_note_choice(plot, shown, data->subjects, "curves");
    if (data->unplaced > 0)
        plot_note(plot, "%s %s no value of “%s”, and %s left out.",
                  number_grouped((double)data->unplaced).text,
                  data->unplaced == 1 ? "row has" : "rows have", first->table->parameter_name,
                  data->unplaced == 1 ? "is" : "are");
    if (range.zeros > 0 && up->is_log)
        plot_note(plot, "A log axis has no place for the %s at 0.",
                  range.zeros == 1 ? "point" : number_printf("%zu points", range.zeros).text);
    if (range.greatest > up->high)
        plot_note(plot, "Points over %s lie beyond the axis.",
                  number_in_column(up->high, up->unit).text);
}

static void add_tooltips(Drawing *drawing, const LineAxes *axes, const GArray *lines)
{
    const double em = axes->request->style->font_size;
    for (guint i = 0; i < lines->len; i++) {
        const SeriesLine *line = line_at(lines, i);
        const Profile *profile = line->source;
        for (guint at = 0; at < line->points->len && line->marks_points; at++) {
            const LinePoint point = points_of(line)[at];
            g_autofree char *name =
                g_strdup_printf("%s, %s=%s", line->name, profile->table->parameter_name,
                                number_plain(point.x).text);
            const Box box = {scale_position(&axes->across, point.x) - em / 2,
                             scale_position(&axes->up, point.y) - em / 2, em, em};
            if (!isnan(point.y))
                draw_tooltip_in_unit(drawing, name, point.y, axes->up.unit, NAN, box, NO_ITEM);
        }
    }
}

/* Takes what all names begin with, such as `BenchmarkCRC32/`, out of them, so that a narrow label
 * has room for what differs. Returns it, or NULL. */
static char *take_shared_start(const GArray *lines)
{
    enum { MIN_BYTES = 8 };
    const char *first = line_at(lines, 0)->name;
    size_t length = lines->len > 1 ? strlen(first) : 0;
    for (guint i = 0; i < lines->len; i++) {
        const char *name = line_at(lines, i)->name;
        size_t same = 0;
        while (same < length && name[same] == first[same] && name[same + 1] != '\0')
            same++;
        length = same;
    }
    while (length > 0 && first[length - 1] != '/' &&
           !(first[length - 1] == '.' && g_ascii_isalpha(first[length])))
        length--;
    char *shared = length >= MIN_BYTES ? g_strndup(first, length - 1) : NULL;
    for (guint i = 0; shared && i < lines->len; i++) {
        char *name = line_at(lines, i)->name;
        memmove(name, name + length, strlen(name + length) + 1);
    }
    return shared;
}

/* A single line that has only its input's name needs none. */
static bool needs_names(const GArray *lines)
{
    const SeriesLine *first = line_at(lines, 0);
    return lines->len > 1 ||
           !g_str_equal(first->name, ((const Profile *)first->source)->input->name);
}

static void draw_curve(const ChartRequest *request, Plot *plot)
{
    const Style *style = request->style;
    g_autoptr(GPtrArray) sides = chart_input_sides(&request->input);
    g_auto(CurveData) data = curve_data_of(sides, &request->options);
    const GArray *lines = data.lines;
    const size_t shown = lines_choose(data.lines, request, SERIES_COUNT);
    ChartOptions options = request->options;
    chart_options_convert_axis(&options, data.unit, NAN, NULL);
    const MetricRange range = metric_range(lines);
    Ticks ticks;
    const Scale across = parameter_scale(lines, &ticks);
    options.log |= across.is_log && options.axis_max == 0 && needs_log(lines, range);
    LineAxes axes = {request, across, metric_scale(range, data.unit, &options)};
    const bool has_margins = range.highest_whisker > 0;
    const bool has_whiskers = choose_marks(lines, &axes, has_margins);
    if (has_margins)
        explain_margins(&data, has_whiskers ? "Whiskers" : "Bands",
                        range.lowest_whisker < axes.up.low || range.highest_whisker > axes.up.high,
                        plot);
    add_notes(&data, shown, range, &axes.up, plot);

    const NumberText metric = axis_title(data.metric, data.unit);
    const AxisTitles titles = {((const Profile *)sides->pdata[0])->table->parameter_name,
                               metric.text};
    const double height = line_axes_height(request, request->width, request->height);
    line_axes_place(&axes, titles, request->width, height);
    char *shared = data.shared_name ? g_strdup(data.shared_name) : take_shared_start(lines);
    const double margin =
        needs_names(lines) ? lines_fit_names(lines, request, axes.up.length, plot) : 0;
    axes.across.length -= fmax(margin - axes.across.overhang, 0);
    inset_points(&axes.across, style);
    Drawing *drawing = plot_add_part(plot);
    chart_begin_tooltips(drawing, curve_chart.name, request->input.profiles[0]);
    line_axes_draw(drawing, &axes, titles, lines);
    lines_name_at_ends(drawing, &axes, lines);
    add_tooltips(drawing, &axes, lines);
    plot_describe(plot, request, shared);
}

static bool check_side(const Profile *profile, const Profile *first, GError **error)
{
    const char *name = profile->input->name;
    if (!profile_has_rows(profile) || profile->table->ordered) {
        return fail(error, ERROR_INPUT,
                    "%s: %s, and `curve` takes a table or benchmarks with a numeric parameter; "
                    "draw it with `%s`",
                    name, profile_has_rows(profile) ? "is a distribution" : "has stacks",
                    profile_has_rows(profile) ? "distribution" : "flame");
    }
    if (!profile_has_curves(profile)) {
        return fail(error, ERROR_INPUT,
                    "%s: nothing is plainly the parameter of its rows; name a numeric column with "
                    "--x, or draw it with `bars`",
                    name);
    }
    return g_ascii_strcasecmp(profile->table->parameter_name, first->table->parameter_name) == 0 ||
           fail(error, ERROR_INPUT,
                "%s runs along “%s” and %s along “%s”; name a parameter of both with --x",
                first->input->name, first->table->parameter_name, name,
                profile->table->parameter_name);
}

static bool check_curve(const ChartInput *input, const ChartOptions *options, GError **error)
{
    g_autoptr(GPtrArray) sides = chart_input_sides(input);
    for (guint i = 0; i < sides->len; i++) {
        if (!check_side(sides->pdata[i], sides->pdata[0], error))
            return false;
    }
    if (options->normalize)
        return fail(error, ERROR_USAGE,
                    "a curve has no total to take shares of; leave out --normalize");
    ChartOptions converted = *options;
    return lines_check_count(input, "draw fewer", error) &&
           chart_options_convert_axis(&converted, input->profiles[0]->metric.unit, NAN, error);
}

const Chart curve_chart = {
    .name = "curve",
    .summary = "a metric against a numeric parameter, a line for each series",
    .supported_options = SUPPORTS_X | SUPPORTS_LOG | SUPPORTS_AXIS_MAX | SUPPORTS_TOP,
    .has_own_axis = true,
    .takes_series = true,
    .check = check_curve,
    .draw = draw_curve,
};
