#include "export/dot.h"

#include "analysis/names/short_names.h"

#include <math.h>

/* Graphviz refuses strings of over 16 KiB, and boxes wider than 65,535 points. */
enum { MAX_NAME_LENGTH = 1000 };

/* In a label, a backslash starts an escape such as \N, and an ampersand an entity. */
static void append_escaped(GString *out, const char *start, const char *end)
{
    for (const char *at = start; at < end; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        if (*at == '&')
            g_string_append(out, "amp;");
    }
}

static void append_name(GString *out, const char *name)
{
    const char *end = name + strlen(name);
    if (g_utf8_strlen(name, -1) > MAX_NAME_LENGTH) {
        append_escaped(out, name, g_utf8_offset_to_pointer(name, MAX_NAME_LENGTH / 2));
        g_string_append(out, "…");
        name = g_utf8_offset_to_pointer(end, -MAX_NAME_LENGTH / 2);
    }
    append_escaped(out, name, end);
}

static void append_share(GString *out, const CallGraph *graph, double before, double weight)
{
    g_string_append(out, number_percent(profile_share(graph->profile, weight)).text);
    if (graph->comparison)
        g_string_append_printf(out, " (%s)", call_graph_change_text(graph, before, weight).text);
}

static void append_count(GString *out, double before, double count)
{
    const NumberText text = with_call_count((NumberText){""}, before, count);
    g_string_append_printf(out, "%s%s", *text.text ? "\\n" : "", text.text);
}

static PlainNumber rounded(double value)
{
    return number_plain(round(value * 100) / 100);
}

/* As hue, saturation and value: orange for self and violet for a wait, or in a comparison red and
 * blue for the change. */
static void append_fill(GString *out, const CallGraph *graph, const GraphFunction *function)
{
    double percent = profile_share(graph->profile, function->weight.self);
    double hue = kind_is_wait(function->symbol->kind) ? 0.72 : 0.08;
    if (graph->comparison) {
        percent = graph_function_real_change(function);
        hue = percent > 0 ? 0.03 : 0.58;
    }
    g_string_append_printf(out, ", fillcolor=\"%s %s 0.98\"", rounded(hue).text,
                           rounded(0.7 * sqrt(fmin(fabs(percent) / 30, 1))).text);
}

static void append_function(GString *out, const CallGraph *graph, size_t index)
{
    const GraphFunction *function = &graph->functions[index];
    g_string_append_printf(out, "  n%zu [label=\"", index);
    g_autofree char *name = written_name(function->symbol->name);
    append_name(out, name);
    if (function->symbol->qualifier) {
        g_string_append(out, " (");
        append_name(out, function->symbol->qualifier);
        g_string_append_c(out, ')');
    }
    g_string_append(out, "\\n");
    if (function->weight.self > 0 && !kind_is_wait(function->symbol->kind)) {
        g_string_append(out, "self ");
        append_share(out, graph, function->before.self, function->weight.self);
        g_string_append(out, " of ");
    }
    append_share(out, graph, function->before.total, function->weight.total);
    append_count(out, function->before.calls, function->weight.calls);
    g_string_append_c(out, '"');
    append_fill(out, graph, function);
    g_string_append(out,
                    function->is_highlighted || function->is_cause ? ", penwidth=3];\n" : "];\n");
}

static void append_call(GString *out, const CallGraph *graph, const GraphCall *call)
{
    const double part = fmin(call->weight / tree_total(graph->profile->tree), 1);
    g_string_append_printf(out, "  n%zu -> n%zu [label=\" ", call->caller, call->callee);
    append_share(out, graph, call->before, call->weight);
    append_count(out, call->count_before, call->count);
    g_string_append_printf(out, "\", penwidth=%s, weight=%ld%s];\n", rounded(0.7 + 5 * part).text,
                           1 + lround(99 * part), call->is_indirect ? ", style=dotted" : "");
}

void export_dot(const CallGraph *graph, const char *title, GString *out)
{
    g_string_append(out, "digraph calls {\n  label=\"");
    append_name(out, title);
    g_string_append(out, "\";\n  labelloc=t;\n  fontname=\"sans-serif\";\n");
    if (graph->profile->is_reversed)
        g_string_append(out, "  rankdir=BT;\n");
    g_string_append(out, "  node [shape=box, style=filled, fontname=\"sans-serif\", fontsize=10];\n"
                         "  edge [fontname=\"sans-serif\", fontsize=10];\n");
    for (size_t i = 0; i < graph->function_count; i++)
        append_function(out, graph, i);
    for (size_t i = 0; i < graph->call_count; i++)
        append_call(out, graph, &graph->calls[i]);
    g_string_append(out, "}\n");
}
