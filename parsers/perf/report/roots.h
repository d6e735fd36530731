/* Which chains go all the way out, and which perf only stopped printing. */
#pragma once

#include "parsers/perf/report/style.h"

/* perf prints no smaller branch unless it is told to. */
#define USUAL_THRESHOLD 0.5
/* A smaller function can easily have callers of which each is too small to be printed. */
#define MIN_UNPROVEN_ROOT (4 * USUAL_THRESHOLD)

/* Whether branches were dropped with no `[...]` to mark them. False where the smallest rows have
 * chains too. Needs weigh_chains(). */
bool report_is_pruned(const Report *report, Style style);

/* The smallest value on a branch with a name; 100 if there is none. */
double min_printed_value(const Report *report);

/* For each branch, whether the stacks of its `rest` have no further caller. Needs weigh_chains().
 * Free with g_free(). */
bool *find_outermost_branches(const Report *report, Style style);
