/* Gives each frame of a flame graph its label, its height and its level. */
#pragma once

#include "layout/flame/flame_layout.h"

/* Rows are equal where that names all that matters, or where the user asks for it. Otherwise the
 * frames most worth naming get the height for their whole names, and the rest are thin stripes.
 * With `fills`, rows grow to use spare height. Returns the highest level, at most `max_height`. */
double heights_assign(FlameLayout *layout, double max_height, bool fills);
