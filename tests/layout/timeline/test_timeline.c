#include "tests/recording.h"
#include "tests/scenes.h"

static char *text_of(const Profile *profile, const char *size, ChartOptions options)
{
    g_autoptr(Scene) scene = layout_simply(&timeline_chart, profile, size, options);
    return scene_text(scene);
}

static void phases_have_a_rate_lanes_and_shares(void **state)
{
    g_autoptr(Profile) profile = server_with_phases();
    g_autoptr(Scene) scene = layout_simply(&timeline_chart, profile, "screen", (ChartOptions){0});
    g_autofree char *text = scene_text(scene);
    assert_contains(
        text, "CPUs busy, in steps of 100 ms 0 0.2 0.4 0.6 0.8 1 server worker janitor 0 1 s");
    assert_contains(text, "compact 16.7%");
    const double first = tooltip_of(scene, "load, at 0")->box.x;
    const double second = tooltip_of(scene, "compact, at 2 s")->box.x - first;
    assert_near(tooltip_of(scene, "compact, at 5 s")->box.x - first, 2.5 * second, 1e-6);
}

static void many_processes_share_a_lane(void **state)
{
    g_autoptr(Profile) profile = recording_new("build", NULL);
    for (int i = 0; i < 60; i++)
        record(profile, "f", number_printf(i < 58 ? "cc1 %d" : "ld %d", i).text,
               (Sample){.weight = 1, .seconds = i, .duration = 1});
    g_autofree char *text = text_of(finished(profile), "page", (ChartOptions){0});
    assert_contains(text, "58 × cc1 2 × ld");
}

static void regular_events_do_not_beat_with_the_step(void **state)
{
    g_autoptr(Profile) profile = recording_new("timer", NULL);
    for (int tick = 0; tick < 67; tick++)
        record(profile, "tick", NULL, (Sample){.weight = 1, .seconds = tick * 0.1001});
    g_autofree char *text = text_of(finished(profile), "page", (ChartOptions){0});
    assert_contains(text, "in steps of 100 ms");
}

static void counters_get_a_chart_each(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("     1.000000000,500.00,msec,task-clock,500000000,100.00,,\n"
                       "     1.000000000,30,,page-faults,500000000,100.00,,\n"
                       "     2.000000000,2000.00,msec,task-clock,500000000,100.00,,\n"
                       "     2.000000000,40,,page-faults,500000000,100.00,,\n",
                       (ReadOptions){.keeps_times = true});
    g_autofree char *text = text_of(profile, "page", (ChartOptions){0});
    assert_contains(text, "task-clock CPUs busy 0 1 2 page-faults a second 0 20 40");
}

static void an_input_with_no_times_is_sent_elsewhere(void **state)
{
    g_autoptr(Profile) profile = read_text("m;a 1\n");
    const Profile *only = profile;
    g_autoptr(GError) error = NULL;
    assert_false(timeline_chart.check(&(ChartInput){&only, 1, NULL}, &(ChartOptions){0}, &error));
    assert_contains(error->message, "has no times; draw it with `flame`");
}

static Profile *random_recording(GRand *random, const Profile *beside)
{
    Profile *profile = recording_new(beside ? "another recording" : "a recording", beside);
    const double span = pow(10, g_rand_double_range(random, -6, 5));
    const double start = g_rand_boolean(random) * 37 * span;
    const int threads = g_rand_int_range(random, 1, 30);
    for (int i = 1 << g_rand_int_range(random, 0, 10); i > 0; i--) {
        record(profile, number_printf("main;a_function_with_a_long_name_%d", i % 11).text,
               number_printf("a thread named %c %d", 'a' + i % threads / 2, i % threads).text,
               (Sample){.weight = span * g_rand_double(random),
                        .seconds = start + span * g_rand_double(random)});
    }
    return finished(profile);
}

static void any_recording_fits_any_size(void **state)
{
    static const char *const sizes[] = {"column", "page", "slide", "screen"};
    for (uint32_t seed = 0; seed < 96; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Profile) one = random_recording(random, NULL);
        g_autoptr(Profile) two = random_recording(random, one);
        const Profile *both[] = {one, two};
        const Style style = fixed_style(sizes[seed % 4], THEMES[seed % 3]);
        g_autoptr(Scene) scene = layout_checked((Figure){&style,
                                                         &timeline_chart,
                                                         {both, 1 + (seed % 5 == 0), NULL},
                                                         .options = {.normalize = seed % 7 == 0}});
        assert_non_null(find_text(scene, "in steps of"));
    }
}

static void the_time_of_the_clock_is_no_busy_thread(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("     1.000000000,1000000000,ns,duration_time,1000000000,100.00,,\n"
                       "     1.000000000,30,,page-faults,500000000,100.00,,\n     "
                       "2.000000000,40,,page-faults,500000000,100.00,,\n",
                       (ReadOptions){.keeps_times = true});
    g_autofree char *text = text_of(profile, "page", (ChartOptions){.top = 1});
    assert_contains(text, "duration_time seconds a second");
    assert_contains(text, "Shown: 1 of 2 counters");
}

static void counters_of_like_size_share_a_scale(void **state)
{
    g_autoptr(Profile) profile = read_text_with("time,ours,base\n0,40,20\n1,39,19\n2,40,20\n",
                                                (ReadOptions){.keeps_times = true});
    g_autofree char *text = text_of(profile, "page", (ChartOptions){0});
    assert_contains(text, "ours 0 20 40 base 0 20 40");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phases_have_a_rate_lanes_and_shares),
        cmocka_unit_test(many_processes_share_a_lane),
        cmocka_unit_test(regular_events_do_not_beat_with_the_step),
        cmocka_unit_test(counters_get_a_chart_each),
        cmocka_unit_test(an_input_with_no_times_is_sent_elsewhere),
        cmocka_unit_test(any_recording_fits_any_size),
        cmocka_unit_test(the_time_of_the_clock_is_no_busy_thread),
        cmocka_unit_test(counters_of_like_size_share_a_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
