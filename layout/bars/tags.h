/* The tag of an entry is its name as it is set: measured, fitted and drawn here. */
#pragma once

#include "layout/bars/board.h"

/* The width that would show every name in full; of a wait site, the longer of its two lines. */
double tags_widest(const Board *board);

/* How much of `width` the names use once they are fitted to it, each on one line. */
double tags_widest_within(const Board *board, double width);

/* `y` is the middle of the name. Returns the label for the entry's tooltip, or NO_ITEM. */
ItemId tags_draw(const Board *board, Drawing *drawing, const Entry *entry, double y);

/* "239 others" */
void tags_draw_rest(const Board *board, Drawing *drawing, double y);
