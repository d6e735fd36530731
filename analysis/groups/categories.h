/* Groups that are few enough for a colour each, the same for all inputs. */
#pragma once

#include "analysis/groups/category_choice.h"
#include "analysis/groups/groups.h"

/* The groups stand in the order of --category, else heaviest first, and the last is `rest`, called
 * "other". It takes those past `max_count` or under `min_share` percent; either may be 0. With no
 * grouping, functions are chosen. The profiles share their symbols, and have passed groups_check().
 */
Groups *categories_new(const Profile *const *profiles, size_t count, Grouping grouping,
                       size_t max_count, double min_share);

/* The function, program or kind of wait that was chosen as a category; else NO_SYMBOL. */
SymbolId category_function(const Groups *categories, const Symbols *symbols, SymbolId id);

/* Whether it is what other categories leave of such a function. */
static inline bool category_is_rest(const Groups *categories, SymbolId id)
{
    return g_strcmp0(categories->names->items[id].qualifier, QUALIFIER_REST) == 0;
}

/* By value, so that a time series can have one for each step. */
typedef struct {
    double of[MAX_CATEGORIES + 1];
} CategoryWeights;

CategoryWeights categories_weigh(const Groups *categories, const Profile *profile);

static inline double category_weights_sum(const CategoryWeights *weights)
{
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(weights->of); i++)
        sum += weights->of[i];
    return sum;
}

static inline void category_weights_add(CategoryWeights *sum, const CategoryWeights *weights)
{
    for (size_t i = 0; i < G_N_ELEMENTS(weights->of); i++)
        sum->of[i] += weights->of[i];
}
