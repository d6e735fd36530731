#include "tests/checks.h"

static void durations_include_callees(void **state)
{
    assert_survives_pasting(" 0)               |  a() {\n"
                            " 0)   0.100 us    |    b();\n"
                            " 0)               |    /* a remark | with(); in it */\n"
                            " 0)   ==========> |\n"
                            " 0)   0.200 us    |    b();\n"
                            " 0)   <========== |\n"
                            " 0) $ 1000000 us  |  }\n",
                            "ftrace-graph", "a 999999.7\na;b 0.3\n");
}

static void optional_columns_and_comments_are_passed_over(void **state)
{
    assert_reads_as(
        "5.000001 |   3 us |  1)  sh-12  |  d..1. |            |  a(n=1) { /* <-c+0x1/0x9 */\n"
        "5.000002 |   4 us |  1)  sh-12  |  d..1. |  1.000 us  |    b [xfs](); /* ret=0 */\n"
        "5.000004 |   6 us |  1)  sh-12  |  d..1. |  3.000 us  |  } /* a ret=-22 */\n",
        "ftrace-graph", "a 2\na;b 1\n");
    assert_reads_as("0) | a() {\n0) 1.000 us | b();\n0) + 13.000 us | }\n", "ftrace-graph",
                    "a 12\na;b 1\n");
}

static void tasks_keep_their_stacks_across_switches_and_cpus(void **state)
{
    assert_reads_as(" 0)               |  read() {\n"
                    " ------------------------------------------\n"
                    " 0)   cat-5    =>    sh-6\n"
                    " 0)   1.000 us    |  fork();\n"
                    " 1)  <idle>-0  =>   cat-5\n"
                    " 1)   2.000 us    |    copy();\n"
                    " 1)   9.000 us    |  } /* read */\n",
                    "ftrace-graph", "fork 1\nread 7\nread;copy 2\n");
}

static void a_lone_task_is_followed_to_another_cpu(void **state)
{
    assert_reads_as(" 0)               |  read() {\n"
                    " 0)               |    schedule() {\n"
                    " 0)   1.000 us    |      pick();\n"
                    " 1)   2.000 us    |      finish();\n"
                    " 1)   7.000 us    |    } /* schedule */\n"
                    " 1)   9.000 us    |  } /* read */\n",
                    "ftrace-graph",
                    "read 2\nread;schedule 4\nread;schedule;finish 2\nread;schedule;pick 1\n");
}

