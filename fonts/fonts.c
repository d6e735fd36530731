#include "fonts/fonts.h"

#include "fonts/face_file.h"
#include "fonts/fallback.h"

#include <cairo-ft.h>
#include FT_ADVANCES_H

/* Below this lie the alphabets and the signs that need no shaping: see needs_no_shaping(). */
enum { DIRECT_CHARACTERS = 0x2300 };

/* More than a line holds. Pango's time grows with the square of the changes of script. */
enum { MAX_STRETCH_BYTES = 600 };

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
    gunichar missing; /* the first character that was painted as an empty box, or 0 */
};

void fonts_ignore_locale(void)
{
    g_setenv("PANGO_LANGUAGE", "en", true);
    g_setenv("FC_LANG", "en", true);
}

static void close_library(void *library)
{
    FT_Done_FreeType(library);
}

/* Through FreeType, since Cairo opens a file only from a Fontconfig pattern, and Fontconfig 2.18
 * warns unless its configuration was loaded first. Cairo's caches may outlive `Fonts`, so it is
 * Cairo that closes the face. */
static cairo_font_face_t *open_file(const FaceFile *file)
{
    static const cairo_user_data_key_t key;
    FT_Library library = NULL;
    FT_Face face = NULL;
    if (FT_Init_FreeType(&library) != 0 ||
        FT_New_Face(library, file->path, file->index, &face) != 0) {
        FT_Done_FreeType(library);
        return NULL;
    }
    cairo_font_face_t *opened = cairo_ft_font_face_create_for_ft_face(face, 0);
    cairo_font_face_set_user_data(opened, &key, library, close_library);
    return opened;
}

static bool open_face(OpenFace *open, const char *family, Face face)
{
    open->face = face_file_find(family, face, &open->file) ? open_file(&open->file) : NULL;
    if (!open->face)
        return false;
    cairo_matrix_t identity;
    cairo_matrix_init_identity(&identity);
    cairo_font_options_t *options = glyph_options_new();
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

/* NULL if the character at `at` has to be shaped. */
static const DirectGlyph *direct_glyph(OpenFace *open, const char *at)
{
    const gunichar c = (guchar)*at < 0x80 ? (gunichar)*at : g_utf8_get_char(at);
    if (c >= DIRECT_CHARACTERS)
        return NULL;
    DirectGlyph *direct = &open->glyphs[c];
    if (!direct->is_looked_up)
        *direct = look_up(open, c);
    return direct->index ? direct : NULL;
}

/* A combining mark or a joiner is shaped together with the character before it. */
static bool is_followed_by_mark(const char *at)
{
    const char *next = g_utf8_next_char(at);
    return (guchar)*next >= 0x80 && g_unichar_iszerowidth(g_utf8_get_char(next));
}

/* A stretch to be shaped goes on to the next letter that needs no shaping, since the digits and
 * signs before it take their direction from a script that runs from right to left. */
static const char *stretch_end(OpenFace *open, const char *start)
{
    const char *at = g_utf8_next_char(start);
    while (*at && at - start < MAX_STRETCH_BYTES &&
           !(direct_glyph(open, at) && g_unichar_isalpha(g_utf8_get_char(at))))
        at = g_utf8_next_char(at);
    return at;
}

static double set_stretch(Fonts *fonts, const char *stretch, Face face, double x, GArray *glyphs)
{
    if (!fonts->fallback)
        fonts->fallback = fallback_new(fonts_family(fonts));
    const ShapedText *shaped = fallback_shape(fonts->fallback, stretch, face);
    for (guint i = 0; glyphs && i < shaped->glyphs->len; i++) {
        Glyph glyph = g_array_index(shaped->glyphs, Glyph, i);
        glyph.x += x;
        /* Glyph 0 of any face is its empty box. */
        glyph.face = glyph.face ? glyph.face : fonts->faces[face].face;
        g_array_append_val(glyphs, glyph);
    }
    if (glyphs && !fonts->missing)
        fonts->missing = shaped->missing;
    return shaped->width;
}

/* Returns the width of `text`, and adds its glyphs to `glyphs` unless that is NULL. The table of
 * advances is a dozen times as fast as Pango, which therefore sees only the rest. */
static double set_text(Fonts *fonts, const char *text, Face face, GArray *glyphs)
{
    OpenFace *open = &fonts->faces[face];
    double width = 0;
    for (const char *at = text; *at;) {
        const DirectGlyph *direct = is_followed_by_mark(at) ? NULL : direct_glyph(open, at);
        const char *end = direct ? g_utf8_next_char(at) : stretch_end(open, at);
        if (direct) {
            if (glyphs)
                g_array_append_vals(glyphs, &(Glyph){open->face, direct->index, width, 0}, 1);
            width += (double)direct->advance;
        } else {
            g_autofree char *stretch = g_strndup(at, (size_t)(end - at));
            width += set_stretch(fonts, stretch, face, width, glyphs);
        }
        at = end;
    }
    return width;
}

static double measure(Measurer *measurer, const char *text, Face face)
{
    return set_text((Fonts *)measurer, text, face, NULL);
}

const GArray *fonts_shape(Fonts *fonts, const char *text, Face face)
{
    set_text(fonts, text, face, g_array_set_size(fonts->glyphs, 0));
    return fonts->glyphs;
}

char *fonts_missing_warning(const Fonts *fonts)
{
    if (!fonts->missing)
        return NULL;
    g_autofree char *script = fallback_script_name(fonts->missing);
    return g_strdup_printf("no installed font has U+%04X (%s), so the figure shows empty boxes; "
                           "install a font that does",
                           fonts->missing, script);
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
