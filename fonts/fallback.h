/* Shapes with Pango the text that one face and a table of advances cannot: other scripts,
 * combining marks, characters that the face lacks. Creating one opens the system's fonts. */
#pragma once

#include "fonts/glyph.h"
#include "fonts/measure.h"

#include <glib.h>

typedef struct Fallback Fallback;

typedef struct {
    GArray *glyphs; /* Glyph; the face is NULL for a character that no font has */
    double width;
    gunichar missing; /* the first character that no font has, or 0 */
} ShapedText;

Fallback *fallback_new(const char *family);
void fallback_free(Fallback *fallback);

/* Each text is shaped once, and the result lives as long as `fallback`. */
const ShapedText *fallback_shape(Fallback *fallback, const char *text, Face face);

/* "Thai script", or "a symbol" for what belongs to none. */
char *fallback_script_name(gunichar character);
