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
    assert_string_equal(profile->metric.unit, "events");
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

static void the_trampoline_is_no_frame(void **state)
{
    static const char *const marks[] = {"[FTRACE TRAMPOLINE]", "0xffffffffc0351083", "0x7fffffff"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_autofree char *text = g_strdup_printf("ls-5 [000] 1.000001: walk <-walk\n"
                                                "ls-5 [000] 1.000002: <stack trace>\n"
                                                " => %s\n => walk\n => walk\n => open\n",
                                                marks[i]);
        assert_reads_as(text, "ftrace", "ls;open;walk;walk 1\n");
    }
}

static void repeats_count(void **state)
{
    assert_reads_as("ls-5 [000] 1.000001: spin <-lock\n"
                    "ls-5 [000] 1.000009: spin <-lock (repeats: 40, last_ts:     1.000008)\n"
                    "ls-5 [000] 1.000019: func_repeats:  spin <-lock\t(repeats:2  delta: -5)\n",
                    "ftrace", "spin 43\n");
}

static void assert_sample(const Profile *profile, guint index, const char *leaf, double seconds,
                          const char *thread)
{
    const Sample *sample = &g_array_index(profile->times->samples, Sample, index);
    assert_string_equal(profile_frame(profile, sample->stack)->name, leaf);
    assert_near(sample->seconds, seconds, 1e-9);
    assert_string_equal(profile_symbol(profile, sample->thread)->name, thread);
}

static void events_have_times_and_threads(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("ls-5 [000] 7.250000: wake: a\nls-6 [000] 7.750000: sleep: b\n",
                       (ReadOptions){.keeps_times = true});
    assert_int_equal(profile->times->samples->len, 2);
    assert_sample(profile, 0, "wake", 0, "ls 5");
    assert_sample(profile, 1, "sleep", 0.5, "ls 6");
    const NodeId row = g_array_index(profile->times->samples, Sample, 1).stack;
    assert_int_equal(profile_node(profile, row)->parent, ROOT);
    assert_near(profile_node(profile, row)->self, 1, 0);
}

static void the_rest_of_a_wrapped_record_is_counted(void **state)
{
    assert_damaged("cpus=2\nls-5 [000] 1.000001: wake: comm=a\nprio=120\n", "wake 1\n", "1 line",
                   3);
}

/* `make` starts `cc`, which waits for a disk that an interrupt in `other` reports. */
static const char BUILD[] =
    "make-5 [000] ..... 1.000000: sched_process_exec: filename=/bin/make pid=5 old_pid=5\n"
    "make-5 [000] ..... 1.001000: sched_process_fork: comm=make pid=5 child_comm=make child_pid=6\n"
    "make-5 [000] d..2. 1.001000: sched_wakeup_new: comm=make pid=6 prio=120 target_cpu=000\n"
    "make-5 [000] d..2. 1.002000: sched_switch: make:5 [120] S ==> make:6 [120]\n"
    "cc-6 [000] d..2. 1.005000: sched_switch: prev_comm=cc prev_pid=6 prev_prio=120 prev_state=D "
    "==> next_comm=other next_pid=3 next_prio=120\n"
    "other-3 [000] d.h2. 1.009000: sched_waking: comm=cc pid=6 prio=120 target_cpu=000\n"
    "other-3 [000] d..2. 1.010000: sched_switch: other:3 [120] R ==> cc:6 [120]\n"
    "cc-6 [000] ..... 1.011000: sched_process_exit: comm=cc pid=6 prio=120\n"
    "cc-6 [000] d..3. 1.012000: sched_waking: make:5 [120] CPU:000\n"
    "cc-6 [000] d..2. 1.012000: sched_switch: cc:6 [120] Z ==> make:5 [120]\n"
    "make-5 [000] d..2. 1.013000: sched_switch: make:5 [120] Z ==> swapper/0:0 [120]\n";

static void with_no_stacks_time_is_given_for_each_thread(void **state)
{
    g_autoptr(Profile) profile = read_text(BUILD);
    assert_true(profile_has_rows(profile));
    assert_metrics(profile, "count cpu0 elapsed wall off-cpu");
    assert_folds_with(BUILD, (ReadOptions){.metric = "elapsed"},
                      "cc 5000000\ncc;[on disk] 4000000\ncc;[waiting for a CPU] 2000000\n"
                      "make 2000000\n");
    assert_folds_with(BUILD, (ReadOptions){.metric = "off-cpu"},
                      "cc;[on disk] 4000000\ncc;[waiting for a CPU] 2000000\n"
                      "make;[asleep] 10000000\nother;[waiting for a CPU] 3000000\n");
}

/* The thread goes on on another CPU before its first has a further event. */
static void switches_with_stacks_are_weighed_by_time(void **state)
{
    const char *text =
        "db-5 [000] d..2. 1.000000: sched_switch: db:5 [120] S ==> swapper/0:0 [120]\n"
        "db-5 [000] d..2. 1.000001: <stack trace>\n"
        " => stacktrace_trigger\n => __schedule\n => schedule\n => pipe_read\n"
        "db-5 [000] d..2. 1.000002: <user stack trace>\n => /bin/db[+0x10]\n"
        "<idle>-0 [001] d..2. 1.004000: sched_switch: swapper/1:0 [120] R ==> db:5 [120]\n"
        "db-5 [001] d..2. 1.005000: sched_switch: db:5 [120] Z ==> swapper/1:0 [120]\n";
    assert_survives_pasting(text, "ftrace", "db;[db];pipe_read;[asleep] 4000000\n");
    g_autoptr(Profile) counts = read_text_with(text, (ReadOptions){.metric = "cpu1"});
    assert_folded(counts, "<idle>;sched_switch 1\ndb;sched_switch 1\n");
    assert_int_equal(counts->tree->count, 5);
}

static void blocks_and_jobs_change_nothing(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new(NULL),
                                     "sh-9 [000] 1.000001: kmalloc: bytes=8\n"
                                     "dd-8 [001] 1.000002: kfree: ptr=0\n"
                                     "sh-9 [000] 1.000003: <stack trace>\n"
                                     " => a\n => b\n => c\nCPU:0 [LOST 1 EVENTS]\n",
                                     9000);
    g_string_append(text, "sh-9 [000] 1.000004: km");
    for (unsigned jobs = 1; jobs <= 3; jobs++) {
        g_autoptr(Profile) profile = read_text_with(text->str, (ReadOptions){.jobs = jobs});
        assert_folded(profile, "dd;kfree 9000\nsh;c;b;a;kmalloc 9000\n");
        assert_non_null(find_note(profile, NOTE_LIMIT, "lost 9,000 events"));
        assert_int_equal(find_note(profile, NOTE_DAMAGE, "1 line")->line, 9000 * 7 + 1);
    }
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
        cmocka_unit_test(the_trampoline_is_no_frame),
        cmocka_unit_test(repeats_count),
        cmocka_unit_test(events_have_times_and_threads),
        cmocka_unit_test(the_rest_of_a_wrapped_record_is_counted),
        cmocka_unit_test(with_no_stacks_time_is_given_for_each_thread),
        cmocka_unit_test(switches_with_stacks_are_weighed_by_time),
        cmocka_unit_test(blocks_and_jobs_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
