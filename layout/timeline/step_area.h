/* A time series as stacked steps, in a rate that people say. */
#pragma once

#include "analysis/time_series.h"
#include "layout/common/categories.h"
#include "layout/common/scale.h"

typedef struct {
    double factor;    /* from the weight of a second to what the axis shows */
    bool is_share;    /* the axis shows the shares of each step instead */
    const char *unit; /* of the axis */
    NumberText words; /* "CPUs busy", "events a second" */
} Rate;

/* For weights in `unit`, of which `metric` (or NULL) says what they count. */
Rate rate_of(const char *unit, const char *metric, bool is_held);

/* The height of the tallest step. */
double rate_peak(const Rate *rate, const TimeSeries *series);

/* From 0 to `peak`, standing on `bottom`. */
Scale rate_scale(const Rate *rate, double peak, const Style *style, double bottom, double length);

/* From the start of the earliest of `series` (TimeSeries *) to the end of the latest. */
Scale time_scale(const GPtrArray *series, double left, double right);

typedef struct {
    const Style *style;
    const Rate *rate;
    Scale across;
    Scale up;
    const Parts *parts;
} StepAxes;

void step_area_draw(Drawing *drawing, const StepAxes *axes, const TimeSeries *series);

/* Only the top of the steps, as a line. */
void step_line_draw(Drawing *drawing, const StepAxes *axes, const TimeSeries *series, Stroke stroke,
                    Color color);

/* The room above a chart for its title, which the chart's top number reaches into. */
double panel_title_height(const Style *style);
