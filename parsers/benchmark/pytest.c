/* pytest-benchmark, as JSON and as printed. The rounds of a test all run in one process.
 *
 *     Name (time in us)        Min            Mean           StdDev        OPS (Kops/s)  Rounds
 *     test_sort[10]       1.4575 (1.0)    1.7542 (1.0)    0.6078 (1.0)   570.0604 (1.0)     297
 */
#include "parsers/benchmark/benchmark.h"
#include "parsers/benchmark/lines.h"
#include "parsers/benchmark/parameters.h"

#include <math.h>

#define HEADER_START "Name (time in "

enum {
    MEAN,
    MEDIAN,
    FASTEST,
    SLOWEST,
    OPS,
    METRIC_COUNT,
    DEVIATION = METRIC_COUNT,
    QUARTILES,
    ROUNDS,
    STATISTIC_COUNT
};

static const char *const STATISTICS[STATISTIC_COUNT] = {"mean", "median", "min", "max",
                                                        "ops",  "stddev", "iqr", "rounds"};

typedef struct {
    double of[STATISTIC_COUNT]; /* NAN where it is not given */
} Statistics;

static Statistics no_statistics(void)
{
    Statistics statistics;
    for (size_t i = 0; i < STATISTIC_COUNT; i++)
        statistics.of[i] = NAN;
    return statistics;
}

static void set_statistic(Statistics *statistics, Span name, double value)
{
    for (size_t i = 0; i < STATISTIC_COUNT; i++) {
        if (span_is_caseless(name, STATISTICS[i]))
            statistics->of[i] = value;
    }
}

/* One round of 100 µs among a thousand of 1 µs makes the deviation three times the mean, which
 * would hide any change. So the middle half tells how a usual round varies, and the outliers count
 * for as much as they move the mean. */
static double deviation_of(const Statistics *statistics)
{
    const double normal_quartile_range = 1.349;
    const double *of = statistics->of;
    return fmin(of[DEVIATION],
                hypot(of[QUARTILES] / normal_quartile_range, of[DEVIATION] / sqrt(of[ROUNDS])));
}

static void add_statistics(Results *results, size_t row, const Statistics *statistics, Span unit)
{
    for (size_t i = 0; i < METRIC_COUNT; i++)
        results_add(
            results, row,
            (Measure){span_of(STATISTICS[i]), i == OPS ? SPAN("ops/s") : unit, statistics->of[i]});
    for (size_t i = MEAN; i <= MEDIAN && statistics->of[ROUNDS] != 1; i++) {
        if (!isnan(statistics->of[i]))
            results_state_spread(
                results, row, (Measure){span_of(STATISTICS[i]), unit, deviation_of(statistics)}, 0);
    }
}

/* What stands in the brackets of `test_sort[quick-10]`; or nothing. */
static Span id_in(Span name)
{
    const char *opening = span_find(name, "[");
    const char *closing = span_find_last(name, ']');
    return opening && closing > opening ? span_between(opening + 1, closing)
                                        : span_after(name, name.length);
}

/* The id stands for a single parameter, even if it is a word such as `small`. Of several, each
 * value is a piece of it. */
static void add_named_parameters(Results *results, size_t row, Span name,
                                 const Parameters *parameters)
{
    bool is_placed[MAX_PARAMETERS] = {false};
    Span pieces = id_in(name);
    const char separator = parameters->count > 1 ? '-' : '\0';
    for (Span piece; take_field(&pieces, separator, &piece);) {
        for (size_t i = 0; i < parameters->count; i++) {
            if (is_placed[i] || (separator && !span_equals(piece, parameters->values[i])))
                continue;
            g_autoptr(GString) curve = name_without(name, piece, '-');
            results_add_parameter(results, row, parameters->names[i], parameters->values[i],
                                  span_of_string(curve));
            is_placed[i] = true;
            break;
        }
    }
}

static void read_json_statistics(Json *json, Statistics *statistics, GArray *rounds)
{
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        set_statistic(statistics, json->value->key, json_number(json));
        if (!json_key_is(json, "data") || !json->reader->options->keeps_durations)
            continue;
        for (JsonLevel values = json_elements(json); json_next(json, values);)
            g_array_append_vals(rounds, &(double){json_number(json)}, 1);
    }
}

