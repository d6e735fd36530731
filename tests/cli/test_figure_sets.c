/* The options that make several figures belong together, and tables for readers. */
#include "tests/program.h"

#define TEXT_OF(arguments) "flamepress " arguments " -o a.pdf && pdftotext a.pdf - | xargs"

static void a_file_of_options_serves_commands_that_lack_some(void **state)
{
    write_file("paper",
               "# The look\r\n\r\n--size column\r\n--rename ^\\w$=one letter\r\n--per 2\r\n");
    assert_prints(
        "flamepress fold --quiet --options paper --per 1 --root letter in | cut -d' ' -f1 | uniq",
        "one\n");
    assert_prints("flamepress --options paper in -o a.svg && grep -c 'width=\"240pt\"' a.svg",
                  "1\n");
    assert_fails("echo --colour >>paper; flamepress fold --options paper in", 2, "paper:6");
}

static void a_legend_can_be_left_out_or_drawn_alone(void **state)
{
#define CATEGORIES "in --size column --color-by category --category planning=^a$ --legend "
    assert_prints(TEXT_OF(CATEGORIES "only"), "planning other\n");
    assert_prints(TEXT_OF(CATEGORIES "none") " | grep -c planning || :", "0\n");
    assert_fails("flamepress in --legend only -o a.pdf", 2, "has no legend");
}

