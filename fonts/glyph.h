/* A glyph in its place, as shaping gives it and painting takes it. */
#pragma once

#include <cairo.h>

typedef struct {
    cairo_font_face_t *face;
    unsigned long index;
    double x; /* in ems, from the start of the baseline */
    double y;
} Glyph;

/* No hinting, so that glyphs keep the measured advances. */
cairo_font_options_t *glyph_options_new(void);
