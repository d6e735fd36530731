/* Whole files. The fixtures are one recording of 180 samples, printed by perf 6.1 in many styles.
 */
#include "tests/parsers/perf/stages.h"

#define FIXTURES SOURCE_ROOT "/tests/fixtures/perf-report/"

/* From the recording's `perf script`. */
static const char TRUE_STACKS[] =
    "log writer;start_thread;flush 8000000\n"
    "log writer;start_thread;flush;hash 26000000\n"
    "mill;0x0;handle_amd 1000000\n"
    "mill;__libc_start_call_main;main;parse 32000000\n"
    "mill;__libc_start_call_main;main;parse;hash 42000000\n"
    "mill;__libc_start_call_main;main;parse;tick 1000000\n"
    "mill;__libc_start_call_main;main;store;hash 22000000\n"
    "mill;__libc_start_call_main;main;store;walk 10000000\n"
    "mill;__libc_start_call_main;main;store;walk;walk 11000000\n"
    "mill;__libc_start_call_main;main;store;walk;walk;walk 10000000\n"
    "mill;__libc_start_call_main;main;store;walk;walk;walk;hash 17000000\n";

static char *fixture(const char *name)
{
    g_autofree char *path = g_strconcat(FIXTURES, name, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void styles_that_hold_the_stacks_give_them_exactly(void **state)
{
    static const char *const names[] = {"children-graph-caller.txt", "hierarchy.txt",
                                        "self-flat.txt", "self-folded-counts.txt", "separator.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *text = fixture(names[i]);
        assert_reads_as(text, "perf-report", TRUE_STACKS);
        assert_notes(text, "");
    }
}

static void for_each_fixture(void (*check)(const char *name, const char *text))
{
    g_autoptr(GDir) listing = g_dir_open(FIXTURES, 0, NULL);
    assert_non_null(listing);
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(name, ".txt"))
            continue;
        g_autofree char *text = fixture(name);
        check(name, text);
    }
}

static void check_figures(const char *name, const char *text)
{
    g_autoptr(Profile) profile = read_text(text);
    assert_string_equal(profile->metric.unit, UNIT_NANOSECONDS);
    assert_near(profile->total, 180e6, 0);
    assert_near(profile->samples, 180, 0);
    assert_near(tree_total(profile->tree), 180e6, 10);
    assert_near(weight_of(profile, "hash").self, 107e6, 0);
    assert_near(weight_of(profile, "walk").self, 31e6, 0);
}

static void every_style_gives_the_total_and_own_times(void **state)
{
    for_each_fixture(check_figures);
}

static void check_pasting(const char *name, const char *text)
{
    g_autoptr(Profile) profile = read_text(text);
    g_autofree char *folded = folded_text(profile);
    g_autofree char *quoted = replaced(text, "(?m)^", "> ");
    g_autofree char *mail = g_strconcat("You wrote:\n", quoted, "\nIt is 5% slower.\n", NULL);
    assert_reads_as(mail, "perf-report", folded);
    if (strcmp(name, "hierarchy.txt") != 0 && strcmp(name, "separator.txt") != 0)
        assert_rebuilds(text, folded);
}

static void every_style_survives_mail_and_web_pages(void **state)
{
    for_each_fixture(check_pasting);
    g_autofree char *text = fixture("children-graph-caller.txt");
    assert_survives_pasting(text, "perf-report", TRUE_STACKS);
}

static void check_cuts(const char *name, const char *text)
{
    const ReadOptions options = {.format = "perf-report"};
    for (size_t length = 1; text[length]; length++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Profile) profile =
            profile_of_input(read_input_from_memory((Span){text, length}, name, &options, &error));
        assert_true(error || tree_total(profile->tree) <= profile->total * 1.001);
    }
}

static void no_cut_adds_weight(void **state)
{
    for_each_fixture(check_cuts);
}

static const char TWO_EVENTS[] = "# Samples: 0  of event 'dummy:u'\n"
                                 "# Samples: 71K of event 'cycles'\n# Event count (approx.): 9000\n"
                                 "# Overhead  Symbol\n  100.00%  [.] f\n\n"
                                 "# Samples: 12  of event 'page-faults'\n"
                                 "# Event count (approx.): 3919\n"
                                 "# Overhead  Symbol\n  53.33%  [.] g\n  46.67%  [.] h\n";

