#include "fonts/fonts.h"

#include "fonts/face_file.h"
#include "fonts/fallback.h"

#include <cairo-ft.h>
#include FT_ADVANCES_H

/* Below this lie the alphabets and the signs that need no shaping: see needs_no_shaping(). */
enum { DIRECT_CHARACTERS = 0x2300 };

typedef struct {
    uint32_t index; /* 0 if the face lacks the character, or it has to be shaped */
    float advance;
    bool is_looked_up;
} DirectGlyph;

typedef struct {
    FaceFile file;
    cairo_font_face_t *face;
    cairo_scaled_font_t *scaled; /* only to reach the FreeType face */
    DirectGlyph glyphs[DIRECT_CHARACTERS];
} OpenFace;

struct Fonts {
    Measurer measurer;
    OpenFace faces[FACE_COUNT];
    Fallback *fallback; /* NULL until it is needed */
    GArray *glyphs;
};

void fonts_ignore_locale(void)
{
    g_setenv("PANGO_LANGUAGE", "en", true);
    g_setenv("FC_LANG", "en", true);
}

cairo_font_options_t *fonts_options_new(void)
{
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    return options;
}

static bool open_face(OpenFace *open, const char *family, Face face)
{
    if (!face_file_find(family, face, &open->file))
        return false;
    FcPattern *pattern = FcPatternBuild(NULL, FC_FILE, FcTypeString, open->file.path, FC_INDEX,
                                        FcTypeInteger, open->file.index, (char *)NULL);
    open->face = cairo_ft_font_face_create_for_pattern(pattern);
    FcPatternDestroy(pattern);

    cairo_matrix_t identity;
    cairo_matrix_init_identity(&identity);
    cairo_font_options_t *options = fonts_options_new();
    open->scaled = cairo_scaled_font_create(open->face, &identity, &identity, options);
    cairo_font_options_destroy(options);
    return cairo_scaled_font_status(open->scaled) == CAIRO_STATUS_SUCCESS;
}

/* Latin, Greek, Cyrillic, punctuation and mathematical signs, without their combining marks. */
static bool needs_no_shaping(gunichar c)
{
    return (c < 0x530 || c >= 0x2000) && !g_unichar_iszerowidth(c);
}

static DirectGlyph look_up(const OpenFace *open, gunichar c)
{
    DirectGlyph glyph = {.is_looked_up = true};
    FT_Face face = needs_no_shaping(c) ? cairo_ft_scaled_font_lock_face(open->scaled) : NULL;
    if (!face)
        return glyph;
    FT_Fixed advance = 0;
    const FT_UInt index = FT_Get_Char_Index(face, c);
    if (face->units_per_EM > 0 && FT_Get_Advance(face, index, FT_LOAD_NO_SCALE, &advance) == 0)
        glyph = (DirectGlyph){index, (float)advance / (float)face->units_per_EM, true};
    cairo_ft_scaled_font_unlock_face(open->scaled);
    return glyph;
}

/* Sets `text` from the table of advances, which is a dozen times as fast as Pango. Returns its
 * width, or a negative number if it has to be shaped. `glyphs` may be NULL. */
static double set_directly(OpenFace *open, const char *text, GArray *glyphs)
{
    double width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar c = (guchar)*at < 0x80 ? (gunichar)*at : g_utf8_get_char(at);
        if (c >= DIRECT_CHARACTERS)
            return -1;
        DirectGlyph *direct = &open->glyphs[c];
        if (!direct->is_looked_up)
            *direct = look_up(open, c);
        if (direct->index == 0)
            return -1;
        if (glyphs)
            g_array_append_vals(glyphs, &(Glyph){open->face, direct->index, width, 0}, 1);
        width += (double)direct->advance;
    }
    return width;
}

static const ShapedText *shape(Fonts *fonts, const char *text, Face face)
{
    if (!fonts->fallback)
        fonts->fallback = fallback_new(fonts_family(fonts));
    return fallback_shape(fonts->fallback, text, face);
}

static double measure(Measurer *measurer, const char *text, Face face)
{
    Fonts *fonts = (Fonts *)measurer;
    const double width = set_directly(&fonts->faces[face], text, NULL);
    return width >= 0 ? width : shape(fonts, text, face)->width;
}

const GArray *fonts_shape(Fonts *fonts, const char *text, Face face)
{
    GArray *glyphs = g_array_set_size(fonts->glyphs, 0);
    if (set_directly(&fonts->faces[face], text, glyphs) >= 0)
        return glyphs;
    const GArray *shaped = shape(fonts, text, face)->glyphs;
    g_array_append_vals(g_array_set_size(glyphs, 0), shaped->data, shaped->len);
    for (guint i = 0; i < glyphs->len; i++) {
        Glyph *glyph = &g_array_index(glyphs, Glyph, i);
        if (!glyph->face) /* Glyph 0 of any face is its empty box. */
            glyph->face = fonts->faces[face].face;
    }
    return glyphs;
}

Fonts *fonts_new(const char *family)
{
    g_autoptr(Fonts) fonts = g_new0(Fonts, 1);
    fonts->measurer.width = measure;
    fonts->glyphs = g_array_new(false, false, sizeof(Glyph));
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        if (!open_face(&fonts->faces[face], family, face))
            return NULL;
    }
    return g_steal_pointer(&fonts);
}

void fonts_free(Fonts *fonts)
{
    for (int face = 0; face < FACE_COUNT; face++) {
        cairo_scaled_font_destroy(fonts->faces[face].scaled);
        cairo_font_face_destroy(fonts->faces[face].face);
        face_file_clear(&fonts->faces[face].file);
    }
    g_clear_pointer(&fonts->fallback, fallback_free);
    g_array_unref(fonts->glyphs);
    g_free(fonts);
}

Measurer *fonts_measurer(Fonts *fonts)
{
    return &fonts->measurer;
}

const char *fonts_family(const Fonts *fonts)
{
    return fonts->faces[FACE_REGULAR].file.family;
}
