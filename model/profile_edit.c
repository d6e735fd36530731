/* The changes that touch every part of a profile, and keep the parts in step. */
#include "model/profile.h"

#include "model/compare.h"

#include <math.h>

static void move_waits(GArray *waits, const NodeId *moved_to)
{
    guint kept = 0;
    for (guint i = 0; i < waits->len; i++) {
        WaitSite site = g_array_index(waits, WaitSite, i);
        site.node = moved_to[site.node];
        if (site.node != NO_NODE)
            g_array_index(waits, WaitSite, kept++) = site;
    }
    g_array_set_size(waits, kept);
}

static void move_stacks(GArray *stacks, const NodeId *moved_to)
{
    guint kept = 0;
    for (guint i = 0; i < stacks->len; i++) {
        StackWeight stack = g_array_index(stacks, StackWeight, i);
        stack.node = moved_to[stack.node];
        if (stack.node != NO_NODE)
            g_array_index(stacks, StackWeight, kept++) = stack;
    }
    g_array_set_size(stacks, kept);
}

void profile_adopt(Profile *profile, Transformed transformed)
{
    move_waits(profile->waits, transformed.moved_to);
    for (guint i = 0; i < profile->runs->len; i++)
        move_stacks(g_array_index(profile->runs, RunWeights, i).stacks, transformed.moved_to);
    if (profile->times)
        times_move(profile->times, transformed.moved_to);
    tree_free(profile->tree);
    profile->tree = g_steal_pointer(&transformed.tree);
    transformed_clear(&transformed);
    if (profile_has_longest_waits(profile))
        profile_sum(profile);
}

static SymbolId map_rows(Profile *profile, const SymbolId *mapped)
{
    const Table *old = profile->table;
    const bool may_join = !old->overlapping && metric_adds_up(profile->metric);
    g_autoptr(Table) table = table_new_like(old);
    for (size_t row = 0; row < old->rows->len; row++) {
        const SymbolId name = mapped[table_row_at(old, row)->name];
        const guint rows_before = table->rows->len;
        if (name != NO_SYMBOL && (!table_add_row(table, name, old, row) ||
                                  (!may_join && table->rows->len == rows_before)))
            return name;
    }
    table_free(profile->table);
    profile->table = g_steal_pointer(&table);
    return NO_SYMBOL;
}

static void map_weights(GArray *weights, const SymbolId *mapped)
{
    for (guint i = 0; i < weights->len; i++) {
        FunctionWeight *weight = &g_array_index(weights, FunctionWeight, i);
        weight->symbol = mapped[weight->symbol];
    }
}

void profile_rename_frames(Profile *profile, const SymbolId *renamed)
{
    if (!tree_rename(profile->tree, renamed))
        profile_adopt(profile, transform_rename(profile->tree, renamed));
}

SymbolId profile_map_symbols(Profile *profile, Symbols *symbols, const SymbolId *mapped)
{
    const SymbolId clash = profile->table ? map_rows(profile, mapped) : NO_SYMBOL;
    if (clash != NO_SYMBOL)
        return clash;
    profile_rename_frames(profile, mapped);
    map_weights(profile->stated, mapped);
    map_weights(profile->lines, mapped);
    for (guint i = 0; i < profile->calls->len; i++) {
        CallWeight *call = &g_array_index(profile->calls, CallWeight, i);
        call->caller = mapped[call->caller];
        call->callee = mapped[call->callee];
    }
    if (profile->times)
        times_map_threads(profile->times, mapped);
    g_autoptr(Distributions) unmapped = profile->distributions;
    profile->distributions = unmapped ? distributions_copy(unmapped, unmapped->unit, mapped) : NULL;
    Symbols *old = profile->symbols;
    profile->symbols = symbols_share(symbols);
    symbols_free(old);
    /* Renaming leaves a tree summed, but rows give the tree its weights anew. */
    if (profile->table)
        profile_sum(profile);
    return NO_SYMBOL;
}

static int compare_parameters(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const TableRow *)left)->parameter, ((const TableRow *)right)->parameter);
}

void profile_order_rows(Profile *profile)
{
    g_autoptr(Table) old = profile->table;
    g_autoptr(GArray) rows = g_array_copy(old->rows);
    g_array_sort(rows, compare_parameters);
    profile->table = table_new_like(old);
    for (guint i = 0; i < rows->len; i++) {
        const SymbolId name = g_array_index(rows, TableRow, i).name;
        table_add_row(profile->table, name, old, table_find_row(old, name));
    }
}

static void scale_weights(GArray *weights, double factor)
{
    for (guint i = 0; i < weights->len; i++) {
        g_array_index(weights, FunctionWeight, i).self *= factor;
        g_array_index(weights, FunctionWeight, i).total *= factor;
    }
}

static void scale_run(RunWeights *run, double factor)
{
    run->total *= factor;
    for (guint i = 0; i < run->stacks->len; i++)
        g_array_index(run->stacks, StackWeight, i).self *= factor;
}

void profile_scale(Profile *profile, double factor)
{
    profile->total *= factor;
    profile->lump *= factor;
    for (NodeId node = ROOT; node < profile->tree->count; node++)
        profile->tree->nodes[node].self *= factor;
    for (size_t row = 0; profile->table && row < profile->table->rows->len; row++)
        table_scale(profile->table, row, profile->table->chosen, factor);
    scale_weights(profile->stated, factor);
    scale_weights(profile->lines, factor);
    for (guint i = 0; i < profile->calls->len; i++)
        g_array_index(profile->calls, CallWeight, i).weight *= factor;
    for (guint i = 0; i < profile->runs->len; i++)
        scale_run(&g_array_index(profile->runs, RunWeights, i), factor);
    if (profile->times)
        times_scale(profile->times, factor);
    profile_sum(profile);
}

static GArray *append_all(GArray *copy, const GArray *original)
{
    return g_array_append_vals(copy, original->data, original->len);
}

static Profile *profile_new_like(const Profile *profile)
{
    Profile *copy = profile_new(profile->input, profile->symbols);
    copy->metric = profile->metric;
    copy->total = profile->total;
    copy->samples = profile->samples;
    copy->samples_are_rounded = profile->samples_are_rounded;
    copy->is_reversed = profile->is_reversed;
    copy->is_filtered = profile->is_filtered;
    copy->lump = profile->lump;
    copy->operations = profile->operations;
    return copy;
}

Profile *profile_reversed(const Profile *profile, double min_weight)
{
    Profile *reversed = profile_new_like(profile);
    profile_adopt(reversed, transform_reverse(profile->tree, min_weight));
    reversed->is_reversed = !profile->is_reversed;
    return reversed;
}

Profile *profile_copy(const Profile *profile)
{
    Profile *copy = profile_new_like(profile);
    tree_free(copy->tree);
    copy->tree = tree_copy(profile->tree);
    copy->table = profile->table ? table_new_like(profile->table) : NULL;
    for (size_t row = 0; copy->table && row < profile->table->rows->len; row++)
        table_add_row(copy->table, table_row_at(profile->table, row)->name, profile->table, row);
    append_all(copy->stated, profile->stated);
    append_all(copy->waits, profile->waits);
    append_all(copy->calls, profile->calls);
    append_all(copy->lines, profile->lines);
    append_all(copy->runs, profile->runs);
    for (guint i = 0; i < copy->runs->len; i++) {
        RunWeights *run = &g_array_index(copy->runs, RunWeights, i);
        run->stacks = append_all(g_array_new(false, false, sizeof(StackWeight)), run->stacks);
    }
    copy->times = profile->times ? times_copy(profile->times) : NULL;
    profile_sum(copy);
    return copy;
}
