#include "layout/common/draw.h"
#include "tests/scenes.h"

static void contrast_is_the_ratio_of_wcag(void **state)
{
    assert_near(color_contrast(0x000000, 0xFFFFFF), 21, 1e-9);
    assert_near(color_contrast(0xFFFFFF, 0x767676), 4.54, 0.005);
}

static void text_is_legible_on_every_fill(void **state)
{
    for (const Theme *const *at = THEMES; *at; at++) {
        const Theme *theme = *at;
        const Color inks[] = {theme->ink, theme->muted, theme->highlight, theme->grew_ink,
                              theme->shrank_ink};
        for (size_t i = 0; i < G_N_ELEMENTS(inks); i++)
            assert_true(color_contrast(inks[i], theme->background) >= 4.5);
        assert_true(color_contrast(theme->muted, theme->pale) >= 4.5);
        for (Color fill = 0; fill <= 0xFFFFFF; fill += 997)
            assert_true(color_contrast(theme_ink_on(theme, fill), fill) >= 4.5);
    }
}

static bool is_grey(Color color)
{
    return color == (color & 0xFF) * 0x010101;
}

/* layout_checked() holds each text against what lies under it. */
static void every_chart_is_legible_in_every_theme(void **state)
{
    g_autofree char *old_text = random_folded(7, 60);
    g_autofree char *new_text = random_folded(7, 90);
    g_autoptr(Profile) before = read_text(old_text);
    g_autoptr(Profile) after = read_text(new_text);
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    const Profile *profile = after;
    g_autoptr(GArray) highlight = patterns_new();
    assert_true(patterns_add(highlight, "1", NULL));
    for (const Theme *const *theme = THEMES; *theme; theme++) {
        const Style style = fixed_style("wiki", *theme);
        for (const Chart *const *chart = CHARTS; *chart; chart++) {
            for (int variant = 0; variant < 3 && !(*chart)->has_own_axis; variant++) {
                g_autoptr(Scene) scene = layout_checked(
                    (Figure){&style,
                             *chart,
                             {&profile, 1, variant == 1 ? comparison : NULL},
                             .options = {.highlight = variant == 2 ? highlight : NULL}});
                const Drawing *page = scene->pages->pdata[0];
                for (ItemId id = 0; (*theme)->is_grey && id < page->items->len; id++)
                    assert_true(is_grey(drawing_item(page, id)->color));
            }
        }
    }
}

typedef struct {
    double of[3];
} Triple;

static Triple times(const double matrix[3][3], Triple in)
{
    Triple out = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            out.of[row] += matrix[row][column] * in.of[column];
    }
    return out;
}

/* Normal sight, then protanopia, deuteranopia and tritanopia as Machado, Oliveira and Fernandes
 * (2009) model them, on linear RGB. */
static const double SIGHTS[][3][3] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
    {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
    {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
};

static Triple cielab_of(Color color, const double sight[3][3])
{
    static const double to_xyz[3][3] = {
        {0.434, 0.376, 0.190}, {0.213, 0.715, 0.072}, {0.018, 0.109, 0.873}};
    Triple light;
    for (int i = 0; i < 3; i++)
        light.of[i] = pow(((color >> (16 - 8 * i) & 0xFF) / 255.0 + 0.055) / 1.055, 2.4);
    Triple f = times(to_xyz, times(sight, light));
    for (int i = 0; i < 3; i++)
        f.of[i] = f.of[i] > 0.008856 ? cbrt(f.of[i]) : 7.787 * f.of[i] + 16.0 / 116;
    return (Triple){{116 * f.of[1] - 16, 500 * (f.of[0] - f.of[1]), 200 * (f.of[1] - f.of[2])}};
}

static void assert_told_apart(const Color *colors, size_t count, double least)
{
    for (size_t sight = 0; sight < G_N_ELEMENTS(SIGHTS); sight++) {
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < i; j++) {
                const Triple a = cielab_of(colors[i], SIGHTS[sight]);
                const Triple b = cielab_of(colors[j], SIGHTS[sight]);
                const double distance =
                    hypot(a.of[0] - b.of[0], hypot(a.of[1] - b.of[1], a.of[2] - b.of[2]));
                if (distance < least)
                    print_error("%06X and %06X are %.1f apart in sight %zu\n", colors[i], colors[j],
                                distance, sight);
                assert_true(distance >= least);
            }
        }
    }
}

typedef struct {
    Color kinds[KIND_COUNT - 1]; /* but for the placeholder, which is hatched */
    Color series[SERIES_COUNT];
    Color categories[SERIES_COUNT + 1];
} Fills;

static Fills fills_of(const Theme *theme)
{
    Fills fills = {.categories[SERIES_COUNT] = theme->other.fill};
    for (FrameKind kind = KIND_UNSTATED; kind <= KIND_RUNNABLE; kind++) {
        if (kind != KIND_PLACEHOLDER)
            fills.kinds[kind - (kind > KIND_PLACEHOLDER)] = theme_kind_paint(theme, kind).fill;
    }
    for (size_t i = 0; i < SERIES_COUNT; i++) {
        fills.series[i] = theme->series[i].fill;
        fills.categories[i] = theme->categories[i].fill;
    }
    return fills;
}

