#include "analysis/runs.h"
#include "analysis/verdict_text.h"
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

static void append_json_cause(GString *out, const Comparison *comparison, const Cause *cause)
{
    json_append_string(g_string_append(out, "{\"name\": "), name_of(comparison, cause->function));
    json_append_string(g_string_append(out, ", \"caller\": "), name_of(comparison, cause->caller));
    json_append_number(g_string_append(out, ", \"change\": "), cause->change.percent);
    json_append_number(g_string_append(out, ", \"low\": "), cause->change.low);
    json_append_number(g_string_append(out, ", \"high\": "), cause->change.high);
    g_string_append_printf(out, ", \"is_new\": %s", cause->is_new ? "true" : "false");
    if (cause->file)
        json_append_string(g_string_append(out, ", \"file\": "), cause->file);
    if (cause->line > 0)
        json_append_number(g_string_append(out, ", \"line\": "), cause->line);
    g_string_append_c(out, '}');
}

static void write_json(const Comparison *comparison, GString *out)
{
    json_append_string(g_string_append(out, "{\n  \"verdict\": "),
                       verdict_name(comparison->verdict));
    json_append_number(g_string_append(out, ",\n  \"change\": "), comparison->total.percent);
    json_append_number(g_string_append(out, ",\n  \"low\": "), comparison->total.low);
    json_append_number(g_string_append(out, ",\n  \"high\": "), comparison->total.high);
    append_pair(out, "runs", (double)profile_runs_behind(comparison->before),
                (double)profile_runs_behind(comparison->after));
    append_pair(out, "samples", profile_samples_of_all_runs(comparison->before),
                profile_samples_of_all_runs(comparison->after));
    g_string_append(out, ",\n  \"causes\": [");
    for (guint i = 0; i < comparison->causes->len; i++) {
        g_string_append(out, i ? ",\n    " : "\n    ");
        append_json_cause(out, comparison, &g_array_index(comparison->causes, Cause, i));
    }
    g_string_append(out, comparison->causes->len ? "\n  ]\n}\n" : "]\n}\n");
}

/* CommonMark lets a backslash escape any punctuation. An underscore within a word is no markup. */
static GString *append_text(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        const bool is_inside_word = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("\\`*[]<>|&~$#!", *at) || (*at == '_' && !is_inside_word))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        /* No escape keeps a forge from notifying the user of that name. */
        if (*at == '@')
            g_string_append(out, "&#8203;");
    }
    return out;
}

static void append_name(GString *out, const Comparison *comparison, SymbolId symbol)
{
    g_autofree char *name = symbol != NO_SYMBOL ? sentence_name(comparison->after, symbol) : NULL;
    append_text(out, name ? name : "");
}

static NumberText weight_text(double weight, const char *unit)
{
    return weight == 0 ? (NumberText){"–"} : number_in_column(weight, unit);
}

/* The columns that not every table of causes has. */
typedef struct {
    bool has_callers;
    bool has_intervals;
    bool has_lines;
} CauseColumns;

static void append_cause(GString *out, const Comparison *comparison, const Cause *cause,
                         CauseColumns columns)
{
    const Change change = cause->change;
    append_name(g_string_append(out, "| "), comparison, cause->function);
    g_string_append(out, cause->is_new ? " (new)" : cause->is_gone ? " (gone)" : "");
    if (columns.has_callers)
        append_name(g_string_append(out, " | "), comparison, cause->caller);
    const char *unit =
        profile_unit_of(cause->is_gone ? comparison->before : comparison->after, cause->function);
    append_text(g_string_append(out, " | "), weight_text(change.before, unit).text);
    append_text(g_string_append(out, " | "), weight_text(change.after, unit).text);
    g_string_append_printf(out, " | %s", comparison_change_text(comparison, change).text);
    if (columns.has_intervals)
        g_string_append_printf(out, " | %s", comparison_interval_text(comparison, change).text);
    g_autofree char *line = cause_line(cause);
    if (columns.has_lines)
        append_text(g_string_append(out, " | "), line ? line : "");
    g_string_append(out, " |\n");
}