static void read_json_test(Json *json, Results *results)
{
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) full_name = g_string_new(NULL);
    g_autoptr(GArray) rounds = g_array_new(false, false, sizeof(double));
    g_auto(Parameters) parameters = {0};
    Statistics statistics = no_statistics();
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "name"))
            json_copy_text(json, name);
        else if (json_key_is(json, "fullname"))
            json_copy_text(json, full_name);
        else if (json_key_is(json, "params"))
            parameters_read(&parameters, json);
        else if (json_key_is(json, "stats"))
            read_json_statistics(json, &statistics, rounds);
    }
    if (name->len == 0 || !(statistics.of[MEAN] >= 0)) {
        reader_fail(json->reader, JSON_DAMAGED("a benchmark lacks its name or its mean"));
        return;
    }
    Span scope = span_of_string(full_name);
    take_suffix(&scope, name->str);
    const size_t row =
        results_row(results, (BenchmarkId){.name = span_of_string(name), .scope = scope});
    add_named_parameters(results, row, span_of_string(name), &parameters);
    add_statistics(results, row, &statistics, SPAN(UNIT_SECONDS));
    for (guint i = 0; i < rounds->len; i++)
        results_add_duration(results, row, g_array_index(rounds, double, i));
}

static void read_pytest_json(Reader *reader, Results *results)
{
    g_autoptr(Json) json = json_open(reader);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (!json_key_is(json, "benchmarks"))
            continue;
        for (JsonLevel tests = json_elements(json); json_next(json, tests);)
            read_json_test(json, results);
    }
}

const BenchmarkForm pytest_json = {.json_key = "\"machine_info\"", .read = read_pytest_json};

static bool is_header(Span line)
{
    return span_starts_with(line, HEADER_START);
}

static bool has_header(Span head)
{
    return has_line_with(head, HEADER_START, is_header);
}

/* The last word that is not in parentheses. `aside` is the one after it that is, or is empty. */
static bool take_last_cell(Span *text, Span *cell, Span *aside)
{
    *aside = SPAN("");
    if (span_ends_with(*text, ")"))
        take_last_word(text, aside);
    return take_last_word(text, cell);
}

/* Leaves the name, which may have blanks. The columns are those that the user chose. */
static bool take_statistics(Span *line, Span headings, Statistics *statistics)
{
    for (Span heading, unit, cell, ratio; take_last_cell(&headings, &heading, &unit);) {
        if (!take_last_cell(line, &cell, &ratio))
            return false;
        if (span_is(heading, "Outliers") && span_contains(cell, ";"))
            continue;
        const double value = written_bare_number(cell, MARK_POINT);
        if (isnan(value))
            return false;
        const double multiple = span_starts_with(unit, "(M")   ? 1e6
                                : span_starts_with(unit, "(K") ? 1e3
                                                               : 1;
        set_statistic(statistics, heading, value * multiple);
    }
    return line->length > 0;
}

/* Tests of one name in two files are printed alike, and are no runs of one thing. `seen` counts
 * the names of the current table. */
static bool read_row(Results *results, Span header, Span group, Span name, GHashTable *seen)
{
    Span unit = SPAN("");
    Statistics statistics = no_statistics();
    if (!take_prefix(&header, HEADER_START) || !take_field(&header, ')', &unit) || !header.data ||
        !take_statistics(&name, header, &statistics))
        return false;
    g_autoptr(GString) distinct = distinct_name(seen, name);
    name = span_of_string(distinct);
    const size_t row = results_row(results, (BenchmarkId){.name = name, .scope = group});
    results_add_parameters_in(results, row, name, id_in(name), '-');
    add_statistics(results, row, &statistics, unit);
    return true;
}

/* `---- benchmark 'json': 3 tests ----`, or with no group `---- benchmark: 3 tests ----`. */
static void follow_group(GString *group, Span line)
{
    Span name = {0};
    if (!take_through(&line, "- benchmark"))
        return;
    g_string_truncate(group, 0);
    if (take_prefix(&line, " '") && take_field(&line, '\'', &name))
        g_string_append(span_append(group, name), ": ");
}

static bool tells_of_failure(Span line)
{
    return span_starts_with(line, "FAILED ") || span_starts_with(line, "ERROR ") ||
           (span_starts_with(line, "===") &&
            (span_contains(line, " FAILURES ") || span_contains(line, " ERRORS ")));
}

static void read_pytest_text(Reader *reader, Results *results)
{
    g_autoptr(GString) header = g_string_new(NULL);
    g_autoptr(GString) group = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Span line; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        if (tells_of_failure(line))
            results_note_failure(results, SPAN(""));
        if (is_header(line)) {
            span_assign(header, line);
            g_hash_table_remove_all(seen);
            results_start_table(results);
            reader_ignore_line(reader);
        } else if (span_is(line, "Legend:")) {
            g_string_truncate(header, 0);
            reader_ignore_line(reader);
        } else if (span_ends_with(line, "---")) {
            follow_group(group, line);
            reader_ignore_line(reader);
        } else if (read_row(results, span_of_string(header), span_of_string(group), line, seen)) {
            reader_use_line(reader);
        } else if ((header->len > 0 || span_contains(line, ";")) && looks_like_row(line)) {
            reader_skip_line(reader);
        } else {
            results_pass_line(results, line);
        }
    }
}

const BenchmarkForm pytest_text = {.is_in = has_header, .read = read_pytest_text};
