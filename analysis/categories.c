#include "analysis/categories.h"

#include "model/compare.h"

/* For each group, its mean share in percent, so that each input has the same say. */
static double *mean_shares(const GroupMap *map, const Profile *const *profiles, size_t count)
{
    double *shares = g_new0(double, map->names->count);
    for (size_t i = 0; i < count; i++) {
        const double total = tree_total(profiles[i]->tree);
        g_autofree double *weights = group_map_weigh(map, profiles[i]);
        for (SymbolId group = 0; group < map->names->count && total > 0; group++)
            shares[group] += weights[group] / total * 100 / (double)count;
    }
    return shares;
}

static int compare_shares(gconstpointer left, gconstpointer right, gpointer data)
{
    const double *shares = data;
    const SymbolId a = *(const SymbolId *)left;
    const SymbolId b = *(const SymbolId *)right;
    return shares[a] != shares[b] ? COMPARE(shares[b], shares[a]) : COMPARE(a, b);
}

/* A category that the user named keeps its place, and so its colour, even with no weight. */
static GArray *rank_groups(const GroupMap *map, double *shares, bool keeps_order, double min_share)
{
    GArray *ranked = g_array_new(false, false, sizeof(SymbolId));
    for (SymbolId group = 0; group < map->names->count; group++) {
        if (!g_str_equal(map->names->items[group].name, NAME_OTHER) &&
            (keeps_order || shares[group] > 0) && shares[group] >= min_share)
            g_array_append_val(ranked, group);
    }
    if (!keeps_order || ranked->len > MAX_CATEGORIES)
        g_array_sort_with_data(ranked, compare_shares, shares);
    return ranked;
}

/* More threads than colours are better told apart by what they do than by their numbers. */
static GroupMap *map_for(const Profile *const *profiles, size_t count, Grouping grouping)
{
    GroupMap *map = group_map_new(profiles, count, grouping);
    if (grouping.by != GROUP_BY_THREAD || map->names->count <= MAX_CATEGORIES + 1)
        return map;
    group_map_free(map);
    grouping.joins_threads = true;
    return group_map_new(profiles, count, grouping);
}

Categories *categories_new_within(const Profile *const *profiles, size_t count, Grouping grouping,
                                  size_t max_count, double min_share)
{
    grouping.by = grouping.by == GROUP_BY_NOTHING ? GROUP_BY_CATEGORY : grouping.by;
    const bool are_named = grouping.by == GROUP_BY_CATEGORY && patterns_given(grouping.categories);
    const bool are_functions = !profile_has_rows(profiles[0]) && !are_named &&
                               (grouping.by == GROUP_BY_CATEGORY || !grouping_sums(grouping));
    GroupMap *map = map_for(profiles, count, grouping);
    g_autofree double *shares = mean_shares(map, profiles, count);
    g_autoptr(GArray) ranked = rank_groups(map, shares, are_named && max_count == 0, min_share);
    const size_t room = ranked->len > MAX_CATEGORIES ? MAX_CATEGORIES - 1 : ranked->len;
    const CategoryId other = (CategoryId)(max_count > 0 ? MIN(max_count, room) : room);

    Categories *categories = g_new(Categories, 1);
    *categories = (Categories){map, g_new(CategoryId, map->names->count), .count = other + 1U,
                               .other = other, .are_functions = are_functions};
    memset(categories->of_group, other, map->names->count);
    for (CategoryId id = 0; id < other; id++) {
        const SymbolId group = g_array_index(ranked, SymbolId, id);
        categories->of_group[group] = id;
        categories->names[id] = map->names->items[group];
    }
    categories->names[other] = (Symbol){NAME_OTHER, sizeof NAME_OTHER - 1, .kind = KIND_UNSTATED};
    return categories;
}

Categories *categories_new(const Profile *const *profiles, size_t count, Grouping grouping)
{
    return categories_new_within(profiles, count, grouping, 0, 0);
}

void categories_free(Categories *categories)
{
    group_map_free(categories->map);
    g_free(categories->of_group);
    g_free(categories);
}

CategoryId *categories_of_nodes(const Categories *categories, const Profile *profile)
{
    g_autofree SymbolId *groups = group_map_nodes(categories->map, profile);
    CategoryId *of_node = g_new(CategoryId, profile->tree->count);
    for (NodeId node = ROOT; node < profile->tree->count; node++)
        of_node[node] = categories->of_group[groups[node]];
    return of_node;
}

CategoryWeights categories_weigh(const Categories *categories, const Profile *profile)
{
    CategoryWeights weights = {0};
    g_autofree double *of_group = group_map_weigh(categories->map, profile);
    for (SymbolId group = 0; group < categories->map->names->count; group++)
        weights.of[categories->of_group[group]] += of_group[group];
    return weights;
}
