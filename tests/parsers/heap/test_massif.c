#include "tests/parsers/fixtures.h"

#define SNAPSHOT(time, bytes, tree)                                                                \
    "snapshot=0\ntime=" #time "\nmem_heap_B=" #bytes "\nmem_heap_extra_B=8\nheap_tree=" tree "\n"
#define DETAILED(time, bytes, name)                                                                \
    SNAPSHOT(time, bytes, "detailed")                                                              \
    "n1: " #bytes " (heap allocation functions) malloc\n n0: " #bytes " 0x1: " name "\n"

static const char RUN[] =
    "time_unit: ms\n" SNAPSHOT(0, 0, "empty") DETAILED(500, 30, "f(int, char) (a.cc:4)")
        SNAPSHOT(1000, 90, "empty") DETAILED(2000, 20, "??? (in /lib/libz.so.1)");

static void without_a_peak_the_largest_tree_serves(void **state)
{
    assert_survives_pasting(DETAILED(1, 99, "f (a.c:4)") SNAPSHOT(2, 100, "empty"), "massif",
                            "f 99\n");
    assert_damaged(RUN, "f(int, char) 30\n", "reached 90", 0);
    assert_folds_with(RUN, window(1, 3), "[libz.so.1] 20\n");
}

static void snapshots_are_states_along_time(void **state)
{
    g_autoptr(Profile) profile = read_text_with(RUN, (ReadOptions){.keeps_times = true});
    assert_near(profile->total, 30, 0);
    g_autoptr(GString) held = g_string_new(NULL);
    for (guint i = 0; i < profile->times->samples->len; i++) {
        const Sample sample = g_array_index(profile->times->samples, Sample, i);
        assert_true(sample.is_snapshot);
        g_string_append_printf(held, "%g:%g ", sample.seconds, sample.weight);
    }
    assert_string_equal(held->str, "0:0 0.5:30 1:90 2:20 ");
}

static void instructions_are_no_seconds(void **state)
{
    g_autoptr(GString) text = fixture("massif/bakery.massif");
    g_autoptr(Profile) profile = read_text_with(text->str, (ReadOptions){.keeps_times = true});
    assert_no_damage(profile);
    assert_string_equal(profile->times->clock_unit, "instructions");
    assert_refused(text->str, window(0, 1), "--time-unit=ms");
}

static void a_second_run_warns(void **state)
{
    assert_damaged(DETAILED(9, 5, "f (a.c:1)") SNAPSHOT(0, 0, "empty"), "f 5\n", "each run", 12);
}

static void a_cut_tree_is_left_out(void **state)
{
    assert_damaged(DETAILED(1, 5, "f (a.c:1)")
                       SNAPSHOT(2, 9, "peak") "n2: 9 (heap)\n n0: 4 0x1: g (a.c:2)\n",
                   "f 5\n", "cut", 14);
    assert_fixture_survives_damage("massif/bakery.massif");
}

static void snapshots_with_no_stacks_say_so(void **state)
{
    g_autoptr(Profile) profile =
        read_text("desc: x\ncmd: a\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\ntime=0\n"
                  "mem_heap_B=100\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=empty\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "No snapshot has stacks"));
}

static void a_peak_of_the_stacks_is_not_that_of_the_heap(void **state)
{
    g_autoptr(Profile) profile = read_text(DETAILED(
        1, 800, "load (a.c:1)") "snapshot=1\ntime=2\nmem_heap_B=5\nmem_stacks_B=9000\n"
                                "heap_tree=peak\nn1: 5 (heap)\n n0: 5 0x1: dive (a.c:2)\n");
    assert_folded(profile, "load 800\n");
    assert_no_damage(profile);
    assert_true(profile->metric.is_exact);
}

#define XTREE(metric, value)                                                                       \
    SNAPSHOT(7, value, "detailed") "n1: " #value " " metric "\n n0: " #value " 0x1: f (a.c:1)\n"

static void each_snapshot_of_an_xtree_is_a_metric(void **state)
{
    const char *text = XTREE("curB : currently allocated Bytes", 64)
        XTREE("curBk : currently allocated Blocks", 2) XTREE("totB : total allocated Bytes", 900);
    g_autoptr(Profile) bytes = read_text(text);
    assert_metrics(bytes, "curB curBk totB");
    assert_folded(bytes, "f 64\n");
    g_autoptr(Profile) blocks = read_text_with(text, (ReadOptions){.metric = "curBk"});
    assert_folded(blocks, "f 2\n");
    assert_string_equal(blocks->metric.unit, "blocks");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_peak_the_largest_tree_serves),
        cmocka_unit_test(snapshots_are_states_along_time),
        cmocka_unit_test(instructions_are_no_seconds),
        cmocka_unit_test(a_second_run_warns),
        cmocka_unit_test(a_cut_tree_is_left_out),
        cmocka_unit_test(snapshots_with_no_stacks_say_so),
        cmocka_unit_test(a_peak_of_the_stacks_is_not_that_of_the_heap),
        cmocka_unit_test(each_snapshot_of_an_xtree_is_a_metric),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
