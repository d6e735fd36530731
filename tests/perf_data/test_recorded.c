/* Real recordings. These are skipped where perf is missing or may not record. */
#include "tests/core/program.h"

/* perf's cache goes into the scratch folder. */
#define RECORD "export HOME=$PWD; perf record -q -o perf.data -e cpu-clock "
#define BUSY " -- sh -c 'f() { i=0; while [ $((i+=1)) -lt 20000 ]; do :; done; }; f & f; wait' "

static void record(const char *script)
{
    Run run = run_shell(script);
    run_clear(&run);
    if (run.status != 0)
        skip();
}

static void assert_totals_are_perfs(void)
{
    g_autoptr(Profile) ours = read_profile("perf.data", &(ReadOptions){0}, NULL);
    g_auto(Run) script = run_shell("perf script -F comm,period,event,ip -i perf.data");
    g_autoptr(Profile) perfs = read_text(script.out);
    assert_non_null(ours);
    assert_near(ours->total, perfs->total, 0);
    assert_near(ours->samples, perfs->samples, 0);
    assert_string_equal(ours->metric, perfs->metric);
    assert_prints("flamepress info --quiet perf.data | grep -c '^read by  *flamepress'", "1\n");
}

static void every_form_has_the_total_that_perf_gives(void **state)
{
    static const char *const scripts[] = {
        RECORD "-g" BUSY,
        RECORD "-N -c 500000 -e page-faults/call-graph=no/ -g -o -" BUSY ">perf.data",
        RECORD "-z --call-graph dwarf" BUSY,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        record(scripts[i]);
        assert_totals_are_perfs();
    }
    assert_prints(
        "flamepress fold --quiet --jobs 1 perf.data >one && "
        "flamepress fold --quiet --jobs 4 perf.data | cmp - one && grep -c -m1 libc_start one",
        "1\n");
}

static void a_process_of_32_bits_is_unwound(void **state)
{
    write_file("small.c",
               "volatile int sum;\n"
               "void spin(void) { while (sum < 20000000) sum++; }\n"
               "void work(void) { spin(); sum = 0; }\n"
               "void _start(void) { work(); __asm__(\"int $0x80\" :: \"a\"(1), \"b\"(0)); }\n");
    record(
        "cc -m32 -O1 -fno-inline -fomit-frame-pointer -nostdlib -static small.c -o small && " RECORD
        "--call-graph dwarf ./small");
    assert_prints("flamepress fold --quiet perf.data | grep -c '_start;work;spin '", "1\n");
}

static void a_folder_goes_to_perf_whatever_its_configuration(void **state)
{
    record(RECORD "-g --threads" BUSY);
    assert_prints("export HOME=$PWD; flamepress fold --quiet perf.data >plain && "
                  "printf '[call-graph]\\norder = caller\\n' >.perfconfig && "
                  "flamepress fold --quiet perf.data | cmp - plain && "
                  "flamepress info --quiet perf.data | grep -c '^read by  *perf script, since'",
                  "1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_form_has_the_total_that_perf_gives),
        scratch_test(a_process_of_32_bits_is_unwound),
        scratch_test(a_folder_goes_to_perf_whatever_its_configuration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
