/* Which frames of a flame graph most deserve the height for a name. */
#pragma once

#include "layout/flame/flame_layout.h"

/* A reason to name a frame. One frame may have several. */
typedef struct {
    FrameId frame;
    double score;
    unsigned max_lines;
    bool is_for_branch;     /* the reason lapses once any frame of the branch has a name */
    bool may_stand_outside; /* the name is worth the attention that it gets there */
    bool is_needed;         /* the reader must learn this, even from an upright name */
    bool needs_figure;
    bool is_filler; /* there is no reason but that the height is there */
} Candidate;

/* Candidate, the highest score first. The frames must have their roles. */
GArray *rank_frames(const FlameLayout *layout);
