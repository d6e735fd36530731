/* Paints scenes with Cairo, for PDF and PNG. */
#pragma once

#include "render/glyph_masks.h"
#include "render/render.h"

typedef struct {
    cairo_t *cairo;
    Fonts *fonts;

    /* For a surface of pixels; else 0 and NULL. */
    double pixels_per_point;
    GlyphMasks *masks;
} Painter;

void paint_page(const Painter *painter, const Scene *scene, const Drawing *page);

/* Whether an item is a rectangle that can be filled together with the one before it. */
bool continues_fill(const Drawing *page, ItemId id);

typedef struct {
    int count;
    double lengths[4]; /* drawn and left out, in turns */
} DashPattern;

DashPattern dash_pattern(Stroke stroke);

/* Finishes and destroys a context and its surface. Returns NULL, or what went wrong with either. */
const char *finish_painting(cairo_t *cairo);
