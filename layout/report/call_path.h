/* One call path as a line of frames that wraps. */
#pragma once

#include "layout/report/chapter.h"

/* Draws the frames from the root to `end` under what `drawing` holds, with their share or change
 * wherever that moves. A path that would take more than `most_lines` loses its middle. */
void call_path_draw(Drawing *drawing, const Chapter *chapter, NodeId end, size_t most_lines);
