#include "analysis/functions.h"

#include "model/compare.h"

#include <math.h>

static void sum_over_tree(const Profile *profile, FunctionWeight *weights)
{
    g_autofree uint32_t *open_calls = g_new0(uint32_t, profile->symbols->count + 1);
    for (TreeWalk walk = tree_walk(profile->tree); tree_walk_next(&walk);) {
        const Node *node = &walk.nodes[walk.node];
        if (walk.leaving) {
            open_calls[node->symbol]--;
            continue;
        }
        if (!profile->is_reversed)
            weights[node->symbol].self += node->self;
        else if (node->parent == ROOT)
            weights[node->symbol].self += node->total;
        if (open_calls[node->symbol]++ == 0)
            weights[node->symbol].total += node->total;
    }
}

static void prefer_stated(const Profile *profile, FunctionWeight *weights)
{
    const GArray *rows = profile->stated;
    for (guint i = 0; i < rows->len; i++) {
        const FunctionWeight *row = &g_array_index(rows, FunctionWeight, i);
        if (!isnan(row->self))
            weights[row->symbol].self = 0;
        if (!isnan(row->total))
            weights[row->symbol].total = 0;
    }
    for (guint i = 0; i < rows->len; i++) {
        const FunctionWeight *row = &g_array_index(rows, FunctionWeight, i);
        weights[row->symbol].self += isnan(row->self) ? 0 : row->self;
        weights[row->symbol].total += isnan(row->total) ? 0 : row->total;
        weights[row->symbol].calls += row->calls;
    }
    for (guint i = 0; i < rows->len; i++) {
        FunctionWeight *weight = &weights[g_array_index(rows, FunctionWeight, i).symbol];
        /* Rows that became one function may count the same samples. */
        weight->total = fmax(fmin(weight->total, profile->total), weight->self);
    }
}

FunctionWeight *functions_by_symbol(const Profile *profile)
{
    FunctionWeight *weights = g_new0(FunctionWeight, profile->symbols->count + 1);
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++)
        weights[symbol].symbol = symbol;
    sum_over_tree(profile, weights);
    prefer_stated(profile, weights);
    return weights;
}

int compare_function_totals(gconstpointer left, gconstpointer right)
{
    const FunctionWeight *a = left;
    const FunctionWeight *b = right;
    return a->total != b->total ? COMPARE(b->total, a->total) : COMPARE(a->symbol, b->symbol);
}

NodeId heaviest_node_of(const Profile *profile, SymbolId function, RankBy by)
{
    NodeId best = NO_NODE;
    double most = 0;
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        const double weight = by == RANK_BY_SELF ? node->self : node->total;
        if (node->symbol == function && weight > most) {
            most = weight;
            best = id;
        }
    }
    return best;
}
