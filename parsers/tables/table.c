/* Markdown, CSV, TSV and aligned text with a column of names and columns of numbers. */
#include "model/limits.h"
#include "model/text.h"
#include "parsers/common/failed_requests.h"
#include "parsers/common/non_profile.h"
#include "parsers/format.h"
#include "parsers/tables/cell_log.h"

#include <math.h>

enum { MAX_LINES_IN_A_ROW = 50 };

/* Reading the lines below the header. */
typedef struct {
    TableBuilder *builder;
    Cells *cells;
    GString *header;
    GString *key;
    Symbols *metrics;     /* those that lines have named */
    GString *joined;      /* a row with line ends in a quoted cell */
    bool follows_gap;     /* the last line was no row */
    size_t second_header; /* the line of what may start another table, or 0 */
    /* Text since the last row. It is no data if it turns out to head another table. */
    LineSet prose;
    LineSet data_like;
    RequestTally *requests;
    size_t longest_line;
    size_t wrapped_separators; /* in the long lines with too few cells, just before this one */
} BodyParser;

/* A header with no usable rows is claimed too, so that it gets a message that says so. */
static Sniff sniff_table(Span head)
{
    const Sniff score = table_layout_find(head, false).score;
    return score == SNIFF_NO && starts_with_header(head) ? SNIFF_POSSIBLE : score;
}

/* We write `'` before a name that a spreadsheet would take for a formula. */
static Span without_guard(Span name)
{
    Span rest = name;
    const bool is_guarded = take_prefix(&rest, "'") && span_trim(rest).length > 0 &&
                            strchr(FORMULA_STARTS, span_trim(rest).data[0]);
    return is_guarded ? rest : name;
}

static Span name_in(const TableBuilder *builder, const Cells *cells)
{
    Span name = builder->roles.name == NO_CELL ? SPAN("") : cell_at(cells, builder->roles.name);
    if (builder->is_pprof && !take_suffix(&name, " (inline)"))
        take_suffix(&name, " (partial-inline)");
    return name;
}

static RowKey key_of(const BodyParser *body, Span name)
{
    const TableBuilder *builder = body->builder;
    if (!builder->keys) {
        name = name.length > 0 ? without_guard(name) : SPAN(NAME_UNKNOWN);
        /* For speed: a name that is known needs no cleaning. */
        const SymbolId known = symbols_find(builder->reader->profile->symbols, name, false);
        return known != NO_SYMBOL ? known : reader_row_name(builder->reader, name);
    }
    g_string_truncate(body->key, 0);
    for (guint i = 0; i < builder->key_cells->len; i++) {
        const size_t cell = g_array_index(builder->key_cells, size_t, i);
        span_append(body->key,
                    cell == builder->roles.name ? without_guard(name) : cell_at(body->cells, cell));
        g_string_append_c(body->key, KEY_SEPARATOR);
    }
    const RowKey key = symbols_intern(builder->keys, span_of_string(body->key), KIND_UNSTATED);
    reader_fail_at_limit(builder->reader, builder->keys->exceeded);
    return key;
}

static RowKey count_key(const BodyParser *body)
{
    TableBuilder *builder = body->builder;
    const Span name = name_in(builder, body->cells);
    const RowKey key = key_of(body, name);
    if (key >= builder->repeats->len) {
        g_array_set_size(builder->repeats, key + 1);
        const bool may_sum_up = !builder->is_from_flamepress && !builder->roles.lists_statistics &&
                                builder->key_cells->len > 0 && builder->roles.name != NO_CELL;
        const SummaryRow row = {key, may_sum_up ? row_label(name) : LABEL_NAME};
        if (row.label != LABEL_NAME)
            g_array_append_val(builder->summaries, row);
    }
    g_array_index(builder->repeats, guint, key)++;
    return key;
}

static void combine(Table *table, RowKey key, size_t column, Combination how, double value)
{
    if (how == COMBINE_SUM)
        table_add(table, key, column, value);
    else if (how == COMBINE_MEAN)
        table_add_run(table, key, column, value);
    else
        table_set(table, key, column,
                  (how == COMBINE_MAX ? fmax : fmin)(table_value(table, key, column), value));
}

static void add_cells(const BodyParser *body)
{
    const TableBuilder *builder = body->builder;
    const Cells *cells = body->cells;
    Reader *reader = builder->reader;
    const RowKey key = count_key(body);
    for (size_t i = 0; i < builder->columns->len; i++) {
        Column *column = builder_column(builder, i);
        WrittenNumber number;
        if (column->cell >= cells->items->len)
            break;
        const Span cell = cell_at(cells, column->cell);
        if (!written_number_parse(cell, &number)) {
            if (!cell_is_missing(cell) && column->first_unreadable == 0)
                column->first_unreadable = reader->line;
            reader_check_bytes(reader, cell);
            continue;
        }
        column_take(column, cell, &number, reader->line);
        cell_log_add(builder->log, key, i, &number);
        for (int mark = 0; mark < MARK_COUNT; mark++) {
            combine(builder->sums[mark], key, i, column->combination,
                    written_number_value(&number, mark));
            if (number.has_spread)
                table_add(builder->spreads[mark], key, i, number.spread[mark]);
        }
    }
    reader_fail_at_limit(reader, builder->sums[MARK_POINT]->exceeded);
}

