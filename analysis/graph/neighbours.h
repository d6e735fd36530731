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
    double count;  /* of the calls; 0 if the input does not count them */
} Neighbour;

/* An array of Neighbour, heaviest first, then by name. Calls that the input states are exact. */
GArray *neighbours_of(const Profile *profile, SymbolId function, CallSide side);
