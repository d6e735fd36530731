#include "fonts/fallback.h"

#include <pango/pangocairo.h>
#include <stdbool.h>

/* Shaping at a large size makes Pango's rounding too small to matter. */
enum { EM_PIXELS = 256, EM = EM_PIXELS * PANGO_SCALE };

struct Fallback {
    PangoFontMap *font_map;
    PangoLayout *layout;
    PangoFontDescription *description;
    GHashTable *shaped[FACE_COUNT]; /* text to ShapedText */
};

static void clear_glyph(gpointer glyph)
{
    cairo_font_face_destroy(((Glyph *)glyph)->face);
}

static void free_shaped(gpointer shaped)
{
    g_array_unref(((ShapedText *)shaped)->glyphs);
    g_free(shaped);
}

static PangoLayout *layout_new(PangoFontMap *font_map)
{
    PangoContext *context = pango_font_map_create_context(font_map);
    cairo_font_options_t *options = glyph_options_new();
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, false);
    pango_context_set_language(context, pango_language_from_string("en"));

    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_single_paragraph_mode(layout, true);
    pango_layout_set_auto_dir(layout, false);
    /* With ligatures, a search of the PDF would miss `file_read`. */
    PangoAttrList *attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_font_features_new("liga=0,calt=0"));
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
    return layout;
}

Fallback *fallback_new(const char *family)
{
    Fallback *fallback = g_new(Fallback, 1);
    fallback->font_map = pango_cairo_font_map_new();
    fallback->layout = layout_new(fallback->font_map);
    fallback->description = pango_font_description_new();
    pango_font_description_set_family(fallback->description, family);
    pango_font_description_set_absolute_size(fallback->description, EM);
    for (int face = 0; face < FACE_COUNT; face++)
        fallback->shaped[face] =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_shaped);
    return fallback;
}

void fallback_free(Fallback *fallback)
{
    for (int face = 0; face < FACE_COUNT; face++)
        g_hash_table_unref(fallback->shaped[face]);
    pango_font_description_free(fallback->description);
    g_object_unref(fallback->layout);
    g_object_unref(fallback->font_map);
    g_free(fallback);
}

static void append_run(ShapedText *shaped, const PangoGlyphItem *run)
{
    PangoFont *font = run->item->analysis.font;
    cairo_scaled_font_t *scaled =
        font ? pango_cairo_font_get_scaled_font(PANGO_CAIRO_FONT(font)) : NULL;
    for (int i = 0; i < run->glyphs->num_glyphs; i++) {
        const PangoGlyphInfo *info = &run->glyphs->glyphs[i];
        Glyph glyph = {NULL, 0, shaped->width + (double)info->geometry.x_offset / EM,
                       (double)info->geometry.y_offset / EM};
        shaped->width += (double)info->geometry.width / EM;
        if (info->glyph == PANGO_GLYPH_EMPTY)
            continue;
        if (scaled && !(info->glyph & PANGO_GLYPH_UNKNOWN_FLAG)) {
            glyph.face = cairo_font_face_reference(cairo_scaled_font_get_font_face(scaled));
            glyph.index = info->glyph;
        }
        if ((info->glyph & PANGO_GLYPH_UNKNOWN_FLAG) && !shaped->missing)
            shaped->missing = info->glyph & ~PANGO_GLYPH_UNKNOWN_FLAG;
        g_array_append_val(shaped->glyphs, glyph);
    }
}

const ShapedText *fallback_shape(Fallback *fallback, const char *text, Face face)
{
    ShapedText *shaped = g_hash_table_lookup(fallback->shaped[face], text);
    if (shaped)
        return shaped;
    shaped = g_new0(ShapedText, 1);
    shaped->glyphs = g_array_new(false, false, sizeof(Glyph));
    g_array_set_clear_func(shaped->glyphs, clear_glyph);
    g_hash_table_insert(fallback->shaped[face], g_strdup(text), shaped);

    pango_font_description_set_weight(fallback->description,
                                      face == FACE_BOLD ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(fallback->layout, fallback->description);
    pango_layout_set_text(fallback->layout, text, -1);
    const PangoLayoutLine *line = pango_layout_get_line_readonly(fallback->layout, 0);
    for (const GSList *run = line ? line->runs : NULL; run; run = run->next)
        append_run(shaped, run->data);
    return shaped;
}

char *fallback_script_name(gunichar character)
{
    const GUnicodeScript script = g_unichar_get_script(character);
    if (script <= G_UNICODE_SCRIPT_INHERITED || script == G_UNICODE_SCRIPT_UNKNOWN)
        return g_strdup("a symbol");
    g_autoptr(GEnumClass) scripts = g_type_class_ref(G_TYPE_UNICODE_SCRIPT);
    const char *name = g_enum_get_value(scripts, (int)script)->value_nick;
    return g_strdup_printf("%c%s script", g_ascii_toupper(name[0]), name + 1);
}
