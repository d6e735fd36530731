/* What a report adds where its input has lines, times or durations. */
#include "tests/program.h"

#define TEXT_OF(arguments)                                                                         \
    "flamepress report " arguments " -o a.pdf && pdftotext -layout a.pdf - | tr -s ' '"

static void source_is_quoted_only_from_under_the_folder(void **state)
{
    assert_prints(
        "mkdir -p src/lib && printf 'one\\n  hot_line()\\nthree\\nfour\\n' >src/lib/app.py && echo "
        "outside_line >secret.py && ln -s ../secret.py src/secret.py",
        "");
    write_file("p", "main (../secret.py:1);work (/ci/lib/app.py:2) 70\nmain (../secret.py:1) 30\n");
    g_auto(Run) plain = run_shell(TEXT_OF("p"));
    assert_contains(plain.out, "70.0% 70.0% app.py:2\n");
    g_auto(Run) quoted = run_shell(TEXT_OF("p --source src"));
    assert_contains(quoted.out, "70.0% 70.0% app.py:2 hot_line()\n");
    assert_contains(quoted.out, "app.py:3 three\n");
    assert_null(strstr(quoted.out, "four"));
    assert_null(strstr(quoted.out, "outside_line"));
    assert_fails("flamepress report p --source absent -o a.pdf", 2, "is no folder");
}

static void of_two_files_with_one_name_neither_is_guessed(void **state)
{
    assert_prints("mkdir a b && echo first_line >a/app.py && echo other_line >b/app.py", "");
    write_file("p", "main;work (app.py:1) 5\n");
    assert_prints(TEXT_OF("p --source .") " | grep _line || true", "");
}

static void phases_get_a_timeline_and_steady_work_does_not(void **state)
{
    g_auto(Run) phases = run_shell(TEXT_OF(SOURCE_ROOT "/examples/phases.perf-script.gz"));
    assert_contains(phases.out, "of every second");
    assert_contains(phases.out, "isolates it");
    assert_contains(phases.out, "Timeline");
    assert_prints(TEXT_OF("in") " | grep Timeline || true", "");
}

#define FIXTURES SOURCE_ROOT "/tests/fixtures/"

static void durations_get_a_distribution_and_a_sweep_only_a_curve(void **state)
{
    g_auto(Run) calls = run_shell(TEXT_OF(FIXTURES "strace/threads.txt"));
    assert_contains(calls.out, "Durations");
    g_auto(Run) values = run_shell(TEXT_OF(FIXTURES "values/list.txt"));
    assert_contains(values.out, "Distribution");
    assert_contains(values.out, "p50");
    g_auto(Run) sweep = run_shell(TEXT_OF(FIXTURES "table/scaling.csv"));
    assert_contains(sweep.out, "Curve");
    assert_null(strstr(sweep.out, "p50"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(source_is_quoted_only_from_under_the_folder),
        scratch_test(of_two_files_with_one_name_neither_is_guessed),
        scratch_test(phases_get_a_timeline_and_steady_work_does_not),
        scratch_test(durations_get_a_distribution_and_a_sweep_only_a_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
