/* Google Benchmark, as JSON, as CSV and on the console. Each has an entry for every repetition, and
 * then their statistics, which may also stand alone:
 *
 *     BM_Build/64           1357 ns       1357 ns       19599 items_per_second=47.1M/s
 *     BM_Build/64_mean      1382 ns       1382 ns           5 items_per_second=46.3M/s
 */
#include "parsers/benchmark/benchmark.h"
#include "parsers/benchmark/lines.h"
#include "parsers/benchmark/parameters.h"
#include "parsers/tables/headings.h"

#include <math.h>

typedef struct {
    GString *name;
    double iterations; /* for a statistic, the number of repetitions */
    GArray *measures;  /* Measure */
    GStringChunk *texts;
} GoogleEntry;

typedef struct {
    Reader *reader;
    Results *results;
    GoogleEntry entry;
    GoogleEntry
        mean; /* one whose name ends in `_mean`, until the next shows if it is a statistic */
    GString *repeated; /* the name of the last repetition */
    GString *summed;   /* that of which the entries are statistics; or empty */
    double repetitions;
    GString *program; /* the scope of the benchmarks */
} GoogleParser;

static GoogleEntry entry_new(void)
{
    return (GoogleEntry){g_string_new(NULL), 0, g_array_new(false, false, sizeof(Measure)),
                         g_string_chunk_new(256)};
}

static void entry_reset(GoogleEntry *entry)
{
    g_string_truncate(entry->name, 0);
    entry->iterations = 0;
    g_array_set_size(entry->measures, 0);
    g_string_chunk_clear(entry->texts);
}

static void entry_clear(GoogleEntry *entry)
{
    g_string_chunk_free(entry->texts);
    g_array_unref(entry->measures);
    g_string_free(entry->name, true);
}

/* Unless the unit is given, the name may tell it, as `bytes_per_second` does. */
static void entry_add(GoogleEntry *entry, Span column, Span unit, double value)
{
    const char *named = unit.length == 0 ? heading_unit(column) : NULL;
    const Measure measure = {
        span_of(g_string_chunk_insert_len(entry->texts, column.data, (gssize)column.length)),
        span_of(unit.length > 0 ? parse_unit(unit)
                : named         ? named
                                : ""),
        value};
    g_array_append_val(entry->measures, measure);
}

static size_t row_of(const GoogleParser *parser, Span name)
{
    const size_t row = results_row(
        parser->results, (BenchmarkId){.name = name, .scope = span_of_string(parser->program)});
    results_add_path_parameters(parser->results, row, name, name);
    return row;
}

static void add_run(GoogleParser *parser, const GoogleEntry *entry, Span name)
{
    const size_t row = row_of(parser, name);
    for (guint i = 0; i < entry->measures->len; i++)
        results_add(parser->results, row, g_array_index(entry->measures, Measure, i));
}

static void add_repetition(GoogleParser *parser, const GoogleEntry *entry)
{
    add_run(parser, entry, span_of_string(entry->name));
    span_assign(parser->repeated, span_of_string(entry->name));
    g_string_truncate(parser->summed, 0);
}

static bool is_statistic_of(const GoogleEntry *entry, Span benchmark, double repetitions)
{
    const Span name = span_of_string(entry->name);
    return benchmark.length > 0 && entry->iterations == repetitions &&
           span_starts_with_span(name, benchmark) &&
           span_starts_with(span_after(name, benchmark.length), "_");
}

/* `BM_rolling_mean` may be a benchmark, but then no other statistic follows it. */
static void settle_mean(GoogleParser *parser)
{
    Span benchmark = span_of_string(parser->mean.name);
    if (!take_suffix(&benchmark, "_mean"))
        return;
    const Span next = span_of_string(parser->entry.name);
    const bool has_repetitions = span_equals(benchmark, span_of_string(parser->repeated));
    if (is_statistic_of(&parser->entry, benchmark, parser->mean.iterations) &&
        (span_ends_with(next, "_median") || span_ends_with(next, "_stddev"))) {
        if (!has_repetitions)
            add_run(parser, &parser->mean, benchmark);
        span_assign(parser->summed, benchmark);
        parser->repetitions = parser->mean.iterations;
        g_string_truncate(parser->repeated, 0);
    } else {
        add_repetition(parser, &parser->mean);
    }
    entry_reset(&parser->mean);
}

