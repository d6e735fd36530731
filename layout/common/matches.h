/* What --highlight matches in a call tree. */
#pragma once

#include "layout/chart.h"

typedef struct {
    bool *is_match;     /* by SymbolId */
    bool *is_essential; /* by NodeId: a match that has to be drawn, or one of its callers */
    GArray *functions;  /* FunctionWeight of each match that is in the tree, heaviest first */
    double total;       /* of the stacks through any match */
} Matches;

/* NULL if nothing matches. Of the matches that weigh less than `min_weight`, and so can only be
 * marked with a hairline, the heaviest few hundred are essential. */
Matches *matches_find(const Profile *profile, const GArray *patterns, double min_weight);
void matches_free(Matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)
