#include "analysis/neighbours.h"

static int compare_neighbours(gconstpointer left, gconstpointer right, gpointer data)
{
    const Symbol *symbols = data;
    const Neighbour *a = left;
    const Neighbour *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    const int by_name = strcmp(symbols[a->symbol].name, symbols[b->symbol].name);
    return by_name ? by_name : (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static double *weights_by_symbol(const Profile *profile, SymbolId function, CallSide side)
{
    double *weights = g_new0(double, profile->symbols->count + 1);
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
            weights[other->symbol] += callee->total;
    }
    return weights;
}

GArray *neighbours_of(const Profile *profile, SymbolId function, CallSide side)
{
    g_autofree double *weights = weights_by_symbol(profile, function, side);
    GArray *neighbours = g_array_new(false, false, sizeof(Neighbour));
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++) {
        const Neighbour neighbour = {symbol, weights[symbol]};
        if (neighbour.weight > 0)
            g_array_append_val(neighbours, neighbour);
    }
    g_array_sort_with_data(neighbours, compare_neighbours, profile->symbols->items);
    return neighbours;
}
