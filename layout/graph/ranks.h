/* Puts boxes in ranks, so that every edge's upper end is in an earlier one than its lower. */
#pragma once

#include "layout/graph/layout.h"

/* Which boxes get the room when a rank cannot hold all that are ready for it. */
typedef enum {
    RANKS_LOW,   /* those with most under them */
    RANKS_CLOSE, /* those that would leave the most edges waiting */
} RankAim;

/* Also sets the ranks' heights and least gaps, and counts the segments. No rank needs more than
 * `width`, with the edges that pass it; returns false if that cannot be done, or plainly not in
 * `height`. There must be no cycle. */
bool ranks_assign(GraphLayout *layout, double width, double height, RankAim aim);

/* Gives each edge a node in every rank that it passes, lists each rank's nodes and segments, and
 * marks the heaviest path. */
void segments_make(GraphLayout *layout);
