/* Draws bars, dots and ranges, with their tooltips. */
#pragma once

#include "layout/bars/board.h"

/* `band` is the height that the marks of an entry have, across the board. */
void marks_draw(const Board *board, Drawing *drawing, const Entry *entry, Box band, ItemId label);
