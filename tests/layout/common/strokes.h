/* Reads lines back from a scene. */
#pragma once

#include "tests/scenes.h"

/* The line of a series (Point), by the order in which they are drawn; it must exist. Grids, edges
 * and leaders are thinner. */
static inline GArray *stroke_points(const Scene *scene, size_t number)
{
    const Drawing *page = scene->pages->pdata[0];
    GArray *points = g_array_new(false, false, sizeof(Point));
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind != ITEM_PATH || item->path.stroke.width < 0.8 || number-- != 0)
            continue;
        for (size_t i = 0; i < item->path.step_count; i++)
            g_array_append_val(points,
                               g_array_index(page->steps, PathStep, item->path.first_step + i).to);
    }
    assert_true(points->len > 0);
    return points;
}

static inline Point point_of(const GArray *points, guint index)
{
    assert_true(index < points->len);
    return g_array_index(points, Point, index);
}

/* The middle of the first text that is just that, such as the number of a tick. */
static inline Point middle_of(const Scene *scene, const char *text)
{
    const Drawing *page = scene->pages->pdata[0];
    for (ItemId id = 0; id < page->items->len; id++) {
        const TextItem *item = &drawing_item(page, id)->text;
        if (drawing_item(page, id)->kind == ITEM_TEXT && g_str_equal(item->text, text))
            return (Point){item->origin.x + item->width / 2, item->origin.y - 0.33 * item->size};
    }
    assert_string_equal(text, "a text of the scene");
    abort();
}

static inline void assert_check_fails(const Chart *chart, const Profile *profile,
                                      ChartOptions options, const char *part)
{
    g_autoptr(GError) error = NULL;
    assert_false(chart->check(&(ChartInput){&profile, 1, NULL}, &options, &error));
    assert_contains(error->message, part);
}

static inline void assert_scene_says(const Scene *scene, const char *part)
{
    g_autofree char *text = scene_text(scene);
    assert_contains(text, part);
}
