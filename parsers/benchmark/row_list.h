/* The benchmarks of one input. Only all of them together tell what each is called, and which of
 * their parameters is the one that varies. For results.c. */
#pragma once

#include "parsers/benchmark/results.h"

typedef struct RowList RowList;

RowList *row_list_new(void);
void row_list_free(RowList *list);

/* The place of a benchmark, from 0 in the order of first sight. */
SymbolId row_list_add(RowList *list, BenchmarkId id, Reader *reader);

void row_list_add_parameter(RowList *list, size_t row, Span name, Span value, Span curve);

/* Gives the profile's table, which has no rows, one for each place. */
void row_list_finish(const RowList *list, Reader *reader);
