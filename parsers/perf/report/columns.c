#include "parsers/perf/report/columns.h"

#include "parsers/perf/report/cells.h"
#include "parsers/perf/report/tokens.h"

static void add_column(Columns *columns, ColumnKind kind)
{
    if (columns->count < MAX_COLUMNS)
        columns->kinds[columns->count++] = kind;
}

static void add_grouped_column(Columns *columns, ColumnKind kind, EventGroup group)
{
    const bool is_figure = kind <= COLUMN_FIGURE;
    for (size_t i = 0; i < (is_figure ? MIN(group.size, MAX_COLUMNS) : 1); i++)
        add_column(columns, is_figure && i != group.chosen ? COLUMN_FIGURE : kind);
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
    {"Latency", COLUMN_FIGURE},
    {"sys", COLUMN_FIGURE},
    {"usr", COLUMN_FIGURE},
    {"us", COLUMN_FIGURE},
    {"guest sys", COLUMN_FIGURE},
    {"guest usr", COLUMN_FIGURE},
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
        line = span_between(title.data, span_end(line));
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

static size_t take_figures(Span *row, char separator, bool wants_percent)
{
    for (size_t count = 0;; count++) {
        Span rest = span_trim_start(*row);
        double value = 0;
        bool is_percent = false;
        if (!take_figure(&rest, &value, &is_percent) || is_percent != wants_percent ||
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
            separator_of(span_head(span_trim_start(span_between(percent + 1, span_end(row))), 1));
    const bool is_wide = has_wide_gaps(row) || columns.separator;
    const size_t shares = take_figures(&row, columns.separator, true) / group.size;
    const size_t counts = take_figures(&row, columns.separator, false) / group.size;
    /* Three shares are Overhead, sys and usr. */
    if (shares > 0 && shares % 2 == 0)
        add_grouped_column(&columns, COLUMN_CHILDREN, group);
    add_grouped_column(&columns, COLUMN_SELF, group);
    for (size_t i = 2 - shares % 2; i < shares + counts; i++)
        add_grouped_column(&columns, COLUMN_FIGURE, group);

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

size_t columns_find(const Columns *columns, ColumnKind kind, size_t from, size_t to)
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
        if (columns->kinds[i] > COLUMN_FIGURE)
            return columns->kinds[i];
    }
    return COLUMN_KINDS;
}
