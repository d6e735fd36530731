/* The one painter of scenes, for every kind of Cairo surface. */
#pragma once

#include "render/glyph_masks.h"
#include "render/render.h"

typedef struct {
    cairo_t *cairo;
    Fonts *fonts; /* NULL leaves the text out */

    /* For a surface of pixels; else 0 and NULL. */
    double pixels_per_point;
    GlyphMasks *masks;
} Painter;

void paint_page(const Painter *painter, const Scene *scene, const Drawing *page);

/* A cairo_write_func_t whose closure is a GString. */
cairo_status_t write_to_string(void *string, const unsigned char *bytes, unsigned int length);

/* Finishes and destroys a context and its surface. Returns NULL, or what went wrong with either. */
const char *finish_painting(cairo_t *cairo);
