/* --group-by: which group each function, row or stack belongs to. */
#pragma once

#include "analysis/group_names.h"
#include "analysis/pattern.h"
#include "model/profile.h"

/* In the order of the choices of --group-by. */
typedef enum {
    GROUP_BY_NOTHING,
    GROUP_BY_FUNCTION,
    GROUP_BY_LINE,
    GROUP_BY_FILE,
    GROUP_BY_MODULE,
    GROUP_BY_KIND,
    GROUP_BY_THREAD,
    GROUP_BY_PREFIX,
    GROUP_BY_CATEGORY,
} GroupBy;

#define NAME_OTHER "other"

typedef struct {
    GroupBy by;
    const GArray *categories; /* Pattern, from --category; with none, functions are chosen */
    bool joins_threads;       /* those whose names differ only in a number are one group */
} Grouping;

/* What the two options ask for together: --category alone means --group-by category. */
static inline Grouping grouping_of(GroupBy by, const GArray *categories)
{
    const bool is_implied = by == GROUP_BY_NOTHING && patterns_given(categories);
    return (Grouping){is_implied ? GROUP_BY_CATEGORY : by, categories, false};
}

/* False where each function, line or row stays on its own. */
static inline bool grouping_sums(Grouping grouping)
{
    return grouping.by > GROUP_BY_LINE;
}

/* "overlap" or "differ in unit"; NULL for rows that add up, and for stacks. */
const char *why_rows_do_not_add(const Profile *profile);

/* Fails if the profile lacks what the groups need. The message advises how to run `command`. */
bool groups_check(const Profile *profile, Grouping grouping, const char *command, GError **error);

/* Which group each frame puts its stack in. The innermost frame that has a group decides. */
typedef struct {
    Symbols *names;      /* a symbol for each group */
    SymbolId *of_symbol; /* for each symbol of the profiles: its group, or NO_SYMBOL */
    SymbolId rest;       /* the group of a stack in which no frame has one */
    /* For each group of an automatic choice, whether it keeps its stacks from inner frames, so that
     * one stray call of `schedule` does not take all waits; else NULL. */
    bool *takes_callees;
    bool follows_leaf;   /* every function has a group, so a stack's last function decides */
    bool splits_threads; /* the thread of a sample decides, where the times know it */
} GroupMap;

/* The profiles share their symbols. */
GroupMap *group_map_new(const Profile *const *profiles, size_t count, Grouping grouping);
void group_map_free(GroupMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GroupMap, group_map_free)

/* The group of a row or a thread. */
static inline SymbolId group_of_symbol(const GroupMap *map, SymbolId symbol)
{
    return symbol == NO_SYMBOL || map->of_symbol[symbol] == NO_SYMBOL ? map->rest
                                                                      : map->of_symbol[symbol];
}

/* For each group, how many of `symbols` it has. Free with g_free(). */
uint32_t *group_map_members(const GroupMap *map, const Symbols *symbols);

/* For each node, the group of the stack that ends there. Free with g_free(). */
SymbolId *group_map_nodes(const GroupMap *map, const Profile *profile);

/* The self weight of each group. Free with g_free(). */
double *group_map_weigh(const GroupMap *map, const Profile *profile);
