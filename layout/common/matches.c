#include "layout/common/matches.h"

#include "analysis/functions.h"
#include "model/compare.h"

enum { MAX_THIN_MATCHES = 300 };

static int compare_nodes(gconstpointer left, gconstpointer right, gpointer data)
{
    const Node *a = (const Node *)data + *(const NodeId *)left;
    const Node *b = (const Node *)data + *(const NodeId *)right;
    return a->total != b->total ? COMPARE(b->total, a->total) : COMPARE(a, b);
}

static GArray *matching_nodes(const Profile *profile, Matches *matches)
{
    const CallTree *tree = profile->tree;
    GArray *found = g_array_new(false, false, sizeof(NodeId));
    g_autofree bool *is_inside = g_new0(bool, tree->count);
    for (NodeId id = 1; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        is_inside[id] = is_inside[node->parent] || matches->is_match[node->symbol];
        matches->total += is_inside[id] ? node->self : 0;
        if (matches->is_match[node->symbol] && node->total > 0)
            g_array_append_val(found, id);
    }
    g_array_sort_with_data(found, compare_nodes, tree->nodes);
    return found;
}

static void mark_essential(const CallTree *tree, Matches *matches, NodeId node)
{
    for (; node != NO_NODE && !matches->is_essential[node]; node = tree->nodes[node].parent)
        matches->is_essential[node] = true;
}

Matches *matches_find(const Profile *profile, const GArray *patterns, double min_weight)
{
    if (!patterns_given(patterns))
        return NULL;
    g_autoptr(Matches) matches = g_new(Matches, 1);
    *matches = (Matches){patterns_match_symbols(patterns, profile->symbols),
                         g_new0(bool, profile->tree->count),
                         g_array_new(false, false, sizeof(FunctionWeight)), 0};
    g_autoptr(GArray) found = matching_nodes(profile, matches);
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    g_autofree bool *is_listed = g_new0(bool, profile->symbols->count);
    size_t thin_count = 0;
    for (guint i = 0; i < found->len; i++) {
        const NodeId id = g_array_index(found, NodeId, i);
        const Node *node = profile_node(profile, id);
        const bool is_first = !is_listed[node->symbol];
        if (is_first)
            g_array_append_val(matches->functions, weights[node->symbol]);
        is_listed[node->symbol] = true;
        if (node->total >= min_weight || thin_count++ < MAX_THIN_MATCHES ||
            (is_first && matches->functions->len <= MAX_THIN_MATCHES))
            mark_essential(profile->tree, matches, id);
    }
    g_array_sort(matches->functions, compare_function_totals);
    return found->len > 0 ? g_steal_pointer(&matches) : NULL;
}

void matches_free(Matches *matches)
{
    g_free(matches->is_match);
    g_free(matches->is_essential);
    g_array_unref(matches->functions);
    g_free(matches);
}
