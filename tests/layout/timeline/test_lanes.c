#include "layout/timeline/state_lanes.h"
#include "tests/layout/common/strokes.h"
#include "tests/recording.h"

/* Four workers that do the same for ten seconds. */
static Profile *like_workers(void)
{
    Profile *profile = recording_new("server", NULL);
    for (int i = 0; i < 4000; i++)
        record(profile, "main;serve", number_printf("worker %d", i % 4).text,
               (Sample){.weight = 0.001, .seconds = i / 400.0});
    return profile;
}

static void like_threads_have_no_lanes(void **state)
{
    g_autoptr(Profile) profile = finished(like_workers());
    g_autoptr(Scene) scene = layout_simply(&timeline_chart, profile, "page", (ChartOptions){0});
    assert_null(find_text(scene, "worker"));
    assert_scene_says(scene, "4 s of CPU time");
}

static void like_threads_share_a_lane_beside_one_that_differs(void **state)
{
    g_autoptr(Profile) profile = like_workers();
    for (int i = 0; i < 500; i++) {
        record(profile, "main;flush", "worker 9",
               (Sample){.weight = 0.001, .seconds = 5 + i / 500.0});
        record(profile, "main;tick", "timer 7", (Sample){.weight = 0.0001, .seconds = i / 50.0});
    }
    g_autoptr(Scene) scene =
        layout_simply(&timeline_chart, finished(profile), "page", (ChartOptions){0});
    assert_scene_says(scene, "4 × worker worker 9");
    assert_scene_says(scene, "1 less busy thread has no lane.");
}

static void axis_max_is_a_height_or_the_end_of_time(void **state)
{
    g_autoptr(Profile) profile = finished(like_workers());
    g_autoptr(Scene) high = layout_simply(&timeline_chart, profile, "page",
                                          (ChartOptions){.axis_max = 4, .axis_unit = "CPUs"});
    assert_scene_says(high, "0 1 2 3 4 0");
    g_autoptr(Scene) late =
        layout_simply(&timeline_chart, profile, "page",
                      (ChartOptions){.axis_max = 20, .axis_unit = UNIT_SECONDS});
    assert_non_null(find_text(late, "20 s"));
    assert_check_fails(&timeline_chart, profile, (ChartOptions){.axis_max = 1, .axis_unit = "MB"},
                       "--axis-max is in MB");
}

static void spend(Profile *profile, const char *thread, FrameKind kind, double from, double to)
{
    Sample sample = {stack_of(profile, "main;work"),
                     symbols_intern(profile->symbols, span_of(thread), KIND_COMMAND),
                     to - from,
                     true,
                     .seconds = from,
                     .duration = to - from};
    if (kind_is_wait(kind))
        sample.stack = tree_child(profile->tree, sample.stack,
                                  symbols_intern(profile->symbols, SPAN(NAME_ASLEEP), kind));
    profile_add_sample(profile, &sample);
}

/* `jobs` compilers of a second each, three at once and the first of those on the path. Then a
 * sleep, which `wall` leaves out. */
static Input *build_of(int jobs)
{
    Input *input = input_new("build");
    Profile *both[] = {input_profile(input), input_add_profile(input)};
    for (int is_wall = 0; is_wall <= 1; is_wall++) {
        metric_set_name(&both[is_wall]->metric,
                        span_of(is_wall ? METRIC_NAME_WALL : METRIC_NAME_ELAPSED));
        metric_set_unit(&both[is_wall]->metric, UNIT_SECONDS);
        both[is_wall]->times = times_new();
        for (int job = 0; job < jobs; job += is_wall ? 1 : 3)
            spend(both[is_wall], number_printf("cc %d", job).text, KIND_PROGRAM, floor(job / 3.0),
                  floor(job / 3.0) + 1);
    }
    spend(both[0], "sleep", KIND_ASLEEP, jobs / 3.0, jobs / 3.0 + 2);
    finished(both[0]);
    finished(both[1]);
    return input;
}

