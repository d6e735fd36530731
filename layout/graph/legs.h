/* Cuts arrows into legs between neighbouring ranks. */
#pragma once

#include "layout/graph/diagram.h"

/* Gives each arrow a spot in every rank that it passes, lists each rank's spots and legs, and
 * marks the heaviest path. */
void legs_make(Diagram *diagram);
