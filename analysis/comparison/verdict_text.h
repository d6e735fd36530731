/* A comparison in words, the same for every figure, the report and `check`. */
#pragma once

#include "analysis/comparison/cause_text.h"

/* "grew", "shrank", "same" or "unclear". */
const char *verdict_name(Verdict verdict);

/* The largest cause that goes the verdict's way, which is the one to call out; or NULL. */
const Cause *verdict_cause(const Comparison *comparison);

/* Could be the title of the bug: "18% more CPU time: hash_key takes 3.1 times as long". */
char *verdict_headline(const Comparison *comparison);

/* What it rests on: "6 runs a side · 5,086 and 6,007 samples · total +18.1%, 95% interval +12.0 to
 * +24.2%". */
char *verdict_evidence(const Comparison *comparison);

/* For an unclear verdict, a sentence on what the runs rule out: in any one function or, where
 * there is no total, in the row that comes nearest to standing out. Else NULL. */
char *verdict_range(const Comparison *comparison);

/* What else may lie behind the verdict, such as a stall or a run of fixed duration; or NULL. */
const char *verdict_explanation(const Comparison *comparison);

/* A sentence on what would settle or confirm it; or NULL. */
char *verdict_advice(const Comparison *comparison);

/* Adds sentences (char *) on what was done to pair the sides: work that moved, and rows that have
 * no partner. */
void verdict_add_remarks(const Comparison *comparison, GPtrArray *remarks);
