/* Puts boxes in ranks, so that every arrow's upper end is in an earlier one than its lower. */
#pragma once

#include "layout/graph/diagram.h"

/* Which boxes get the room when a rank cannot hold all that are ready for it. */
typedef enum {
    RANKS_LOW,   /* those with most under them */
    RANKS_CLOSE, /* those that would leave the most arrows waiting */
} RankAim;

/* Also sets the ranks' heights and least gaps, and counts the legs. No rank needs more than
 * `width`, with the arrows that pass it; returns false if that cannot be done, or plainly not in
 * `height`. There must be no cycle. */
bool ranks_assign(Diagram *diagram, double width, double height, RankAim aim);
