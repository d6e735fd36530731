/* Many stacked bars, upright and side by side, as for a history of commits. */
#pragma once

#include "layout/breakdown/bar_data.h"

void history_draw(const StackedBars *bars, const ChartRequest *request, Drawing *drawing,
                  Plot *plot);