static void the_jobs_of_a_build_follow_each_other_in_lanes(void **state)
{
    g_autoptr(Input) input = build_of(30);
    g_autoptr(Plot) plot = plot_new();
    g_autoptr(GArray) lanes = lanes_of_states(input_profile(input), 0.5, 10, plot);
    assert_int_equal(lanes->len, 4);
    const Lane *first = &g_array_index(lanes, Lane, 0);
    assert_string_equal(first->name, "10 × cc");
    assert_near(first->path->sum.of[0], 10, 1e-9);
    assert_near(time_series_peak(first->series), 1, 1e-9);
    const Lane *last = &g_array_index(lanes, Lane, 3);
    assert_string_equal(last->name, "sleep");
    assert_near(last->series->sum.of[3], 2, 1e-9);
}

static void the_path_is_whole_in_any_number_of_lanes(void **state)
{
    g_autoptr(Input) input = build_of(30);
    for (size_t room = 1; room < 6; room++) {
        g_autoptr(Plot) plot = plot_new();
        g_autoptr(GArray) lanes = lanes_of_states(input_profile(input), 0.5, room, plot);
        double path = 0;
        for (guint i = 0; i < lanes->len; i++)
            path += g_array_index(lanes, Lane, i).path->sum.of[0];
        assert_true(lanes->len <= room);
        assert_near(path, 12, 1e-9);
    }
}

static void a_thinned_thread_is_in_one_state_at_a_time(void **state)
{
    g_autoptr(Input) input = build_of(3);
    Profile *wall = input->profiles->pdata[1];
    spend(wall, "cc 0", KIND_ASLEEP, 0, 0.5);
    wall->times->is_thinned = true;
    g_autoptr(Plot) plot = plot_new();
    g_autoptr(GArray) lanes = lanes_of_states(input_profile(input), 0.5, 10, plot);
    assert_near(time_series_peak(g_array_index(lanes, Lane, 0).series), 1, 1e-9);
    assert_true(plot_has_note(plot, NOTE_THINNED));
}

static void states_have_a_legend_in_every_theme_and_size(void **state)
{
    static const char *const sizes[] = {"column", "page", "slide", "screen"};
    for (int i = 0; i < 12; i++) {
        g_autoptr(Input) input = build_of(3 + 3 * i);
        const Style style = fixed_style(sizes[i % 4], THEMES[i % 3]);
        g_autoptr(Scene) scene =
            layout_checked((Figure){&style, &timeline_chart,
                                    .input = {(const Profile *[]){input_profile(input)}, 1, NULL}});
        assert_scene_says(scene, "shares of the critical path");
        assert_scene_says(scene, "running asleep critical path");
    }
}

/* `make -j2` of five files, and a job that sleeps. */
static void a_recorded_build_has_its_whole_path_in_lanes(void **state)
{
    const ReadOptions options = {.keeps_times = true, .keeps_related_metrics = true};
    g_autoptr(Input) input =
        read_input(SOURCE_ROOT "/tests/fixtures/evaluation/build.perf-script.gz", &options, NULL);
    g_autoptr(Plot) plot = plot_new();
    g_autoptr(GArray) lanes = lanes_of_states(input_profile(input), 0.01, 6, plot);
    double path = 0;
    for (guint i = 0; i < lanes->len; i++)
        path += g_array_index(lanes, Lane, i).path->sum.of[0];
    assert_near(path, input->elapsed, 0.01 * input->elapsed);
    g_autoptr(Scene) scene =
        layout_simply(&timeline_chart, input_profile(input), "page", (ChartOptions){0});
    assert_scene_says(scene, "running waiting for a CPU on disk asleep critical path");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(like_threads_have_no_lanes),
        cmocka_unit_test(like_threads_share_a_lane_beside_one_that_differs),
        cmocka_unit_test(axis_max_is_a_height_or_the_end_of_time),
        cmocka_unit_test(the_jobs_of_a_build_follow_each_other_in_lanes),
        cmocka_unit_test(the_path_is_whole_in_any_number_of_lanes),
        cmocka_unit_test(a_thinned_thread_is_in_one_state_at_a_time),
        cmocka_unit_test(a_recorded_build_has_its_whole_path_in_lanes),
        cmocka_unit_test(states_have_a_legend_in_every_theme_and_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
