#include "tests/scenes.h"

static double half_em_each(Measurer *measurer, const char *text, Face face)
{
    return 0.5 * (double)g_utf8_strlen(text, -1);
}

Style fixed_style(const char *size_name, const Theme *theme)
{
    static Measurer measurer = {half_em_each};
    return style_new(*size_named(size_name), theme, &measurer);
}

Scene *layout_checked(Figure figure)
{
    g_autoptr(GError) error = NULL;
    Scene *scene = figure_layout(&figure, NULL, &error);
    assert_string_equal(error ? error->message : "", "");
    assert_sound_scene(scene, figure.style->font_size);
    return scene;
}

Scene *layout_simply(const Chart *chart, const Profile *profile, const char *size_name,
                     ChartOptions options)
{
    const Style style = fixed_style(size_name, THEMES[0]);
    return layout_checked((Figure){&style, chart, {&profile, 1, NULL}, options, .has_pages = true});
}

Box text_box(const TextItem *text)
{
    if (text->is_upright)
        return (Box){text->origin.x - 0.85 * text->size, text->origin.y - text->width,
                     1.05 * text->size, text->width};
    return (Box){text->origin.x, text->origin.y - 0.85 * text->size, text->width,
                 1.05 * text->size};
}

bool boxes_overlap(Box a, Box b)
{
    return fmin(a.x + a.width, b.x + b.width) - fmax(a.x, b.x) > 0.01 &&
           fmin(a.y + a.height, b.y + b.height) - fmax(a.y, b.y) > 0.01;
}

static void assert_on_page(const Scene *scene, Box box, const char *what)
{
    const double slack = 0.76;
    if (!(box.x >= -slack && box.y >= -slack && box.width >= 0 && box.height >= 0 &&
          box.x + box.width <= scene->width + slack && box.y + box.height <= scene->height + slack))
        assert_string_equal(what, "something on the page");
}

/* Hairlines, such as a grid behind a number, are no background. */
static Color color_under(const Scene *scene, const Drawing *page, ItemId text)
{
    const Box box = text_box(&drawing_item(page, text)->text);
    const Box middle = {box.x + box.width / 2, box.y + box.height / 2, 0.1, 0.1};
    for (ItemId id = text; id-- > 0;) {
        const Item *item = drawing_item(page, id);
        if (item->kind == ITEM_RECT && fmin(item->rect.width, item->rect.height) > 2 &&
            boxes_overlap(item->rect, middle))
            return item->color;
    }
    return scene->background;
}

static void assert_sound_text(const Scene *scene, const Drawing *page, ItemId id, double type)
{
    const Item *item = drawing_item(page, id);
    const TextItem *text = &item->text;
    assert_true(g_utf8_validate(text->text, -1, NULL));
    assert_true(text->size >= type);
    assert_on_page(scene, text_box(text), text->text);
    if (color_contrast(item->color, color_under(scene, page, id)) < 4.5)
        assert_string_equal(text->text, "a text with enough contrast");
    for (ItemId other = 0; other < id; other++) {
        const Item *earlier = drawing_item(page, other);
        if (earlier->kind == ITEM_TEXT && boxes_overlap(text_box(text), text_box(&earlier->text))) {
            print_error("“%s” overlaps “%s”\n", text->text, earlier->text.text);
            _fail(__FILE__, __LINE__);
        }
    }
}

char *joined_lines(const Drawing *page, ItemId first)
{
    GString *text = g_string_new(NULL);
    for (ItemId id = first; id < drawing_text_end(page, first); id++)
        g_string_append(text, drawing_item(page, id)->text.text);
    return g_string_free(text, false);
}

static void assert_distinct_labels(const Drawing *page)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < page->tooltips->len; i++) {
        const Tooltip *tooltip = &g_array_index(page->tooltips, Tooltip, i);
        if (tooltip->label == NO_ITEM)
            continue;
        char *label = joined_lines(page, tooltip->label);
        char *name =
            g_strndup(tooltip->title, (size_t)(strrchr(tooltip->title, '(') - tooltip->title));
        if (g_hash_table_contains(names, label))
            assert_string_equal(g_hash_table_lookup(names, label), name);
        g_hash_table_insert(names, label, name);
    }
}

void assert_sound_scene(const Scene *scene, double type)
{
    assert_true(scene->pages->len > 0);
    for (guint number = 0; number < scene->pages->len; number++) {
        const Drawing *page = scene->pages->pdata[number];
        for (ItemId id = 0; id < page->items->len; id++) {
            if (drawing_item(page, id)->kind == ITEM_RECT)
                assert_on_page(scene, drawing_item(page, id)->rect, "a rectangle");
            else if (drawing_item(page, id)->kind == ITEM_TEXT)
                assert_sound_text(scene, page, id, type);
        }
        for (guint i = 0; i < page->steps->len; i++) {
            const Point to = g_array_index(page->steps, PathStep, i).to;
            if (g_array_index(page->steps, PathStep, i).kind != STEP_CLOSE)
                assert_on_page(scene, (Box){to.x, to.y, 0, 0}, "a path");
        }
        assert_distinct_labels(page);
    }
}

const TextItem *find_text(const Scene *scene, const char *part)
{
    for (guint number = 0; number < scene->pages->len; number++) {
        const Drawing *page = scene->pages->pdata[number];
        for (ItemId id = 0; id < page->items->len; id++) {
            const Item *item = drawing_item(page, id);
            if (item->kind == ITEM_TEXT && strstr(item->text.text, part))
                return &item->text;
        }
    }
    return NULL;
}

const Tooltip *tooltip_of(const Scene *scene, const char *name)
{
    g_autofree char *start = g_strconcat(name, " (", NULL);
    for (guint number = 0; number < scene->pages->len; number++) {
        const GArray *tooltips = ((const Drawing *)scene->pages->pdata[number])->tooltips;
        for (guint i = 0; i < tooltips->len; i++) {
            const Tooltip *tooltip = &g_array_index(tooltips, Tooltip, i);
            if (tooltip->title && g_str_has_prefix(tooltip->title, start))
                return tooltip;
        }
    }
    assert_string_equal(name, "a name with a tooltip");
    abort();
}

char *scene_text(const Scene *scene)
{
    GString *all = g_string_new(NULL);
    for (guint number = 0; number < scene->pages->len; number++) {
        const Drawing *page = scene->pages->pdata[number];
        for (ItemId id = 0; id < page->items->len; id++) {
            const Item *item = drawing_item(page, id);
            if (item->kind == ITEM_TEXT) {
                g_string_append(all, item->text.text);
                g_string_append(all, drawing_text_end(page, id) == id + 1 ? " " : "");
            }
        }
    }
    return g_string_free(all, false);
}
