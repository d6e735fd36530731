/* Categories stacked along time: a panel for each input on one axis, with its lanes under it. */
#pragma once

#include "layout/timeline/step_area.h"

void category_panels_draw(const TimelineRequest *timeline, Plot *plot);

/* What the height of its panels shows. */
Rate category_rate(const Profile *profile, const ChartOptions *options);
