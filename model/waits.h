/* The places where tasks waited, each with a short name that is its own. */
#pragma once

#include "model/profile.h"

typedef enum {
    WAITS_BY_TOTAL,
    WAITS_BY_LONGEST,
} WaitOrder;

typedef struct {
    WaitSite site;
    SymbolId leaf;
    /* The caller that sets this site apart from the others with its leaf; where none does, with
     * "via" the outermost frame, and at last with a number. NULL for a stack of one frame. No two
     * sites have both names alike. */
    char *caller;
} NamedWait;

/* NamedWait: `profile->waits` with the sites of one stack merged, largest first. The names do not
 * depend on `order`. Unreferencing the array frees them. */
GArray *waits_rank(const Profile *profile, WaitOrder order);

/* "leaf from caller". `caller` may be NULL. */
char *wait_label(const Profile *profile, const NamedWait *wait);
char *wait_label_join(const char *leaf, const char *caller);

/* The length of such a label's leaf. Sets `caller` to the rest, or to NULL. */
size_t wait_label_split(const char *label, const char **caller);

/* A profile with only the wait sites of `profiles`, which share their symbols, in their order. */
Profile *waits_join(const Profile *const *profiles, size_t count);

/* Longest waits do not add up, so an input that is weighed by them is a table of labels. */
bool waits_are_rows(const Profile *profile);

/* The figures of one row of such a table. */
WaitSite waits_of_row(const Table *table, size_t row);
