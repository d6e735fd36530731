/* What the top of a table says: its title, which column has the names, and which the metrics. */
#include "model/text.h"
#include "parsers/tables/sheet.h"

#include <math.h>

enum { LONGEST_TITLE = 100, LONGEST_METRIC = 200 };

/* What the first rows have in one column. */
typedef struct {
    size_t numbers;
    size_t percentages;
    size_t words;      /* cells that start with no digit */
    size_t unreadable; /* other cells, such as dates */
} Content;

static Content *survey(const TableLayout *layout)
{
    Content *contents = g_new0(Content, layout->width);
    g_auto(Cells) cells;
    cells_init(&cells);
    Span rest = layout->body;
    for (Span line; take_line(&rest, &line);) {
        if (line_shape(&cells, line, layout->separator) != SHAPE_ROW)
            continue;
        for (size_t i = 0; i < MIN(layout->width, cells.items->len); i++) {
            const Span cell = cell_at(&cells, i);
            WrittenNumber number;
            if (written_number_parse(cell, &number)) {
                contents[i].numbers++;
                contents[i].percentages += span_is(number.unit, "%");
            } else if (!cell_is_missing(cell)) {
                contents[i].words += !is_digit(cell.data[0]);
                contents[i].unreadable += is_digit(cell.data[0]);
            }
        }
    }
    return contents;
}

static bool is_numeric(Content content)
{
    return content.numbers > 0 && content.numbers >= content.words + content.unreadable;
}

static Span heading_at(const Cells *header, size_t cell)
{
    Span heading = span_head(cell_at(header, cell), LONGEST_METRIC);
    if (cell == 0 && heading.length > 1 && take_prefix(&heading, "#"))
        heading = span_trim(heading);
    return heading;
}