/* Where each line names its metric. */
static bool is_of_chosen_metric(const BodyParser *body)
{
    Reader *reader = body->builder->reader;
    const Span metric = cell_at(body->cells, 0);
    const uint32_t known = body->metrics->count;
    if (symbols_intern(body->metrics, metric, KIND_UNSTATED) == known)
        reader_offer_metric(reader, metric);
    return reader->profile->metric.name && span_is(metric, reader->profile->metric.name);
}

/* False if it cannot be read. */
static bool add_row(const BodyParser *body)
{
    const TableBuilder *builder = body->builder;
    request_tally_add(body->requests, body->cells);
    if (builder->producer->lists_metrics && !is_of_chosen_metric(body))
        return true;
    const RowTime time = cell_log_start_row(builder->log, body->cells);
    if (time == ROW_INSIDE)
        add_cells(body);
    return time != ROW_WITHOUT_TIME || row_label(name_in(builder, body->cells)) == LABEL_TOTAL ||
           row_label(cell_at(body->cells, 0)) >= LABEL_TOTAL;
}

/* `Recorded on May 5, 2024` has two cells too, but its comma is a writer's. */
static bool is_sentence(const BodyParser *body, Span line)
{
    const char separator = body->builder->layout.dialect.separator;
    const char *spaced = separator == ',' ? ", " : "; ";
    return (separator == ',' || separator == ';') && !span_contains(line, "\"") &&
           span_contains(line, spaced) && !strstr(body->header->str, spaced) &&
           body->header->len > 0 && body->follows_gap &&
           span_contains(cell_at(body->cells, 0), " ");
}

static void read_row(BodyParser *body, Span line)
{
    TableBuilder *builder = body->builder;
    const Span weight = cell_at(body->cells, builder_column(builder, builder->chosen)->cell);
    WrittenNumber number;
    const bool is_prose = is_sentence(body, line);
    if (!is_prose && body->cells->items->len > builder->layout.width) {
        const char separator[] = {builder->layout.dialect.separator, '\0'};
        reader_fail(builder->reader,
                    "this row has %u cells, but the table has %zu columns; %s a name or a number "
                    "that has “%s” in it",
                    body->cells->items->len, builder->layout.width,
                    separator[0] == SEPARATOR_MARKDOWN ? "escape" : "quote",
                    separator[0] == '\t' ? "\\t" : separator);
    } else if (!is_prose && (written_number_parse(weight, &number) || cell_is_missing(weight)) &&
               add_row(body)) {
        reader_use_line(builder->reader);
        reader_skip_lines(builder->reader, body->prose);
        reader_skip_lines(builder->reader, body->data_like);
        body->prose = body->data_like = (LineSet){0};
    } else {
        reader_skip_line(builder->reader);
    }
}

/* Reads on to the quote that closes a cell. */
static LineShape join_lines(const BodyParser *body, Span *line)
{
    Reader *reader = body->builder->reader;
    const size_t first_line = reader->line;
    GString *joined = g_string_truncate(body->joined, 0);
    span_append(joined, *line);
    Span next = {0};
    while (reader->line - first_line < MAX_LINES_IN_A_ROW && joined->len < LIMIT_NAME_BYTES &&
           reader_next_line(reader, &next)) {
        reader_ignore_line(reader);
        span_append(g_string_append_c(joined, ' '), next);
        *line = span_of_string(joined);
        const LineShape shape = line_shape(body->cells, *line, &body->builder->layout.dialect);
        if (!body->cells->is_unclosed)
            return shape;
    }
    reader->line = first_line;
    reader_fail(reader, "a quoted cell is never closed; close it, or remove its quote");
    *line = SPAN("");
    return SHAPE_NOTHING;
}

/* A row that lost its separator or its numbers, as when a file is cut. */
static bool is_damaged_row(const BodyParser *body, Span line, LineShape shape)
{
    Span last = {0};
    if (body->follows_gap || !take_last_word(&line, &last) || span_ends_with(last, "..."))
        return false;
    return shape == SHAPE_WORDS || line.length == 0 || is_digit(last.data[0]);
}

/* After a gap it starts another table, which the first one's title does not describe. */
static void repeat_header(BodyParser *body)
{
    Profile *profile = body->builder->reader->profile;
    body->second_header = 0;
    body->prose = body->data_like = (LineSet){0};
    if (body->follows_gap) {
        g_clear_pointer(&profile->input->title, g_free);
        const bool adds =
            builder_column(body->builder, body->builder->chosen)->combination == COMBINE_SUM;
        input_note(profile->input, NOTE_LIMIT, 0, "Tables with the same header are %s.",
                   adds ? "added up" : "taken for repeated runs");
    }
}

