/* What a comparison of stacks says about the time by the clock. */
#pragma once

#include "analysis/comparison/changes.h"

/* Sets `run_length`, and a finding where the runs wait more, have another number of threads at
 * once, or differ only in waiting for a CPU. */
void test_waiting(Comparison *comparison, double level);
