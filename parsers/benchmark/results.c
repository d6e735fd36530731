#include "parsers/benchmark/results.h"

#include "model/text.h"
#include "parsers/benchmark/row_list.h"
#include "parsers/common/non_profile.h"
#include "parsers/tables/headings.h"

#include <math.h>

enum { MAX_COLUMNS = 1000, MAX_COLUMN_BYTES = 100, MAX_HEADING_BYTES = 60, MAX_NAMED_FAILURES = 3 };

typedef struct {
    size_t row;
    size_t column;
    Spread spread;
} StatedSpread;

struct Results {
    Reader *reader;
    RowList *rows;
    Table *cells;    /* a row's name is its place in `rows` */
    size_t added;    /* how many values went into those */
    GArray *spreads; /* StatedSpread */
    Distributions *durations;
    const char *preferred;
    unsigned failures;
    GString *heading;      /* of the current results */
    GString *next_heading; /* of the next table */
};

Results *results_new(Reader *reader)
{
    Results *results = g_new(Results, 1);
    *results = (Results){
        .reader = reader,
        .rows = row_list_new(),
        .cells = table_new(),
        .spreads = g_array_new(false, false, sizeof(StatedSpread)),
        .durations = distributions_new(UNIT_SECONDS, false),
        .heading = g_string_new(NULL),
        .next_heading = g_string_new(NULL),
    };
    return results;
}

void results_free(Results *results)
{
    g_string_free(results->next_heading, true);
    g_string_free(results->heading, true);
    distributions_free(results->durations);
    g_array_unref(results->spreads);
    table_free(results->cells);
    row_list_free(results->rows);
    g_free(results);
}

size_t results_row(Results *results, BenchmarkId id)
{
    g_autoptr(GString) settings = span_append(g_string_new(NULL), id.settings);
    if (results->heading->len > 0)
        settings_append(settings, SPAN(""), span_of_string(results->heading));
    id.settings = span_of_string(settings);
    return table_row(results->cells, row_list_add(results->rows, id, results->reader));
}

void results_add_parameter(Results *results, size_t row, Span name, Span value, Span curve)
{
    row_list_add_parameter(results->rows, row, name, value, curve);
}

static size_t column_named(Results *results, const char *name, const char *unit)
{
    const size_t known = table_find_column(results->cells, name);
    if (known != NO_COLUMN)
        return known;
    if (results->cells->columns->len >= MAX_COLUMNS) {
        reader_fail(results->reader, "the benchmarks have more metrics than the limit of 1,000");
        return 0;
    }
    Metric metric = {.unit = unit, .kind = METRIC_READING};
    if (!g_str_equal(unit, UNIT_UNKNOWN))
        metric_set_unit(&metric, unit);
    metric_name_column(&metric, name);
    return table_column_like(results->cells, metric);
}

/* Converts `measure` to the unit of its column. One that does not convert gets another column. */
static size_t column_of(Results *results, Measure *measure)
{
    const char *unit = parse_unit(span_is(measure->unit, "B") ? SPAN(UNIT_BYTES)
                                  : measure->unit.length == 0 ? SPAN(UNIT_UNKNOWN)
                                                              : measure->unit);
    g_autofree char *name = text_clean(span_head(measure->column, MAX_COLUMN_BYTES));
    size_t column = column_named(results, name, unit);
    if (unit_factor(unit, table_metric(results->cells, column)->unit) == 0) {
        g_autofree char *with_unit = g_strdup_printf("%s (%s)", name, unit);
        column = column_named(results, with_unit, unit);
    }
    measure->value *= unit_factor(unit, table_metric(results->cells, column)->unit);
    return column;
}

void results_add(Results *results, size_t row, Measure measure)
{
    /* A column has a cell for each row before its last value. With a unit of its own for each
     * benchmark, memory would grow with the square of the input. */
    enum { FREE_CELLS = 1 << 20, MAX_CELLS_FOR_A_VALUE = 4 };
    if (!isfinite(measure.value) || reader_failed(results->reader))
        return;
    const size_t column = column_of(results, &measure);
    table_add_run(results->cells, row, column, measure.value);
    reader_fail_at_limit(results->reader, results->cells->exceeded);
    if (results->cells->cell_count > FREE_CELLS + MAX_CELLS_FOR_A_VALUE * ++results->added)
        reader_fail(results->reader,
                    "too many benchmarks have metrics of their own; split the file");
}

void results_state_spread(Results *results, size_t row, Measure deviation, double runs)
{
    if (!(deviation.value >= 0) || isinf(deviation.value) || reader_failed(results->reader))
        return;
    const size_t column = column_of(results, &deviation);
    const StatedSpread stated = {row, column, {deviation.value, runs >= 2 ? runs : 0}};
    g_array_append_val(results->spreads, stated);
}

/* Thousands of iterations of a microsecond each differ far more than processes do, so they count as
 * ten longer ones. */
double deviation_of_iteration(double standard_error, double count)
{
    enum { MAX_COUNTED = 10 };
    return standard_error * sqrt(fmin(count, MAX_COUNTED));
}

void results_add_duration(Results *results, size_t row, double seconds)
{
    if (results->reader->options->keeps_durations && seconds >= 0)
        distribution_add_value(distributions_series(results->durations, (SymbolId)row)->values,
                               seconds, 1);
}

void results_prefer(Results *results, const char *column)
{
    results->preferred = column;
}

