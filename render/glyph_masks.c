#include "render/glyph_masks.h"

#include <math.h>

enum {
    PHASES = 4,
    MAX_MASKED_SIZE = 128, /* in pixels; past it masks take much memory, and there is little text */
};

typedef struct {
    cairo_font_face_t *face;
    unsigned long index;
    double size;
    bool is_upright;
    int phase; /* along the baseline */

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
    return a->face == b->face && a->index == b->index && a->size == b->size &&
           a->is_upright == b->is_upright && a->phase == b->phase;
}

static void free_mask(gpointer mask)
{
    cairo_surface_destroy(((Mask *)mask)->coverage);
    g_free(mask);
}

cairo_t *outliner_new(void)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    cairo_t *outliner = cairo_create(surface);
    cairo_surface_destroy(surface);
    set_font_options(outliner);
    return outliner;
}

GlyphMasks *glyph_masks_new(void)
{
    GlyphMasks *masks = g_new(GlyphMasks, 1);
    masks->masks = g_hash_table_new_full(hash_mask, is_same_mask, free_mask, NULL);
    masks->outliner = outliner_new();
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
    set_font_matrix(cairo, mask->size, mask->is_upright);
    cairo_glyph_path(cairo, &(cairo_glyph_t){mask->index, at.x, at.y}, 1);
}

static void fill_mask(cairo_t *outliner, Mask *mask)
{
    Point low = {0};
    Point high = {0};
    cairo_new_path(outliner);
    const double shift = (double)mask->phase / PHASES;
    add_outline(outliner, mask, mask->is_upright ? (Point){0, shift} : (Point){shift, 0});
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

/* The baseline lies on a whole pixel, which keeps it sharp. */
static Point snap_position(Point at, bool is_upright)
{
    const double across = nearest_pixel(is_upright ? at.x : at.y);
    const double along = round((is_upright ? at.y : at.x) * PHASES) / PHASES;
    return is_upright ? (Point){across, along} : (Point){along, across};
}

void glyph_masks_paint(GlyphMasks *masks, cairo_t *cairo, const GArray *glyphs, GlyphRun run)
{
    for (guint i = 0; i < glyphs->len; i++) {
        const Glyph *glyph = &g_array_index(glyphs, Glyph, i);
        const Point at = snap_position(glyph_position(run, glyph), run.is_upright);
        const Point pixel = {floor(at.x), floor(at.y)};
        const Mask key = {glyph->face, glyph->index, run.size, run.is_upright,
                          .phase = (int)((at.x - pixel.x + at.y - pixel.y) * PHASES)};
        if (run.size > MAX_MASKED_SIZE) {
            add_outline(cairo, &key, at);
            cairo_fill(cairo);
            continue;
        }
        const Mask *mask = find_mask(masks, &key);
        if (mask->coverage)
            cairo_mask_surface(cairo, mask->coverage, pixel.x + mask->corner.x,
                               pixel.y + mask->corner.y);
    }
}
