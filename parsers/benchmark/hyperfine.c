/* What `hyperfine --export-json` writes: for each command, a summary and the time of each run. */
#include "parsers/benchmark/benchmark.h"
#include "parsers/benchmark/parameters.h"
#include "parsers/common/json_reader.h"

#include <math.h>

static const char *const SUMMARY_KEYS[] = {"mean", "median", "min", "max", "user", "system"};
enum { MEAN = 0, SUMMARY_COUNT = G_N_ELEMENTS(SUMMARY_KEYS), MAX_RUNS = 50000000 };

typedef struct {
    GString *command;
    Parameters parameters;
    double summary[SUMMARY_COUNT];
    double deviation;
    GArray *times;  /* double, as is the next */
    GArray *memory; /* the peak of each run, in bytes */
    bool has_failed;
    /* Which of the command lines it is: each set of parameters is tried on all of them in turn. */
    guint turn;
} Timing;

static void timing_free(gpointer data)
{
    Timing *timing = data;
    g_array_unref(timing->memory);
    g_array_unref(timing->times);
    parameters_clear(&timing->parameters);
    g_string_free(timing->command, true);
    g_free(timing);
}

static void read_runs(Json *json, GArray *runs)
{
    for (JsonLevel values = json_elements(json); json_next(json, values);) {
        const double value = json_amount(json);
        if (g_array_append_val(runs, value)->len > MAX_RUNS)
            reader_fail(json->reader, "there are more runs than the limit of 50 million");
    }
}

static void read_member(Json *json, Timing *timing)
{
    for (size_t i = 0; i < SUMMARY_COUNT; i++) {
        if (json_key_is(json, SUMMARY_KEYS[i]))
            timing->summary[i] = json_amount(json);
    }
    if (json_key_is(json, "command")) {
        json_copy_text(json, timing->command);
    } else if (json_key_is(json, "stddev")) {
        timing->deviation = json_amount(json);
    } else if (json_key_is(json, "times")) {
        read_runs(json, timing->times);
    } else if (json_key_is(json, "memory_usage_byte")) {
        read_runs(json, timing->memory);
    } else if (json_key_is(json, "parameters")) {
        parameters_read(&timing->parameters, json);
    } else if (json_key_is(json, "exit_codes")) {
        /* A run that a signal ended has null. */
        for (JsonLevel codes = json_elements(json); json_next(json, codes);)
            timing->has_failed |= json_number(json) != 0;
    }
}

static Timing *read_timing(Json *json)
{
    Timing *timing = g_new(Timing, 1);
    *timing = (Timing){.command = g_string_new(NULL),
                       .deviation = NAN,
                       .times = g_array_new(false, false, sizeof(double)),
                       .memory = g_array_new(false, false, sizeof(double))};
    for (size_t i = 0; i < SUMMARY_COUNT; i++)
        timing->summary[i] = NAN;
    for (JsonLevel members = json_members(json); json_next(json, members);)
        read_member(json, timing);
    if (timing->command->len == 0 || (isnan(timing->summary[MEAN]) && timing->times->len == 0))
        reader_fail(json->reader, JSON_DAMAGED("a result lacks its command or its times"));
    return timing;
}

static void add_cells(Results *results, size_t row, const Timing *timing)
{
    const Span seconds = SPAN(UNIT_SECONDS);
    const Span mean = span_of(SUMMARY_KEYS[MEAN]);
    for (guint i = 0; i < timing->times->len; i++) {
        results_add(results, row,
                    (Measure){mean, seconds, g_array_index(timing->times, double, i)});
        results_add_duration(results, row, g_array_index(timing->times, double, i));
    }
    for (size_t i = timing->times->len > 0 ? MEAN + 1 : MEAN; i < SUMMARY_COUNT; i++)
        results_add(results, row, (Measure){span_of(SUMMARY_KEYS[i]), seconds, timing->summary[i]});
    if (timing->times->len == 0)
        results_state_spread(results, row, (Measure){mean, seconds, timing->deviation}, 0);
    for (guint i = 0; i < timing->memory->len; i++)
        results_add(
            results, row,
            (Measure){SPAN("memory"), SPAN(UNIT_BYTES), g_array_index(timing->memory, double, i)});
}

