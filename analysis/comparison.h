/* A profile held against its baseline. */
#pragma once

#include "analysis/functions.h"

typedef struct {
    const Profile *before;
    const Profile *after;
    bool normalized; /* shares are compared, not weights */

    NodeId *node_before; /* for each node of `after`, the same path in `before`, or NO_NODE */
    /* NodeId of `before`, heaviest first: the first frame of each path that `after` lacks. */
    GArray *gone;
} Comparison;

/* Borrows both profiles. Fails if their units or events differ and `normalize` is not set. */
Comparison *comparison_new(const Profile *before, const Profile *after, bool normalize,
                           GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* The change from a weight of the baseline to one of the profile, in the profile's unit. When
 * normalized, the baseline is first scaled to the profile's total. */
double comparison_difference(const Comparison *comparison, double before, double after);

/* The same in percent of the baseline's total; when normalized, that is the change of share. */
double comparison_change(const Comparison *comparison, double before, double after);

/* The total in the baseline of a node of `after`; 0 for a new path. */
double comparison_total_before(const Comparison *comparison, NodeId node);

typedef struct {
    const Symbol *symbol;  /* of whichever profile has it */
    FunctionWeight before; /* zeros and NO_SYMBOL for a new function */
    FunctionWeight after;  /* zeros and NO_SYMBOL for one that is gone */
} FunctionChange;

/* FunctionChange for the functions or rows of both sides: the largest change first, in either
 * direction. */
GArray *comparison_functions(const Comparison *comparison, Ranking ranking);
