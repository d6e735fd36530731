/* The critical path of a command: from its end back to its start, the thread that the run was
 * waiting for at each moment. docs/elapsed.md has the method. */
#pragma once

#include "parsers/scheduler/history.h"

/* A stretch of one thread's life. */
typedef struct {
    ThreadIndex thread;
    int64_t from;
    int64_t to;
    bool starts_woken; /* `from` lies in a wait, and is when another thread released it */
} PathLeg;

typedef struct PathWalk PathWalk;

/* Borrows `history`, which is finished and has a command. */
PathWalk *path_walk_new(const History *history);
void path_walk_free(PathWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PathWalk, path_walk_free)

/* Gives the legs from the last to the first. Each ends where the one before it began, so together
 * they are as long as the run. */
bool path_walk_next(PathWalk *walk, PathLeg *leg);
