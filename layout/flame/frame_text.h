/* The ways to set a frame's name and figure. Each sets the frame's `place`, `label` and
 * `text_height`, or returns false and leaves it as it was. */
#pragma once

#include "layout/flame/flame_layout.h"

/* Whole, in at most `max_lines`. With `needs_figure` the figure may get a line of its own. */
bool text_set_level(const FlameLayout *layout, FlameFrame *frame, unsigned max_lines,
                    bool needs_figure);

/* Whole, in at most `max_height`. */
bool text_set_upright(const FlameLayout *layout, FlameFrame *frame, double max_height);

/* Whole, in one line at the frame's right, whatever stands there. */
bool text_set_beside(const FlameLayout *layout, FlameFrame *frame);

/* Without its middle, if enough is left to know it by. */
bool text_set_cut(const FlameLayout *layout, FlameFrame *frame, unsigned max_lines);

/* Gives a figure to each frame that has room for it and does not just repeat its caller's. */
void text_add_figures(const FlameLayout *layout);
