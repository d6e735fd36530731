#include "analysis/graph/neighbours.h"

#include "model/compare.h"

static int compare_neighbours(gconstpointer left, gconstpointer right, gpointer data)
{
    const Symbol *symbols = data;
    const Neighbour *a = left;
    const Neighbour *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    const int by_name = strcmp(symbols[a->symbol].name, symbols[b->symbol].name);
    return by_name ? by_name : COMPARE(a->symbol, b->symbol);
}

static void sum_over_calls(const Profile *profile, SymbolId function, CallSide side,
                           Neighbour *by_symbol)
{
    for (guint i = 0; i < profile->calls->len; i++) {
        const CallWeight *call = &g_array_index(profile->calls, CallWeight, i);
        if ((side == SIDE_CALLERS ? call->callee : call->caller) != function)
            continue;
        Neighbour *other = &by_symbol[side == SIDE_CALLERS ? call->caller : call->callee];
        other->weight += call->weight;
        other->count += call->count;
    }
}

static void sum_over_tree(const Profile *profile, SymbolId function, CallSide side,
                          Neighbour *by_symbol)
{
    g_autofree uint32_t *open_calls = g_new0(uint32_t, profile->symbols->count + 1);
    for (TreeWalk walk = tree_walk(profile->tree); tree_walk_next(&walk);) {
        const Node *callee = &walk.nodes[walk.node];
        const Node *caller = &walk.nodes[callee->parent];
        const Node *own = side == SIDE_CALLERS ? callee : caller;
        const Node *other = side == SIDE_CALLERS ? caller : callee;
        if (callee->parent == ROOT || own->symbol != function)
            continue;
        if (walk.leaving)
            open_calls[other->symbol]--;
        else if (open_calls[other->symbol]++ == 0)
            by_symbol[other->symbol].weight += callee->total;
    }
}

GArray *neighbours_of(const Profile *profile, SymbolId function, CallSide side)
{
    g_autofree Neighbour *by_symbol = g_new0(Neighbour, profile->symbols->count + 1);
    if (profile_has_estimated_stacks(profile))
        sum_over_calls(profile, function, side, by_symbol);
    else
        sum_over_tree(profile, function, side, by_symbol);
    GArray *neighbours = g_array_new(false, false, sizeof(Neighbour));
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++) {
        by_symbol[symbol].symbol = symbol;
        if (by_symbol[symbol].weight > 0 || by_symbol[symbol].count > 0)
            g_array_append_val(neighbours, by_symbol[symbol]);
    }
    g_array_sort_with_data(neighbours, compare_neighbours, profile->symbols->items);
    return neighbours;
}
