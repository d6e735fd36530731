#include "layout/style.h"

#include <math.h>

const Size SIZES[] = {
    {"screen", 900, 900, .type = 9, .dpi = 96, .margin = 12},
    {"wiki", 675, 675, .type = 9, .dpi = 192, .margin = 12},
    {"column", 240, 240, .type = 7, .dpi = 300, .is_captioned = true, .is_compacted = true},
    {"page", 504, 360, .type = 8, .dpi = 300, .is_captioned = true},
    {"slide", 960, 540, .type = 14, .dpi = 144, .margin = 30, .has_fixed_height = true},
    {"a4", 595.28, 841.89, .type = 8, .dpi = 300, .margin = 43.2, .has_fixed_height = true,
     .is_sheet = true},
    {"letter", 612, 792, .type = 8, .dpi = 300, .margin = 43.2, .has_fixed_height = true,
     .is_sheet = true},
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
    const double pixel = 72 / style->size.dpi;
    return fmax(round(length / pixel), 1) * pixel;
}

Style style_new(Size size, const Theme *theme, Measurer *measurer)
{
    /* On white paper a dark figure is a box, and text must not touch its edges. */
    if (size.margin == 0 && color_contrast(theme->background, 0xFFFFFF) > 2)
        size.margin = fmin(0.7 * size.type, fmin(size.width, size.height) / 12);
    Style style = {size, theme, measurer, .type = size.type};
    style.line = style_snap(&style, 1.32 * size.type);
    style.row = style_snap(&style, 1.5 * size.type);
    style.hairline = style_snap(&style, 0.06 * size.type);
    return style;
}
