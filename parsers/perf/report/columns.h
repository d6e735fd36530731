/* Which columns a report has, and the cells of a row. */
#pragma once

#include "model/span.h"

typedef enum {
    COLUMN_CHILDREN,
    COLUMN_SELF, /* also called Overhead */
    COLUMN_SAMPLES,
    COLUMN_PERIOD,
    COLUMN_NUMBER, /* any other number, and the numbers of a group's other events */
    COLUMN_COMMAND,
    COLUMN_MODULE,
    COLUMN_SYMBOL,
    COLUMN_KEY, /* any other sort key */
    COLUMN_CPU, /* or socket: a key that says where a row ran, and not what ran */
    COLUMN_KINDS,
} ColumnKind;

enum { MAX_COLUMNS = 128 };

typedef struct {
    ColumnKind kinds[MAX_COLUMNS];
    size_t count;
    size_t levels;  /* with --hierarchy: this many last columns each have rows of their own */
    char separator; /* of -t, or 0 */
} Columns;

/* The events that share each row. */
typedef struct {
    size_t size;
    size_t chosen;
} EventGroup;

/* False, with `columns` unchanged, if `line` is not the heading of a report. */
bool columns_from_heading(Span line, EventGroup group, Columns *columns);

/* For a report with no heading. `names_modules` says whether any row seems to name one. */
Columns columns_from_row(Span row, EventGroup group, bool names_modules);

/* The columns of a row at one level of a hierarchy. */
Columns columns_at_level(const Columns *columns, size_t level);

bool columns_have(const Columns *columns, ColumnKind kind);

/* The kind of the first sort key, or COLUMN_KINDS. */
ColumnKind columns_first_key(const Columns *columns);

/* The last cell of each kind; empty where there is none. A symbol keeps its level mark. */
typedef struct {
    Span of[COLUMN_KINDS];
} RowCells;

/* Sets the cells that `columns` has. False if the row lacks some. */
bool columns_split_row(const Columns *columns, Span row, RowCells *cells);
