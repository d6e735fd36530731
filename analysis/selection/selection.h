/* Applies the user's choice of stacks to a profile, and notes what it did. */
#pragma once

#include "analysis/selection/pattern.h"
#include "model/profile.h"

/* Applied in this order. Each array is of Pattern, or NULL. */
typedef struct {
    GArray *rename;
    GArray *focus;
    GArray *ignore;
    GArray *hide;
    GArray *root;
    bool own_code; /* applied after `hide` */
    bool collapse_recursion;
    bool reverse;
} Selection;

/* The steps as far as `root`, which match frames as the input names them. The total stays, so
 * shares remain shares of the whole. The result may hold nothing, which is the caller's to judge.
 */
bool selection_filter(const Selection *selection, Input *input, GError **error);

/* The last two, which are about functions and so follow the projection. */
bool selection_reshape(const Selection *selection, Profile *profile, GError **error);

/* Sums the paths under `percent` of the total as NAME_NOT_LISTED. */
void selection_prune(Profile *profile, double percent);
