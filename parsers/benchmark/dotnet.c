/* BenchmarkDotNet, as Markdown, as CSV and as JSON. In a table, the columns before `Mean` say what
 * ran, and those after it what was measured.
 *
 *     | Method | Size | Mean     | Error    | StdDev   | Allocated |
 *     | Sift   | 10   | 40.00 ns | 0.300 ns | 0.280 ns |      72 B |
 */
#include "parsers/benchmark/benchmark.h"
#include "parsers/benchmark/lines.h"
#include "parsers/benchmark/parameters.h"
#include "parsers/tables/headings.h"

#include <math.h>

#define MEAN "Mean"
#define ALLOCATED "Allocated"

enum { MAX_COLUMNS = 200 };

/* A job that has no name gets a random one, as `Job-QXKRTA`. */
static void add_job(GString *settings, Span job)
{
    if (!span_starts_with(job, "Job-"))
        settings_append(settings, SPAN("Job"), job);
}

/* `Mill.Sift: Job-QXKRTA(Runtime=.NET 8.0, Server=True) [Size=10]` */
static void add_displayed_job(GString *settings, Span text)
{
    if (!take_through(&text, ": "))
        return;
    const char *parameters = span_find(text, " [");
    text = parameters ? span_between(text.data, parameters) : text;
    Span job = SPAN("");
    take_field(&text, '(', &job);
    add_job(settings, job);
    take_suffix(&text, ")");
    for (Span setting, key; take_field(&text, ',', &setting);) {
        if (take_field(&setting, '=', &key) && setting.data)
            settings_append(settings, span_trim(key), setting);
    }
}

typedef struct {
    GString *type;
    GString *method;
    GString *settings;
    Parameters parameters;
    GArray *launches; /* RunningMean: of the iterations of each process, by its number */
    double mean;
    double median;
    double deviation;
    double allocated;
} DotnetReport;

static void read_statistics(Json *json, DotnetReport *report)
{
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, MEAN))
            report->mean = json_number(json);
        else if (json_key_is(json, "Median"))
            report->median = json_number(json);
        else if (json_key_is(json, "StandardDeviation"))
            report->deviation = json_number(json);
        else if (json_key_is(json, "BytesAllocatedPerOperation"))
            report->allocated = json_number(json);
    }
}

static void read_measurement(Json *json, GArray *launches)
{
    enum { MAX_LAUNCHES = 1000 };
    bool is_result = false;
    uint64_t launch = 0;
    double nanoseconds = NAN;
    double operations = NAN;
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "IterationStage"))
            is_result = span_is(json_string(json), "Result");
        else if (json_key_is(json, "LaunchIndex"))
            json_index(json, &launch);
        else if (json_key_is(json, "Nanoseconds"))
            nanoseconds = json_number(json);
        else if (json_key_is(json, "Operations"))
            operations = json_number(json);
    }
    if (!is_result || launch > MAX_LAUNCHES || !(operations > 0))
        return;
    g_array_set_size(launches, MAX(launches->len, (guint)launch + 1));
    running_mean_add(&g_array_index(launches, RunningMean, launch), nanoseconds / operations);
}

static void read_member(Json *json, DotnetReport *report)
{
    Span text = json_string(json);
    if (json_key_is(json, "Type")) {
        g_string_append_c(span_assign(report->type, text), '.');
    } else if (json_key_is(json, "MethodTitle") ||
               (json_key_is(json, "Method") && report->method->len == 0)) {
        span_assign(report->method, text);
    } else if (json_key_is(json, "DisplayInfo")) {
        add_displayed_job(report->settings, text);
    } else if (json_key_is(json, "Parameters")) {
        for (Span parameter, name; take_field(&text, '&', &parameter);) {
            if (take_field(&parameter, '=', &name) && parameter.data)
                parameters_add(&report->parameters, name, parameter, json->reader);
        }
    } else if (json_key_is(json, "Statistics") || json_key_is(json, "Memory")) {
        read_statistics(json, report);
    } else if (json_key_is(json, "Measurements")) {
        for (JsonLevel list = json_elements(json); json_next(json, list);)
            read_measurement(json, report->launches);
    }
}

