/* Stage 4: one call tree from the weighed chains of all rows.
 *
 * Its symbols are the report's names, and its `self` weights are in percent. */
#pragma once

#include "parsers/perf/report/style.h"

/* The caller checks `exceeded`. */
CallTree *rebuild_tree(const Report *report, Style style);
