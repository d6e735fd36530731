/* A chart for a whole subject: panels on one scale for several inputs, and for a comparison the
 * list of paths that are gone. */
#pragma once

#include "layout/chart.h"

/* The least height in which body_draw() can work. */
double body_least_height(const Chart *chart, const ChartRequest *request);

/* `request.labeler` may be NULL, unless other charts must agree with this one on their labels. */
Plot *body_draw(const Chart *chart, ChartRequest request);
