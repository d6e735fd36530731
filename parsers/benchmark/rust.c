/* What `cargo bench` prints: criterion's intervals, where a long name stands on the line before,
 * and libtest's medians. Each benchmark runs in one process.
 *
 *     grind/10                time:   [98.812 µs 99.240 µs 99.731 µs]
 *                             thrpt:  [1.2240 GiB/s 1.2301 GiB/s 1.2354 GiB/s]
 *     test sift ... bench:      10,301.66 ns/iter (+/- 487.84) = 497 MB/s
 */
#include "parsers/benchmark/benchmark.h"
#include "parsers/benchmark/criterion.h"
#include "parsers/benchmark/lines.h"
#include "parsers/benchmark/parameters.h"

#include <math.h>

#define TIME "time"
#define THROUGHPUT "thrpt"

typedef struct {
    Reader *reader;
    Results *results;
    GString *program;   /* the scope of the benchmarks */
    GString *previous;  /* the last line that may be a name */
    size_t row;         /* of the last time; or NO_ROW */
    GHashTable *scopes; /* from the name of a program with its hash to its scope */
    GHashTable *seen;   /* those scopes */
} RustParser;

static size_t row_of(RustParser *parser, Span name)
{
    parser->row = results_row(
        parser->results, (BenchmarkId){.name = name, .scope = span_of_string(parser->program)});
    results_add_path_parameters(parser->results, parser->row, name, name);
    g_string_truncate(parser->previous, 0);
    return parser->row;
}

static bool take_number(Span *text, double *value)
{
    Span word = {0};
    *value = take_word(text, &word) ? written_bare_number(word, MARK_POINT) : (double)NAN;
    return *value >= 0;
}

/* Each of the three numbers has the unit that suits it, so this gives them one. */
static bool take_amount(Span *text, Measure *measure)
{
    if (!take_number(text, &measure->value) || !take_word(text, &measure->unit))
        return false;
    const char *unit = span_is(measure->unit, "ps") ? NULL : parse_unit(measure->unit);
    if (!unit || unit_seconds(unit) > 0) {
        measure->value *= unit ? unit_factor(unit, UNIT_NANOSECONDS) : 1e-3;
        measure->unit = SPAN(UNIT_NANOSECONDS);
    } else if (unit_factor(unit, "bytes/s") > 0) {
        measure->value *= unit_factor(unit, "bytes/s");
        measure->unit = SPAN("bytes/s");
    } else if (span_ends_with(measure->unit, "elem/s") || span_ends_with(measure->unit, "b/s")) {
        measure->value *= take_prefix(&measure->unit, "K")   ? 1e3
                          : take_prefix(&measure->unit, "M") ? 1e6
                          : take_prefix(&measure->unit, "G") ? 1e9
                                                             : 1;
    }
    return true;
}

typedef struct {
    Span before;
    Measure low;
    Measure estimate;
    Measure high;
} ConfidenceInterval;

static bool parse_interval(Span line, const char *label, ConfidenceInterval *interval)
{
    const char *start = span_find(line, label);
    if (!start)
        return false;
    interval->before = span_trim(span_between(line.data, start));
    line = span_trim_start(span_from(line, start + strlen(label)));
    return take_prefix(&line, "[") && take_suffix(&line, "]") &&
           take_amount(&line, &interval->low) && take_amount(&line, &interval->estimate) &&
           take_amount(&line, &interval->high) && line.length == 0 &&
           span_equals(interval->low.unit, interval->estimate.unit) &&
           span_equals(interval->high.unit, interval->estimate.unit);
}

/* By default it is a 95% interval. */
static void add_interval(Results *results, size_t row, Span column, ConfidenceInterval interval)
{
    criterion_add(results, row, (Measure){column, interval.estimate.unit, interval.estimate.value},
                  (interval.high.value - interval.low.value) / 2 / 1.96);
}

typedef struct {
    Span name;
    double median;
    double range;
    double megabytes; /* a second, or NAN */
} Bench;

static bool parse_bench(Span line, Bench *bench)
{
    const char *dots = span_find(line, " ... ");
    if (!dots || !take_prefix(&line, "test ") || dots < line.data)
        return false;
    bench->name = span_trim(span_between(line.data, dots));
    line = span_from(line, dots);
    Span range = {0};
    if (!take_through(&line, "bench:") || !take_number(&line, &bench->median) ||
        !take_prefix(&line, " ns/iter (+/- ") || !take_field(&line, ')', &range) || !line.data)
        return false;
    if (!take_prefix(&line, " = ") || !take_number(&line, &bench->megabytes))
        bench->megabytes = NAN;
    return take_number(&range, &bench->range);
}

static void add_bench(RustParser *parser, Bench bench)
{
    /* `+/-` is the range of the samples less the outer 5% at each end, in standard deviations. */
    const double range_width = 3.29;
    const size_t row = row_of(parser, bench.name);
    const Measure measures[] = {{SPAN(TIME), SPAN(UNIT_NANOSECONDS), bench.median},
                                {SPAN(THROUGHPUT), SPAN("MB/s"), bench.megabytes}};
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        Measure measure = measures[i];
        results_add(parser->results, row, measure);
        measure.value *= bench.range / range_width / bench.median;
        results_state_spread(parser->results, row, measure, 0);
    }
}

static bool is_result(Span line)
{
    ConfidenceInterval interval;
    Bench bench;
    return parse_interval(line, TIME ":", &interval) || parse_bench(line, &bench);
}

static bool has_rust_results(Span head)
{
    return has_line_with(head, TIME ":  ", is_result) ||
           has_line_with(head, "/iter (+/-", is_result);
}

/* `Running benches/mill.rs (target/release/deps/mill-5e1f0c2a)`. Two crates of a workspace may each
 * have a `mill`. Their hashes tell them apart, but depend on the checkout, and so are not shown. */
