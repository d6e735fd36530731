#include "tests/checks.h"

#define CHAIN                                                                                      \
    "\tffffffff823dd7a4 do_read+0x4 ([kernel.kallsyms])\n\t            11c6 main+0x17 "            \
    "(/bin/work)\n"
#define LONE "     5590932c116e sum+0x15 (/bin/work)"

static const char TWO_EVENTS[] = "work 18 10.000000:        100 cycles:u: \n" CHAIN "\n"
                                 "work 18 11.000000:          7 page-faults: \n" CHAIN "\n"
                                 "work 18 12.000000:        200 cycles:u: \n" CHAIN "\n";

static void events_are_metrics(void **state)
{
    assert_survives_pasting(TWO_EVENTS, "perf-script", "work;main;do_read 300\n");
    g_autoptr(Profile) profile = read_text(TWO_EVENTS);
    assert_metrics(profile, "cycles:u page-faults");
    assert_string_equal(profile->unit, "cycles");
    assert_near(profile->samples, 2, 0);
    assert_kind(profile, "do_read", KIND_KERNEL);
    assert_kind(profile, "main", KIND_PROGRAM);
    assert_folds_with(TWO_EVENTS, (ReadOptions){.metric = "page-faults"}, "work;main;do_read 7\n");
    assert_folds_with(TWO_EVENTS, window(0.5, 3), "work;main;do_read 200\n");
}

static void assert_twice_reads_as(const char *header, const char *frames, const char *folded)
{
    g_autofree char *text = g_strconcat(header, frames, header, frames, NULL);
    assert_reads_as(text, "perf-script", folded);
}

static void any_field_may_be_left_out(void **state)
{
    static const char *const headers[][2] = {
        {"a: pool 1 18/19 [001] 10.000000:          5 cycles: ", "a: pool 1;main;do_read 10\n"},
        {"cc1 18 K 10.000000: cycles: ", "cc1;main;do_read 2\n"},
        {"work 18 10.000000:          5 ", "work;main;do_read 10\n"},
        {"work 18          5 cycles: ", "work;main;do_read 10\n"},
        {"work ", "work;main;do_read 2\n"},
        {"   2004008 ", "main;do_read 4008016\n"},
        {"cpu-clock: ", "main;do_read 2\n"},
        {"", "main;do_read 2\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        assert_twice_reads_as(headers[i][0], "\n" CHAIN "\n", headers[i][1]);
}

static void without_chains_a_line_is_a_sample(void **state)
{
    static const char *const headers[][2] = {
        {"  work 18 10.000000:          5 cycles: ", "work;sum 10\n"},
        {"  work 18 10.000000: cycles: ", "work;sum 2\n"},
        {"  work 18 10.000000: ", "work;sum 2\n"},
        {"  work 18 10.000000: page-faults:     7f0000001000", "work;sum 2\n"},
        {"  work 18 [000] 10.000000: sched:sched_switch: prev_pid=18", "work;sum 2\n"},
        {"  work cpu-clock: ", "work;sum 2\n"},
        {"  work          5 ", "work;sum 10\n"},
        {"    dd 18 ", "dd;sum 2\n"},
        {"", "sum 2\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        assert_twice_reads_as(headers[i][0], LONE "\n", headers[i][1]);
    assert_twice_reads_as(headers[0][0], LONE " insn: 66 0f ef c0\n", headers[0][1]);
}

static void source_lines_are_passed_over(void **state)
{
    assert_twice_reads_as(
        "work 18 10.000000: 5 cycles:\n",
        "117e step+0x25\nw.c:4 (inlined)\n11c6 main+0x17 (/bin/work)\nwork[11c6]\n"
        "1090 [unknown] (/lib/libz.so.1)\n",
        "work;[libz.so.1];main;step 10\n");
}

static void prose_after_a_sample_is_no_frame(void **state)
{
    assert_reads_as("work 18 10.000000: 5 cycles:\n" CHAIN "    add a flag (maybe)\n",
                    "perf-script", "work;main;do_read 5\n");
}

static void damage_is_reported(void **state)
{
    assert_damaged("work 18 10.000000: 5 cycles:\n" CHAIN "\nwork 18 10.100000: 5 cycles:\n" CHAIN
                   "\t            1090 _sta",
                   "work;main;do_read 5\n", "cut off", 8);
    assert_damaged("work 18 10.000000: 5 cycles:\n" CHAIN "\t???\n", "work;main;do_read 5\n",
                   "1 line", 4);
}

static void jobs_change_nothing(void **state)
{
    enum { SAMPLES = 40000, LINES_EACH = 5 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < SAMPLES; i++) {
        g_string_append_printf(text,
                               "work 18 %d.000000: 3 %s:\n\t%16x f%d+0x1 (/bin/work)\n" CHAIN "\n",
                               i, i % 2 ? "faults" : "cycles", i, i % 997);
    }
    g_string_append(text, "\t???\n");
    ReadOptions options = window(100, 30100);
    options.metric = "faults";
    options.jobs = 1;
    g_autoptr(Profile) alone = read_text_with(text->str, options);
    g_autofree char *expected = folded_text(alone);
    assert_near(alone->total, 45000, 0);
    for (options.jobs = 2; options.jobs <= 8; options.jobs *= 2) {
        g_autoptr(Profile) profile = read_text_with(text->str, options);
        assert_folded(profile, expected);
        assert_int_equal(find_note(profile, NOTE_DAMAGE, "1 line")->line, SAMPLES * LINES_EACH + 1);
    }
}

static void a_changelog_is_no_profile(void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 20; i++)
        g_string_append(text, "We mended many things in this release.\n");
    g_string_append(text, "bug 4711 x86/mm:\n\t1024 pages were lost (on some machines)\n");
    assert_refused(text->str, (ReadOptions){0}, "no format");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changelog_is_no_profile),
        cmocka_unit_test(events_are_metrics),
        cmocka_unit_test(any_field_may_be_left_out),
        cmocka_unit_test(without_chains_a_line_is_a_sample),
        cmocka_unit_test(source_lines_are_passed_over),
        cmocka_unit_test(prose_after_a_sample_is_no_frame),
        cmocka_unit_test(damage_is_reported),
        cmocka_unit_test(jobs_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
