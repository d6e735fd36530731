/* How values are spread: a line for each input or call, and a table of their percentiles. */
#include "layout/common/line_axes.h"
#include "layout/common/line_names.h"
#include "layout/distribution/bins.h"
#include "layout/distribution/percentile_table.h"
#include "model/error.h"

#include <math.h>

/* Of a trace, unless --top or a selection says otherwise. Their lines cross, where those of one
 * workload's configurations mostly do not. */
enum { USUAL_CALLS = 5 };

/* A call that is made once, as where main joins a worker, has no distribution to draw. */
enum { MIN_CALLS = 5 };

#define MIN_LOG_RATIO 100

/* In ems. */
#define MIN_WIDTH_FOR_SIDE_TABLE 60
#define TABLE_GAP 0.4
#define SIDE_TABLE_GAP 1.5

static GPtrArray *sides_with_values(const ChartInput *input)
{
    GPtrArray *sides = chart_input_sides(input);
    if (input->comparison)
        sides->pdata[0] = comparison_baseline_as_read(input->comparison);
    return sides;
}

static const Profile *profile_of_line(const SeriesLine *line)
{
    return ((const NamedSeries *)line->source)->profile;
}

/* The choice of lines. */

static double sum_of_values(const GArray *all)
{
    double sum = 0;
    for (guint i = 0; i < all->len; i++)
        sum += distribution_sum(g_array_index(all, NamedSeries, i).series->values);
    return sum;
}

/* Of a trace, the chart picks a few calls by itself. */
static bool picks_calls(const ChartRequest *request, const Profile *first)
{
    return !profile_is_distribution(first) && metric_adds_up(first->metric) &&
           !first->is_filtered && request->options.top == 0;
}

static bool is_negligible(const ChartRequest *request, const GArray *all, const NamedSeries *named,
                          double least_sum)
{
    const Distribution *values = named->series->values;
    const bool is_rare = values->count < MIN_CALLS &&
                         g_array_index(all, NamedSeries, 0).series->values->count >= MIN_CALLS;
    return ((is_rare && picks_calls(request, named->profile)) ||
            (least_sum > 0 && distribution_sum(values) < least_sum)) &&
           !patterns_match(request->options.highlight, named->name);
}

/* Returns how many subjects there are, with those that it leaves out. */
static size_t add_lines(GArray *lines, const ChartRequest *request, const GArray *all,
                        GPtrArray *sides)
{
    const double least_sum = sum_of_values(all) * request->options.min_share / 100;
    const bool is_one_each = all->len == sides->len && profile_is_distribution(sides->pdata[0]);
    size_t subjects = 0;
    for (guint first = 0, end = 0; first < all->len; first = end, subjects++) {
        const NamedSeries *each = &g_array_index(all, NamedSeries, 0);
        bool is_kept = first == 0;
        for (;
             end < all->len && (is_one_each || each[end].series->name == each[first].series->name);
             end++)
            is_kept |= !is_negligible(request, all, &each[end], least_sum);
        for (guint i = first, side = 0; i < end && is_kept; i++) {
            g_ptr_array_find(sides, each[i].profile, &side);
            SeriesLine *line = lines_add(lines, each[i].name, subjects, side);
            line->function = each[i].function;
            line->source = &each[i];
        }
    }
    return subjects;
}

static bool has_side_table(const ChartRequest *request)
{
    return request->width >= MIN_WIDTH_FOR_SIDE_TABLE * request->style->font_size;
}

static size_t room_for_lines(const ChartRequest *request, const GPtrArray *sides)
{
    const Style *style = request->style;
    const Profile *first = sides->pdata[0];
    const double chart =
        has_side_table(request) ? 0 : line_axes_min_height(style) + TABLE_GAP * style->font_size;
    const double rows = (request->height - chart - style->row) / style->line;
    const size_t usual =
        sides->len == 1 && picks_calls(request, first) ? USUAL_CALLS : SERIES_COUNT;
    return (size_t)CLAMP(rows, 1, (double)usual);
}

