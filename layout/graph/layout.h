/* The stages that follow once it is settled what is shown. */
#pragma once

#include "layout/graph/diagram.h"

/* Gives every box and arrow of a diagram that has ranks its place. `fills` is as for a chart. */
void layout_finish(Diagram *diagram, double height, bool fills);
