/* The name and figures of each highlighted function, or else of a comparison's first cause, in free
 * space, with a line to its frame. */
#pragma once

#include "layout/flame/flame_layout.h"

typedef struct {
    const char *name;
    const char *figures;
    Color color;
    bool is_stacked; /* the figures are under the name, not after it */
    double width;
    double height;
    FrameId frame; /* or NO_FRAME */

    double left;
    double level; /* of the text's edge that is nearer the root */
    bool has_leader;
    double leader_x;
    double leader_level; /* where the line leaves the frame */
} Callout;

/* Callout for the cause or the `match_count` heaviest matches. None touches a frame, a label,
 * another callout or another's line. */
GArray *callouts_place(const FlameLayout *layout, size_t match_count);

/* The level that the highest reaches. */
double callouts_top(const GArray *callouts);

void callouts_draw(const FlameLayout *layout, const GArray *callouts, Drawing *drawing);
