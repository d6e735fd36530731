/* A distribution as a line through its percentiles: its tail, or its CDF. Here and in the other
 * files of this chart, the source of a line is a NamedSeries. */
#pragma once

#include "analysis/distributions.h"
#include "layout/common/lines.h"

static inline const Series *series_of_line(const SeriesLine *line)
{
    return ((const NamedSeries *)line->source)->series;
}

/* The highest percentile that so many values tell from their maximum: 99 for 100 of them. */
static inline double highest_percentile(double count)
{
    return 100 - 100 / CLAMP(count, 2, 1e12);
}

/* As far as the count of any line supports. */
Scale tail_scale(const GArray *lines);

/* Gives the line its points, and for runs a band from the least to the greatest of their values at
 * each percentile. A percentile in an overflow has no point. */
void line_follow_percentiles(SeriesLine *line, const LineAxes *axes);
