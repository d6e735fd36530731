/* Adds one input to another. */
#pragma once

#include "model/profile.h"

/* Puts `other` on the symbols of `sum`, with its frames as they are, and in its unit. Fails where
 * the two cannot be added: for units that do not convert, different events, and stacks with a
 * table. */
bool profile_make_addable(Profile *sum, Profile *other, GError **error);

/* Adds `other`, which is then good only for freeing. A further metric that it lacks is dropped.
 * After the last one, call description_finish(). */
bool input_merge(Input *sum, Input *other, GError **error);

/* The profile of `input` that goes with one of another input: the first with the first, and further
 * ones by their metrics' names. NULL if there is none. */
Profile *input_partner(const Input *input, const Profile *profile);

/* The parts of adding that follow profile_make_addable(). */
void profile_add_stacks(Profile *sum, Profile *other);
void profile_add_totals(Profile *sum, const Profile *other);
void profile_add_distributions(Profile *sum, const Profile *other, bool as_run);

/* The child of `parent` that is a call of `symbol`, or NO_NODE. An outermost frame matches by name
 * alone, because a folded file or a picture does not tell commands from functions. */
NodeId profile_find_frame(const Profile *profile, NodeId parent, SymbolId symbol);
