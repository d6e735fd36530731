/* The summary of a comparison, for a pull request. */
#include "analysis/comparison/suite.h"
#include "analysis/comparison/verdict_text.h"
#include "export/export.h"
#include "export/grid.h"
#include "export/markdown.h"

#include <math.h>

enum { MAX_ROWS = 10, MAX_SHARED_CAUSES = 6, MAX_NOTES = 4 };

static void append_paragraph(GString *out, const char *text)
{
    if (text)
        g_string_append_c(markdown_append(g_string_append_c(out, '\n'), text), '\n');
}

/* Among amounts a zero is an absence, and among readings a value. */
static NumberText weight_text(double weight, Metric metric)
{
    if (isnan(weight) || (weight == 0 && metric_adds_up(metric)))
        return isnan(weight) ? (NumberText){""} : (NumberText){"–"};
    return metric.better == BETTER_HIGHER && !g_str_equal(metric.unit, UNIT_UNKNOWN)
               ? number_with_unit(weight, metric.unit)
               : number_in_column(weight, metric.unit);
}

static void add_change_columns(Grid *grid)
{
    static const char *const heads[] = {"before", "after", "change", "95% interval"};
    for (size_t i = 0; i < G_N_ELEMENTS(heads); i++)
        grid_add_column(grid, heads[i], true);
}

static void add_change(Grid *grid, const Comparison *comparison, Change change, Metric metric)
{
    grid_add(grid, weight_text(change.before, metric).text);
    grid_add(grid, weight_text(change.after, metric).text);
    grid_add(grid, comparison_change_text(comparison, change).text);
    grid_add(grid, comparison_interval_text(comparison, change).text);
}

static void add_place(Grid *grid, const Comparison *comparison, const Cause *cause)
{
    g_autofree char *label = cause_label(comparison, cause);
    g_autofree char *caller =
        cause->caller != NO_SYMBOL ? sentence_name(comparison->after, cause->caller) : NULL;
    grid_add(grid, label);
    grid_add(grid, caller);
}

static int compare_deciding(gconstpointer left, gconstpointer right, gpointer comparison)
{
    return cause_decides(comparison, right) - cause_decides(comparison, left);
}

static void append_causes(GString *out, const Comparison *comparison)
{
    g_autoptr(GArray) causes = g_array_copy(comparison->causes);
    g_array_sort_with_data(causes, compare_deciding, (gpointer)comparison);
    g_autoptr(Grid) grid = grid_new();
    grid_add_column(grid, "cause", false);
    grid_add_column(grid, "called from", false);
    add_change_columns(grid);
    grid_add_column(grid, "calls", true);
    grid_add_column(grid, "line", false);
    for (guint i = 0; i < MIN(causes->len, MAX_ROWS); i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        g_autofree char *line = cause_line(cause);
        add_place(grid, comparison, cause);
        add_change(grid, comparison, cause->change, cause->metric);
        grid_add(grid, cause_calls(cause).text);
        grid_add(grid, line);
    }
    grid_write_markdown(grid, g_string_append_c(out, '\n'));
    g_string_append_printf(out, "\nChanges are %s.",
                           comparison->normalized          ? "of share, in points"
                           : comparison->before->total > 0 ? "in percent of the total before"
                                                           : "in percent of each row");
    if (causes->len > MAX_ROWS)
        g_string_append_printf(out, " Others that stand out too: %u.", causes->len - MAX_ROWS);
    g_string_append_c(out, '\n');
}

static void append_benchmarks(GString *out, const Suite *suite, size_t count)
{
    g_autoptr(Grid) grid = grid_new();
    grid_add_column(grid, "benchmark", false);
    grid_add_column(grid, "verdict", false);
    add_change_columns(grid);
    grid_add_column(grid, "first cause", false);
    for (size_t i = 0; i < count; i++) {
        const Benchmark *benchmark = &g_array_index(suite->benchmarks, Benchmark, i);
        const Comparison *comparison = benchmark->comparison;
        const Cause *cause = verdict_cause(comparison);
        const bool is_wait = comparison->finding == FINDING_WAITS_MORE;
        g_autofree char *label = cause ? cause_label(comparison, cause) : NULL;
        grid_add(grid, benchmark->name);
        grid_add(grid, verdict_name(comparison->verdict));
        const Cause result = benchmark_result(benchmark);
        add_change(grid, comparison, result.change, result.metric);
        grid_add(grid, is_wait                                     ? "it waits more"
                       : comparison->finding == FINDING_THROUGHOUT ? "nearly all functions"
                                                                   : label);
    }
    grid_write_markdown(grid, g_string_append_c(out, '\n'));
}

