/* Keeps single cells of a table, for the commands that ask when they were measured or how they are
 * spread. Their decimal mark and the names of their rows are known only at the end, so they are
 * kept by both marks and by key. Memory is bounded. */
#pragma once

#include "parsers/tables/builder.h"

/* Looks at the first rows, so it must come before any line is read. */
CellLog *cell_log_new(const TableBuilder *builder);
void cell_log_free(CellLog *log);

typedef enum { ROW_INSIDE, ROW_OUTSIDE, ROW_WITHOUT_TIME } RowTime;

/* Reads the time of a row, where that matters, and holds it against --time. */
RowTime cell_log_start_row(CellLog *log, const Cells *cells);

/* A cell of that row, by the place of its column. */
void cell_log_add(CellLog *log, RowKey key, size_t column, const WrittenNumber *number);

/* Gives the profile its times and its distributions. `names` are by key, or in a wide table by
 * column, with NO_SYMBOL for what is left out. `marks` are by column. */
void cell_log_finish(const CellLog *log, const SymbolId *names, const DecimalMark *marks);