/* Text before numbers, then words before dates, then by the heading, then from the left. */
static size_t choose_name_cell(const Cells *header, const Content *contents, size_t width)
{
    size_t best = 0;
    int best_rank = -1;
    for (size_t i = 0; i < width; i++) {
        const Content content = contents[i];
        const Span heading = heading_at(header, i);
        const bool has_text = content.words + content.unreadable > 0 && !is_numeric(content);
        const int rank = (has_text ? 1000 : 0) + (content.words > content.unreadable ? 100 : 0) +
                         (heading_role(heading) == ROLE_COUNT ? 0 : heading_name_rank(heading));
        if (rank > best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

static void add_column(Sheet *sheet, Span heading, size_t cell, Content content)
{
    Column column = {.cell = cell, .role = heading_role(heading), .unit = heading_unit(heading)};
    if (content.percentages > 0 && column.role < ROLE_SHARE)
        column.role = ROLE_SHARE;
    const Table *names = sheet->sums[MARK_POINT];
    column.heading =
        heading.length > 0 ? text_clean(heading) : g_strdup_printf("column %zu", cell + 1);
    while (g_hash_table_contains(names->column_of_name, column.heading)) {
        g_autofree char *taken = column.heading;
        column.heading = g_strdup_printf("%s %zu", taken, cell + 1);
    }
    for (int mark = 0; mark < MARK_COUNT; mark++)
        table_column(sheet->sums[mark], column.heading);
    g_array_append_val(sheet->columns, column);
}

static void find_columns(Sheet *sheet)
{
    const TableLayout *layout = &sheet->layout;
    g_auto(Cells) header;
    cells_init(&header);
    cells_cut(&header, layout->header, layout->separator);
    g_autofree Content *contents = survey(layout);
    sheet->name_cell = choose_name_cell(&header, contents, layout->width);
    const Span name_heading = heading_at(&header, sheet->name_cell);
    sheet->counts_events |=
        span_is_caseless(name_heading, "event") || span_is_caseless(name_heading, "events");
    for (size_t cell = 0; cell < layout->width; cell++) {
        const Span heading = heading_at(&header, cell);
        /* A column with no heading before the names is a spreadsheet's or a data frame's index. */
        const bool is_index =
            heading.length == 0 && cell < sheet->name_cell && layout->header.length > 0;
        if (cell != sheet->name_cell && is_numeric(contents[cell]) && !is_index &&
            heading_role(heading) != ROLE_IDENTIFIER)
            add_column(sheet, heading, cell, contents[cell]);
    }
}

static void read_units_row(const Sheet *sheet)
{
    g_auto(Cells) units;
    cells_init(&units);
    cells_cut(&units, sheet->layout.units, sheet->layout.separator);
    for (size_t i = 0; i < sheet->columns->len; i++) {
        Column *column = sheet_column(sheet, i);
        const Span cell = span_head(cell_at(&units, column->cell), LONGEST_METRIC);
        const bool is_bracketed = span_ends_with(cell, ")") || span_ends_with(cell, "]");
        g_autofree char *heading =
            g_strdup_printf(is_bracketed ? "%.*s" : "(%.*s)", SPAN_ARGS(cell));
        column->unit = column->unit ? column->unit : heading_unit(span_of(heading));
        column->has_unit_in_heading = column->unit != NULL;
    }
}

/* Beside `self`, `total` includes callees. */
static void mark_inclusive_totals(const Sheet *sheet)
{
    bool has_self = false;
    for (size_t i = 0; i < sheet->columns->len; i++)
        has_self |= heading_says_self(span_of(sheet_column(sheet, i)->heading));
    for (size_t i = 0; has_self && i < sheet->columns->len; i++) {
        Column *column = sheet_column(sheet, i);
        const bool counts_calls = column->unit == unit_canonical("calls");
        if (column->role < ROLE_OVERLAPS && !counts_calls &&
            heading_says_total(span_of(column->heading)))
            column->role = ROLE_OVERLAPS;
    }
}

static void choose_metric(Sheet *sheet)
{
    size_t best = 0;
    for (size_t i = 1; i < sheet->columns->len && !sheet->is_own; i++) {
        if (sheet_column(sheet, i)->role < sheet_column(sheet, best)->role)
            best = i;
    }
    sheet->main = sheet->chosen = best;
    reader_offer_metric(sheet->reader, span_of(sheet_column(sheet, best)->heading));
    for (size_t i = 0; i < sheet->columns->len; i++) {
        if (reader_offer_metric(sheet->reader, span_of(sheet_column(sheet, i)->heading)))
            sheet->chosen = i;
    }
}

bool sheet_take_total_line(Sheet *sheet, Span line)
{
    WrittenNumber total;
    if (!parse_total_line(line, &total))
        return false;
    for (int mark = 0; mark < MARK_COUNT; mark++)
        sheet->total_line[mark] = written_number_value(&total, (DecimalMark)mark);
    sheet->counts_events |= span_contains(line, "all events") || span_is(total.unit, "events");
    return true;
}

/* In CSV, the comma of `Hi all,` is a separator. */
static bool is_greeting(Span text)
{
    Span first = {0};
    return take_word(&text, &first) &&
           (span_is_caseless(first, "hi") || span_is_caseless(first, "hello") ||
            span_is_caseless(first, "hey") || span_is_caseless(first, "dear"));
}

/* Empty if the line is rather a sentence, a greeting or a `key: value`. */
static Span title_in(Cells *cells, Span line, char separator)
{
    cells_cut(cells, line, separator);
    Span title = cells->items->len == 1 ? cell_at(cells, 0) : span_trim(line);
    while (take_prefix(&title, "#") || take_prefix(&title, "*") || take_suffix(&title, "*"))
        continue;
    title = span_trim(title);
    const bool is_title = title.length > 0 && title.length <= LONGEST_TITLE &&
                          !strchr(".,:?!", span_end(title)[-1]) && !line_is_rule(title) &&
                          !span_starts_with(title, "sep=") && !span_contains(title, "@");
    return is_title && !is_greeting(title) ? title : SPAN("");
}

/* The title is the last Markdown heading above the table, or else the first line. */
static void read_lines_above(Sheet *sheet)
{
    g_auto(Cells) cells;
    cells_init(&cells);
    Span rest = sheet->layout.above;
    bool is_first = true;
    for (Span line; take_line(&rest, &line);) {
        if (line.length == 0 || sheet_take_total_line(sheet, line))
            continue;
        const Span title = title_in(&cells, line, sheet->layout.separator);
        const bool is_heading =
            sheet->layout.separator == SEPARATOR_MARKDOWN && span_starts_with(line, "#");
        if (title.length > 0 && (is_first || is_heading))
            profile_set_title(sheet->reader->profile, title);
        is_first &= cells.items->len == 0 || span_starts_with(line, "sep=");
    }
}

static void clear_column(gpointer column)
{
    g_free(((Column *)column)->heading);
}

void sheet_init(Sheet *sheet, Reader *reader, TableLayout layout)
{
    *sheet = (Sheet){
        .reader = reader,
        .layout = layout,
        .columns = g_array_new(false, false, sizeof(Column)),
        .is_own = span_starts_with(layout.header, "name\tself\ttotal") ||
                  span_is(layout.header, "name\tmax\twait\tcount"),
        .sums = {table_new(), table_new()},
        .repeats = g_array_new(false, true, sizeof(guint)),
        .summaries = g_array_new(false, false, sizeof(SummaryRow)),
        .total_line = {NAN, NAN},
    };
    g_array_set_clear_func(sheet->columns, clear_column);
    read_lines_above(sheet);
    find_columns(sheet);
    if (sheet->columns->len == 0) {
        reader->line = layout.lines_before_body;
        reader_fail(reader, "the table has no column of measurements beside its names; add one");
        return;
    }
    read_units_row(sheet);
    mark_inclusive_totals(sheet);
    choose_metric(sheet);
}

void sheet_clear(Sheet *sheet)
{
    g_array_unref(sheet->summaries);
    g_array_unref(sheet->repeats);
    for (int mark = 0; mark < MARK_COUNT; mark++)
        table_free(sheet->sums[mark]);
    g_array_unref(sheet->columns);
}
