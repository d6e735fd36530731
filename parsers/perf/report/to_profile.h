/* Stage 5: a rebuilt tree and the rows' own numbers, in the profile's symbols and unit, with notes
 * on what the report did not hold. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/report/style.h"

/* Adds a report to the profile. `shares` is from rebuild_tree(). Returns the
 * weight of the stacks that lack callers. */
double add_report_to_profile(Reader *reader, const Report *report, Style style,
                             const CallTree *shares);
