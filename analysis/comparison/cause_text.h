/* A cause in words. */
#pragma once

#include "analysis/comparison/comparison.h"
#include "analysis/names/sentence_name.h"

/* "hash_key, called from post_entry, takes 3.1 times as long". A new call always has its caller. */
char *cause_sentence(const Comparison *comparison, const Cause *cause, bool names_caller);

/* What a table of causes calls it: "hash_key (new)", "BenchmarkSort (allocs/op)". */
char *cause_label(const Comparison *comparison, const Cause *cause);

/* "app.c:14", or "line 14" where the input names no file; NULL if it has no line. */
char *cause_line(const Cause *cause);

/* "63 to 25,200", or empty unless calls are counted and their number changed. */
NumberText cause_calls(const Cause *cause);

/* What the weights are of: "CPU time", "waiting", "cycles". */
const char *metric_quantity_name(Metric metric);

/* Whether that word takes "many" and "fewer". */
static inline bool is_plural(const char *quantity)
{
    return g_str_has_suffix(quantity, "s");
}

/* "nothing", "1.22 s", or "54 samples" for a mean of 53.6. */
NumberText sentence_weight(double weight, const char *unit);

/* A reading, of which zero is a value, with its unit if that is known. */
NumberText sentence_value(double value, const char *unit);
