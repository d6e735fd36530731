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
            for (int variant = 0; variant < 3 && !(*chart)->needs_times; variant++) {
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

/* A distance of 2.3 in CIELAB is just noticeable. */
static void colours_survive_colour_blindness(void **state)
{
    for (const Theme *const *at = THEMES; *at; at++) {
        const Theme *theme = *at;
        if (theme->is_grey)
            continue;
        Color kinds[KIND_COMMAND];
        for (int kind = KIND_KERNEL; kind <= KIND_COMMAND; kind++)
            kinds[kind - 1] = color_mix(theme->kinds[kind].from, theme->kinds[kind].to, 0.5);
        Color series[SERIES_COUNT];
        for (size_t i = 0; i < SERIES_COUNT; i++)
            series[i] = theme->series[i].fill;
        Color categories[SERIES_COUNT + 1] = {[SERIES_COUNT] = theme->other.fill};
        for (size_t i = 0; i < SERIES_COUNT; i++)
            categories[i] = theme->categories[i].fill;
        assert_told_apart(categories, SERIES_COUNT + 1, 7);
        assert_told_apart(kinds, G_N_ELEMENTS(kinds), 7);
        assert_told_apart(series, SERIES_COUNT, 7);
        assert_told_apart(theme->modules, SERIES_COUNT, 7);
        assert_told_apart((const Color[]){theme->grew, theme->same, theme->shrank}, 3, 20);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contrast_is_the_ratio_of_wcag),
        cmocka_unit_test(text_is_legible_on_every_fill),
        cmocka_unit_test(every_chart_is_legible_in_every_theme),
        cmocka_unit_test(colours_survive_colour_blindness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
