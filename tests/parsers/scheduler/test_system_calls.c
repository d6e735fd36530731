#include "parsers/scheduler/system_call_names.h"
#include "tests/checks.h"

/* As `name count longest`, in microseconds. */
static void assert_calls(const char *text, ReadOptions options, const char *expected)
{
    options.keeps_durations = true;
    g_autoptr(Profile) profile = read_text_with(text, options);
    g_autoptr(GString) found = g_string_new(NULL);
    assert_false(profile_is_distribution(profile));
    for (guint i = 0; i < profile->distributions->series->len; i++) {
        const Series *series = &g_array_index(profile->distributions->series, Series, i);
        const double factor = unit_factor(profile->distributions->unit, unit_canonical("us"));
        g_string_append_printf(found, "%s %g %g\n", profile_symbol(profile, series->name)->name,
                               series->values->count,
                               distribution_percentile(series->values, 100) * factor);
    }
    assert_string_equal(found->str, expected);
}

static const char NAMED[] = "db 7 [000] 1.000000:  syscalls:sys_exit_read: 0x0\n"
                            "db 7 [000] 1.000100: syscalls:sys_enter_fsync: fd: 0x00000003\n"
                            "db 8 [001] 1.000200: syscalls:sys_enter_fsync: fd: 0x00000004\n"
                            "db 8 [001] 1.000300:  syscalls:sys_exit_fsync: 0x0\n"
                            "db 7 [001] 1.002100:  syscalls:sys_exit_fsync: 0x0\n"
                            "db 7 [001] 1.003000: syscalls:sys_enter_fsync: fd: 0x00000003\n"
                            "db 7 [001] 1.009000:  syscalls:sys_exit_read: 0x0\n";

static void an_exit_ends_the_same_call_of_its_thread(void **state)
{
    assert_calls(NAMED, (ReadOptions){0}, "fsync 2 2000\n");
    assert_calls(NAMED, window(0.00015, 1), "fsync 1 100\n");
    g_autoptr(Profile) profile = read_text(NAMED);
    assert_null(profile->distributions);
}

static void numbers_are_those_of_the_recorded_processor(void **state)
{
    const char *calls = "db 7 [000] 1.000000: raw_syscalls:sys_enter: NR 83 (3, 0, 0, 0, 0, 0)\n"
                        "db 7 [000] 1.000500:  raw_syscalls:sys_exit: NR 83 = 0\n";
    static const char *const machines[][2] = {{"aarch64", "fdatasync 1 500\n"},
                                              {"x86_64", "mkdir 1 500\n"},
                                              {"s390x", "system call 83 1 500\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autofree char *text = g_strdup_printf("# arch : %s\n%s", machines[i][0], calls);
        assert_calls(text, (ReadOptions){0}, machines[i][1]);
    }
    assert_true(span_is(system_call_name("x86_64", 334), "rseq"));
    assert_true(span_is(system_call_name("aarch64", 260), "wait4"));
    assert_true(span_is(system_call_name("aarch64", 435), "clone3"));
    assert_true(span_is(system_call_name("x86_64", 400), ""));
}

static void a_call_that_both_tracepoints_saw_counts_once(void **state)
{
    assert_calls("# arch : x86_64\n"
                 "db 7 [000] 1.000000: raw_syscalls:sys_enter: NR 74 (3, 0, 0, 0, 0, 0)\n"
                 "db 7 [000] 1.000001: syscalls:sys_enter_fsync: fd: 0x00000003\n"
                 "db 7 [000] 1.000500: raw_syscalls:sys_exit: NR 74 = 0\n"
                 "db 7 [000] 1.000501: syscalls:sys_exit_fsync: 0x0\n",
                 (ReadOptions){0}, "fsync 1 500\n");
}

static void ftrace_has_them_in_both_its_forms(void **state)
{
    assert_calls("sh-9 [000] ..... 1.000004: sys_read(fd: 3, count: 0x10)\n"
                 "sh-9 [000] ..... 1.000010: sys_read -> 0x10\n"
                 "sh-9 [000] 1.000020: sys_enter_close:      fd: 0x00000003\n"
                 "sh-9 [000] 1.000022: sys_exit_close:       0x0\n",
                 (ReadOptions){0}, "read 1 6\nclose 1 2\n");
}

/* The outer call began before the trace, and one has no name. */
static void function_graph_has_a_series_for_each_function(void **state)
{
    assert_calls("# tracer: function_graph\n"
                 " 0)               |      vfs_read() {\n"
                 " 0)   1.500 us    |        copy();\n"
                 " 0)   2.500 us    |        copy();\n"
                 " 0)   7.000 us    |      }\n"
                 " 0)   9.000 us    |    }\n"
                 " 0) + 20.000 us   |  } /* ksys_read */\n",
                 (ReadOptions){0}, "copy 2 2.5\nvfs_read 1 7\nksys_read 1 20\n");
}

static void a_32_bit_process_does_not_get_the_kernels_names(void **state)
{
    assert_calls(
        "# arch : x86_64\n"
        "old 7 [000] 1.000000: raw_syscalls:sys_enter: NR 3 (0, ffd2b1c0, 1, 0, 0, 0)\n"
        "old 7 [000] 1.000500: raw_syscalls:sys_exit: NR 3 = 1\n"
        "old 7 [000] 1.000600: raw_syscalls:sys_enter: NR 3 (0, 804a000, 1, 0, 0, 0)\n"
        "old 7 [000] 1.000700: raw_syscalls:sys_exit: NR 3 = 1\n"
        "new 8 [000] 1.001000: raw_syscalls:sys_enter: NR 3 (4, ffffff9c, 0, 0, 0, 0)\n"
        "new 8 [000] 1.001100: raw_syscalls:sys_exit: NR 3 = 0\n"
        "new 8 [000] 1.001200: raw_syscalls:sys_enter: NR 3 (4, 7ffc1e081000, f7001000, 0, 0, 0)\n"
        "new 8 [000] 1.001400: raw_syscalls:sys_exit: NR 3 = 0\n",
        (ReadOptions){0}, "32-bit call 3 2 500\nclose 2 200\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exit_ends_the_same_call_of_its_thread),
        cmocka_unit_test(numbers_are_those_of_the_recorded_processor),
        cmocka_unit_test(a_call_that_both_tracepoints_saw_counts_once),
        cmocka_unit_test(ftrace_has_them_in_both_its_forms),
        cmocka_unit_test(function_graph_has_a_series_for_each_function),
        cmocka_unit_test(a_32_bit_process_does_not_get_the_kernels_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
