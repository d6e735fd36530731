/* The right part of a tree: connectors, and each row's name with the callers that share the row. */
#pragma once

#include "layout/tree/layout.h"

/* How many forks on one path a figure of this width can always indent. */
size_t tree_max_forks(const ChartRequest *request);

/* Sets the layout's indents from `left` on, and gives each row the height that its name needs. */
void tree_place_names(TreeLayout *layout, double left);

/* `y` is the middle of the row's first line. Also adds the row's tooltips. */
void tree_draw_name(const TreeLayout *layout, Drawing *drawing, const TreeRow *row, double y);

/* The head of the names. */
void tree_draw_name_head(const TreeLayout *layout, Drawing *drawing, double y);

/* For the top of a continued page: all the callers of `row`. */
void tree_draw_path(const TreeLayout *layout, Drawing *drawing, const TreeRow *row, double y);

/* For the rows from `first` up to `end`, which start at `top`. */
void tree_draw_connectors(const TreeLayout *layout, Plot *plot, Drawing *drawing, size_t first,
                          size_t end, double top);