/* What the timings along one parameter share. */
static char *line_along(const Timing *timing, size_t parameter)
{
    g_autofree char *start =
        g_strdup_printf("%u %s", timing->turn, timing->parameters.names[parameter].data);
    return g_string_free(name_with(span_of(start), &timing->parameters, parameter), false);
}

typedef struct {
    GString *text; /* a command with `{name}` in place of the parameter */
    guint replaced;
} Template;

static void template_free(gpointer template)
{
    g_string_free(((Template *)template)->text, true);
    g_free(template);
}

/* The file has only the commands as they ran. In `make -j2 h264` the value 2 also stands by chance,
 * so the command with the fewest places for its value speaks for its line. */
static void offer_template(GHashTable *templates, const Timing *timing, size_t parameter,
                           bool shows_others)
{
    enum { MAX_BYTES = 2000, MAX_PLACES = 20 };
    g_autofree char *mark = g_strdup_printf("{%.100s}", timing->parameters.names[parameter].data);
    g_autoptr(GString) command =
        span_append(g_string_new(NULL), span_head(span_of_string(timing->command), MAX_BYTES));
    Template *template = g_new(Template, 1);
    template->replaced =
        g_string_replace(command, timing->parameters.values[parameter].data, mark, MAX_PLACES);
    template->text = name_with(span_of_string(command),
                               shows_others ? &timing->parameters : &(Parameters){0}, parameter);
    g_autofree char *line = line_along(timing, parameter);
    const Template *known = g_hash_table_lookup(templates, line);
    if (!known || template->replaced < known->replaced)
        g_hash_table_replace(templates, g_steal_pointer(&line), template);
    else
        template_free(template);
}

static void add_parameters(Results *results, const GPtrArray *timings, bool commands_repeat)
{
    g_autoptr(GHashTable) templates =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, template_free);
    for (guint row = 0; row < timings->len; row++) {
        const Timing *timing = timings->pdata[row];
        for (size_t i = 0; i < timing->parameters.count; i++)
            offer_template(templates, timing, i, commands_repeat);
    }
    for (guint row = 0; row < timings->len; row++) {
        const Timing *timing = timings->pdata[row];
        for (size_t i = 0; i < timing->parameters.count; i++) {
            g_autofree char *line = line_along(timing, i);
            const Template *template = g_hash_table_lookup(templates, line);
            results_add_parameter(results, row, timing->parameters.names[i],
                                  timing->parameters.values[i], span_of_string(template->text));
        }
    }
}

static void add_timings(Results *results, const GPtrArray *timings)
{
    g_autoptr(GHashTable) commands = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) turns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool commands_repeat = false;
    for (guint i = 0; i < timings->len; i++) {
        Timing *timing = timings->pdata[i];
        g_autoptr(GString) values = name_with(SPAN(""), &timing->parameters, SIZE_MAX);
        timing->turn = GPOINTER_TO_UINT(g_hash_table_lookup(turns, values->str));
        g_hash_table_replace(turns, g_strdup(values->str), GUINT_TO_POINTER(timing->turn + 1));
        /* One command may be timed twice, as with two values of --prepare. */
        g_autoptr(GString) name = distinct_name(commands, span_of_string(timing->command));
        commands_repeat |= name->len > timing->command->len;
        add_cells(results, results_row(results, (BenchmarkId){.name = span_of_string(name)}),
                  timing);
        if (timing->has_failed)
            results_note_failure(results, span_of_string(name));
    }
    add_parameters(results, timings, commands_repeat);
}

static void read_hyperfine(Reader *reader, Results *results)
{
    g_autoptr(GPtrArray) timings = g_ptr_array_new_with_free_func(timing_free);
    g_autoptr(Json) json = json_open(reader);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (!json_key_is(json, "results"))
            continue;
        for (JsonLevel list = json_elements(json); json_next(json, list);)
            g_ptr_array_add(timings, read_timing(json));
    }
    if (!reader_failed(reader))
        add_timings(results, timings);
}

const BenchmarkForm hyperfine_json = {.read = read_hyperfine};
