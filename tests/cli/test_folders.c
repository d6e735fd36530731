/* Which files of a folder are runs, and folders of benchmarks. */
#include "tests/program.h"

/* runs FOLDER WEIGHT: five runs, in which `parse` has that weight. */
#define RUNS                                                                                       \
    "runs() { mkdir -p $1; for i in 1 2 3 4 5; do "                                                \
    "printf 'main;%s 300%s\\nmain;emit 2000\\nmain;parse %s\\n' ${1##*/} $i $2 >$1/run$i; done; "  \
    "}\n"

#define SUITE                                                                                      \
    RUNS "for name in load save scan; do runs a/$name 1000; done; "                                \
         "runs b/load 4000; runs b/save 2500; runs b/scan 1000\n"

static void backups_and_figures_are_no_runs(void **state)
{
    assert_prints("mkdir a; echo 'm 10' >a/run1.data; echo 'm 30' >a/run2.data; "
                  "for name in run1.data.old run1.data~ .hidden; do echo 'm 900' >a/$name; done; "
                  "flamepress in -o f.svg; mv f.svg a; flamepress fold --quiet a",
                  "m 20\n");
}

static void no_output_goes_into_a_folder_of_runs(void **state)
{
    assert_fails("mkdir a; cp in a/1; flamepress fold a -o a/2", 2, "a/2");
}

static void a_note_of_all_runs_is_given_once(void **state)
{
    g_auto(Run) run = run_shell("mkdir a; for i in 1 2 3; do printf 'm 1\\nm;x 2\\n?\\nm;y 3\\n' "
                                ">a/$i; done; flamepress fold a 2>&1 >/dev/null | wc -l");
    assert_string_equal(run.out, "1\n");
}

static void a_suite_has_one_verdict_and_names_a_shared_cause_once(void **state)
{
    g_auto(Run) run = run_shell(SUITE "flamepress check --baseline a b");
    assert_int_equal(run.status, 3);
    assert_contains(run.out, "2 of 3 benchmarks got worse");
    assert_contains(run.out, "| load | grew | 6,003 | 9,003 | +50.0% |");
    assert_contains(run.out, "| parse | main | 2 | +50.0% |");
    assert_contains(run.out, "1 is the same.");
}

static void a_suite_is_a_table_of_its_benchmarks(void **state)
{
    assert_prints(SUITE "flamepress table --quiet --baseline a b | tail -n +2",
                  "load\t9003\t3000\nsave\t7503\t1500\nscan\t6003\t0\n");
}

static void a_benchmark_with_no_partner_is_named(void **state)
{
    g_auto(Run) run = run_shell(SUITE "rm -r b/load b/save; flamepress check --baseline a b");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "load");
    assert_contains(run.out, "save");
    assert_prints("flamepress check --quiet --json --baseline a b | grep unpaired",
                  "  \"unpaired\": [[\"load\", \"save\"], []],\n");
    assert_fails("mv b/scan b/other; flamepress check --quiet --baseline a b", 1, "in common");
}

static void unlike_files_with_names_of_their_own_are_benchmarks(void **state)
{
    assert_prints("mkdir a; echo 'main;load;x 100' >a/load.folded; "
                  "echo 'main;save;y 300' >a/save.folded; cp -r a b; "
                  "flamepress table --quiet --baseline a b | cut -f1,2 | tail -n +2",
                  "save.folded\t300\nload.folded\t100\n");
}

static void a_note_of_some_inputs_is_given_once(void **state)
{
    assert_prints("echo 'app 1 1.0: 1 cycles: 10 main (/a)' >a; cp a b; "
                  "printf 'app 1 1.0: 1 cycles:\\n\\t10 main (/a)\\n\\t20 top (/a)\\n\\n' >c; "
                  "for f in a b; do echo 'app 1 2.0: 1 faults: 10 main (/a)' >>$f; done; "
                  "flamepress table a b c 2>&1 | grep 'also has' | cut -d: -f3",
                  " a and 1 more\n");
}

static void the_logs_of_one_strace_are_no_runs(void **state)
{
    assert_fails(
        "mkdir a; for pid in 3055 3056; do echo 'read(0, \"\", 1) = 0 <0.500000>' >a/t.$pid; done; "
        "flamepress fold a",
        1, "strace -ff");
    assert_prints("flamepress fold --merge a/*", "read 1000000\n");
}

static void criterions_folder_is_one_input_of_its_last_results(void **state)
{
    write_file("result", "mkdir -p $1; printf '{\"full_id\":\"%s\"}' $2 >$1/benchmark.json\n"
                         "printf "
                         "'{\"mean\":{\"point_estimate\":%s,\"standard_error\":0.1},\"median_abs_"
                         "dev\":{},\"slope\":%s}' $3 $4 >$1/estimates.json\n");
    assert_prints(
        "sh result a/sift/new sift 9 '{\"point_estimate\":7}'; sh result a/sift/base sift 3 null; "
        "sh result a/grind/new/8/new grind/new/8 20 null; mkdir a/report a/sift/change; echo "
        "'<html>' >a/report/index.html; "
        "echo '{\"mean\":{\"point_estimate\":0.5}}' >a/sift/change/estimates.json; flamepress fold "
        "a",
        "grind/new/8 20\nsift 7\n");
    assert_prints("flamepress fold a/sift/base; flamepress fold a/sift/new/estimates.json",
                  "sift 3\nbenchmark 7\n");
    assert_fails("flamepress fold a/sift/change/estimates.json", 1, "is JSON, but not of a kind");
    assert_prints("sh result runs/1/sift/new sift 4 null; sh result runs/2/sift/new sift 6 null; "
                  "flamepress fold runs",
                  "sift 5\n");
    assert_fails("cp -r a cut; : >cut/sift/new/estimates.json; flamepress fold cut", 1,
                 "cut/sift/new/estimates.json: is missing or damaged");
    /* Beside other recordings, each is a benchmark of a suite. */
    assert_prints("mkdir runs/3; cp in runs/3; flamepress table runs | cut -f1 | sort",
                  "1: sift\n2: sift\n3\nname\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(backups_and_figures_are_no_runs),
        scratch_test(no_output_goes_into_a_folder_of_runs),
        scratch_test(a_note_of_all_runs_is_given_once),
        scratch_test(a_suite_has_one_verdict_and_names_a_shared_cause_once),
        scratch_test(a_suite_is_a_table_of_its_benchmarks),
        scratch_test(a_benchmark_with_no_partner_is_named),
        scratch_test(unlike_files_with_names_of_their_own_are_benchmarks),
        scratch_test(a_note_of_some_inputs_is_given_once),
        scratch_test(the_logs_of_one_strace_are_no_runs),
        scratch_test(criterions_folder_is_one_input_of_its_last_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
