/* A comparison in words, the same for every figure, the report and `check`. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/sentence_name.h"

/* "grew", "shrank", "same" or "unclear". */
const char *verdict_name(Verdict verdict);

/* The largest cause that goes the verdict's way, which is the one to call out; or NULL. */
const Cause *verdict_cause(const Comparison *comparison);

/* Could be the title of the bug: "18% more CPU time: hash_key takes 3.1 times as long". */
char *verdict_headline(const Comparison *comparison);

/* What the weights are of: "CPU time", "waiting", "cycles". */
const char *profile_quantity(const Profile *profile);

/* What it rests on: "6 runs a side · 5,086 and 6,007 samples · total +18.1%, 95% interval +12.0 to
 * +24.2%". */
char *verdict_evidence(const Comparison *comparison);

/* For an unclear verdict, a sentence on what was measured and what else the runs allow: of the
 * total or, where there is none, of the row that comes nearest to standing out. Else NULL. */
char *verdict_range(const Comparison *comparison);

/* A sentence on what would settle or confirm the verdict, or on a hidden slowdown; else NULL. */
char *verdict_advice(const Comparison *comparison);

/* "hash_key, called from post_entry, takes 3.1 times as long". */
char *cause_sentence(const Comparison *comparison, const Cause *cause);

/* "app.c:14", or "line 14" where the input names no file; NULL if it has no line. */
char *cause_line(const Cause *cause);

/* "nothing", "1.22 s", or "54 samples" for a mean of 53.6. */
NumberText sentence_weight(double weight, const char *unit);
