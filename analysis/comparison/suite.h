/* Several benchmarks, each compared on its own, with one verdict. */
#pragma once

#include "analysis/comparison/comparison.h"

typedef struct {
    SymbolId row; /* of the suite's table */
    const char *name;
    const Comparison *comparison;
} Benchmark;

/* One function that is a cause in one or more benchmarks. */
typedef struct {
    const Benchmark *benchmark; /* the one that it changed most */
    const Cause *cause;         /* there */
    size_t count;               /* of benchmarks */
} SharedCause;

struct Suite {
    GArray *benchmarks; /* Benchmark: those that grew first, then by the size of their change */
    GArray *causes;     /* SharedCause, of the benchmarks that moved: the most widespread first */
    size_t counts[VERDICT_SHRANK + 1]; /* of benchmarks, by their verdicts */
};

/* Takes the array. `table` compares the benchmarks' totals as rows; it gets their own changes and
 * the suite's verdict, which is `grew` if any benchmark's is. */
Suite *suite_new(GArray *benchmarks, Comparison *table);
void suite_free(Suite *suite);

/* What stands for a benchmark, as a change and its metric: its total. If it has none, one of its
 * rows: the first cause of its verdict, or the row that leaves it unclear, or else the first. */
Cause benchmark_result(const Benchmark *benchmark);

/* Its name, with any such row: "get: p99". */
char *benchmark_label(const Benchmark *benchmark);

static inline Change benchmark_change(const Benchmark *benchmark)
{
    return benchmark_result(benchmark).change;
}

/* "5 of 11 benchmarks got worse because of strings.ToLower, now called by Write". */
char *suite_headline(const Suite *suite);

/* A sentence on the benchmarks that did not move, and what their runs rule out; or NULL. */
char *suite_rest(const Suite *suite);
