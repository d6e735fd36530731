/* One call tree from overlapping rows in caller order: the rows of the roots hold it. */
#pragma once

#include "parsers/perf/report/style.h"

/* A command takes its fragments, the surest first, for as long as it has weight left. Needs
 * weigh_chains(). */
void rebuild_top_down(const Report *report, Style style, CallTree *tree);