static void note_choice(const GArray *lines, const GPtrArray *sides, size_t shown, size_t count,
                        Plot *plot)
{
    plot_note_choice(plot, shown, count, "series");
    for (guint side = 0; side < sides->len; side++) {
        bool has_line = false;
        for (guint i = 0; i < lines->len; i++)
            has_line |= line_at(lines, i)->side == side;
        if (!has_line)
            plot_note(plot, "%s has none of these.",
                      ((const Profile *)sides->pdata[side])->input->name);
    }
}

/* The axis of values. */

typedef struct {
    double least;
    double least_positive;
    double greatest; /* that is known */
} ValueRange;

static ValueRange range_of(const GArray *lines)
{
    ValueRange range = {INFINITY, INFINITY, 0};
    for (guint i = 0; i < lines->len; i++) {
        const GArray *buckets = series_of_line(line_at(lines, i))->values->buckets;
        for (guint at = 0; at < buckets->len; at++) {
            const Bucket bucket = g_array_index(buckets, Bucket, at);
            const double positive = bucket.low > 0 ? bucket.low : bucket.high / 2;
            range.least = fmin(range.least, bucket.low);
            range.least_positive = fmin(range.least_positive, positive > 0 ? positive : HUGE_VAL);
            range.greatest = fmax(range.greatest, isinf(bucket.high) ? bucket.low : bucket.high);
        }
    }
    return range;
}

/* Values from 980 to 1,020 would be one upright line on an axis from zero. */
static Scale linear_scale(ValueRange range, const char *unit)
{
    const double span = range.greatest - range.least;
    if (!(range.least > span && span > 1e-4 * range.greatest))
        return scale_from_zero(1.02 * range.greatest, unit);
    const double step = scale_round_step(span, unit, 6);
    return (Scale){(ceil(range.least / step) - 1) * step, (floor(range.greatest / step) + 1) * step,
                   .unit = unit};
}

static Scale value_scale(const GArray *lines, ChartOptions options, Plot *plot)
{
    const char *unit = profile_of_line(line_at(lines, 0))->distributions->unit;
    ValueRange range = range_of(lines);
    chart_options_convert_axis(&options, unit, NAN, NULL);
    if (options.axis_max > 0) {
        if (range.greatest > options.axis_max)
            plot_note(plot, "Values over %s lie beyond the axis.",
                      number_in_column(options.axis_max, unit).text);
        range = (ValueRange){0, fmin(range.least_positive, options.axis_max / 2), options.axis_max};
    }
    const bool wants_log = options.log || range.greatest >= MIN_LOG_RATIO * range.least_positive ||
                           (options.style == STYLE_HISTOGRAM && buckets_double(lines));
    Scale scale = wants_log && isfinite(range.least_positive)
                      ? scale_logarithmic_around(range.least_positive, range.greatest, unit)
                      : linear_scale(range, unit);
    /* A number at the very end could not stand centred under its tick. */
    const double widening = scale.is_log ? pow(scale.high / scale.low, 0.03) : 1;
    scale.low /= widening;
    scale.high = options.axis_max > 0 ? options.axis_max : scale.high * widening;
    scale.labels_end = options.axis_max > 0;
    return scale;
}

/* Words. */

static double zeros_of(const Distribution *values)
{
    double zeros = 0;
    for (guint i = 0; i < values->buckets->len; i++) {
        const Bucket bucket = g_array_index(values->buckets, Bucket, i);
        zeros += bucket.high == 0 ? bucket.count : 0;
    }
    return zeros;
}

static NumberText count_of_values(double count)
{
    return number_printf("%s %s", number_grouped(count).text, count == 1 ? "value" : "values");
}

static void note_unplaced(const GArray *lines, const Scale *across, Plot *plot)
{
    double zeros = 0;
    double overflows = 0;
    for (guint i = 0; i < lines->len; i++) {
        zeros += zeros_of(series_of_line(line_at(lines, i))->values);
        overflows += overflow_of(series_of_line(line_at(lines, i))->values).count;
    }
    if (zeros > 0 && across->is_log)
        plot_note(plot, "%s %s 0, which has no place on a log axis.", count_of_values(zeros).text,
                  zeros == 1 ? "is" : "are");
    if (overflows > 0)
        plot_note(plot, "%s %s beyond the last bucket, and %s not drawn.",
                  count_of_values(overflows).text, overflows == 1 ? "lies" : "lie",
                  overflows == 1 ? "is" : "are");
}

