/* A shell script stands in for trace-cmd, which may be absent or not allowed to record. */
#include "tests/parsers/changed_fixture.h"

#include <glib/gstdio.h>

#define RECORDING SPAN("\x17\x08\x44tracing6\0\0\4")
#define AWKWARD_NAME "-i $(exit 1); a.dat"
#define PRINT_EVENTS                                                                               \
    "echo cpus=2; for i in 1 2; do "                                                               \
    "echo \"      mill-41    [001]  7.00000$i: sched_waking:     comm=a pid=8\"; done\n"

/* The folder is the working one, and the only one on PATH. */
static int enter_folder(void **state)
{
    char *folder = *state = g_dir_make_tmp("trace-dat-XXXXXX", NULL);
    return !folder || g_chdir(folder) || !g_setenv("PATH", folder, true);
}

static int leave_folder(void **state)
{
    g_autofree char *folder = *state;
    g_remove("trace-cmd");
    g_remove(AWKWARD_NAME);
    return g_rmdir(folder);
}

static void install(const char *commands)
{
    g_autofree char *script = g_strconcat("#!/bin/sh\n", commands, NULL);
    assert_true(g_file_set_contents("trace-cmd", script, -1, NULL));
    assert_int_equal(g_chmod("trace-cmd", 0700), 0);
}

static void trace_cmd_gets_the_bytes_of_a_file_or_a_pipe(void **state)
{
    install("read -r start <\"$3\"; case \"$1 $2 $start\" in 'report -i '*tracing6*) ;; "
            "*) exit 9;; esac\n" PRINT_EVENTS);
    assert_true(g_file_set_contents(AWKWARD_NAME, RECORDING.data, (gssize)RECORDING.length, NULL));
    g_autoptr(Profile) named = profile_of_input(read_input(AWKWARD_NAME, &(ReadOptions){0}, NULL));
    assert_non_null(named);
    assert_folded(named, "sched_waking 2\n");
    g_autoptr(Profile) piped = read_bytes(RECORDING, (ReadOptions){0});
    assert_folded(piped, "sched_waking 2\n");
    assert_string_equal(piped->input->format, "trace-dat");
    assert_no_damage(piped);
}

static void a_function_graph_gives_stacks(void **state)
{
    install("p='  mill-41 [001] 7.000001: funcgraph'; echo cpus=2\n"
            "echo \"${p}_entry:              |  vfs_read() {\"\n"
            "echo \"${p}_entry:   2.000 us   |    rw_verify_area();\"\n"
            "echo \"${p}_exit:    5.000 us   |  }\"\n");
    g_autoptr(Profile) profile = read_bytes(RECORDING, (ReadOptions){0});
    assert_near(weight_of(profile, "vfs_read").self, 3, 1e-9);
}

static void nothing_runs_where_only_the_input_may_be_read(void **state)
{
    install(PRINT_EVENTS);
    assert_bytes_refused(RECORDING, (ReadOptions){.reads_input_only = true}, "needs trace-cmd");
    assert_refused("a;b 1\n", (ReadOptions){.format = "trace-dat"}, "does not start");
}

static void a_missing_or_failing_program_is_named(void **state)
{
    g_remove("trace-cmd");
    assert_bytes_refused(RECORDING, (ReadOptions){0}, "trace-cmd is not installed");
    install(PRINT_EVENTS "echo 'bad page' >&2; exit 3\n");
    assert_bytes_refused(RECORDING, (ReadOptions){0},
                         "input: `trace-cmd report` failed with status 3, saying “bad page”");
    install(PRINT_EVENTS "kill -9 $$\n");
    assert_bytes_refused(RECORDING, (ReadOptions){0}, "killed by signal 9");
}

static void complaints_reach_the_user(void **state)
{
    install("echo 'no plugin' >&2\n" PRINT_EVENTS);
    g_autoptr(Profile) profile = read_bytes(RECORDING, (ReadOptions){0});
    assert_non_null(find_note(profile, NOTE_DAMAGE, "trace-cmd says “no plugin”"));
    install("echo 'file is cut' >&2; echo cpus=2\n");
    assert_bytes_refused(RECORDING, (ReadOptions){0}, "trace-cmd says “file is cut”");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trace_cmd_gets_the_bytes_of_a_file_or_a_pipe),
        cmocka_unit_test(a_function_graph_gives_stacks),
        cmocka_unit_test(nothing_runs_where_only_the_input_may_be_read),
        cmocka_unit_test(a_missing_or_failing_program_is_named),
        cmocka_unit_test(complaints_reach_the_user),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
