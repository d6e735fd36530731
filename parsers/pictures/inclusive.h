/* A picture gives each frame's weight with its callees, and the model wants it without. */
#pragma once

#include "model/tree.h"

/* Takes a tree whose `self` weights include callees, and leaves each node what its callees do not
 * have; ROOT too, if it has a weight. Callees that outweigh their caller shrink to fit it. Returns
 * how often `rounding` in each of their weights could not explain that. */
size_t tree_subtract_callees(CallTree *tree, double rounding);
