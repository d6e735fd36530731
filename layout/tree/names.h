/* The text of a tree's rows: the callers that share a row, its name, and what is summed on it. */
#pragma once

#include "layout/tree/sheet.h"

/* From `left` to the figure's right edge. Also adds the row's tooltip. */
void names_draw(const Sheet *sheet, Line line, double left);

/* For the top of a continued part: all the callers of `line.row`. */
void names_draw_path(const Sheet *sheet, Line line, double left);
