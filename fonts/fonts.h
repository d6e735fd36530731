/* Faces, and text turned into their glyphs. */
#pragma once

#include "fonts/glyph.h"
#include "fonts/measure.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Fonts Fonts;

/* Keeps the user's language from choosing fallback faces. To be called before any thread starts. */
void fonts_ignore_locale(void);

/* `family` may be NULL for the default. Returns NULL if it is not installed. */
Fonts *fonts_new(const char *family);
void fonts_free(Fonts *fonts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fonts, fonts_free)

Measurer *fonts_measurer(Fonts *fonts);
const char *fonts_family(const Fonts *fonts);

/* An array of Glyph, valid until the next call on `fonts`. */
const GArray *fonts_shape(Fonts *fonts, const char *text, Face face);

/* A warning that names the script of a character which fonts_shape() has met and no font has, or
 * NULL. */
char *fonts_missing_warning(const Fonts *fonts);
