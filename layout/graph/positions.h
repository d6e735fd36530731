/* Where across its rank each spot stands, given their order. */
#pragma once

#include "layout/graph/diagram.h"

/* Keeps arrows short and straight, and the heaviest path upright if the width allows. */
void positions_assign(Diagram *diagram);

/* Places the spots roughly, and returns how far the arrows then run across, heavy ones counting for
 * more. */
double positions_estimate(Diagram *diagram);
