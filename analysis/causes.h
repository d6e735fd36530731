/* Finds the places that a change comes from. For analysis/comparison.c. */
#pragma once

#include "analysis/noise.h"

typedef struct {
    SymbolId function;
    SymbolId caller; /* its nearest in the program's own code, or NO_SYMBOL */
    NodeId node;     /* of the joint tree: the path to it that changed most */
    bool is_new;     /* the call from its direct caller is on one side only: new, or gone */
    double *runs;    /* its weight in each */
    Evidence evidence;
} FoundCause;

/* FoundCause, in the order found. The stacks of each are taken out of `rest`, which holds self
 * weights by node and so ends as the unchanged part. With `has_callers` false, a node's parent is
 * no caller. */
GArray *causes_find(const JointRuns *joint, const NoiseModel *model, double *rest,
                    bool has_callers);
