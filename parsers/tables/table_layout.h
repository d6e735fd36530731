/* Finds a table in the first lines of a text: its separator, and where its rows start. */
#pragma once

#include "parsers/format.h"
#include "parsers/tables/cells.h"

typedef struct {
    Dialect dialect;
    Span above;  /* the lines before the table */
    Span header; /* empty if there is none */
    Span units;  /* a second line of the header, or empty */
    Span body;   /* from the first row on, as far as was looked */
    size_t lines_before_body;
    LineSet doubtful; /* lines just above an unfamiliar header that may be rows */
    size_t width;
    size_t rows; /* in `body` */
    Sniff score;
} TableLayout;

/* `rows` is 0 if there is no table. Columns that blanks separate must stand under their headings,
 * unless `takes_ragged`: too many reports look like that for it to tell a format. */
TableLayout table_layout_find(Span head, bool takes_ragged);

/* Whether the first line is the header of a table of measurements, whatever follows it. */
bool starts_with_header(Span head);

/* The title in a line above a table, which is cut into `cells`. Empty if the line is rather a
 * sentence, a greeting or a `key: value`. */
Span table_title_in(Cells *cells, Span line, const Dialect *dialect);