/* The fit of a family's complexity, which unlike a benchmark `BM_Audio_RMS` has no iterations. */
static bool is_complexity(Span name, bool has_iterations)
{
    return !has_iterations && (span_ends_with(name, "_BigO") || span_ends_with(name, "_RMS"));
}

/* A statistic has the number of repetitions for its iterations. So a row that ends in `_stddev` or
 * `_cv` and has 2 to 100 is taken for one, even if no mean came before it. */
static bool is_stray_spread(const GoogleEntry *entry)
{
    enum { MAX_REPETITIONS = 100 };
    return entry->iterations > 1 && entry->iterations <= MAX_REPETITIONS &&
           (g_str_has_suffix(entry->name->str, "_stddev") ||
            g_str_has_suffix(entry->name->str, "_cv"));
}

static void finish_entry(GoogleParser *parser)
{
    settle_mean(parser);
    const GoogleEntry entry = parser->entry;
    const Span name = span_of_string(entry.name);
    const Span summed = span_of_string(parser->summed);
    if (is_statistic_of(&entry, summed, parser->repetitions) && !span_ends_with(name, "_mean")) {
        for (guint i = 0; span_ends_with(name, "_stddev") && i < entry.measures->len; i++)
            results_state_spread(parser->results, row_of(parser, summed),
                                 g_array_index(entry.measures, Measure, i), entry.iterations);
    } else if (span_ends_with(name, "_mean")) {
        parser->entry = parser->mean;
        parser->mean = entry;
    } else if (is_stray_spread(&entry)) {
        input_note(parser->reader->input, NOTE_DAMAGE, parser->reader->line,
                   "A standard deviation or a variation has no mean before it, and is left out.");
    } else if (name.length > 0 && !is_complexity(name, entry.iterations > 0)) {
        add_repetition(parser, &entry);
    }
    entry_reset(&parser->entry);
}

static GoogleParser parser_new(Reader *reader, Results *results)
{
    return (GoogleParser){
        reader, results,           entry_new(), entry_new(), g_string_new(NULL), g_string_new(NULL),
        0,      g_string_new(NULL)};
}

static void parser_finish(GoogleParser *parser)
{
    finish_entry(parser);
    results_prefer(parser->results, "real_time");
    g_string_free(parser->program, true);
    g_string_free(parser->summed, true);
    g_string_free(parser->repeated, true);
    entry_clear(&parser->mean);
    entry_clear(&parser->entry);
}

static void read_json_entry(GoogleParser *parser, Json *json)
{
    static const char *const no_measures[] = {"family_index", "per_family_instance_index",
                                              "repetitions",  "repetition_index",
                                              "threads",      NULL};
    GoogleEntry *entry = &parser->entry;
    const char *time_unit = UNIT_NANOSECONDS;
    bool has_failed = false;
    bool is_skipped = false;
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        has_failed |= json_key_is(json, "error_message");
        is_skipped |= json_key_is(json, "skip_message");
        if (json_key_is(json, "name"))
            json_copy_text(json, entry->name);
        else if (json_key_is(json, "time_unit"))
            time_unit = parse_unit(json_string(json));
        else if (json_key_is(json, "iterations"))
            entry->iterations = json_number(json);
        else if (json_is(json, JSON_NUMBER) && !span_is_any(json->value->key, no_measures))
            entry_add(entry, json->value->key, SPAN(""), json_number(json));
    }
    for (guint i = 0; i < entry->measures->len; i++) {
        Measure *measure = &g_array_index(entry->measures, Measure, i);
        if (span_is(measure->column, "real_time") || span_is(measure->column, "cpu_time"))
            measure->unit = span_of(time_unit);
    }
    if (has_failed)
        results_note_failure(parser->results, span_of_string(entry->name));
    if (has_failed || is_skipped)
        entry_reset(entry);
    finish_entry(parser);
}

static void read_google_json(Reader *reader, Results *results)
{
    g_autoptr(Json) json = json_open(reader);
    GoogleParser parser = parser_new(reader, results);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (!json_key_is(json, "benchmarks"))
            continue;
        for (JsonLevel entries = json_elements(json); json_next(json, entries);)
            read_json_entry(&parser, json);
    }
    parser_finish(&parser);
}

const BenchmarkForm google_json = {.json_key = "\"cpu_time\"", .read = read_google_json};

