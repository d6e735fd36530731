#include "parsers/perf/report/cells.h"

#include "parsers/perf/report/collapsed.h"
#include "parsers/perf/report/tokens.h"

bool has_wide_gaps(Span text)
{
    for (size_t at = 1; at < text.length; at++) {
        if (text.data[at] <= ' ' &&
            (text.data[at] == '\t' || (text.data[at] == ' ' && text.data[at - 1] == ' ')))
            return true;
    }
    return false;
}

static bool ends_wide_cell(Span text, size_t at)
{
    if (text.data[at] != ' ')
        return text.data[at] == '\t';
    return text.data[at - 1] == '%' || at + 1 == text.length || is_blank(text.data[at + 1]);
}

bool take_wide_cell(Span *text, char separator, Span *cell)
{
    const Span rest = span_trim_start(*text);
    if (rest.length == 0)
        return false;
    size_t length = 0;
    if (find_level_mark(span_head(rest, 4)))
        length = rest.length - span_trim_start(span_after(rest, 3)).length;
    while (length < rest.length &&
           !(separator ? rest.data[length] == separator : ends_wide_cell(rest, length)))
        length++;
    *cell = span_trim_end(span_head(rest, length));
    *text = span_after(rest, length + 1);
    return true;
}

/* The last word, or the words of a module such as `[JIT] tid 12` or `a.so (deleted)`. */
static bool take_last_cell(Span *text, Span *cell)
{
    Span word = {0};
    if (!take_last_word(text, cell))
        return false;
    if (is_digit(cell->data[0]) && take_suffix(text, "[JIT] tid"))
        *cell = span_between(span_end(*text), span_end(*cell));
    else if (span_is(*cell, "(deleted)") && take_last_word(text, &word))
        *cell = span_between(word.data, span_end(*cell));
    return true;
}

/* Likewise from the front. */
static bool take_first_cell(Span *text, Span *cell)
{
    Span number = {0};
    if (!take_word(text, cell))
        return false;
    *text = span_trim_start(*text);
    if (span_is(*cell, "[JIT]") && take_prefix(text, "tid ") && take_word(text, &number))
        *cell = span_between(cell->data, span_end(number));
    return true;
}

size_t count_cells(Span text, char separator, bool is_wide)
{
    size_t count = 0;
    for (Span cell;
         is_wide ? take_wide_cell(&text, separator, &cell) : take_last_cell(&text, &cell);)
        count++;
    return count;
}

/* Columns that only some rows fill may be missing from the end. */
static bool split_wide(const Columns *columns, size_t from, size_t to, Span text, Cells *cells)
{
    for (size_t i = from; i < to; i++) {
        const ColumnKind kind = columns->kinds[i];
        if (!take_wide_cell(&text, columns->separator, &cells->of[kind]))
            return i > from && columns->kinds[from] == COLUMN_SYMBOL;
    }
    return true;
}

/* `text` starts with a level mark. */
static Span take_symbol(Span *text)
{
    const Span name = leading_name(span_after(*text, strlen("[k]")));
    const Span symbol = span_between(text->data, span_end(name));
    *text = span_after(*text, symbol.length);
    return symbol;
}

/* -v puts an address and a letter before the level mark. */
static Span without_verbose_cells(Span text)
{
    Span rest = text;
    Span letter = {0};
    Span address = {0};
    const bool is_verbose = take_last_word(&rest, &letter) && letter.length == 1 &&
                            take_last_word(&rest, &address) &&
                            (span_starts_with(address, "0x") || span_is(address, "0"));
    return is_verbose ? rest : text;
}

/* With single spaces each column gets a word, and the one likeliest to hold spaces the rest. */
static bool split_narrow(const Columns *columns, size_t from, size_t to, Span text, Cells *cells)
{
    if (from == to)
        return true;
    if (columns->kinds[from] == COLUMN_SYMBOL &&
        columns_find(columns, COLUMN_COMMAND, from, to) < to)
        cells->of[columns->kinds[from++]] = take_symbol(&text);
    size_t elastic = columns->kinds[from] == COLUMN_SYMBOL
                         ? from
                         : columns_find(columns, COLUMN_COMMAND, from, to - 1);
    for (size_t i = from; i < elastic; i++) {
        if (!take_first_cell(&text, &cells->of[columns->kinds[i]]))
            return false;
    }
    for (size_t i = to - 1; i > elastic; i--) {
        if (!take_last_cell(&text, &cells->of[columns->kinds[i]]))
            return false;
    }
    cells->of[columns->kinds[elastic]] = span_trim(text);
    return span_trim(text).length > 0;
}

bool cells_split(const Columns *columns, Span row, Cells *cells)
{
    const size_t symbol = columns_find(columns, COLUMN_SYMBOL, 0, columns->count);
    const char *mark = symbol < columns->count ? find_level_mark(row) : span_end(row);
    if (!mark)
        return false;
    const Span before = without_verbose_cells(span_between(row.data, mark));
    const Span after = span_between(mark, span_end(row));
    if ((columns->separator || has_wide_gaps(row)) && split_wide(columns, 0, symbol, before, cells))
        return split_wide(columns, symbol, columns->count, after, cells);
    return split_narrow(columns, 0, symbol, before, cells) &&
           split_narrow(columns, symbol, columns->count, after, cells);
}
