/* Splitting a row into the cells of its columns. */
#pragma once

#include "parsers/perf/report/columns.h"

/* The last cell of each kind; empty where there is none. A symbol keeps its level mark. */
typedef struct {
    Span of[COLUMN_KINDS];
} Cells;

/* Sets the cells that `columns` has. False if the row lacks some. */
bool cells_split(const Columns *columns, Span row, Cells *cells);

/* perf puts two spaces between cells, so that one may stand inside a cell. */
bool has_wide_gaps(Span text);

/* Takes a cell that ends at such a gap, or at `separator` if that is not 0. */
bool take_wide_cell(Span *text, char separator, Span *cell);

size_t count_cells(Span text, char separator, bool is_wide);
