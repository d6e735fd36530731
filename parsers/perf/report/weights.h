/* From the values printed on chains to shares of the total. */
#pragma once

#include "parsers/perf/report/style.h"

/* Sets every link's `weight` and `rest`; no link's forks then outweigh it. Returns false if some
 * did by more than rounding explains. `samples` is their number if they weigh the same, else 0. */
bool weigh_chains(Report *report, Style style, double samples);
