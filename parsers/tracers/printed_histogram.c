#include "parsers/tracers/printed_histogram.h"

#include "model/compare.h"

#include <math.h>

static int compare_bounds(gconstpointer left, gconstpointer right)
{
    const PrintedBucket *a = left;
    const PrintedBucket *b = right;
    return a->range.low != b->range.low ? COMPARE(a->range.low, b->range.low)
                                        : COMPARE(a->name, b->name);
}

static void add_distributions(Profile *profile, const GArray *buckets)
{
    for (guint i = 0; i < buckets->len; i++) {
        const PrintedBucket *bucket = &g_array_index(buckets, PrintedBucket, i);
        const Bucket range = bucket->range;
        distribution_add_range(distributions_series(profile->distributions, bucket->series)->values,
                               (Bucket){fmax(range.low, 0), fmax(range.high, 0), range.count});
        if (range.high <= 0 && range.count > 0)
            input_note(profile->input, NOTE_LIMIT, 0, "In percentiles, values below 0 count as 0.");
    }
}

void add_printed_histogram(Reader *reader, GArray *buckets, const char *unit, bool is_stated)
{
    Profile *profile = reader->profile;
    metric_set_unit(&profile->metric, UNIT_EVENTS);
    profile->distributions = distributions_new(unit, true);
    profile->distributions->unit_is_stated = is_stated;
    add_distributions(profile, buckets);

    Table *table = profile->table = table_new();
    table->chosen = table_column(table, profile->metric.name ? profile->metric.name : "");
    table->ordered = true;
    g_array_sort(buckets, compare_bounds);
    for (guint i = 0; i < buckets->len && !reader_failed(reader); i++) {
        const PrintedBucket *bucket = &g_array_index(buckets, PrintedBucket, i);
        const size_t row = table_row(table, bucket->name);
        table_row_at(table, row)->parameter = bucket->range.low;
        table_add(table, row, table->chosen, bucket->range.count);
    }
    if (profile->distributions->series->len > 1) {
        input_note(profile->input, NOTE_LIMIT, 0,
                   "Rows of buckets add up the histograms of all keys that are not left out.");
    }
}
