#include "model/distribution.h"

#include "model/compare.h"
#include "model/units.h"

#include <math.h>

Distribution *distribution_new(void)
{
    Distribution *distribution = g_new(Distribution, 1);
    *distribution = (Distribution){.index = pair_index_new(),
                                   .buckets = g_array_new(false, true, sizeof(Bucket))};
    return distribution;
}

void distribution_free(Distribution *distribution)
{
    pair_index_free(distribution->index);
    g_array_unref(distribution->buckets);
    g_free(distribution);
}

/* A histogram's own bounds stay apart however close they are, as HdrHistogram's are. */
static uint32_t key_of(const Distribution *distribution, double bound)
{
    const float single = (float)bound;
    uint32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    return distribution->is_histogram ? bits : distribution_bucket_of(bound);
}

void distribution_add_values(Distribution *distribution, Bucket bucket)
{
    if (!(bucket.count > 0))
        return;
    const uint32_t place = pair_index_add(distribution->index, key_of(distribution, bucket.low),
                                          key_of(distribution, bucket.high), distribution->buckets);
    Bucket *known = &g_array_index(distribution->buckets, Bucket, place);
    known->low = known->count > 0 ? MIN(known->low, bucket.low) : bucket.low;
    known->high = MAX(known->high, bucket.high);
    known->count += bucket.count;
    distribution->count += bucket.count;
}

void distribution_add_value(Distribution *distribution, double value, double count)
{
    distribution_add_values(distribution, (Bucket){value, value, count});
}

void distribution_add_range(Distribution *distribution, Bucket bucket)
{
    distribution->is_histogram = true;
    distribution_add_values(distribution, bucket);
}

void distribution_add(Distribution *distribution, const Distribution *other, double factor)
{
    distribution->is_histogram |= other->is_histogram;
    distribution->throughput += other->throughput;
    for (guint i = 0; i < other->buckets->len; i++) {
        const Bucket bucket = g_array_index(other->buckets, Bucket, i);
        distribution_add_values(distribution,
                                (Bucket){bucket.low * factor, bucket.high * factor, bucket.count});
    }
}

static int compare_buckets(gconstpointer left, gconstpointer right)
{
    const Bucket *a = left;
    const Bucket *b = right;
    return a->high != b->high ? COMPARE(a->high, b->high) : COMPARE(a->low, b->low);
}

GArray *distribution_buckets(const Distribution *distribution)
{
    GArray *buckets = g_array_copy(distribution->buckets);
    g_array_sort(buckets, compare_buckets);
    return buckets;
}

double distribution_percentile(const Distribution *distribution, double percent)
{
    g_autoptr(GArray) buckets = distribution_buckets(distribution);
    /* 99.9% of 1,000 is a hair above 999 in binary. */
    double rank = distribution->count * percent / 100 * (1 - 1e-12);
    for (guint i = 0; i < buckets->len; i++) {
        rank -= g_array_index(buckets, Bucket, i).count;
        if (rank <= 0)
            return g_array_index(buckets, Bucket, i).high;
    }
    return NAN;
}

double distribution_sum(const Distribution *distribution)
{
    double sum = 0;
    for (guint i = 0; i < distribution->buckets->len; i++) {
        const Bucket bucket = g_array_index(distribution->buckets, Bucket, i);
        sum += bucket.count * (isinf(bucket.high) ? bucket.low : (bucket.low + bucket.high) / 2);
    }
    return sum;
}

static void clear_series(gpointer data)
{
    const Series *series = data;
    distribution_free(series->values);
    g_ptr_array_unref(series->runs);
}

Distributions *distributions_new(const char *unit, bool are_primary)
{
    Distributions *distributions = g_new(Distributions, 1);
    *distributions = (Distributions){g_array_new(false, true, sizeof(Series)),
                                     unit_canonical(unit ? unit : UNIT_UNKNOWN), unit != NULL,
                                     are_primary, pair_index_new()};
    g_array_set_clear_func(distributions->series, clear_series);
    return distributions;
}

void distributions_free(Distributions *distributions)
{
    g_array_unref(distributions->series);
    pair_index_free(distributions->index);
    g_free(distributions);
}

Series *distributions_series(Distributions *distributions, SymbolId name)
{
    const uint32_t place = pair_index_add(distributions->index, name, 0, distributions->series);
    Series *series = &g_array_index(distributions->series, Series, place);
    if (!series->values)
        *series = (Series){name, distribution_new(),
                           g_ptr_array_new_with_free_func((GDestroyNotify)distribution_free)};
    return series;
}

const Series *distributions_find(const Distributions *distributions, SymbolId name)
{
    const uint32_t place = pair_index_find(distributions->index, name, 0);
    return place == NO_PAIR ? NULL : &g_array_index(distributions->series, Series, place);
}

static Distribution *run_at(Series *series, guint run)
{
    while (series->runs->len <= run)
        g_ptr_array_add(series->runs, distribution_new());
    return series->runs->pdata[run];
}

Distributions *distributions_copy(const Distributions *distributions, const char *unit,
                                  const SymbolId *mapped)
{
    Distributions *copy = distributions_new(unit, distributions->are_primary);
    copy->unit_is_stated = distributions->unit_is_stated;
    const double factor = unit_factor(distributions->unit, unit);
    for (guint i = 0; i < distributions->series->len; i++) {
        const Series *old = &g_array_index(distributions->series, Series, i);
        const SymbolId name = mapped && old->name != NO_SYMBOL ? mapped[old->name] : old->name;
        if (name == NO_SYMBOL && old->name != NO_SYMBOL)
            continue;
        Series *series = distributions_series(copy, name);
        distribution_add(series->values, old->values, factor);
        for (guint run = 0; run < old->runs->len; run++)
            distribution_add(run_at(series, run), old->runs->pdata[run], factor);
    }
    return copy;
}

void distributions_add(Distributions *sum, const Distributions *other, bool as_run)
{
    const double factor = unit_factor(other->unit, sum->unit);
    for (guint i = 0; i < other->series->len; i++) {
        const Series *added = &g_array_index(other->series, Series, i);
        Series *series = distributions_series(sum, added->name);
        distribution_add(series->values, added->values, factor);
        if (as_run)
            distribution_add(run_at(series, series->runs->len), added->values, factor);
    }
}
