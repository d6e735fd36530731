#include "tests/program.h"

#define SAMPLE "mill 7 1.0: 1 cycles:\n\t1 grind (/bin/mill)\n\t2 main (/bin/mill)\n\n"
#define REPORT "# Samples: 1 of event 'cycles'\n# Overhead  Symbol\n   100.00%  [.] grind\n"

/* Empty if there is none. */
static const char *fact_of(const Profile *profile, const char *label)
{
    for (guint i = 0; i < profile->input->facts->len; i++) {
        const Fact *fact = &g_array_index(profile->input->facts, Fact, i);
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
        {"perf record -e sched:sched_switch --filter comm ~ acme mill",
         "perf record -e sched:sched_switch --filter …", "… ~ acme mill"},
        {"perf sched -i acme record -m 64 mill it's", "perf sched record -m 64", "mill 'it'\\''s'"},
        {"perf record -- /bin/sh -c 'make -j8'", "perf record", "make -j8"},
        {"perf record sh -c 'mill>acme.log'", "perf record", "sh -c 'mill>acme.log'"},
        {"perf record '/opt/old mill/run' k", "perf record", "'/opt/old mill/run' k"},
        {"perf record sh -c 'cd acme && mill'", "perf record", "sh -c 'cd acme && mill'"},
        {"perf inject -i acme.data --jit", "perf inject", ""},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strconcat("# cmdline : ", cases[i / 2][0], " \n", i % 2 ? REPORT : SAMPLE, NULL);
        g_autoptr(Profile) profile = read_text(text);
        assert_string_equal(fact_of(profile, "Recorded with"), cases[i / 2][1]);
        assert_string_equal(fact_of(profile, FACT_COMMAND), cases[i / 2][2]);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perfs_options_are_parted_from_the_program),
        scratch_test(a_report_shows_the_arguments_only_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
