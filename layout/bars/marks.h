/* The bars, dots and lines of a bar chart, with their scales, colours and legend. */
#pragma once

#include "layout/bars/layout.h"

#define DOT_RADIUS 0.3 /* in ems */

/* Sets the layout's marks, and the ends of its scales, for the visible rows. */
void bars_choose_scales(BarLayout *layout);

/* Whether a change gets a colour. Where causes are ranked, only they do. */
static inline bool bars_colors_change(const Ranking *ranking, const RankedRow *row, Change change)
{
    return ranking_has_causes(ranking) ? row->cause != NULL : change.stands_out;
}

/* Within the height of `band`. Adds the row's tooltips, of which `label` names the first, and
 * explains each kind of mark in the legend or the notes. */
void bars_draw_marks(const BarLayout *layout, Plot *plot, Drawing *drawing, const RankedRow *row,
                     Box band, ItemId label);
