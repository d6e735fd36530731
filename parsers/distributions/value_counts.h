/* Counts the values of a long list or log on several threads. Counts, minima and maxima do not
 * depend on the order of the blocks, so no thread waits for another. */
#pragma once

#include "parsers/distributions/value_layout.h"

/* fio's directions. */
enum { MAX_VALUE_SERIES = 3 };

typedef struct {
    ValuesKind kind;
    char separator;
    DecimalMark mark;
    size_t column;    /* from 0 */
    Span heading;     /* which is no data wherever it stands; it must outlive the head */
    const char *unit; /* to which values with a unit are converted; or NULL */
    double from;      /* the rows to count, by value_row_seconds(); both are 0 for all */
    double to;
} ValueQuery;

/* When a row of pgbench or fio was logged. NAN for any other. */
double value_row_seconds(ValuesKind kind, Span line, char separator);

/* Reads all of the input into `series`, by fio's direction or else into the first, and returns how
 * many rows had no value. A negative one fails the reader. */
double count_values(Reader *reader, const ValueQuery *query,
                    Distribution *const series[MAX_VALUE_SERIES]);
