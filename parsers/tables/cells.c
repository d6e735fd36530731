#include "parsers/tables/cells.h"

#include "model/limits.h"
#include "parsers/common/scan.h"

void cells_init(Cells *cells)
{
    *cells = (Cells){g_array_new(false, false, sizeof(Span)), g_string_new(NULL), false,
                     ALIGNED_BY_POSITION};
}

void cells_clear(Cells *cells)
{
    g_array_unref(cells->items);
    g_string_free(cells->storage, true);
}

static Span stored_since(const Cells *cells, size_t start)
{
    return span_trim((Span){cells->storage->str + start, cells->storage->len - start});
}

/* `*rest` starts after the opening quote. False if text follows the closing one, as in `"a" b`. */
static bool take_quoted(Cells *cells, Span *rest, char separator, Span *cell)
{
    const size_t start = cells->storage->len;
    Span after = *rest;
    for (Span part; take_field(&after, '"', &part);) {
        span_append(cells->storage, part);
        cells->is_unclosed = !after.data;
        if (!after.data || !take_prefix(&after, "\""))
            break;
        g_string_append_c(cells->storage, '"');
    }
    Span excess = SPAN("");
    take_field(&after, separator, &excess);
    if (span_trim(excess).length > 0) {
        g_string_truncate(cells->storage, start);
        return false;
    }
    *cell = stored_since(cells, start);
    *rest = after;
    return true;
}

static Span take_delimited(Cells *cells, Span *rest, char separator)
{
    Span cell = {0};
    Span inside = *rest;
    while (take_prefix(&inside, " "))
        continue;
    if (take_prefix(&inside, "\"") && take_quoted(cells, &inside, separator, &cell))
        *rest = inside;
    else
        take_field(rest, separator, &cell);
    return span_trim(cell);
}

static Span take_before_gap(Span *rest)
{
    const Span text = span_trim_start(*rest);
    const char *gap = span_find(text, "  ");
    *rest = gap ? span_from(text, gap) : (Span){NULL, 0};
    return gap ? span_between(text.data, gap) : text;
}

/* Not `_` and `__`, which are more likely part of a function's name. */
static bool take_markup(Span *cell, const char *mark)
{
    return cell->length > 2 * strlen(mark) && span_ends_with(*cell, mark) &&
           take_prefix(cell, mark) && take_suffix(cell, mark);
}

static char take_markdown_character(Span *text)
{
    if (take_prefix(text, "&lt;"))
        return '<';
    if (take_prefix(text, "&gt;"))
        return '>';
    if (take_prefix(text, "&amp;"))
        return '&';
    if (take_prefix(text, "&quot;"))
        return '"';
    if (take_prefix(text, "&#39;"))
        return '\'';
    const size_t escape =
        text->length > 1 && text->data[0] == '\\' && g_ascii_ispunct(text->data[1]);
    const char character = text->data[escape];
    *text = span_after(*text, escape + 1);
    return character;
}

static Span take_markdown(Cells *cells, Span *rest)
{
    size_t length = 0;
    while (length < rest->length && rest->data[length] != '|')
        length += rest->data[length] == '\\' ? 2 : 1;
    Span cell = span_trim(span_head(*rest, length));
    *rest = length < rest->length ? span_after(*rest, length + 1) : (Span){NULL, 0};
    take_markup(&cell, "**");
    take_markup(&cell, "*");
    take_markup(&cell, "`");
    const size_t start = cells->storage->len;
    while (cell.length > 0)
        g_string_append_c(cells->storage, take_markdown_character(&cell));
    return stored_since(cells, start);
}

static void cut_aligned(Cells *cells, Span line, const AlignedColumns *columns)
{
    g_array_set_size(cells->items, (guint)columns->count);
    cells->fit = aligned_split(columns, line, (Span *)cells->items->data);
}

static void cut_separated(Cells *cells, Span line, char separator)
{
    /* Room for the whole line, so that stored cells never move. */
    g_string_truncate(g_string_set_size(cells->storage, line.length + 1), 0);
    bool has_double_bars = false; /* as the header has in Jira and Confluence */
    if (separator == SEPARATOR_MARKDOWN) {
        line = span_trim_start(line);
        has_double_bars = span_starts_with(line, "||") && span_ends_with(line, "||");
        take_prefix(&line, "|");
    }
    while (line.data && cells->items->len <= LIMIT_METRICS) {
        if (has_double_bars)
            take_prefix(&line, "|");
        const Span cell = separator == SEPARATOR_MARKDOWN ? take_markdown(cells, &line)
                          : separator == SEPARATOR_BLANKS ? take_before_gap(&line)
                                                          : take_delimited(cells, &line, separator);
        g_array_append_val(cells->items, cell);
    }
}

void cells_cut(Cells *cells, Span line, const Dialect *dialect)
{
    g_array_set_size(cells->items, 0);
    cells->is_unclosed = false;
    cells->fit = ALIGNED_BY_POSITION;
    if (dialect->aligned.count > 0)
        cut_aligned(cells, line, &dialect->aligned);
    else
        cut_separated(cells, line, dialect->separator);
    guint filled = cells->items->len;
    while (filled > 0 && cell_at(cells, filled - 1).length == 0)
        filled--;
    if (filled < cells->items->len)
        g_array_set_size(cells->items, filled);
}

bool cell_is_missing(Span cell)
{
    static const char *const marks[] = {"",     "-",  "--",  "–",    "—", "n/a",
                                        "#n/a", "na", "nan", "null", NULL};
    return span_is_any_caseless(cell, marks);
}

bool line_is_rule(Span line)
{
    for (size_t i = 0; i < line.length; i++) {
        if (line.data[i] == '\0' || !strchr("-=:|+ \t", line.data[i]))
            return false;
    }
    return span_contains(line, "-") || span_contains(line, "=");
}

static bool is_padding(char c)
{
    return c != '\0' && strchr(" \t,;.\"*#|", c);
}

bool is_pprof_total_line(Span line)
{
    return span_ends_with(line, " total")
               ? span_contains(line, "% of ")
               : span_ends_with(line, "%)") && span_contains(line, " total (");
}

bool parse_total_line(Span line, WrittenNumber *total)
{
    if (is_pprof_total_line(line)) {
        Span before = span_between(line.data, span_find(line, " total"));
        Span number = SPAN("");
        take_last_word(&before, &number);
        return span_ends_with(before, " of") && written_number_parse(number, total);
    }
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

/* Any long line can be cut by the order of its words, but a row's cells are mostly numbers. */
static bool is_sentence_cut_into_cells(const Cells *cells)
{
    size_t numbers = 0;
    WrittenNumber number;
    for (size_t i = 0; cells->fit == ALIGNED_BY_ORDER && i < cells->items->len; i++)
        numbers += written_number_parse(cell_at(cells, i), &number);
    return cells->fit == ALIGNED_BY_ORDER && numbers * 2 < cells->items->len;
}

LineShape line_shape(Cells *cells, Span line, const Dialect *dialect)
{
    cells_cut(cells, line, dialect);
    if (cells->items->len == 0 || line_is_rule(line))
        return SHAPE_NOTHING;
    WrittenNumber number;
    if (cells->items->len == 1 || cells->fit == ALIGNED_NO_FIT ||
        is_sentence_cut_into_cells(cells) || parse_total_line(line, &number))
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
