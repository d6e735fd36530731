/* When weight that is left out or in doubt deserves a warning. */
#pragma once

#include "model/input.h"

/* The kind of a note that speaks of `part` of the weight, out of `whole`. */
static inline NoteKind note_kind_of_doubt(double part, double whole)
{
    const double tolerated_share = 0.05;
    return part > tolerated_share * whole ? NOTE_DAMAGE : NOTE_LIMIT;
}
