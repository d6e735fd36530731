#include "layout/distribution/percentile_lines.h"

#include <math.h>

enum { BAND_LEVELS = 240 };

Scale tail_scale(const GArray *lines)
{
    double count = 10;
    for (guint i = 0; i < lines->len; i++)
        count = fmax(count, series_of_line(line_at(lines, i))->values->count);
    return (Scale){0, highest_percentile(count), UNIT_PERCENT, .is_tail = true};
}

static double top_of(const Distribution *values, const Scale *up)
{
    return up->is_tail ? highest_percentile(values->count) : 100;
}

/* By nearest rank, a value holds from the share of those below it to the share that includes it.
 * So a few values give a staircase, and many a smooth line. */
static void add_points(SeriesLine *line, const Distribution *values, const LineAxes *axes)
{
    g_autoptr(GArray) buckets = distribution_buckets(values);
    const double top = top_of(values, &axes->up);
    double below = 0;
    for (guint i = 0; i < buckets->len; i++) {
        const Bucket bucket = g_array_index(buckets, Bucket, i);
        const double from = fmin(100 * below / values->count, top);
        below += bucket.count;
        if (values->is_histogram && (i == 0 || isinf(bucket.high)))
            line_add_point(line, bucket.low, from);
        if (isinf(bucket.high))
            break;
        line_add_point(line, values->is_histogram ? bucket.high : bucket.low, from);
        line_add_point(line, bucket.high, fmin(100 * below / values->count, top));
    }
}

typedef struct {
    double least[BAND_LEVELS + 1];
    double greatest[BAND_LEVELS + 1];
    size_t levels; /* that every run reaches */
} RunRange;

static double level_percent(const Scale *up, size_t level)
{
    return scale_value_at(up, (double)level / BAND_LEVELS);
}

static void add_run(RunRange *range, const Distribution *run, const Scale *up)
{
    g_autoptr(GArray) buckets = distribution_buckets(run);
    guint next = 0;
    double reached = 0;
    for (size_t level = 0; level < range->levels; level++) {
        const double percent = level_percent(up, level);
        while (next < buckets->len && (next == 0 || reached < run->count * percent / 100))
            reached += g_array_index(buckets, Bucket, next++).count;
        const double value = g_array_index(buckets, Bucket, next - 1).high;
        if (isinf(value) || percent > top_of(run, up))
            range->levels = level;
        range->least[level] = fmin(range->least[level], value);
        range->greatest[level] = fmax(range->greatest[level], value);
    }
}

static void add_band(SeriesLine *line, const GPtrArray *runs, const Scale *up)
{
    RunRange range = {.levels = BAND_LEVELS + 1};
    for (size_t level = 0; level < range.levels; level++)
        range.least[level] = INFINITY;
    for (guint i = 0; i < runs->len; i++) {
        if (((const Distribution *)runs->pdata[i])->count > 0)
            add_run(&range, runs->pdata[i], up);
    }
    for (size_t level = 0; level < range.levels; level++)
        g_array_append_vals(line->band, &(Point){range.least[level], level_percent(up, level)}, 1);
    for (size_t level = range.levels; level-- > 0;)
        g_array_append_vals(line->band, &(Point){range.greatest[level], level_percent(up, level)},
                            1);
}

void line_follow_percentiles(SeriesLine *line, const LineAxes *axes)
{
    const Series *series = series_of_line(line);
    const double median = distribution_percentile(series->values, 50);
    if (series->values->count == 1 && isfinite(median))
        line_add_point(line, median, 50);
    else
        add_points(line, series->values, axes);
    if (series->runs->len > 1)
        add_band(line, series->runs, &axes->up);
}
