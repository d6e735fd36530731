/* Puts boxes in ranks, so that every arrow's upper end is in an earlier one than its lower. */
#pragma once

#include "layout/graph/diagram.h"

/* Also sets the ranks' heights and least gaps. No rank needs more than `width`, with the arrows
 * that pass it; returns false if that cannot be done. There must be no cycle. */
bool ranks_assign(Diagram *diagram, double width);
