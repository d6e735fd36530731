#include "analysis/time/readings.h"
#include "tests/layout/common/strokes.h"

static Profile *timed_table(const char *text)
{
    return read_text_with(text, (ReadOptions){.keeps_times = true});
}

static void readings_of_a_step_have_a_mean_and_no_sum(void **state)
{
    g_autoptr(Profile) profile = timed_table("time,tps\n0,10\n1,30\n2,0\n3,0\n4,50\n5,50\n");
    const SymbolId row = table_row_at(profile->table, 0)->name;
    g_autoptr(GArray) readings = readings_of_row(profile, row, 2);
    assert_int_equal(readings->len, 3);
    assert_near(g_array_index(readings, Reading, 0).mean, 20, 0);
    assert_near(g_array_index(readings, Reading, 0).greatest, 30, 0);
    assert_near(g_array_index(readings, Reading, 1).mean, 0, 0);
    g_autoptr(Scene) scene =
        layout_simply(&timeline_chart, profile, "page", (ChartOptions){.step = 2});
    assert_scene_says(scene, "means, in steps of 2 s");
    g_autoptr(GArray) points = stroke_points(scene, 0);
    assert_near(point_of(points, 2).y, middle_of(scene, "50").y, 0.01);
}

static void an_outage_is_a_gap(void **state)
{
    g_autoptr(Profile) profile = timed_table("time,tps\n0,1\n1,1\n2,1\n20,1\n21,1\n");
    g_autoptr(GArray) readings = readings_of_row(profile, table_row_at(profile->table, 0)->name, 0);
    assert_int_equal(readings->len, 6);
    assert_true(isnan(g_array_index(readings, Reading, 3).mean));
}

static void readings_of_one_kind_share_a_chart(void **state)
{
    g_autoptr(Profile) hosts = timed_table("time,host,p99_ms\n10:00:00,a,2\n10:00:00,b,8\n10:00:01,"
                                           "a,2\n10:00:01,b,8\n10:00:02,a,2\n10:00:02,b,8\n");
    g_autoptr(Scene) shared = layout_simply(&timeline_chart, hosts, "column", (ChartOptions){0});
    assert_near(middle_of(shared, "a").y, middle_of(shared, "2 ms").y, 0.01);
    assert_near(middle_of(shared, "b").y, middle_of(shared, "8 ms").y, 1);
    g_autoptr(Profile) mixed = timed_table("time,tps,latency_ms\n0,100,2\n1,100,2\n2,100,2\n");
    g_autoptr(Scene) apart = layout_simply(&timeline_chart, mixed, "column", (ChartOptions){0});
    assert_scene_says(apart, "tps 0 50 100 latency 0 1 ms 2 ms");
}

static void any_readings_fit_any_size(void **state)
{
    static const char *const sizes[] = {"column", "page", "slide", "screen"};
    for (uint32_t seed = 0; seed < 48; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new("time,host,p99_ms\n");
        const int hosts = g_rand_int_range(random, 1, 12);
        for (int row = 0; row < (int)(3 * seed * seed + 40); row++)
            g_string_append_printf(text, "10:%02d:%02d,host %d,%d\n", row / hosts / 60 % 60,
                                   row / hosts % 60, g_rand_int_range(random, 0, hosts),
                                   g_rand_int_range(random, 0, 1 << seed % 20) + (row == 0));
        g_autoptr(Profile) profile = timed_table(text->str);
        const Style style = fixed_style(sizes[seed % 4], THEMES[seed % 3]);
        g_autoptr(Scene) scene =
            layout_checked((Figure){&style,
                                    &timeline_chart,
                                    {(const Profile *[]){profile}, 1, NULL},
                                    .options = {.axis_max = seed % 5 == 0 ? 3 : 0}});
        assert_non_null(find_text(scene, "p99"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readings_of_a_step_have_a_mean_and_no_sum),
        cmocka_unit_test(an_outage_is_a_gap),
        cmocka_unit_test(readings_of_one_kind_share_a_chart),
        cmocka_unit_test(any_readings_fit_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