void results_set_better(Results *results, Span column, Better better)
{
    g_autofree char *name = text_clean(span_head(column, MAX_COLUMN_BYTES));
    const size_t index = table_find_column(results->cells, name);
    if (index != NO_COLUMN)
        table_metric(results->cells, index)->better = better;
}

void results_note_failure(Results *results, Span name)
{
    Reader *reader = results->reader;
    reader->input->has_failed_runs = true;
    if (name.length == 0 && results->failures == 0) {
        input_note(reader->input, NOTE_DAMAGE, reader->line,
                   "A test or a benchmark failed, so results may be missing.");
    } else if (name.length > 0 && results->failures < MAX_NAMED_FAILURES) {
        input_note(reader->input, NOTE_DAMAGE, reader->line, "“%.*s” failed.",
                   SPAN_ARGS(span_head(name, 200)));
    }
    results->failures++;
}

/* `clang -O3:`, `## Arm` or `$ ./new`, but not `Run 2`, which announces a repetition. */
static Span heading_in(Span line)
{
    const bool is_marked = strchr("#=*$", line.data[0]) || span_ends_with(line, ":");
    const bool is_one_word = !span_contains(line, " ") && g_ascii_isalpha(line.data[0]);
    if (line.length > MAX_HEADING_BYTES || !(is_marked || is_one_word) ||
        looks_like_log_entry(line) || heading_has(line, HEADINGS_OF_RUNS))
        return SPAN("");
    while (line.length > 0 && strchr("#=*$ ", line.data[0]))
        line = span_after(line, 1);
    while (line.length > 0 && strchr("#=*: ", span_end(line)[-1]))
        line.length--;
    return line;
}

void results_pass_line(Results *results, Span line)
{
    reader_ignore_line(results->reader);
    line = span_trim(line);
    if (line.length == 0)
        return;
    if (span_contains(line, "Segmentation fault") || span_ends_with(line, "(core dumped)") ||
        span_starts_with(line, "terminate called") || span_is(line, "Killed"))
        results_note_failure(results, SPAN(""));
    span_assign(results->next_heading, heading_in(line));
    if (looks_like_run_heading(line))
        results_start_table(results);
}

void results_start_table(Results *results)
{
    if (results->next_heading->len > 0)
        span_assign(results->heading, span_of_string(results->next_heading));
}

static void choose_column(const Results *results)
{
    Reader *reader = results->reader;
    Table *table = reader->profile->table;
    if (results->preferred && table_find_column(table, results->preferred) != NO_COLUMN) {
        reader_prefer_metric(reader, span_of(results->preferred));
        reader_offer_metric(reader, span_of(results->preferred));
    }
    for (guint column = 0; column < table->columns->len; column++) {
        if (reader_offer_metric(reader, span_of(table_metric(table, column)->name))) {
            table->chosen = column;
            reader->profile->metric = *table_metric(table, column);
        }
    }
}

/* A row with no value in the chosen column is never compared, and so would pass every gate. */
static void warn_of_rows_without_value(const Profile *profile)
{
    const Table *table = profile->table;
    for (size_t row = 0; row < table->rows->len; row++) {
        if (isnan(table_value(table, row, table->chosen))) {
            input_note(profile->input, NOTE_DAMAGE, 0,
                       "Some benchmarks have no “%s”, such as “%s”.", profile->metric.name,
                       profile_symbol(profile, table_row_at(table, row)->name)->name);
            return;
        }
    }
}

static void copy_cells(const Results *results, Table *table)
{
    const Table *cells = results->cells;
    for (guint column = 0; column < cells->columns->len; column++) {
        const guint filled = ((const GArray *)cells->cells->pdata[column])->len;
        for (guint row = 0; row < filled; row++) {
            table_add(table, row, column, table_value(cells, row, column));
            if (table_spread(cells, row, column).runs > 1)
                table_set_spread(table, row, column, table_spread(cells, row, column));
        }
    }
    for (guint i = 0; i < results->spreads->len; i++) {
        const StatedSpread stated = g_array_index(results->spreads, StatedSpread, i);
        if (table_spread(cells, stated.row, stated.column).runs == 1)
            table_set_spread(table, stated.row, stated.column, stated.spread);
    }
}

static void copy_durations(const Results *results, Profile *profile)
{
    if (results->durations->series->len == 0 || unit_seconds(profile->metric.unit) == 0)
        return;
    g_autofree SymbolId *names = g_new(SymbolId, profile->table->rows->len);
    for (guint row = 0; row < profile->table->rows->len; row++)
        names[row] = table_row_at(profile->table, row)->name;
    profile->distributions = distributions_copy(results->durations, UNIT_SECONDS, names);
}

void results_finish(Results *results)
{
    Reader *reader = results->reader;
    Profile *profile = reader->profile;
    reader->line = 0;
    if (results->added == 0 && results->failures > 0)
        reader_fail(reader,
                    "has no results, since the benchmarks failed; mend them, and run again");
    if (reader_failed(reader) || results->added == 0)
        return;
    profile->table = table_new_like(results->cells);
    profile->table->has_derived_spreads = true;
    row_list_finish(results->rows, reader);
    if (reader_failed(reader))
        return;
    copy_cells(results, profile->table);
    choose_column(results);
    copy_durations(results, profile);
    if (!reader->options->metric)
        warn_of_rows_without_value(profile);
}
