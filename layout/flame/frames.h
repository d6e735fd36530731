/* Paints the cells of a flame graph, with their text, tooltips, legend and notes. */
#pragma once

#include "layout/flame/stage.h"

void frames_draw(const Stage *stage, Drawing *drawing, Plot *plot);
