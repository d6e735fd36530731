/* A picture gives each frame's weight with its callees, and the model wants it without. */
#pragma once

#include "model/tree.h"

/* Never negative, and with no digits beyond those of its terms: 1000.3 − 1000.1 is 0.2. */
double weight_difference(double whole, double part);

/* Takes a tree whose `self` weights include callees, and leaves each node what its callees do not
 * have; ROOT too, if it has a weight. Callees that outweigh their caller shrink to fit it. Returns
 * how often `rounding` in each of their weights could not explain that. */
size_t tree_subtract_callees(CallTree *tree, double rounding);
