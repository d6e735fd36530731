/* The picture has only outlines. A transparent layer over it gives tooltips and text to search. */
#include "render/svg_picture.h"

#include <math.h>
#include <string.h>

typedef struct {
    GString *out;
    const Drawing *page;
    bool shows_text;
    double font_size; /* of a text that states none */
} Layer;

static void append_escaped(GString *out, const char *text)
{
    static const char special[] = "<>&\"\t\n";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#9;", "&#10;"};
    for (const char *at = text; *at;) {
        const size_t plain = strcspn(at, special);
        g_string_append_len(out, at, (gssize)plain);
        at += plain;
        if (*at)
            g_string_append(out, entities[strchr(special, *at++) - special]);
    }
}

/* An upright text is turned about the page's origin, so its place is given on turned axes. */
static void append_place(const Layer *layer, const TextItem *line)
{
    const Point at = line->is_upright ? (Point){-line->origin.y, line->origin.x} : line->origin;
    svg_append_number(layer->out, " x=\"", at.x);
    svg_append_number(layer->out, "\" y=\"", at.y);
    /* A match is then marked over the outlines, whatever font the browser has. */
    if (!layer->shows_text)
        svg_append_number(layer->out, "\" textLength=\"", line->width);
    append_escaped(g_string_append(layer->out, "\">"), line->text);
}

static void append_text(const Layer *layer, ItemId first)
{
    const Item *item = drawing_item(layer->page, first);
    const TextItem *text = &item->text;
    const ItemId end = drawing_text_end(layer->page, first);
    g_string_append_printf(layer->out, "<text%s%s",
                           text->face == FACE_BOLD ? " font-weight=\"bold\"" : "",
                           text->is_upright ? " transform=\"rotate(-90)\"" : "");
    if (text->size != layer->font_size)
        g_string_append_printf(layer->out, " font-size=\"%.4g\"", text->size);
    if (layer->shows_text)
        g_string_append_printf(layer->out, " fill=\"#%06x\"", item->color);
    g_string_append(layer->out, end > first + 1 ? ">" : "");
    for (ItemId id = first; id < end; id++) {
        g_string_append(layer->out, end > first + 1 ? "<tspan" : "");
        append_place(layer, &drawing_item(layer->page, id)->text);
        g_string_append(layer->out, end > first + 1 ? "</tspan>" : "");
    }
    g_string_append(layer->out, "</text>");
}

static void open_group(const Layer *layer, const Tooltip *tooltip)
{
    g_string_append(layer->out, tooltip->title ? "<g" : "<g class=\"flamepress-frames\"");
    for (size_t i = 0; i < tooltip->datum_count; i++) {
        const Datum *datum = &g_array_index(layer->page->data, Datum, tooltip->first_datum + i);
        g_string_append(g_string_append(layer->out, " data-"), datum->key);
        append_escaped(g_string_append(layer->out, "=\""), datum->value);
        g_string_append_c(layer->out, '"');
    }
    g_string_append(layer->out, tooltip->title ? ">" : ">\n");
}

static void append_tooltip(const Layer *layer, const Tooltip *tooltip)
{
    const Box box = tooltip->box;
    open_group(layer, tooltip);
    append_escaped(g_string_append(layer->out, "<title>"), tooltip->title);
    svg_append_number(layer->out, "</title><rect x=\"", box.x);
    svg_append_number(layer->out, "\" y=\"", box.y);
    svg_append_number(layer->out, "\" width=\"", box.width);
    svg_append_number(layer->out, "\" height=\"", box.height);
    g_string_append(layer->out, layer->shows_text ? "\" fill-opacity=\"0\"/>" : "\"/>");
    if (tooltip->label != NO_ITEM)
        append_text(layer, tooltip->label);
    g_string_append(layer->out, "</g>\n");
}

static void append_tooltips(const Layer *layer)
{
    bool in_chart = false;
    for (guint i = 0; i < layer->page->tooltips->len; i++) {
        const Tooltip *tooltip = &g_array_index(layer->page->tooltips, Tooltip, i);
        if (tooltip->title) {
            append_tooltip(layer, tooltip);
            continue;
        }
        g_string_append(layer->out, in_chart ? "</g>\n" : "");
        open_group(layer, tooltip);
        in_chart = true;
    }
    g_string_append(layer->out, in_chart ? "</g>\n" : "");
}

/* It goes under the tooltips, so that a pointer on a frame's share still finds the frame. */
static void append_other_text(const Layer *layer)
{
    const Drawing *page = layer->page;
    g_autofree bool *is_label = g_new0(bool, page->items->len + 1);
    for (guint i = 0; i < page->tooltips->len; i++) {
        const ItemId label = g_array_index(page->tooltips, Tooltip, i).label;
        if (label != NO_ITEM)
            is_label[label] = true;
    }
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind == ITEM_TEXT && !item->text.is_continuation && !is_label[id]) {
            append_text(layer, id);
            g_string_append_c(layer->out, '\n');
        }
    }
}

static void append_layer(const Layer *layer, const char *family)
{
    g_autofree char *unquoted = g_strdelimit(g_strdup(family), "'\\", ' ');
    append_escaped(g_string_append(layer->out, "<g font-family=\"'"), unquoted);
    g_string_append_printf(
        layer->out, "', 'Arial Narrow', sans-serif\" font-size=\"%.4g\" xml:space=\"preserve\"",
        layer->font_size);
    g_string_append(layer->out, layer->shows_text ? ">\n" : " fill-opacity=\"0\">\n");
    append_other_text(layer);
    append_tooltips(layer);
    g_string_append(layer->out, "</g>\n");
}

static double smallest_type(const Drawing *page)
{
    double size = INFINITY;
    for (ItemId id = 0; id < page->items->len; id++) {
        if (drawing_item(page, id)->kind == ITEM_TEXT)
            size = fmin(size, drawing_item(page, id)->text.size);
    }
    return isfinite(size) ? size : 0;
}

const char *render_svg(const Scene *scene, Fonts *fonts, const RenderOptions *options, GString *out)
{
    g_string_append_printf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" "
        "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%gpt\" "
        "height=\"%gpt\" viewBox=\"0 0 %g %g\" data-flamepress=\"1\" aria-label=\"",
        scene->width, scene->height, scene->width, scene->height);
    append_escaped(out, scene->title);
    g_string_append(out, "\">\n");
    svg_append_picture(out, scene, options->svg_text ? NULL : fonts);
    const Drawing *page = scene->pages->pdata[0];
    append_layer(&(Layer){out, page, options->svg_text, smallest_type(page)}, fonts_family(fonts));
    g_string_append(out, "</svg>\n");
    return NULL;
}
