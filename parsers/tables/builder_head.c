/* What the top of a table says: its title, which column has the names, and which the metrics. */
#include "model/text.h"
#include "parsers/tables/builder.h"

#include <math.h>

enum { MAX_TITLE_BYTES = 100, MAX_METRIC_BYTES = 200 };

/* What the first rows have in one column. */
typedef struct {
    size_t numbers;
    size_t zeros;
    size_t percentages;
    size_t clocks;     /* `12:00:30` */
    size_t words;      /* cells that start with no digit */
    size_t unreadable; /* other cells, such as dates */
    guint word_hash;   /* of the last of the words */
    bool words_differ;
} CellCounts;

static void count_cell(CellCounts *counts, Span cell)
{
    WrittenNumber number;
    if (written_number_parse(cell, &number)) {
        counts->numbers++;
        counts->zeros += written_number_value(&number, MARK_POINT) == 0;
        counts->percentages += span_is(number.unit, "%");
        counts->clocks += span_contains(cell, ":");
    } else if (span_leading_digits(cell).length > 0) {
        counts->unreadable++;
    } else if (!cell_is_missing(cell)) {
        g_autofree char *text = span_copy(cell);
        counts->words_differ |= counts->words++ > 0 && g_str_hash(text) != counts->word_hash;
        counts->word_hash = g_str_hash(text);
    }
}

static CellCounts *count_cells(const TableLayout *layout)
{
    CellCounts *column_counts = g_new0(CellCounts, layout->width);
    g_auto(Cells) cells;
    cells_init(&cells);
    Span rest = layout->body;
    for (Span line; take_line(&rest, &line);) {
        if (line_shape(&cells, line, &layout->dialect) != SHAPE_ROW)
            continue;
        for (size_t i = 0; i < MIN(layout->width, cells.items->len); i++)
            count_cell(&column_counts[i], cell_at(&cells, i));
    }
    return column_counts;
}

static bool is_numeric(CellCounts counts)
{
    return counts.numbers > 0 && counts.numbers >= counts.words + counts.unreadable;
}

static Span heading_at(const Cells *header, size_t cell)
{
    Span heading = span_head(cell_at(header, cell), MAX_METRIC_BYTES);
    if (cell == 0 && heading.length > 1 && take_prefix(&heading, "#"))
        heading = span_trim(heading);
    return heading;
}

/* Text before numbers, words before dates, and words that differ before a constant one. Then by the
 * heading, then from the left. */