static void append_shared_causes(GString *out, const Suite *suite)
{
    g_autoptr(Grid) grid = grid_new();
    grid_add_column(grid, "cause", false);
    grid_add_column(grid, "called from", false);
    grid_add_column(grid, "benchmarks", true);
    grid_add_column(grid, "change, at most", true);
    grid_add_column(grid, "line", false);
    for (guint i = 0; i < MIN(suite->causes->len, MAX_SHARED_CAUSES); i++) {
        const SharedCause shared = g_array_index(suite->causes, SharedCause, i);
        g_autofree char *line = cause_line(shared.cause);
        add_place(grid, shared.benchmark->comparison, shared.cause);
        grid_add(grid, number_grouped((double)shared.count).text);
        grid_add(grid,
                 comparison_change_text(shared.benchmark->comparison, shared.cause->change).text);
        grid_add(grid, line);
    }
    grid_write_markdown(grid, g_string_append_c(out, '\n'));
}

static void append_suite(GString *out, const Suite *suite)
{
    const size_t moved = suite->counts[VERDICT_GREW] + suite->counts[VERDICT_SHRANK];
    if (moved > 0)
        append_benchmarks(out, suite, MIN(moved, MAX_ROWS));
    if (moved > MAX_ROWS)
        g_string_append_printf(out, "\nOthers that changed: %zu. `flamepress table` lists all.\n",
                               moved - MAX_ROWS);
    if (suite->causes->len > 0)
        append_shared_causes(out, suite);
    g_autofree char *rest = suite_rest(suite);
    append_paragraph(out, rest);
}

static void append_side(GString *out, const Profile *profile, double weight)
{
    markdown_append(out, profile->input->name);
    if (!isnan(weight))
        markdown_append(g_string_append(out, ", "),
                        number_with_unit(weight, profile->metric.unit).text);
}

/* Whoever reads the summary sees neither the warnings nor the notes on the terminal. */
static void append_notes(GString *out, const Comparison *comparison)
{
    static const NoteKind kinds[] = {NOTE_SELECTION, NOTE_DAMAGE, NOTE_LIMIT};
    const Input *const sides[] = {comparison->after->input, comparison->before->input};
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    verdict_add_remarks(comparison, notes);
    const guint remarks = notes->len;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        inputs_list_notes(sides, G_N_ELEMENTS(sides), kinds[i], notes);
    for (guint i = 0; i < MIN(notes->len, remarks + MAX_NOTES); i++)
        g_string_append_c(
            markdown_append(g_string_append(out, i > 0 ? "- " : "\n- "), notes->pdata[i]), '\n');
}

void export_check_markdown(const Comparison *comparison, GString *out)
{
    g_autofree char *headline = verdict_headline(comparison);
    g_autofree char *evidence = verdict_evidence(comparison);
    g_autofree char *range = verdict_range(comparison);
    const char *explanation = verdict_explanation(comparison);
    g_autofree char *next_step = verdict_advice(comparison);
    g_autofree char *advice =
        explanation ? g_strjoin(" ", explanation, next_step, NULL) : g_strdup(next_step);
    markdown_append(g_string_append(out, "### "), headline);
    g_string_append_printf(out, "\n\nVerdict: **%s**. Before: ", verdict_name(comparison->verdict));
    /* Shares are of the whole inputs, whatever was selected. */
    const bool is_whole = comparison->normalized;
    append_side(out, comparison->before,
                is_whole ? comparison->before->total : comparison->total.before);
    append_side(g_string_append(out, ". After: "), comparison->after,
                is_whole ? comparison->after->total : comparison->total.after);
    g_string_append(out, ".\n\n");
    const Profile *after = comparison->after;
    if (profile_has_rows(after) && after->table->columns->len > 1 && after->metric.name)
        g_string_append(markdown_append(out, after->metric.name), " · ");
    g_string_append_printf(out, "%s\n", evidence);
    if (comparison->suite)
        append_suite(out, comparison->suite);
    else if (comparison->causes->len > 0)
        append_causes(out, comparison);
    append_paragraph(out, range);
    if (advice)
        g_string_append_printf(out, "\n%s\n", advice);
    append_notes(out, comparison);
}