static Spread spread_of(const DotnetReport *report)
{
    RunningMean all = {0};
    for (guint i = 0; i < report->launches->len; i++) {
        const RunningMean launch = g_array_index(report->launches, RunningMean, i);
        if (launch.spread.runs > 0)
            running_mean_add(&all, launch.value);
    }
    return all.spread.runs > 1 ? all.spread : (Spread){report->deviation, 0};
}

static void read_report(Json *json, Results *results)
{
    g_autoptr(GString) type = g_string_new(NULL);
    g_autoptr(GString) method = g_string_new(NULL);
    g_autoptr(GString) settings = g_string_new(NULL);
    g_autoptr(GArray) launches = g_array_new(false, true, sizeof(RunningMean));
    DotnetReport report = {type, method, settings, {.count = 0}, launches, NAN, NAN, NAN, NAN};
    for (JsonLevel members = json_members(json); json_next(json, members);)
        read_member(json, &report);
    if (method->len == 0) {
        reader_fail(json->reader, JSON_DAMAGED("a benchmark lacks its method"));
    } else if (isnan(report.mean)) {
        results_note_failure(results, span_of_string(method));
    } else {
        const BenchmarkId id = {span_of_string(method), span_of_string(type),
                                span_of_string(settings), 0};
        const size_t row = results_row_with(results, id, &report.parameters);
        const Span unit = SPAN(UNIT_NANOSECONDS);
        const Spread spread = spread_of(&report);
        results_add(results, row, (Measure){SPAN(MEAN), unit, report.mean});
        results_state_spread(results, row, (Measure){SPAN(MEAN), unit, spread.deviation},
                             spread.runs);
        results_add(results, row, (Measure){SPAN("Median"), unit, report.median});
        results_add(results, row, (Measure){SPAN(ALLOCATED), SPAN(UNIT_BYTES), report.allocated});
    }
    parameters_clear(&report.parameters);
}

static void read_dotnet_json(Reader *reader, Results *results)
{
    g_autoptr(Json) json = json_open(reader);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (!json_key_is(json, "Benchmarks"))
            continue;
        for (JsonLevel reports = json_elements(json); json_next(json, reports);)
            read_report(json, results);
    }
}

const BenchmarkForm dotnet_json = {.json_key = "\"HostEnvironmentInfo\"", .read = read_dotnet_json};

/* A heading may have its unit, as `Mean [ns]` has. */
static Span without_unit(Span heading)
{
    const char *bracket = span_find(heading, " [");
    return bracket ? span_between(heading.data, bracket) : heading;
}

static size_t find_cell(const Cells *header, const char *name)
{
    size_t cell = 0;
    while (cell < header->items->len && !span_is(without_unit(cell_at(header, cell)), name))
        cell++;
    return cell;
}

static bool is_header(Span line)
{
    if (!span_contains(line, "Method") || !span_contains(line, MEAN))
        return false;
    g_auto(HeadedCells) table;
    headed_cells_init(&table);
    headed_cells_set_header(&table, line);
    const size_t mean = find_cell(&table.header, MEAN);
    return table.header.items->len <= MAX_COLUMNS && find_cell(&table.header, "Method") < mean &&
           mean < table.header.items->len;
}

/* Anyone may write a table of methods and means, but this tool's has its own words and times. */
static bool has_dotnet_table(Span head)
{
    static const char *const times[] = {" ns", " μs", " µs", " us",   " ms",
                                        " s ", " s,", " s;", " [ns]", NULL};
    bool has_times = false;
    if (!has_line_with(head, "Method", is_header))
        return false;
    for (const char *const *unit = times; *unit; unit++)
        has_times |= span_contains(head, *unit);
    return span_contains(head, "BenchmarkDotNet") || span_contains(head, "UnrollFactor") ||
           (has_times && (span_contains(head, "Error") || span_contains(head, "StdDev") ||
                          span_contains(head, ALLOCATED)));
}

