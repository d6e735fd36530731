/* Rows that do not add up: the counters of `perf stat -I`, and readings. Each gets a small chart,
 * but readings of one kind share theirs. */
#pragma once

#include "layout/timeline/step_area.h"

/* `sides` (const Profile *) all have rows and times. Several are lines in the same charts. */
void counters_draw(const TimelineRequest *timeline, Plot *plot);

/* What the chart of that row shows. */
Rate counter_rate(const Profile *profile, size_t row);
