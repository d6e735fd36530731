#include "analysis/distributions.h"
#include "tests/layout/common/strokes.h"

/* In microseconds, and as yet with no series. It shares its symbols with `beside`, or NULL. */
static Profile *values_new(const char *name, const Profile *beside)
{
    Profile *profile = profile_of_input(input_new(name));
    if (beside) {
        symbols_free(profile->symbols);
        profile->symbols = symbols_share(beside->symbols);
    }
    profile->distributions = distributions_new(UNIT_MICROSECONDS, true);
    profile->table = table_new();
    return profile;
}

static Series *series_called(Profile *profile, const char *name)
{
    return distributions_series(
        profile->distributions,
        name ? symbols_intern(profile->symbols, span_of(name), KIND_UNSTATED) : NO_SYMBOL);
}

static Profile *counting_up_to(int last)
{
    Profile *profile = values_new("input", NULL);
    for (int value = 1; value <= last; value++)
        distribution_add_value(series_called(profile, NULL)->values, value, 1);
    return profile;
}

static Scene *at_column(const Profile *profile, ChartOptions options)
{
    return layout_simply(&distribution_chart, profile, "column", options);
}

static void the_line_goes_through_its_percentiles(void **state)
{
    g_autoptr(Profile) profile = counting_up_to(200);
    const Profile *only = profile;
    assert_ptr_equal(chart_for(&(ChartInput){&only, 1, NULL}), &distribution_chart);
    g_autoptr(Scene) scene = at_column(profile, (ChartOptions){0});
    assert_scene_says(scene, "count p50 p99 max 200 100 µs 198 µs 200 µs");
    assert_null(find_text(scene, "99.9"));
    g_autoptr(GArray) points = stroke_points(scene, 0);
    guint median = 0;
    while (point_of(points, median).y > middle_of(scene, "50%").y)
        median++;
    assert_near(point_of(points, median).x, middle_of(scene, "100 µs").x, 1.5);
}

static void buckets_are_steps_and_an_overflow_has_no_end(void **state)
{
    g_autoptr(Profile) profile = values_new("input", NULL);
    const Bucket buckets[] = {{0, 20, 50}, {20, 40, 40}, {40, INFINITY, 10}};
    for (size_t i = 0; i < G_N_ELEMENTS(buckets); i++)
        distribution_add_range(series_called(profile, NULL)->values, buckets[i]);
    g_autoptr(Scene) scene = at_column(profile, (ChartOptions){.style = STYLE_CDF});
    assert_scene_says(scene, "upper bounds");
    assert_scene_says(scene, "100 20 µs ≥ 40 µs ≥ 40 µs 10 values lie beyond the last bucket");
    g_autoptr(GArray) points = stroke_points(scene, 0);
    for (guint i = 1; i < points->len; i++) {
        const Point from = point_of(points, i - 1);
        assert_near(fmin(point_of(points, i).x - from.x, from.y - point_of(points, i).y), 0, 1e-6);
    }
    assert_near(point_of(points, 2).x, middle_of(scene, "20 µs").x, 0.01);
    assert_near(point_of(points, 2).y, middle_of(scene, "50%").y, 0.01);
}

static void a_histogram_keeps_the_buckets_of_its_input(void **state)
{
    g_autoptr(Profile) profile = values_new("input", NULL);
    for (int i = 0; i < 4; i++)
        distribution_add_range(series_called(profile, NULL)->values,
                               (Bucket){8 << i, 16 << i, 10 * (i + 1)});
    g_autoptr(Scene) scene = at_column(profile, (ChartOptions){.style = STYLE_HISTOGRAM});
    g_autoptr(GArray) points = stroke_points(scene, 0);
    assert_int_equal(points->len, 10);
    for (guint i = 0; i < 4; i++) {
        assert_near(point_of(points, 1 + 2 * i).y,
                    middle_of(scene, number_printf("%u%%", 10 * (i + 1)).text).y, 0.01);
        assert_near(point_of(points, 2 + 2 * i).x - point_of(points, 1 + 2 * i).x,
                    point_of(points, 2).x - point_of(points, 1).x, 0.01);
    }
}

static void zeros_count_but_lie_off_a_log_axis(void **state)
{
    g_autoptr(Profile) profile = counting_up_to(500);
    distribution_add_value(series_called(profile, NULL)->values, 0, 500);
    g_autoptr(Scene) scene = at_column(profile, (ChartOptions){0});
    assert_scene_says(scene, "500 values are 0");
    g_autoptr(GArray) points = stroke_points(scene, 0);
    assert_near(point_of(points, 0).y, middle_of(scene, "50%").y, 0.01);
}

