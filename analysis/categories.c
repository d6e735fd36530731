#include "analysis/categories.h"

/* For each group, its shares of the inputs added up, so that each input has the same say. */
static double *sum_shares(const GroupMap *map, const Profile *const *profiles, size_t count)
{
    double *shares = g_new0(double, map->names->count);
    for (size_t i = 0; i < count; i++) {
        const double total = tree_total(profiles[i]->tree);
        g_autofree double *weights = group_map_weigh(map, profiles[i]);
        for (SymbolId group = 0; group < map->names->count && total > 0; group++)
            shares[group] += weights[group] / total;
    }
    return shares;
}

static int compare_shares(gconstpointer left, gconstpointer right, gpointer data)
{
    const double *shares = data;
    const SymbolId a = *(const SymbolId *)left;
    const SymbolId b = *(const SymbolId *)right;
    return shares[a] != shares[b] ? (shares[a] < shares[b]) - (shares[a] > shares[b])
                                  : (a > b) - (a < b);
}

/* A category that the user named keeps its place, and so its colour, even with no weight. */
static GArray *rank_groups(const GroupMap *map, double *shares, bool keeps_order)
{
    GArray *ranked = g_array_new(false, false, sizeof(SymbolId));
    for (SymbolId group = 0; group < map->names->count; group++) {
        if (!g_str_equal(map->names->items[group].name, NAME_OTHER) &&
            (keeps_order || shares[group] > 0))
            g_array_append_val(ranked, group);
    }
    if (!keeps_order || ranked->len > MAX_CATEGORIES)
        g_array_sort_with_data(ranked, compare_shares, shares);
    return ranked;
}

static Categories *from_map(GroupMap *map, const Profile *const *profiles, size_t count,
                            bool keeps_order)
{
    g_autofree double *shares = sum_shares(map, profiles, count);
    g_autoptr(GArray) ranked = rank_groups(map, shares, keeps_order);
    const CategoryId named =
        ranked->len > MAX_CATEGORIES ? MAX_CATEGORIES - 1 : (CategoryId)ranked->len;
    Categories *categories = g_new(Categories, 1);
    *categories = (Categories){map, g_new(CategoryId, map->names->count), .count = named + 1U,
                               .other = named};
    memset(categories->of_group, named, map->names->count);
    for (CategoryId i = 0; i < named; i++) {
        const SymbolId group = g_array_index(ranked, SymbolId, i);
        categories->of_group[group] = i;
        categories->names[i] = map->names->items[group];
    }
    categories->names[named] = (Symbol){NAME_OTHER, sizeof NAME_OTHER - 1, .kind = KIND_UNSTATED};
    return categories;
}

Categories *categories_new(const Profile *const *profiles, size_t count, Grouping grouping)
{
    if (grouping.by == GROUP_BY_NOTHING)
        grouping.by = GROUP_BY_CATEGORY;
    GroupMap *map = group_map_new(profiles, count, grouping);
    if (map->splits_threads && map->names->count > MAX_CATEGORIES + 1) {
        group_map_free(map);
        grouping.joins_threads = true;
        map = group_map_new(profiles, count, grouping);
    }
    return from_map(map, profiles, count,
                    grouping.by == GROUP_BY_CATEGORY && patterns_given(grouping.categories));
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
