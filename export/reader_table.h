/* The forms of `table` that people read. */
#pragma once

#include "export/grid.h"
#include "export/table.h"

void write_table_for_readers(const TableRequest *request, const Ranking *ranking, GString *out);

static inline void grid_write(const Grid *grid, TableForm form, GString *out)
{
    (form == TABLE_LATEX ? grid_write_latex : grid_write_markdown)(grid, out);
}
