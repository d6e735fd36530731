/* Grants labels to a flame graph's frames, in the order of their reasons, while the height lasts.
 */
#pragma once

#include "layout/flame/flame_layout.h"

/* Sets every frame's label, height and level; a frame with no label is a stripe. `candidates` are
 * those of rank_frames(). */
void naming_plan(FlameLayout *layout, const GArray *candidates, double max_height);

/* Whether the labels that the frames now have tell all that the reader must learn. */
bool naming_is_complete(const FlameLayout *layout, const GArray *candidates);
