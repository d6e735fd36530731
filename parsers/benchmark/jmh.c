/* JMH, as JSON, as CSV and as the table that ends its log. A name with a colon is a further metric
 * of the benchmark above it.
 *
 *     Benchmark                      (size)   Mode  Cnt     Score    Error  Units
 *     Mill.grind                         10  thrpt   25  1697.419 ± 55.734  ops/s
 *     Mill.grind:gc.alloc.rate.norm      10  thrpt   25    56.009 ±  0.043   B/op
 */
#include "parsers/benchmark/benchmark.h"
#include "parsers/benchmark/lines.h"
#include "parsers/benchmark/parameters.h"

#include <math.h>

#define SCORE "Score"
#define TIME_OF_ALL_MODES "time"

/* A rate, and then three kinds of time. */
static const char *const MODES[] = {"thrpt", "avgt", "sample", "ss", NULL};

typedef struct {
    size_t row;
    const char *mode;  /* these three are interned */
    const char *label; /* NULL for the benchmark's own score */
    const char *unit;
    double value;
    Spread spread;
} Score;

/* JMH's error is half of a 99.9% interval, by Student's t over all iterations of all forks. */
static Spread spread_of_error(double error, double count)
{
    static const double few[] = {NAN, NAN, NAN, 31.60, 12.92, 8.61, 6.87, 5.96, 5.41, 5.04, 4.78};
    const size_t listed = G_N_ELEMENTS(few);
    if (!(count >= 0))
        return (Spread){NAN, 0};
    const double t = count < (double)listed ? few[(size_t)count]
                                            : 3.291 + 9.73 / (count - 1) + 32 / pow(count - 1, 2);
    return (Spread){deviation_of_iteration(error / t, count), 0};
}

/* How a benchmark was run, beside its parameters. */
typedef struct {
    const char *mode;
    double threads;
    Span settings; /* from settings_append(), or empty */
} Launch;

/* The text has as little of a package as sets the classes apart, so that is no part of a name. */
static size_t row_of(Results *results, Span benchmark, Launch launch, Parameters *parameters,
                     Reader *reader)
{
    const char *method = span_find_last(benchmark, '.');
    const char *dot = method ? span_find_last(span_between(benchmark.data, method), '.') : NULL;
    const char *class = dot ? dot + 1 : benchmark.data;
    g_autoptr(GString) settings = g_string_new(NULL);
    settings_append(settings, SPAN("mode"), span_of(launch.mode));
    span_append(settings, launch.settings);
    if (launch.threads > 1)
        parameters_add(parameters, SPAN("threads"), span_of(number_plain(launch.threads).text),
                       reader);
    const BenchmarkId id = {span_from(benchmark, class), span_between(benchmark.data, class),
                            span_of_string(settings), 0};
    const size_t row = results_row_with(results, id, parameters);
    g_autoptr(GString) name = name_with(id.name, parameters, SIZE_MAX);
    if (launch.threads == 1)
        results_add_parameter(results, row, SPAN("threads"), SPAN("1"), span_of_string(name));
    return row;
}

/* Older versions mark it with a dot: `·gc.count`, `grind·p0.99`. */
static const char *label_of(Span text)
{
    take_through(&text, "·");
    g_autofree char *label = span_copy(span_head(text, 100));
    return g_intern_string(label);
}

static const char *mode_of(Span text)
{
    const char *const *mode = MODES;
    while (*mode && !span_is(text, *mode))
        mode++;
    return *mode;
}

static void add_score(Results *results, Score score, const char *column)
{
    Measure measure = {span_of(column), span_of(score.unit), score.value};
    take_suffix(&measure.unit, "/op");
    /* The harness's own garbage comes to 0.001 bytes in one run and 0.003 in the next. */
    if (g_str_equal(score.unit, "B/op") && score.value < 1)
        measure.value = score.spread.deviation = 0;
    results_add(results, score.row, measure);
    measure.value = score.spread.deviation;
    results_state_spread(results, score.row, measure, score.spread.runs);
    if (g_str_has_prefix(column, "gc."))
        results_set_better(results, measure.column, BETTER_LOWER);
}

static Score as_time(Score score)
{
    const double per_second = score.value * unit_factor(score.unit, "ops/s");
    if (!unit_is_rate(score.unit))
        return score;
    score.spread.deviation *= 1e9 / per_second / score.value;
    score.value = 1e9 / per_second;
    score.unit = UNIT_NANOSECONDS;
    return score;
}

/* Modes never share a column of scores. But a gate on one mode would let the others pass, so the
 * default is then the time of an operation, which all have. */
