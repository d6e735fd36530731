#include "parsers/benchmark/lines.h"

#include "parsers/common/non_profile.h"
#include "parsers/common/scan.h"

#include <math.h>

bool looks_like_row(Span line)
{
    return span_contains(line, "  ") && looks_like_data(line);
}

void headed_cells_init(HeadedCells *table)
{
    *table = (HeadedCells){.header_line = g_string_new(NULL)};
    cells_init(&table->header);
    cells_init(&table->row);
}

void headed_cells_clear(HeadedCells *table)
{
    cells_clear(&table->row);
    cells_clear(&table->header);
    g_string_free(table->header_line, true);
}

void headed_cells_set_header(HeadedCells *table, Span line)
{
    const char *separator = strpbrk(span_assign(table->header_line, line)->str, "|;,\t");
    table->dialect.separator = separator ? *separator : ',';
    cells_cut(&table->header, span_of_string(table->header_line), &table->dialect);
}

size_t headed_cells_cut(HeadedCells *table, Span line)
{
    if (table->header_line->len == 0)
        return 0;
    cells_cut(&table->row, line, &table->dialect);
    return table->row.items->len;
}
