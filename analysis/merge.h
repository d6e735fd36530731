/* Adds one profile to another. */
#pragma once

#include "model/profile.h"

/* Fails for profiles in different units or of different events, and for stacks with a table. The
 * sum keeps the facts that both share, and a note of only one says whose it is. */
bool profile_merge(Profile *sum, const Profile *other, GError **error);

/* The child of `parent` in `profile` that is the same frame as `frame` of another profile, or
 * NO_NODE. An outermost frame matches by name alone, because a folded file or a picture does not
 * tell commands from functions. */
NodeId profile_find_frame(const Profile *profile, NodeId parent, const Symbol *frame);
