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
    assert_string_equal(profile->metric.unit, "cycles");
    assert_near(profile->samples, 2, 0);
    assert_kind(profile, "do_read", KIND_KERNEL);
    assert_kind(profile, "main", KIND_PROGRAM);
    assert_folds_with(TWO_EVENTS, (ReadOptions){.metric = "page-faults"}, "work;main;do_read 7\n");
    assert_folds_with(TWO_EVENTS, window(0.5, 3), "work;main;do_read 200\n");
}

static void assert_twice_reads_as(const char *header, const char *frames, const char *folded)
{
    g_autofree char *text = g_strconcat(header, frames, header, frames, NULL);
    g_autoptr(Profile) profile = read_text(text);
    assert_string_equal(profile->input->format, "perf-script");
    assert_folded(profile, folded);
    assert_null(find_note(profile, NOTE_DAMAGE, ""));
}

static void any_field_may_be_left_out(void **state)
{
    static const char *const headers[][2] = {
        {"a: pool 1 18/19 [001] 10.000000:          5 cycles: ", "a: pool 1;main;do_read 10\n"},
        {"cc1 18 K 10.000000: cycles: ", "cc1;main;do_read 2\n"},
        {"work 18 10.000000:          5 ", "work;main;do_read 10\n"},
        {"work 18          5 cycles: ", "work;main;do_read 10\n"},
        {"work    18 [001] KUH   2031-02-03 04:05:06.000007  10.000000: 5 cycles: ",
         "work;main;do_read 10\n"},
        {"work    18 2031-02-03 04:05:06.000007          5 cycles: ", "work;main;do_read 10\n"},
        {"  pool 2    18   3    10.000000: 5 cycles: ", "pool 2;main;do_read 10\n"},
        {"    work    18/19      3    10.000000: 5 cycles: ", "work;main;do_read 10\n"},
        {"pool 100    18    10.000000: 5 cycles: ", "pool 100;main;do_read 10\n"},
        {"VM:  700 VCPU:002 work 18 10.000000: 5 cycles: ", "work;main;do_read 10\n"},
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

static void later_fields_are_no_part_of_a_name(void **state)
{
    static const char *const fields[] = {
        " ABI:2    AX:0x7    SP:0x7ffd00000010 ",
        " 0x401100(/bin/work)/0x401200(/bin/work)/P/-/-/4/COND/- ",
        "sum+0x2(/bin/work)/main+0x9(/bin/work)/M/-/-/0 ",
        " ilen: 2 insn: 89 d0",
        "        1f3a5000 4K 2M",
        " 4K",
        "\t IPC: 1.50 (30/20) ",
        "\n|12       total += row[i];",
        "\n\tsum+21:\n\t0000000000401100\tinsn: 89 d0 \t# PRED 4 cycles",
    };
    const char *header = "work 18 10.000000:          5 cycles: ";
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *alone = g_strconcat(LONE, fields[i], "\n", NULL);
        assert_twice_reads_as(header, alone, "work;sum 10\n");
        g_autofree char *after_chain = g_strconcat("\n" CHAIN, fields[i], "\n", NULL);
        assert_twice_reads_as(header, after_chain, "work;main;do_read 10\n");
    }
    assert_twice_reads_as(header, LONE "\nwork 18 10.000000: \tmetric:  1.20  insn per cycle\n",
                          "work;sum 10\n");
}

static void a_command_may_start_with_a_hash(void **state)
{
    g_autoptr(Profile) profile = read_text("# cmdline : perf record\n"
                                           "#io 19 10.000000: 7 cycles:\n" CHAIN);
    assert_kind(profile, "#io", KIND_COMMAND);
    assert_near(profile->total, 7, 0);
}

static void kinds_of_core_are_one_metric(void **state)
{
    const char *text = "work 18 10.000000: 2 cpu_atom/cycles/P:\n" CHAIN "\n"
                       "work 18 10.100000: 500 cpu_core/cycles/P:\n" CHAIN;
    g_autoptr(Profile) profile = read_text(text);
    assert_folded(profile, "work;main;do_read 502\n");
    assert_metrics(profile, "cycles:P");
    assert_string_equal(profile->metric.unit, "cycles");
    assert_folds_with(text, (ReadOptions){.metric = "cpu_core/cycles/P"},
                      "work;main;do_read 500\n");
}

static void scheduler_statistics_are_time(void **state)
{
    g_autoptr(Profile) profile =
        read_text("work 18 10.000000: 4000 sched:sched_stat_runtime: runtime=4000 [ns]\n" CHAIN);
    assert_string_equal(profile->metric.unit, "ns");
}

static const Symbol *frame_called(const Profile *profile, const char *name)
{
    const SymbolId id = symbols_find(profile->symbols, span_of(name), false);
    assert_int_not_equal(id, NO_SYMBOL);
    return profile_symbol(profile, id);
}

static void frames_keep_their_lines_and_modules(void **state)
{
    g_autoptr(Profile) profile =
        read_text("work 18 10.000000: 5 cycles:\n"
                  "\t   f8350 __GI___libc_write+0x10 (inlined)\n"
                  "\t    2200 flush+0x8 (inlined)\n"
                  "\t    11c6 step+0x17\n  step.h:4 (inlined)\n"
                  "\t    11c6 main+0x17 (/bin/work+0x11c6)\n  work.c:31\n"
                  "\t    1090 [unknown] (/lib/libz.so.1)\n  libz.so.1[1090]\n");
    assert_null(find_note(profile, NOTE_DAMAGE, ""));
    const Symbol *step = frame_called(profile, "step");
    assert_true(step->is_inlined);
    assert_string_equal(step->module, "work");
    assert_string_equal(step->line_file, "step.h");
    assert_int_equal(step->line, 4);
    assert_int_equal(frame_called(profile, "main")->line, 31);
    assert_int_equal(frame_called(profile, "[libz.so.1]")->line, 0);
    assert_string_equal(frame_called(profile, "flush")->module, "work");
    assert_null(frame_called(profile, "__GI___libc_write")->module);
    assert_int_equal(frame_called(profile, "__GI___libc_write")->kind, KIND_LIBRARY);
}

static void threads_are_named_where_times_are_kept(void **state)
{
    const char *text = "io pool 18/21 [002] 10.000000: 5 cycles:\n" CHAIN;
    g_autoptr(Profile) timed = read_text_with(text, (ReadOptions){.keeps_times = true});
    assert_kind(timed, "io pool 21", KIND_COMMAND);
    g_autoptr(Profile) plain = read_text(text);
    assert_int_equal(symbols_find(plain->symbols, SPAN("io pool 21"), true), NO_SYMBOL);
}

static void many_lost_samples_warn(void **state)
{
    assert_damaged("work 18 10.000000: 5 cycles:\n" CHAIN
                   "\nwork 18 10.100000: PERF_RECORD_LOST lost 40\n",
                   "work;main;do_read 5\n", "lost 40 samples", 0);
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
    assert_damaged("work 18 10.000000: 5 cycles:\n" CHAIN "\n" CHAIN, "work;main;do_read 5\n",
                   "2 lines", 5);
    assert_damaged("work 18 10.000000: 5\ncycles:\n" CHAIN, "work 5\n", "3 lines", 2);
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

/* Many blocks, so that later samples find their callers by their text. */
static void repeated_callers_keep_their_commands_and_leaves(void **state)
{
    const char *samples =
        "work 18 1.000000: 3 cycles:\n\t  20 sum+0x1 (/bin/work)\n" CHAIN "\n"
        "pool 19 1.000000: 5 cycles:\n\t  20 sum+0x1 (/bin/work)\n" CHAIN "\n"
        "work 18 1.000000: 7 cycles:\n\t  30 add+0x2 (inlined)\n"
        "\t  30 sum+0x2 (/bin/work)\n" CHAIN "\n"
        "work 18 1.000000: 1 cycles:\n\t  20 sum+0x1 (/bin/work)\n" CHAIN "\t?\n\n";
    g_autoptr(GString) text = repeat(g_string_new(NULL), samples, 2000);
    for (unsigned jobs = 1; jobs <= 3; jobs++) {
        g_autoptr(Profile) profile = read_text_with(text->str, (ReadOptions){.jobs = jobs});
        assert_folded(profile, "pool;main;do_read;sum 10000\nwork;main;do_read;sum 8000\n"
                               "work;main;do_read;sum;add 14000\n");
        assert_non_null(find_note(profile, NOTE_DAMAGE, "2,000 lines"));
    }
}

static void a_changelog_is_no_profile(void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 60; i++)
        g_string_append(text, "We mended many things in this release.\n");
    g_string_append(text, "  crash       00000000004011c6 paint\n      4011f0 main+0x10\n");
    assert_refused(text->str, (ReadOptions){0}, "no format");
    assert_refused("bug 4711 x86/mm:\n\t1024 pages were lost (on some machines)\n",
                   (ReadOptions){0}, "no format");
    assert_refused("    1200 ships sailed\n    3400 came back\n    5600 were late\n    7800 sank\n",
                   (ReadOptions){0}, "no format");
}

static void the_periods_of_another_event_give_no_unit(void **state)
{
    g_autoptr(Profile) profile = read_text_with(
        "app 1 [000] 1.000000: 100 cycles:\n\t1 f (/bin/app)\n\n"
        "app 1 [000] 1.100000: sched:sched_stat_runtime: runtime=500000 [ns]\n\t1 g (/bin/app)\n\n",
        (ReadOptions){.metric = "sched:sched_stat_runtime"});
    assert_string_equal(profile->metric.unit, UNIT_SAMPLES);
}

static void lost_samples_are_held_against_the_whole_recording(void **state)
{
    g_autoptr(GString) text = g_string_new("app 1 1.000000: 100 cycles:\n\t1 f (/bin/app)\n\n");
    repeat(text, "app 1 9.000000: 100 cycles:\n\t1 f (/bin/app)\n\n", 99);
    g_string_append(text, "app 1 9.500000: PERF_RECORD_LOST lost 1\n");
    g_autoptr(Profile) profile = read_text_with(text->str, window(0, 1));
    assert_non_null(find_note(profile, NOTE_LIMIT, "perf lost 1 sample while recording."));
}

static void a_program_is_no_jit_code_for_its_name(void **state)
{
    assert_int_equal(kind_of_module(SPAN("/usr/bin/anonymize")), KIND_PROGRAM);
    assert_int_equal(kind_of_module(SPAN("//anon")), KIND_JIT);
    assert_int_equal(kind_of_module(SPAN("[anon:dalvik-jit-code-cache]")), KIND_JIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changelog_is_no_profile),
        cmocka_unit_test(events_are_metrics),
        cmocka_unit_test(any_field_may_be_left_out),
        cmocka_unit_test(without_chains_a_line_is_a_sample),
        cmocka_unit_test(later_fields_are_no_part_of_a_name),
        cmocka_unit_test(a_command_may_start_with_a_hash),
        cmocka_unit_test(kinds_of_core_are_one_metric),
        cmocka_unit_test(scheduler_statistics_are_time),
        cmocka_unit_test(frames_keep_their_lines_and_modules),
        cmocka_unit_test(threads_are_named_where_times_are_kept),
        cmocka_unit_test(many_lost_samples_warn),
        cmocka_unit_test(prose_after_a_sample_is_no_frame),
        cmocka_unit_test(damage_is_reported),
        cmocka_unit_test(repeated_callers_keep_their_commands_and_leaves),
        cmocka_unit_test(jobs_change_nothing),
        cmocka_unit_test(the_periods_of_another_event_give_no_unit),
        cmocka_unit_test(lost_samples_are_held_against_the_whole_recording),
        cmocka_unit_test(a_program_is_no_jit_code_for_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
