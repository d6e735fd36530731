#include "layout/distribution/bins.h"

#include <math.h>

enum { MIN_BINS = 12, MAX_BINS = 60 };

/* The buckets of raw values are 0.8% wide. Narrower bins would show those, and not the values. */
#define FINEST_BIN 0.008

typedef struct {
    bool is_log; /* then the next two are logarithms to base 2 */
    double start;
    double width;
    size_t count;
} Bins;

/* What the buckets of all lines have in common. */
typedef struct {
    bool are_ranges;
    bool are_doubling;
    bool are_whole; /* their bounds */
    double width;   /* NAN if they differ in it */
    double edge;    /* any above 0 */
    double fewest;  /* values of a line */
} BucketTraits;

static bool is_about(double a, double b)
{
    return fabs(a - b) <= 1e-6 * fabs(b);
}

static void add_traits(BucketTraits *traits, Bucket bucket)
{
    const double width = bucket.high - bucket.low;
    traits->are_ranges &= width > 0;
    traits->are_doubling &= bucket.low == 0 || is_about(bucket.high, 2 * bucket.low);
    traits->are_whole &= bucket.low == trunc(bucket.low) && bucket.high == trunc(bucket.high);
    traits->width = traits->width == 0 || is_about(width, traits->width) ? width : (double)NAN;
    traits->edge = fmax(traits->edge, bucket.high);
}

static BucketTraits traits_of(const GArray *lines)
{
    BucketTraits traits = {true, true, true, .fewest = INFINITY};
    for (guint i = 0; i < lines->len; i++) {
        const Distribution *values = series_of_line(line_at(lines, i))->values;
        traits.are_ranges &= values->is_histogram;
        traits.fewest = fmin(traits.fewest, values->count);
        for (guint at = 0; at < values->buckets->len; at++) {
            if (isfinite(g_array_index(values->buckets, Bucket, at).high))
                add_traits(&traits, g_array_index(values->buckets, Bucket, at));
        }
    }
    traits.are_ranges &= traits.edge > 0;
    return traits;
}

bool buckets_double(const GArray *lines)
{
    const BucketTraits traits = traits_of(lines);
    return traits.are_ranges && traits.are_doubling && isnan(traits.width);
}

static double along(bool is_log, double value)
{
    return is_log ? log2(value) : value;
}

/* Their number follows Rice's rule, twice the cube root of the count. */
static Bins choose_bins(const GArray *lines, const Scale *across)
{
    const BucketTraits traits = traits_of(lines);
    const bool is_log = across->is_log;
    const double low = along(is_log, across->low);
    const double span = along(is_log, across->high) - low;
    const double wanted = CLAMP(2 * cbrt(traits.fewest), MIN_BINS, MAX_BINS);
    const double own = !traits.are_ranges ? 0 : is_log ? traits.are_doubling : traits.width;
    double width = span / wanted;
    double edge = low;
    if (own > 0) {
        width = own * ceil(span / own / (2 * MAX_BINS));
        edge = along(is_log, traits.edge);
    } else if (!is_log) {
        width = fmax(width, fmax(FINEST_BIN * across->high, traits.are_whole));
        width = scale_round_step(width, across->unit, 1);
    }
    const double start = edge - ceil((edge - low) / width - 1e-9) * width;
    return (Bins){is_log, start, width, (size_t)fmax(ceil((low + span - start) / width - 1e-9), 1)};
}

static double edge_of(Bins bins, size_t edge)
{
    const double at = bins.start + (double)edge * bins.width;
    return bins.is_log ? exp2(at) : at;
}

/* In bins from the first. */
static double place_in(Bins bins, double value)
{
    return (along(bins.is_log, value) - bins.start) / bins.width + 1e-9;
}

