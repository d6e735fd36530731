/* What a bar chart says in its heading and under it. */
#pragma once

#include "layout/bars/layout.h"

void bars_add_notes(const BarLayout *layout, Plot *plot);
