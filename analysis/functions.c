#include "analysis/functions.h"

#include "model/compare.h"

#include <math.h>
#include <stdlib.h>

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

static int compare_weights(gconstpointer left, gconstpointer right, gpointer ranking)
{
    const FunctionWeight *a = left;
    const FunctionWeight *b = right;
    const int by_self = COMPARE(b->self, a->self);
    const int by_total = COMPARE(b->total, a->total);
    return by_self && (*(const Ranking *)ranking == RANK_BY_SELF || !by_total) ? by_self : by_total;
}

typedef struct {
    const char *name;
    FunctionWeight weight;
} Tie;

static int compare_ties(gconstpointer left, gconstpointer right)
{
    return strcmp(((const Tie *)left)->name, ((const Tie *)right)->name);
}

static void sort_equals_by_name(const Profile *profile, FunctionWeight *equals, size_t count)
{
    g_autofree Tie *ties = g_new(Tie, count);
    for (size_t i = 0; i < count; i++)
        ties[i] = (Tie){profile_symbol(profile, equals[i].symbol)->name, equals[i]};
    qsort(ties, count, sizeof *ties, compare_ties);
    for (size_t i = 0; i < count; i++)
        equals[i] = ties[i].weight;
}

/* Names lie all over memory. One run of equal weights at a time, they stay in the cache. */
static void sort_functions(const Profile *profile, GArray *functions, Ranking ranking)
{
    g_array_sort_with_data(functions, compare_weights, &ranking);
    FunctionWeight *weights = (FunctionWeight *)(void *)functions->data;
    size_t start = 0;
    for (size_t end = 1; end <= functions->len; end++) {
        if (end < functions->len && compare_weights(&weights[start], &weights[end], &ranking) == 0)
            continue;
        sort_equals_by_name(profile, weights + start, end - start);
        start = end;
    }
}

GArray *functions_rank(const Profile *profile, Ranking ranking)
{
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    GArray *ranked = g_array_new(false, false, sizeof(FunctionWeight));
    if (profile_has_rows(profile)) {
        for (size_t row = 0; row < profile->table->rows->len; row++)
            g_array_append_val(ranked, weights[table_row_at(profile->table, row)->name]);
    } else {
        for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++) {
            if (weights[symbol].total > 0 &&
                kind_is_function(profile_symbol(profile, symbol)->kind))
                g_array_append_val(ranked, weights[symbol]);
        }
    }
    if (!profile_has_rows(profile) || !profile->table->ordered)
        sort_functions(profile, ranked, ranking);
    return ranked;
}
