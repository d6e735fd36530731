#include "analysis/time/time_pattern.h"
#include "tests/recording.h"

/* A line for each pattern. */
static void assert_patterns(const Profile *profile, const char *expected)
{
    g_autoptr(Groups) categories = categories_new(&profile, 1, (Grouping){0}, 0, 0);
    g_autoptr(GArray) patterns = time_patterns_find(profile, categories);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < patterns->len; i++) {
        const TimePattern *pattern = &g_array_index(patterns, TimePattern, i);
        g_autofree char *sentence = time_pattern_sentence(
            pattern, profile, categories->names->items[pattern->category].name);
        g_string_append_printf(text, "%s (%s)\n", sentence, time_pattern_option(pattern).text);
    }
    assert_string_equal(text->str, expected);
}

static void a_stall_and_a_start_are_found(void **state)
{
    g_autoptr(Profile) profile = server_with_phases();
    assert_patterns(profile,
                    "compact takes over for 0.25 s of every second, from 2 s on (--time 2,2.25)\n"
                    "load takes over for the first 1 s (--time 0,1)\n");
}

static void a_burst_beside_busy_threads_does_not_take_over(void **state)
{
    g_autoptr(Profile) profile = recording_new("in", NULL);
    for (int i = 0; i < 8000; i++) {
        const Sample sample = {.weight = 1, .seconds = i / 2000.0};
        record(profile, i % 2 ? "parse" : "send", NULL, sample);
        if (i % 2 && i >= 3000 && i < 4000)
            record(profile, "flush", NULL, sample);
    }
    assert_patterns(finished(profile), "flush runs from 1.5 s to 2 s (--time 1.5,2)\n");
}

/* Samples come in runs, as they do where one call outlasts several, and differ widely in weight. */
static void steady_work_has_no_pattern(void **state)
{
    static const char *const names[] = {"a", "a", "a", "a", "b", "b", "b", "c", "c", "d"};
    for (uint32_t seed = 0; seed < 120; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Profile) profile = recording_new("in", NULL);
        const char *name = "a";
        for (int i = 0; i < 100 << seed % 7; i++) {
            if (g_rand_double(random) * (1 + seed % 5) < 1)
                name = names[g_rand_int_range(random, 0, G_N_ELEMENTS(names))];
            const double weight = seed % 3 ? 1 : pow(1000, g_rand_double(random));
            record(profile, name, NULL, (Sample){.weight = weight, .seconds = i / 1000.0});
        }
        assert_patterns(finished(profile), "");
    }
}

static void no_times_have_no_pattern(void **state)
{
    g_autoptr(Profile) profile = read_text("m;a 1\n");
    assert_patterns(profile, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stall_and_a_start_are_found),
        cmocka_unit_test(a_burst_beside_busy_threads_does_not_take_over),
        cmocka_unit_test(steady_work_has_no_pattern),
        cmocka_unit_test(no_times_have_no_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
