/* Folders of runs, `check`, and one answer from every command. */
#include "tests/program.h"

static void write_runs(const char *folder, const char *name, int weight)
{
    assert_int_equal(g_mkdir(folder, 0777), 0);
    for (int run = 0; run < 4; run++) {
        g_autofree char *path = g_strdup_printf("%s/run%d", folder, run);
        g_autofree char *text = g_strdup_printf("main;%s %d\nmain;rest 3000\nmain;idle 1000\n",
                                                name, weight - 3 + 2 * run);
        write_file(path, text);
    }
}

static void a_folder_is_the_mean_of_its_files(void **state)
{
    write_runs("a", "hot", 1000);
    write_file("a/.notes", "not a run");
    assert_prints("flamepress fold a/", "main;hot 1000\nmain;idle 1000\nmain;rest 3000\n");
    assert_prints("flamepress fold a --per 8 --focus hot", "main;hot 125\n");
    assert_fails("flamepress fold a -o a/run0", 2, "is an input");
    write_file("a/run9", "# unit: ms\nm;a 1\n");
    assert_fails("flamepress fold a", 1, "a: a folder stands for repeated runs of one thing, but");
}

static void check_exits_with_3_on_growth_and_still_writes(void **state)
{
    write_runs("a", "hot", 1000);
    write_runs("b", "hot", 2000);
    assert_prints("flamepress check --baseline a b -o s.md; echo $?; head -1 s.md",
                  "3\n### 20.0% more samples: hot takes 2 times as long\n");
    assert_prints("flamepress check --baseline b a --json | grep -e verdict -e runs",
                  "  \"verdict\": \"shrank\",\n  \"runs\": [4, 4],\n");
    assert_prints("flamepress check --baseline a b --threshold 30 --json | grep -c same", "1\n");
    assert_prints("flamepress check --baseline a a --per 2 --per 1 | head -1",
                  "### 2 times the samples per operation, with no single cause\n");
}

static void a_name_is_no_markup(void **state)
{
    write_runs("a", "a|<b>`c`*@me", 1000);
    write_runs("b", "a|<b>`c`*@me", 4000);
    g_auto(Run) run = run_shell("flamepress check --baseline a b");
    assert_contains(run.out, "| a\\|\\<b\\>\\`c\\`\\*@&#8203;me | main | 1,000 | 4,000 | +60.0% |");
}

static void assert_each_figure_says(const char *inputs, const char *part)
{
    static const char *const commands[] = {"bars", "tree", "report"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *script =
            g_strdup_printf("flamepress %s %s -o a.pdf && pdftotext a.pdf -", commands[i], inputs);
        g_auto(Run) run = run_shell(script);
        assert_int_equal(run.status, 0);
        assert_contains(run.out, part);
    }
}

static void every_command_converts_units_alike(void **state)
{
    write_file("a", "# unit: ms\nm;hot 900\nm;rest 600\n");
    write_file("b", "# unit: s\nm;hot 1.5\nm;rest 0.6\n");
    assert_prints("flamepress table --baseline a b --top 1",
                  "name\tself\ttotal\tself_change\ttotal_change\nhot\t1.5\t1.5\t0.6\t0.6\n");
    assert_each_figure_says("--baseline a b", "+40.0");
    assert_prints("flamepress fold a b", "m;hot 2400\nm;rest 1200\n");
}

static void every_command_names_one_cause(void **state)
{
    write_runs("a", "hot", 1000);
    write_runs("b", "hot", 2500);
    assert_each_figure_says("--baseline a b", "hot takes 2.5 times as long");
    assert_prints("flamepress icicle --reverse --baseline a b -o a.pdf && pdftotext a.pdf - | grep "
                  "-c 'samples: hot takes 2.5 times'",
                  "1\n");
}

static void counters_in_two_units_have_not_changed(void **state)
{
    write_file(
        "a", " Performance counter stats for 'x':\n\n 1,000.00 msec task-clock\n 50 page-faults\n");
    write_file(
        "b",
        " Performance counter stats for 'x':\n\n 1,000,000,000 ns task-clock\n 50 page-faults\n");
    assert_prints("flamepress table --baseline a b | awk '{ print $NF }' | xargs", "change 0 0\n");
}

