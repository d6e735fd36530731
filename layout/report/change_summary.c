/* What a comparison comes to. */
#include "analysis/comparison/suite.h"
#include "analysis/comparison/verdict_text.h"
#include "analysis/runs/runs.h"
#include "layout/report/writer.h"

enum { MAX_FURTHER = 2 };

/* The function under the cause that has most of its change as weight of its own. */
static void describe_leaf(SummaryWriter *writer, const Comparison *comparison, const Cause *cause)
{
    const Profile *after = comparison->after;
    if (profile_has_rows(after) || cause->is_gone || cause->node == NO_NODE ||
        cause->change.percent < 0)
        return;
    g_autofree bool *is_under = g_new0(bool, after->tree->count);
    g_autofree double *changes = g_new0(double, after->symbols->count);
    SymbolId leaf = cause->function;
    for (NodeId id = 1; id < after->tree->count; id++) {
        const Node *node = profile_node(after, id);
        const NodeId old = comparison->node_before[id];
        is_under[id] = id == cause->node || is_under[node->parent];
        if (is_under[id])
            changes[node->symbol] += comparison_change(
                comparison, old == NO_NODE ? 0 : profile_node(comparison->before, old)->self,
                node->self);
    }
    for (SymbolId id = 0; id < after->symbols->count; id++)
        leaf = changes[id] > changes[leaf] ? id : leaf;
    if (leaf != cause->function && changes[leaf] >= cause->change.percent / 3 &&
        changes[leaf] <= cause->change.percent &&
        kind_is_function(profile_symbol(after, leaf)->kind))
        say(writer->summary.rest, "Of that, %.0f%% lies in %s.",
            changes[leaf] / cause->change.percent * 100, writer_name(writer, leaf));
}

void describe_cause(SummaryWriter *writer, const Comparison *comparison, const Cause *cause)
{
    GString *lead = writer->summary.lead;
    const Change change = cause->change;
    const char *unit = cause->metric.unit;
    say(lead, "%s", writer_name(writer, cause->function));
    if (!cause_is_of_chosen_metric(comparison, cause))
        g_string_append_printf(lead, " (%s)", cause->metric.name);
    if (cause->caller != NO_SYMBOL)
        g_string_append_printf(lead, ", called from %s,", writer_name(writer, cause->caller));
    say(lead, "went from %s to %s", sentence_weight(change.before, unit).text,
        sentence_weight(change.after, unit).text);
    if (comparison->normalized)
        g_string_append_printf(lead, ": %s points of share", number_change(change.percent).text);
    else if (comparison->before->total > 0 && change.percent < 200)
        g_string_append_printf(lead, ": %s%% of the total before",
                               number_change(change.percent).text);
    g_string_append_c(lead, '.');
    describe_leaf(writer, comparison, cause);
    /* Some inputs give the line that ran, and others a function's first. */
    g_autofree char *line = cause_line(cause);
    if (line)
        say(writer->summary.rest, "Look at %s.", line);
    writer->summary.cause = cause;
    writer->summary.path = cause->node;
    writer->summary.path_title = "Where it changed";
}

static void say_explanation(GString *text, const Comparison *comparison)
{
    const char *explanation = verdict_explanation(comparison);
    if (explanation)
        say(text, "%s", explanation);
}

/* Its rows are its percentiles and any throughput, and each can move alone. This tells of those
 * that stand out, or of the others. */
static void describe_percentiles(const SummaryWriter *writer, const Comparison *comparison,
                                 bool standing_out)
{
    const Table *table = comparison->after->table;
    GString *lead = writer->summary.lead;
    const char *doubt = profile_runs_behind(comparison->after) > 1
                            ? ", which is within noise"
                            : ", which one run cannot tell from noise";
    for (size_t row = 0; row < table->rows->len; row++) {
        const SymbolId name = table_row_at(table, row)->name;
        const char *unit = profile_row_unit(comparison->after, row);
        const Change change = comparison_of_function(comparison, name, RANK_BY_SELF);
        if (isnan(change.before) || isnan(change.after) || change.stands_out != standing_out)
            continue;
        say(lead, "%s went from %s to %s%s.", writer_name(writer, name),
            sentence_value(change.before, unit).text, sentence_value(change.after, unit).text,
            standing_out || change.before == change.after ? "" : doubt);
    }
}

/* A benchmark may move with no cause to name, as when all its functions did. */
static void describe_suite(SummaryWriter *writer, const Suite *suite)
{
    GString *lead = writer->summary.lead;
    const Benchmark *first = &g_array_index(suite->benchmarks, Benchmark, 0);
    const Change change = benchmark_change(first);
    if (change.stands_out && change.cost * change.percent > 0 && change.before > 0 &&
        first->comparison->finding != FINDING_WAITS_MORE && first->comparison->total.stands_out) {
        const char *unit = first->comparison->after->metric.unit;
        say(lead, "%s went from %s to %s.", first->name, sentence_weight(change.before, unit).text,
            sentence_weight(change.after, unit).text);
    }
    size_t described = 0;
    for (guint i = 1; i < suite->benchmarks->len && described < MAX_FURTHER; i++) {
        const Benchmark *benchmark = &g_array_index(suite->benchmarks, Benchmark, i);
        if (!verdict_has_moved(benchmark->comparison->verdict) ||
            verdict_cause(benchmark->comparison))
            continue;
        g_autofree char *headline = verdict_headline(benchmark->comparison);
        say(writer->summary.rest, "%s: %s.", benchmark->name, headline);
        described++;
    }
    g_autofree char *rest = suite_rest(suite);
    if (rest)
        say(lead->len > 0 ? writer->summary.rest : lead, "%s", rest);
}

void describe_comparison(SummaryWriter *writer, const Comparison *comparison, bool follows_verdict)
{
    const Cause *first = verdict_cause(comparison);
    g_autofree char *headline = verdict_headline(comparison);
    if (!follows_verdict)
        say(writer->summary.lead, "%s.", headline);
    if (comparison->suite) {
        describe_suite(writer, comparison->suite);
        return;
    }
    if (profile_is_distribution(comparison->after)) {
        describe_percentiles(writer, comparison, true);
        describe_percentiles(writer, comparison, false);
        say_explanation(writer->summary.rest, comparison);
        return;
    }
    if (first)
        describe_cause(writer, comparison, first);
    else if (verdict_has_moved(comparison->verdict) && comparison->finding == FINDING_NONE)
        say(writer->summary.lead, "No part stands out from the others. The machine may have "
                                  "changed, or something that all of them use.");
    size_t further = 0;
    for (guint i = 0; i < comparison->causes->len && further < MAX_FURTHER; i++) {
        const Cause *cause = &g_array_index(comparison->causes, Cause, i);
        g_autofree char *sentence = cause != first ? cause_sentence(comparison, cause, true) : NULL;
        if (sentence)
            say(writer->summary.rest, "%s %s.", further++ ? "And" : "Also,", sentence);
    }
    g_autofree char *range = verdict_range(comparison);
    if (range)
        say(first ? writer->summary.rest : writer->summary.lead, "%s", range);
    say_explanation(writer->summary.lead->len > 0 ? writer->summary.rest : writer->summary.lead,
                    comparison);
}
