/* The command line: what it takes, what it refuses, and what it says. */
#include "cli/options.h"
#include "tests/program.h"

static void wrong_usage_exits_with_2_and_names_the_fault(void **state)
{
    static const char *const cases[][2] = {
        {"in --higlight a", "there is no option --higlight"},
        {"in -x", "there is no option -x"},
        {"in --title", "--title needs a value"},
        {"in --bare=yes", "--bare takes no value"},
        {"in --theme sepia", "it takes light|dark|print"},
        {"in --size poster", "there is no size “poster”"},
        {"in --from vtune", "there is no format “vtune”"},
        {"in --width 3,3in", "is no length"},
        {"in --width 0", "is no length"},
        {"in --width 20", "too small for its 9 pt type"},
        {"in --font-size 1", "limits of 3 and 300"},
        {"in --font 'No Such Face'", "is not installed"},
        {"in --min-share 101", "from 0 to 100"},
        {"in --axis-max nan", "a number above 0"},
        {"in --jobs 0", "a number above 0"},
        {"in --time 5,2", "is no span of seconds"},
        {"in --highlight 'f('", "write =f( to match"},
        {"in --rename a", "write RE=TEXT"},
        {"in --normalize", "needs something to compare"},
        {"in --label a --label b", "2 --label for 1 input"},
        {"in in --baseline in", "put repeated runs in two folders"},
        {"in --baseline in --baseline in", "given twice"},
        {"- --baseline -", "standard input is named twice"},
        {"in --time 0,1 --time 2,3", "--time is given twice"},
        {"check in", "check needs something to compare"},
        {"in --per 2 --per 3 --per 4 --baseline in", "3 --per for 2 inputs"},
        {"bars in --sort time", "--sort time is not for bars"},
        {"in --category net", "write NAME=RE"},
        {"info in in", "add several up with --merge"},
        {"fold in --size column", "--size is not for fold"},
        {"in --json", "--json is not for a figure"},
        {"in --top 3", "--top is not for flame"},
        {"tree in --log", "use `flamepress bars`"},
        {"tree in --baseline in --color-by kind", "leave out --color-by"},
        {"in -o a.jpg", "names no format"},
        {"in -o a.svg --to pdf", "disagree"},
        {"in -o a.dot", "use `flamepress graph`"},
        {"report in -o a.svg", "a report is a PDF"},
        {"fold in -o a.svg", "fold writes no figure"},
        {"--size column tree in", "a command must come first"},
        {"help", "see flamepress --help"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script = g_strconcat("flamepress ", cases[i][0], NULL);
        assert_fails(script, 2, cases[i][1]);
    }
    assert_files("in ");
}

static void bad_input_exits_with_1_and_names_the_file(void **state)
{
    write_file("prose", "Dear all,\nthe server is slow again.\n");
    write_file("rows", "event,count\nread,3\nwrite,4\n");
    assert_fails("flamepress absent", 1, "absent: cannot be opened");
    assert_fails("mkdir none && flamepress none", 1, "none: is a folder with no files");
    assert_fails("flamepress", 1, "standard input: is empty");
    assert_fails("flamepress prose", 1, "prose: is in no format");
    assert_fails("flamepress in --metric cycles", 1, "in: has no metric “cycles”");
    assert_fails("flamepress in --time 1,2", 1, "in: has no times");
    assert_fails("flamepress in --focus nothing", 1, "in: the selection keeps nothing");
    assert_fails("flamepress tree rows", 1, "draw it with `bars`");
    assert_fails("flamepress tree in --axis-max 6", 1, "raise --axis-max");
    assert_fails("printf '\\377\\376a\\0 \\0001\\0' | flamepress", 1, "UTF-16");
}

static void options_are_spelled_in_the_usual_ways(void **state)
{
    assert_prints("flamepress fold --focus=y <in", "m;b;y 4\n");
    assert_prints("flamepress fold - --focus y -oout <in && cat out", "m;b;y 4\n");
    assert_prints("cp in ./--focus && flamepress fold -- --focus", STACKS);
    assert_prints("cp in report && flamepress fold report", STACKS);
}

static void help_fits_the_eye_and_a_command_has_its_own(void **state)
{
    g_auto(Run) help = run_shell("flamepress --help");
    for (const Chart *const *chart = CHARTS; *chart; chart++)
        assert_contains(help.out, (*chart)->summary);
    assert_prints("test $(flamepress --help | wc -l) -le 45", "");
    assert_prints("for c in '' bars report; do flamepress $c --help; done | awk 'length > 80'", "");
    assert_prints("flamepress bars --help | grep -c -e '--log ' -e '--compact '", "1\n");
    assert_prints("flamepress --version | cut -d' ' -f1", "flamepress\n");
}

static void bash_completes_commands_options_and_values(void **state)
{
    write_file("try", ". \"${1%/*}/cli/completion/flamepress\"\n"
                      "COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1))\n"
                      "_flamepress; echo \"${COMPREPLY[@]}\"\n");
    assert_prints("bash try \"$0\" i | tr ' ' '\\n' | sort | xargs", "icicle in info\n");
    assert_prints("bash try \"$0\" check --th", "--threshold\n");
    assert_prints("bash try \"$0\" bars --size co", "column\n");
}

static void the_last_choice_of_a_look_holds(void **state)
{
    assert_prints("flamepress in --size wiki --size column | grep -c 'width=\"240pt'", "1\n");
}

static void a_warning_names_its_line_and_fails_only_a_strict_run(void **state)
{
    write_file("cut", "a;b 1\na;c 2\na;d 3\na;e 4\na;f\na;g 5\n");
    g_auto(Run) run = run_shell("flamepress fold cut");
    assert_int_equal(run.status, 0);
    assert_string_equal(run.err, "flamepress: cut:5: 1 line could not be read and is left out.\n");
    assert_prints("flamepress fold cut --quiet", run.out);
    assert_fails("flamepress cut --strict --quiet -o a.svg", 1, "cut:5: ");
    assert_fails("flamepress in --highlight absent --strict -o a.svg", 1, "matches nothing");
    assert_files("cut in ");
}

static void several_inputs_are_added_only_when_asked(void **state)
{
    write_file("time", "# unit: ms\nm;a 5\n");
    assert_prints("flamepress fold in in", "m;a;x 2\nm;b;b;x 4\nm;b;y 8\n");
    assert_prints("flamepress table --merge in in --top 1", "name\tself\ttotal\ny\t8\t8\n");
    assert_prints("flamepress in in | grep -c '<title>y (4 samples'", "2\n");
    assert_fails("flamepress --merge in time", 1, "in is in samples and time is in ms");
    assert_fails("flamepress --baseline in time", 1, "--normalize");
    assert_prints("flamepress --baseline in time --normalize -o a.svg", "");
}

static void inputs_of_one_name_are_told_apart_by_their_folders(void **state)
{
    assert_prints("mkdir -p old/run new/run && cp in old/run && cp in new/run", "");
    g_auto(Run) run = run_shell("flamepress --svg-text --baseline old/run/in new/run/in");
    assert_contains(run.out, "new/run/in (7 samples) against old/run/in");
    g_auto(Run) labelled =
        run_shell("flamepress --svg-text --baseline old/run/in in --label 6.1 --label 6.2");
    assert_contains(labelled.out, "6.2 (7 samples) against 6.1");
}

static void a_name_cannot_control_the_terminal(void **state)
{
    write_file("evil", "a\033]0;title\007;b\302\233c;d\342\200\256e 1\na;b 2\n");
    static const char *const scripts[] = {
        "flamepress fold evil",
        "flamepress table evil",
        "flamepress table --json evil",
        "flamepress info in --unit \"$(printf 'x\\033c')\"",
        "flamepress \"$(printf 'x\\033c')\" 2>&1",
        "flamepress in --theme \"$(printf 'x\\033c')\" 2>&1",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_auto(Run) run = run_shell(scripts[i]);
        assert_contains(run.out, "\uFFFD");
        assert_null(strpbrk(run.out, "\033\007\233\256"));
    }
}

static void tables_are_merged_only_where_they_add_up(void **state)
{
    write_file("a", "name,count,mean,%\nf,1,10,20\ng,2,20,80\n");
    write_file("b", "name,count,mean,%\ng,4,30,50\nh,8,40,50\n");
    write_file("c", "name,occurrences,count\ng,4,30\nh,8,40\n");
    assert_prints("flamepress fold a b", "f 1\ng 6\nh 8\n");
    assert_fails("flamepress fold a b --metric mean", 1, "“mean” does not add up");
    assert_fails("flamepress fold a b --metric %", 1, "give only percentages");
    assert_fails("flamepress fold a c", 1, "a counts “count” and c counts “occurrences”");
    assert_fails("flamepress table --baseline a in --normalize", 1, "compare two of a kind");
}

static void one_folded_diff_is_both_sides(void **state)
{
    write_file("diff", "m;f 30 10\nm;g 5 6\n");
    assert_prints("flamepress table --from folded-diff diff",
                  "name\tself\ttotal\tself_change\ttotal_change\n"
                  "f\t10\t10\t-20\t-20\ng\t6\t6\t1\t1\nm\t0\t16\t0\t-19\n");
}

static void info_says_what_was_read(void **state)
{
    write_file("rows", "name;count;bytes\nf;1;1,5\ng;2;2\n");
    assert_prints("flamepress info rows | tr -s ' '",
                  "format table\nkind table\nmetric count\nmetrics count, bytes\nunit events\n"
                  "total 3\nrows 2\n");
}

static void dot_shows_the_change_from_a_baseline(void **state)
{
    write_file("before", "m;f 5\nm;g 5\n");
    write_file("after", "m;f 8\nm;g 2\n");
    g_auto(Run) run = run_shell("flamepress graph --baseline before after --to dot");
    assert_contains(run.out, "f\\nself 80.0% (+30.0%) of 80.0% (+30.0%)\", fillcolor=");
    assert_contains(run.out, "g\\nself 20.0% (−30.0%) of 20.0% (−30.0%)\", fillcolor=\"0.58 ");
}

static void messages_fit_what_was_asked(void **state)
{
    assert_fails("flamepress flame in in --label x -o a.svg", 2, "there is 1 --label for 2 inputs");
    assert_fails("flamepress flame in --sort time --min-share 5 -o a.svg", 2,
                 "leave out --min-share");
    assert_fails("flamepress breakdown in in --width 30 -o a.svg", 2, "a smaller --font-size\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(wrong_usage_exits_with_2_and_names_the_fault),
        scratch_test(bad_input_exits_with_1_and_names_the_file),
        scratch_test(options_are_spelled_in_the_usual_ways),
        scratch_test(help_fits_the_eye_and_a_command_has_its_own),
        scratch_test(bash_completes_commands_options_and_values),
        scratch_test(the_last_choice_of_a_look_holds),
        scratch_test(a_warning_names_its_line_and_fails_only_a_strict_run),
        scratch_test(several_inputs_are_added_only_when_asked),
        scratch_test(inputs_of_one_name_are_told_apart_by_their_folders),
        scratch_test(a_name_cannot_control_the_terminal),
        scratch_test(tables_are_merged_only_where_they_add_up),
        scratch_test(one_folded_diff_is_both_sides),
        scratch_test(info_says_what_was_read),
        scratch_test(dot_shows_the_change_from_a_baseline),
        scratch_test(messages_fit_what_was_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
