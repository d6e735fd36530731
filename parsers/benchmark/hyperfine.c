/* What `hyperfine --export-json` writes: for each command, a summary and the time of each run. */
#include "parsers/benchmark/benchmark.h"
#include "parsers/common/json_reader.h"

#include <math.h>

#define DAMAGED(what) "a result " what "; export the file again"

static const char *const SUMMARY_KEYS[] = {"mean", "median", "min", "max", "user", "system"};
enum { MEAN = 0, SUMMARY_COUNT = G_N_ELEMENTS(SUMMARY_KEYS), MAX_RUNS = 50000000 };

#define MEMORY_COLUMN "memory"

typedef struct {
    GString *command;
    double summary[SUMMARY_COUNT];
    double deviation;
    GArray *times;  /* double, as is the next */
    GArray *memory; /* the peak of each run, in bytes */
    size_t failed_runs;
} Result;

static double read_measure(Json *json)
{
    const double value = json_number(json);
    if (!(value >= 0))
        reader_fail(json->reader, DAMAGED("has a value that is negative or no number"));
    return value;
}

static void read_runs(Json *json, GArray *runs)
{
    for (JsonLevel values = json_elements(json); json_next(json, values);) {
        const double value = read_measure(json);
        if (g_array_append_val(runs, value)->len > MAX_RUNS)
            reader_fail(json->reader, "there are more runs than the limit of 50 million");
    }
}

static void read_member(Json *json, Result *result)
{
    for (size_t i = 0; i < SUMMARY_COUNT; i++) {
        if (json_key_is(json, SUMMARY_KEYS[i]))
            result->summary[i] = read_measure(json);
    }
    if (json_key_is(json, "command")) {
        json_copy_text(json, result->command);
    } else if (json_key_is(json, "stddev")) {
        result->deviation = read_measure(json);
    } else if (json_key_is(json, "times")) {
        read_runs(json, result->times);
    } else if (json_key_is(json, "memory_usage_byte")) {
        read_runs(json, result->memory);
    } else if (json_key_is(json, "exit_codes")) {
        /* A run that a signal ended has null. */
        for (JsonLevel codes = json_elements(json); json_next(json, codes);)
            result->failed_runs += json_number(json) != 0;
    }
}

/* One command may be timed twice, as with two values of --prepare. */
static size_t add_row(Reader *reader, GString *command)
{
    Table *table = reader->profile->table;
    SymbolId name = reader_row_name(reader, span_of_string(command));
    if (table_find_row(table, name) != NO_ROW) {
        g_string_append_printf(command, " #%u", table->rows->len + 1);
        name = reader_row_name(reader, span_of_string(command));
    }
    return table_row(table, name);
}

static void add_runs(Table *table, size_t row, const char *column, const GArray *runs)
{
    for (guint i = 0; i < runs->len; i++)
        table_add_run(table, row, table_column(table, column), g_array_index(runs, double, i));
}

static void add_result(Reader *reader, const Result *result)
{
    Table *table = reader->profile->table;
    if (result->command->len == 0 || (isnan(result->summary[MEAN]) && result->times->len == 0)) {
        reader_fail(reader, DAMAGED("lacks its command or its times"));
        return;
    }
    const size_t row = add_row(reader, result->command);
    const size_t mean = table_column(table, SUMMARY_KEYS[MEAN]);
    add_runs(table, row, SUMMARY_KEYS[MEAN], result->times);
    if (result->times->len == 0) {
        table_add(table, row, mean, result->summary[MEAN]);
        table_set_spread(table, row, mean, (Spread){result->deviation, 0});
    }
    for (size_t i = MEAN + 1; i < SUMMARY_COUNT; i++) {
        if (!isnan(result->summary[i]))
            table_add(table, row, table_column(table, SUMMARY_KEYS[i]), result->summary[i]);
    }
    add_runs(table, row, MEMORY_COLUMN, result->memory);
    if (result->failed_runs > 0) {
        profile_note(reader->profile, NOTE_DAMAGE, 0, "“%.200s” failed in %s of its runs.",
                     result->command->str, number_grouped((double)result->failed_runs).text);
    }
}

static void read_result(Json *json)
{
    g_autoptr(GString) command = g_string_new(NULL);
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) memory = g_array_new(false, false, sizeof(double));
    Result result = {.command = command, .deviation = NAN, .times = times, .memory = memory};
    for (size_t i = 0; i < SUMMARY_COUNT; i++)
        result.summary[i] = NAN;
    for (JsonLevel members = json_members(json); json_next(json, members);)
        read_member(json, &result);
    if (!reader_failed(json->reader))
        add_result(json->reader, &result);
}

void hyperfine_read(Reader *reader)
{
    g_autoptr(Json) json = json_open(reader);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (!json_key_is(json, "results"))
            continue;
        for (JsonLevel results = json_elements(json); json_next(json, results);)
            read_result(json);
    }
    const GPtrArray *columns = reader->profile->table->columns;
    for (guint column = 0; column < columns->len; column++) {
        const char *name = columns->pdata[column];
        benchmark_column(reader, name,
                         g_str_equal(name, MEMORY_COLUMN) ? UNIT_BYTES : UNIT_SECONDS);
    }
}