static void explain_bands(const GArray *lines, const ChartInput *input, Plot *plot)
{
    guint fewest = G_MAXUINT;
    guint most = 0;
    for (guint i = 0; i < lines->len; i++) {
        const guint runs = series_of_line(line_at(lines, i))->runs->len;
        fewest = runs > 1 ? MIN(fewest, runs) : fewest;
        most = MAX(most, runs);
    }
    const NumberText runs = fewest == most ? number_printf("%u runs", most) : number_printf("runs");
    if (most > 1)
        plot_explain(
            plot,
            number_printf("A line pools its %s, and its band is their range.", runs.text).text);
    if (most > 1 && input->comparison && profile_is_distribution(input->profiles[0]))
        plot_explain(plot, "The verdict goes by the mean of each run's percentiles.");
}

/* Where the columns of a table are the series, the metric is only the first of them. */
static bool metric_is_a_series(const Profile *profile)
{
    const Distributions *all = profile->distributions;
    const Span name =
        name_without_unit(profile->metric.name ? profile->metric.name : "", all->unit);
    const SymbolId id = symbols_find(profile->symbols, name, false);
    return all->series->len > 1 && id != NO_SYMBOL && distributions_find(all, id);
}

static const char *what_was_measured(const Profile *profile)
{
    const Quantity quantity = profile->metric.quantity;
    const char *name = metric_is_a_series(profile) ? NULL : profile->metric.name;
    /* A histogram may be called `usecs`, above an axis that says "1 ms". */
    if (profile_is_distribution(profile) || !(unit_seconds(profile->distributions->unit) > 0))
        return !name || g_str_equal(name, "count") || unit_seconds(unit_canonical(name)) > 0 ? NULL
                                                                                             : name;
    if (quantity == QUANTITY_ELAPSED)
        return "length of a wait on the critical path";
    return quantity == QUANTITY_WALL_TIME || quantity == QUANTITY_WAITING ? "length of a wait"
                                                                          : "duration";
}

/* A name that all lines share, and that the table does not show; or NULL. */
static const char *shared_name(const GArray *lines)
{
    const SeriesLine *first = line_at(lines, 0);
    const SymbolId name = series_of_line(first)->name;
    for (guint i = 0; i < lines->len; i++) {
        const SeriesLine *line = line_at(lines, i);
        if (name == NO_SYMBOL || series_of_line(line)->name != name ||
            !g_str_equal(line->name, profile_of_line(line)->input->name))
            return NULL;
    }
    return profile_symbol(profile_of_line(first), name)->name;
}

/* That percentiles are only bounds stands on the axis, since a bare figure has no notes. */
static char *value_title(const GArray *lines, DistributionStyle style)
{
    const Profile *first = profile_of_line(line_at(lines, 0));
    const char *measured = what_was_measured(first);
    guint histograms = 0;
    for (guint i = 0; i < lines->len; i++) {
        histograms += series_of_line(line_at(lines, i))->values->is_histogram;
        measured =
            what_was_measured(profile_of_line(line_at(lines, i))) == measured ? measured : NULL;
    }
    GString *title = g_string_new(axis_title(measured, first->distributions->unit).text);
    g_string_append(title, title->len == 0 ? "value" : "");
    if (shared_name(lines))
        g_string_append_printf(title, ", %s", shared_name(lines));
    if (histograms == lines->len && style != STYLE_HISTOGRAM)
        g_string_append(title, " (upper bounds of buckets)");
    else if (histograms == lines->len)
        g_string_append(title, " (percentiles are upper bounds)");
    else if (histograms > 0)
        g_string_append(title, " (a histogram's percentiles are upper bounds)");
    return g_string_free(title, false);
}

/* The picture. */

