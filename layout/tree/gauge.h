/* The bars of a tree: self inside total or, in a comparison, what stayed and what changed. */
#pragma once

#include "layout/common/coloring.h"
#include "layout/tree/sheet.h"

typedef struct {
    double left;
    double width;
    double span; /* the weight that fills the width */
    Coloring coloring;
} Gauge;

Gauge gauge_new(const Sheet *sheet, double left);

/* The scale, in the line of the heads, with its ends ruled from `top` to `bottom`. */
void gauge_draw_scale(const Gauge *gauge, const Sheet *sheet, Line heads, double top,
                      double bottom);
void gauge_draw(Gauge *gauge, const Sheet *sheet, Line line);

/* For the bars that were drawn. */
void gauge_add_legend(const Gauge *gauge, const Sheet *sheet, Plot *plot);