static size_t choose_name_cell(const Cells *header, const CellCounts *column_counts, size_t width)
{
    size_t best = 0;
    int best_rank = -1;
    for (size_t i = 0; i < width; i++) {
        const CellCounts counts = column_counts[i];
        const Span heading = heading_at(header, i);
        const bool has_text =
            counts.clocks > 0 || (counts.words + counts.unreadable > 0 && !is_numeric(counts));
        const bool has_words = counts.words > counts.unreadable;
        const int rank = (has_text ? 1000 : 0) + (has_words ? 100 : 0) +
                         (has_words && counts.words_differ ? 50 : 0) +
                         (heading_role(heading) == ROLE_COUNT ? 0 : heading_name_rank(heading));
        if (rank > best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

static void add_column(TableBuilder *builder, Span heading, size_t cell, CellCounts counts)
{
    Column column = {.cell = cell,
                     .role = heading_role(heading),
                     .unit = heading_unit(heading),
                     .counts_in_1024s = builder->is_pprof,
                     .combination = heading_combination(heading)};
    if (counts.clocks > 0 && column.role == ROLE_AMOUNT &&
        !heading_has(heading, "duration elapsed runtime wall real total cpu"))
        column.role = ROLE_DOUBTFUL;
    /* What tools print in aligned columns also has priorities and addresses. */
    if (builder->layout.dialect.aligned.count > 0 && column.role == ROLE_AMOUNT &&
        !heading_is_measure(heading))
        column.role = ROLE_DOUBTFUL;
    column.is_all_zeros = counts.zeros == counts.numbers;
    if (counts.percentages > 0 && column.role < ROLE_SHARE)
        column.role = ROLE_SHARE;
    const Table *names = builder->sums[MARK_POINT];
    column.heading =
        heading.length > 0 ? text_clean(heading) : g_strdup_printf("column %zu", cell + 1);
    while (g_hash_table_contains(names->column_of_name, column.heading)) {
        g_autofree char *taken = column.heading;
        column.heading = g_strdup_printf("%s %zu", taken, cell + 1);
    }
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        table_column(builder->sums[mark], column.heading);
        table_column(builder->spreads[mark], column.heading);
    }
    g_array_append_val(builder->columns, column);
}

static void find_columns(TableBuilder *builder)
{
    const TableLayout *layout = &builder->layout;
    g_auto(Cells) header;
    cells_init(&header);
    cells_cut(&header, layout->header, &layout->dialect);
    g_autofree CellCounts *column_counts = count_cells(layout);
    builder->name_cell = choose_name_cell(&header, column_counts, layout->width);
    const Span name_heading = heading_at(&header, builder->name_cell);
    builder->counts_events |=
        span_is_caseless(name_heading, "event") || span_is_caseless(name_heading, "events");
    for (size_t cell = 0; cell < layout->width; cell++) {
        const Span heading = heading_at(&header, cell);
        /* A column with no heading before the names is a spreadsheet's or a data frame's index. */
        const bool is_index =
            heading.length == 0 && cell < builder->name_cell && layout->header.length > 0;
        if (cell != builder->name_cell && is_numeric(column_counts[cell]) && !is_index &&
            heading_role(heading) != ROLE_IDENTIFIER)
            add_column(builder, heading, cell, column_counts[cell]);
    }
}

static void read_units(const TableBuilder *builder)
{
    const bool is_hyperfine =
        span_is(builder->layout.header, "command,mean,stddev,median,user,system,min,max");
    g_auto(Cells) units;
    cells_init(&units);
    cells_cut(&units, builder->layout.units, &builder->layout.dialect);
    for (size_t i = 0; i < builder->columns->len; i++) {
        Column *column = builder_column(builder, i);
        const Span cell = span_head(cell_at(&units, column->cell), MAX_METRIC_BYTES);
        const bool is_bracketed = span_ends_with(cell, ")") || span_ends_with(cell, "]");
        g_autofree char *heading =
            g_strdup_printf(is_bracketed ? "%.*s" : "(%.*s)", SPAN_ARGS(cell));
        column->unit = column->unit ? column->unit : heading_unit(span_of(heading));
        if (is_hyperfine)
            column->unit = unit_canonical(UNIT_SECONDS);
        column->has_unit_in_heading = column->unit != NULL;
    }
}

/* Beside `self`, `total` includes callees. */
static void mark_inclusive_totals(const TableBuilder *builder)
{
    bool has_self = false;
    for (size_t i = 0; i < builder->columns->len; i++)
        has_self |=
            heading_has(span_of(builder_column(builder, i)->heading), "self own exclusive excl");
    for (size_t i = 0; has_self && i < builder->columns->len; i++) {
        Column *column = builder_column(builder, i);
        const bool counts_calls = column->unit == unit_canonical("calls");
        if (column->role < ROLE_OVERLAPS && !counts_calls &&
            heading_has(span_of(column->heading), "total"))
            column->role = ROLE_OVERLAPS;
    }
}

static const Column *find_heading(const TableBuilder *builder, const char *heading)
{
    for (size_t i = 0; i < builder->columns->len; i++) {
        if (span_is_caseless(span_of(builder_column(builder, i)->heading), heading))
            return builder_column(builder, i);
    }
    return NULL;
}

static size_t find_default_metric(const TableBuilder *builder)
{
    /* `user` and `system` are parts of a benchmark's mean. `strace -c` ranks its calls by time,
     * unless all were too quick to measure. */
    const Column *seconds = find_heading(builder, "seconds");
    const char *lesser = find_heading(builder, "mean") ? "user system sys" : "";
    if (seconds && !seconds->is_all_zeros && builder->layout.dialect.aligned.count > 0)
        lesser = "calls";
    size_t best = 0;
    ColumnRole best_role = ROLE_IDENTIFIER;
    for (size_t i = 0; i < builder->columns->len && !builder->is_from_flamepress; i++) {
        const Column *column = builder_column(builder, i);
        const ColumnRole role =
            heading_has(span_of(column->heading), lesser) ? ROLE_DOUBTFUL : column->role;
        if (role < best_role) {
            best = i;
            best_role = role;
        }
    }
    return best;
}

static void choose_metric(TableBuilder *builder)
{
    const size_t best = find_default_metric(builder);
    builder->main = builder->chosen = best;
    reader_offer_metric(builder->reader, span_of(builder_column(builder, best)->heading));
    for (size_t i = 0; i < builder->columns->len; i++) {
        if (reader_offer_metric(builder->reader, span_of(builder_column(builder, i)->heading)))
            builder->chosen = i;
    }
}

bool builder_take_total_line(TableBuilder *builder, Span line)
{
    WrittenNumber total;
    if (!parse_total_line(line, &total))
        return false;
    for (int mark = 0; mark < MARK_COUNT; mark++)
        builder->total_line[mark] = written_number_value(&total, (DecimalMark)mark);
    span_assign(builder->total_unit, total.unit);
    builder->is_pprof |= is_pprof_total_line(line);
    builder->counts_events |= span_contains(line, "all events") || span_is(total.unit, "events");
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
static Span title_in(Cells *cells, Span line, const Dialect *dialect)
{
    cells_cut(cells, line, dialect);
    Span title = cells->items->len == 1 ? cell_at(cells, 0) : span_trim(line);
    while (take_prefix(&title, "#") || take_prefix(&title, "*") || take_suffix(&title, "*"))
        continue;
    title = span_trim(title);
    const bool is_title = title.length > 0 && title.length <= MAX_TITLE_BYTES &&
                          !strchr(".,:?!", span_end(title)[-1]) && !line_is_rule(title) &&
                          !span_starts_with(title, "sep=") && !span_contains(title, "@");
    return is_title && !is_greeting(title) ? title : SPAN("");
}

/* The title is the last Markdown heading above the table, or else the first line. */
static void read_lines_above(TableBuilder *builder)
{
    g_auto(Cells) cells;
    cells_init(&cells);
    Span rest = builder->layout.above;
    bool is_first = builder->layout.dialect.aligned.count == 0; /* tools print banners there */
    for (Span line; take_line(&rest, &line);) {
        if (line.length == 0 || builder_take_total_line(builder, line))
            continue;
        const Span title = title_in(&cells, line, &builder->layout.dialect);
        const bool is_heading =
            builder->layout.dialect.separator == SEPARATOR_MARKDOWN && span_starts_with(line, "#");
        if (title.length > 0 && (is_first || is_heading))
            profile_set_title(builder->reader->profile, title);
        is_first &= cells.items->len == 0 || span_starts_with(line, "sep=");
    }
}

static void clear_column(gpointer column)
{
    g_free(((Column *)column)->heading);
}

void builder_init(TableBuilder *builder, Reader *reader, TableLayout layout)
{
    *builder = (TableBuilder){
        .reader = reader,
        .layout = layout,
        .columns = g_array_new(false, false, sizeof(Column)),
        .is_from_flamepress = span_starts_with(layout.header, "name\tself\ttotal") ||
                              span_is(layout.header, "name\tmax\twait\tcount"),
        .sums = {table_new(), table_new()},
        .spreads = {table_new(), table_new()},
        .total_unit = g_string_new(NULL),
        .repeats = g_array_new(false, true, sizeof(guint)),
        .summaries = g_array_new(false, false, sizeof(SummaryRow)),
        .total_line = {NAN, NAN},
    };
    g_array_set_clear_func(builder->columns, clear_column);
    read_lines_above(builder);
    find_columns(builder);
    if (builder->columns->len == 0) {
        reader->line = layout.lines_before_body;
        reader_fail(reader, "the table has no column of measurements beside its names; add one");
        return;
    }
    read_units(builder);
    mark_inclusive_totals(builder);
    choose_metric(builder);
}

void builder_clear(TableBuilder *builder)
{
    g_array_unref(builder->summaries);
    g_array_unref(builder->repeats);
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        table_free(builder->spreads[mark]);
        table_free(builder->sums[mark]);
    }
    g_string_free(builder->total_unit, true);
    g_array_unref(builder->columns);
}
