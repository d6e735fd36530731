/* What each frame of a flame graph is to a reader, whatever room there turns out to be. */
#pragma once

#include "layout/flame/flame_layout.h"

/* A callee starts a branch if it has less than these parts of its caller, or of its branch. */
#define FORK_RATIO 0.85
#define BRANCH_RATIO 0.7

/* Sets `branch`, `role` and `is_emphasized` in all frames. */
void roles_assign(const FlameLayout *layout);

/* Its share of all that is drawn, in percent, where `width` is a frame's or a part of that. */
static inline double flame_share(const FlameLayout *layout, double width)
{
    return 100 * width / layout->drawn_width;
}
