#include "model/profile.h"

#include <math.h>

static void clear_run(gpointer run)
{
    g_array_unref(((RunWeights *)run)->stacks);
}

Profile *profile_new(Input *input, Symbols *symbols)
{
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){
        .input = input,
        .metric = metric_default(),
        .total = NAN,
        .symbols = symbols_share(symbols),
        .tree = tree_new(),
        .stated = g_array_new(false, false, sizeof(FunctionWeight)),
        .waits = g_array_new(false, false, sizeof(WaitSite)),
        .calls = g_array_new(false, false, sizeof(CallWeight)),
        .lines = g_array_new(false, false, sizeof(FunctionWeight)),
        .runs = g_array_new(false, false, sizeof(RunWeights)),
    };
    g_array_set_clear_func(profile->runs, clear_run);
    return profile;
}

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    g_clear_pointer(&profile->distributions, distributions_free);
    g_clear_pointer(&profile->times, times_free);
    g_array_unref(profile->runs);
    g_array_unref(profile->lines);
    g_array_unref(profile->calls);
    g_array_unref(profile->waits);
    g_array_unref(profile->stated);
    g_clear_pointer(&profile->table, table_free);
    tree_free(profile->tree);
    symbols_free(profile->symbols);
    g_free(profile);
}

/* The nodes stay, since times and runs refer to them. */
static void weigh_rows(CallTree *tree, const Table *table)
{
    for (NodeId node = ROOT; node < tree->count; node++)
        tree->nodes[node].self = 0;
    for (size_t row = 0; row < table->rows->len && table->chosen < table->columns->len; row++) {
        const double value = table_value(table, row, table->chosen);
        if (value > 0)
            tree_add(tree, tree_child(tree, ROOT, table_row_at(table, row)->name), value);
    }
}

/* Stacks that a selection has merged have the longest of their waits, and not the sum of those. */
static void weigh_longest_waits(CallTree *tree, const GArray *waits)
{
    for (NodeId node = ROOT; node < tree->count; node++)
        tree->nodes[node].self = 0;
    for (guint i = 0; i < waits->len; i++) {
        const WaitSite site = g_array_index(waits, WaitSite, i);
        tree->nodes[site.node].self = fmax(tree->nodes[site.node].self, site.longest);
    }
}

void profile_sum(Profile *profile)
{
    if (profile->table)
        weigh_rows(profile->tree, profile->table);
    else if (profile_has_longest_waits(profile))
        weigh_longest_waits(profile->tree, profile->waits);
    tree_sum(profile->tree);
}

const char *profile_why_no_sum(const Profile *profile)
{
    if (profile_has_rows(profile) && table_has_mixed_units(profile->table))
        return "differ in unit";
    if (!metric_adds_up(profile->metric))
        return "are readings";
    return profile_has_rows(profile) && profile->table->overlapping ? "overlap" : NULL;
}

const char *profile_exceeded(const Profile *profile)
{
    if (profile->table && profile->table->exceeded)
        return profile->table->exceeded;
    return profile->symbols->exceeded ? profile->symbols->exceeded : profile->tree->exceeded;
}

bool *profile_used_symbols(const Profile *profile)
{
    bool *is_used = g_new(bool, profile->symbols->count + 1);
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        is_used[id] = profile_symbol(profile, id)->kind == KIND_COMMAND;
    for (NodeId node = 1; node < profile->tree->count; node++)
        is_used[profile_node(profile, node)->symbol] = true;
    for (guint i = 0; profile_has_rows(profile) && i < profile->table->rows->len; i++)
        is_used[table_row_at(profile->table, i)->name] = true;
    for (guint i = 0; i < profile->stated->len; i++)
        is_used[g_array_index(profile->stated, FunctionWeight, i).symbol] = true;
    for (guint i = 0; i < profile->lines->len; i++)
        is_used[g_array_index(profile->lines, FunctionWeight, i).symbol] = true;
    for (guint i = 0; profile->distributions && i < profile->distributions->series->len; i++) {
        const SymbolId name = g_array_index(profile->distributions->series, Series, i).name;
        is_used[MIN(name, profile->symbols->count)] = true;
    }
    for (guint i = 0; i < profile->calls->len; i++) {
        is_used[g_array_index(profile->calls, CallWeight, i).caller] = true;
        is_used[g_array_index(profile->calls, CallWeight, i).callee] = true;
    }
    return is_used;
}

const char *profile_row_unit(const Profile *profile, size_t row)
{
    const char *own = row != NO_ROW ? table_row_at(profile->table, row)->unit : NULL;
    return own ? own : profile->metric.unit;
}

bool profile_has_values(const Profile *profile)
{
    const Table *table = profile->table;
    if (tree_total(profile->tree) > 0 || !table || metric_adds_up(profile->metric))
        return tree_total(profile->tree) > 0;
    for (size_t row = 0; row < table->rows->len; row++) {
        if (!isnan(table_value(table, row, table->chosen)))
            return true;
    }
    return false;
}

bool profile_has_calls(const Profile *profile)
{
    for (NodeId node = 1; node < profile->tree->count; node++) {
        const NodeId parent = profile_node(profile, node)->parent;
        if (parent != ROOT && profile_frame(profile, parent)->kind < KIND_COMMAND &&
            !profile_frame(profile, node)->is_inlined)
            return true;
    }
    return false;
}

bool profile_events_differ(const Profile *a, const Profile *b)
{
    return !a->table && !b->table && a->metric.unit == b->metric.unit &&
           g_str_equal(a->metric.unit, UNIT_EVENTS) && a->metric.name && b->metric.name &&
           a->metric.name != b->metric.name;
}
