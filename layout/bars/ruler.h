/* Maps values to places across a column, on a linear or a logarithmic axis. */
#pragma once

#include "layout/common/draw.h"

typedef struct {
    double low;
    double high;
    const char *unit;
    bool is_log;
    bool is_signed; /* of changes, whose numbers carry their sign */
    bool is_whole;  /* of counts, which have no tick between two whole numbers */
    double left;
    double width;
} Ruler;

/* Starts at the round number at or under `least`, which is above 0. */
Ruler ruler_logarithmic(double least, double most, const char *unit);

/* Moves each end of a linear ruler out to a round number that it nearly reaches. */
void ruler_round_ends(Ruler *ruler, const Style *style);

/* A value beyond either end lies at that end. */
double ruler_x(const Ruler *ruler, double value);

/* The round numbers that have room, on the line that ends at `limit`. */
void ruler_draw_numbers(const Ruler *ruler, Drawing *drawing, const Style *style, Point limit);

void ruler_draw_grid(const Ruler *ruler, Drawing *drawing, const Style *style, double top,
                     double bottom);
