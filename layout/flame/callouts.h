/* The name and share of each highlighted function, in free space, with a line to its widest frame.
 */
#pragma once

#include "layout/flame/stage.h"

/* In rows. */
#define CALLOUT_ROWS 1.05

/* Levels count rows from the root, as in stage_y(). */
typedef struct {
    const char *name;
    const char *figures;
    double width;

    double left;
    double level; /* of the text's edge that is nearer the root */
    bool has_leader;
    double leader_x;
    double leader_level; /* where the line leaves the frame */
} Callout;

/* Callout for the `count` heaviest matches. None touches a frame, another, or another's line, and
 * each adds at most CALLOUT_ROWS to the height. */
GArray *callouts_place(const Stage *stage, size_t count);

/* The level that the highest reaches. */
double callouts_top(const GArray *callouts);

void callouts_draw(const Stage *stage, const GArray *callouts, Drawing *drawing);
