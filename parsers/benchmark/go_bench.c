/* What `go test -bench` prints: for each run a name, a count of iterations, and pairs of a value
 * and its unit. Lines of `key: value` describe the runs after them.
 *
 *     pkg: example.com/shop
 *     BenchmarkPrice/small-8    3790    6586 ns/op    517 B/op    99 allocs/op
 */
#include "parsers/benchmark/benchmark.h"
#include "parsers/benchmark/parameters.h"
#include "parsers/common/non_profile.h"

#include <math.h>

#define PREFIX "Benchmark"

typedef struct {
    Reader *reader;
    Results *results;
    GString *package;
    GString *settings;
    GString *directions; /* the lines that say which way a unit is better */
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

/* `ns/op` is in ns, so that it is shown in the unit that suits it, and converts. */
static bool take_measure(Span *text, Measure *measure)
{
    static const char *const not_finite[] = {"+Inf", "-Inf", "Inf", "NaN", NULL};
    Span number = {0};
    if (!take_word(text, &number) || !take_word(text, &measure->column))
        return false;
    measure->value = parse_signed_number(number);
    measure->unit = measure->column;
    take_suffix(&measure->unit, "/op");
    return (!isnan(measure->value) || span_is_any(number, not_finite)) &&
           isnan(parse_signed_number(measure->column));
}

/* Takes the count of iterations, if nothing but whole measures follow it. */
static bool take_iterations(Span *text)
{
    Span rest = *text;
    Span word = {0};
    if (!take_word(&rest, &word) || !span_is_digits(word))
        return false;
    const Span measures = rest;
    Measure last;
    do {
        if (!take_measure(&rest, &last))
            return false;
    } while (rest.length > 0);
    if (span_ends_with(measures, "/") || span_ends_with(measures, "/o"))
        return false;
    *text = measures;
    return true;
}

/* Without them, `3 of 4 done` would be a result. */
static bool has_usual_units(Span measures)
{
    return span_contains(measures, "/op") || span_contains(measures, "/s");
}

static bool has_go_results(Span head)
{
    if (!span_contains(head, PREFIX))
        return false;
    const bool is_announced = span_contains(head, "goos: ");
    bool has_name = false;
    for (Span line, name; take_line(&head, &line);) {
        has_name |= take_name(&line, &name);
        if (has_name && take_iterations(&line) && (is_announced || has_usual_units(line)))
            return true;
    }
    return false;
}

static void add_run(GoParser *parser, Span name, Span measures)
{
    /* A name ends in the number of CPUs, unless that is 1. */
    const char *dash = span_find_last(name, '-');
    const bool has_cpus = dash && span_is_digits(span_from(name, dash + 1));
    const Span key = has_cpus ? span_between(name.data, dash) : name;
    const size_t row =
        results_row(parser->results, (BenchmarkId){name, span_of_string(parser->package),
                                                   span_of_string(parser->settings), key.length});
    results_add_path_parameters(parser->results, row, name, key);
    results_add_parameter(parser->results, row, SPAN("GOMAXPROCS"),
                          has_cpus ? span_from(name, dash + 1) : SPAN("1"), key);
    for (Measure measure; take_measure(&measures, &measure);)
        results_add(parser->results, row, measure);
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
    /* Results stand after a tab and blanks, and what a benchmark prints right after the tab. */
    const bool may_be_output = span_contains(rest, "\t") && !span_contains(rest, "\t ");
    Span measures = rest;
    if (take_iterations(&measures) && (has_usual_units(measures) || !may_be_output)) {
        give_up_waiting(parser);
        add_run(parser, name, measures);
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

static void change_setting(GoParser *parser, Span key, Span value)
{
    g_autofree char *old = g_strdup(parser->settings->str);
    g_autofree char *prefix = g_strdup_printf("%.*s=", SPAN_ARGS(key));
    g_string_truncate(parser->settings, 0);
    /* They stay sorted, so that the same settings are always the same text. */
    bool is_placed = false;
    Span rest = span_of(old);
    for (Span line; take_line(&rest, &line);) {
        if (!is_placed && strncmp(line.data, prefix, strlen(prefix)) >= 0) {
            settings_append(parser->settings, key, value);
            is_placed = true;
        }
        if (!span_starts_with(line, prefix))
            g_string_append_c(span_append(parser->settings, line), '\n');
    }
    if (!is_placed)
        settings_append(parser->settings, key, value);
}

/* A key starts with a small letter, and has no capitals. Some are a program's messages, or differ
 * in every run. */
static bool is_setting(Span key)
{
    static const char *const others[] = {"date",  "time", "timestamp", "runstamp", "run",
                                         "seed",  "go",   "panic",     "signal",   "warning",
                                         "error", "info", "debug",     NULL};
    for (size_t i = 0; i < key.length; i++) {
        if (!g_ascii_islower(key.data[i]) &&
            (i == 0 || !(is_digit(key.data[i]) || key.data[i] == '-' || key.data[i] == '_')))
            return false;
    }
    return key.length > 0 && !span_is_any(key, others);
}

static bool read_description(GoParser *parser, Span line)
{
    static const char *const labels[][2] = {
        {"goos", "System"}, {"goarch", "Architecture"}, {"cpu", "CPU"}};
    enum { MAX_FACTS = 20 };
    Span key = {0};
    if (!take_word(&line, &key) || !take_suffix(&key, ":") || !is_setting(key))
        return false;
    const Span value = span_trim(line);
    Input *input = parser->reader->input;
    for (size_t i = 0; i < G_N_ELEMENTS(labels) && input->facts->len < MAX_FACTS; i++) {
        if (span_is(key, labels[i][0]))
            input_add_fact(input, labels[i][1], value);
    }
    if (span_is(key, "pkg"))
        g_string_append_c(span_assign(parser->package, value), '.');
    else
        change_setting(parser, key, value);
    return true;
}

/* Tests and benchmarks may print anything, so only a line with a measure may be a damaged run. */
static bool is_program_output(Span line)
{
    return span_contains(line, "_test.go:") ||
           !(span_ends_with(line, "/op") || span_contains(line, "/op\t") ||
             span_contains(line, "/op "));
}

static bool tells_of_failure(Span line)
{
    Span first = SPAN("");
    return span_contains(line, "--- FAIL") || span_starts_with(line, "panic: ") ||
           span_starts_with(line, "fatal error: ") ||
           (take_word(&line, &first) && span_is(first, "FAIL"));
}

static void read_line(GoParser *parser, Span line)
{
    Reader *reader = parser->reader;
    if (tells_of_failure(line))
        results_note_failure(parser->results, SPAN(""));
    Span name = {0};
    Span measures = line;
    if (take_name(&line, &name)) {
        read_named_line(parser, name, line);
    } else if (take_iterations(&measures) && has_usual_units(measures)) {
        if (parser->waiting_name->len > 0)
            add_run(parser, span_of_string(parser->waiting_name), measures);
        else
            reader_skip_line(reader);
        g_string_truncate(parser->waiting_name, 0);
    } else if (span_starts_with(line, "Unit ") && span_contains(line, "=")) {
        g_string_append_c(span_append(parser->directions, line), '\n');
        reader_ignore_line(reader);
    } else if (!looks_like_run_heading(line) && read_description(parser, line)) {
        reader_ignore_line(reader);
    } else if (is_program_output(line)) {
        results_pass_line(parser->results, line);
    }
}

/* `Unit hits/op better=higher` */
static void set_directions(Results *results, Span lines)
{
    for (Span line, unit; take_line(&lines, &line);) {
        if (take_prefix(&line, "Unit ") && take_word(&line, &unit) &&
            span_contains(line, "better="))
            results_set_better(results, unit,
                               span_contains(line, "better=higher") ? BETTER_HIGHER : BETTER_LOWER);
    }
}

static void read_go_text(Reader *reader, Results *results)
{
    g_autoptr(GString) package = g_string_new(NULL);
    g_autoptr(GString) settings = g_string_new(NULL);
    g_autoptr(GString) directions = g_string_new(NULL);
    g_autoptr(GString) waiting_name = g_string_new(NULL);
    GoParser parser = {reader, results, package, settings, directions, waiting_name, 0};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&parser, span_trim_start(line));
    give_up_waiting(&parser);
    set_directions(results, span_of_string(directions));
    results_prefer(results, "ns/op");
}

const BenchmarkForm go_text = {.is_in = has_go_results, .read = read_go_text};
