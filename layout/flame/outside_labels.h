/* Level names in the free space around the towers, each with a line to its frame. */
#pragma once

#include "layout/flame/flame_layout.h"

/* Sets `outside` in the frames whose place is LABEL_OUTSIDE, which all must have their levels. No
 * label touches a frame, another label or its line, and no line crosses a frame that has a label
 * inside. Returns how many found no place under `max_level`; their `is_placed` is false. */
unsigned outside_labels_place(const FlameLayout *layout, double max_level);

/* The level that the highest reaches. */
double outside_labels_top(const FlameLayout *layout);

/* Returns the name. */
ItemId outside_label_draw(const FlameLayout *layout, const FlameFrame *frame, Drawing *drawing);
