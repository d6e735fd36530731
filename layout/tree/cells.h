/* The numbers and the bars at the left of a tree. */
#pragma once

#include "layout/tree/layout.h"

/* Sets the layout's columns and scale for its rows. Returns where the last column ends. */
double tree_add_columns(TreeLayout *layout);

/* Self inside total or, in a comparison, what stayed and what changed. Adds to the legend. */
void tree_draw_bar(TreeLayout *layout, Plot *plot, Drawing *drawing, const TreeRow *row, double y);
