/* --group-by: which group each function, row or stack belongs to. */
#pragma once

#include "analysis/names/group_names.h"
#include "analysis/selection/pattern.h"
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

/* The qualifier of a chosen function from which others that are chosen take weight. */
#define QUALIFIER_REST "rest"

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

/* Fails if the profile lacks what the groups need. The message advises how to run `command`. */
bool groups_check(const Profile *profile, Grouping grouping, const char *command, GError **error);

/* The one split of the weight: which group each frame puts its stack in. The innermost frame that
 * has a group decides. */
typedef struct {
    Symbols *names;      /* a symbol for each group */
    SymbolId *of_symbol; /* for each symbol of the profiles: its group, or NO_SYMBOL */
    SymbolId rest;       /* the group of a stack in which no frame has one */
    bool follows_leaf;   /* every function has a group, so a stack's last function decides */
    /* All the weight is waiting, so a sleep is in the group of the program's call that slept. */
    bool follows_waiter;
    bool splits_threads; /* the thread of a sample decides, where the times know it */
    bool are_functions;  /* and not modules, threads, rows or names that the user gave */
} Groups;

/* The grouping that says most beside a list of the profile's functions or rows, among the `top`
 * heaviest groups; GROUP_BY_NOTHING if none would say more than the list. */
GroupBy grouping_suggested(const Profile *profile, size_t top);

/* The profiles share their symbols. */
Groups *groups_new(const Profile *const *profiles, size_t count, Grouping grouping);
void groups_free(Groups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Groups, groups_free)

/* The group of a row or a thread. */
static inline SymbolId group_of_symbol(const Groups *groups, SymbolId symbol)
{
    return symbol == NO_SYMBOL || groups->of_symbol[symbol] == NO_SYMBOL
               ? groups->rest
               : groups->of_symbol[symbol];
}

/* The same for one of a profile's times, where the thread may decide. `of_node` is from
 * groups_of_nodes(). */
static inline SymbolId group_of_sample(const Groups *groups, const SymbolId *of_node,
                                       const Sample *sample)
{
    return groups->splits_threads && sample->thread != NO_SYMBOL
               ? group_of_symbol(groups, sample->thread)
               : of_node[sample->stack];
}

/* The kind of wait that a group is, or KIND_UNSTATED. */
FrameKind group_wait_kind(const Groups *groups, SymbolId group);

/* For each group, how many of `symbols` it has. Free with g_free(). */
uint32_t *groups_members(const Groups *groups, const Symbols *symbols);

/* For each node, the group of the stack that ends there. Free with g_free(). */
SymbolId *groups_of_nodes(const Groups *groups, const Profile *profile);

/* The self weight of each group. Free with g_free(). */
double *groups_weigh(const Groups *groups, const Profile *profile);
