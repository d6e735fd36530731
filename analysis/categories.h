/* A split of the weight into a few parts that do not overlap, the same for all inputs. */
#pragma once

#include "analysis/group_map.h"

enum { MAX_CATEGORIES = 8 }; /* not counting "other" */

typedef uint8_t CategoryId;

typedef struct {
    GroupMap *map;
    CategoryId *of_group; /* for each group of `map` */
    /* What to call each one. A function keeps its kind and its qualifier, so that it can be
     * shortened as elsewhere. They stand in the order of --category, else heaviest first. */
    Symbol names[MAX_CATEGORIES + 1];
    size_t count;       /* with "other" */
    CategoryId other;   /* the last one, which takes all the rest, if there is any */
    bool are_functions; /* and not modules, threads, rows or names that the user gave */
} Categories;

/* The profiles share their symbols, and have passed groups_check(). With no grouping, functions are
 * chosen. Past MAX_CATEGORIES, the lightest groups join "other". */
Categories *categories_new(const Profile *const *profiles, size_t count, Grouping grouping);

/* The same, but at most `max_count` are named, each with `min_share` percent. Either may be 0. */
Categories *categories_new_within(const Profile *const *profiles, size_t count, Grouping grouping,
                                  size_t max_count, double min_share);
void categories_free(Categories *categories);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Categories, categories_free)

/* For each node, the category of the stack that ends there. Free with g_free(). */
CategoryId *categories_of_nodes(const Categories *categories, const Profile *profile);

/* The same for one of a profile's times, where the thread may decide. */
static inline CategoryId category_of_sample(const Categories *categories, const CategoryId *of_node,
                                            const Sample *sample)
{
    if (categories->map->splits_threads && sample->thread != NO_SYMBOL)
        return categories->of_group[categories->map->of_symbol[sample->thread]];
    return of_node[sample->stack];
}

typedef struct {
    double of[MAX_CATEGORIES + 1];
} CategoryWeights;

CategoryWeights categories_weigh(const Categories *categories, const Profile *profile);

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
