/* Who calls a function, and whom it calls. */
#pragma once

#include "model/profile.h"

typedef enum {
    SIDE_CALLERS,
    SIDE_CALLEES,
} CallSide;

typedef struct {
    SymbolId symbol;
    double weight; /* of the stacks that hold the call, each counted once */
} Neighbour;

/* An array of Neighbour, heaviest first, then by name. */
GArray *neighbours_of(const Profile *profile, SymbolId function, CallSide side);
