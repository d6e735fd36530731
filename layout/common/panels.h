/* A chart for a whole input: panels on one scale for several inputs, and for a comparison the
 * list of paths that are gone. */
#pragma once

#include "layout/chart.h"

/* The least height in which panels_draw() can work. */
double panels_min_height(const Chart *chart, const ChartRequest *request);

/* `request.labeler` may be NULL, unless other charts must agree with this one on their labels. */
Plot *panels_draw(const Chart *chart, ChartRequest request);
