#include "render/svg_picture.h"

#include "render/painter.h"

#include <math.h>

/* Outlines are written in whole units of this size. */
enum { UNITS_PER_EM = 1000 };

typedef struct {
    GString *body;
    GString *definitions;
    Fonts *fonts;
    cairo_t *outliner;
    GHashTable *ids; /* Glyph, of which only face and index count, to its id; "" if it is blank */
    char prefix[6];  /* of every id */
} Writer;

void svg_append_number(GString *out, const char *before, double value)
{
    char digits[32];
    char *at = digits + sizeof digits;
    *--at = '\0';
    unsigned long long rest = (unsigned long long)llabs(llround(value * 100));
    const bool is_negative = value < 0 && rest > 0;
    for (int place = -2; rest > 0 || place <= 0; place++, rest /= 10) {
        if (place == 0 && *at)
            *--at = '.';
        if (place >= 0 || *at || rest % 10 > 0)
            *--at = (char)('0' + rest % 10);
    }
    if (is_negative)
        *--at = '-';
    g_string_append(g_string_append(out, before), at);
}

static void append_point(GString *out, const char *before, Point point)
{
    svg_append_number(out, before, point.x);
    svg_append_number(out, point.y < -0.005 ? "" : " ", point.y);
}

static Point outline_point(const cairo_path_data_t *data)
{
    return (Point){data->point.x, data->point.y};
}

static Point rounded_offset(Point point, Point from)
{
    return (Point){round(point.x) - round(from.x), round(point.y) - round(from.y)};
}

/* Cairo gives TrueType's quadratic curves as cubic ones, whose handles then point at one place. */
static void append_curve(GString *out, Point from, const cairo_path_data_t *points)
{
    const Point first = outline_point(&points[0]);
    const Point second = outline_point(&points[1]);
    const Point to = outline_point(&points[2]);
    const Point apex = {1.5 * first.x - 0.5 * from.x, 1.5 * first.y - 0.5 * from.y};
    if (hypot(1.5 * second.x - 0.5 * to.x - apex.x, 1.5 * second.y - 0.5 * to.y - apex.y) < 0.5) {
        append_point(out, "q", rounded_offset(apex, from));
    } else {
        append_point(out, "c", rounded_offset(first, from));
        append_point(out, " ", rounded_offset(second, from));
    }
    append_point(out, " ", rounded_offset(to, from));
}

static void append_outline(GString *out, const cairo_path_t *path)
{
    Point at = {0};
    for (int i = 0; i < path->num_data; i += path->data[i].header.length) {
        const cairo_path_data_t *step = &path->data[i];
        const bool is_last = i + step->header.length == path->num_data;
        if (step->header.type == CAIRO_PATH_CLOSE_PATH) {
            g_string_append_c(out, 'z');
            continue;
        }
        const Point to = outline_point(&step[step->header.length - 1]);
        if (step->header.type == CAIRO_PATH_CURVE_TO)
            append_curve(out, at, step + 1);
        else if (step->header.type == CAIRO_PATH_LINE_TO)
            append_point(out, "l", rounded_offset(to, at));
        else if (!is_last)
            append_point(out, "M", rounded_offset(to, (Point){0}));
        at = to;
    }
}

static char *define_glyph(const Writer *writer, const Glyph *glyph)
{
    cairo_new_path(writer->outliner);
    cairo_set_font_face(writer->outliner, glyph->face);
    cairo_set_font_size(writer->outliner, UNITS_PER_EM);
    cairo_glyph_path(writer->outliner, &(cairo_glyph_t){glyph->index, 0, 0}, 1);
    cairo_path_t *path = cairo_copy_path(writer->outliner);
    char *id = path->num_data > 0
                   ? g_strdup_printf("%s%u", writer->prefix, g_hash_table_size(writer->ids))
                   : g_strdup("");
    if (*id) {
        g_string_append_printf(writer->definitions, "<path id=\"%s\" d=\"", id);
        append_outline(writer->definitions, path);
        g_string_append(writer->definitions, "\"/>\n");
    }
    cairo_path_destroy(path);
    return id;
}

static void append_glyph(const Writer *writer, const Glyph *glyph)
{
    char *id = g_hash_table_lookup(writer->ids, glyph);
    if (!id) {
        id = define_glyph(writer, glyph);
        g_hash_table_insert(writer->ids, g_memdup2(glyph, sizeof *glyph), id);
    }
    if (!*id)
        return;
    g_string_append(g_string_append(writer->body, "<use xlink:href=\"#"), id);
    if (glyph->x != 0)
        svg_append_number(writer->body, "\" x=\"", round(glyph->x * UNITS_PER_EM));
    if (glyph->y != 0)
        svg_append_number(writer->body, "\" y=\"", round(glyph->y * UNITS_PER_EM));
    g_string_append(writer->body, "\"/>");
}

