/* Rows that do not add up, such as the counters of `perf stat -I`: a small chart for each. */
#pragma once

#include "layout/chart.h"

/* `sides` (const Profile *) all have rows and times. Several are lines in the same charts. */
void counters_draw(const ChartRequest *request, const GPtrArray *sides, double step, Plot *plot);
