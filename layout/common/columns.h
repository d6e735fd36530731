/* A table of columns that runs over pages: bars, call trees and the lists of a report.
 *
 * Add the columns and their cells, drop what has no room, place the rest and give each row its
 * height. Then draw a head and a range of rows on each page. */
#pragma once

#include "layout/common/scale.h"

typedef enum {
    COLUMN_RIGHT,   /* one line, set to the right, as numbers are */
    COLUMN_LEFT,    /* one line; either kind loses its end past `max_width` */
    COLUMN_WRAPPED, /* as many lines as it needs; its cells ask for no width */
} ColumnKind;

/* Where width is short, columns go in this order. */
typedef enum {
    PRIORITY_LOW,
    PRIORITY_MEDIUM,
    PRIORITY_HIGH,
    PRIORITY_VERY_HIGH,
    PRIORITY_ESSENTIAL,
} Priority;

/* A column with no cells is room in which its owner draws. */
typedef struct {
    const char *head; /* or NULL */
    ColumnKind kind;
    Priority priority;
    double width;     /* the least; it grows to fit the cells, and then the head */
    double max_width; /* or 0 */
    bool stretches;   /* it shares the width that is left over */
    bool has_swatch;  /* before the head */
    Paint swatch;
    Scale *scale; /* or NULL; it is laid along the column, and its numbers are the head */
    double inset; /* of that scale, at both ends */

    double left;
    bool is_dropped;
    GArray *cells;
} Column;

enum { MAX_COLUMNS = 24 };

typedef struct {
    const Style *style;
    double gap; /* between two columns */
    Face head_face;
    Column items[MAX_COLUMNS];
    size_t count;
    GArray *heights; /* double, for each row */
    GStringChunk *strings;
} Columns;

Columns *columns_new(const Style *style, double gap);
void columns_free(Columns *columns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Columns, columns_free)

/* These copy the texts. Cells fill a column from the top down, and may be empty. */
Column *columns_add(Columns *columns, Column column);
void columns_add_cell(Columns *columns, Column *column, const char *text, Color color, Face face);

/* False for NULL, for a column that was dropped, and for one with nothing in it. */
bool column_is_shown(const Column *column);

/* What the shown columns of at least that priority take, with the gaps between them. */
double columns_width(const Columns *columns, Priority priority);

/* Drops all columns up to that priority, lowest first, until the rest fits in `width`. */
void columns_drop(Columns *columns, Priority highest, double width);

/* Sets each column's left edge, from 0. Returns where the last one ends. */
double columns_place(Columns *columns, double width);

void columns_add_row(Columns *columns, double height);

/* How many lines the wrapped cells of a row take once the columns are placed: 1 to `max_lines`. */
size_t columns_line_count(const Columns *columns, size_t row, size_t max_lines);

/* Of the rows from `first` up to `end`. */
double columns_height(const Columns *columns, size_t first, size_t end);

/* Where a page that starts with row `first` ends. It takes at least one row, and leaves more than
 * a row or two for the last page. */
size_t columns_page_end(const Columns *columns, size_t first, double height);

/* `y` is the middle of the line, or of a row's first. A wrapped cell stays within its row's height.
 */
void columns_draw_head(const Columns *columns, Drawing *drawing, double y);
void columns_draw_row(const Columns *columns, Drawing *drawing, size_t row, double y);

/* The grid lines of all columns that have a scale. */
void columns_draw_grid(const Columns *columns, Drawing *drawing, double top, double bottom);