static void numbered_threads_pair_across_runs(void **state)
{
    write_file("a", "worker-1 7 1.0: 5 cycles:\n\t1 f (/bin/a)\n\nworker-2 8 1.0: 5 cycles:\n\t1 f "
                    "(/bin/a)\n\n");
    assert_prints("sed 's/worker-/worker-9/' a >b && flamepress --baseline a b | grep -c '<title>f "
                  "(10 cycles'",
                  "1\n");
}

static void a_subtitle_leaves_the_meaning_of_changes(void **state)
{
    assert_prints("flamepress --baseline in in --subtitle mine --svg-text | grep -c 'mine · change "
                  "in % of the total before'",
                  "1\n");
}

static void an_option_that_drops_nothing_leaves_the_verdict(void **state)
{
#define REPORT                                                                                     \
    "# Samples: 10K of event 'cycles'\n# Event count (approx.): 1000000\n# Overhead  Command  "    \
    "Shared Object  Symbol\n    40.00%  app  app  [.] a\n"
    write_file("short", REPORT);
    write_file("long", REPORT "    30.00%  app  app  [.] b\n");
    assert_prints(
        "mkdir a b; for i in 1 2 3 4 5; do cp short a/$i; cp long b/$i; done; "
        "for option in '' '--rename z=y' '--per 1 --per 1' --collapse-recursion '--hide z'; do "
        "flamepress check --baseline a b $option --json | grep verdict; done | uniq",
        "  \"verdict\": \"same\",\n");
    assert_prints(
        "flamepress bars short --per 10 --svg-text | grep -c '60.0% that the input does not list'",
        "1\n");
}

static void a_selected_share_that_moved_is_told_in_points(void **state)
{
    write_file("a", "main;a 1000\nmain;b 1000\n");
    write_file("b", "main;a 1000\nmain;b 1000\nmain;c 500\n");
    assert_prints(
        "flamepress check --baseline a b --focus =c --normalize | head -3",
        "### Unclear: 20.0 points more of the samples, but too few runs to tell that from noise\n\n"
        "Verdict: **unclear**. Before: a, 2,000 samples. After: b, 2,500 samples.\n");
}

static void the_interval_of_shares_does_not_depend_on_the_scale(void **state)
{
    assert_prints(
        "mkdir a b; for n in 11 12 13; do printf 'name,count\\nx,%s\\ny,%s\\n' $n $n >a/$n; "
        "printf 'name,count\\nx,%s00\\ny,%s00\\n' $n $n >b/$n; done; "
        "for side in a b; do flamepress check --baseline $side a --normalize --json | grep -m1 "
        "high | cut -c1-15; done",
        "  \"high\": 20.79\n  \"high\": 20.79\n");
}

static void an_interval_in_percent_says_so(void **state)
{
    assert_prints("mkdir a b; echo 'm;f 1000' >a/1; echo 'm;f 1100' >a/2; echo 'm;f 1000' >b/1; "
                  "echo 'm;f 5000' >b/2; flamepress check --baseline a b | grep -o 'total 2.9.*'",
                  "total 2.9 times, 95% interval −100.0 to +2,600%\n");
}

static void other_columns_divide_and_add_up_only_if_they_are_amounts(void **state)
{
    write_file("t", "name,count,time,max,share\na,40,100,7,80\nb,10,50,9,20\n");
    assert_prints("flamepress table t --per 10",
                  "name\tcount\ttime\tmax\tshare\na\t4\t10\t7\t80\nb\t1\t5\t9\t20\n");
    assert_prints("flamepress table t --rename '^[ab]$=x'",
                  "name\tcount\ttime\tmax\tshare\nx\t50\t150\t\t100\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_folder_is_the_mean_of_its_files),
        scratch_test(check_exits_with_3_on_growth_and_still_writes),
        scratch_test(a_name_is_no_markup),
        scratch_test(every_command_converts_units_alike),
        scratch_test(every_command_names_one_cause),
        scratch_test(counters_in_two_units_have_not_changed),
        scratch_test(numbered_threads_pair_across_runs),
        scratch_test(a_subtitle_leaves_the_meaning_of_changes),

        scratch_test(an_option_that_drops_nothing_leaves_the_verdict),
        scratch_test(a_selected_share_that_moved_is_told_in_points),
        scratch_test(the_interval_of_shares_does_not_depend_on_the_scale),
        scratch_test(an_interval_in_percent_says_so),
        scratch_test(other_columns_divide_and_add_up_only_if_they_are_amounts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