static void add_scores(Reader *reader, Results *results, const GArray *scores)
{
    bool modes_differ = false;
    for (guint i = 1; i < scores->len; i++)
        modes_differ |=
            g_array_index(scores, Score, i).mode != g_array_index(scores, Score, 0).mode;
    for (guint i = 0; i < scores->len; i++) {
        const Score score = g_array_index(scores, Score, i);
        if (!score.label && modes_differ)
            add_score(results, as_time(score), TIME_OF_ALL_MODES);
        add_score(results, score, score.label ? score.label : modes_differ ? score.mode : SCORE);
    }
    results_prefer(results, modes_differ ? TIME_OF_ALL_MODES : SCORE);
    if (modes_differ && !reader->options->metric)
        input_note(reader->input, NOTE_LIMIT, 0,
                   "The modes differ, so each score is given as the time of one operation.");
}

/* The mean of one fork's iterations. In the mode `sample`, each of those is a list of pairs of a
 * value and its count. */
static double read_fork(Json *json, double *iterations)
{
    double sum = 0;
    double count = 0;
    for (JsonLevel values = json_elements(json); json_next(json, values); ++*iterations) {
        if (!json_is(json, JSON_LIST)) {
            sum += json_number(json);
            count++;
            continue;
        }
        for (JsonLevel pairs = json_elements(json); json_next(json, pairs);) {
            const JsonLevel pair = json_elements(json);
            const double value = json_next(json, pair) ? json_number(json) : (double)NAN;
            const double times = json_next(json, pair) ? json_number(json) : (double)NAN;
            sum += value * times;
            count += times;
            *iterations += times;
        }
    }
    return sum / count;
}

static Score read_json_score(Json *json, const char *label)
{
    Score score = {.label = label, .unit = "", .value = NAN};
    double error = NAN;
    double iterations = 0;
    RunningMean forks = {0};
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "score")) {
            score.value = json_number(json);
        } else if (json_key_is(json, "scoreError")) {
            error = json_number(json);
        } else if (json_key_is(json, "scoreUnit")) {
            score.unit = parse_unit(json_string(json));
        } else if (json_key_is(json, "rawData") || json_key_is(json, "rawDataHistogram")) {
            for (JsonLevel list = json_elements(json); json_next(json, list);)
                running_mean_add(&forks, read_fork(json, &iterations));
        }
    }
    /* A count of collections is a sum, and a percentile no mean of its iterations either. */
    const bool is_mean = !label || !isnan(error);
    score.spread =
        is_mean && forks.spread.runs > 1 ? forks.spread : spread_of_error(error, iterations);
    return score;
}

/* One benchmark is often run under two collectors or heap sizes, and the files joined. Properties
 * and paths may be private, so only a digest tells that those differ. */
static void read_jvm_options(Json *json, GString *settings)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    g_autoptr(GString) others = g_string_new(NULL);
    for (JsonLevel options = json_elements(json); json_next(json, options);) {
        const Span option = json_string(json);
        GString *list = span_starts_with(option, "-X") && !span_contains(option, "/") &&
                                !span_contains(option, "\\")
                            ? shown
                            : others;
        span_append(g_string_append(list, list->len > 0 ? " " : ""), option);
    }
    if (shown->len > 0)
        settings_append(settings, SPAN("jvm"), span_of_string(shown));
    if (others->len > 0)
        settings_append(settings, SPAN("options"),
                        span_of(number_printf("#%04x", g_str_hash(others->str) & 0xffffU).text));
}

static void read_json_benchmark(Json *json, Results *results, GArray *scores)
{
    const guint first = scores->len;
    g_autoptr(GString) name = g_string_new(NULL);
    g_auto(Parameters) parameters = {0};
    g_autoptr(GString) settings = g_string_new(NULL);
    const char *mode = NULL;
    double threads = 1;
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "benchmark")) {
            json_copy_text(json, name);
        } else if (json_key_is(json, "mode")) {
            mode = mode_of(json_string(json));
        } else if (json_key_is(json, "threads")) {
            threads = json_number(json);
        } else if (json_key_is(json, "jdkVersion")) {
            settings_append(settings, SPAN("jdk"), json_string(json));
        } else if (json_key_is(json, "jvmArgs")) {
            read_jvm_options(json, settings);
        } else if (json_key_is(json, "params")) {
            parameters_read(&parameters, json);
        } else if (json_key_is(json, "primaryMetric")) {
            g_array_append_vals(scores, (Score[]){read_json_score(json, NULL)}, 1);
        } else if (json_key_is(json, "secondaryMetrics")) {
            for (JsonLevel metrics = json_members(json); json_next(json, metrics);)
                g_array_append_vals(
                    scores, (Score[]){read_json_score(json, label_of(json->value->key))}, 1);
        }
    }
    if (name->len == 0 || !mode || scores->len == first) {
        reader_fail(json->reader,
                    JSON_DAMAGED("a benchmark lacks its name, its mode or its score"));
        g_array_set_size(scores, first);
        return;
    }
    const size_t row =
        row_of(results, span_of_string(name), (Launch){mode, threads, span_of_string(settings)},
               &parameters, json->reader);
    for (guint i = first; i < scores->len; i++) {
        g_array_index(scores, Score, i).row = row;
        g_array_index(scores, Score, i).mode = mode;
    }
}

