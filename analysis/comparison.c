#include "analysis/comparison.h"

#include "analysis/judgement.h"
#include "analysis/merge.h"
#include "analysis/pairing.h"

#include "model/compare.h"
#include "model/error.h"

#include <math.h>

#define DEFAULT_THRESHOLD 5

static bool check_comparable(const Profile *before, const Profile *after, bool normalize,
                             GError **error)
{
    if (before->unit != after->unit && !normalize) {
        return fail(error, ERROR_INPUT,
                    "%s is in %s and %s is in %s; compare their shares with --normalize",
                    before->name, before->unit, after->name, after->unit);
    }
    if (profile_events_differ(before, after) && !normalize) {
        return fail(error, ERROR_INPUT,
                    "%s counts %s and %s counts %s; compare their shares with --normalize",
                    before->name, before->metric, after->name, after->metric);
    }
    if (profile_has_rows(before) != profile_has_rows(after)) {
        return fail(error, ERROR_INPUT,
                    "one of %s and %s is a table and the other has stacks; compare two of a kind",
                    before->name, after->name);
    }
    if (normalize && !(before->total > 0 && after->total > 0)) {
        return fail(error, ERROR_INPUT, "%s has no total to take shares of; leave out --normalize",
                    before->total > 0 ? after->name : before->name);
    }
    return true;
}

static void mark_survivors(const Comparison *comparison, bool *survives)
{
    survives[ROOT] = true;
    for (NodeId id = 1; id < comparison->after->tree->count; id++) {
        if (comparison->node_before[id] != NO_NODE &&
            profile_node(comparison->after, id)->total > 0)
            survives[comparison->node_before[id]] = true;
    }
}

static int compare_gone(gconstpointer left, gconstpointer right, gpointer data)
{
    const Node *nodes = data;
    const Node *a = &nodes[*(const NodeId *)left];
    const Node *b = &nodes[*(const NodeId *)right];
    return a->total != b->total ? COMPARE(b->total, a->total) : COMPARE(a, b);
}

Comparison *comparison_new(const Profile *before, const Profile *after, bool normalize,
                           GError **error)
{
    g_assert(before->symbols == after->symbols);
    if (!check_comparable(before, after, normalize, error))
        return NULL;
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){.before = before,
                               .after = after,
                               .normalized = normalize,
                               .node_before = pair_paths(before, after),
                               .gone = g_array_new(false, false, sizeof(NodeId))};
    g_autofree bool *survives = g_new0(bool, before->tree->count);
    mark_survivors(comparison, survives);
    for (NodeId id = 1; id < before->tree->count; id++) {
        const Node *node = profile_node(before, id);
        if (!survives[id] && survives[node->parent] && node->total > 0)
            g_array_append_val(comparison->gone, id);
    }
    g_array_sort_with_data(comparison->gone, compare_gone, before->tree->nodes);
    judgement_make(comparison);
    comparison_judge(comparison, DEFAULT_THRESHOLD);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    judgement_free(comparison->judgement);
    g_array_unref(comparison->causes);
    g_array_unref(comparison->gone);
    g_free(comparison->node_before);
    g_free(comparison);
}

double comparison_difference(const Comparison *comparison, double before, double after)
{
    if (comparison->normalized)
        before = before * comparison->after->total / comparison->before->total;
    /* Sums of fractions, and equal shares of different totals, differ in their last bits. */
    return fabs(after - before) <= 1e-14 * fabs(after) ? 0 : after - before;
}

double comparison_change(const Comparison *comparison, double before, double after)
{
    const Profile *whole = comparison->normalized ? comparison->after : comparison->before;
    return profile_share(whole, comparison_difference(comparison, before, after));
}

NumberText comparison_change_text(const Comparison *comparison, Change change)
{
    return comparison->normalized ? number_change(change.percent)
                                  : number_growth(change.percent, change.before, change.after);
}

NumberText comparison_interval_text(const Comparison *comparison, Change change)
{
    if (!(change.low < change.high))
        return (NumberText){""};
    return comparison->normalized ? number_interval(change.low, change.high)
                                  : number_growth_interval(change.percent, change.before,
                                                           change.after, change.low, change.high);
}

double comparison_total_before(const Comparison *comparison, NodeId node)
{
    const NodeId match = comparison->node_before[node];
    return match == NO_NODE ? 0 : profile_node(comparison->before, match)->total;
}

typedef struct {
    const Comparison *comparison;
    Ranking ranking;
} Sorting;

static double size_of_change(const Sorting *sorting, const FunctionChange *change)
{
    const Comparison *comparison = sorting->comparison;
    if (sorting->ranking == RANK_BY_SELF)
        return fabs(comparison_difference(comparison, change->before.self, change->after.self));
    return fabs(comparison_difference(comparison, change->before.total, change->after.total));
}

static int compare_changes(gconstpointer left, gconstpointer right, gpointer data)
{
    const FunctionChange *a = left;
    const FunctionChange *b = right;
    if (size_of_change(data, a) != size_of_change(data, b))
        return size_of_change(data, a) > size_of_change(data, b) ? -1 : 1;
    if (a->after.total != b->after.total)
        return a->after.total > b->after.total ? -1 : 1;
    return strcmp(a->symbol->name, b->symbol->name);
}

/* Folded text does not tell commands from functions. A frame that the other side knows to be a
 * command is no new or lost function. */
static bool is_command_elsewhere(const Profile *profile, const FunctionWeight *other_weights,
                                 SymbolId symbol)
{
    const SymbolId command =
        symbols_find(profile->symbols, symbol_name(profile_symbol(profile, symbol)), true);
    return command != NO_SYMBOL && other_weights[command].total > 0 &&
           profile_find_frame(profile, ROOT, command) != NO_NODE &&
           tree_find_child(profile->tree, ROOT, command) == NO_NODE;
}

static bool has_function(const Profile *profile, const FunctionWeight *weights, SymbolId symbol)
{
    return profile_has_rows(profile) ? table_find_row(profile->table, symbol) != NO_ROW
                                     : weights[symbol].total > 0 &&
                                           kind_is_function(profile_symbol(profile, symbol)->kind);
}

GArray *comparison_functions(const Comparison *comparison, Ranking ranking)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    const FunctionWeight absent = {.symbol = NO_SYMBOL};
    g_autofree FunctionWeight *old = functions_by_symbol(before);
    g_autofree FunctionWeight *current = functions_by_symbol(after);
    GArray *changes = g_array_new(false, false, sizeof(FunctionChange));
    for (SymbolId id = 0; id < after->symbols->count; id++) {
        const bool was = has_function(before, old, id);
        const bool is = has_function(after, current, id);
        const FunctionChange change = {profile_symbol(after, id), was ? old[id] : absent,
                                       is ? current[id] : absent};
        if ((was && is) || (is && !is_command_elsewhere(after, old, id)) ||
            (was && !is_command_elsewhere(before, current, id)))
            g_array_append_val(changes, change);
    }
    Sorting sorting = {comparison, ranking};
    g_array_sort_with_data(changes, compare_changes, &sorting);
    return changes;
}