static void fill_lines(const GArray *lines, LineAxes *axes, Plot *plot)
{
    const DistributionStyle style = axes->request->options.style;
    if (style == STYLE_HISTOGRAM) {
        const double highest = lines_count_in_bins(lines, &axes->across, plot);
        axes->up = scale_from_zero(fmin(1.03 * highest, 100), UNIT_PERCENT);
        return;
    }
    axes->up = style == STYLE_CDF ? (Scale){0, 100, .unit = UNIT_PERCENT} : tail_scale(lines);
    for (guint i = 0; i < lines->len; i++)
        line_follow_percentiles(line_at(lines, i), axes);
}

static void draw_chart_and_table(Drawing *drawing, LineAxes *axes, const GArray *lines)
{
    const ChartRequest *request = axes->request;
    const DistributionStyle style = request->options.style;
    const double em = request->style->font_size;
    /* A table of a row or two would leave most of that side empty. */
    const bool is_beside =
        has_side_table(request) &&
        (lines->len > 2 || request->height < 3 * line_axes_min_height(request->style));
    const bool is_named = lines->len > 1 || series_of_line(line_at(lines, 0))->name != NO_SYMBOL;
    g_autoptr(Columns) columns =
        percentile_table_new(request, lines, is_named, (is_beside ? 0.48 : 1) * request->width);
    g_autoptr(Drawing) table = percentile_table_draw(columns, lines);
    const double table_left = request->width - columns_width(columns, PRIORITY_LOW);
    const double width = is_beside ? table_left - SIDE_TABLE_GAP * em : request->width;
    const double room = request->height - (is_beside ? 0 : table->height + TABLE_GAP * em);
    g_autofree char *across = value_title(lines, style);
    const AxisTitles titles = {across, style == STYLE_HISTOGRAM ? "share of values" : "percentile"};
    line_axes_place(axes, titles, width, line_axes_height(request, width, room));
    line_axes_draw(drawing, axes, titles, lines);
    if (lines->len > 1)
        lines_name_beside(drawing, axes, lines);
    drawing_place(drawing, table,
                  is_beside ? (Point){table_left, 0}
                            : (Point){table_left / 2, drawing->height + TABLE_GAP * em});
}

static void draw_distribution(const ChartRequest *request, Plot *plot)
{
    g_autoptr(GPtrArray) sides = sides_with_values(&request->input);
    g_autoptr(GArray) all =
        choose_series((const Profile *const *)sides->pdata, sides->len, SIZE_MAX);
    g_autoptr(GArray) lines = lines_new();
    const size_t count = add_lines(lines, request, all, sides);
    const size_t shown = lines_choose(lines, request, room_for_lines(request, sides));
    note_choice(lines, sides, shown, count, plot);
    explain_bands(lines, &request->input, plot);
    LineAxes axes = {request, .across = value_scale(lines, request->options, plot)};
    fill_lines(lines, &axes, plot);
    note_unplaced(lines, &axes.across, plot);
    Drawing *drawing = plot_add_part(plot);
    chart_begin_tooltips(drawing, distribution_chart.name, request->input.profiles[0]);
    draw_chart_and_table(drawing, &axes, lines);
    /* The axis says what was measured, and the table how often. */
    plot_describe(plot, request, NULL);
}

static bool check_distribution(const ChartInput *input, const ChartOptions *options, GError **error)
{
    g_autoptr(GPtrArray) sides = sides_with_values(input);
    for (guint i = 0; i < sides->len; i++) {
        if (!distributions_check(sides->pdata[i], sides->pdata[0], distribution_chart.name, error))
            return false;
    }
    if (input->profiles[0]->operations > 0)
        return fail(
            error, ERROR_USAGE,
            "a distribution shows single values, which --per does not divide; leave it out");
    ChartOptions converted = *options;
    return lines_check_count(input, "list them with `table --percentiles 50,99`", error) &&
           chart_options_convert_axis(&converted, input->profiles[0]->distributions->unit, NAN,
                                      error);
}

const Chart distribution_chart = {
    .name = "distribution",
    .summary = "how values or durations are spread: tail, CDF or histogram",
    .supported_options = SUPPORTS_STYLE | SUPPORTS_LOG | SUPPORTS_AXIS_MAX | SUPPORTS_TOP,
    .needs_durations = true,
    .has_own_axis = true,
    .takes_series = true,
    .check = check_distribution,
    .draw = draw_distribution,
};