static void advice_stays_out_of_a_figure(void **state)
{
    static const char *const cases[][2] = {
        {"No callers were recorded; -g records them.", "No callers were recorded."},
        {"9.5% of the weight has no name. Install its symbols.", "9.5% of the weight has no name."},
        {"perf lost 3 samples; record with more room.", "perf lost 3 samples."},
        {"The page has no end; it may be cut.", "The page has no end; it may be cut."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup(cases[i][0]);
        note_drop_advice(text);
        assert_string_equal(text, cases[i][1]);
    }
    assert_prints(
        "echo 'm;[unknown] 9' >raw; " TEXT_OF("--quiet raw") " | grep -oE 'no symbols.|stripped'",
        "no symbols.\n");
}

static void check_takes_categories(void **state)
{
    g_auto(Run) run = run_shell("printf 'm;plan;x 1000\\nm;run 3000\\n' >a; "
                                "printf 'm;plan;x 3000\\nm;run 3000\\n' >b; "
                                "flamepress check --baseline a b --category planning=plan");
    assert_int_equal(run.status, 3);
    assert_contains(run.out, "| planning | 1,000 | 3,000 | +50.0% |");
}

#define AWKWARD                                                                                    \
    "printf '# unit: ms\\nm;a_b%%&|[x](y)\\\\input{f} 750\\nm;=sum(A1) 250\\n' >awkward; "

static void names_stay_text_in_latex(void **state)
{
    g_auto(Run) run = run_shell(AWKWARD "flamepress table awkward --to tex");
    assert_contains(run.out, "\\toprule");
    assert_contains(run.out, "a\\_b\\%\\&");
    assert_contains(run.out, "\\textbackslash{}input\\{f\\}");
}

static void names_stay_text_in_markdown(void **state)
{
    g_auto(Run) run = run_shell(AWKWARD "flamepress table awkward -o a.md; cat a.md");
    assert_contains(run.out, "\\|\\[x\\](y)\\\\input{f} | 750 ms | 75.0% |");
}

static void no_name_is_a_formula_in_csv(void **state)
{
    assert_prints(AWKWARD "flamepress table awkward -o a.csv; grep sum a.csv | tr -d '\\r'",
                  "'=sum(A1),250,250\n");
}

static void letters_that_latex_has_are_kept(void **state)
{
    g_auto(Run) run = run_shell("echo 'λ²Erdős日 5' | flamepress table --to tex");
    assert_contains(run.out, "$\\lambda$$^2$Erdős{[U+65E5]}");
}

static void readers_get_a_sweep_in_its_order_and_each_unit_once(void **state)
{
    assert_prints(
        "printf 'threads,p99 (us)\\n1,900\\n2,2500\\n' | flamepress table --to md",
        "| name | p99 |\n| --- | ---: |\n| threads=1 | 900 µs |\n| threads=2 | 2.50 ms |\n");
}

static void rows_with_fewer_runs_are_not_said_to_have_all(void **state)
{
    g_auto(Run) run = run_shell("printf 'system,time (s)\\na,1\\na,2\\na,3\\nb,4\\n' | "
                                "flamepress -o a.pdf && pdftotext a.pdf -");
    assert_contains(run.out, "mean of up to 3 runs");
}

static void a_score_has_its_unit_and_an_honest_margin(void **state)
{
    g_auto(Run) run = run_shell("printf 'Benchmark   Mode  Cnt  Score   Error   Units\\n"
                                "Sets.apply  thrpt    5  0.418 ± 0.010  ops/ms\\n' | "
                                "flamepress -o a.pdf && pdftotext a.pdf -");
    assert_contains(run.out, "ops/ms · higher is better");
    assert_contains(run.out, "± is the standard deviation, as estimated from the input.");
}

static void an_input_keeps_a_name_that_ends_in_a_unit(void **state)
{
    assert_prints("printf '# unit: ms\\nf 1\\n' | tee tick_ms >tick_us; "
                  "flamepress table tick_ms tick_us --to md | head -1",
                  "| function | tick_ms | share | tick_us | share |\n");
}

static void a_rename_in_the_file_outlasts_one_on_the_command_line(void **state)
{
    write_file("paper", "--rename =acme=client\n");
    assert_prints("echo 'w-1;acme;f 3' | flamepress fold --quiet --options paper --rename '-\\d+='",
                  "w;client;f 3\n");
    assert_prints("printf 'w 7 1.0: 1 cycles:\\n\\t1 [unknown] (/bin/acme)\\n\\n' | flamepress "
                  "fold --quiet --options paper",
                  "w;[client] 1\n");
}

static void a_line_of_options_holds_one(void **state)
{
    write_file("paper", "--title Results --rename acme=client\n");
    assert_fails("flamepress fold --options paper in", 2, "paper:1: the value runs into");
    write_file("paper", "--title 'A --rename B'\n");
    assert_fails("flamepress fold --options paper in -o paper", 2, "is an input");
}

static void the_default_chart_reads_what_the_file_of_options_needs(void **state)
{
    write_file("paper", "--group-by thread\n--sort weight\n");
    write_file("flat", "w 7 1.0: 1 cycles: 1 f (/bin/w)\nw 8 2.0: 1 cycles: 1 f (/bin/w)\n");
    assert_prints("flamepress flat --options paper >a.svg; flamepress flat --group-by thread | cmp "
                  "- a.svg && grep -c '<title>w 8 ' a.svg",
                  "1\n");
}

static void a_file_that_ends_in_json_gets_json(void **state)
{
    assert_prints("flamepress table in -o t.json; flamepress table in --json | cmp - t.json", "");
}

static void an_inlined_function_is_no_call_chain(void **state)
{
    assert_prints("printf 'w 7 1.0: 1 cycles:\\n\\t1 g (inlined)\\n\\t1 f (/bin/w)\\n\\n' >flat; "
                  "flamepress flat >a.svg; flamepress bars flat | cmp - a.svg",
                  "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_of_options_serves_commands_that_lack_some),
        scratch_test(a_legend_can_be_left_out_or_drawn_alone),
        scratch_test(advice_stays_out_of_a_figure),
        scratch_test(check_takes_categories),
        scratch_test(names_stay_text_in_latex),
        scratch_test(names_stay_text_in_markdown),
        scratch_test(no_name_is_a_formula_in_csv),
        scratch_test(letters_that_latex_has_are_kept),
        scratch_test(readers_get_a_sweep_in_its_order_and_each_unit_once),
        scratch_test(rows_with_fewer_runs_are_not_said_to_have_all),
        scratch_test(a_score_has_its_unit_and_an_honest_margin),
        scratch_test(an_input_keeps_a_name_that_ends_in_a_unit),
        scratch_test(a_rename_in_the_file_outlasts_one_on_the_command_line),
        scratch_test(a_line_of_options_holds_one),
        scratch_test(the_default_chart_reads_what_the_file_of_options_needs),
        scratch_test(a_file_that_ends_in_json_gets_json),
        scratch_test(an_inlined_function_is_no_call_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
