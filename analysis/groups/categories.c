#include "analysis/groups/categories.h"

#include "model/compare.h"

/* For each group, its mean share in percent, so that each input has the same say. */
static double *mean_shares(const Groups *groups, const Profile *const *profiles, size_t count)
{
    double *shares = g_new0(double, groups->names->count);
    for (size_t i = 0; i < count; i++) {
        const double total = tree_total(profiles[i]->tree);
        g_autofree double *weights = groups_weigh(groups, profiles[i]);
        for (SymbolId group = 0; group < groups->names->count && total > 0; group++)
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
static GArray *rank_groups(const Groups *groups, double *shares, bool keeps_order, double min_share)
{
    GArray *ranked = g_array_new(false, false, sizeof(SymbolId));
    for (SymbolId group = 0; group < groups->names->count; group++) {
        if (!g_str_equal(groups->names->items[group].name, NAME_OTHER) &&
            (keeps_order || shares[group] > 0) && shares[group] >= min_share)
            g_array_append_val(ranked, group);
    }
    if (!keeps_order || ranked->len > MAX_CATEGORIES)
        g_array_sort_with_data(ranked, compare_shares, shares);
    return ranked;
}

/* More threads than colours are better told apart by what they do than by their numbers. */
static Groups *groups_for_colors(const Profile *const *profiles, size_t count, Grouping grouping)
{
    Groups *groups = groups_new(profiles, count, grouping);
    if (grouping.by != GROUP_BY_THREAD || groups->names->count <= MAX_CATEGORIES + 1)
        return groups;
    groups_free(groups);
    grouping.joins_threads = true;
    return groups_new(profiles, count, grouping);
}

/* Numbers the first `count` of `ranked` from 0, and joins all other groups in one more. */
static void keep_groups(Groups *groups, const GArray *ranked, size_t count, size_t symbol_count)
{
    g_autoptr(Symbols) old_names = groups->names;
    g_autofree SymbolId *kept_as = g_new(SymbolId, old_names->count);
    groups->names = symbols_new();
    groups->rest = (SymbolId)count;
    for (SymbolId group = 0; group < old_names->count; group++)
        kept_as[group] = groups->rest;
    for (size_t i = 0; i < count; i++) {
        const SymbolId group = g_array_index(ranked, SymbolId, i);
        const Symbol *name = &old_names->items[group];
        kept_as[group] = symbols_intern_like(groups->names, symbol_name(name), *name);
    }
    symbols_intern(groups->names, SPAN(NAME_OTHER), KIND_UNSTATED);
    for (SymbolId id = 0; id < symbol_count; id++) {
        if (groups->of_symbol[id] != NO_SYMBOL)
            groups->of_symbol[id] = kept_as[groups->of_symbol[id]];
    }
}

Groups *categories_new(const Profile *const *profiles, size_t count, Grouping grouping,
                       size_t max_count, double min_share)
{
    grouping.by = grouping.by == GROUP_BY_NOTHING ? GROUP_BY_CATEGORY : grouping.by;
    const bool are_named = grouping.by == GROUP_BY_CATEGORY && patterns_given(grouping.categories);
    Groups *groups = groups_for_colors(profiles, count, grouping);
    g_autofree double *shares = mean_shares(groups, profiles, count);
    g_autoptr(GArray) ranked = rank_groups(groups, shares, are_named && max_count == 0, min_share);
    const size_t room = ranked->len > MAX_CATEGORIES ? MAX_CATEGORIES - 1 : ranked->len;
    keep_groups(groups, ranked, max_count > 0 ? MIN(max_count, room) : room,
                profiles[0]->symbols->count);
    return groups;
}

SymbolId category_function(const Groups *categories, const Symbols *symbols, SymbolId id)
{
    for (SymbolId symbol = 0; symbol < symbols->count && categories->are_functions; symbol++) {
        if (categories->of_symbol[symbol] == id)
            return symbol;
    }
    return NO_SYMBOL;
}

CategoryWeights categories_weigh(const Groups *categories, const Profile *profile)
{
    CategoryWeights weights = {0};
    g_autofree double *of_group = groups_weigh(categories, profile);
    memcpy(weights.of, of_group, categories->names->count * sizeof *of_group);
    return weights;
}