static void each_event_is_a_metric(void **state)
{
    g_autoptr(Profile) profile = read_text(TWO_EVENTS);
    assert_metrics(profile, "cycles page-faults");
    assert_folded(profile, "f 9000\n");
    assert_near(profile->samples, 71000, 0);
    assert_true(profile->samples_are_rounded);
    assert_folds_with(TWO_EVENTS, (ReadOptions){.metric = "page-faults"}, "g 2090\nh 1829\n");
}

static void the_events_of_a_group_share_rows(void **state)
{
    const char *text = "# Samples: 30  of events 'anon group { cycles, misses }'\n"
                       "# Event count (approx.): 700\n#  Overhead  Symbol\n"
                       "  75.00%  10.00%  [.] f\n75.00% main;f\n"
                       "  25.00%  90.00%  [.] g\n25.00% main;g\n";
    assert_folds_with(text, (ReadOptions){0}, "main;f 75\nmain;g 25\n");
    g_autoptr(Profile) second = read_text_with(text, (ReadOptions){.metric = "misses"});
    assert_folded(second, "f 10\ng 90\n");
    assert_string_equal(second->metric.unit, UNIT_PERCENT);
    assert_non_null(find_note(second, NOTE_LIMIT, "only for the first event"));
}

static void notes_say_what_is_missing(void **state)
{
    assert_notes(SELF_HEADING "100.00% [.] f\n---f\n|--89.50%--_start\n--0.50%--g\n",
                 "perf left out branches under 0.5%. "
                 "Callers are missing for 10.5% of the total.");
}

static void chains_that_lack_a_column_are_left_out(void **state)
{
    const char *no_children = SELF_HEADING "60.00% [.] g\n--60.00%--f\ng\n"
                                           "40.00% [.] f\n|--60.00%--f\n| g\n--40.00%--f\n"
                                           "0.00% [.] h\n--9.00%--h\n--8.00%--f\n--7.00%--g\n";
    assert_reads_as(no_children, "perf-report", "f 40\ng 60\n");
    assert_notes(no_children, "Call chains are left out: they need the Children column.");
    assert_notes("# Children  Self  Shared Object\n  100.00%  70.00%  a.so\n     ---f\n",
                 "Call chains are left out: they need the Symbol column.");
}

static void a_second_report_is_not_added(void **state)
{
    assert_damaged("  70.00%  [.] f\n  30.00%  [.] g\n\n  60.00%  [.] g\n  40.00%  [.] f\n",
                   "f 70\ng 30\n", "first of several", 4);
}

static void kinds_of_core_add_up(void **state)
{
    const char *text =
        "# Samples: 2  of event 'cpu_atom/cycles/P'\n# Event count (approx.): 40\n" SELF_HEADING
        "  100.00%  [.] g\n\n"
        "# Samples: 8  of event 'cpu_core/cycles/P'\n# Event count (approx.): 8000\n" SELF_HEADING
        "  75.00%  [.] f\n  25.00%  [.] g\n";
    g_autoptr(Profile) profile = read_text(text);
    assert_folded(profile, "f 6000\ng 2040\n");
    assert_near(profile->total, 8040, 0);
    assert_near(profile->samples, 10, 0);
    assert_int_equal(profile->input->notes->len, 0);
    assert_folds_with(text, (ReadOptions){.metric = "cpu_atom/cycles/P"}, "g 40\n");
}

static double self_in_module(const Profile *profile, const char *module)
{
    double in_tree = 0;
    for (NodeId node = 1; node < profile->tree->count; node++) {
        if (g_strcmp0(profile_frame(profile, node)->module, module) == 0)
            in_tree += profile_node(profile, node)->self;
    }
    double stated = 0;
    for (guint i = 0; i < profile->stated->len; i++) {
        const FunctionWeight *row = &g_array_index(profile->stated, FunctionWeight, i);
        stated += g_strcmp0(profile_symbol(profile, row->symbol)->module, module) ? 0 : row->self;
    }
    assert_near(in_tree, stated, 1e-9);
    return stated;
}

