/* The order of the spots in each rank. */
#pragma once

#include "layout/graph/diagram.h"

/* Looks for the order with the fewest crossings and the shortest ways across. The result is
 * the same in every run. */
void order_choose(Diagram *diagram);

size_t order_count_crossings(const Diagram *diagram);
