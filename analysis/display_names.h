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
