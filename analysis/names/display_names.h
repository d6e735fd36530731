/* Which frames a picture may draw as one: threads that differ only in a number, and the addresses
 * of one module. */
#pragma once

#include "model/profile.h"

/* For each symbol, the first of those that are drawn as one with it. `is_kept_apart`, by SymbolId,
 * may be NULL. Free with g_free(). */
SymbolId *display_keys(const Profile *profile, const bool *is_kept_apart);

/* The name of `count` symbols that have the key of `like`: "9 threads", "4 worker threads",
 * "[libz.so.1]" or "[unknown]". */
char *display_joined_name(const Symbol *like, size_t count);

/* A symbol of that name, which is in no table. Free with g_free(), which frees its name too. */
Symbol *display_joined_symbol(const Symbol *like, size_t count);

/* A copy of a profile in which each frame is its key, and a run of addresses is one frame. */
typedef struct {
    Profile *profile;
    GHashTable *symbols; /* the Symbol of a key that stands for several, to what it is shown as */
} JoinedProfile;

/* NULL if there is nothing to join. What `kept_apart` (Pattern, or NULL) matches is not joined. */
JoinedProfile *joined_profile_new(const Profile *profile, const GArray *kept_apart);
void joined_profile_free(JoinedProfile *joined);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JoinedProfile, joined_profile_free)

/* What a symbol of the profile is shown as. `joined` may be NULL. */
const Symbol *joined_profile_symbol(const JoinedProfile *joined, const Symbol *symbol);