static void append_text(const Writer *writer, const Item *item)
{
    const TextItem *text = &item->text;
    g_string_append_printf(writer->body, "<g fill=\"#%06x\" transform=\"", item->color);
    svg_append_number(writer->body, "translate(", text->origin.x);
    svg_append_number(writer->body, " ", text->origin.y);
    g_string_append_printf(writer->body, ")%s scale(%g)\">", text->is_upright ? " rotate(-90)" : "",
                           text->size / UNITS_PER_EM);
    const GArray *glyphs = fonts_shape(writer->fonts, text->text, text->face);
    for (guint i = 0; i < glyphs->len; i++)
        append_glyph(writer, &g_array_index(glyphs, Glyph, i));
    g_string_append(writer->body, "</g>\n");
}

static void append_path(GString *out, const Drawing *page, const Item *item)
{
    const Stroke stroke = item->path.stroke;
    g_string_append(out, "<path d=\"");
    for (size_t i = 0; i < item->path.step_count; i++) {
        const PathStep *step = &g_array_index(page->steps, PathStep, item->path.first_step + i);
        if (step->kind == STEP_CURVE) {
            append_point(out, "C", step->controls[0]);
            append_point(out, " ", step->controls[1]);
        }
        if (step->kind == STEP_CLOSE)
            g_string_append_c(out, 'z');
        else
            append_point(out,
                         step->kind == STEP_MOVE   ? "M"
                         : step->kind == STEP_LINE ? "L"
                                                   : " ",
                         step->to);
    }
    if (stroke.width > 0)
        svg_append_number(out, "\" fill=\"none\" stroke-linejoin=\"round\" stroke-width=\"",
                          stroke.width);
    const DashPattern dashes = dash_pattern(stroke);
    for (int i = 0; stroke.width > 0 && i < dashes.count; i++)
        svg_append_number(out, i == 0 ? "\" stroke-dasharray=\"" : " ", dashes.lengths[i]);
    g_string_append_printf(out, "\" %s=\"#%06x\"/>\n", stroke.width > 0 ? "stroke" : "fill",
                           item->color);
}

/* Rounds both edges, not the size, so that rectangles which abut still do. */
static void append_rect(GString *out, Box box)
{
    const double width = (round((box.x + box.width) * 100) - round(box.x * 100)) / 100;
    const double height = (round((box.y + box.height) * 100) - round(box.y * 100)) / 100;
    append_point(out, "M", (Point){box.x, box.y});
    svg_append_number(out, "h", width);
    svg_append_number(out, "v", height);
    svg_append_number(out, "h", -width);
    g_string_append_c(out, 'z');
}

static void append_items(const Writer *writer, const Drawing *page)
{
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind == ITEM_RECT) {
            if (!continues_fill(page, id))
                g_string_append_printf(writer->body, "<path fill=\"#%06x\" d=\"", item->color);
            append_rect(writer->body, item->rect);
            g_string_append(writer->body, continues_fill(page, id + 1) ? "" : "\"/>\n");
        } else if (item->kind == ITEM_PATH) {
            append_path(writer->body, page, item);
        } else if (writer->fonts) {
            append_text(writer, item);
        }
    }
}

static guint hash_glyph(gconstpointer glyph)
{
    return (guint)((const Glyph *)glyph)->index;
}

static gboolean is_same_glyph(gconstpointer left, gconstpointer right)
{
    const Glyph *a = left;
    const Glyph *b = right;
    return a->face == b->face && a->index == b->index;
}

/* Made from what decides the glyphs, so that two figures share an id only if it means the same. */
static void choose_prefix(Writer *writer, const Drawing *page)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    guint hash = writer->fonts ? g_str_hash(fonts_family(writer->fonts)) : 0;
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind == ITEM_TEXT)
            hash = hash * 16777619 + g_str_hash(item->text.text) + item->text.face;
    }
    for (size_t i = 0; i + 1 < sizeof writer->prefix; i++, hash /= sizeof letters - 1)
        writer->prefix[i] = letters[hash % (sizeof letters - 1)];
}

void svg_append_picture(GString *out, const Scene *scene, Fonts *fonts)
{
    const Drawing *page = scene->pages->pdata[0];
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(hash_glyph, is_same_glyph, g_free, g_free);
    Writer writer = {body, out, fonts, outliner_new(), ids, ""};
    choose_prefix(&writer, page);
    g_string_append(out, "<defs>\n");
    append_items(&writer, page);
    g_string_append_printf(out, "</defs>\n<path fill=\"#%06x\" d=\"", scene->background);
    append_rect(out, (Box){0, 0, scene->width, scene->height});
    g_string_append_len(g_string_append(out, "\"/>\n"), body->str, (gssize)body->len);
    cairo_destroy(writer.outliner);
}
