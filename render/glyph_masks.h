/* Evenly spaced text on pixels. Cairo 1.16 puts each glyph on a whole pixel, which shows in small
 * type, and filling every outline is slow. So each glyph is filled once for each quarter pixel. */
#pragma once

#include "render/glyph_run.h"

/* A context that serves only to get the unhinted outlines of glyphs. */
cairo_t *outliner_new(void);

typedef struct GlyphMasks GlyphMasks;

GlyphMasks *glyph_masks_new(void);
void glyph_masks_free(GlyphMasks *masks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GlyphMasks, glyph_masks_free)

/* Paints `glyphs` (of Glyph) in the context's colour. `run` is in pixels. */
void glyph_masks_paint(GlyphMasks *masks, cairo_t *cairo, const GArray *glyphs, GlyphRun run);
