/* The part of a comparison that knows noise: its total, its causes, and from those its verdict. It
 * serves comparison_judge() and the comparison_of functions of analysis/comparison.h. */
#pragma once

#include "analysis/comparison.h"

/* Sets `total`, `causes` and `judgement` of a comparison whose paths are paired. */
void judgement_make(Comparison *comparison);
void judgement_free(Judgement *judgement);
