/* The boxes and arrows of a call graph. */
#pragma once

#include "layout/graph/cycles.h"
#include "layout/graph/diagram.h"

/* Functions that only pass weight on from one to the next are piled in one box, of up to
 * `most_rows` rows. An arrow at the top of a pile is its first row's, and one at the bottom its
 * last row's. */
void boxes_make(Diagram *diagram, const Ends *ends, size_t most_rows);
