/* From the values printed on rows and chains to shares of the total, in the order of use. */
#pragma once

#include "parsers/perf/report/style.h"

/* Since 2015 the value of a flat chain includes those of the chains that continue it. Where that is
 * so, this takes them out. */
void separate_flat_chains(Report *report);

/* Where every sample has the same period, as with `cpu-clock`, each share is a whole number of
 * samples. If just one such number of samples fits the rows, this makes their shares and
 * `report->samples` exact, and returns true. */
bool recover_sample_counts(Report *report);

/* Where rounding alone keeps the rows from adding up to 100, shifts all by the same amount. */
void spread_rounding_error(Report *report);

/* Turns counts and periods into shares. `period_is_fixed` says that every sample weighs the same.
 * Returns whether the shares are exact. */
bool counts_to_shares(Report *report, bool period_is_fixed);

/* Sets every link's `weight` and `rest`; no link's forks then outweigh it. Returns false if some
 * did by more than rounding explains. `samples` is their number if they weigh the same, else 0. */
bool weigh_chains(Report *report, Style style, double samples);
