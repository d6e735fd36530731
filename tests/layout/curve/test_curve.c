#include "layout/curve/curve_data.h"
#include "tests/layout/common/strokes.h"

static Scene *curve_of(const char *text, ChartOptions options)
{
    g_autoptr(Profile) profile = read_text(text);
    return layout_simply(&curve_chart, profile, "column", options);
}

/* The names of its lines, each followed by a space. */
static void assert_curves(const char *text, ChartOptions options, const char *names)
{
    g_autoptr(Profile) profile = read_text_with(text, (ReadOptions){.parameter = "clients"});
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    g_ptr_array_add(sides, profile);
    g_auto(CurveData) data = curve_data_of(sides, &options);
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < data.lines->len; i++)
        g_string_append_printf(all, "%s ", line_at(data.lines, i)->name);
    assert_string_equal(all->str, names);
}

static void repeated_rows_have_students_interval(void **state)
{
    g_autoptr(Profile) profile = read_text("mode,clients,run,tps\na,2,1,19\na,2,2,20\na,2,3,21\n"
                                           "a,1,1,10\na,1,2,10\na,1,3,10\n");
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    g_ptr_array_add(sides, profile);
    g_auto(CurveData) data = curve_data_of(sides, &(ChartOptions){0});
    const LinePoint last = g_array_index(line_at(data.lines, 0)->points, LinePoint, 1);
    assert_near(last.x, 2, 0);
    assert_near(last.y, 20, 1e-9);
    assert_near(last.margin, 4.303 / sqrt(3), 1e-3);
    g_autoptr(Scene) scene = layout_simply(&curve_chart, profile, "page", (ChartOptions){0});
    assert_scene_says(scene, "Whiskers are 95% intervals of the mean of 3 runs.");
}

static void doubling_values_are_evenly_apart_and_the_metric_starts_at_zero(void **state)
{
    g_autoptr(Scene) scene =
        curve_of("threads,tps\n1,900\n2,950\n4,980\n8,1000\n", (ChartOptions){0});
    g_autoptr(GArray) points = stroke_points(scene, 0);
    assert_near(point_of(points, 3).x - point_of(points, 2).x,
                point_of(points, 1).x - point_of(points, 0).x, 1e-6);
    assert_near(point_of(points, 2).x, middle_of(scene, "4").x, 1e-6);
    const double ground = middle_of(scene, "0").y;
    assert_near((ground - point_of(points, 0).y) / (ground - point_of(points, 3).y), 0.9, 1e-6);
}

static void even_steps_stay_linear(void **state)
{
    g_autoptr(Scene) scene = curve_of("threads,tps\n1,9\n2,9\n3,9\n4,9\n5,9\n", (ChartOptions){0});
    g_autoptr(GArray) points = stroke_points(scene, 0);
    assert_near(point_of(points, 4).x - point_of(points, 3).x,
                point_of(points, 1).x - point_of(points, 0).x, 1e-6);
}

static void large_values_are_short(void **state)
{
    g_autoptr(Scene) binary = curve_of("size,tps\n512,9\n4096,8\n1048576,7\n", (ChartOptions){0});
    assert_scene_says(binary, "512 4Ki 1Mi");
    g_autoptr(Scene) decimal = curve_of("size,tps\n100,9\n1024,8\n50000,7\n", (ChartOptions){0});
    assert_scene_says(decimal, "100 1,024 50k");
    g_autoptr(Scene) years = curve_of("x,tps\n2000,9\n2005,8\n2010,7\n", (ChartOptions){0});
    assert_scene_says(years, "2000 2005 2010");
}

static void only_columns_that_measure_the_same_share_the_axis(void **state)
{
    const char *modes = "clients,simple,prepared\n1,5,6\n2,7,8\n";
    assert_curves(modes, (ChartOptions){0}, "simple prepared ");
    assert_curves(modes, (ChartOptions){.has_metric = true}, "input ");
    assert_curves("clients,p50_ms,p99_ms\n1,5,6\n2,7,8\n", (ChartOptions){0}, "p50 p99 ");
    assert_curves("clients,tps,latency_ms\n1,5,6\n2,7,8\n", (ChartOptions){0}, "input ");
    assert_curves("clients,mean_ms,stddev_ms\n1,5,1\n2,7,2\n", (ChartOptions){0}, "input ");
}