/* What stands above a table: the date, the program and the machine. */
static bool is_context(Span line)
{
    static const char *const starts[] = {
        "Running ", "Run on ", "CPU Caches:",   "L1 ",           "L2 ",
        "L3 ",      "L4 ",     "Load Average:", "***WARNING***", NULL};
    return span_starts_with_any(line, starts) || line_is_rule(line) ||
           (span_leading_digits(line).length == strlen("2030") && span_contains(line, ":"));
}

/* `Running ./bench_json` */
static void follow_program(GoogleParser *parser, Span line)
{
    if (!take_prefix(&line, "Running ") || span_contains(line, " "))
        return;
    finish_entry(parser);
    take_prefix(&line, "./");
    g_string_append(span_assign(parser->program, line), ": ");
}

/* A spreadsheet may have saved it again, with quotes or another separator. */
static bool is_csv_header(Span line)
{
    static const char *const headings[] = {"name", "iterations", "real_time", "cpu_time",
                                           "time_unit"};
    if (!span_contains(line, "real_time"))
        return false;
    g_auto(HeadedCells) table;
    headed_cells_init(&table);
    headed_cells_set_header(&table, line);
    size_t same = 0;
    while (same < G_N_ELEMENTS(headings) && span_is(cell_at(&table.header, same), headings[same]))
        same++;
    return same == G_N_ELEMENTS(headings);
}

static bool has_csv_header(Span head)
{
    return has_line_with(head, "real_time", is_csv_header);
}

static void read_csv_row(GoogleParser *parser, const Cells *header, const Cells *cells)
{
    enum { NAME, ITERATIONS, REAL_TIME, CPU_TIME, TIME_UNIT, LABEL = 7, FAILED, MESSAGE };
    GoogleEntry *entry = &parser->entry;
    reader_use_line(parser->reader);
    if (span_is_caseless(cell_at(cells, FAILED), "true"))
        results_note_failure(parser->results, cell_at(cells, NAME));
    if (cell_at(cells, FAILED).length > 0 ||
        is_complexity(cell_at(cells, NAME), cell_at(cells, ITERATIONS).length > 0))
        return;
    const bool has_unit = unit_seconds(parse_unit(cell_at(cells, TIME_UNIT))) > 0 ||
                          parser->summed->len > 0; /* a variation has none */
    Span name = cell_at(cells, NAME);
    if (take_prefix(&name, "\"")) /* It was pasted into Markdown. */
        take_suffix(&name, "\"");
    if (!has_unit || span_ends_with(name, "\"") ||
        !parse_number(cell_at(cells, ITERATIONS), &entry->iterations) ||
        isnan(written_ungrouped_number(cell_at(cells, REAL_TIME)))) {
        reader_skip_line(parser->reader);
        return;
    }
    span_assign(entry->name, name);
    for (size_t i = REAL_TIME; i < MIN(cells->items->len, header->items->len); i++) {
        if (i != LABEL)
            entry_add(entry, cell_at(header, i),
                      i < TIME_UNIT ? cell_at(cells, TIME_UNIT) : SPAN(""),
                      written_ungrouped_number(cell_at(cells, i)));
    }
    finish_entry(parser);
}

static void read_google_csv(Reader *reader, Results *results)
{
    g_auto(HeadedCells) table;
    headed_cells_init(&table);
    GoogleParser parser = parser_new(reader, results);
    for (Span line; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        follow_program(&parser, line);
        if (is_csv_header(line)) {
            headed_cells_set_header(&table, line);
            results_start_table(results);
            reader_ignore_line(reader);
        } else if (is_context(line)) {
            reader_ignore_line(reader);
        } else if (headed_cells_cut(&table, line) > 3) {
            read_csv_row(&parser, &table.header, &table.row);
        } else if (span_starts_with(line, "\"") && table.row.items->len > 0) {
            reader_skip_line(reader);
        } else {
            results_pass_line(results, line);
        }
    }
    parser_finish(&parser);
}

const BenchmarkForm google_csv = {.is_in = has_csv_header, .read = read_google_csv};

static bool take_time(Span *text, Measure *time)
{
    static const char *const units[] = {"ns", "us", "ms", "s", "%", NULL};
    Span number = {0};
    return take_word(text, &number) && parse_number(number, &time->value) &&
           take_word(text, &time->unit) && span_is_any(time->unit, units);
}

typedef struct {
    Span name; /* which may have blanks, as `BM_Map<int, long>` has */
    Measure real_time;
    Measure cpu_time;
    double iterations;
    Span counters;
} ConsoleRow;

