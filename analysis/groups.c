#include "analysis/groups.h"

#include <math.h>

/* Where a group calls another, the stacks keep that, so that totals follow. A wait site stays one
 * frame, since each stack of a profile of waits is listed apart. */
static Transformed regroup_tree(const GroupMap *map, const Profile *profile)
{
    const bool keeps_callers = map->follows_leaf && !profile_has_waits(profile);
    g_autofree SymbolId *groups = group_map_nodes(map, profile);
    Transformed result = {tree_new(), g_new0(NodeId, profile->tree->count)};
    for (NodeId id = 1; id < profile->tree->count && keeps_callers; id++) {
        const NodeId caller = result.moved_to[profile_node(profile, id)->parent];
        const SymbolId group = map->of_symbol[profile_node(profile, id)->symbol];
        const bool stays = group == NO_SYMBOL || result.tree->nodes[caller].symbol == group;
        result.moved_to[id] = stays ? caller : tree_child(result.tree, caller, group);
    }
    for (NodeId id = ROOT; id < profile->tree->count; id++) {
        if (result.moved_to[id] == ROOT)
            result.moved_to[id] = tree_child(result.tree, ROOT, groups[id]);
        tree_add(result.tree, result.moved_to[id], profile_node(profile, id)->self);
    }
    return result;
}

static void split_by_thread(const GroupMap *map, const Profile *profile, Profile *copy)
{
    g_autofree double *weights = group_map_weigh(map, profile);
    for (SymbolId group = 0; group < map->names->count; group++) {
        const NodeId node = tree_child(copy->tree, ROOT, group);
        copy->tree->nodes[node].self = weights[group];
    }
    for (guint i = 0; i < copy->times->samples->len; i++) {
        Sample *sample = &g_array_index(copy->times->samples, Sample, i);
        sample->stack = tree_child(copy->tree, ROOT, group_of_symbol(map, sample->thread));
    }
}

/* Totals that an input states overlap, so only its self weights can be added. */
static void restate(const GroupMap *map, const Profile *profile, GArray *stated)
{
    g_array_set_size(stated, 0);
    if (!map->follows_leaf || profile->stated->len == 0)
        return;
    g_autofree double *weights = group_map_weigh(map, profile);
    for (SymbolId group = 0; group < map->names->count; group++) {
        const FunctionWeight weight = {group, weights[group], NAN, 0};
        g_array_append_val(stated, weight);
    }
}

static Profile *regroup(const GroupMap *map, const Profile *profile)
{
    Profile *copy = profile_copy(profile);
    if (profile_has_rows(copy) && !map->splits_threads) {
        g_autofree SymbolId *mapped = g_new(SymbolId, profile->symbols->count + 1);
        for (SymbolId id = 0; id < profile->symbols->count; id++)
            mapped[id] = group_of_symbol(map, id);
        profile_map_symbols(copy, map->names, mapped);
    } else {
        g_clear_pointer(&copy->table, table_free);
        profile_adopt(copy, regroup_tree(map, profile));
        if (map->splits_threads)
            split_by_thread(map, profile, copy);
        symbols_free(copy->symbols);
        copy->symbols = symbols_share(map->names);
    }
    restate(map, profile, copy->stated);
    g_array_set_size(copy->lines, 0);
    g_array_set_size(copy->calls, 0);
    for (guint i = 0; profile_has_times(copy) && i < copy->times->samples->len; i++)
        g_array_index(copy->times->samples, Sample, i).thread = NO_SYMBOL;
    profile_sum(copy);
    return copy;
}

Groups *groups_new(const Profile *const *profiles, size_t count, const Comparison *comparison,
                   Grouping grouping)
{
    Groups *groups = g_new(Groups, 1);
    *groups = (Groups){profiles, count, comparison,
                       .copies = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free)};
    if (!grouping_sums(grouping))
        return groups;
    const Profile *sides[] = {profiles[0], comparison ? comparison->before : NULL};
    const Profile *const *all = comparison ? sides : profiles;
    const size_t all_count = comparison ? G_N_ELEMENTS(sides) : count;
    groups->map = group_map_new(all, all_count, grouping);
    if (groups->map->follows_leaf)
        groups->members = group_map_members(groups->map, profiles[0]->symbols);
    for (size_t i = 0; i < all_count; i++)
        g_ptr_array_add(groups->copies, regroup(groups->map, all[i]));
    groups->profiles = (const Profile *const *)groups->copies->pdata;
    if (comparison) {
        groups->own_comparison =
            comparison_new(groups->profiles[1], groups->profiles[0], comparison->normalized, NULL);
        comparison_judge(groups->own_comparison, comparison->threshold);
        groups->comparison = groups->own_comparison;
    }
    return groups;
}

void groups_free(Groups *groups)
{
    g_clear_pointer(&groups->own_comparison, comparison_free);
    g_ptr_array_unref(groups->copies);
    g_clear_pointer(&groups->map, group_map_free);
    g_free(groups->members);
    g_free(groups);
}
