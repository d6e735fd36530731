#include "analysis/distributions.h"

#include "analysis/functions.h"
#include "analysis/names/sentence_name.h"
#include "analysis/runs/runs.h"
#include "model/bucket_table.h"
#include "model/compare.h"
#include "model/error.h"

#include <math.h>

/* The least deviation of one run's percentile, as a part of it: that of a bucket's rounding. */
#define MIN_DEVIATION 0.01
#define MIN_HISTOGRAM_DEVIATION 0.05

/* Values within a run are not independent, so a million of them do not say how the next run will
 * differ. With a single run, its percentiles are taken to vary as a busy machine's do. */
typedef struct {
    const char *name;
    double percent;
    double assumed_deviation;
} ComparedPercentile;

static const ComparedPercentile MEDIAN = {"p50", 50, 0.12};
static const ComparedPercentile TAIL = {"p99", 99, 0.35};
static const ComparedPercentile TAIL_OF_RATES = {"p1", 1, 0.35};

bool distributions_check(const Profile *profile, const Profile *first, const char *command,
                         GError **error)
{
    const Distributions *own = profile->distributions;
    if (profile->input->benchmarks)
        return fail(error, ERROR_INPUT,
                    "%s: is a suite; give `%s` the folders or files of its benchmarks",
                    profile->input->name, command);
    if (!own || own->series->len == 0) {
        return fail(error, ERROR_INPUT,
                    "%s: has no values or durations%s; `%s` takes a list, a column, a histogram, "
                    "or a trace of calls",
                    profile->input->name, own ? " that the selection keeps" : "", command);
    }
    /* A pattern that matches rows such as `[4, 8)` has left the values behind them as they were. */
    if (own->are_primary && profile->is_filtered && profile->table->ordered) {
        return fail(error, ERROR_USAGE,
                    "%s: its values have no names to select by; run `%s` without the selection, "
                    "or choose its buckets with `bars`",
                    profile->input->name, command);
    }
    return own->unit == first->distributions->unit ||
           fail(error, ERROR_INPUT,
                "%s has values in %s and %s in %s; name a missing unit with --unit, or draw them "
                "apart",
                first->input->name, first->distributions->unit, profile->input->name, own->unit);
}

typedef struct {
    SymbolId name;
    double weight;
    bool is_repeated;
    guint place;  /* in the first input that has it */
    guint inputs; /* how many have it */
} SeriesName;

/* Inputs whose series have different names, as the jobs of fio may, take turns. */
static int compare_places(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const SeriesName *)left)->place, ((const SeriesName *)right)->place);
}

static int compare_candidates(gconstpointer left, gconstpointer right)
{
    const SeriesName *a = left;
    const SeriesName *b = right;
    return a->is_repeated != b->is_repeated ? COMPARE(b->is_repeated, a->is_repeated)
                                            : COMPARE(b->weight, a->weight);
}

/* The one call of main takes most time, but has no distribution. So those that are repeated come
 * first, by the time in their own code where the input tells that. */
static GArray *rank_names(const Profile *const *profiles, size_t count)
{
    enum { MIN_REPEATS = 10 };
    GArray *candidates = g_array_new(false, true, sizeof(SeriesName));
    g_autoptr(PairIndex) index = pair_index_new();
    for (size_t i = 0; i < count; i++) {
        const GArray *all = profiles[i]->distributions->series;
        const bool has_stacks =
            !profile_has_rows(profiles[i]) && profiles[i]->metric.quantity == QUANTITY_OTHER;
        g_autofree FunctionWeight *weights = has_stacks ? functions_by_symbol(profiles[i]) : NULL;
        for (guint at = 0; at < all->len; at++) {
            const Series *series = &g_array_index(all, Series, at);
            const uint32_t place = pair_index_add(index, series->name, 0, candidates);
            SeriesName *candidate = &g_array_index(candidates, SeriesName, place);
            const double self =
                weights && series->name != NO_SYMBOL
                    ? weights[series->name].self *
                          unit_factor(profiles[i]->metric.unit, profiles[i]->distributions->unit)
                    : 0;
            candidate->name = series->name;
            candidate->place = candidate->inputs++ == 0 ? at : candidate->place;
            candidate->weight += self > 0 ? self : distribution_sum(series->values);
            candidate->is_repeated |= series->values->count >= MIN_REPEATS;
        }
    }
    g_array_sort(candidates,
                 profile_is_distribution(profiles[0]) ? compare_places : compare_candidates);
    return candidates;
}

static void clear_named(gpointer named)
{
    g_free(((NamedSeries *)named)->name);
}

