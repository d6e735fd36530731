/* A time series as stacked steps, in a rate that people say. */
#pragma once

#include "analysis/time/time_series.h"
#include "layout/common/categories.h"
#include "layout/common/scale.h"

#define NOTE_THINNED                                                                               \
    "Steps are estimated from a thinned set of samples; --time shows a part exactly."

typedef struct {
    const ChartRequest *request;
    const GPtrArray *sides; /* const Profile * */
    double step;
    double end; /* of the axis of time, as --axis-max gives it; or 0 */
} TimelineRequest;

typedef struct {
    double factor;    /* from the weight of a second to what the axis shows */
    bool is_share;    /* the axis shows the shares of each step instead */
    const char *unit; /* of the axis */
    NumberText words; /* "CPUs busy", "events a second" */
} Rate;

Rate rate_of(Metric metric, bool is_held);

/* --axis-max in the rate's unit; 0 if there is none, or it is in a unit of something else. */
double rate_limit(const Rate *rate, const ChartOptions *options);

/* The height of the tallest step. */
double rate_peak(const Rate *rate, const TimeSeries *series);

/* From 0 to `peak` or to the rate's limit, standing on `bottom`. */
Scale rate_scale(const Rate *rate, double peak, const ChartRequest *request, double bottom,
                 double length);

/* Says so if that limit is lower. */
void note_cut_peak(const Scale *up, double peak, Plot *plot);

/* For what lies between `from` and `to`. */
Scale time_scale(const TimelineRequest *timeline, double from, double to, double left,
                 double right);

typedef struct {
    const Style *style;
    const Rate *rate;
    Scale across;
    Scale up;
    const Palette *parts;
    bool omits_outline; /* which a grey theme also draws where there is no weight */
} StepAxes;

void step_area_draw(Drawing *drawing, const StepAxes *axes, const TimeSeries *series);

/* The room above a chart for its title, which the chart's top number reaches into. */
double panel_title_height(const Style *style);