static void namesakes_keep_their_modules(void **state)
{
    g_autoptr(Profile) profile = read_text("# Overhead  Command  Shared Object  Symbol\n"
                                           "  60.00%  app  liba.so  [.] init\n60.00% main;init\n"
                                           "  30.00%  app  libb.so  [.] init\n30.00% main;init\n"
                                           "  10.00%  sh   libc.so  [.] init\n10.00% main;init\n");
    assert_near(self_in_module(profile, "liba.so"), 60, 0);
    assert_near(self_in_module(profile, "libb.so"), 30, 0);
    assert_near(self_in_module(profile, "libc.so"), 10, 0);
}

static void ignored_callees_are_not_callers(void **state)
{
    assert_reads_as(CHILDREN_HEADING "  80.00%  80.00%  [.] scan\n     ---scan\n"
                                     "        |\n         --50.00%--copy\n\n"
                                     "  70.00%  20.00%  [.] copy\n     |--50.00%--copy\n     |\n"
                                     "      --20.00%--main\n                copy\n\n"
                                     "  20.00%   0.00%  [.] main\n     ---main\n        copy\n",
                    "perf-report", "[truncated];scan 30\n[truncated];scan;copy 50\nmain;copy 20\n");
}

static void damaged_lines_warn(void **state)
{
    assert_damaged(SELF_HEADING "  70.00%  [.] f\nsome stray words\n  30.00%  [.] g\n",
                   "f 70\ng 30\n", "1 line", 3);
    assert_damaged(SELF_HEADING "  70.00%  [.] f\n  36.00%  [.] g\n", "f 70\ng 36\n",
                   "adds up to 106", 0);
}

/* Each fork would repeat the whole trunk once the chains are turned round. */
static void chains_too_large_to_reverse_are_refused(void **state)
{
    g_autoptr(GString) text = g_string_new(SELF_HEADING "  100.00%  [.] f\n     ---f\n");
    repeat(repeat(text, "        g\n", 10000), "        |--0.01%--_start\n", 9000);
    assert_refused(text->str, (ReadOptions){0}, "limit of 50 million");
}

static void what_cannot_be_read_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {"# Baseline  Delta Abs  Symbol\n  9.00%  +1.00%  [.] f\n", "perf diff"},
        {"# Overhead,Symbol 90.00% ,[.] f 90.00% a,f 9.00% ,[.] g", "leave out perf's -t"},
        {"# Overhead Symbol # ... # 90.00% [.] f 12 main f", "nothing to draw"},
        {SELF_HEADING "  90.00%  [.] f\n  80.00%  [.] g\n", "add up to 170%"},
        {"# Overhead Command / Symbol # ... # 90.00% dd 40.00% [.] f", "lost its indentation"},
        {SELF_HEADING "  90.00%  [.] f\n  9.00%  [.]\nlong_name\n",
         "3: is a perf report whose lines"},
        {SELF_HEADING "9.00% [.] f\n---f\n| | --1.00%--a\n--1.00%--b\n--1.00%--c\n--1.00%--d\n",
         "too many lines"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], (ReadOptions){0}, cases[i][1]);
}

static void many_lost_samples_are_a_warning(void **state)
{
    g_autoptr(Profile) profile = read_text("# Total Lost Samples: 900\n# Samples: 100  of event "
                                           "'cycles'\n# Event count (approx.): 1000\n"
                                           "# Overhead  Command  Shared Object  Symbol\n    60.00% "
                                           " app  app  [.] f\n    40.00%  app  app  [.] g\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "perf lost 900 samples"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(styles_that_hold_the_stacks_give_them_exactly),
        cmocka_unit_test(every_style_gives_the_total_and_own_times),
        cmocka_unit_test(every_style_survives_mail_and_web_pages),
        cmocka_unit_test(no_cut_adds_weight),
        cmocka_unit_test(each_event_is_a_metric),
        cmocka_unit_test(the_events_of_a_group_share_rows),
        cmocka_unit_test(notes_say_what_is_missing),
        cmocka_unit_test(chains_that_lack_a_column_are_left_out),
        cmocka_unit_test(a_second_report_is_not_added),
        cmocka_unit_test(what_cannot_be_read_is_refused),
        cmocka_unit_test(kinds_of_core_add_up),
        cmocka_unit_test(namesakes_keep_their_modules),
        cmocka_unit_test(ignored_callees_are_not_callers),
        cmocka_unit_test(damaged_lines_warn),
        cmocka_unit_test(chains_too_large_to_reverse_are_refused),
        cmocka_unit_test(many_lost_samples_are_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
