/* Where the glyphs of a line of text go. */
#pragma once

#include "fonts/fonts.h"
#include "layout/scene.h"

#include <math.h>

typedef struct {
    Point origin;
    double size;
    bool is_upright;
} GlyphRun;

static inline Point glyph_position(GlyphRun run, const Glyph *glyph)
{
    const double along = glyph->x * run.size;
    const double down = glyph->y * run.size;
    return run.is_upright ? (Point){run.origin.x + down, run.origin.y - along}
                          : (Point){run.origin.x + along, run.origin.y + down};
}

/* An edge at 10.5 pixels may be 10.4999… to one rectangle and 10.5000… to its neighbour, and must
 * be 11 to both. */
static inline double nearest_pixel(double position)
{
    return floor(position + 0.501);
}

static inline void set_font_options(cairo_t *cairo)
{
    cairo_font_options_t *options = glyph_options_new();
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
}

static inline void set_font_matrix(cairo_t *cairo, double size, bool is_upright)
{
    const cairo_matrix_t level = {.xx = size, .yy = size};
    const cairo_matrix_t upright = {.yx = -size, .xy = size};
    cairo_set_font_matrix(cairo, is_upright ? &upright : &level);
}
