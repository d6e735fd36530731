#include "tests/checks.h"

static const char EVENTS[] =
    "   Web Content-7 [010] d..2. 10.000000: sched_waking: comm=a-1 [003]\n"
    " kworker/u8:1-12 [002] d..2  11.000000: sched_waking: comm=b\n"
    "        <idle>-0 [002] 12.000000: cpu_idle: state=1\n";

static void events_are_counted_for_each_cpu(void **state)
{
    assert_survives_pasting(EVENTS, "ftrace", "cpu_idle 1\nsched_waking 2\n");
    g_autoptr(Profile) profile = read_text(EVENTS);
    assert_metrics(profile, "count cpu2 cpu10");
    assert_string_equal(profile->unit, "events");
    assert_near(table_value(profile->table, 1, 2), 0, 0);
    assert_folds_with(EVENTS, (ReadOptions){.metric = "cpu10"}, "sched_waking 1\n");
    assert_refused(EVENTS, (ReadOptions){.metric = "cpu3"}, "count, cpu2, cpu10");
}

static void time_counts_from_the_first_record(void **state)
{
    assert_folds_with(EVENTS, window(1, 2), "sched_waking 1\n");
    assert_refused("sh-1 [000] ..... 12345: tick: a\n", window(0, 1), "no times");
}

static void every_layout_of_the_columns_is_read(void **state)
{
    assert_reads_as("  pool-2-io-31 (     30) [001] ..... 1.000001: tick: a\n"
                    "      <...>-31 (-------) [001] dNh1 1.000002: tick: a\n"
                    "      sh-9       1d..1. 18754us+: tick: a\n"
                    "      sh-9       1..... 18767us : tick: a\n"
                    "      sh-9       0d..1.  2.000000123: tick:\n"
                    "      sh-9 [000] ..... 99887766: tick: a\n",
                    "ftrace", "tick 6\n");
}

static void functions_and_system_calls_are_named(void **state)
{
    assert_reads_as("sh-9 [000] 1.000001: vfs_read <-ksys_read\n"
                    "sh-9 [000] 1.000002: vfs_read+0x4/0x90 <-ksys_read+0x1/0x20\n"
                    "sh-9 [000] 1.000003: function:     vfs_read <-- ksys_read\n"
                    "sh-9 [000] 1.000004: sys_read(fd: 3, count: 0x10)\n"
                    "sh-9 [000] 1.000005: sys_read -> 0x10\n",
                    "ftrace", "sys_enter_read 1\nsys_exit_read 1\nvfs_read 3\n");
    assert_reads_as("sh-9 [000] 1.000001: vfs_read\n", "ftrace", "vfs_read 1\n");
}

static void stacks_join_the_event_of_their_cpu(void **state)
{
    const char *text = "sh-9 [000] 1.000001: kmalloc: bytes=8\n"
                       "dd-8 [001] 1.000002: kfree: ptr=0\n"
                       "sh-9 [000] 1.000003: <stack trace>\n"
                       " => xfs_alloc+0x1c/0x40 [xfs]\n => vfs_write\n"
                       "sh-9 [000] 1.000004: <user stack trace>\n"
                       " => /lib/libc.so.6[+0x8a1c]\n =>  <00007f3a5c08a1c0>\n";
    assert_survives_pasting(text, "ftrace",
                            "dd;kfree 1\nsh;[unknown];[libc.so.6];vfs_write;xfs_alloc;kmalloc 1\n");
    g_autoptr(Profile) profile = read_text(text);
    assert_kind(profile, "sh", KIND_COMMAND);
    assert_kind(profile, "xfs_alloc", KIND_KERNEL);
    assert_folds_with(text, (ReadOptions){.metric = "cpu1"}, "dd;kfree 1\n");
}

static void trace_cmd_adds_instances_and_empty_slots(void **state)
{
    assert_reads_as("mine:     tmux: server-9 [000] 1.000001: kmalloc:    bytes=8\n"
                    "mine:     tmux: server-9 [000] 1.000002: kernel_stack: <stack trace >\n"
                    "=> vfs_write (ffffffff814f8242)\n"
                    "mine:     tmux: server-9 [000] 1.000003: user_stack:  \t=> 0x7fc69157b350\n"
                    "\t=> 0x0\n\t=> 0x0\n",
                    "ftrace", "tmux: server;[unknown];vfs_write;kmalloc 1\n");
}

static void perf_script_is_not_mistaken_for_it(void **state)
{
    assert_reads_as("Thread-1 12/13 5.000000: cycles:\n\t11c6 main (/bin/a)\n", "perf-script",
                    "Thread-1;main 1\n");
    assert_reads_as("Thread-1 [001] 5.000000: 7 cycles:\n\t11c6 main (/bin/a)\n", "perf-script",
                    "Thread-1;main 7\n");
}

static void losses_are_noted(void **state)
{
    g_autoptr(Profile) profile = read_text("# entries-in-buffer/entries-written: 1/11   #P:2\n"
                                           "CPU:0 [LOST 5 EVENTS]\nCPU:1 [7 EVENTS DROPPED]\n"
                                           "sh-9 [000] 1.000001: tick: a\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "lost 22 events"));
}

static void cut_lines_are_no_events(void **state)
{
    assert_damaged("sh-9 [000] 1.000001: tick: a\nsh-9 [000] 1.000002: ti", "tick 1\n", "1 line",
                   2);
    assert_damaged("sh-9 [000] 1.000001: tick: a\nsh-9 [00", "tick 1\n", "1 line", 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_counted_for_each_cpu),
        cmocka_unit_test(time_counts_from_the_first_record),
        cmocka_unit_test(every_layout_of_the_columns_is_read),
        cmocka_unit_test(functions_and_system_calls_are_named),
        cmocka_unit_test(stacks_join_the_event_of_their_cpu),
        cmocka_unit_test(trace_cmd_adds_instances_and_empty_slots),
        cmocka_unit_test(perf_script_is_not_mistaken_for_it),
        cmocka_unit_test(losses_are_noted),
        cmocka_unit_test(cut_lines_are_no_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
