/* Which frames of a flame graph most deserve the height for a name. */
#pragma once

#include "layout/flame/flame_layout.h"

/* A reason to name a frame. One frame may have several. */
typedef struct {
    FrameId frame;
    double score;
    unsigned max_lines;
    /* The first frame of its branch, if the reason lapses once any frame there has a name; else
     * NO_FRAME. A branch is a run of frames of about one width, from one fork to the next. */
    FrameId branch;
    bool may_stand_beside; /* the name is worth the attention that it gets outside its frame */
    bool is_needed;        /* the reader must learn this, even from an upright name */
    bool is_hot;           /* the frame's figure is part of the reason */
} Candidate;

/* Candidate, the highest score first. Sets `branches`, by FrameId, to each frame's branch. */
GArray *rank_frames(const FlameLayout *layout, FrameId *branches);