static void a_trace_starts_and_ends_inside_calls(void **state)
{
    g_autoptr(Profile) profile = read_text(" 0)   1.000 us    |        d();\n"
                                           " 0)   3.000 us    |      } /* c */\n"
                                           " 0)               |      e() {\n"
                                           " 0)   4.000 us    |        f();\n");
    assert_folded(profile, "[truncated];c 2\n[truncated];c;d 1\n[truncated];e;f 4\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "1 call has no exit"));
    assert_kind(profile, "d", KIND_KERNEL);
    assert_string_equal(profile->metric.unit, UNIT_MICROSECONDS);
}

static void lost_lines_do_not_shift_later_calls(void **state)
{
    assert_reads_as(" 0)               |  a() {\n"
                    " 0)               |    b() {\n"
                    "CPU:0 [LOST 2 EVENTS]\n"
                    " 0)   2.000 us    |    } /* c */\n"
                    " 0)   1.000 us    |      irq();\n"
                    " 0)   9.000 us    |  }\n",
                    "ftrace-graph", "a 6\na;c 2\na;irq 1\n");
}

static void calls_are_clipped_to_the_time(void **state)
{
    const char *text = "sh-9 [000] 5.000000: funcgraph_entry:                 |  a() {\n"
                       "sh-9 [000] 5.000010: funcgraph_entry:      20.000 us  |    b();\n"
                       "sh-9 [000] 5.000050: sched_waking:         comm=x\n"
                       "sh-9 [000] 5.000100: funcgraph_exit:     ! 100.000 us |  }\n";
    assert_survives_pasting(text, "ftrace-graph", "a 80\na;b 20\n");
    assert_folds_with(text, window(20e-6, 60e-6), "a 30\na;b 10\n");
}

static void damage_is_reported(void **state)
{
    assert_damaged(" 0)   1.000 us    |  a();\n 0)   2.000 us    |  vfs_re", "a 1\n", "1 line", 2);
    assert_damaged("0) 1.000 us | a();\n0) 2.000 us | } /* b */\n", "a 1\n", "indentation", 2);
    assert_refused("# tracer: function_graph\n 0) a() {\n 0) }\n", (ReadOptions){0},
                   "no durations");
}

static void a_task_may_wake_as_the_first_on_a_cpu(void **state)
{
    assert_reads_as(" 2)               |  read() {\n"
                    " 2)   3.000 us    |    lookup();\n"
                    " 2)               |    io_schedule() {\n"
                    " ------------------------------------------\n"
                    " 2)    cat-70     =>    <idle>-0\n"
                    " ------------------------------------------\n"
                    " 5) + 20.000 us   |    }\n"
                    " 5) + 27.000 us   |  }\n",
                    "ftrace-graph", "read 4\nread;io_schedule 20\nread;lookup 3\n");
}

static void self_time_lies_between_the_callees(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("sh-9 [000] 5.000000: funcgraph_entry:                 |  a() {\n"
                       "sh-9 [000] 5.000010: funcgraph_entry:      20.000 us  |    b();\n"
                       "sh-9 [000] 5.000100: funcgraph_exit:     ! 100.000 us |  }\n",
                       (ReadOptions){.keeps_times = true});
    static const struct {
        const char *name;
        double start;
        double length;
    } expected[] = {{"b", 10, 20}, {"a", 0, 10}, {"a", 30, 70}};
    assert_folded(profile, "a 80\na;b 20\n");
    assert_int_equal(profile->times->samples->len, G_N_ELEMENTS(expected));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        const Sample *sample = &g_array_index(profile->times->samples, Sample, i);
        assert_string_equal(profile_frame(profile, sample->stack)->name, expected[i].name);
        assert_near(sample->seconds * 1e6, expected[i].start, 1e-6);
        assert_near(sample->duration * 1e6, expected[i].length, 1e-6);
        assert_near(sample->weight, expected[i].length, 1e-9);
        assert_string_equal(profile_symbol(profile, sample->thread)->name, "sh 9");
    }
}

static void time_before_the_trace_counts_but_is_in_no_window(void **state)
{
    const char *text = "sh-9 [000] 5.000000: funcgraph_entry:      10.000 us  |    b();\n"
                       "sh-9 [000] 5.000040: funcgraph_exit:     ! 100.000 us |  } /* a */\n";
    g_autoptr(Profile) profile = read_text_with(text, (ReadOptions){.keeps_times = true});
    assert_folded(profile, "a 90\na;b 10\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "before the trace"));
    assert_folds_with(text, window(0, 1), "a 30\na;b 10\n");
}

static void an_exit_too_many_warns(void **state)
{
    assert_damaged(" 0)               |  a() {\n 0)   1.000 us    |    b();\n"
                   " 0)   3.000 us    |  }\n 0)   3.000 us    |  }\n",
                   "[truncated] 3\na 2\na;b 1\n", "never began", 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_include_callees),
        cmocka_unit_test(optional_columns_and_comments_are_passed_over),
        cmocka_unit_test(tasks_keep_their_stacks_across_switches_and_cpus),
        cmocka_unit_test(a_lone_task_is_followed_to_another_cpu),
        cmocka_unit_test(a_trace_starts_and_ends_inside_calls),
        cmocka_unit_test(lost_lines_do_not_shift_later_calls),
        cmocka_unit_test(calls_are_clipped_to_the_time),
        cmocka_unit_test(damage_is_reported),
        cmocka_unit_test(a_task_may_wake_as_the_first_on_a_cpu),
        cmocka_unit_test(self_time_lies_between_the_callees),
        cmocka_unit_test(time_before_the_trace_counts_but_is_in_no_window),
        cmocka_unit_test(an_exit_too_many_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
