/* Overlapping rows in caller order, cut into pieces that do not overlap.
 *
 * Under a row, the chains that start at its symbol are its callees, from whatever caller. So the
 * row of a root holds that root's whole tree, and the work is to find what is a root. Going from
 * callers to callees, each function's tree loses what the trees before it hold already. What
 * remains is a fragment: either it is at a root, or its callers were too small to be printed. */
#pragma once

#include "parsers/perf/report/report.h"

typedef enum {
    SURE_ROOT,
    ROOT_AND_CALLEE, /* some stacks start there, and others call it */
    NEVER_CALLED,    /* as far as is printed; nor is a stack known to start there */
    CALLERS_LOST,
} RootEvidence;

typedef struct {
    FunctionId function;
    NodeId top; /* in `trees` */
    double weight;
    RootEvidence evidence;
    bool is_all_self; /* the Self of its top holds its callees' time, and theirs does not */
} Fragment;

typedef struct {
    CallTree *trees; /* below each fragment's top, `self` and `total` are its weights */
    GArray *list;    /* Fragment: the surest first, then the heaviest */
} Fragments;

/* Needs weigh_chains(). */
Fragments fragments_cut(const Report *report);
void fragments_clear(Fragments *fragments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fragments, fragments_clear)

/* As tree_walk() and tree_walk_next(), for the nodes below `top`. */
static inline TreeWalk walk_below(const CallTree *tree, NodeId top)
{
    return (TreeWalk){tree->nodes, top, false};
}

static inline bool walk_next_below(TreeWalk *walk, NodeId top)
{
    return tree_walk_next(walk) && walk->node != top;
}
