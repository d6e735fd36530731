#include "model/functions.h"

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
    }
    for (guint i = 0; i < rows->len; i++) {
        FunctionWeight *weight = &weights[g_array_index(rows, FunctionWeight, i).symbol];
        weight->total = fmax(weight->total, weight->self);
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

typedef struct {
    const Symbol *symbols;
    Ranking ranking;
} Sorting;

static int compare_functions(gconstpointer left, gconstpointer right, gpointer data)
{
    const Sorting *sorting = data;
    const FunctionWeight *a = left;
    const FunctionWeight *b = right;
    const int by_self = (a->self < b->self) - (a->self > b->self);
    const int by_total = (a->total < b->total) - (a->total > b->total);
    if (by_self && (sorting->ranking == RANK_BY_SELF || !by_total))
        return by_self;
    return by_total ? by_total
                    : strcmp(sorting->symbols[a->symbol].name, sorting->symbols[b->symbol].name);
}

GArray *functions_rank(const Profile *profile, Ranking ranking)
{
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    GArray *ranked = g_array_new(false, false, sizeof(FunctionWeight));
    if (profile->table) {
        for (size_t row = 0; row < profile->table->rows->len; row++)
            g_array_append_val(ranked, weights[table_row_at(profile->table, row)->name]);
    } else {
        for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++) {
            if (weights[symbol].total > 0 &&
                kind_is_function(profile_symbol(profile, symbol)->kind))
                g_array_append_val(ranked, weights[symbol]);
        }
    }
    Sorting sorting = {profile->symbols->items, ranking};
    if (!profile->table || !profile->table->ordered)
        g_array_sort_with_data(ranked, compare_functions, &sorting);
    return ranked;
}
