/* The part that each function plays in some inputs: how much lies under it, and how well its name
 * would tell a reader what that work is. */
#pragma once

#include "model/profile.h"

/* One of the inputs between which categories are shared. */
typedef struct {
    const Profile *profile;
    /* For each node, whether its function's weight is counted there: at the outermost call, or at
     * the leaf if the stacks are reversed. */
    bool *is_counted;
    double scale; /* from a weight to its part of the mean share; 0 for an empty input */
} WeighedInput;

/* Shares run from 0 to 1, and are means over the inputs. */
typedef struct {
    double share; /* with its callees */
    double self;
    double excess;  /* by how much `share` passes half of an input */
    double fitness; /* of its name: 1 for the program's own work, down to 0 for start-up code */
    bool is_helper; /* it serves many callers, as `malloc` does, and they say more */
    bool repeats_caller; /* its callers have the same weight, under names that are no worse */
} FunctionPart;

typedef struct {
    WeighedInput *inputs;
    size_t count;
    const Symbols *symbols;
    FunctionPart *of_symbol;
} FunctionParts;

/* The profiles share their symbols, and each has the same say, whatever its total. */
FunctionParts *function_parts_new(const Profile *const *profiles, size_t count);
void function_parts_free(FunctionParts *parts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FunctionParts, function_parts_free)