/* Of several inputs, the input's name is enough where it leaves no doubt. */
static NamedSeries name_series(const Profile *profile, const Series *series, bool has_others,
                               bool is_only_name)
{
    const bool is_whole_input =
        profile_is_distribution(profile) && profile->distributions->series->len == 1;
    if (series->name == NO_SYMBOL || (has_others && (is_only_name || is_whole_input)))
        return (NamedSeries){g_strdup(profile->input->name), NULL, profile, series};
    const Symbol *function = profile_symbol(profile, series->name);
    if (!has_others)
        return (NamedSeries){qualified_name(function), function, profile, series};
    g_autofree char *call = qualified_name(function);
    return (NamedSeries){g_strdup_printf("%s: %s", profile->input->name, call), NULL, profile,
                         series};
}

GArray *choose_series(const Profile *const *profiles, size_t count, size_t max_count)
{
    g_autoptr(GArray) names = rank_names(profiles, count);
    GArray *chosen = g_array_new(false, false, sizeof(NamedSeries));
    g_array_set_clear_func(chosen, clear_named);
    for (guint kept = 0; kept < names->len; kept++) {
        const SeriesName *name = &g_array_index(names, SeriesName, kept);
        if (chosen->len + name->inputs > MAX(max_count, count))
            break;
        for (size_t i = 0; i < count; i++) {
            const Series *series = distributions_find(profiles[i]->distributions, name->name);
            if (!series)
                continue;
            const NamedSeries named = name_series(profiles[i], series, count > 1, names->len == 1);
            g_array_append_val(chosen, named);
        }
    }
    return chosen;
}

static void recount(Profile *profile, const GArray *rows)
{
    const char *unit = profile->distributions->unit;
    profile_count_in_rows(profile, rows, table_metric(profile->table, profile->table->chosen)->name,
                          g_str_equal(unit, UNIT_UNKNOWN) ? NULL : unit);
    for (guint run = 0; run < profile->runs->len; run++) {
        double *total = &g_array_index(profile->runs, RunWeights, run).total;
        *total = 0;
        for (guint i = 0; i < profile->distributions->series->len; i++) {
            const GPtrArray *runs = g_array_index(profile->distributions->series, Series, i).runs;
            *total += run < runs->len ? ((const Distribution *)runs->pdata[run])->count : 0;
        }
    }
    profile_sum(profile);
    profile->total = tree_total(profile->tree);
    if (profile->operations > 0)
        profile_divide(profile, profile->operations);
}

bool recount_bucket_rows(Profile *const *profiles, size_t count, GError **error)
{
    g_autoptr(GPtrArray) counted = g_ptr_array_new();
    bool all_match = true;
    bool has_values = false;
    for (size_t i = 0; i < count; i++) {
        /* Rows that the user chose among stay as they are. */
        if (!profile_is_distribution(profiles[i]) || !profiles[i]->table->ordered ||
            profiles[i]->is_filtered)
            continue;
        g_ptr_array_add(counted, profiles[i]);
        has_values |= profiles[i]->distributions->series->len > 0;
        const Table *first = ((const Profile *)counted->pdata[0])->table;
        /* Rows are listed as they come, so another input's lower buckets would stand last. */
        const bool starts_lower =
            first->rows->len > 0 && profiles[i]->table->rows->len > 0 &&
            table_row_at(profiles[i]->table, 0)->parameter < table_row_at(first, 0)->parameter;
        all_match &= profile_rows_match_values(profiles[i]) && !starts_lower;
    }
    if (all_match)
        return true;
    if (!has_values)
        return fail(
            error, ERROR_INPUT,
            "%s: the selection keeps nothing; `flamepress table --percentiles 50` lists the names",
            profiles[0]->input->name);
    const Profile *const *all = (const Profile *const *)counted->pdata;
    g_autoptr(GArray) own = histogram_rows(all, counted->len);
    g_autoptr(GArray) doubling = own ? NULL : doubling_rows(all, counted->len);
    for (guint i = 0; i < counted->len; i++)
        recount(counted->pdata[i], own ? own : doubling);
    return true;
}

/* Whole milliseconds are a histogram too: 10 stands for 9.5 to 10.5. */
static bool is_rounded(const GArray *buckets)
{
    for (guint i = 0; i < buckets->len; i++) {
        const Bucket bucket = g_array_index(buckets, Bucket, i);
        if (bucket.low != trunc(bucket.low) || bucket.high != trunc(bucket.high))
            return false;
    }
    return buckets->len > 1;
}

/* The value that has `part` of the values of bucket `index` below it. */
static double place_in_bucket(const GArray *buckets, guint index, double part, bool is_histogram)
{
    enum { MAX_COARSE_VALUE = 100 }; /* from there on, a step is under 1% */
    const Bucket bucket = g_array_index(buckets, Bucket, index);
    if (is_histogram)
        return isinf(bucket.high) ? bucket.low : bucket.low + (bucket.high - bucket.low) * part;
    const bool is_coarse = bucket.count > 1 && bucket.high < MAX_COARSE_VALUE;
    const double value = is_coarse ? bucket.high - 0.5 + part : bucket.high;
    return CLAMP(value, g_array_index(buckets, Bucket, 0).high,
                 g_array_index(buckets, Bucket, buckets->len - 1).high);
}

