/* The size of a figure and of its type, and the measures that follow from them. */
#pragma once

#include "layout/common/theme.h"

#define POINTS_PER_PIXEL 0.75

typedef struct {
    const char *name;
    double width;  /* points, margins included */
    double height; /* the most, unless it is fixed */
    double font_size;
    double dpi;
    double margin;
    bool has_fixed_height;
    bool is_paginated; /* long charts go on to further pages */
    bool is_captioned; /* it has no title of its own */
} Size;

/* Ends with a NULL name. The first is the default. */
extern const Size SIZES[];

/* NULL if there is none of that name. */
const Size *size_named(const char *name);

typedef struct {
    Size size;
    const Theme *theme;
    Measurer *measurer;
    double font_size;  /* the size of all text but titles; nothing is smaller */
    double line;       /* from one line of running text to the next */
    double label_line; /* the same within a wrapped name, whose lines sit closer */
    double row;        /* of a frame or a table's row */
    double hairline;   /* a gap or a rule */
} Style;

Style style_new(Size size, const Theme *theme, Measurer *measurer);

/* The nearest whole number of the size's pixels, so that equal rows stay equal in a PNG. */
double style_snap(const Style *style, double length);

/* In points. style_snap() gives no less. */
static inline double style_pixel(const Style *style)
{
    return 72 / style->size.dpi;
}
