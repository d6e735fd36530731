/* The paint of each frame under --color-by, and the legend that explains it. */
#pragma once

#include "layout/chart.h"

typedef struct {
    const Theme *theme;
    ColorBy color_by;
    const char *modules[SERIES_COUNT]; /* the heaviest, each at the index of its colour */
    bool is_muted;                     /* something else is highlighted */

    bool kind_is_used[KIND_COUNT];
    bool module_is_used[SERIES_COUNT + 1]; /* the last stands for all others */
} Coloring;

/* A colour means the same in every panel of a figure. */
Coloring coloring_new(const ChartRequest *request);

/* Also remembers that the legend has to explain it. */
Paint coloring_paint(Coloring *coloring, const Symbol *symbol);

void coloring_add_legend(const Coloring *coloring, Plot *plot);
