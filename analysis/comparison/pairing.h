/* Finds the call paths of one profile in another. */
#pragma once

#include "model/profile.h"

/* For each node of `after`, the same path in `before`, or NO_NODE. Frames are the same if their
 * names are, or if neither has a symbol and nothing else under their caller could be meant: code is
 * loaded at another address in every run. Free with g_free(). */
NodeId *pair_paths(const Profile *before, const Profile *after);

/* NodeId of `before`, heaviest first: the first frame of each path that has no pair. */
GArray *list_gone_paths(const Profile *before, const Profile *after, const NodeId *pairs);

/* A copy of the table `before` in which rows with no partner have the names of those that they
 * stand for, as `BenchmarkSort-8` does for `BenchmarkSort-4`. NULL if there are none. */
Profile *pair_rows(const Profile *before, const Profile *after);
