/* Reads a column that says when: seconds, a Unix time, a clock or a date. */
#pragma once

#include "parsers/common/written_number.h"

/* Seconds since 1970 of `2031-01-05`, with any time of day and zone after it. Else NAN. */
double moment_of_date(Span cell);

/* Seconds since midnight of `9:30` or `23:59`. Else NAN. */
double moment_of_short_clock(Span cell);

typedef struct {
    double unit;  /* in seconds, of a bare number */
    char mark;    /* that of --decimal-mark, or 0 */
    double days;  /* in seconds: the midnights that a clock has passed */
    double clock; /* its last reading */
} MomentColumn;

/* `first` is the column's first number, whose size may tell its unit. */
MomentColumn moment_column(Span heading, double first, char mark);

/* Takes the cells in their order. NAN if one is no time. */
double moment_of(MomentColumn *column, Span cell);

/* Whether it is a time between 2001 and 2065, in s, ms, µs or ns since 1970. */
bool is_unix_time(double number);

/* Counts that are written every 50 ms last so long. As moments, three of them would fall into one
 * step of 100 ms and one into another, and a steady rate would seem to jump. So it would where one
 * is written late, and those are put back on the beat. Samples at irregular times stay. */
void spread_over_periods(GArray *samples);
