/* What `go test -bench` prints: for each run a name, a count of iterations, and pairs of a value
 * and its unit. Lines of `key: value` describe the runs after them.
 *
 *     pkg: example.com/shop
 *     BenchmarkPrice/small-8    3790    6586 ns/op    517 B/op    99 allocs/op
 */
#include "model/text.h"
#include "parsers/benchmark/benchmark.h"

#define PREFIX "Benchmark"

typedef struct {
    Reader *reader;
    Symbols *benchmarks; /* each with its package as its module */
    Table *runs;         /* of those */
    GString *package;
    /* A benchmark that prints parts its name from its results, which then stand alone. */
    GString *waiting_name;
    size_t waiting_line;
} GoParser;

/* As for Go itself, `Benchmarking` is not one. */
static bool take_name(Span *line, Span *name)
{
    Span rest = *line;
    if (!take_word(&rest, name) || !span_starts_with(*name, PREFIX) ||
        (name->length > strlen(PREFIX) && g_ascii_islower(name->data[strlen(PREFIX)])))
        return false;
    *line = rest;
    return true;
}

static bool take_measure(Span *text, double *value, Span *unit)
{
    Span number = {0};
    return take_word(text, &number) && parse_number(number, value) && take_word(text, unit) &&
           !is_digit(unit->data[0]);
}

/* Takes the count of iterations, if nothing but measures follow it. One of those is for each
 * operation, unless the benchmark has replaced it with a rate. */
static bool take_iterations(Span *text)
{
    Span rest = *text;
    Span word = {0};
    if (!take_word(&rest, &word) || !span_is_digits(word))
        return false;
    const Span measures = rest;
    double value = 0;
    do {
        if (!take_measure(&rest, &value, &word))
            return false;
    } while (rest.length > 0);
    if (!span_contains(measures, "/op") && !span_contains(measures, "/s"))
        return false;
    *text = measures;
    return true;
}

Sniff go_bench_sniff(Span head)
{
    if (!span_contains(head, PREFIX))
        return SNIFF_NO;
    bool has_name = false;
    for (Span line, name; take_line(&head, &line);) {
        has_name |= take_name(&line, &name);
        if (has_name && take_iterations(&line))
            return SNIFF_CERTAIN;
    }
    return SNIFF_NO;
}

static void add_run(GoParser *parser, Span name, Span measures)
{
    const Frame benchmark = {.name = name, .module = span_of_string(parser->package)};
    const size_t row =
        table_row(parser->runs, symbols_intern_frame(parser->benchmarks, &benchmark));
    double value = 0;
    for (Span unit; take_measure(&measures, &value, &unit);) {
        g_autofree char *metric = text_clean(span_head(unit, 100));
        table_add_run(parser->runs, row, table_column(parser->runs, metric), value);
    }
    reader_fail_at_limit(parser->reader, parser->runs->exceeded);
    reader_fail_at_limit(parser->reader, parser->benchmarks->exceeded);
    reader_use_line(parser->reader);
}

static void give_up_waiting(GoParser *parser)
{
    if (parser->waiting_name->len > 0)
        reader_skip_lines(parser->reader, (LineSet){1, parser->waiting_line});
    g_string_truncate(parser->waiting_name, 0);
}

static void read_named_line(GoParser *parser, Span name, Span rest)
{
    if (take_iterations(&rest)) {
        give_up_waiting(parser);
        add_run(parser, name, rest);
        return;
    }
    reader_ignore_line(parser->reader);
    /* With -v, a name alone announces its benchmark. */
    if (rest.length == 0 || span_contains(rest, "--- SKIP") || span_contains(rest, "--- FAIL"))
        return;
    give_up_waiting(parser);
    span_append(parser->waiting_name, name);
    parser->waiting_line = parser->reader->line;
}

static bool read_description(GoParser *parser, Span line)
{
    static const char *const labels[][2] = {
        {"goos: ", "System"}, {"goarch: ", "Architecture"}, {"cpu: ", "CPU"}};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (take_prefix(&line, labels[i][0])) {
            profile_add_fact(parser->reader->profile, labels[i][1], line);
            return true;
        }
    }
    if (!take_prefix(&line, "pkg: "))
        return false;
    span_assign(parser->package, span_head(line, 1000));
    return true;
}

/* Tests and benchmarks may print anything, so only a line with a measure may be a damaged run. */
static bool is_program_output(Span line)
{
    return span_contains(line, "_test.go:") ||
           !(span_ends_with(line, "/op") || span_contains(line, "/op\t") ||
             span_contains(line, "/op "));
}

static void read_line(GoParser *parser, Span line)
{
    Reader *reader = parser->reader;
    if (span_contains(line, "--- FAIL") || span_starts_with(line, "panic: ")) {
        profile_note(reader->profile, NOTE_DAMAGE, reader->line,
                     "A test or a benchmark failed, so results may be missing.");
    }
    Span name = {0};
    if (take_name(&line, &name)) {
        read_named_line(parser, name, line);
    } else if (take_iterations(&line)) {
        if (parser->waiting_name->len > 0)
            add_run(parser, span_of_string(parser->waiting_name), line);
        else
            reader_skip_line(reader);
        g_string_truncate(parser->waiting_name, 0);
    } else if (read_description(parser, line) || is_program_output(line)) {
        reader_ignore_line(reader);
    }
}

/* A name that several packages have is given with its package. */
static void name_rows(const GoParser *parser)
{
    const Symbols *benchmarks = parser->benchmarks;
    g_autofree bool *is_shared = g_new0(bool, benchmarks->count);
    for (SymbolId id = 0; id < benchmarks->count; id++)
        is_shared[benchmarks->items[id].namesake] |= benchmarks->items[id].namesake != id;
    for (size_t row = 0; row < parser->runs->rows->len; row++) {
        const Symbol *benchmark = &benchmarks->items[table_row_at(parser->runs, row)->name];
        g_autofree char *name = is_shared[benchmark->namesake] && benchmark->module
                                    ? g_strconcat(benchmark->module, ".", benchmark->name, NULL)
                                    : g_strdup(benchmark->name);
        table_add_row(parser->reader->profile->table,
                      reader_row_name(parser->reader, span_of(name)), parser->runs, row);
    }
}

/* `ns/op` is in ns, so that it is shown in the unit that suits it, and converts. */
static const char *unit_of(const char *metric)
{
    Span unit = span_of(metric);
    take_suffix(&unit, "/op");
    return parse_unit(span_is(unit, "B") ? SPAN(UNIT_BYTES) : unit);
}

void go_bench_read(Reader *reader)
{
    g_autoptr(Symbols) benchmarks = symbols_new();
    g_autoptr(Table) runs = table_new();
    g_autoptr(GString) package = g_string_new(NULL);
    g_autoptr(GString) waiting_name = g_string_new(NULL);
    GoParser parser = {reader, benchmarks, runs, package, waiting_name, 0};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&parser, span_trim_start(line));
    give_up_waiting(&parser);
    if (reader_failed(reader))
        return;
    for (guint column = 0; column < runs->columns->len; column++)
        benchmark_column(reader, runs->columns->pdata[column],
                         unit_of(runs->columns->pdata[column]));
    name_rows(&parser);
}