static void a_log_axis_says_what_it_cannot_show(void **state)
{
    g_autoptr(Scene) scene =
        curve_of("threads,tps\n1,0\n2,10\n4,1000\n", (ChartOptions){.log = true});
    assert_scene_says(scene, "no place for the point at 0");
    g_autoptr(GArray) points = stroke_points(scene, 0);
    assert_int_equal(points->len, 2);
}

static void with_no_parameter_the_error_names_the_option(void **state)
{
    g_autoptr(Profile) profile = read_text("name,count\na,1\nb,2\n");
    assert_check_fails(&curve_chart, profile, (ChartOptions){0}, "--x");
}

static Profile *random_curves(GRand *random)
{
    g_autoptr(GString) text = g_string_new("mode,clients,run,tps\n");
    const int count = 1 + g_rand_int_range(random, 0, 7) * g_rand_int_range(random, 0, 8);
    const bool doubles = g_rand_boolean(random);
    const double size = pow(10, g_rand_double_range(random, -3, 9));
    for (int curve = g_rand_int_range(random, 0, 11); curve >= 0; curve--) {
        for (int row = 0; row < 2 * MAX(count - curve % 3, 1); row++) {
            const int place = row / 2;
            g_string_append_printf(text, "%.*s %d,%.0f,%d,%f\n", 4 + 5 * curve,
                                   "mode with a name that goes on for longer than any margin",
                                   curve, doubles ? exp2(place) : place, row % 2,
                                   size * g_rand_int_range(random, 0, 9));
        }
    }
    return read_text_with(text->str, (ReadOptions){.parameter = "clients"});
}

static void any_curves_fit_any_size(void **state)
{
    static const char *const sizes[] = {"column", "page", "slide", "screen"};
    for (uint32_t seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Profile) one = random_curves(random);
        g_autoptr(Profile) two = random_curves(random);
        input_set_name(two->input, SPAN("another"));
        const Style style = fixed_style(sizes[seed % 4], THEMES[seed % 3]);
        const ChartOptions options = {.log = seed % 7 < 2, .axis_max = seed % 11 == 0 ? 1000 : 0};
        g_autoptr(Scene) scene =
            layout_checked((Figure){&style,
                                    &curve_chart,
                                    {(const Profile *[]){one, two}, 1 + (seed % 5 == 0), NULL},
                                    .options = options});
        assert_non_null(find_text(scene, "clients"));
    }
}

static void points_over_decades_get_a_log_axis_and_names_lose_their_start(void **state)
{
    g_autoptr(Scene) scene = curve_of(
        "name,n,ms\nBenchmarkSort/quick,10,1\nBenchmarkSort/quick,100,10\n"
        "BenchmarkSort/quick,1000,1000\nBenchmarkSort/merge,10,2\nBenchmarkSort/merge,100,15\n"
        "BenchmarkSort/merge,1000,900\n",
        (ChartOptions){0});
    assert_scene_says(scene, "1 ms 10 ms 100 ms 1 s");
    assert_scene_says(scene, " quick merge");
}

static void only_a_column_loses_its_unit_and_never_its_identity(void **state)
{
    assert_curves("name,clients,time_ms\nsleep_ms,1,5\nsleep_ms,2,6\nsleep_us,1,1\nsleep_us,2,2\n",
                  (ChartOptions){0}, "sleep_ms sleep_us ");
    assert_curves("clients,wait_ms,wait_us\n1,5,6\n2,7,8\n", (ChartOptions){0}, "wait_ms wait_us ");
}

static void a_column_after_a_spread_is_still_a_curve(void **state)
{
    assert_curves("clients,a_errors,a_stddev,b_errors,b_stddev\n1,100,2,80,3\n2,55,2,42,1\n",
                  (ChartOptions){0}, "a_errors b_errors ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_rows_have_students_interval),
        cmocka_unit_test(doubling_values_are_evenly_apart_and_the_metric_starts_at_zero),
        cmocka_unit_test(even_steps_stay_linear),
        cmocka_unit_test(large_values_are_short),
        cmocka_unit_test(only_columns_that_measure_the_same_share_the_axis),
        cmocka_unit_test(a_log_axis_says_what_it_cannot_show),
        cmocka_unit_test(with_no_parameter_the_error_names_the_option),
        cmocka_unit_test(any_curves_fit_any_size),
        cmocka_unit_test(points_over_decades_get_a_log_axis_and_names_lose_their_start),
        cmocka_unit_test(only_a_column_loses_its_unit_and_never_its_identity),
        cmocka_unit_test(a_column_after_a_spread_is_still_a_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
