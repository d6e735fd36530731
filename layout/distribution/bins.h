/* Distributions as histograms: steps over bins that all lines share, and that are equally wide on
 * the page, so that area is share. */
#pragma once

#include "layout/distribution/percentile_lines.h"

/* Whether the lines are histograms with only buckets such as [4, 8), which need a log axis. */
bool buckets_double(const GArray *lines);

/* Gives each line the percentage of its values in each bin of `across`, and for runs a band. The
 * bins are the input's own buckets where those are regular. Returns the highest percentage. */
double lines_count_in_bins(const GArray *lines, const Scale *across, Plot *plot);