/* CSV has every setting of the job, and Markdown those that differ. */
static bool is_setting(const Cells *header, size_t cell)
{
    static const char *const usual[] = {
        "Runtime",         "Toolchain",    "Platform",    "Jit",         "Server",
        "Concurrent",      "Categories",   "RunStrategy", "LaunchCount", "IterationCount",
        "InvocationCount", "UnrollFactor", "WarmupCount", "Namespace",   NULL};
    const size_t last = find_cell(header, "WarmupCount");
    return (last < header->items->len && cell > find_cell(header, "Job") && cell <= last) ||
           span_is_any(cell_at(header, cell), usual);
}

/* The table that is being read. */
typedef struct {
    HeadedCells cells;
    GString *type;        /* as the log above it names the class; or empty */
    GHashTable *names;    /* of its rows so far, with their settings */
    bool expects_details; /* the next line names the class */
} DotnetTable;

/* Rows of one table are never runs of one thing, even where the tool has shortened two arguments to
 * the same `Syste(...)nt32] [47]`. */
static void keep_apart(const DotnetTable *table, BenchmarkId id, const Parameters *parameters,
                       GString *settings)
{
    g_autoptr(GString) whole = name_with(id.name, parameters, SIZE_MAX);
    span_append(span_append(whole, id.scope), span_of_string(settings));
    g_autoptr(GString) distinct = distinct_name(table->names, span_of_string(whole));
    if (distinct->len > whole->len)
        settings_append(settings, SPAN(""),
                        span_trim(span_after(span_of_string(distinct), whole->len)));
}

static size_t row_of(Results *results, const DotnetTable *dotnet, Reader *reader)
{
    const HeadedCells *table = &dotnet->cells;
    g_autoptr(GString) type = g_string_new(dotnet->type->str);
    g_autoptr(GString) settings = g_string_new(NULL);
    g_auto(Parameters) parameters = {0};
    const size_t method = find_cell(&table->header, "Method");
    const size_t mean = find_cell(&table->header, MEAN);
    for (size_t i = 0; i < mean && !reader_failed(reader); i++) {
        const Span heading = cell_at(&table->header, i);
        const Span cell = cell_at(&table->row, i);
        if (i == method || span_is(cell, "?") || span_is(cell, "Default"))
            continue;
        if (span_is(heading, "Type") && i < method)
            g_string_append_c(span_assign(type, cell), '.');
        else if (span_is(heading, "Job"))
            add_job(settings, cell);
        else if (is_setting(&table->header, i))
            settings_append(settings, heading, cell);
        else
            parameters_add(&parameters, heading, cell, reader);
    }
    BenchmarkId id = {.name = cell_at(&table->row, method), .scope = span_of_string(type)};
    keep_apart(dotnet, id, &parameters, settings);
    id.settings = span_of_string(settings);
    return results_row_with(results, id, &parameters);
}

/* Older versions follow the locale. In one row, `1,234 ms` has `0,0123 ms` beside it. */
static DecimalMark mark_of_row(const Cells *row, size_t mean, char given)
{
    for (size_t i = mean; i < row->items->len && !given; i++) {
        WrittenNumber number;
        if (written_number_parse(cell_at(row, i), &number) && isnan(number.value[MARK_POINT]))
            return MARK_COMMA;
    }
    return decimal_mark_of(given);
}

