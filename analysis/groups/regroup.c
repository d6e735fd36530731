#include "analysis/groups/regroup.h"

#include <math.h>

/* A stack becomes one of groups, such as `app;libc;kernel`, so that a group has a total with its
 * callees. Not for wait sites: there each stack is a row, and a group would get several. */
static Transformed regroup_tree(const Groups *groups, const Profile *profile)
{
    const bool keeps_callers = groups->follows_leaf && !profile_has_waits(profile);
    g_autofree SymbolId *of_node = groups_of_nodes(groups, profile);
    Transformed result = {tree_new(), g_new0(NodeId, profile->tree->count)};
    for (NodeId id = 1; id < profile->tree->count && keeps_callers; id++) {
        const NodeId caller = result.moved_to[profile_node(profile, id)->parent];
        const SymbolId group = groups->of_symbol[profile_node(profile, id)->symbol];
        const bool stays = group == NO_SYMBOL || result.tree->nodes[caller].symbol == group;
        result.moved_to[id] = stays ? caller : tree_child(result.tree, caller, group);
    }
    for (NodeId id = ROOT; id < profile->tree->count; id++) {
        if (result.moved_to[id] == ROOT)
            result.moved_to[id] = tree_child(result.tree, ROOT, of_node[id]);
        tree_add(result.tree, result.moved_to[id], profile_node(profile, id)->self);
    }
    return result;
}

static void split_by_thread(const Groups *groups, const Profile *profile, Profile *copy)
{
    g_autofree double *weights = groups_weigh(groups, profile);
    for (SymbolId group = 0; group < groups->names->count; group++) {
        const NodeId node = tree_child(copy->tree, ROOT, group);
        copy->tree->nodes[node].self = weights[group];
    }
    for (guint i = 0; i < copy->times->samples->len; i++) {
        Sample *sample = &g_array_index(copy->times->samples, Sample, i);
        sample->stack = tree_child(copy->tree, ROOT, group_of_symbol(groups, sample->thread));
    }
}

/* Totals that an input states overlap, so only its self weights can be added. */
static void restate(const Groups *groups, const Profile *profile, GArray *stated)
{
    g_array_set_size(stated, 0);
    if (!groups->follows_leaf || profile->stated->len == 0)
        return;
    g_autofree double *weights = groups_weigh(groups, profile);
    for (SymbolId group = 0; group < groups->names->count; group++) {
        const FunctionWeight weight = {group, weights[group], NAN, 0};
        g_array_append_val(stated, weight);
    }
}

Profile *profile_regroup(const Groups *groups, const Profile *profile)
{
    Profile *copy = profile_copy(profile);
    if (profile_has_rows(copy) && !groups->splits_threads) {
        g_autofree SymbolId *mapped = g_new(SymbolId, profile->symbols->count + 1);
        for (SymbolId id = 0; id < profile->symbols->count; id++)
            mapped[id] = group_of_symbol(groups, id);
        profile_map_symbols(copy, groups->names, mapped);
    } else {
        g_clear_pointer(&copy->table, table_free);
        profile_adopt(copy, regroup_tree(groups, profile));
        if (groups->splits_threads)
            split_by_thread(groups, profile, copy);
        symbols_free(copy->symbols);
        copy->symbols = symbols_share(groups->names);
    }
    restate(groups, profile, copy->stated);
    g_array_set_size(copy->lines, 0);
    g_array_set_size(copy->calls, 0);
    for (guint i = 0; profile_has_times(copy) && i < copy->times->samples->len; i++)
        g_array_index(copy->times->samples, Sample, i).thread = NO_SYMBOL;
    profile_sum(copy);
    return copy;
}
