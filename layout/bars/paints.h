/* The paint of each mark, and the legend that explains it. */
#pragma once

#include "layout/bars/board.h"

typedef enum {
    PART_OWN,          /* a row's value, or a function's self weight */
    PART_WITH_CALLEES, /* a function's total */
} Part;

/* A NULL entry gets the paint that the legend shows. */
Paint paint_of_value(const Board *board, const Entry *entry, size_t series, Part part);
Paint paint_of_change(const Board *board, const Entry *entry, double change, Part part);
Color paint_of_range(const Board *board, const Entry *entry);

void paints_add_legend(const Board *board, Plot *plot);
