#include "render/painter.h"

#include <math.h>

static void set_color(cairo_t *cairo, Color color)
{
    cairo_set_source_rgb(cairo, (color >> 16 & 0xFF) / 255.0, (color >> 8 & 0xFF) / 255.0,
                         (color & 0xFF) / 255.0);
}

static void add_rect(const Painter *painter, Box box)
{
    const double scale = painter->pixels_per_point;
    if (scale == 0) {
        cairo_rectangle(painter->cairo, box.x, box.y, box.width, box.height);
        return;
    }
    const double left = nearest_pixel(box.x * scale);
    const double top = nearest_pixel(box.y * scale);
    cairo_rectangle(painter->cairo, left, top,
                    fmax(nearest_pixel((box.x + box.width) * scale) - left, 1),
                    fmax(nearest_pixel((box.y + box.height) * scale) - top, 1));
}

static void add_step(cairo_t *cairo, const PathStep *step)
{
    switch (step->kind) {
    case STEP_MOVE:
        cairo_move_to(cairo, step->to.x, step->to.y);
        break;
    case STEP_LINE:
        cairo_line_to(cairo, step->to.x, step->to.y);
        break;
    case STEP_CURVE:
        cairo_curve_to(cairo, step->controls[0].x, step->controls[0].y, step->controls[1].x,
                       step->controls[1].y, step->to.x, step->to.y);
        break;
    case STEP_CLOSE:
        cairo_close_path(cairo);
        break;
    }
}

DashPattern dash_pattern(Stroke stroke)
{
    const double dot = MAX(stroke.width, 1);
    const double gap = MAX(0.8 * stroke.width, 1.6);
    const DashPattern patterns[] = {
        [DASH_DOTTED] = {2, {dot, gap}},
        [DASH_DASHED] = {2, {3.6 * dot, 1.2 * gap}},
        [DASH_DOT_DASH] = {4, {5 * dot, gap, dot, gap}},
    };
    return patterns[stroke.dash];
}

static void paint_path(const Painter *painter, const Drawing *page, const PathItem *path)
{
    cairo_t *cairo = painter->cairo;
    cairo_save(cairo);
    if (painter->pixels_per_point > 0)
        cairo_scale(cairo, painter->pixels_per_point, painter->pixels_per_point);
    for (size_t i = 0; i < path->step_count; i++)
        add_step(cairo, &g_array_index(page->steps, PathStep, path->first_step + i));
    const double width = path->stroke.width;
    if (width > 0) {
        const DashPattern dashes = dash_pattern(path->stroke);
        cairo_set_dash(cairo, dashes.lengths, dashes.count, 0);
        cairo_set_line_width(cairo, width);
        cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
        cairo_stroke(cairo);
    } else {
        cairo_fill(cairo);
    }
    cairo_restore(cairo);
}

static void show_glyphs(cairo_t *cairo, const GArray *glyphs, GlyphRun run)
{
    g_autofree cairo_glyph_t *placed = g_new(cairo_glyph_t, glyphs->len + 1);
    set_font_matrix(cairo, run.size, run.is_upright);
    int count = 0;
    for (guint i = 0; i < glyphs->len; i++) {
        const Glyph *glyph = &g_array_index(glyphs, Glyph, i);
        const Point at = glyph_position(run, glyph);
        placed[count++] = (cairo_glyph_t){glyph->index, at.x, at.y};
        if (i + 1 == glyphs->len || glyph[1].face != glyph->face) {
            cairo_set_font_face(cairo, glyph->face);
            cairo_show_glyphs(cairo, placed, count);
            count = 0;
        }
    }
}

static void paint_text(const Painter *painter, const TextItem *text)
{
    const GArray *glyphs = fonts_shape(painter->fonts, text->text, text->face);
    const double scale = painter->pixels_per_point;
    if (scale == 0) {
        show_glyphs(painter->cairo, glyphs, (GlyphRun){text->origin, text->size, text->is_upright});
        return;
    }
    const Point origin = {text->origin.x * scale, text->origin.y * scale};
    glyph_masks_paint(painter->masks, painter->cairo, glyphs,
                      (GlyphRun){origin, text->size * scale, text->is_upright});
}

bool continues_fill(const Drawing *page, ItemId id)
{
    return id > 0 && id < page->items->len && drawing_item(page, id)->kind == ITEM_RECT &&
           drawing_item(page, id - 1)->kind == ITEM_RECT &&
           drawing_item(page, id)->color == drawing_item(page, id - 1)->color;
}

void paint_page(const Painter *painter, const Scene *scene, const Drawing *page)
{
    cairo_t *cairo = painter->cairo;
    set_font_options(cairo);
    /* Without a background, Cairo's PDF analysis takes time quadratic in the number of shapes. */
    set_color(cairo, scene->background);
    cairo_paint(cairo);

    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        set_color(cairo, item->color);
        if (item->kind == ITEM_RECT) {
            add_rect(painter, item->rect);
            if (!continues_fill(page, id + 1))
                cairo_fill(cairo);
        } else if (item->kind == ITEM_PATH) {
            paint_path(painter, page, &item->path);
        } else {
            paint_text(painter, &item->text);
        }
    }
}

const char *finish_painting(cairo_t *cairo)
{
    cairo_surface_t *surface = cairo_get_target(cairo);
    cairo_surface_finish(surface);
    const cairo_status_t status =
        cairo_status(cairo) ? cairo_status(cairo) : cairo_surface_status(surface);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return status ? cairo_status_to_string(status) : NULL;
}
