#include "tests/checks.h"

#define BANNER " Performance counter stats for './shop':\n\n"
#define COUNTERS "cycles 4200000\ntask-clock 12.5\n"

static void every_form_gives_the_same_counters(void **state)
{
    static const char *const texts[] = {
        BANNER "  12.50 msec task-clock  #  0.9 CPUs utilized\n  4,200,000   cycles  # 0.3 GHz\n\n"
               "  0.013000000 seconds time elapsed\n\n  0.010000000 seconds user\n",
        BANNER
        "  12,50 msec task-clock\n  4.200.000   cycles\n\n  0,013000000 seconds time elapsed\n",
        BANNER "  12,50 msec task-clock\n  4 200 000   cycles\n",
        BANNER "CPU0  10.00 msec task-clock\nCPU1  2.50 msec task-clock\n"
               "CPU0  4000000  cycles\nCPU1  200000  cycles\n",
        "12.50,msec,task-clock,12500000,100.00,0.9,CPUs "
        "utilized\n4200000,,cycles,12500000,100.00,,\n",
        "12,50,msec,task-clock,12500000,100,00,0,CPUs "
        "utilized\n4200000,,cycles,12500000,100,00,,\n",
        "\"12.50\";\"msec\";\"task-clock\";\"12500000\";\"100.00\"\n"
        "\"4200000\";\"\";\"cycles\";\"12500000\";\"100.00\"\n",
        "12.50:msec:task-clock:12500000:100.00:0.9:CPUs "
        "utilized\n4200000::cycles:12500000:100.00::\n",
        "12.50 msec task-clock 12500000 100.00 0.9 CPUs utilized\n4200000  cycles 12500000 "
        "100.00\n",
        "12.50@@msec@@task-clock@@12500000@@100.00\n4200000@@@@cycles@@12500000@@100.00\n",
        "12.50,msec,task-clock,12500000,100.00,,\n4200000,,cycles,12500000,100.00,,\n"
        ",12500000,100.00,,,,TopdownL1\n,,,,22.5,%  tma_retiring\n,,,,7.5,%  tma_bad_speculation\n",
        BANNER
        "  12.50 msec task-clock\n  4,200,000   cycles\n"
        "     TopdownL1 (cpu_core)   #  22.5 %  tma_retiring\n     #  7.5 %  tma_bad_speculation\n",
        "Performance counter statistics:\n\n#  count  event_name  # count / runtime\n"
        "  12.500000(ms)  task-clock  # 0.9 cpus used  (100%)\n  4,200,000  cycles  # 0.3 GHz\n\n"
        "Total test time: 0.013000 seconds.\n",
        "88 orders\n500 cycles\n\n" BANNER "  12.50 msec task-clock\n  4,200,000   cycles\n",
        "{\"counter-value\" : \"12.500000\", \"unit\" : \"msec\", \"event\" : \"task-clock\"}\n"
        "{\"counter-value\" : \"4200000.000000\", \"unit\" : \"\", \"event\" : \"cycles\"}\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_string_equal(profile->input->format, "perf-stat");
        assert_folded(profile, COUNTERS);
        assert_int_equal(profile->input->notes->len, 0);
        assert_true(isnan(profile->total));
        assert_string_equal(table_row_at(profile->table, 0)->unit, "ms");
    }
    assert_survives_pasting(texts[0], "perf-stat", COUNTERS);
}

static void intervals_add_up_inside_the_window(void **state)
{
    const char *text =
        "#  time  counts unit events\n"
        " 1.000100000  100  cycles\n 2.000200000  20  cycles\n 3.000300000  3  cycles\n"
        "\n" BANNER "  123  cycles\n";
    assert_reads_as(text, "perf-stat", "cycles 123\n");
    g_autoptr(Profile) mixed =
        read_text(" 1.000100000  100  cycles\nsent 40 to 2\n 2.000200000  20  cycles\n");
    assert_int_equal(mixed->input->notes->len, 0);
    assert_folds_with(text, window(1, 2), "cycles 20\n");
}

static void not_counted_is_not_zero(void **state)
{
    g_autoptr(Profile) profile =
        read_text(BANNER "  <not counted>  branches\n  0  cs\n  7  cycles\n");
    assert_true(isnan(table_value(profile->table, 0, 0)));
    assert_near(table_value(profile->table, 1, 0), 0, 0);
    assert_non_null(find_note(profile, NOTE_LIMIT, "Not counted: “branches”."));
}

