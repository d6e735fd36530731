/* `record`: what it writes, and what it leaves when something goes wrong. */
#include "tests/program.h"

/* A stand-in for perf, which notes the command and writes its name as the recording. */
#define STAND_IN                                                                                   \
    "mkdir bin; PATH=$PWD/bin:$PATH; cat >bin/perf <<'END'\n"                                      \
    "#!/bin/sh\n"                                                                                  \
    "case \"$*\" in *$REFUSED*) [ -z \"$REFUSED\" ] || exit 255; esac\n"                           \
    "while [ \"$1\" != -o ]; do shift; done\n"                                                     \
    "echo \"$6\" >\"$2\"; shift 3; exec \"$@\"\n"                                                  \
    "END\n"                                                                                        \
    "chmod +x bin/perf\n"

static void commands_run_in_turns_into_their_folders(void **state)
{
    assert_prints(STAND_IN "flamepress record --runs 2 -o a 'echo 1' -o suite/b 'echo 2'; "
                           "ls a suite/b | xargs; cat suite/b/run2.data",
                  "1\n2\n1\n2\na: run1.data run2.data suite/b: run1.data run2.data\necho 2\n");
}

static void recording_again_replaces_all_earlier_runs(void **state)
{
    assert_prints(STAND_IN "flamepress record --runs 3 -o a true && "
                           "flamepress record --runs 1 -o a : && ls -A a && cat a/*",
                  "run1.data\n:\n");
}

static void in_a_pipe_the_command_prints_to_standard_error(void **state)
{
    assert_prints(STAND_IN "flamepress record 'echo 1' 2>said; cat said", "echo 1\n1\n");
}

static void fewer_rights_are_told_once(void **state)
{
    g_auto(Run) run = run_shell(STAND_IN "REFUSED=sched: flamepress record --runs 3 -o a true");
    assert_int_equal(run.status, 0);
    assert_contains(run.err, "would add the stacks of waits");
    assert_string_equal(strchr(run.err, '\n'), "\n");
}

static void a_failure_keeps_the_old_recordings(void **state)
{
    assert_fails(STAND_IN "echo old >a; flamepress record -o a true -o b 'exit 7'", 1,
                 "“exit 7” failed with status 7");
    assert_prints("cat a", "old\n");
    assert_files("a bin in ");
}

static void a_folder_of_other_files_is_refused(void **state)
{
    assert_fails(STAND_IN "flamepress record --runs 2 -o bin true", 2, "bin holds perf");
}

static void without_perf_or_rights_it_says_so(void **state)
{
    assert_fails("PATH=/nowhere flamepress record -o a true", 1, "record needs perf");
    assert_fails(STAND_IN "REFUSED=record flamepress record -o a true", 1, "perf_event_paranoid");
    assert_files("bin in ");
}

static void a_full_disk_is_named(void **state)
{
    assert_fails(STAND_IN "echo old >a; ulimit -f 8; flamepress record -o a 'exit 1'", 1,
                 "a: the recording cannot be written");
    assert_prints("cat a", "old\n");
}

static void an_interruption_leaves_no_process(void **state)
{
    g_auto(Run) run =
        run_shell(STAND_IN "echo old >a; \"$0\" record -o a 'sleep 600 & echo $! >child; wait' &\n"
                           "until [ -s child ]; do sleep 0.02; done; kill $!; wait $!; echo $?\n"
                           "kill -0 $(cat child) 2>/dev/null || cat a");
    assert_string_equal(run.out, "143\nold\n");
    assert_contains(run.err, "interrupted; nothing was written");
    assert_files("a bin child in ");
}

static void a_real_recording_shows_a_sleep(void **state)
{
    skip_unless_perf_records("sched:sched_switch");
    assert_prints(
        "flamepress record 'sleep 0.3' | flamepress fold --quiet | grep -q 'sleep.*asleep' && "
        "echo found",
        "found\n");
}

static void a_process_that_is_left_running_is_told_once(void **state)
{
    g_auto(Run) run = run_shell(STAND_IN "flamepress record --runs 2 -o a "
                                         "'sleep 600 >/dev/null 2>&1 & echo $! >>children'\n"
                                         "kill $(cat children)");
    assert_contains(run.err, "left a process running");
    assert_string_equal(strchr(run.err, '\n'), "\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(commands_run_in_turns_into_their_folders),
        scratch_test(recording_again_replaces_all_earlier_runs),
        scratch_test(in_a_pipe_the_command_prints_to_standard_error),
        scratch_test(fewer_rights_are_told_once),
        scratch_test(a_failure_keeps_the_old_recordings),
        scratch_test(a_folder_of_other_files_is_refused),
        scratch_test(without_perf_or_rights_it_says_so),
        scratch_test(a_full_disk_is_named),
        scratch_test(an_interruption_leaves_no_process),
        scratch_test(a_real_recording_shows_a_sleep),
        scratch_test(a_process_that_is_left_running_is_told_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
