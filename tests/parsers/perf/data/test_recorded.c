/* Real recordings. These are skipped where perf is missing or may not record. */
#include "tests/program.h"

/* perf's cache goes into the scratch folder. */
#define RECORD "export HOME=$PWD; perf record -q -o perf.data -e cpu-clock "
#define BUSY " -- sh -c 'f() { i=0; while [ $((i+=1)) -lt 20000 ]; do :; done; }; f & f; wait' "

static void record(const char *script)
{
    skip_unless_perf_records("cpu-clock");
    g_auto(Run) run = run_shell(script);
    if (run.status != 0)
        print_error("%s\n", run.err);
    assert_int_equal(run.status, 0);
}

static void assert_totals_are_perfs(void)
{
    g_autoptr(Profile) ours = profile_of_input(read_input("perf.data", &(ReadOptions){0}, NULL));
    g_auto(Run) script = run_shell("perf script -F comm,period,event,ip -i perf.data");
    g_autoptr(Profile) perfs = read_text(script.out);
    assert_non_null(ours);
    assert_near(ours->total, perfs->total, 0);
    assert_near(ours->samples, perfs->samples, 0);
    assert_string_equal(ours->metric.name, perfs->metric.name);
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

static void the_path_of_a_command_leads_to_its_sleep(void **state)
{
    static const char *const outputs[] = {"", "-o - >perf.data"};
    skip_unless_perf_records("sched:sched_switch");
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        g_autofree char *script = g_strconcat(
            RECORD "--no-bpf-event -g -e sched:sched_switch -e sched:sched_waking --switch-events ",
            outputs[i], " -- sh -c 'sleep 0.01 & sleep 0.3; wait'", NULL);
        record(script);
        g_autoptr(Profile) ours =
            profile_of_input(read_input("perf.data", &(ReadOptions){0}, NULL));
        g_auto(Run) text =
            run_shell("perf script --show-switch-events --show-task-events -i perf.data");
        g_autoptr(Profile) perfs = read_text(text.out);
        assert_string_equal(ours->metric.name, "elapsed");
        assert_near(ours->total, perfs->total, 2000);
        assert_prints("flamepress fold --quiet perf.data | awk '/^sleep;/ { sum += $NF } END { "
                      "print (sum > 3e8) }'",
                      "1\n");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_form_has_the_total_that_perf_gives),
        scratch_test(a_process_of_32_bits_is_unwound),
        scratch_test(a_folder_goes_to_perf_whatever_its_configuration),
        scratch_test(the_path_of_a_command_leads_to_its_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
