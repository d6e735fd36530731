/* Keeps every tower of a flame graph within the height. A tower is the frames from the root to one
 * that has no callee, and a frame with no label counts as a stripe. */
#pragma once

#include "layout/flame/flame_layout.h"

typedef struct Towers Towers;

Towers *towers_new(const FlameLayout *layout, double max_height);
void towers_free(Towers *towers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Towers, towers_free)

/* What a frame takes of the height of its towers. A label outside needs room above them. */
static inline double frame_claim(const FlameLayout *layout, const FlameFrame *frame)
{
    const bool needs_room = frame->place == LABEL_OUTSIDE && frame->outside.is_needed;
    return frame->min_height + (needs_room ? 1.5 * layout->style->line : 0);
}

/* The most that a stripe can grow to. */
double towers_spare_height(const Towers *towers, FrameId id);

/* Counts a stripe as a frame of that height from now on. */
void towers_settle(Towers *towers, FrameId id, double height);

/* Sets the level and the height of every frame from the labels as they now are. */
void towers_stack(Towers *towers);

/* Towers with nothing to read in them must not make a figure much taller than its labels do. */
static inline double max_useful_height(const Style *style, double labelled_height)
{
    return 1.3 * labelled_height + 2 * style->row;
}
