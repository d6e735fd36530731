/* Turns the frames of a flame graph into rectangles, text and tooltips. */
#pragma once

#include "layout/flame/flame_layout.h"

/* Also adds to the legend and the notes what explains them. */
void paint_frames(const FlameLayout *layout, Drawing *drawing, Plot *plot);