static void read_jmh_json(Reader *reader, Results *results)
{
    g_autoptr(GArray) scores = g_array_new(false, false, sizeof(Score));
    g_autoptr(Json) json = json_open(reader);
    for (JsonLevel benchmarks = json_elements(json); json_next(json, benchmarks);)
        read_json_benchmark(json, results, scores);
    add_scores(reader, results, scores);
}

const BenchmarkForm jmh_json = {.json_key = "\"primaryMetric\"", .read = read_jmh_json};

/* The cells of a line of CSV or of text. */
typedef struct {
    Span benchmark;
    Span mode;
    Span threads;
    Span count;
    Span score;
    Span error;
    Span unit;
    Span logged_threads; /* the text has no such cell, but the log above it may say */
} ScoreLine;

static void add_line(Reader *reader, Results *results, GArray *scores, ScoreLine line,
                     Parameters *parameters)
{
    Score score = {.mode = mode_of(line.mode),
                   .unit = parse_unit(line.unit),
                   .value = written_ungrouped_number(line.score),
                   .spread = spread_of_error(written_ungrouped_number(line.error),
                                             written_ungrouped_number(line.count))};
    Span benchmark = SPAN("");
    take_field(&line.benchmark, ':', &benchmark);
    score.label = line.benchmark.data ? label_of(line.benchmark) : NULL;
    /* The text rounds what is under 0.0005 to a power of ten. */
    const bool is_tiny = span_is(line.score, "≈");
    score.value = is_tiny && score.label ? 0 : score.value;
    const bool has_unit = score.label || unit_factor(score.unit, "ops/s") > 0 ||
                          span_ends_with(line.unit, "/op") || span_is(line.mode, "ss");
    if (!score.mode || benchmark.length == 0 || !has_unit ||
        (isnan(score.value) && !is_tiny && !score.label)) {
        reader_skip_line(reader);
        return;
    }
    g_autoptr(GString) settings = g_string_new(NULL);
    if (line.logged_threads.length > 0)
        settings_append(settings, SPAN("threads"), line.logged_threads);
    const Launch launch = {score.mode, written_ungrouped_number(line.threads),
                           span_of_string(settings)};
    score.row = row_of(results, benchmark, launch, parameters, reader);
    g_array_append_val(scores, score);
    reader_use_line(reader);
}

static bool is_csv_header(Span line)
{
    take_prefix(&line, "\"");
    return span_starts_with(line, "Benchmark") && span_contains(line, "Mode") &&
           span_contains(line, "Samples");
}

static bool has_csv_header(Span head)
{
    return has_line_with(head, "Score Error (", is_csv_header);
}

static void read_csv_row(Reader *reader, Results *results, GArray *scores, const Cells *header,
                         const Cells *cells)
{
    enum { BENCHMARK, MODE, THREADS, SAMPLES, VALUE, ERROR, UNIT, FIRST_PARAMETER };
    g_auto(Parameters) parameters = {0};
    for (size_t i = FIRST_PARAMETER; i < cells->items->len; i++) {
        Span name = cell_at(header, i);
        if (take_prefix(&name, "Param: ") && cell_at(cells, i).length > 0)
            parameters_add(&parameters, name, cell_at(cells, i), reader);
    }
    add_line(reader, results, scores,
             (ScoreLine){cell_at(cells, BENCHMARK), cell_at(cells, MODE), cell_at(cells, THREADS),
                         cell_at(cells, SAMPLES), cell_at(cells, VALUE), cell_at(cells, ERROR),
                         cell_at(cells, UNIT), SPAN("")},
             &parameters);
}

static void read_jmh_csv(Reader *reader, Results *results)
{
    g_autoptr(GArray) scores = g_array_new(false, false, sizeof(Score));
    g_auto(HeadedCells) table;
    headed_cells_init(&table);
    for (Span line; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        if (is_csv_header(line)) {
            headed_cells_set_header(&table, line);
            results_start_table(results);
            reader_ignore_line(reader);
        } else if (headed_cells_cut(&table, line) > 2) {
            read_csv_row(reader, results, scores, &table.header, &table.row);
        } else {
            results_pass_line(results, line);
        }
    }
    add_scores(reader, results, scores);
}

const BenchmarkForm jmh_csv = {.is_in = has_csv_header, .read = read_jmh_csv};

static bool is_text_header(Span line)
{
    return span_starts_with(line, "Benchmark ") && span_contains(line, " Mode ") &&
           span_contains(line, " Score ") && span_ends_with(line, " Units");
}

