/* Comparisons of folded text, a string for each run. */
#pragma once

#include "analysis/comparison/verdict_text.h"
#include "analysis/names/libraries.h"
#include "analysis/runs/runs.h"
#include "tests/support.h"

typedef struct {
    Profile *before;
    Profile *after;
    Comparison *comparison;
} Compared;

static inline void compared_clear(Compared *compared)
{
    comparison_free(compared->comparison);
    profile_free(compared->before);
    profile_free(compared->after);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compared, compared_clear)

/* `texts` ends with NULL. */
static inline Profile *mean_of(const char *const *texts)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    for (; *texts; texts++)
        g_ptr_array_add(runs,
                        read_input_from_memory(span_of(*texts), "input", &(ReadOptions){0}, NULL));
    Profile *mean = profile_of_input(runs_mean(runs, NULL));
    assert_non_null(mean);
    libraries_mark(mean);
    return mean;
}

static inline Compared compare_runs(const char *const *before, const char *const *after)
{
    Compared compared = {mean_of(before), mean_of(after), NULL};
    compared.comparison = compare_profiles(compared.before, compared.after, false);
    assert_non_null(compared.comparison);
    return compared;
}

#define RUNS(...) ((const char *const[]){__VA_ARGS__, NULL})