static void read_other(BodyParser *body, Span line, LineShape shape)
{
    Reader *reader = body->builder->reader;
    if (shape == SHAPE_NOTHING || is_pprof_total_line(line) ||
        builder_take_total_line(body->builder, line) || span_starts_with(line, "#") ||
        span_starts_with(line, "(pprof)") || looks_like_run_heading(line))
        return;
    if (shape == SHAPE_WORDS && body->follows_gap)
        body->second_header = reader->line;
    /* A database's client ends a table with `(2 rows)`. */
    const bool is_data = looks_like_data(line) && !span_ends_with(line, " rows)");
    if (is_damaged_row(body, line, shape))
        reader_skip_line(reader);
    else
        line_set_add(is_data ? &body->data_like : &body->prose, (LineSet){1, reader->line});
}

/* A row may lack its last cells. But where the longest lines do, and the next line has just the
 * missing ones, the row was wrapped, and its pieces look like rows. */
static void check_wrapping(BodyParser *body, Span line)
{
    enum { MIN_WRAP_BYTES = 60 };
    const TableLayout *layout = &body->builder->layout;
    const size_t cells = body->cells->items->len;
    Reader *reader = body->builder->reader;
    if (body->wrapped_separators > 0 && cells > 1 &&
        body->wrapped_separators + cells == layout->width &&
        layout->dialect.separator != SEPARATOR_BLANKS) {
        input_note(reader->input, NOTE_DAMAGE, reader->line,
                   "Long lines seem to be wrapped, so pieces of rows are read as rows; save the "
                   "table without wrapping.");
    }
    body->longest_line = MAX(body->longest_line, line.length);
    const bool may_go_on = line.length >= MAX(body->longest_line, MIN_WRAP_BYTES) && cells > 1 &&
                           cells < layout->width;
    body->wrapped_separators = may_go_on ? body->wrapped_separators + cells - 1 : 0;
}

/* False at the first row of another table. */
static bool read_line(BodyParser *body, Span line)
{
    TableBuilder *builder = body->builder;
    LineShape shape = line_shape(body->cells, line, &builder->layout.dialect);
    if (body->cells->is_unclosed)
        shape = join_lines(body, &line);
    if (body->header->len > 0 && span_is(line, body->header->str)) {
        /* Each `top` of a pprof session lists the same profile. */
        if (builder->is_pprof) {
            body->second_header = builder->reader->line;
            return false;
        }
        repeat_header(body);
        return true;
    }
    if (shape == SHAPE_ROW && body->second_header > 0)
        return false;
    check_wrapping(body, line);
    if (shape == SHAPE_ROW)
        read_row(body, line);
    else
        read_other(body, line, shape);
    if (!line_is_rule(line))
        body->follows_gap = shape <= SHAPE_PROSE || (shape == SHAPE_WORDS && body->follows_gap);
    return true;
}

static void read_body(TableBuilder *builder, RequestTally *requests)
{
    Reader *reader = builder->reader;
    const Span heading_line = builder->layout.header;
    g_autoptr(GString) header = g_string_new_len(heading_line.data, (gssize)heading_line.length);
    g_autoptr(GString) joined = g_string_new(NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(Symbols) metrics = symbols_new();
    g_auto(Cells) cells;
    cells_init(&cells);
    BodyParser body = {
        builder, &cells, header, key, metrics, .joined = joined, .requests = requests};
    reader_skip_lines(reader, builder->layout.doubtful);
    for (Span line; reader_next_line(reader, &line);) {
        /* Whether text is data may only show further down, but the reader warns of two runs. */
        if (!looks_like_run_heading(line))
            reader_ignore_line(reader);
        if (reader->line > builder->layout.lines_before_body && !read_line(&body, line)) {
            input_note(reader->input, NOTE_DAMAGE, body.second_header,
                       "Only the first table was read.");
            return;
        }
    }
    reader_skip_lines(reader, body.data_like);
}

static void read_table(Reader *reader)
{
    const bool is_named = reader->options->format != NULL;
    const TableLayout layout = table_layout_find(reader_head(reader), is_named);
    if (layout.score == SNIFF_NO && !is_named) {
        reader_fail(reader,
                    "has a table's header, but too few rows with both a name and a number; "
                    "for numbers as names or ragged blanks between columns, say --from table");
        return;
    }
    if (layout.rows == 0) {
        reader_fail(reader, "has no rows with a name and a number; separate the columns with "
                            "commas, semicolons, tabs or |");
        return;
    }
    if (layout.width > LIMIT_METRICS) {
        reader_fail(reader, "there are more columns than the limit of 10,000");
        return;
    }
    g_auto(TableBuilder) builder;
    builder_init(&builder, reader, layout);
    RequestTally tally = request_tally_of(builder.producer, &builder.survey);
    read_body(&builder, &tally);
    note_failed_requests(reader->input, tally.failed, tally.requests);
    if (!reader_failed(reader))
        builder_finish(&builder);
}

const Format table_format = {
    .name = "table",
    .summary = "Markdown, CSV, TSV or aligned columns of names and numbers",
    .sniff = sniff_table,
    .read = read_table,
};
