/* How values are spread: latencies, sizes, the durations of calls.
 *
 * Values go into buckets that are less than 1% wide, so memory follows their range and not their
 * number. A bucket keeps the least and the greatest value that it got, so a percentile is always a
 * value that occurred. A histogram's own buckets are kept as they are. */
#pragma once

#include "model/pair_index.h"
#include "model/symbols.h"

typedef struct {
    double low;
    double high; /* INFINITY for a histogram's overflow */
    double count;
} Bucket;

typedef struct {
    double count;
    bool is_histogram; /* it was given ranges, so a percentile is only an upper bound */
    /* Operations a second, where a load generator states that beside their latencies; else 0. What
     * is added is taken to have run side by side, as the clones of a job do. */
    double throughput;

    PairIndex *index;
    GArray *buckets; /* Bucket, in no order */
} Distribution;

Distribution *distribution_new(void);
void distribution_free(Distribution *distribution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Distribution, distribution_free)

/* Values and bounds are never negative or NAN: the caller refuses those. */
void distribution_add_value(Distribution *distribution, double value, double count);
void distribution_add_range(Distribution *distribution, Bucket bucket);

/* Adds all of `other`, its bounds multiplied by `factor`. */
void distribution_add(Distribution *distribution, const Distribution *other, double factor);

/* The values whose doubles share their first 19 bits share a bucket: 128 for each power of two. A
 * reader of many values may count them by this number first. */
static inline uint32_t distribution_bucket_of(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)(bits << 1 >> 46);
}

/* Adds values that all have one such number, from `bucket.low` to `bucket.high`. */
void distribution_add_values(Distribution *distribution, Bucket bucket);

/* The Buckets, by their upper bounds. */
GArray *distribution_buckets(const Distribution *distribution);

/* By nearest rank, the upper bound of the bucket; 100 gives the maximum. NAN if it is empty. */
double distribution_percentile(const Distribution *distribution, double percent);

/* The sum of the values, to within a bucket's width. */
double distribution_sum(const Distribution *distribution);

/* One line of a figure: an input's values, or the durations of one of its calls. */
typedef struct {
    SymbolId name;        /* NO_SYMBOL where the input has only this one */
    Distribution *values; /* of all runs together */
    GPtrArray *runs;      /* Distribution *; empty for a single run */
} Series;

typedef struct {
    GArray *series; /* Series, in the order of the input */
    /* Of the values. Their counts have no unit. */
    const char *unit;
    bool unit_is_stated;
    /* They are what the input measured, as in a histogram or a log of latencies, and not the
     * durations of the calls in its stacks. */
    bool are_primary;

    PairIndex *index;
} Distributions;

/* `unit` may be NULL where the input states none. */
Distributions *distributions_new(const char *unit, bool are_primary);
void distributions_free(Distributions *distributions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Distributions, distributions_free)

/* The series of that name, which is added if it is new. Valid until the next is added. */
Series *distributions_series(Distributions *distributions, SymbolId name);

/* The same, but NULL if there is none. */
const Series *distributions_find(const Distributions *distributions, SymbolId name);

/* A copy in `unit`, to which theirs converts. `mapped` renames the series, unless it is NULL; those
 * that get one name are added, and those that get NO_SYMBOL go. */
Distributions *distributions_copy(const Distributions *distributions, const char *unit,
                                  const SymbolId *mapped);

/* Adds those of another input on the same symbols, whose unit converts. With `as_run` each is also
 * kept apart, as one more run. */
void distributions_add(Distributions *sum, const Distributions *other, bool as_run);
