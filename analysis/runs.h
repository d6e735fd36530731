/* Repeated runs of one thing: their mean, and how sure it is. */
#pragma once

#include "analysis/functions.h"

/* The mean of `runs` (Profile *), which it uses up. Fails if they cannot be added. */
Profile *runs_mean(GPtrArray *runs, GError **error);

/* A margin is half the width of the 95% interval of a mean, or NAN where there is no spread. */

double margin_of_spread(Spread spread);
double margin_of_total(const Profile *profile);

/* For each SymbolId, of a function's self or total weight or of a row. Free with g_free(). */
double *margins_by_symbol(const Profile *profile, Ranking ranking);
