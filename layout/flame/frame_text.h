/* The ways to set a frame's name and figure. Each sets the frame's `place`, `label` and
 * `min_height`, or returns false and leaves those as they were. */
#pragma once

#include "layout/flame/flame_layout.h"

void text_clear(FlameFrame *frame);

/* Whole, in at most `max_lines` and `max_height`. With `needs_figure` the figure may get a further
 * line of its own. */
bool text_set_level(const FlameLayout *layout, FlameFrame *frame, unsigned max_lines,
                    double max_height, bool needs_figure);

/* Whole, in at most `max_height`. With `needs_figure` that stands level at the root's end. */
bool text_set_upright(const FlameLayout *layout, FlameFrame *frame, double max_height,
                      bool needs_figure);

/* Whole, in one line that has yet to find a place. */
bool text_set_outside(const FlameLayout *layout, FlameFrame *frame, bool is_needed);

/* Without its middle, if enough is left to know it by. */
bool text_set_cut(const FlameLayout *layout, FlameFrame *frame, unsigned max_lines);

/* Gives a figure to each frame that has room for it and does not just repeat its caller's. */
void text_add_figures(const FlameLayout *layout);
