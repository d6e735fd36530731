/* Where across its rank each node stands, given their order. */
#pragma once

#include "layout/graph/layout.h"

/* Keeps edges short and straight, and the heaviest path upright if the width allows. */
void positions_assign(GraphLayout *layout);

/* Places the nodes roughly, and returns how far the edges then run across, heavy ones counting for
 * more. */
double positions_estimate(GraphLayout *layout);

/* Spreads the edges along the top and the bottom of each box, in an order in which they do not
 * cross, and upright wherever the boxes allow. */
void ports_assign(GraphLayout *layout);

/* One of several things that stand side by side in a given order. */
typedef struct {
    double room;
    double target; /* for its middle */
    double weight; /* of that target; more than 0 */
    double x;      /* the result */

    size_t run_start; /* used while packing */
} PackedItem;

/* Least squares, between `left` and `right`, which must have room for all. Uses up the targets. */
void pack(PackedItem *items, size_t count, double left, double right);
