#include "parsers/tables/line_shape.h"

#include "parsers/common/scan.h"

static bool is_padding(char c)
{
    return c != '\0' && strchr(" \t,;.\"*#|", c);
}

bool parse_total_line(Span line, WrittenNumber *total)
{
    while (line.length > 0 && is_padding(line.data[0]))
        line = span_after(line, 1);
    if (!span_starts_with_caseless(line, "total"))
        return false;
    while (is_padding(span_end(line)[-1]))
        line.length--;
    Span label = {0};
    take_field(&line, ':', &label);
    if (!line.data)
        return false;
    while (take_prefix(&line, " ") || take_prefix(&line, "*"))
        continue;
    return written_number_parse(line, total);
}

LineShape line_shape(Cells *cells, Span line, char separator)
{
    cells_cut(cells, line, separator);
    if (cells->items->len == 0 || line_is_rule(line))
        return SHAPE_NOTHING;
    WrittenNumber number;
    if (cells->items->len == 1 || parse_total_line(line, &number))
        return SHAPE_PROSE;
    bool has_missing = false;
    for (size_t i = cells->items->len; i-- > 0;) {
        const Span cell = cell_at(cells, i);
        if (written_number_parse(cell, &number))
            return span_starts_with(line, "# ") ? SHAPE_PROSE : SHAPE_ROW;
        has_missing |= cell.length > 0 && cell_is_missing(cell);
    }
    return has_missing ? SHAPE_ROW : SHAPE_WORDS;
}
