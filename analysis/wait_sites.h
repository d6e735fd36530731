/* The places where tasks waited, each with a short name that is its own. */
#pragma once

#include "model/profile.h"

typedef struct {
    WaitSite site;
    SymbolId leaf;
    /* The caller that sets this site apart from the others with its leaf; where none does, with
     * "via" the outermost frame, and at last with a number. NULL for a stack of one frame. No two
     * sites have both names alike. */
    char *caller;
} NamedWait;

/* NamedWait: `profile->waits` with the sites of one stack merged, the largest total first.
 * Unreferencing the array frees the names. */
GArray *waits_name(const Profile *profile);

/* "leaf from caller". `caller` may be NULL. */
char *wait_label(const char *leaf, const char *caller);

/* A profile with only the wait sites of `profiles`, which share their symbols, in their order.
 * The stack of a site that has a kind of wait starts with that. */
Profile *waits_join(const Profile *const *profiles, size_t count);