static void read_program(RustParser *parser, Span line)
{
    const char *slash = span_find_last(line, span_contains(line, "\\") ? '\\' : '/');
    const Span file = slash ? span_from(line, slash + 1) : SPAN("");
    const char *hash = span_find_last(file, '-');
    if (!hash)
        return;
    g_autofree char *key = span_copy(file);
    const char *scope = g_hash_table_lookup(parser->scopes, key);
    if (!scope) {
        char *name =
            g_string_free(distinct_name(parser->seen, span_between(file.data, hash)), false);
        g_hash_table_insert(parser->scopes, g_steal_pointer(&key), name);
        scope = name;
    }
    g_string_append(g_string_assign(parser->program, scope), "::");
}

static void read_other_line(RustParser *parser, Span line)
{
    Span name = line;
    const bool is_test = take_prefix(&name, "test ");
    if (is_test && take_suffix(&name, " ... FAILED"))
        results_note_failure(parser->results, span_trim(name));
    else if (span_starts_with(line, "error: bench failed") ||
             span_starts_with(line, "test result: FAILED") ||
             (span_starts_with(line, "thread 'main'") && span_contains(line, " panicked at ")))
        results_note_failure(parser->results, SPAN(""));
    if (span_starts_with(line, "Running "))
        read_program(parser, line);
    /* The change since criterion's last run has the same labels, and is in percent. */
    const bool is_damaged = span_contains(line, "bench: ") || span_contains(line, "/iter") ||
                            (span_contains(line, TIME ":   ") && !span_contains(line, "%"));
    if (is_damaged) {
        reader_skip_line(parser->reader);
        parser->row = NO_ROW;
    } else {
        results_pass_line(parser->results, line);
    }
    if (line.length > 0)
        span_assign(parser->previous, line);
}

static void read_line(RustParser *parser, Span line)
{
    ConfidenceInterval interval;
    Bench bench;
    if (parse_interval(line, TIME ":", &interval) &&
        (interval.before.length > 0 || parser->previous->len > 0)) {
        const Span name =
            interval.before.length > 0 ? interval.before : span_of_string(parser->previous);
        add_interval(parser->results, row_of(parser, name), SPAN(TIME), interval);
    } else if (parse_interval(line, THROUGHPUT ":", &interval) && parser->row != NO_ROW) {
        add_interval(parser->results, parser->row, SPAN(THROUGHPUT), interval);
    } else if (parse_bench(line, &bench)) {
        add_bench(parser, bench);
    } else {
        read_other_line(parser, line);
        return;
    }
    reader_use_line(parser->reader);
}

static void read_rust_text(Reader *reader, Results *results)
{
    g_autoptr(GString) program = g_string_new(NULL);
    g_autoptr(GString) previous = g_string_new(NULL);
    g_autoptr(GHashTable) scopes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    RustParser parser = {reader, results, program, previous, NO_ROW, scopes, seen};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&parser, span_trim_start(line));
}

const BenchmarkForm rust_text = {.is_in = has_rust_results, .read = read_rust_text};

/* criterion's `raw.csv`, which has each sample. */
static bool is_samples_header(Span line)
{
    return span_starts_with(line, "group,function,value,") &&
           span_ends_with(line, ",iteration_count");
}

static bool has_samples_header(Span head)
{
    return has_line_with(head, "group,function,", is_samples_header);
}

/* False if it is damaged. `samples` has a row for each row of the results. */
static bool read_sample(Results *results, const HeadedCells *table, Table *samples)
{
    enum { NAME_CELLS = 3 };
    const size_t width = table->header.items->len;
    const bool has_unit = span_is(cell_at(&table->header, width - 2), "unit");
    const double time = written_ungrouped_number(cell_at(&table->row, width - (has_unit ? 3 : 2))) /
                        written_ungrouped_number(cell_at(&table->row, width - 1));
    if (table->row.items->len != width || !(time >= 0) || isinf(time) ||
        (has_unit && !span_is(cell_at(&table->row, width - 2), UNIT_NANOSECONDS)))
        return false;
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t i = 0; i < NAME_CELLS; i++) {
        if (cell_at(&table->row, i).length > 0)
            span_append(g_string_append(name, name->len > 0 ? "/" : ""), cell_at(&table->row, i));
    }
    const size_t row = results_row(results, (BenchmarkId){.name = span_of_string(name)});
    results_add_path_parameters(results, row, span_of_string(name), span_of_string(name));
    results_add_duration(results, row, time / 1e9);
    table_add_run(samples, table_row(samples, (SymbolId)row), 0, time);
    return true;
}

static void read_criterion_csv(Reader *reader, Results *results)
{
    g_autoptr(Table) samples = table_new();
    table_column(samples, TIME);
    g_auto(HeadedCells) table;
    headed_cells_init(&table);
    for (Span line; reader_next_line(reader, &line);) {
        if (is_samples_header(span_trim_start(line))) {
            headed_cells_set_header(&table, line);
            reader_ignore_line(reader);
        } else if (headed_cells_cut(&table, line) > 0 && read_sample(results, &table, samples)) {
            reader_use_line(reader);
        }
    }
    for (guint row = 0; row < samples->rows->len; row++) {
        const Spread spread = table_spread(samples, row, 0);
        Measure time = {SPAN(TIME), SPAN(UNIT_NANOSECONDS), table_value(samples, row, 0)};
        results_add(results, row, time);
        time.value = deviation_of_iteration(spread.deviation / sqrt(spread.runs), spread.runs);
        results_state_spread(results, row, time, 0);
    }
}

const BenchmarkForm criterion_csv = {.is_in = has_samples_header, .read = read_criterion_csv};
