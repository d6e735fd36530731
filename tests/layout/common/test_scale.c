/* The scale that all charts share. */
#include "layout/common/scale.h"
#include "tests/scenes.h"

enum { SIDE = 400 };

static Scene *axis_of(const Scale *scale, AxisSide side)
{
    const Style style = fixed_style("screen", THEMES[0]);
    Scene *scene = scene_new("", SIDE, SIDE, THEMES[0]->background);
    const double size =
        scale->is_upright ? scale_axis_width(scale, &style) : scale_axis_height(&style);
    scale_draw_axis(scale, scene_add_page(scene), &style, side == AXIS_BEFORE ? size : SIDE - size,
                    side);
    assert_sound_scene(scene, style.font_size);
    return scene;
}

static void assert_numbers(Scale scale, const char *expected)
{
    g_autoptr(Scene) scene = axis_of(&scale, AXIS_BEFORE);
    g_autofree char *text = scene_text(scene);
    assert_string_equal(g_strstrip(text), expected);
}

static void numbers_are_round_in_their_unit(void **state)
{
    assert_numbers((Scale){0, 100, UNIT_PERCENT, .length = SIDE}, "0% 25% 50% 75% 100%");
    assert_numbers((Scale){0, 3 << 20, UNIT_BYTES, .length = 150}, "0 1 MiB 2 MiB 3 MiB");
    assert_numbers((Scale){12.34, 12.352, UNIT_SECONDS, .length = 160}, "12.34 s 12.345 s 12.35 s");
    assert_numbers((Scale){0, 2, UNIT_EVENTS, .length = SIDE, .is_whole = true}, "0 1 2");
    assert_numbers((Scale){-1e3, 2e3, UNIT_EVENTS, .length = 150, .is_signed = true},
                   "−1k 0 +1k +2k");
}

static void a_large_change_is_a_multiple(void **state)
{
    assert_numbers((Scale){0, 3800, UNIT_PERCENT, .length = 200, .is_signed = true},
                   "0 +10× +20× +30×");
}

static void a_labelled_end_wins_over_its_neighbour(void **state)
{
    assert_numbers((Scale){0, 42.8, UNIT_PERCENT, .length = 200, .labels_end = true},
                   "0% 10% 20% 30% 42.8%");
}

static void an_upright_scale_rises_from_its_start(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    Scale scale = {0, 1.9, "CPUs", .start = 100, .length = 50, .is_upright = true, .noun = "CPUs"};
    scale_round_near(&scale, &style);
    assert_near(scale_position(&scale, 0.5), 87.5, 1e-9);
    assert_near(scale_position(&scale, 9), 50, 1e-9);
    assert_numbers(scale, "0 1 2 CPUs");
}

static void any_axis_keeps_within_its_room(void **state)
{
    static const char *const units[] = {UNIT_PERCENT, UNIT_BYTES, UNIT_NANOSECONDS, "cycles"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 800; i++) {
        const double high = pow(10, g_rand_double_range(random, -6, 20));
        Scale scale = i % 3 == 0 ? scale_logarithmic(high / pow(10, i % 17), high, units[i % 4])
                                 : (Scale){-high * (i % 5) / 3, high, units[i % 4], .length = 0};
        scale.length = g_rand_double_range(random, 5, SIDE);
        scale.is_upright = g_rand_boolean(random);
        scale.labels_end = g_rand_boolean(random);
        scale.start = scale.is_upright ? scale.length : 0;
        scene_free(axis_of(&scale, g_rand_boolean(random) ? AXIS_BEFORE : AXIS_AFTER));
    }
}

static void an_axis_starts_at_a_round_number_that_it_just_misses(void **state)
{
    assert_numbers((Scale){1.0001, 4, "", .length = 100}, "1 2 3 4");
    assert_numbers((Scale){1.2, 4, "", .length = 100}, "2 3 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_round_in_their_unit),
        cmocka_unit_test(a_large_change_is_a_multiple),
        cmocka_unit_test(a_labelled_end_wins_over_its_neighbour),
        cmocka_unit_test(an_upright_scale_rises_from_its_start),
        cmocka_unit_test(any_axis_keeps_within_its_room),
        cmocka_unit_test(an_axis_starts_at_a_round_number_that_it_just_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
