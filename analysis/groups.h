/* --group-by: the groups into which functions, rows and stacks are summed. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/pattern.h"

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

/* Fails if the profile lacks what the groups need. The message advises how to run `command`. */
bool groups_check(const Profile *profile, Grouping grouping, const char *command, GError **error);

/* Which group each frame puts its stack in. The innermost frame that has a group decides. */
typedef struct {
    Symbols *names;      /* a symbol for each group */
    SymbolId *of_symbol; /* for each symbol of the profiles: its group, or NO_SYMBOL */
    SymbolId rest;       /* the group of a stack in which no frame has one */
    bool follows_leaf;   /* every function has a group, so a stack's last function decides */
    bool splits_threads; /* the thread of a sample decides, where the times know it */
} GroupMap;

/* The profiles share their symbols. */
GroupMap *group_map_new(const Profile *const *profiles, size_t count, Grouping grouping);
void group_map_free(GroupMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GroupMap, group_map_free)

/* For each node, the group of the stack that ends there. Free with g_free(). */
SymbolId *group_map_nodes(const GroupMap *map, const Profile *profile);

/* The self weight of each group. Free with g_free(). */
double *group_map_weigh(const GroupMap *map, const Profile *profile);

/* Profiles whose functions or rows are groups, so that functions_rank() lists the groups with self
 * and total, and runs, waits and times still apply. No weight is lost. Where nothing is summed,
 * these are the profiles and the comparison that were given. */
typedef struct {
    const Profile *const *profiles;
    size_t count;
    const Comparison *comparison; /* or NULL */
    GroupMap *map;                /* NULL where nothing is summed */
    uint32_t
        *members; /* how many functions or rows each group sums; NULL for threads and categories */

    GPtrArray *copies;
    Comparison *own_comparison;
} Groups;

/* `comparison` may be NULL. All profiles have passed groups_check(), and outlive the result. */
Groups *groups_new(const Profile *const *profiles, size_t count, const Comparison *comparison,
                   Grouping grouping);
void groups_free(Groups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Groups, groups_free)

/* `ext4_*`, `sys_enter_*`, `sched:*`, `std::*`, `net/http.*`; the name itself if it has no prefix.
 */
char *group_by_prefix(const char *name);

/* The module, or failing that the best that is known of where the code lies. */
const char *group_by_module(const Symbol *symbol);

/* What threads that differ only in a number have in common: "worker" of "worker-7 4836". */
Span thread_family(Span name);
