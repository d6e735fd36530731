/* A flame chart: a panel for each busy thread, on one axis of seconds. */
#pragma once

#include "layout/flame/flame_layout.h"

bool over_time_check(const ChartInput *input, const ChartOptions *options, GError **error);

/* Adds one part to `plot`. The layout's frames are those of each panel in turn. */
void over_time_draw(FlameLayout *layout, Plot *plot);