/* Returns whether the bucket lies in more than one bin. */
static bool spread_over_bins(Bins bins, Bucket bucket, double *shares)
{
    /* A log axis has no place for the 0 of [0, 2), so that bucket gets the bin of [1, 2). */
    const double to = place_in(bins, bucket.high);
    const double from = bins.is_log && bucket.low == 0 ? to - 1 : place_in(bins, bucket.low);
    const double count = (double)bins.count;
    if (!isfinite(to) || to < 0 || from > count + 1e-6)
        return false;
    if (!(to > from)) {
        shares[(size_t)fmin(to, count - 1)] += bucket.count;
        return false;
    }
    for (size_t bin = (size_t)fmax(from, 0); (double)bin < fmin(to, count); bin++)
        shares[bin] +=
            bucket.count * (fmin(to, (double)bin + 1) - fmax(from, (double)bin)) / (to - from);
    return to - from > 1.5;
}

/* Free the percentages with g_free(). */
static double *shares_of(const Distribution *values, Bins bins, bool *is_spread)
{
    g_autoptr(GArray) buckets = distribution_buckets(values);
    double *shares = g_new0(double, bins.count);
    for (guint i = 0; i < buckets->len; i++) {
        Bucket bucket = g_array_index(buckets, Bucket, i);
        /* A listed percentile stands for all values since the one before. */
        if (values->is_histogram && bucket.low == bucket.high && i > 0)
            bucket.low = g_array_index(buckets, Bucket, i - 1).high;
        bucket.count *= 100 / values->count;
        *is_spread |= spread_over_bins(bins, bucket, shares);
    }
    return shares;
}

static void add_band(SeriesLine *line, Bins bins, const double *least, const double *greatest)
{
    for (size_t corner = 0; corner < 2 * bins.count; corner++)
        g_array_append_vals(line->band,
                            &(Point){edge_of(bins, (corner + 1) / 2), greatest[corner / 2]}, 1);
    for (size_t corner = 2 * bins.count; corner-- > 0;)
        g_array_append_vals(
            line->band, &(Point){edge_of(bins, (corner + 1) / 2), least ? least[corner / 2] : 0},
            1);
}

static void add_band_of_runs(SeriesLine *line, const GPtrArray *runs, Bins bins)
{
    g_autofree double *least = g_new0(double, bins.count);
    g_autofree double *greatest = g_new0(double, bins.count);
    for (guint run = 0; run < runs->len; run++) {
        g_autofree double *shares = shares_of(runs->pdata[run], bins, &(bool){false});
        for (size_t bin = 0; bin < bins.count; bin++) {
            least[bin] = run == 0 ? shares[bin] : fmin(least[bin], shares[bin]);
            greatest[bin] = fmax(greatest[bin], shares[bin]);
        }
    }
    add_band(line, bins, least, greatest);
}

/* Empty bins have no line, which would hide the axis and the rare values of other lines. */
static void add_steps(SeriesLine *line, Bins bins, const double *shares)
{
    const double nothing = 1e-5;
    for (size_t bin = 0; bin < bins.count; bin++) {
        if (shares[bin] < nothing)
            continue;
        if (bin == 0 || shares[bin - 1] < nothing)
            line_add_point(line, edge_of(bins, bin), 0);
        line_add_point(line, edge_of(bins, bin), shares[bin]);
        line_add_point(line, edge_of(bins, bin + 1), shares[bin]);
        if (bin + 1 == bins.count || shares[bin + 1] < nothing) {
            line_add_point(line, edge_of(bins, bin + 1), 0);
            line_add_point(line, edge_of(bins, bin + 1), NAN);
        }
    }
}

double lines_count_in_bins(const GArray *lines, const Scale *across, Plot *plot)
{
    const Bins bins = choose_bins(lines, across);
    bool is_spread = false;
    double highest = 0;
    for (guint i = 0; i < lines->len; i++) {
        SeriesLine *line = line_at(lines, i);
        const Series *series = series_of_line(line);
        g_autofree double *shares = shares_of(series->values, bins, &is_spread);
        add_steps(line, bins, shares);
        if (series->runs->len > 1)
            add_band_of_runs(line, series->runs, bins);
        else if (lines->len == 1)
            add_band(line, bins, NULL, shares);
        for (size_t bin = 0; bin < bins.count; bin++)
            highest = fmax(highest, shares[bin]);
        for (guint at = 0; at < line->band->len; at++)
            highest = fmax(highest, g_array_index(line->band, Point, at).y);
    }
    if (is_spread)
        plot_note(plot, "A bucket that is wider than a step is spread evenly.");
    return highest;
}
