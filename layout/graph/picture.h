/* Paints the boxes and arrows of a finished layout. */
#pragma once

#include "layout/graph/diagram.h"

/* Adds the legend to `plot`. */
void picture_draw(const Diagram *diagram, const ChartRequest *request, Drawing *drawing,
                  Plot *plot);
