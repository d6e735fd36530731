/* Running text. */
#pragma once

#include "layout/common/draw.h"

/* The lines (char *) of `text` in `width`, broken at spaces, and inside a word only where it is
 * longer than a line. If there are more than `most_lines`, the last ends in an ellipsis. */
GPtrArray *paragraph_wrap(const Style *style, Pen pen, const char *text, double width,
                          size_t most_lines);

/* Draws the lines down from the top of `box`, as many as its height takes but at least one. Returns
 * the height used. */
double draw_paragraph(Drawing *drawing, const Style *style, Box box, Pen pen, const char *text);

double paragraph_line_height(const Style *style, Pen pen);
