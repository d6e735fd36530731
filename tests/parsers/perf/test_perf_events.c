/* Which of a recording's events is read. */
#include "tests/checks.h"

#define SAMPLE(event, function) "app 1 1.000000: " event ":\n\t1 " function " (/bin/app)\n\n"

static void assert_either_order_gives(const char *a, const char *b, const char *metric,
                                      const char *folded)
{
    for (int turn = 0; turn < 2; turn++) {
        g_autofree char *text = g_strconcat(turn ? a : b, turn ? b : a, NULL);
        g_autoptr(Profile) profile =
            read_text_with(text, (ReadOptions){.metric = metric, .keeps_times = true});
        assert_folded(profile, folded);
        assert_int_equal(profile->tree->count, 3);
        assert_near(profile->times->samples->len, profile->samples, 0);
    }
}

static void the_default_does_not_depend_on_the_first_sample(void **state)
{
    const char *faults = SAMPLE("1 page-faults", "touch") SAMPLE("1 page-faults", "touch");
    assert_either_order_gives(faults, SAMPLE("9 cpu-clock", "work"), NULL, "app;work 9\n");
    assert_either_order_gives(faults, SAMPLE("9 branches", "jump"), NULL, "app;touch 2\n");
    assert_either_order_gives(SAMPLE("1 page-faults", "touch"), SAMPLE("9 branches", "jump"), NULL,
                              "app;jump 9\n");
    assert_either_order_gives(SAMPLE("1 cpu-clock", "a") SAMPLE("1 cpu-clock", "a"),
                              SAMPLE("9 cycles:P", "b"), NULL, "app;b 9\n");
}

static void the_other_events_are_noted_unless_one_was_named(void **state)
{
    const char *text = SAMPLE("1 page-faults", "touch") SAMPLE("9 cycles", "work");
    g_autoptr(Profile) profile = read_text(text);
    assert_non_null(find_note(profile, NOTE_LIMIT, "also has page-faults;"));
    g_autoptr(Profile) named = read_text_with(text, (ReadOptions){.metric = "cycles"});
    assert_int_equal(named->input->notes->len, 0);
    assert_refused(text, (ReadOptions){.metric = "branches"}, "it has cycles, page-faults");
}

static void an_exact_name_wins_over_a_near_one(void **state)
{
    assert_either_order_gives(SAMPLE("1 cycles:u", "f") SAMPLE("1 cycles:u", "f"),
                              SAMPLE("9 cycles", "g"), "cycles", "app;g 9\n");
    assert_either_order_gives(SAMPLE("1 cycles", "f"), SAMPLE("9 cpu-clock/freq=1000/u", "g"),
                              "cpu-clock", "app;g 9\n");
    assert_int_equal(match_metric("cycles:", "cycles:u"), MATCH_NONE);
    assert_int_equal(match_metric("MB", "MB/s"), MATCH_NONE);
}

static void tracepoints_with_no_chains_are_a_table(void **state)
{
    const char *text = "db 7 [000] 1.000000: syscalls:sys_enter_accept: fd: 0x3\n"
                       "db 7 [000] 1.500000: 9000 sched:sched_stat_runtime: runtime=9000 [ns]\n"
                       "db 8 [000] 2.000000: syscalls:sys_enter_read: fd: 0x4\n"
                       "db 8 [000] 3.000000: 10 syscalls:sys_enter_read: fd: 0x4\n";
    g_autoptr(Profile) profile = read_text_with(text, (ReadOptions){.keeps_times = true});
    assert_true(profile_has_rows(profile));
    assert_folded(profile, "sched:sched_stat_runtime 1\nsyscalls:sys_enter_accept 1\n"
                           "syscalls:sys_enter_read 11\n");
    assert_string_equal(profile->metric.unit, "events");
    const Sample *second = &g_array_index(profile->times->samples, Sample, 1);
    assert_string_equal(profile_frame(profile, second->stack)->name, "sched:sched_stat_runtime");
    assert_near(second->seconds, 0.5, 0);
    assert_near(second->weight, 1, 0);
    assert_folds_with(text, window(0.9, 1.5), "syscalls:sys_enter_read 1\n");
    assert_folds_with(text, (ReadOptions){.metric = "syscalls:sys_enter_read"}, "db 11\n");
}

/* A sample each millisecond, and `copies` of it. */
static GString *clock_samples(int count, int copies)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count * copies; i++) {
        g_string_append_printf(text, "app 1 5.%03d%03d: 1000000 cpu-clock:\n\t1 f (/bin/app)\n\n",
                               i / copies, i % copies * 4);
    }
    return text;
}

static void a_clock_that_was_given_twice_counts_once(void **state)
{
    for (int copies = 1; copies <= 2; copies++) {
        g_autoptr(GString) text = clock_samples(50, copies);
        g_autoptr(Profile) profile = read_text(text->str);
        assert_near(profile->total, 50e6, 0);
        assert_near(profile->samples, 50, 0);
    }
}

static void assert_elapsed(const char *text, ReadOptions options, double seconds)
{
    g_autoptr(Profile) profile = read_text_with(text, options);
    assert_near(profile->input->elapsed, seconds, 1e-9);
}

static void the_length_of_the_run_is_given_where_samples_tell_it(void **state)
{
    g_autoptr(GString) text = clock_samples(101, 1);
    assert_elapsed(text->str, (ReadOptions){0}, 0.1);
    assert_elapsed(text->str, window(0.02, 0.05), 0.03);
    assert_elapsed(text->str, window(0.06, INFINITY), 0.04);
    assert_elapsed(g_string_append(text, SAMPLE("1 cpu-clock", "f"))->str, (ReadOptions){0}, 0);
    g_autoptr(GString) few = clock_samples(5, 1);
    assert_elapsed(few->str, (ReadOptions){0}, 0);
    g_string_prepend(few, "app 1 4.000000: PERF_RECORD_COMM exec: app:1/1\n");
    g_string_append(few, "app 1 6.000000: PERF_RECORD_EXIT(1:1):(0:0)\n");
    assert_elapsed(few->str, (ReadOptions){0}, 2);
    g_string_prepend(few, "perf-exec 1 3.999950: 1000000 cpu-clock: 1100 f (/bin/app)\n");
    assert_elapsed(few->str, (ReadOptions){0}, 2.00005);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_does_not_depend_on_the_first_sample),
        cmocka_unit_test(the_other_events_are_noted_unless_one_was_named),
        cmocka_unit_test(an_exact_name_wins_over_a_near_one),
        cmocka_unit_test(tracepoints_with_no_chains_are_a_table),
        cmocka_unit_test(a_clock_that_was_given_twice_counts_once),
        cmocka_unit_test(the_length_of_the_run_is_given_where_samples_tell_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
