/* Cairo's SVG has only outlines. A transparent layer over it gives tooltips and text to search. */
#include "render/painter.h"

#include <cairo-svg.h>
#include <string.h>

typedef struct {
    GString *out;
    const Drawing *page;
    bool shows_text;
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
    g_string_append_printf(layer->out, " x=\"%.2f\" y=\"%.2f\"", at.x, at.y);
    /* A match is then marked over the outlines, whatever font the browser has. */
    if (!layer->shows_text)
        g_string_append_printf(layer->out, " textLength=\"%.2f\"", line->width);
    append_escaped(g_string_append_c(layer->out, '>'), line->text);
}

static void append_text(const Layer *layer, ItemId first)
{
    const Item *item = drawing_item(layer->page, first);
    const TextItem *text = &item->text;
    const ItemId end = drawing_text_end(layer->page, first);
    g_string_append_printf(layer->out, "<text font-size=\"%.4g\"%s%s", text->size,
                           text->face == FACE_BOLD ? " font-weight=\"bold\"" : "",
                           text->is_upright ? " transform=\"rotate(-90)\"" : "");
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
    g_string_append_printf(
        layer->out, "</title><rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"%s/>", box.x,
        box.y, box.width, box.height, layer->shows_text ? " fill-opacity=\"0\"" : "");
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
    g_string_append(layer->out, "', 'Arial Narrow', sans-serif\" xml:space=\"preserve\"");
    g_string_append(layer->out, layer->shows_text ? ">\n" : " fill-opacity=\"0\">\n");
    append_other_text(layer);
    append_tooltips(layer);
    g_string_append(layer->out, "</g>\n");
}

/* Appends `text` up to `mark`, and returns what follows the mark; NULL if it has none. */
static const char *append_until(GString *out, const char *text, const char *mark)
{
    const char *found = strstr(text, mark);
    g_string_append_len(out, text, found ? found - text : -1);
    return found ? found + strlen(mark) : NULL;
}

/* Cairo's ids would clash between two figures inlined in one page, and its surface's number counts
 * every surface of the process. Ids made from the content are safe from both. */
static void append_with_own_ids(GString *out, const char *picture)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    const char *rest = append_until(plain, picture, " id=\"surface");
    g_string_append(plain, rest ? strchr(rest, '"') + 1 : "");

    g_autofree char *prefix = g_strdup_printf("g%08x-", g_string_hash(plain));
    for (rest = plain->str; (rest = append_until(out, rest, "glyph"));)
        g_string_append(out, prefix);
}

const char *render_svg(const Scene *scene, Fonts *fonts, const RenderOptions *options, GString *out)
{
    g_autoptr(GString) painted = g_string_new(NULL);
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(write_to_string, painted, scene->width, scene->height);
    const Painter painter = {cairo_create(surface), .fonts = options->svg_text ? NULL : fonts};
    paint_page(&painter, scene, scene->pages->pdata[0]);
    const char *fault = finish_painting(painter.cairo);
    const char *root = strstr(painted->str, "<svg");
    char *end = g_strrstr(painted->str, "</svg>");
    if (fault || !root || !end)
        return fault ? fault : "Cairo wrote no SVG";
    *end = '\0';

    g_string_append_printf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" "
        "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%gpt\" "
        "height=\"%gpt\" viewBox=\"0 0 %g %g\" data-flamepress=\"1\" aria-label=\"",
        scene->width, scene->height, scene->width, scene->height);
    append_escaped(out, scene->title);
    g_string_append(out, "\">");
    append_with_own_ids(out, strchr(root, '>') + 1);
    append_layer(&(Layer){out, scene->pages->pdata[0], options->svg_text}, fonts_family(fonts));
    g_string_append(out, "</svg>\n");
    return NULL;
}
