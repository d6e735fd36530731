/* Which line of a table is its header, once the separator is chosen. */
#pragma once

#include "parsers/tables/table_layout.h"

enum {
    TABLE_LINES_LOOKED_AT = 300,
    MAX_FAMILIAR_BYTES = 20, /* a longer cell has a word such as `time` only by chance */
    MAX_HEADING_BYTES = 80,
};

/* Not a sentence, a line of code, or a folded stack with its weight. Where a rule under the line or
 * a heading such as `Function` announces a header, `n=100` is a heading too. */
bool cells_could_be_header(const Cells *cells, char separator, bool is_announced);

/* Makes `line` the header. It is line `number` of `head`, and `rest` follows it. */
void layout_set_header(TableLayout *layout, Span head, Span line, Span rest, size_t number);

/* Finds the header by the layout's dialect. With none, all of `head` is the body. */
void layout_find_header(TableLayout *layout, Cells *cells, Span head);
