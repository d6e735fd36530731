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
        "{\"counter-value\" : \"12.500000\", \"unit\" : \"msec\", \"event\" : \"task-clock\"}\n"
        "{\"counter-value\" : \"4200000.000000\", \"unit\" : \"\", \"event\" : \"cycles\"}\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_string_equal(profile->format, "perf-stat");
        assert_folded(profile, COUNTERS);
        assert_int_equal(profile->notes->len, 0);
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

static void raw_events_keep_their_commas(void **state)
{
    assert_reads_as("81,,cpu/event=0x3c,umask=0/,1000,100.00,,\n", "perf-stat",
                    "cpu/event=0x3c,umask=0/ 81\n");
}

static void a_spoiled_counter_warns(void **state)
{
    assert_damaged("#DIV/0!,,cs,1000,100.00,,\nNaN,,branches,1000,100.00,,\n"
                   "5,,cycles,1000,100.00,,\n6,,instructions,1000,100.00,,\n",
                   "cycles 5\ninstructions 6\n", "2 lines", 1);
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
        cmocka_unit_test(raw_events_keep_their_commas),
        cmocka_unit_test(a_spoiled_counter_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
