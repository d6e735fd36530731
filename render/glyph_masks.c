#include "render/glyph_masks.h"

#include <math.h>

enum {
    PHASES = 4,
    LARGEST_MASKED = 128, /* in pixels; past it masks take much memory, and there is little text */
};

typedef struct {
    cairo_font_face_t *face;
    unsigned long index;
    double size;
    int phase;

    cairo_surface_t *coverage; /* NULL for a space */
    Point corner;              /* of `coverage`, from the glyph's origin */
} Mask;

struct GlyphMasks {
    GHashTable *masks; /* a set of Mask */
    cairo_t *outliner;
};

static guint hash_mask(gconstpointer key)
{
    const Mask *mask = key;
    return ((guint)mask->index * PHASES + (guint)mask->phase) * 31 + (guint)mask->size;
}

static gboolean is_same_mask(gconstpointer left, gconstpointer right)
{
    const Mask *a = left;
    const Mask *b = right;
    return a->face == b->face && a->index == b->index && a->size == b->size && a->phase == b->phase;
}

static void free_mask(gpointer mask)
{
    cairo_surface_destroy(((Mask *)mask)->coverage);
    g_free(mask);
}

GlyphMasks *glyph_masks_new(void)
{
    GlyphMasks *masks = g_new(GlyphMasks, 1);
    masks->masks = g_hash_table_new_full(hash_mask, is_same_mask, free_mask, NULL);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    masks->outliner = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_font_options_t *options = fonts_options_new();
    cairo_set_font_options(masks->outliner, options);
    cairo_font_options_destroy(options);
    return masks;
}

void glyph_masks_free(GlyphMasks *masks)
{
    g_hash_table_unref(masks->masks);
    cairo_destroy(masks->outliner);
    g_free(masks);
}

static void add_outline(cairo_t *cairo, const Mask *mask, Point at)
{
    cairo_set_font_face(cairo, mask->face);
    cairo_set_font_size(cairo, mask->size);
    cairo_glyph_path(cairo, &(cairo_glyph_t){mask->index, at.x, at.y}, 1);
}

static void fill_mask(cairo_t *outliner, Mask *mask)
{
    Point low = {0};
    Point high = {0};
    cairo_new_path(outliner);
    add_outline(outliner, mask, (Point){(double)mask->phase / PHASES, 0});
    cairo_path_extents(outliner, &low.x, &low.y, &high.x, &high.y);
    if (high.x <= low.x)
        return;
    mask->corner = (Point){floor(low.x), floor(low.y)};
    mask->coverage = cairo_image_surface_create(CAIRO_FORMAT_A8, (int)ceil(high.x - mask->corner.x),
                                                (int)ceil(high.y - mask->corner.y));
    cairo_path_t *outline = cairo_copy_path(outliner);
    cairo_t *cairo = cairo_create(mask->coverage);
    cairo_translate(cairo, -mask->corner.x, -mask->corner.y);
    cairo_append_path(cairo, outline);
    cairo_fill(cairo);
    cairo_destroy(cairo);
    cairo_path_destroy(outline);
}

static const Mask *find_mask(GlyphMasks *masks, const Mask *key)
{
    Mask *mask = g_hash_table_lookup(masks->masks, key);
    if (!mask) {
        mask = g_memdup2(key, sizeof *key);
        fill_mask(masks->outliner, mask);
        g_hash_table_add(masks->masks, mask);
    }
    return mask;
}

void glyph_masks_paint(GlyphMasks *masks, cairo_t *cairo, const GArray *glyphs, Point origin,
                       double size)
{
    for (guint i = 0; i < glyphs->len; i++) {
        const Glyph *glyph = &g_array_index(glyphs, Glyph, i);
        const double x = round((origin.x + glyph->x * size) * PHASES) / PHASES;
        const double y = round(origin.y + glyph->y * size);
        const Mask key = {glyph->face, glyph->index, size, .phase = (int)((x - floor(x)) * PHASES)};
        if (size > LARGEST_MASKED) {
            add_outline(cairo, &key, (Point){x, y});
            cairo_fill(cairo);
            continue;
        }
        const Mask *mask = find_mask(masks, &key);
        if (mask->coverage)
            cairo_mask_surface(cairo, mask->coverage, floor(x) + mask->corner.x,
                               y + mask->corner.y);
    }
}
