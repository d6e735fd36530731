/* Making the values of chains mean one thing: shares, and in a list shares that do not overlap. */
#pragma once

#include "parsers/perf/report/report.h"

/* Since 2015 the value of a flat chain includes those of the chains that continue it. Where that is
 * so, this takes them out. */
void separate_flat_chains(Report *report);

/* Turns counts and periods into shares. `period_is_fixed` says that every sample weighs the same.
 * Returns whether the shares are exact. */
bool counts_to_shares(Report *report, bool period_is_fixed);