static void the_axis_ends_where_it_is_asked_to(void **state)
{
    g_autoptr(Profile) profile = counting_up_to(3000);
    g_autoptr(Scene) scene =
        at_column(profile, (ChartOptions){.axis_max = 2, .axis_unit = UNIT_MILLISECONDS});
    assert_scene_says(scene, "Values over 2 ms lie beyond the axis.");
    assert_check_fails(&distribution_chart, profile,
                       (ChartOptions){.axis_max = 2, .axis_unit = "MB"}, "--axis-max is in MB");
}

static void inputs_whose_series_differ_in_name_are_all_drawn(void **state)
{
    g_autoptr(Profile) one = values_new("one", NULL);
    g_autoptr(Profile) two = values_new("two", one);
    for (int i = 0; i < 12; i++)
        distribution_add_value(
            series_called(i < 10 ? one : two, number_printf("job %d", i).text)->values, 5, 1);
    g_autoptr(GArray) chosen = choose_series((const Profile *[]){one, two}, 2, 2);
    assert_string_equal(g_array_index(chosen, NamedSeries, 1).name, "two: job 10");
}

static void an_input_with_no_values_is_refused(void **state)
{
    g_autoptr(Profile) stacks = read_text("m;a 1\n");
    assert_check_fails(&distribution_chart, stacks, (ChartOptions){0},
                       "has no values or durations");
    g_autoptr(Profile) emptied = values_new("input", NULL);
    assert_check_fails(&distribution_chart, emptied, (ChartOptions){0}, "that the selection keeps");
}

static void add_random_values(Series *series, GRand *random)
{
    const double size = pow(10, g_rand_double_range(random, -6, 12));
    const double spread = g_rand_int_range(random, 0, 4) * g_rand_double_range(random, 0, 3);
    const bool is_histogram = g_rand_boolean(random);
    for (int runs = g_rand_int_range(random, 1, 4); runs > 0; runs--) {
        Distribution *run = distribution_new();
        for (int i = (1 << g_rand_int_range(random, 0, 8)) - (runs == 3); i > 0; i--) {
            const double value = (i % 7 != 3) * size * pow(10, spread * g_rand_double(random));
            const double low = exp2(floor(log2(value)));
            if (is_histogram)
                distribution_add_range(run, (Bucket){low, i % 5 == runs ? HUGE_VAL : 2 * low, i});
            else
                distribution_add_value(run, value, i * i);
        }
        distribution_add(series->values, run, 1);
        g_ptr_array_add(series->runs, run);
    }
}

static void any_values_fit_any_size(void **state)
{
    static const char *const sizes[] = {"column", "page", "slide", "screen", "a4"};
    for (uint32_t seed = 0; seed < 270; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Profile) one = values_new("a first input with a rather long name", NULL);
        g_autoptr(Profile) two = values_new("another", one);
        for (int i = g_rand_int_range(random, 0, 14); i >= -1; i--)
            add_random_values(series_called(i % 2 == 0 ? one : two,
                                            number_printf("call_number_%d", (i + 1) / 3).text),
                              random);
        const Style style = fixed_style(sizes[seed % 5], THEMES[seed % 3]);
        const ChartOptions options = {.style = (DistributionStyle)(1 + seed / 3 % 3),
                                      .log = seed % 7 == 0,
                                      .axis_max = seed % 11 == 0 ? 1000 : 0};
        g_autoptr(Scene) scene =
            layout_checked((Figure){&style,
                                    &distribution_chart,
                                    {(const Profile *[]){one, two}, 1 + seed % 2, NULL},
                                    .options = options});
        assert_non_null(find_text(scene, "p50"));
    }
}

static void the_axis_of_several_columns_is_not_named_for_the_first(void **state)
{
    g_autoptr(GString) text = g_string_new("ours (ms),base (ms)\n");
    for (int i = 1; i <= 60; i++)
        g_string_append_printf(text, "%d,%d\n", i, 2 * i);
    g_autoptr(Profile) profile = read_text(text->str);
    g_autoptr(Scene) scene = at_column(profile, (ChartOptions){0});
    assert_scene_says(scene, "percentile time");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_line_goes_through_its_percentiles),
        cmocka_unit_test(buckets_are_steps_and_an_overflow_has_no_end),
        cmocka_unit_test(a_histogram_keeps_the_buckets_of_its_input),
        cmocka_unit_test(zeros_count_but_lie_off_a_log_axis),
        cmocka_unit_test(the_axis_ends_where_it_is_asked_to),
        cmocka_unit_test(inputs_whose_series_differ_in_name_are_all_drawn),
        cmocka_unit_test(an_input_with_no_values_is_refused),
        cmocka_unit_test(any_values_fit_any_size),
        cmocka_unit_test(the_axis_of_several_columns_is_not_named_for_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
