/* The order of the nodes in each rank. */
#pragma once

#include "layout/graph/layout.h"

/* Looks for the order with the fewest crossings and the shortest ways across. The result is
 * the same in every run. */
void order_choose(GraphLayout *layout);

size_t order_count_crossings(const GraphLayout *layout);