static void append_causes(GString *out, const Comparison *comparison)
{
    enum { MAX_ROWS = 10 };
    const GArray *causes = comparison->causes;
    CauseColumns columns = {0};
    for (guint i = 0; i < MIN(causes->len, MAX_ROWS); i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        columns.has_callers |= cause->caller != NO_SYMBOL;
        columns.has_intervals |= cause->change.low < cause->change.high;
        columns.has_lines |= cause->line > 0;
    }
    g_string_append_printf(out, "\n| cause |%s before | after | change |%s%s\n",
                           columns.has_callers ? " called from |" : "",
                           columns.has_intervals ? " 95% interval |" : "",
                           columns.has_lines ? " line |" : "");
    g_string_append_printf(
        out, "| --- |%s ---: | ---: | ---: |%s%s\n", columns.has_callers ? " --- |" : "",
        columns.has_intervals ? " ---: |" : "", columns.has_lines ? " --- |" : "");
    for (guint i = 0; i < MIN(causes->len, MAX_ROWS); i++)
        append_cause(out, comparison, &g_array_index(causes, Cause, i), columns);
    g_string_append_printf(out, "\nChanges are %s.",
                           comparison->normalized          ? "of share, in points"
                           : comparison->before->total > 0 ? "in percent of the total before"
                                                           : "in percent of each row");
    if (causes->len > MAX_ROWS)
        g_string_append_printf(out, " Smaller ones that stand out too: %u.",
                               causes->len - MAX_ROWS);
    g_string_append_c(out, '\n');
}

static void append_side(GString *out, const Profile *profile, double weight)
{
    append_text(out, profile->name);
    if (!isnan(weight))
        append_text(g_string_append(out, ", "), number_with_unit(weight, profile->unit).text);
}

/* Whoever reads the summary does not see the warnings. */
static void append_notes(GString *out, const Comparison *comparison)
{
    enum { MAX_NOTES = 4 };
    const Profile *const sides[] = {comparison->after, comparison->before};
    size_t count = 0;
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        for (guint i = 0; i < sides[side]->notes->len && count < MAX_NOTES; i++) {
            const Note *note = &g_array_index(sides[side]->notes, Note, i);
            if (note->kind == NOTE_LIMIT || (side > 0 && profile_has_note(sides[0], note->text)))
                continue;
            g_string_append(out, count++ ? "- " : "\n- ");
            if (!profile_has_note(sides[1 - side], note->text))
                g_string_append(append_text(out, sides[side]->name), ": ");
            g_string_append_c(append_text(out, note->text), '\n');
        }
    }
}

static void write_markdown(const Comparison *comparison, GString *out)
{
    g_autofree char *headline = verdict_headline(comparison);
    g_autofree char *evidence = verdict_evidence(comparison);
    g_autofree char *advice = verdict_advice(comparison);
    append_text(g_string_append(out, "### "), headline);
    g_string_append_printf(out, "\n\nVerdict: **%s**. Before: ", verdict_name(comparison->verdict));
    /* Shares are of the whole inputs, whatever was selected. */
    const bool is_whole = comparison->normalized;
    append_side(out, comparison->before,
                is_whole ? comparison->before->total : comparison->total.before);
    append_side(g_string_append(out, ". After: "), comparison->after,
                is_whole ? comparison->after->total : comparison->total.after);
    g_string_append_printf(out, ".\n\n%s\n", evidence);
    if (comparison->causes->len > 0)
        append_causes(out, comparison);
    /* The evidence has the range of a total. */
    g_autofree char *range = isnan(comparison->total.percent) ? verdict_range(comparison) : NULL;
    if (range)
        g_string_append_c(append_text(g_string_append_c(out, '\n'), range), '\n');
    if (advice)
        g_string_append_printf(out, "\n%s\n", advice);
    append_notes(out, comparison);
}

void export_check(const Comparison *comparison, bool json, GString *out)
{
    (json ? write_json : write_markdown)(comparison, out);
}
