/* Finds the places that a change comes from. */
#pragma once

#include "analysis/comparison/noise.h"

typedef struct {
    SymbolId function;
    SymbolId caller; /* its nearest in the program's own code, or NO_SYMBOL */
    NodeId node;     /* of the joint tree: the path to it that changed most */
    bool is_new;     /* the call from its direct caller is on one side only: new, or gone */
    double *runs;    /* its weight in each */
    Evidence evidence;
} FoundCause;

typedef struct {
    GArray *causes; /* FoundCause, in the order found */
    /* Self weights by node, without the stacks of those causes and without the waits for a CPU. */
    double *unchanged;
    bool *is_only_moved; /* by symbol: it came or went only as it was inlined, or no longer is */
} FoundCauses;

/* `moves` holds the Move of the work that was netted out. With `has_callers` false, a node's parent
 * is no caller. */
FoundCauses find_causes(const JointRuns *joint, const NoiseModel *model, const GArray *moves,
                        bool has_callers);
void found_causes_clear(FoundCauses *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FoundCauses, found_causes_clear)
