/* The part of a comparison that knows noise: its total, its causes, and from those its verdict. It
 * serves comparison_judge() and the comparison_of functions of analysis/comparison.h. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/noise.h"

/* Sets `total`, `causes` and `judgement` of a comparison whose paths are paired. */
void judgement_make(Comparison *comparison);
void judgement_free(Judgement *judgement);

/* The rest is shared by judgement.c, judgement_rows.c and verdict.c. */

/* What the baseline's weights are multiplied by: when normalized, to reach the later total. */
static inline double baseline_scale(const Comparison *comparison)
{
    return comparison->normalized ? comparison->after->total / comparison->before->total : 1;
}

Change change_of_evidence(const Comparison *comparison, Evidence evidence);

/* For tables: the change of one row, and the `total` and `causes` of them all. */
Change judge_row(const Comparison *comparison, SymbolId name);
void judge_rows(Comparison *comparison);
