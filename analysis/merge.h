/* Adds one profile to another. */
#pragma once

#include "model/profile.h"

/* Puts `other` on the symbols of `sum`, with its frames as they are, and in its unit. Fails where
 * the two cannot be added: for units that do not convert, different events, and stacks with a
 * table. */
bool profile_make_addable(Profile *sum, Profile *other, GError **error);

/* Adds `other`, which is then good only for freeing. The
 * sum keeps the facts that both share, and a note of only one says whose it is. */
bool profile_merge(Profile *sum, Profile *other, GError **error);

/* The parts of profile_merge() that follow profile_make_addable(). */
void profile_add_stacks(Profile *sum, Profile *other);
void profile_merge_description(Profile *sum, const Profile *other);

/* The child of `parent` that is a call of `symbol`, or NO_NODE. An outermost frame matches by name
 * alone, because a folded file or a picture does not tell commands from functions. */
NodeId profile_find_frame(const Profile *profile, NodeId parent, SymbolId symbol);
