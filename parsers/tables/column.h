/* A column of numbers while it is read. Which decimal mark it has is known only at its end, so it
 * is summed by both. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/common/written_number.h"
#include "parsers/tables/headings.h"

enum { EXAMPLE_BYTES = 32 };

/* A cell that a message may quote. */
typedef struct {
    size_t line;                      /* 0 if there was none */
    char text[3 * EXAMPLE_BYTES + 1]; /* a bad byte becomes three */
} Example;

/* How the cells of rows that nothing sets apart become one. */
typedef enum { COMBINE_SUM, COMBINE_MEAN, COMBINE_MAX, COMBINE_MIN } Combination;

typedef struct {
    char *heading;
    size_t cell; /* its place in a row */
    ColumnRole role;
    MetricKind kind;
    const char *unit; /* from the heading or the first cell that has one; or NULL */
    bool has_unit_in_heading;
    bool counts_in_1024s; /* its `kB` and `MB` do */
    Combination combination;
    bool has_series; /* its cells are kept as a distribution, if any are */

    size_t first_unreadable;     /* the line of a cell that is no number at all, or 0 */
    Example against[MARK_COUNT]; /* a cell that is no number by that mark */
    Example ambiguous;
    Example negative;
    Example bare;         /* one with no unit */
    Example other_unit;   /* one that cannot be converted to `unit` */
    bool has_short_whole; /* `75` */
    bool has_long_whole;  /* `1075`, which a writer that groups digits would have grouped */
    bool has_final_zero;  /* `12.400` */
} Column;

/* Takes note of a cell's shape, and converts it to the column's unit. */
void column_take(Column *column, Span cell, WrittenNumber *number, size_t line);

/* These say which decimal mark the cells have, and are false if they cannot tell. The first is
 * proof; the second goes by how programs print numbers. */
bool column_proves_mark(const Column *column, DecimalMark *mark);
bool column_suggests_mark(const Column *column, char separator, DecimalMark *mark);

/* How many of the column's unit one of `unit` is; 0 if they measure different things. */
double column_unit_factor(const Column *column, Span unit);

/* Fails the reading if the column, read by `mark`, cannot be drawn. */
void column_check(const Column *column, DecimalMark mark, Reader *reader);

/* Notes the cells that were lost from a column that is not drawn. */
void column_warn(const Column *column, Profile *profile);
