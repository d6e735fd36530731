/* Which chains in callee order go all the way out, and which perf only stopped printing. */
#pragma once

#include "parsers/perf_report/style.h"

/* Whether processes or threads are known to start in a function of this name. */
bool is_entry_point(const Symbol *name);

/* Whether it was printed with no threshold, so that the smallest rows have chains too. Needs
 * weigh_chains(). */
bool report_is_unpruned(const Report *report);

/* For each link, whether the stacks of its `rest` have no further caller. Needs weigh_chains().
 * Free with g_free(). */
bool *find_outermost_links(const Report *report, Style style);
