/* How far down each rank stands, and the curve of each edge. */
#pragma once

#include "layout/graph/layout.h"

/* Widens the gaps, above all where edges run far across, but not past `height` in all. With
 * `fills` they take more, and the picture stands in the middle of that height. */
void curves_assign(GraphLayout *layout, double height, bool fills);

/* The steps (PathStep) of an edge's line, from the top down. It stops short for the head. */
GArray *curves_trace(const GraphLayout *layout, const GraphEdge *edge);

/* The point of an edge's head. */
Point curves_tip(const GraphLayout *layout, const GraphEdge *edge);

/* The point at `part`, from 0 to 1, of the line or curve `step` that starts at `from`. */
Point curves_point(Point from, const PathStep *step, double part);
