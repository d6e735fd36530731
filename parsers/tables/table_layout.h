/* Finds a table in the first lines of a text: its separator, and where its rows start. */
#pragma once

#include "parsers/format.h"
#include "parsers/tables/cells.h"
#include "parsers/tables/written_number.h"

typedef struct {
    char separator;
    Span above;  /* the lines before the table */
    Span header; /* empty if there is none */
    Span units;  /* a second line of the header, or empty */
    Span body;   /* from the first row on, as far as was looked */
    size_t lines_before_body;
    size_t width;
    size_t rows; /* in `body` */
    Sniff score;
} TableLayout;

/* `rows` is 0 if there is no table. Columns that only blanks separate are found where
 * `takes_aligned`: too many reports look like that for it to tell a format. */
TableLayout table_layout_find(Span head, bool takes_aligned);

/* Whether the first line is the header of a table of measurements, whatever follows it. */
bool starts_with_header(Span head);

typedef enum {
    SHAPE_NOTHING, /* empty cells or a rule */
    SHAPE_PROSE,   /* one cell, or a comment */
    SHAPE_WORDS,   /* several cells and no number, as in a header */
    SHAPE_ROW,
} LineShape;

/* Cuts `line` into `cells`, and says what it looks like. */
LineShape line_shape(Cells *cells, Span line, char separator);

/* Reads a line such as `Total count of all events: 1,234`. */
bool parse_total_line(Span line, WrittenNumber *total);
