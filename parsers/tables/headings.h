/* What the words in a table say about its columns and rows. Letter case never matters. */
#pragma once

#include "model/span.h"

/* In the order in which columns are preferred as the default metric. */
typedef enum {
    ROLE_COUNT,      /* whole numbers of things */
    ROLE_AMOUNT,     /* anything else that adds up */
    ROLE_SHARE,      /* percentages */
    ROLE_OVERLAPS,   /* weight with callees, which rows share */
    ROLE_STATISTIC,  /* means, extremes and rates, which do not add up at all */
    ROLE_DOUBTFUL,   /* `CPU`, `Time`: may as well say where or when */
    ROLE_IDENTIFIER, /* `PID`: no measurement */
} ColumnRole;

ColumnRole heading_role(Span heading);

/* How the cells of like-named rows become one. */
typedef enum { COMBINE_SUM, COMBINE_MEAN, COMBINE_MAX, COMBINE_MIN } Combination;

Combination heading_combination(Span heading);

/* Whether a heading has one of `words`, which blanks separate. */
bool heading_has(Span heading, const char *words);

/* Whether it is a word that tables of measurements have, which code and prose seldom do. */
bool heading_is_measure(Span heading);

/* The unit that a heading names, as in `Time (ms)`, `size_bytes` or `Samples`: from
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
