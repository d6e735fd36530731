#include "tests/parsers/changed_fixture.h"

#define THREADS "strace/threads.txt"

static void pastes_and_damage_do_no_harm(void **state)
{
    assert_fixture_is_robust(THREADS);
    assert_fixture_is_robust("strace/stacks.txt");
    assert_two_runs_warn(THREADS);
}

static void calls_are_counted_and_their_durations_kept(void **state)
{
    g_autoptr(Profile) profile = read_fixture(THREADS, (ReadOptions){.keeps_durations = true});
    assert_near(cell_of(profile, "fsync", "calls"), 2, 0);
    assert_near(cell_of(profile, "openat", "errors"), 1, 0);
    assert_false(profile_is_distribution(profile));
    assert_string_equal(profile->distributions->unit, UNIT_MICROSECONDS);
    assert_near(distribution_percentile(series_of(profile, "fsync"), 50), 12105, 0);
    assert_near(distribution_percentile(series_of(profile, "fsync"), 99), 114088, 0);
    assert_fixture_metric(THREADS, "calls", 5, "calls");
    assert_fixture_metric("strace/stacks.txt", "calls", 2, "calls");
}

static void no_argument_becomes_a_name(void **state)
{
    g_autoptr(Profile) profile = read_fixture(THREADS, (ReadOptions){.keeps_times = true});
    g_autoptr(GString) names = g_string_new(NULL);
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        g_string_append_printf(names, "%s,", profile_symbol(profile, id)->name);
    assert_string_equal(names->str, "openat,thread 41,write,clock_nanosleep,thread 42,fsync,exit,"
                                    "exit_group,");
    assert_int_equal(profile->input->facts->len + profile->input->notes->len, 0);
}

static void every_clock_gives_the_start_of_a_call(void **state)
{
    static const char *const clocks[][3] = {
        {"23:59:59.500000", "23:59:59.750000", "00:00:00.250000"},
        {"1700000000.500000", "1700000000.750000", "1700000001.250000"},
        {"     0.000000", "     0.250000", "     0.500000"},
        {"[pid  7<a b>] 10:00:00.5 (+ 0.1) [  0] [00007f7b]", "10:00:00.75", "7 10:00:01.25"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
        g_autofree char *text =
            g_strdup_printf("%s read(3, \"\", 1) = 0 <0.000010>\n%s fsync(3 <unfinished ...>\n"
                            "%s <... fsync resumed>) = 0 <0.500000>\n",
                            clocks[i][0], clocks[i][1], clocks[i][2]);
        g_autoptr(Profile) profile = read_text_with(text, (ReadOptions){.keeps_times = true});
        assert_times(profile, "0:10 0.25:500000 ");
        assert_folds_with(text, window(0.1, 0.3), "fsync 500000\n");
    }
}

static void other_output_may_break_a_line(void **state)
{
    g_autoptr(Profile) profile =
        read_text("write(1, \"one\\ntwo\\n\", 8one\ntwo\n) = 8 <0.000030>\n"
                  "clone(flags=SIGCHLDstrace: Process 8 attached\n, tls=0) = 8 <0.000200>\n"
                  "[pid     8] read(0,  <detached ...>\n"
                  "% time     seconds  usecs/call     calls    errors syscall\n"
                  "100.00    0.000230         115         2           total\n");
    assert_folded(profile, "clone 200\nwrite 30\n");
    assert_no_damage(profile);
    assert_non_null(find_note(profile, NOTE_LIMIT, "not returned are left out: 1"));
}

static void a_cut_line_is_no_call(void **state)
{
    assert_damaged("close(3) = 0 <0.000010>\nread(3, \"a) = 1", "close 10\n", "not be read", 2);
}

static void without_durations_calls_are_counted(void **state)
{
    g_autoptr(Profile) profile = read_text_with("close(3) = 0\nclose(4) = 0\nbrk(NULL) = 0x5a\n",
                                                (ReadOptions){.keeps_durations = true});
    assert_folded(profile, "brk 1\nclose 2\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "strace -T"));
    assert_null(profile->distributions);
}

static void equations_and_ltrace_are_not_claimed(void **state)
{
    assert_refused("f(0) = 1;\ng(x) = 2 * x;\n", (ReadOptions){0}, "no format");
    assert_refused("puts(\"a\") = 2 <0.000100>\n+++ exited (status 0) +++\n", (ReadOptions){0},
                   "no format");
}

static void a_call_that_was_killed_is_noted(void **state)
{
    g_autoptr(Profile) profile =
        read_text("7 read(0, \"\", 1) = 0 <0.000010>\n"
                  "8 pause( <unfinished ...>\n7 exit_group(0 <unfinished ...>\n"
                  "8 <... pause resumed> <unfinished ...>) = ?\n7 <... exit_group resumed>) = ?\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "are left out: 1."));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pastes_and_damage_do_no_harm),
        cmocka_unit_test(calls_are_counted_and_their_durations_kept),
        cmocka_unit_test(no_argument_becomes_a_name),
        cmocka_unit_test(every_clock_gives_the_start_of_a_call),
        cmocka_unit_test(other_output_may_break_a_line),
        cmocka_unit_test(a_cut_line_is_no_call),
        cmocka_unit_test(without_durations_calls_are_counted),
        cmocka_unit_test(equations_and_ltrace_are_not_claimed),
        cmocka_unit_test(a_call_that_was_killed_is_noted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
