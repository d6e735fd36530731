/* Repeated runs of one thing: their mean, and how sure it is. */
#pragma once

#include "analysis/functions.h"

/* How many samples a profile rests on, or 0 if that is not known. */
double profile_sample_count(const Profile *profile);

/* The same, summed over its runs. */
double profile_samples_of_all_runs(const Profile *profile);

/* How many runs a profile is the mean of: a folder's, or the most that any of its rows states. */
size_t profile_runs_behind(const Profile *profile);

/* Divides the weights, and the counts of calls and waits with them. */
void profile_divide(Profile *profile, double divisor);

/* The mean of `runs` (Input *). It is taken out of the array, and the rest are good only for
 * freeing. Fails if they cannot be added. */
Input *runs_mean(GPtrArray *runs, GError **error);

/* Over the runs; after a selection, of the part that was kept. */
Spread spread_of_total(const Profile *profile);

/* A margin is half the width of the 95% interval of a mean, or NAN where there is no spread. */

double margin_of_spread(Spread spread);

/* For each SymbolId, of a function's self or total weight or of a row. Free with g_free(). */
double *margins_by_symbol(const Profile *profile, RankBy by);