static void estimates_are_noted(void **state)
{
    g_autoptr(Profile) profile = read_text(BANNER "  900  cycles  ( +-  2.03% )  (49.90%)\n");
    assert_folded(profile, "cycles 900\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "scaled"));
    assert_non_null(find_note(profile, NOTE_LIMIT, "means"));
}

static void an_event_in_two_groups_is_not_added(void **state)
{
    assert_reads_as(BANNER "  900  cycles\n  5  branches\n  901  cycles\n", "perf-stat",
                    "branches 5\ncycles #2 901\ncycles 900\n");
}

static void each_run_is_a_metric(void **state)
{
    const char *text =
        BANNER "  900  cycles\n  0.1 seconds time elapsed\n" BANNER "  700  cycles\n";
    assert_reads_as(text, "perf-stat", "cycles 900\n");
    assert_folds_with(text, (ReadOptions){.metric = "run 2"}, "cycles 700\n");
}

static void a_label_between_counters_starts_a_run(void **state)
{
    const char *text = "Old:\n  900  cycles\n  40  instructions\nWith patch 2/3:\n"
                       "  700  cycles\n  30  instructions\n";
    assert_survives_pasting(text, "perf-stat", "cycles 900\ninstructions 40\n");
    assert_folds_with(text, (ReadOptions){.metric = "run 2"}, "cycles 700\ninstructions 30\n");
    assert_damaged("  900  cycles\nsomething else\n  40  instructions\n",
                   "cycles 900\ninstructions 40\n", "1 line", 2);
}

static void repeats_give_a_spread_and_the_elapsed_time(void **state)
{
    g_autoptr(Profile) profile =
        read_text(" Performance counter stats for './shop' (4 runs):\n\n"
                  "  2,000  cycles  # 0.3 GHz  ( +-  1,50% )\n  7  cs\n\n"
                  "  # Table of individual measurements:\n  1,120 (-0,005) #\n\n"
                  "  1,125 +- 0,004 seconds time elapsed  ( +-  0,36% )\n");
    assert_near(table_spread(profile->table, 0, 0).deviation, 60, 1e-9);
    assert_near(table_spread(profile->table, 0, 0).runs, 4, 0);
    assert_near(table_spread(profile->table, 1, 0).deviation, 0, 0);
    assert_near(profile->input->elapsed, 1.125, 0);
    assert_null(find_note(profile, NOTE_DAMAGE, ""));

    g_autoptr(Profile) separated = read_text("2000,,cycles,1.50%,1000,100.00,,\n");
    assert_near(table_spread(separated->table, 0, 0).deviation, 30, 1e-9);
    assert_near(table_spread(separated->table, 0, 0).runs, 0, 0);
}

static void intervals_have_times(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with(" 0.500000000,100,,cycles,9,100.00,,\n 1.000000000,20,,cycles,9,100.00,,\n",
                       (ReadOptions){.keeps_times = true});
    assert_true(profile_has_times(profile));
    assert_folded(profile, "cycles 120\n");
}

static void raw_events_keep_their_commas(void **state)
{
    assert_reads_as("81,,cpu/event=0x3c,umask=0/,1000,100.00,,\n", "perf-stat",
                    "cpu/event=0x3c,umask=0/ 81\n");
    assert_reads_as("81::sched:sched_switch:1000:100.00::\n", "perf-stat",
                    "sched:sched_switch 81\n");
}

static void a_spoiled_counter_warns(void **state)
{
    assert_damaged("#DIV/0!,,cs,1000,100.00,,\nNaN,,branches,1000,100.00,,\n"
                   "5,,cycles,1000,100.00,,\n6,,instructions,1000,100.00,,\n",
                   "cycles 5\ninstructions 6\n", "2 lines", 1);
}

static void time_takes_intervals_whole_in_the_rows_and_along_time(void **state)
{
    ReadOptions options = window(0, 1.5);
    options.keeps_times = true;
    g_autoptr(Profile) profile = read_text_with("     1.000000000   100   cycles\n     2.000000000 "
                                                "  200   cycles\n     3.000000000   400   cycles\n",
                                                options);
    assert_folded(profile, "cycles 300\n");
    assert_int_equal(profile->times->samples->len, 2);
    assert_near(g_array_index(profile->times->samples, Sample, 1).weight, 200, 0);
    assert_non_null(find_note(profile, NOTE_LIMIT, "counts whole"));
}

static void round_numbers_change_no_meaning(void **state)
{
    g_autoptr(Profile) clock =
        read_text(BANNER "   1000.000000 task-clock   # 1.0 CPUs utilized\n");
    assert_string_equal(profile_row_unit(clock, 0), UNIT_MILLISECONDS);
    g_autoptr(Profile) whole = read_text(BANNER "   1.000.000 cycles     (100,00%)\n");
    assert_null(find_note(whole, NOTE_LIMIT, "took turns"));
    g_autoptr(Profile) half = read_text(BANNER "   1.000.000 cycles     (50,00%)\n");
    assert_non_null(find_note(half, NOTE_LIMIT, "took turns"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_counters),
        cmocka_unit_test(intervals_add_up_inside_the_window),
        cmocka_unit_test(not_counted_is_not_zero),
        cmocka_unit_test(estimates_are_noted),
        cmocka_unit_test(an_event_in_two_groups_is_not_added),
        cmocka_unit_test(each_run_is_a_metric),
        cmocka_unit_test(a_label_between_counters_starts_a_run),
        cmocka_unit_test(repeats_give_a_spread_and_the_elapsed_time),
        cmocka_unit_test(intervals_have_times),
        cmocka_unit_test(raw_events_keep_their_commas),
        cmocka_unit_test(a_spoiled_counter_warns),
        cmocka_unit_test(time_takes_intervals_whole_in_the_rows_and_along_time),
        cmocka_unit_test(round_numbers_change_no_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
