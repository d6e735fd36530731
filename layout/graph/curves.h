/* How far down each rank stands, and the curve of each arrow. */
#pragma once

#include "layout/graph/diagram.h"

/* Widens the gaps, above all where arrows run far across, but not past `height` in all. With
 * `fills` they take more, and the picture stands in the middle of that height. */
void curves_assign(Diagram *diagram, double height, bool fills);

/* The steps (PathStep) of an arrow's line, from the top down. It stops short for the head. */
GArray *curves_trace(const Diagram *diagram, const Arrow *arrow);

/* The point of an arrow's head. */
Point curves_tip(const Diagram *diagram, const Arrow *arrow);

/* The point at `part`, from 0 to 1, of the line or curve `step` that starts at `from`. */
Point curves_point(Point from, const PathStep *step, double part);
