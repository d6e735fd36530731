#include "layout/common/line_names.h"
#include "tests/scenes.h"

static GArray *numbered_lines(size_t subjects, size_t sides)
{
    GArray *lines = lines_new();
    for (size_t i = 0; i < subjects * sides; i++)
        lines_add(lines, number_printf("line %zu", i).text, i / sides, i % sides);
    return lines;
}

static void eight_lines_differ_without_their_colours(void **state)
{
    for (const Theme *const *theme = THEMES; *theme; theme++) {
        const Style style = fixed_style("column", *theme);
        g_autoptr(GArray) lines = numbered_lines(SERIES_COUNT, 1);
        lines_choose(lines, &(ChartRequest){.style = &style}, SERIES_COUNT);
        for (guint i = 0; i < lines->len; i++) {
            const LineLook look = line_at(lines, i)->look;
            assert_true(look.has_markers);
            assert_int_equal(look.marker, i);
            assert_true(color_contrast(look.color, (*theme)->background) >= 2);
            assert_true(color_contrast(look.ink, (*theme)->background) >= 4.5);
            assert_true(i == 0 || look.stroke.dash != line_at(lines, i - 1)->look.stroke.dash);
        }
    }
}

static void hue_is_the_subject_and_dash_the_input(void **state)
{
    const Style style = fixed_style("column", THEMES[0]);
    g_autoptr(GArray) lines = numbered_lines(2, 2);
    lines_choose(lines, &(ChartRequest){&style, .input.count = 2}, SERIES_COUNT);
    assert_int_equal(line_at(lines, 0)->look.color, line_at(lines, 1)->look.color);
    assert_int_not_equal(line_at(lines, 0)->look.color, line_at(lines, 2)->look.color);
    assert_int_equal(line_at(lines, 1)->look.stroke.dash, line_at(lines, 3)->look.stroke.dash);
}

static void a_highlight_is_kept_with_its_partner(void **state)
{
    const Style style = fixed_style("column", THEMES[0]);
    g_autoptr(GArray) highlight = patterns_new();
    assert_true(patterns_add(highlight, "=line 19", NULL));
    g_autoptr(GArray) colors = g_array_new(false, false, sizeof(NamedColor));
    g_array_append_vals(colors, &(NamedColor){"line 19", 0x112233}, 1);
    g_autoptr(GArray) lines = numbered_lines(10, 2);
    const ChartRequest request = {&style, .options = {highlight, .colors = colors}};
    assert_int_equal(lines_choose(lines, &request, 5), 2);
    assert_string_equal(line_at(lines, 2)->name, "line 18");
    assert_true(line_at(lines, 2)->look.is_muted);
    assert_int_equal(line_at(lines, 3)->look.color, 0x112233);
}

static void a_line_leaves_the_scale_and_comes_back(void **state)
{
    const Style style = fixed_style("column", THEMES[0]);
    const ChartRequest request = {.style = &style};
    const LineAxes axes = {
        &request, {0, 2, "", 0, .length = 200}, {0, 1, "", 100, 100, .is_upright = true}};
    g_autoptr(GArray) lines = numbered_lines(1, 1);
    for (int x = 0; x <= 2; x++)
        line_add_point(line_at(lines, 0), x, x == 1 ? 4 : 0);
    g_autoptr(GArray) trace = line_trace(&axes, line_at(lines, 0));
    assert_int_equal(trace->len, 4);
    assert_near(g_array_index(trace, PathStep, 1).to.x, 25, 1e-3);
    assert_int_equal(g_array_index(trace, PathStep, 2).kind, STEP_MOVE);
    assert_near(g_array_index(trace, PathStep, 2).to.x, 175, 1e-3);
}

static void each_further_nine_gets_the_same_room(void **state)
{
    const Scale tail = {0, 99.9, UNIT_PERCENT, .length = 300, .is_tail = true};
    assert_near(scale_position(&tail, 90), 100, 1e-6);
    assert_near(scale_value_at(&tail, 2.0 / 3), 99, 1e-9);
    const Scale around = scale_logarithmic_around(32, 5000, UNIT_MICROSECONDS);
    assert_near(around.low, 20, 1e-9);
    assert_near(around.high, 5000, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_lines_differ_without_their_colours),
        cmocka_unit_test(hue_is_the_subject_and_dash_the_input),
        cmocka_unit_test(a_highlight_is_kept_with_its_partner),
        cmocka_unit_test(a_line_leaves_the_scale_and_comes_back),
        cmocka_unit_test(each_further_nine_gets_the_same_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