/* A distance of 2.3 in CIELAB is just noticeable. */
static void colours_survive_colour_blindness(void **state)
{
    for (const Theme *const *at = THEMES; *at; at++) {
        const Theme *theme = *at;
        if (theme->is_grey)
            continue;
        const Fills fills = fills_of(theme);
        assert_told_apart(fills.categories, SERIES_COUNT + 1, 7);
        assert_told_apart(fills.kinds, G_N_ELEMENTS(fills.kinds), 7);
        assert_told_apart(fills.series, SERIES_COUNT, 7);
        assert_told_apart(theme->modules, SERIES_COUNT, 7);
        assert_told_apart((const Color[]){theme->grew, theme->same, theme->shrank}, 3, 20);
    }
}

static double lightness(Color color)
{
    return cielab_of(color, SIGHTS[0]).of[0];
}

static void assert_lightness_differs(const Color *colors, size_t count, double least)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            const double difference = fabs(lightness(colors[i]) - lightness(colors[j]));
            if (difference < least)
                print_error("%06X and %06X differ by %.1f\n", colors[i], colors[j], difference);
            assert_true(difference >= least);
        }
    }
}

/* No two are alike in grey, and those that are most often seen together are far apart. */
static void colours_survive_grey_printing(void **state)
{
    for (const Theme *const *at = THEMES; *at; at++) {
        const Theme *theme = *at;
        if (theme->is_grey)
            continue;
        const Fills fills = fills_of(theme);
        assert_lightness_differs(fills.kinds, G_N_ELEMENTS(fills.kinds), 4);
        assert_lightness_differs(fills.kinds + KIND_KERNEL, KIND_JIT, 7);
        assert_lightness_differs(fills.series, SERIES_COUNT, 6);
        assert_lightness_differs(fills.series, 4, 9.5);
        assert_lightness_differs(fills.categories, SERIES_COUNT + 1, 4);
        assert_lightness_differs(fills.categories, 4, 5);
        for (size_t i = 0; i + 1 < SERIES_COUNT; i++)
            assert_lightness_differs(fills.categories + i, 2, 9.5);
        const Color changes[] = {theme->grew, theme->shrank, theme->same};
        assert_lightness_differs(changes, 3, 14);
        assert_lightness_differs(
            (const Color[]){theme->grew, theme->shrank, theme_neutral_paint(theme).fill}, 3, 7);
        assert_lightness_differs((const Color[]){theme->grew_ink, theme->shrank_ink}, 2, 7);
    }
}

static void no_running_code_looks_like_a_wait(void **state)
{
    for (const Theme *const *at = THEMES; *at; at++) {
        const Theme *theme = *at;
        for (FrameKind wait = KIND_ASLEEP; wait <= KIND_RUNNABLE; wait++) {
            const Paint paint = theme_kind_paint(theme, wait);
            for (FrameKind kind = KIND_UNSTATED; kind < wait; kind++) {
                const Paint code = theme_kind_paint(theme, kind);
                const Color hot = theme_with_strength(theme, code, 1).fill;
                if (theme->is_grey)
                    assert_int_not_equal(paint.hatch, code.hatch);
                else if (kind == KIND_PROGRAM)
                    assert_told_apart((const Color[]){paint.fill, code.fill, hot}, 3, 15);
            }
            for (size_t i = 0; i < SERIES_COUNT; i++) {
                if (theme->is_grey)
                    assert_int_not_equal(paint.hatch, theme->categories[i].hatch);
                else
                    assert_told_apart((const Color[]){paint.fill, theme->categories[i].fill}, 2, 7);
            }
        }
    }
}

static bool covers(Box outer, Box inner)
{
    return outer.x <= inner.x + 0.01 && outer.x + outer.width >= inner.x + inner.width - 0.01 &&
           outer.y <= inner.y + 0.01 && outer.y + outer.height >= inner.y + inner.height - 0.01;
}

static void hatching_stops_short_of_text(void **state)
{
    const Style style = fixed_style("column", THEMES[2]);
    const Box area = {10, 10, 60, 60};
    const Paint paint = {0xFFFFFF, HATCH_CROSSED};
    for (int is_upright = 0; is_upright < 2; is_upright++) {
        g_autoptr(Drawing) drawing = drawing_new();
        const ItemId first =
            draw_text_on(drawing, &style, (Point){20, 50}, (Pen){.is_upright = is_upright},
                         "read_\nblock", area, paint);
        assert_int_equal(first, 2);
        for (ItemId line = 0; line < 2; line++) {
            const Item *ground = drawing_item(drawing, line);
            assert_int_equal(ground->color, paint.fill);
            assert_true(covers(ground->rect, text_box(&drawing_item(drawing, first + line)->text)));
            assert_true(covers(area, ground->rect));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contrast_is_the_ratio_of_wcag),
        cmocka_unit_test(text_is_legible_on_every_fill),
        cmocka_unit_test(every_chart_is_legible_in_every_theme),
        cmocka_unit_test(colours_survive_colour_blindness),
        cmocka_unit_test(colours_survive_grey_printing),
        cmocka_unit_test(no_running_code_looks_like_a_wait),
        cmocka_unit_test(hatching_stops_short_of_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
