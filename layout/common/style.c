#include "layout/common/style.h"

#include <math.h>

const Size SIZES[] = {
    {"screen", 900, 900, .font_size = 9, .dpi = 96, .margin = 12},
    {"wiki", 675, 675, .font_size = 9, .dpi = 192, .margin = 12},
    {"column", 240, 240, .font_size = 7, .dpi = 300, .is_captioned = true},
    {"page", 504, 360, .font_size = 8, .dpi = 300, .is_captioned = true},
    {"slide", 960, 540, .font_size = 14, .dpi = 144, .margin = 30, .has_fixed_height = true},
    {"a4", 595.28, 841.89, .font_size = 8, .dpi = 300, .margin = 43.2, .has_fixed_height = true,
     .is_paginated = true},
    {"letter", 612, 792, .font_size = 8, .dpi = 300, .margin = 43.2, .has_fixed_height = true,
     .is_paginated = true},
    {0},
};

const Size *size_named(const char *name)
{
    for (const Size *size = SIZES; size->name; size++) {
        if (g_ascii_strcasecmp(size->name, name) == 0)
            return size;
    }
    return NULL;
}

double style_snap(const Style *style, double length)
{
    const double pixel = style_pixel(style);
    return fmax(round(length / pixel), 1) * pixel;
}

Style style_new(Size size, const Theme *theme, Measurer *measurer)
{
    /* On white paper a dark figure is a box, and text must not touch its edges. */
    if (size.margin == 0 && color_contrast(theme->background, 0xFFFFFF) > 2)
        size.margin = fmin(0.7 * size.font_size, fmin(size.width, size.height) / 12);
    Style style = {size, theme, measurer, .font_size = size.font_size};
    style.line = style_snap(&style, 1.32 * size.font_size);
    style.label_line = style_snap(&style, 1.12 * size.font_size);
    style.row = style_snap(&style, 1.5 * size.font_size);
    style.hairline = style_snap(&style, 0.065 * size.font_size);
    return style;
}
