/* The source line to open for a cause. */
#pragma once

#include "analysis/comparison/comparison.h"

/* Sets `file` and `line` to the function's line that changed most or, for a new call or a library's
 * function, to the caller's line that makes the call. */
void find_cause_line(const Comparison *comparison, Cause *cause);
