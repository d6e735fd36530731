/* Paints the boxes and edges of a finished layout. */
#pragma once

#include "layout/graph/layout.h"

/* Adds the legend to `plot`. */
void picture_draw(const GraphLayout *layout, const ChartRequest *request, Drawing *drawing,
                  Plot *plot);
