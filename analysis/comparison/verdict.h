/* From the total and the causes of a comparison to its verdict. */
#pragma once

#include "analysis/comparison/comparison.h"

void decide_verdict(Comparison *comparison);
