/* The rectangles of another tool's flame graph, and the call tree that their places imply. */
#pragma once

#include "model/tree.h"

typedef struct {
    double left;
    double right;
    double y;
    double weight;   /* with callees */
    SymbolId symbol; /* NO_SYMBOL for the empty frame of `a;;b`, which is passed over */
    bool is_total;   /* `all`, which in the first row is no frame */
    guint order;     /* in the file */

    NodeId node; /* NO_NODE until it has a place in the tree */
    double room; /* the weight that its callees so far leave */
} Box;

typedef struct {
    double total;     /* of the boxes in the first row */
    size_t orphans;   /* boxes that stand on none */
    size_t overlaps;  /* boxes of the first row that lie on another */
    size_t uncertain; /* boxes so thin that they could stand on either of two */
} Stacking;

/* Sorts `boxes`, and adds each one's inclusive weight to its node of `tree`. Edges that differ by
 * no more than `tolerance` are the same. */
Stacking boxes_stack(GArray *boxes, double tolerance, CallTree *tree);
