/* The call paths of a baseline that are gone, which a chart of the new profile cannot show. */
#pragma once

#include "layout/chart.h"

/* A list of the heaviest that stand out from noise, which fits in `height`. Its own height includes
 * the space above it, and is 0 if nothing worth a line is gone. */
Drawing *gone_draw(const ChartRequest *request, double height);

/* Warns where paths are gone at a frame with no symbol, which need not mean that code changed. */
void gone_add_note(const Comparison *comparison, Plot *plot);
