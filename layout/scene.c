#include "layout/scene.h"

Drawing *drawing_new(void)
{
    Drawing *drawing = g_new(Drawing, 1);
    *drawing = (Drawing){
        .items = g_array_new(false, false, sizeof(Item)),
        .steps = g_array_new(false, false, sizeof(PathStep)),
        .tooltips = g_array_new(false, false, sizeof(Tooltip)),
        .data = g_array_new(false, false, sizeof(Datum)),
        .links = g_array_new(false, false, sizeof(Link)),
        .strings = g_string_chunk_new(4096),
    };
    return drawing;
}

void drawing_free(Drawing *drawing)
{
    g_array_unref(drawing->items);
    g_array_unref(drawing->steps);
    g_array_unref(drawing->tooltips);
    g_array_unref(drawing->data);
    g_array_unref(drawing->links);
    g_string_chunk_free(drawing->strings);
    g_free(drawing);
}

void drawing_add_rect(Drawing *drawing, Box box, Color color)
{
    const Item item = {ITEM_RECT, color, .rect = box};
    g_array_append_val(drawing->items, item);
}

void drawing_add_path(Drawing *drawing, const PathStep *steps, size_t count, Stroke stroke,
                      Color color)
{
    const Item item = {ITEM_PATH, color, .path = {drawing->steps->len, count, stroke}};
    g_array_append_vals(drawing->steps, steps, (guint)count);
    g_array_append_val(drawing->items, item);
}

ItemId drawing_add_text(Drawing *drawing, TextItem text, Color color)
{
    text.text = g_string_chunk_insert(drawing->strings, text.text);
    const Item item = {ITEM_TEXT, color, .text = text};
    g_array_append_val(drawing->items, item);
    return drawing->items->len - 1;
}

ItemId drawing_text_end(const Drawing *drawing, ItemId first)
{
    ItemId end = first + 1;
    while (end < drawing->items->len && drawing_item(drawing, end)->kind == ITEM_TEXT &&
           drawing_item(drawing, end)->text.is_continuation)
        end++;
    return end;
}

void drawing_add_tooltip(Drawing *drawing, const char *title, Box box, ItemId label)
{
    const Tooltip tooltip = {title ? g_string_chunk_insert(drawing->strings, title) : NULL, box,
                             label, drawing->data->len, 0};
    g_array_append_val(drawing->tooltips, tooltip);
}

void drawing_add_datum(Drawing *drawing, const char *key, const char *value)
{
    const Datum datum = {key, g_string_chunk_insert(drawing->strings, value)};
    g_array_append_val(drawing->data, datum);
    g_array_index(drawing->tooltips, Tooltip, drawing->tooltips->len - 1).datum_count++;
}

static Point moved(Point point, Point by)
{
    return (Point){point.x + by.x, point.y + by.y};
}

static Box moved_box(Box box, Point by)
{
    return (Box){box.x + by.x, box.y + by.y, box.width, box.height};
}

static void place_items(Drawing *drawing, const Drawing *piece, Point at)
{
    for (ItemId id = 0; id < piece->items->len; id++) {
        Item item = *drawing_item(piece, id);
        if (item.kind == ITEM_RECT) {
            item.rect = moved_box(item.rect, at);
        } else if (item.kind == ITEM_PATH) {
            item.path.first_step += drawing->steps->len;
        } else {
            item.text.origin = moved(item.text.origin, at);
            item.text.text = g_string_chunk_insert(drawing->strings, item.text.text);
        }
        g_array_append_val(drawing->items, item);
    }
    for (guint i = 0; i < piece->steps->len; i++) {
        const PathStep *old = &g_array_index(piece->steps, PathStep, i);
        const PathStep step = {old->kind,
                               moved(old->to, at),
                               {moved(old->controls[0], at), moved(old->controls[1], at)}};
        g_array_append_val(drawing->steps, step);
    }
}

void drawing_place(Drawing *drawing, const Drawing *piece, Point at)
{
    const ItemId first_item = drawing->items->len;
    place_items(drawing, piece, at);
    for (guint i = 0; i < piece->tooltips->len; i++) {
        const Tooltip *tooltip = &g_array_index(piece->tooltips, Tooltip, i);
        drawing_add_tooltip(drawing, tooltip->title, moved_box(tooltip->box, at),
                            tooltip->label == NO_ITEM ? NO_ITEM : tooltip->label + first_item);
        for (size_t d = 0; d < tooltip->datum_count; d++) {
            const Datum *datum = &g_array_index(piece->data, Datum, tooltip->first_datum + d);
            drawing_add_datum(drawing, datum->key, datum->value);
        }
    }
    for (guint i = 0; i < piece->links->len; i++) {
        Link link = g_array_index(piece->links, Link, i);
        link.box = moved_box(link.box, at);
        g_array_append_val(drawing->links, link);
    }
    drawing->height = MAX(drawing->height, at.y + piece->height);
}

static void clear_bookmark(gpointer bookmark)
{
    g_free(((Bookmark *)bookmark)->title);
}

Scene *scene_new(const char *title, double width, double height, Color background)
{
    Scene *scene = g_new(Scene, 1);
    *scene = (Scene){
        .title = g_strdup(title),
        .width = width,
        .height = height,
        .background = background,
        .pages = g_ptr_array_new_with_free_func((GDestroyNotify)drawing_free),
        .bookmarks = g_array_new(false, false, sizeof(Bookmark)),
    };
    g_array_set_clear_func(scene->bookmarks, clear_bookmark);
    return scene;
}

void scene_free(Scene *scene)
{
    g_array_unref(scene->bookmarks);
    g_ptr_array_unref(scene->pages);
    g_free(scene->title);
    g_free(scene);
}

Drawing *scene_add_page(Scene *scene)
{
    Drawing *page = drawing_new();
    g_ptr_array_add(scene->pages, page);
    return page;
}

void scene_add_bookmark(Scene *scene, const char *title, bool is_nested, Target target)
{
    const Bookmark bookmark = {g_strdup(title), is_nested, target};
    g_array_append_val(scene->bookmarks, bookmark);
}
