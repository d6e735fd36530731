/* What tables and benchmarks share in making rows that differ in a parameter. */
#pragma once

#include "parsers/common/reader.h"

typedef struct {
    const char *name;
    size_t values; /* how many different ones it has */
} ParameterCandidate;

#define NO_PARAMETER SIZE_MAX

/* The place of the ParameterCandidate that --x names, which fails the reading if there is none.
 * Without --x, the first of those with the most values, unless none varies. */
size_t parameter_choose(const GArray *candidates, Reader *reader);

void parameter_set_name(Table *table, Span name);

/* Adds a row to the profile's table. If the name is taken, the row's number follows it. The result
 * is valid until the next is added. */
TableRow *add_distinct_row(Reader *reader, Span name);
