/* Inputs that have calls but no stacks. */
#pragma once

#include "model/profile.h"

/* Fills an empty tree from `stated` and `calls`, and notes that it is an estimate: what a function
 * spends is shared among its callers as the weights of their calls are, or else their counts.
 *
 * Each function keeps its self weight. Calls that close a cycle are left out, and the result says
 * whether there is a cycle of several functions. The tree has at most MAX_SHARED_PATHS nodes more
 * than there are functions and calls.
 *
 * In `stated` and `calls`, totals are held to that of the profile, if it is set, and within a
 * cycle to what the whole cycle weighs. A total that is NAN becomes the estimate's. */
bool profile_estimate_stacks(Profile *profile);

enum { MAX_SHARED_PATHS = 50000 };
