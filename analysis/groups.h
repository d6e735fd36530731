/* Profiles summed into groups, for `table`, `bars` and the report. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/group_map.h"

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