/* Upper bounds would turn a shift of 1% across a bucket's edge into a doubling, in every run. So
 * the values of a bucket are taken to fill it evenly. Values that are not in such ranges keep
 * `ranked`, their percentile by nearest rank. */
static double interpolated_percentile(const Distribution *values, double percent, double ranked)
{
    g_autoptr(GArray) buckets = distribution_buckets(values);
    const bool has_ranges = values->is_histogram || is_rounded(buckets);
    double rank = values->count * percent / 100;
    for (guint i = 0; i < buckets->len && has_ranges; i++) {
        const double count = g_array_index(buckets, Bucket, i).count;
        if (rank <= count)
            return place_in_bucket(buckets, i, rank / count, values->is_histogram);
        rank -= count;
    }
    return ranked;
}

/* `p50`, or with `names_series` `read p50`. */
static size_t add_row(Profile *profile, const Series *series, bool names_series, const char *word)
{
    g_autofree char *name =
        names_series && series->name != NO_SYMBOL
            ? g_strjoin(" ", profile_symbol(profile, series->name)->name, word, NULL)
            : g_strdup(word);
    return table_row(profile->table,
                     symbols_intern(profile->symbols, span_of(name), KIND_UNSTATED));
}

/* A single run has no list of runs. */
static const Distribution *run_of(const Series *series, guint run)
{
    return series->runs->len > 0 ? series->runs->pdata[run] : series->values;
}

/* Both deviations are parts of the row's value. `assumed` serves where the runs tell none. */
static void bound_spread(Table *table, size_t row, double least, double assumed, bool runs_tell)
{
    const double value = table_value(table, row, 0);
    const Spread spread = table_spread(table, row, 0);
    table_set_spread(table, row, 0,
                     spread.runs > 1 && runs_tell
                         ? (Spread){fmax(spread.deviation, value * least), spread.runs}
                         : (Spread){value * assumed, 0});
}

static void add_percentile(Profile *profile, const Series *series, bool names_series,
                           ComparedPercentile compared)
{
    Table *table = profile->table;
    const size_t row = add_row(profile, series, names_series, compared.name);
    bool overflows = false;
    bool is_interpolated = false;
    for (guint run = 0; run < MAX(series->runs->len, 1); run++) {
        const Distribution *values = run_of(series, run);
        const double ranked = distribution_percentile(values, compared.percent);
        const double interpolated = interpolated_percentile(values, compared.percent, ranked);
        table_add_run(table, row, 0, interpolated);
        overflows |= isinf(ranked);
        is_interpolated |= fabs(interpolated - ranked) > MIN_DEVIATION * ranked;
    }
    /* Runs that all pass the last bucket agree on its bound, and that hides how they vary. */
    bound_spread(table, row, series->values->is_histogram ? MIN_HISTOGRAM_DEVIATION : MIN_DEVIATION,
                 compared.assumed_deviation, !overflows);
    if (is_interpolated || series->values->is_histogram)
        input_note(profile->input, NOTE_LIMIT, 0,
                   "The percentiles that are compared are interpolated %s.",
                   series->values->is_histogram ? "within the histogram's buckets"
                                                : "between whole values");
    if (overflows)
        input_note(
            profile->input, NOTE_DAMAGE, 0,
            "%s lies beyond the histogram's range, and counts as its end; record a wider one.",
            profile_symbol(profile, table_row_at(table, row)->name)->name);
}

void tabulate_percentiles(Profile *profile, bool names_series)
{
    const Distributions *all = profile->distributions;
    table_free(profile->table);
    profile->table = table_new();
    profile->metric = (Metric){profile->metric.name, all->unit, METRIC_READING,
                               profile->metric.better, .unit_is_stated = all->unit_is_stated};
    table_column(profile->table, "value");
    for (guint i = 0; i < all->series->len; i++) {
        const Series *series = &g_array_index(all->series, Series, i);
        add_percentile(profile, series, names_series, MEDIAN);
        add_percentile(profile, series, names_series,
                       profile->metric.better == BETTER_HIGHER ? TAIL_OF_RATES : TAIL);
    }
    profile->total = NAN;
    profile->samples = 0;
    profile_sum(profile);
}

void tabulate_throughput(Profile *profile, bool names_series)
{
    Table *table = profile->table;
    for (guint i = 0; i < profile->distributions->series->len; i++) {
        const Series *series = &g_array_index(profile->distributions->series, Series, i);
        if (series->values->throughput == 0)
            continue;
        const size_t row = add_row(profile, series, names_series, "throughput");
        table_row_at(table, row)->unit = unit_canonical("ops/s");
        for (guint run = 0; run < MAX(series->runs->len, 1); run++) {
            if (run_of(series, run)->throughput > 0)
                table_add_run(table, row, 0, run_of(series, run)->throughput);
        }
        bound_spread(table, row, MIN_DEVIATION, MEDIAN.assumed_deviation, true);
    }
    profile_sum(profile);
}
