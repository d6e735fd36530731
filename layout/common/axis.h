/* Round numbers along an axis. */
#pragma once

#include "layout/common/draw.h"

/* The step (1, 2, 2.5 or 5 times a power of ten, in what `unit` is shown in) that divides `span`
 * into at most `most_steps`. */
double axis_step(double span, const char *unit, double most_steps);

/* "40k", "250 ms", "25%". */
NumberText axis_label(double value, const char *unit);

/* A rule across the top of `box` with ticks and numbers under it, from 0 to `span` of `unit`. It
 * takes axis_height(). With `is_above`, the rule is at the bottom and the numbers stand over it. */
void draw_axis(Drawing *drawing, const Style *style, Box box, double span, const char *unit,
               bool is_above);
double axis_height(const Style *style);
