#include "tests/checks.h"

#define BANNER "Latency Top version : v0.1\n"
#define WAITS                                                                                      \
    BANNER "40 9000 800 pipe_read vfs_read\n3 610 500 xlog_wait [xfs] do_fsync\n10 1000 900 "      \
           "pipe_read vfs_read\n"

static void waits_counts_and_maxima_are_metrics(void **state)
{
    assert_survives_pasting(WAITS, "latency-stats",
                            "do_fsync;xlog_wait 610\nvfs_read;pipe_read 10000\n");
    g_autoptr(Profile) waits = read_text(WAITS);
    assert_metrics(waits, "wait count max");
    assert_string_equal(waits->metric.unit, UNIT_MICROSECONDS);
    assert_string_equal(profile_symbol(waits, weight_of(waits, "xlog_wait").symbol)->module, "xfs");
    assert_folds_with(WAITS, (ReadOptions){.metric = "count"},
                      "do_fsync;xlog_wait 3\nvfs_read;pipe_read 50\n");

    g_autoptr(Profile) longest = read_text_with(WAITS, (ReadOptions){.metric = "max"});
    assert_true(isnan(longest->total));
    assert_folded(longest, "do_fsync;xlog_wait 500\nvfs_read;pipe_read 900\n");
}

static void twelve_frames_are_cut_unless_they_reach_an_entry(void **state)
{
    assert_reads_as(
        BANNER "1 5 5 a b c d e f g h i j k l\n1 6 6 a b c d e f g h i j k entry\n1 7 7 x entry\n",
        "latency-stats",
        "[truncated];l;k;j;i;h;g;f;e;d;c;b;a 5\nentry;k;j;i;h;g;f;e;d;c;b;a 6\nentry;x 7\n");
}

static void the_last_snapshot_counts(void **state)
{
    assert_reads_as("time: 1.0\n" BANNER "1 5 5 a b\ntime: 2.0\n" BANNER "2 9 5 a b\n1 3 3 c b\n",
                    "latency-stats", "b;a 9\nb;c 3\n");
    assert_damaged(BANNER "1 5 5 a b\n1 3 3 c b\n" BANNER "2 9 5 a b\n", "b;a 5\nb;c 3\n",
                   "cut short", 5);
}

static void lists_of_different_tasks_add_up(void **state)
{
    assert_reads_as(BANNER "4 20 5 a b\n" BANNER "1 3 3 c b\n1 2 2 a b\n", "latency-stats",
                    "b;a 22\nb;c 3\n");
}

static void faults_are_named(void **state)
{
    assert_refused(BANNER, (ReadOptions){0}, "kernel.latencytop=1");
    assert_damaged(BANNER "1 5 5 a b\n2 9\n", "b;a 5\n", "1 line", 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_counts_and_maxima_are_metrics),
        cmocka_unit_test(twelve_frames_are_cut_unless_they_reach_an_entry),
        cmocka_unit_test(the_last_snapshot_counts),
        cmocka_unit_test(lists_of_different_tasks_add_up),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
