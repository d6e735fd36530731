/* Names lines where they run, so that a reader needs no legend. */
#pragma once

#include "layout/common/lines.h"

/* Shortened as a function's name if it is one. Its text is NULL if nothing fits. */
Label line_label(const ChartRequest *request, const SeriesLine *line, double width,
                 unsigned max_lines);

/* Gives the lines labels for a margin at their right ends, which is `height` high, and returns its
 * width. That is 0 where figures share a legend or the names have no room; then the plot gets a
 * legend instead. */
double lines_fit_names(const GArray *lines, const ChartRequest *request, double height, Plot *plot);

/* Draws those labels. A line that ends early is named beside it if there is room, and else gets a
 * leader. */
void lines_name_at_ends(Drawing *drawing, const LineAxes *axes, const GArray *lines);

/* Names each line that somewhere runs alone, in the free space there. */
void lines_name_beside(Drawing *drawing, const LineAxes *axes, const GArray *lines);
