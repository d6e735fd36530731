/* The boxes and arrows of a call graph. */
#pragma once

#include "layout/graph/diagram.h"

/* Functions that only pass weight on from one to the next share a box, with up to `most_rows` rows.
 * Arrows point down; in a reversed profile, up. */
void boxes_make(Diagram *diagram, size_t most_rows);

/* Widens the boxes whose top or bottom is too short for its arrows, and sets their room. */
void boxes_make_room(Diagram *diagram);
