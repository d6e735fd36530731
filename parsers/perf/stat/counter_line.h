/* One counter as `perf stat` prints it: plain, with -x, or with -j. */
#pragma once

#include "parsers/common/written_number.h"

enum { COUNTER_STAMP_DECIMALS = 9 }; /* of the time that ends an interval */

typedef enum {
    COUNTER_NONE,
    COUNTER_VALUE,
    COUNTER_DERIVED, /* only a ratio or a Topdown share, on a line of its own */
} CounterKind;

typedef struct {
    double seconds; /* the end of its interval; NAN without -I */
    Span place;     /* the CPU, core, socket or thread; empty for all together */
    bool is_counted;
    WrittenNumber value;
    Span unit;
    Span event;
    Span qualifier;    /* a cgroup or a PMU; or empty */
    bool is_scaled;    /* it ran for part of the time, and perf made up for the rest */
    bool is_separated; /* by -x or -j */
    /* With -r: the standard error of the mean, in percent of it. Else NAN. */
    double error_percent;
    /* It has marks that only perf leaves. Other lines of a number and a word fit the grammar too.
     */
    bool is_distinctive;
} CounterLine;

/* The spans point into `line`. */
CounterKind counter_line_parse(Span line, CounterLine *counter);

/* A number that is never grouped, as a time or a percentage is, by either decimal mark; or NAN. */
double counter_parse_decimal(Span text);
