#include "tests/parsers/changed_fixture.h"

static void pastes_and_damage_do_no_harm(void **state)
{
    assert_fixture_is_robust("rprof/mill.out");
    assert_fixture_survives_damage("stackprof/raw.json");
    assert_fixture_survives_damage("stackprof/edges.json");
}

static void r_has_memory_and_lines(void **state)
{
    assert_fixture_metric("rprof/mill.out", "memory", 10 * 8 + 600 + 100 * 8, UNIT_BYTES);
    g_autoptr(Profile) profile = read_fixture("rprof/mill.out", (ReadOptions){0});
    assert_int_equal(symbol_called(profile, "grind")->line, 3);
    assert_string_equal(symbol_called(profile, "grind")->line_file, "mill.R");
    assert_near(profile->samples, 4, 0);
}

static void an_appended_recording_has_its_own_interval(void **state)
{
    static const char text[] = "sample.interval=20000\n\"a\" \nsample.interval=5000\n"
                               "\"x[[\"f\"]]\" \"a\" \n\"a\" \n";
    assert_reads_as(text, "rprof", "a 25000\na;x[[\"f\"]] 5000\n");
    assert_folds_with(text, window(0.02, 0.025), "a;x[[\"f\"]] 5000\n");
    assert_damaged("sample.interval=20000\n\"a\" \n\"b\" \"cu", "a 20000\n", "could not be read",
                   3);
}

static void stackprof_has_times_and_lines(void **state)
{
    const ReadOptions options = {.keeps_times = true, .keeps_lines = true};
    g_autoptr(Profile) profile = read_fixture("stackprof/raw.json", options);
    assert_times(profile, "0:1000 0.001:1000 0.002:1000 0.003:1000 0.004:1000 0.005:1000 ");
    assert_int_equal(profile->metric.quantity, QUANTITY_WALL_TIME);
    const Sample first = g_array_index(profile->times->samples, Sample, 0);
    assert_int_equal(profile_frame(profile, first.stack)->line, 3);
    assert_kind(profile, "Integer#times", KIND_LIBRARY);
}

static void only_the_wall_clock_keeps_its_interval(void **state)
{
    assert_fixture_metric("stackprof/edges.json", NULL, 6, UNIT_SAMPLES);
    g_autoptr(Profile) objects = read_fixture_with("stackprof/raw.json", "\"wall\"", "\"object\"");
    assert_string_equal(objects->metric.unit, "objects");
    assert_near(objects->total, 6000, 0);
}

static void edges_give_an_estimate(void **state)
{
    g_autoptr(Profile) profile = read_fixture("stackprof/edges.json", (ReadOptions){0});
    assert_true(profile_has_estimated_stacks(profile));
    assert_near(weight_of(profile, "Object#sift").total, 4, 0);
}

static void missed_samples_and_missing_frames_are_told(void **state)
{
    g_autoptr(Profile) profile =
        read_fixture_with("stackprof/raw.json", "missed_samples\":0", "missed_samples\":2");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "missed 25%"));
    assert_changed_fixture_refused("stackprof/raw.json", "\"1\":{", "\"2\":{",
                                   "frame that it lacks");
    assert_changed_fixture_refused("stackprof/raw.json", "480,1],", "480],", "stack that is cut");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pastes_and_damage_do_no_harm),
        cmocka_unit_test(r_has_memory_and_lines),
        cmocka_unit_test(an_appended_recording_has_its_own_interval),
        cmocka_unit_test(stackprof_has_times_and_lines),
        cmocka_unit_test(only_the_wall_clock_keeps_its_interval),
        cmocka_unit_test(edges_give_an_estimate),
        cmocka_unit_test(missed_samples_and_missing_frames_are_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
