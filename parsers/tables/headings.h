/* What the words in a table say about its columns and rows. Letter case never matters, but a
 * capital may start a word, as in `TotalDurationNs`. */
#pragma once

#include "model/metric.h"

/* What a heading alone says of a column of numbers. */
typedef enum {
    ROLE_COUNT,      /* whole numbers of things */
    ROLE_AMOUNT,     /* anything else that adds up */
    ROLE_SHARE,      /* percentages */
    ROLE_OVERLAPS,   /* weight with callees, which rows share */
    ROLE_STATISTIC,  /* means, extremes, rates and scores, which do not add up at all */
    ROLE_DOUBTFUL,   /* `CPU`, `Time`: may as well say where or when */
    ROLE_IDENTIFIER, /* `PID`: no measurement */
} ColumnRole;

ColumnRole heading_role(Span heading);

/* Whether a heading has one of `words`, which blanks separate. */
bool heading_has(Span heading, const char *words);

/* Whether it has a word, and none but `words`. */
bool heading_has_only(Span heading, const char *words);

#define HEADINGS_OF_RUNS "run rep repetition repeat replicate trial iteration iter round attempt"
/* Under these, `0:02:10` is a length of time, and no time of day. */
#define HEADINGS_OF_LENGTHS "duration elapsed runtime took spent wall real total cpu"
#define HEADINGS_OF_MEANS "avg average mean"
#define HEADINGS_OF_DEVIATIONS "stddev stdev std sd"

/* `p99`, `99.9%`, `95th percentile`. */
bool heading_is_percentile(Span heading);

/* That, or `mean`, `max` and the like with no other word. It serves for the names of rows too. */
bool heading_is_statistic(Span heading);

/* `StdDev`, `Error`, `tps_ci`: how far another column may be off. */
bool heading_is_spread(Span heading);

/* `Latency`, `rtt_ms`, `Response Time`. */
bool heading_is_latency(Span heading);

/* That, or any other length of time. */
bool heading_is_duration(Span heading);

typedef enum { HINT_NONE, HINT_WEAK, HINT_STRONG } Hint;

/* Whether the column says when: `timestamp` does, and `time` may. */
Hint heading_hints_at_moment(Span heading);

/* Whether it is something that was set: `threads` is, and `size` may be. */
Hint heading_hints_at_parameter(Span heading);

/* `run`, `Trial #`, `rep_id`. */
bool heading_is_run(Span heading);

/* Higher for `Throughput`, lower for `Failures/s`. */
Better heading_better(Span heading);

/* Whether it is a word that tables of measurements have, which code and prose seldom do. */
bool heading_is_measure(Span heading);

/* The unit that a heading names, as in `Time (ms)`, `size_bytes`, `ops/s` or `Samples`: from
 * unit_canonical(), or NULL. */
const char *heading_unit(Span heading);

/* How well a heading suits the column of names: higher is better, and 0 says nothing. */
int heading_name_rank(Span heading);

typedef enum {
    LABEL_NAME,
    LABEL_MAYBE_TOTAL, /* `sum`, `all` or nothing: a total only if the rows add up to it */
    LABEL_TOTAL,
    LABEL_SUMMARY, /* a subtotal or an average of other rows */
} RowLabel;

RowLabel row_label(Span name);

/* `system`, `variant`: its names are tried against each other, and are no parts of one whole. */
bool heading_names_rivals(Span heading);
