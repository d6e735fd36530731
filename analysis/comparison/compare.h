/* Runs the stages of a comparison, which docs/architecture.md describes. */
#pragma once

#include "analysis/comparison/comparison.h"

/* All zeros are the defaults. */
typedef struct {
    bool normalize;
    double threshold; /* in percent: the least change that matters; 5 by default */
    size_t siblings;  /* how many other comparisons share the chance of a false alarm with it */
    bool tests_further_columns; /* a table's allocations and p99, beside the chosen metric */
    /* Only the figures are wanted, as they were measured: moved work stays where it was, and
     * inputs that allow no verdict are no error. */
    bool lists_only;
} CompareOptions;

/* Borrows both profiles, which share their symbols: see profiles_align(). Fails if their units or
 * events differ and shares are not compared, if a run failed, and if no reading has a partner. */
Comparison *compare(const Profile *before, const Profile *after, CompareOptions options,
                    GError **error);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
