/* Folders of runs, `check`, and one answer from every command. */
#include "tests/core/program.h"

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

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