static bool parse_console_row(Span line, ConsoleRow *row)
{
    Span rest = line;
    for (Span word; take_word(&rest, &word);) {
        row->name = span_between(line.data, span_end(word));
        row->counters = rest;
        if (take_time(&row->counters, &row->real_time) &&
            take_time(&row->counters, &row->cpu_time) &&
            take_whole_number(&row->counters, &row->iterations))
            return true;
    }
    return false;
}

/* Leaves the names of the counters, if they have columns. */
static bool take_console_header(Span *line)
{
    static const char *const words[] = {"Benchmark", "Time", "CPU", "Iterations"};
    Span rest = *line;
    Span word = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (!take_word(&rest, &word) || !span_is(word, words[i]))
            return false;
    }
    *line = span_contains(rest, "UserCounters...") ? SPAN("") : rest;
    return true;
}

static bool is_console_line(Span line)
{
    ConsoleRow row;
    return take_console_header(&line) ||
           (span_starts_with(line, "BM_") && parse_console_row(line, &row));
}

static bool has_console_lines(Span head)
{
    return has_line_with(head, "Iterations", is_console_line) ||
           has_line_with(head, "BM_", is_console_line);
}

/* `47.1M/s`, `1.5Ki` or `12us`. Older versions count bytes in 1,024s, but write no `i`. */
static void add_counter(GoogleEntry *entry, Span name, Span text)
{
    static const char prefixes[] = "pnum kMGTP";
    const bool is_rate = take_suffix(&text, "/s");
    const bool is_time = take_suffix(&text, "s");
    const bool is_binary = take_suffix(&text, "i") || span_is(name, "bytes_per_second");
    const bool has_prefix = text.length > 0 && g_ascii_isalpha(span_end(text)[-1]);
    const char *prefix = strchr(prefixes, !has_prefix                 ? ' '
                                          : span_ends_with(text, "K") ? 'k'
                                                                      : span_end(text)[-1]);
    if (!prefix || name.length == 0)
        return;
    text.length -= has_prefix;
    const double multiple = pow(is_binary ? 1024 : 1000, (double)(prefix - strchr(prefixes, ' ')));
    const char *named = heading_unit(name);
    const Span unit = is_time                                      ? SPAN(UNIT_SECONDS)
                      : is_rate && !(named && unit_is_rate(named)) ? SPAN("1/s")
                                                                   : SPAN("");
    entry_add(entry, name, unit, parse_signed_number(text) * multiple);
}

static void read_console_row(GoogleParser *parser, ConsoleRow row, Span counter_names)
{
    GoogleEntry *entry = &parser->entry;
    span_assign(entry->name, row.name);
    entry->iterations = row.iterations;
    entry_add(entry, SPAN("real_time"), row.real_time.unit, row.real_time.value);
    entry_add(entry, SPAN("cpu_time"), row.cpu_time.unit, row.cpu_time.value);
    for (Span word, name; take_word(&row.counters, &word);) {
        if (take_word(&counter_names, &name) || (take_field(&word, '=', &name) && word.data))
            add_counter(entry, name, word);
    }
    finish_entry(parser);
    reader_use_line(parser->reader);
}

static void read_other_line(const GoogleParser *parser, Span line)
{
    const char *error = span_find(line, " ERROR OCCURRED: ");
    if (error)
        results_note_failure(parser->results, span_trim(span_between(line.data, error)));
    if (error || is_context(line) || span_contains(line, " SKIPPED: ") ||
        span_contains(line, "_BigO ") || span_contains(line, "_RMS "))
        reader_ignore_line(parser->reader);
    else if (looks_like_row(line))
        reader_skip_line(parser->reader);
    else
        results_pass_line(parser->results, line);
}

static void read_google_console(Reader *reader, Results *results)
{
    g_autoptr(GString) counter_names = g_string_new(NULL);
    GoogleParser parser = parser_new(reader, results);
    for (Span line; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        follow_program(&parser, line);
        ConsoleRow row;
        if (take_console_header(&line)) {
            finish_entry(&parser);
            span_assign(counter_names, line);
            results_start_table(results);
            reader_ignore_line(reader);
        } else if (parse_console_row(line, &row)) {
            read_console_row(&parser, row, span_of_string(counter_names));
        } else {
            read_other_line(&parser, line);
        }
    }
    parser_finish(&parser);
}

const BenchmarkForm google_console = {.is_in = has_console_lines, .read = read_google_console};
