#include "analysis/comparison/rows.h"
#include "analysis/comparison/suite.h"
#include "analysis/comparison/verdict_text.h"
#include "analysis/runs/runs.h"
#include "export/export.h"
#include "export/json.h"

#include <math.h>

static const char *name_of(const Comparison *comparison, SymbolId symbol)
{
    return symbol != NO_SYMBOL ? profile_symbol(comparison->after, symbol)->name : NULL;
}

static void append_pair(GString *out, const char *key, double before, double after)
{
    g_string_append_printf(out, ",\n  \"%s\": [", key);
    json_append_number(out, before > 0 ? before : (double)NAN);
    json_append_number(g_string_append(out, ", "), after > 0 ? after : (double)NAN);
    g_string_append_c(out, ']');
}

/* `comma` stands before each of the three members. */
static void append_change(GString *out, Change change, const char *comma)
{
    json_append_number(g_string_append(g_string_append(out, comma), "\"change\": "),
                       change.percent);
    json_append_number(g_string_append(g_string_append(out, comma), "\"low\": "), change.low);
    json_append_number(g_string_append(g_string_append(out, comma), "\"high\": "), change.high);
}

/* All but the closing brace. */
static void open_cause(GString *out, const Comparison *comparison, const Cause *cause)
{
    json_append_string(g_string_append(out, "{\"name\": "), name_of(comparison, cause->function));
    json_append_string(g_string_append(out, ", \"caller\": "), name_of(comparison, cause->caller));
    append_change(out, cause->change, ", ");
    g_string_append_printf(out, ", \"is_new\": %s", cause->is_new ? "true" : "false");
    if (cause->file)
        json_append_string(g_string_append(out, ", \"file\": "), cause->file);
    if (cause->line > 0)
        json_append_number(g_string_append(out, ", \"line\": "), cause->line);
    if (!cause_is_of_chosen_metric(comparison, cause))
        json_append_string(g_string_append(out, ", \"metric\": "), cause->metric.name);
}

static void append_causes(GString *out, const Comparison *comparison, const char *indent)
{
    g_string_append(out, "\"causes\": [");
    for (guint i = 0; i < comparison->causes->len; i++) {
        g_string_append_printf(out, "%s\n%s  ", i > 0 ? "," : "", indent);
        open_cause(out, comparison, &g_array_index(comparison->causes, Cause, i));
        g_string_append_c(out, '}');
    }
    g_string_append_printf(out, "%s%s]", comparison->causes->len > 0 ? "\n" : "",
                           comparison->causes->len > 0 ? indent : "");
}

static void append_unpaired(GString *out, const Comparison *comparison, const char *comma)
{
    g_autoptr(GArray) before = list_lone_rows(comparison, BEFORE);
    g_autoptr(GArray) after = list_lone_rows(comparison, AFTER);
    const GArray *const sides[SIDE_COUNT] = {before, after};
    if (before->len + after->len == 0)
        return;
    g_string_append(g_string_append(out, comma), "\"unpaired\": ");
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        g_string_append(out, side == BEFORE ? "[[" : "], [");
        for (guint i = 0; i < sides[side]->len; i++) {
            json_append_string(g_string_append(out, i > 0 ? ", " : ""),
                               name_of(comparison, g_array_index(sides[side], SymbolId, i)));
        }
    }
    g_string_append(out, "]]");
}

static void append_suite(GString *out, const Suite *suite)
{
    g_string_append(out, "\"causes\": [");
    for (guint i = 0; i < suite->causes->len; i++) {
        const SharedCause shared = g_array_index(suite->causes, SharedCause, i);
        open_cause(g_string_append(out, i > 0 ? ",\n    " : "\n    "), shared.benchmark->comparison,
                   shared.cause);
        g_string_append_printf(out, ", \"benchmarks\": %zu}", shared.count);
    }
    g_string_append(out, suite->causes->len > 0 ? "\n  ],\n  \"benchmarks\": ["
                                                : "],\n  \"benchmarks\": [");
    for (guint i = 0; i < suite->benchmarks->len; i++) {
        const Benchmark *benchmark = &g_array_index(suite->benchmarks, Benchmark, i);
        json_append_string(g_string_append(out, i > 0 ? ",\n    {\"name\": " : "\n    {\"name\": "),
                           benchmark->name);
        json_append_string(g_string_append(out, ", \"verdict\": "),
                           verdict_name(benchmark->comparison->verdict));
        append_change(out, benchmark_change(benchmark), ", ");
        append_unpaired(out, benchmark->comparison, ", ");
        append_causes(g_string_append(out, ", "), benchmark->comparison, "    ");
        g_string_append_c(out, '}');
    }
    g_string_append(out, "\n  ]");
}

void export_check_json(const Comparison *comparison, GString *out)
{
    json_append_string(g_string_append(out, "{\n  \"verdict\": "),
                       verdict_name(comparison->verdict));
    append_change(out, comparison->total, ",\n  ");
    append_pair(out, "runs", (double)profile_runs_behind(comparison->before),
                (double)profile_runs_behind(comparison->after));
    append_pair(out, "samples", profile_samples_of_all_runs(comparison->before),
                profile_samples_of_all_runs(comparison->after));
    if (comparison->run_length.before > 0)
        append_pair(out, "elapsed", comparison->run_length.before, comparison->run_length.after);
    append_unpaired(out, comparison, ",\n  ");
    g_string_append(out, ",\n  ");
    if (comparison->suite)
        append_suite(out, comparison->suite);
    else
        append_causes(out, comparison, "  ");
    g_string_append(out, "\n}\n");
}
