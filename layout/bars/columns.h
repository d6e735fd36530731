/* The columns that follow the names. */
#pragma once

#include "layout/bars/roster.h"

typedef enum {
    COLUMN_BARS,  /* or dots */
    COLUMN_RANGE, /* from the mean wait to the longest */
    COLUMN_VALUE,
    COLUMN_SHARE,
    COLUMN_TOTAL,
    COLUMN_TOTAL_SHARE,
    COLUMN_MEMBERS,
    COLUMN_WAIT_TOTAL,
    COLUMN_WAIT_COUNT,
    COLUMN_WAIT_MEAN,
    COLUMN_WAIT_LONGEST,
    COLUMN_NEW_OR_GONE,
    COLUMN_DIFFERENCE,
    COLUMN_CHANGE,
    COLUMN_TOTAL_CHANGE,
} ColumnKind;

/* Where width is short, columns go in this order; those of one need go together. */
typedef enum {
    NEED_SLIGHT,
    NEED_FAIR,
    NEED_STRONG,
    NEED_BARS,
    NEED_UTMOST,
} Need;

typedef struct {
    ColumnKind kind;
    Need need;
    const char *head; /* may be empty */
    size_t series;
    bool has_swatch; /* its head shows the colour of its series */
    double left;
    double width;
} Column;

/* Column, from left to right: all that a wide figure would have, not yet placed. */
GArray *columns_for(const Roster *roster);

static inline bool column_is_drawn(const Column *column)
{
    return column->kind == COLUMN_BARS || column->kind == COLUMN_RANGE;
}
