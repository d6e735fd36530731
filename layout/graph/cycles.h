/* Recursion, which no ranks could hold with every arrow pointing one way. */
#pragma once

#include "layout/graph/diagram.h"

/* Swaps the ends of each arrow that would close a cycle with those before it. It then points the
 * other way, so it still means the same call. */
void cycles_break(Diagram *diagram);
