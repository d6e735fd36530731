/* What a flame graph hides by its nature: a function that is called from many places. */
#pragma once

#include "layout/flame/flame_layout.h"

/* Gives the sum of one that is hot in its own code, and of one that leads several towers. */
void note_scattered_functions(const FlameLayout *layout, Plot *plot);
