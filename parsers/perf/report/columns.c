#include "parsers/perf/report/columns.h"

#include "parsers/perf/report/level_mark.h"
#include "parsers/perf/report/line_breaks.h"
#include "parsers/perf/report/tokens.h"

/* perf puts two spaces between cells, so that one may stand inside a cell. */
static bool has_wide_gaps(Span text)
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

/* Takes a cell that ends at such a gap, or at `separator` if that is not 0. */
static bool take_wide_cell(Span *text, char separator, Span *cell)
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

static size_t count_cells(Span text, char separator, bool is_wide)
{
    size_t count = 0;
    for (Span cell;
         is_wide ? take_wide_cell(&text, separator, &cell) : take_last_cell(&text, &cell);)
        count++;
    return count;
}

static void add_column(Columns *columns, ColumnKind kind)
{
    if (columns->count < MAX_COLUMNS)
        columns->kinds[columns->count++] = kind;
}

static void add_grouped_column(Columns *columns, ColumnKind kind, EventGroup group)
{
    const bool is_number = kind <= COLUMN_NUMBER;
    for (size_t i = 0; i < (is_number ? MIN(group.size, MAX_COLUMNS) : 1); i++)
        add_column(columns, is_number && i != group.chosen ? COLUMN_NUMBER : kind);
}

static const struct {
    const char *title;
    ColumnKind kind;
} TITLES[] = {
    {"Children", COLUMN_CHILDREN},
    {"Self", COLUMN_SELF},
    {"Overhead", COLUMN_SELF},
    {"Samples", COLUMN_SAMPLES},
    {"Period", COLUMN_PERIOD},
    {"Latency", COLUMN_NUMBER},
    {"sys", COLUMN_NUMBER},
    {"usr", COLUMN_NUMBER},
    {"us", COLUMN_NUMBER},
    {"guest sys", COLUMN_NUMBER},
    {"guest usr", COLUMN_NUMBER},
    {"Command:  Pid", COLUMN_COMMAND},
    {"Command: Pid", COLUMN_COMMAND},
    {"Command", COLUMN_COMMAND},
    {"Pid:Command", COLUMN_COMMAND},
    {"Tgid:Command", COLUMN_COMMAND},
    {"Shared Object", COLUMN_MODULE},
    {"Symbol size", COLUMN_KEY},
    {"Symbol", COLUMN_SYMBOL},
    {"Source Shared Object", COLUMN_MODULE},
    {"Source Symbol", COLUMN_SYMBOL},
    {"Parent symbol", COLUMN_KEY},
    {"[IPC Coverage]", COLUMN_KEY},
    {"Source File", COLUMN_KEY},
    {"CPU", COLUMN_CPU},
    {"Socket", COLUMN_CPU},
};

/* COLUMN_KINDS for a title that is not in the table. */
static ColumnKind take_title(Span *line, char separator, bool is_wide)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TITLES); i++) {
        const Span head = span_head(*line, strlen(TITLES[i].title));
        const Span rest = span_after(*line, head.length);
        if (span_is_caseless(head, TITLES[i].title) &&
            (rest.length == 0 || is_blank(rest.data[0]) || rest.data[0] == separator)) {
            *line = span_trim_start(rest);
            *line = span_after(*line, line->length > 0 && line->data[0] == separator);
            return TITLES[i].kind;
        }
    }
    Span title = {0};
    if (is_wide || separator)
        take_wide_cell(line, separator, &title);
    else
        take_word(line, &title);
    /* -w cuts titles to the width of their columns. */
    for (size_t i = 0; i < G_N_ELEMENTS(TITLES) && title.length >= 4; i++) {
        if (span_equals(title, span_head(span_of(TITLES[i].title), title.length)))
            return TITLES[i].kind;
    }
    return COLUMN_KINDS;
}

/* The punctuation that follows the first word of a heading or the first figure of a row. */
static char separator_of(Span line)
{
    size_t at = 0;
    while (at < line.length && (g_ascii_isalnum(line.data[at]) || line.data[at] == '.'))
        at++;
    const Span rest = span_trim_start(span_after(line, at));
    return rest.length > 0 && rest.data[0] && strchr(",;|!@^~*", rest.data[0]) ? rest.data[0] : 0;
}

