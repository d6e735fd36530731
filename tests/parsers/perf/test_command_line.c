#include "analysis/selection/redaction.h"
#include "parsers/perf/command_line.h"
#include "tests/program.h"

#define SAMPLE "mill 7 1.0: 1 cycles:\n\t1 grind (/bin/mill)\n\t2 main (/bin/mill)\n\n"
#define REPORT "# Samples: 1 of event 'cycles'\n# Overhead  Symbol\n   100.00%  [.] grind\n"

/* Empty if there is none. */
static const char *fact_of(const Input *input, const char *label)
{
    for (guint i = 0; i < input->facts->len; i++) {
        const Fact *fact = &g_array_index(input->facts, Fact, i);
        if (g_str_equal(fact->label, label))
            return fact->value;
    }
    return "";
}

static void perfs_options_are_parted_from_the_program(void **state)
{
    static const char *const cases[][3] = {
        {"/home/ada/bin/perf record -g ./mill --key k -e x", "perf record -g",
         "./mill --key k -e x"},
        {"perf record -gF99 -e cycles:u --call-graph dwarf,512 -- mill -- k",
         "perf record -gF99 -e cycles:u --call-graph dwarf,512", "mill -- k"},
        {"perf record -o /home/ada/a.data -agp 12 -uada --cgroup=acme --out b",
         "perf record -o … -agp … -u… --cgroup=… --out …", ""},
        {"perf record --debuginfod=file:///acme -e /src/probe.c -z3 --off-cpu mill",
         "perf record --debuginfod=… -e … -z3 --off-cpu", "mill"},
        {"perf record -e sched:sched_switch --filter 'comm ~ acme' mill",
         "perf record -e sched:sched_switch --filter …", "mill"},
        {"perf sched -i acme record -m 64 mill it\\'s", "perf sched record -m 64",
         "mill 'it'\\''s'"},
        {"perf record -- /bin/sh -c 'make -j8'", "perf record", "make -j8"},
        {"perf record sh -c 'mill>acme.log'", "perf record", "sh -c 'mill>acme.log'"},
        {"perf record '/opt/old mill/run' k", "perf record", "'/opt/old mill/run' k"},
        {"perf record sh -c 'cd acme && mill'", "perf record", "sh -c 'cd acme && mill'"},
        {"perf inject -i acme.data --jit", "perf inject", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Input) input = input_new("input");
        g_auto(GStrv) arguments = NULL;
        assert_true(g_shell_parse_argv(cases[i][0], NULL, &arguments, NULL));
        perf_describe_arguments(input, arguments);
        assert_string_equal(fact_of(input, "Recorded with"), cases[i][1]);
        assert_string_equal(fact_of(input, FACT_COMMAND), cases[i][2]);
    }
}

static void no_piece_of_a_path_with_blanks_is_shown(void **state)
{
    /* The line, perf's options, and the program with and without a thread called `mill`. */
    static const char *const cases[][4] = {
        {"perf record -g ./mill --key k", "perf record -g", "mill", "mill"},
        {"perf record -o a.data -g ./mill", "perf record -o … -g", "mill", "…"},
        {"perf record -o a.data -g -- ./mill", "perf record -o … -g", "mill", "mill"},
        {"perf record -p 12 -g", "perf record -p … -g", "", ""},
        {"perf record -o /tmp/my secret dir/a.data mill", "perf record -o …", "…", "…"},
        {"perf record --output=my secret.data", "perf record --output=…", "…", "…"},
        {"perf record -o /tmp/a.data secret mill", "perf record -o …", "…", "…"},
        {"perf record -o /tmp/my -secret dir/a.data mill", "perf record -o … …", "…", "…"},
        {"perf record --filter comm ~ acme mill", "perf record --filter …", "…", "…"},
        {"perf record -- /opt/secret tools/mill", "perf record", "…", "…"},
        {"perf record /opt/mill in/put", "perf record", "mill", "…"},
        {"/opt/my secret/perf record mill", "perf record", "mill", "mill"},
        {"perf record -o my secret -- /bin/sh -c make -C a/b", "perf record -o …", "…", "…"},
        {"perf record -o out -- /bin/sh -c make -C a/b", "perf record -o …", "make", "make"},
        {"perf record sh -c 'my secret'", "perf record", "sh", "sh"},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        const char *const *expected = cases[i / 2];
        g_autofree char *text =
            g_strconcat("# cmdline : ", expected[0], " \n", i % 2 ? REPORT : SAMPLE, NULL);
        g_autoptr(Profile) profile = read_text(text);
        const char *command = fact_of(profile->input, FACT_COMMAND);
        g_autofree char *program = *command ? command_without_arguments(command) : g_strdup("");
        assert_string_equal(fact_of(profile->input, "Recorded with"), expected[1]);
        assert_string_equal(program, expected[2 + i % 2]);
    }
}

static void a_report_shows_the_arguments_only_on_request(void **state)
{
    skip_unless_perf_records("cpu-clock");
    assert_prints(
        "export HOME=$PWD; perf record -q -g -e cpu-clock -o opensesame -- dd status=none "
        "if=/dev/zero count=200000 of=/dev/null && mv opensesame a.data && "
        "for option in '' --show-arguments; do flamepress report --quiet a.data $option | "
        "pdftotext - - | grep -oE 'opensesame|count=200000|-e cpu-clock'; done",
        "-e cpu-clock\n-e cpu-clock\ncount=200000\n");
}

static void the_commands_of_a_report_show_its_program(void **state)
{
    g_autoptr(Profile) profile =
        read_text("# cmdline : perf record -o a.data ./mill \n# Samples: 1 of event 'cycles'\n# "
                  "Overhead  Command  Symbol\n   100.00%  mill     [.] grind\n");
    assert_string_equal(fact_of(profile->input, FACT_COMMAND), "./mill");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perfs_options_are_parted_from_the_program),
        cmocka_unit_test(no_piece_of_a_path_with_blanks_is_shown),
        scratch_test(a_report_shows_the_arguments_only_on_request),
        scratch_test(the_commands_of_a_report_show_its_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
