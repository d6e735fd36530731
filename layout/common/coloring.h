/* The paint of each frame under --color-by, and the legend that explains it. */
#pragma once

#include "layout/common/categories.h"

typedef struct {
    const Theme *theme;
    ColorBy color_by;
    const char *modules[SERIES_COUNT]; /* the heaviest, each at the index of its colour */
    bool is_muted;                     /* something else is highlighted */

    bool kind_is_used[KIND_COUNT];
    bool module_is_used[SERIES_COUNT + 1]; /* the last stands for all others */

    /* Under --color-by category; else NULL. */
    Groups *categories;
    SymbolId *category_of_node;
    Palette parts;
    CategoryWeights in_legend; /* above 0 for those that it lists */
} Coloring;

/* A colour means the same in every panel of a figure. */
Coloring coloring_new(const ChartRequest *request);

/* From now on nodes are those of `profile`, which has the symbols of the request's. */
void coloring_use_nodes_of(Coloring *coloring, const Profile *profile);

void coloring_clear(Coloring *coloring);

/* Also remembers that the legend has to explain the paint. A wait has the paint of its kind,
 * whatever else the colours go by. */
Paint coloring_paint(Coloring *coloring, const Symbol *symbol, NodeId node);

void coloring_add_legend(const Coloring *coloring, Plot *plot);
