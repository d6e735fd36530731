/* From the values printed on chains to shares of the total. */
#pragma once

#include "parsers/perf_report/style.h"

/* Turns counts and periods into shares. `period_is_fixed` says that every sample weighs the same.
 * Returns whether the shares are exact. */
bool counts_to_shares(Report *report, bool period_is_fixed);

/* Sets every link's `weight` and `rest`; no link's forks then outweigh it. Returns false if some
 * did by more than rounding explains. `samples` is their number if they weigh the same, else 0. */
bool weigh_chains(Report *report, Style style, double samples);
