/* One call path as a line of frames that wraps. */
#pragma once

#include "layout/report/chapter.h"

/* Draws the frames that matter from the root to `end`, a node of `profile`, under what `drawing`
 * holds, with their share or change wherever that moves. Past `max_lines` it loses its middle. */
void call_path_draw(Drawing *drawing, const Chapter *chapter, const Profile *profile, NodeId end,
                    size_t max_lines);
