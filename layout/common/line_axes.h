/* Two titled axes for lines. */
#pragma once

#include "layout/common/lines.h"

typedef struct {
    const char *across;
    const char *up; /* either may be empty */
} AxisTitles;

/* With their numbers and titles: the least height that is of use, and that of a chart which is
 * `width` wide and has at most `room`. */
double line_axes_min_height(const Style *style);
double line_axes_height(const ChartRequest *request, double width, double room);

/* Lays the scales out in so much from the origin. */
void line_axes_place(LineAxes *axes, AxisTitles titles, double width, double height);

/* All but the names of the lines. Sets the drawing's height. */
void line_axes_draw(Drawing *drawing, const LineAxes *axes, AxisTitles titles, const GArray *lines);

/* From 0 to a round number at or a little above `max`, and for `max` of 0 to 1. */
Scale scale_from_zero(double max, const char *unit);

/* What an axis of that metric (or NULL) is called: "latency", "throughput (MB/s)". The numbers say
 * the unit of a time or a size. */
NumberText axis_title(const char *metric, const char *unit);
