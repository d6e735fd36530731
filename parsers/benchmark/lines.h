/* What the readers of benchmarks in text share. */
#pragma once

#include "parsers/tables/cells.h"

/* Whether a line that could not be read is padded into columns and mostly numbers, and so rather a
 * damaged row than something that the program printed. */
bool looks_like_row(Span line);

/* The lines of a table in CSV or Markdown, cut as its last header was. */
typedef struct {
    Cells header; /* empty before the first */
    Cells row;

    GString *header_line;
    Dialect dialect;
} HeadedCells;

void headed_cells_init(HeadedCells *table);
void headed_cells_clear(HeadedCells *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeadedCells, headed_cells_clear)

/* The first of `|`, `;`, `,` and a tab in it is the separator. */
void headed_cells_set_header(HeadedCells *table, Span line);

/* Sets `row`, and returns its number of cells; 0 before the first header. */
size_t headed_cells_cut(HeadedCells *table, Span line);
