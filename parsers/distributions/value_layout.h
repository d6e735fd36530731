/* What the first lines of a text of bare numbers show: a list, or a log with no header. */
#pragma once

#include "parsers/common/written_number.h"
#include "parsers/format.h"

typedef enum {
    VALUES_LIST,
    VALUES_COLUMNS,
    VALUES_PGBENCH, /* client, transaction, µs, script, and the time in s and µs */
    VALUES_FIO,     /* the time in ms, the value, the direction, the block's size, and more */
} ValuesKind;

enum { MAX_VALUE_FIELDS = 64 };

typedef struct {
    Sniff score;
    ValuesKind kind;
    char separator; /* ' ' for any blanks; 0 in a list */
    size_t width;
    size_t rows; /* among the first lines */
    DecimalMark mark;
    const char *doubt; /* a warning that the commas may mean something else; or NULL */

    /* These borrow from the head. */
    Span heading; /* the line above a list, or empty */
    Span first_row;
    Span unit; /* that the first value with one has, or empty */
} ValueLayout;

/* `decimal_mark` is that of ReadOptions. With `wants_columns`, `1,200` is two of them. */
ValueLayout value_layout_find(Span head, char decimal_mark, bool wants_columns);

/* Sets the first `wanted` fields of a line, or fewer, and returns how many it set. */
size_t split_values(Span line, char separator, Span *fields, size_t wanted);

/* A number in any of the usual spellings, with no unit or one of time or size. */
bool parse_value(Span field, WrittenNumber *number);

/* `NA`, or pgbench's `skipped` and the like. */
bool value_is_missing(Span field);
