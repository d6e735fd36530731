/* From what the search found to the causes that are reported. */
#pragma once

#include "analysis/comparison/causes.h"
#include "analysis/comparison/changes.h"

/* Sets the comparison's `causes`, with their lines and calls, and `lacks_reference`. Where the
 * change is throughout, it sets that finding and names no cause. */
void list_causes(Comparison *comparison, const FoundCauses *found);

/* For a function that is known to be where the total moved, or NO_SYMBOL: puts it first unless a
 * listed cause went that way too. A sleep that moves under a lock doubles on the critical path, and
 * pushes the computing off it. Once the search has taken the computing, nothing is left to hold the
 * sleep against. */
void list_missed_cause(Comparison *comparison, SymbolId function);