bool columns_from_heading(Span line, EventGroup group, Columns *columns)
{
    Columns found = {.separator = separator_of(line)};
    const bool is_wide = has_wide_gaps(line);
    size_t known = 0;
    size_t unknown = 0;
    while ((line = span_trim_start(line)).length > 0) {
        if (take_prefix(&line, "/ ")) {
            found.levels += found.levels == 0 ? 2 : 1;
            continue;
        }
        const char *slash = span_find(span_head(line, 32), " / ");
        Span title = slash ? span_between(line.data, slash) : line;
        const ColumnKind kind = take_title(&title, found.separator, is_wide);
        line = span_from(line, title.data);
        if (kind >= COLUMN_KEY && found.count == 0)
            return false;
        *(kind == COLUMN_KINDS ? &unknown : &known) += 1;
        add_grouped_column(&found, kind == COLUMN_KINDS ? COLUMN_KEY : kind, group);
    }
    /* A sentence can start with "Overhead" too. */
    const bool is_heading = known + unknown > 1 && found.levels < found.count &&
                            (is_wide || found.separator || (known > 1 && unknown <= known));
    if (is_heading)
        *columns = found;
    return is_heading;
}

static size_t take_numbers(Span *row, char separator, bool wants_percent)
{
    for (size_t count = 0;; count++) {
        Span rest = span_trim_start(*row);
        double value = 0;
        bool is_percent = false;
        if (!take_number(&rest, &value, &is_percent) || is_percent != wants_percent ||
            rest.length == 0 || !(is_blank(rest.data[0]) || rest.data[0] == separator))
            return count;
        rest = span_trim_start(rest);
        *row = span_after(rest, rest.length > 0 && rest.data[0] == separator);
    }
}

Columns columns_from_row(Span row, EventGroup group, bool names_modules)
{
    const char *percent = memchr(row.data, '%', row.length);
    Columns columns = {0};
    if (percent)
        columns.separator =
            separator_of(span_head(span_trim_start(span_from(row, percent + 1)), 1));
    const bool is_wide = has_wide_gaps(row) || columns.separator;
    const size_t shares = take_numbers(&row, columns.separator, true) / group.size;
    const size_t counts = take_numbers(&row, columns.separator, false) / group.size;
    /* Three shares are Overhead, sys and usr. */
    if (shares > 0 && shares % 2 == 0)
        add_grouped_column(&columns, COLUMN_CHILDREN, group);
    add_grouped_column(&columns, COLUMN_SELF, group);
    for (size_t i = 2 - shares % 2; i < shares + counts; i++)
        add_grouped_column(&columns, COLUMN_NUMBER, group);

    const char *mark = find_level_mark(row);
    const size_t keys =
        count_cells(mark ? span_between(row.data, mark) : row, columns.separator, is_wide);
    if (keys > 1 || (keys == 1 && !names_modules))
        add_column(&columns, COLUMN_COMMAND);
    if (keys > 1 || (keys == 1 && names_modules))
        add_column(&columns, COLUMN_MODULE);
    if (mark)
        add_column(&columns, COLUMN_SYMBOL);
    return columns;
}

Columns columns_at_level(const Columns *columns, size_t level)
{
    Columns shown = *columns;
    shown.count -= columns->levels;
    add_column(&shown, columns->kinds[shown.count + level]);
    return shown;
}

/* The index of the first column of that kind from `from` on, or `to`. */
static size_t columns_find(const Columns *columns, ColumnKind kind, size_t from, size_t to)
{
    while (from < to && columns->kinds[from] != kind)
        from++;
    return from;
}

bool columns_have(const Columns *columns, ColumnKind kind)
{
    return columns_find(columns, kind, 0, columns->count) < columns->count;
}

ColumnKind columns_first_key(const Columns *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        if (columns->kinds[i] > COLUMN_NUMBER)
            return columns->kinds[i];
    }
    return COLUMN_KINDS;
}

/* Columns that only some rows fill may be missing from the end. */
static bool split_wide(const Columns *columns, size_t from, size_t to, Span text, RowCells *cells)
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
static bool split_narrow(const Columns *columns, size_t from, size_t to, Span text, RowCells *cells)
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

bool columns_split_row(const Columns *columns, Span row, RowCells *cells)
{
    const size_t symbol = columns_find(columns, COLUMN_SYMBOL, 0, columns->count);
    const char *mark = symbol < columns->count ? find_level_mark(row) : span_end(row);
    if (!mark)
        return false;
    const Span before = without_verbose_cells(span_between(row.data, mark));
    const Span after = span_from(row, mark);
    if ((columns->separator || has_wide_gaps(row)) && split_wide(columns, 0, symbol, before, cells))
        return split_wide(columns, symbol, columns->count, after, cells);
    return split_narrow(columns, 0, symbol, before, cells) &&
           split_narrow(columns, symbol, columns->count, after, cells);
}
