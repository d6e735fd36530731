/* What one line of a table looks like, whatever stands around it. */
#pragma once

#include "parsers/tables/cells.h"
#include "parsers/tables/written_number.h"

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
