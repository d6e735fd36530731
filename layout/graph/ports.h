/* Where across each leg starts and ends. */
#pragma once

#include "layout/graph/diagram.h"

/* Spreads the arrows along the top and the bottom of each box, in an order in which they do not
 * cross, and upright wherever the boxes allow. */
void ports_assign(Diagram *diagram);
