/* A picture gives each frame's weight with its callees, and the model wants it without. */
#pragma once

#include "model/tree.h"

/* Takes a tree whose `self` weights include callees, and leaves each node what its callees do not
 * have. Returns how many nodes weigh less than their callees, by more than `rounding` for each. */
size_t tree_subtract_callees(CallTree *tree, double rounding);