/* Its value is NAN if the cell has none. Sizes count in 1,024s, and no allocation is a dash. */
static Measure measure_at(const HeadedCells *table, size_t cell, DecimalMark mark)
{
    const Span heading = cell_at(&table->header, cell);
    Measure measure = {without_unit(heading), SPAN(""), NAN};
    WrittenNumber number;
    if (span_is(cell_at(&table->row, cell), "-") && span_is(measure.column, ALLOCATED))
        return (Measure){measure.column, SPAN(UNIT_BYTES), 0};
    if (!written_number_parse(cell_at(&table->row, cell), &number))
        return measure;
    const char *stated = heading_unit(heading);
    measure.value = written_number_value(&number, mark);
    measure.unit = number.unit.length > 0 || !stated ? number.unit : span_of(stated);
    if (span_is(measure.unit, "m"))
        return (Measure){measure.column, SPAN(UNIT_SECONDS), measure.value * 60};
    if (measure.unit.length != 2 || measure.unit.data[1] != 'B')
        return measure;
    const char binary[] = {measure.unit.data[0], 'i', 'B', '\0'};
    return (Measure){measure.column, SPAN(UNIT_BYTES),
                     measure.value * unit_factor(binary, UNIT_BYTES)};
}

static void read_row(Reader *reader, Results *results, const DotnetTable *dotnet)
{
    const HeadedCells *table = &dotnet->cells;
    static const char *const no_metrics[] = {"Error", "StdDev", "StdErr", "RatioSD", "Rank", NULL};
    const size_t mean = find_cell(&table->header, MEAN);
    const DecimalMark mark = mark_of_row(&table->row, mean, reader->options->decimal_mark);
    const Measure time = measure_at(table, mean, mark);
    reader_use_line(reader);
    if (span_is(cell_at(&table->row, mean), "NA")) {
        results_note_failure(results, cell_at(&table->row, find_cell(&table->header, "Method")));
        return;
    }
    const bool lacks_cells = table->dialect.separator == SEPARATOR_MARKDOWN &&
                             table->row.items->len < table->header.items->len;
    if (lacks_cells || isnan(time.value) || unit_seconds(parse_unit(time.unit)) == 0) {
        reader_skip_line(reader);
        return;
    }
    const size_t row = row_of(results, dotnet, reader);
    for (size_t i = mean; i < table->header.items->len; i++) {
        const Measure measure = measure_at(table, i, mark);
        if (!span_is_any(measure.column, no_metrics))
            results_add(results, row, measure);
    }
    /* For the usual 15 iterations, half of the 99.9% interval is 1.07 deviations. */
    Measure deviation = measure_at(table, find_cell(&table->header, "StdDev"), mark);
    if (isnan(deviation.value))
        deviation = measure_at(table, find_cell(&table->header, "Error"), mark);
    deviation.column = SPAN(MEAN);
    if (unit_seconds(parse_unit(deviation.unit)) > 0)
        results_state_spread(results, row, deviation, 0);
}

/* The log has a table for each class, and names that only in its details: `Json.Write: DefaultJob`.
 */
static void read_log_line(Results *results, DotnetTable *table, Span line)
{
    const char *dot = span_find(line, ".");
    if (table->expects_details && dot && span_contains(line, ": "))
        span_assign(table->type, span_between(line.data, dot + 1));
    table->expects_details = span_contains(line, "* Detailed results *");
    if (span_starts_with(line, "Benchmarks with issues"))
        results_note_failure(results, SPAN(""));
    results_pass_line(results, line);
}

static void read_dotnet_table(Reader *reader, Results *results)
{
    g_autoptr(GString) type = g_string_new(NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    DotnetTable table = {.type = type, .names = names};
    headed_cells_init(&table.cells);
    for (Span line; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        const size_t cells = headed_cells_cut(&table.cells, line);
        const size_t width = table.cells.header.items->len;
        if (is_header(line)) {
            headed_cells_set_header(&table.cells, line);
            g_hash_table_remove_all(names);
            results_start_table(results);
            reader_ignore_line(reader);
        } else if (line_is_rule(line) || (cells == 0 && width > 0)) {
            reader_ignore_line(reader);
        } else if (cells > 1 && (span_contains(line, "|") || cells * 2 > width)) {
            read_row(reader, results, &table);
        } else {
            read_log_line(results, &table, line);
        }
    }
    headed_cells_clear(&table.cells);
}

const BenchmarkForm dotnet_table = {.is_in = has_dotnet_table, .read = read_dotnet_table};