static bool is_jmh_line(Span line)
{
    return is_text_header(line) || span_starts_with(line, "# JMH version: ");
}

/* The log of many benchmarks has its table far from its start. */
static bool has_jmh_lines(Span head)
{
    return has_line_with(head, " Units", is_text_header) ||
           has_line_with(head, "# JMH version: ", is_jmh_line);
}

/* Takes the cells from the mode on, and leaves the name and the parameters. A console that lacks
 * `±` and `≈` writes other signs for them. */
static bool take_score_cells(Span *text, ScoreLine *line)
{
    enum { MAX_WORDS = 4 };
    Span words[MAX_WORDS + 1]; /* from the right */
    size_t count = 0;
    if (!take_last_word(text, &line->unit))
        return false;
    while (count <= MAX_WORDS && take_last_word(text, &words[count]) && !mode_of(words[count]))
        count++;
    if (count == 0 || count > MAX_WORDS || text->length == 0)
        return false;
    line->mode = words[count];
    if (count > 1 && span_is_digits(words[count - 1]))
        line->count = words[--count];
    const bool is_tiny = count == 2 && isnan(written_ungrouped_number(words[1]));
    line->score = is_tiny ? SPAN("≈") : words[count - 1];
    line->error = count == 3 ? words[0] : SPAN("");
    return count == 1 || count == 3 || is_tiny;
}

/* A value ends under the end of its `(name)`, which matters where values have blanks. */
static void take_parameters(Span header, Span line, Span cells, Parameters *parameters,
                            Reader *reader)
{
    const bool is_in_line = g_utf8_strlen(header.data, (gssize)header.length) ==
                            g_utf8_strlen(line.data, (gssize)line.length);
    Span names = header;
    for (Span name; take_word(&names, &name);) {
        const size_t end = (size_t)(span_end(name) - header.data);
        if (!take_prefix(&name, "(") || !take_suffix(&name, ")"))
            continue;
        Span value = SPAN("");
        take_word(&cells, &value);
        const Span rest = span_head(cells, end - MIN(end, (size_t)(cells.data - line.data)));
        const bool goes_on = is_in_line && rest.length > 0 && value.length > 0 &&
                             (rest.length == cells.length || is_blank(*span_end(rest)));
        if (goes_on) {
            value = span_trim(span_between(value.data, span_end(rest)));
            cells = span_after(cells, rest.length);
        }
        if (!span_is(value, "N/A"))
            parameters_add(parameters, name, value, reader);
    }
}

static void read_text_line(Reader *reader, Results *results, GArray *scores, Span header,
                           Span threads, Span text)
{
    ScoreLine line = {.threads = SPAN(""), .count = SPAN(""), .logged_threads = threads};
    Span cells = text;
    if (header.length > 0 && take_score_cells(&cells, &line) &&
        take_word(&cells, &line.benchmark)) {
        g_auto(Parameters) parameters = {0};
        take_parameters(header, text, cells, &parameters, reader);
        add_line(reader, results, scores, line, &parameters);
    } else if (span_contains(text, "<failure") || span_contains(text, "<forked VM failed") ||
               span_contains(text, "<failed to invoke")) {
        results_note_failure(results, SPAN(""));
        reader_ignore_line(reader);
    } else if (header.length > 0 && looks_like_row(text)) {
        reader_skip_line(reader);
    } else {
        results_pass_line(results, text);
    }
}

/* `# Threads: 8 threads, will synchronize iterations` stands above each benchmark's log. It is kept
 * while all of one launch agree, as they do under -t; `count` is how many there were. */
static void follow_threads(GString *threads, size_t *count, Span line)
{
    Span number = {0};
    if (!take_prefix(&line, "# Threads: ") || !take_word(&line, &number))
        return;
    if (++*count == 1)
        span_assign(threads, number);
    else if (!span_is(number, threads->str))
        g_string_truncate(threads, 0);
}

static void read_jmh_text(Reader *reader, Results *results)
{
    g_autoptr(GArray) scores = g_array_new(false, false, sizeof(Score));
    g_autoptr(GString) header = g_string_new(NULL);
    g_autoptr(GString) threads = g_string_new(NULL);
    size_t thread_lines = 0;
    for (Span line; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        follow_threads(threads, &thread_lines, line);
        if (is_text_header(line)) {
            thread_lines = 0;
            span_assign(header, line);
            results_start_table(results);
            reader_ignore_line(reader);
        } else if (is_jmh_line(line)) {
            g_string_truncate(header, 0);
            reader_ignore_line(reader);
        } else {
            read_text_line(reader, results, scores, span_of_string(header), span_of_string(threads),
                           line);
        }
    }
    add_scores(reader, results, scores);
}

const BenchmarkForm jmh_text = {.is_in = has_jmh_lines, .read = read_jmh_text};
