#include "tests/parsers/perf/stages.h"

/* `expected` is the last row's command, module, name, Children and Self. */
static void assert_row(const char *text, const char *expected)
{
    g_autoptr(Report) report = parse(text);
    assert_true(report->rows->len > 0);
    const ReportRow *row = report_row(report, report->rows->len - 1);
    g_autofree char *got = g_strdup_printf("%s|%s|%s|%g|%g", name_of(report, row->command),
                                           report->modules->items[row->module].name,
                                           name_of(report, row->name), row->children, row->self);
    assert_string_equal(got, expected);
}

static void assert_row_however_spaced(const char *text, const char *expected)
{
    g_autofree char *narrow = replaced(text, " +", " ");
    assert_row(text, expected);
    assert_row(narrow, expected);
}

static void the_heading_names_the_columns(void **state)
{
    assert_row_however_spaced("# Children  Self  Command  Shared Object  Symbol\n"
                              "  30.00%  10.00%  Web Content  libc.so.6  [.] operator new\n",
                              "Web Content|libc.so.6|operator new|30|10");
    assert_row_however_spaced("# Overhead  sys  usr  Samples  Shared Object  Command  Symbol\n"
                              "  10.00%  4.00%  6.00%  12  [JIT] tid 7  node  [.] f\n",
                              "node|[JIT] tid 7|f|10|10");
    assert_row("# Overhead  Command  Shared Object\n  10.00%  dd  libc.so.6\n",
               "dd|libc.so.6|libc.so.6|10|10");
}

static void columns_may_follow_the_symbol(void **state)
{
    assert_row_however_spaced("# Overhead  Symbol  Command\n  10.00%  [.] f<a, b>  sort pool 1\n",
                              "sort pool 1||f<a, b>|10|10");
    assert_row_however_spaced("# Overhead  Symbol  Symbol size  IPC   [IPC Coverage]\n"
                              "  10.00%  [.] a::f() const  57  -  -\n",
                              "||a::f() const|10|10");
}

static void verbose_cells_are_no_part_of_a_key(void **state)
{
    assert_row_however_spaced("# Overhead  Command  Shared Object  Symbol\n"
                              "  10.00%  dd  /bin/dd  0x4845  B [.] main\n",
                              "dd|/bin/dd|main|10|10");
}

static void without_a_heading_the_first_row_tells(void **state)
{
    assert_row("+  30,50%  10,25%  dd  libc.so.6  [.] read\n", "dd|libc.so.6|read|30.5|10.25");
    assert_row("  10.00%  [kernel]  [k] read\n", "|[kernel]|read|10|10");
    assert_row("  10.00%  dd  [k] read\n", "dd||read|10|10");
}

static void a_period_is_finer_than_a_share(void **state)
{
    assert_row("# Event count (approx.): 80000\n# Overhead  Period  Symbol\n  0.00%  1  [.] f\n",
               "||f|0.00125|0.00125");
}

static void a_separator_is_put_back_into_names(void **state)
{
    assert_row("# Overhead,Command,Symbol\n 10.00% ,dd ,[.] f<a. b>\n10.00% main,f<a, b>\n",
               "dd||f<a, b>|10|10");
}

static void a_hierarchy_hands_its_keys_down(void **state)
{
    assert_row("#  Overhead  Command / Shared Object / Symbol\n"
               "    90.00%  dd\n       60.00%  libc.so.6\n          40.00%  [.] read\n",
               "dd|libc.so.6|read|40|40");
}

static void a_cut_symbol_takes_the_name_in_its_chain(void **state)
{
    assert_row(SELF_HEADING
               "  60.00%  [.] write_b\n  40.00%  [.] read_bl\n40.00% main;read_block\n",
               "||read_block|40|40");
}

/* `expected` has each link of the report, as `parent>name` with any `=value`. */
static void assert_links(const char *text, const char *expected)
{
    g_autoptr(Report) report = parse(text);
    g_autoptr(GString) got = g_string_new(NULL);
    for (LinkId id = 0; id < report->links->len; id++) {
        const Link link = report_link(report, id);
        if (link.parent == id)
            continue;
        g_string_append_printf(got, "%s%s>%s", got->len ? " " : "",
                               name_of(report, report_link(report, link.parent).name),
                               name_of(report, link.name));
        if (!isnan(link.value))
            g_string_append_printf(got, "=%g", link.value);
    }
    assert_string_equal(got->str, expected);
    assert_int_equal(report->cut_line, 0);
}

static void assert_links_however_spaced(const char *text, const char *expected)
{
    g_autofree char *unindented = replaced(text, "(?m)^ +| (?= )", "");
    g_autofree char *line = on_one_line(text);
    assert_links(text, expected);
    assert_links(unindented, expected);
    assert_links(line, expected);
}

static void branches_find_their_parents(void **state)
{
    assert_links_however_spaced("  90.00%  [.] a\n"
                                "     |\n"
                                "     ---a\n"
                                "        |\n"
                                "        |--60.00%--b\n"
                                "        |          c\n"
                                "        |          |\n"
                                "        |           --50.00%--d\n"
                                "        |                     |\n"
                                "        |                     |--30.00%--e\n"
                                "        |                      --20.00%--[...]\n"
                                "        |\n"
                                "         --30.00%--f\n",
                                ">a a>b=60 b>c c>d=50 d>e=30 d>[not listed]=20 a>f=30");
}

static void folded_chains_hang_from_the_row(void **state)
{
    assert_links_however_spaced("  9.00%  [.] f\n6.00% a;Lb;::run;f\n3.00% f\n  1.00%  [.] g\n",
                                ">a=6 a>Lb;::run Lb;::run>f >f=3");
    assert_links("# Overhead,Symbol\n 9.00% ,[.] f\n9.00% a,b<c, d>,f\n",
                 ">a=9 a>b<c, d> b<c, d>>f");
}

static void flat_chains_hang_from_the_row(void **state)
{
    assert_links_however_spaced(
        "  9.00%  [.] f\n     6.00%\n        a\n        f\n\n     3.00%\n        f\n\n"
        "  1.00%  [.] g\n",
        ">a=6 a>f >f=3");
}

static void the_browser_nests_by_indentation(void **state)
{
    assert_links("-  9.00%  [.] f\n   - f\n      - 6.00% g\n           h\n      + 3.00% i\n",
                 ">f f>g=6 g>h f>i=3");
}

static void a_frame_has_one_spelling(void **state)
{
    assert_links(
        "  9.00%  [.] f\n9.00% 0x00ab12;0000000000000000;main a.c:12;g +20;h a.c:3 (inlined)\n",
        ">0xab12=9 0xab12>0x0 0x0>main main>g g>h (inlined)");
}

/* Level 32 clears the bar of level 0, so that `late` has the bars of a first fork of `deep`. */
static void values_tell_a_deep_fork_from_a_shallow_one(void **state)
{
    g_autoptr(GString) text = g_string_new("90.00% [.] f | |--40.00%--first");
    for (int level = 1; level < 32; level++)
        g_string_append(text, " | | | --30.00%--next");
    g_string_append(text, " | | --1.00%--deep | |--25.00%--late | --25.00%--last");
    g_autoptr(Report) report = parse(text->str);
    const Link late = report_link(report, report->links->len - 2);
    assert_string_equal(name_of(report, late.name), "late");
    assert_int_equal(late.parent, report_row(report, 0)->head);
}

static void a_promise_of_more_marks_a_cut(void **state)
{
    g_autoptr(Report) no_sibling = parse("  9.00%  [.] f\n     |\n     |--6.00%--g\n");
    g_autoptr(Report) no_fork = parse("  9.00%  [.] f\n     |\n     ---f\n        |\n");
    g_autoptr(Report) counted = parse("  9.00%  [.] f\n     |--6--g\n  1.00%  [.] g\n");
    assert_int_equal(counted->cut_line, 0);
    assert_int_equal(no_sibling->cut_line, 3);
    assert_int_equal(no_fork->cut_line, 4);
}

static void a_cpu_names_a_row_only_where_nothing_else_does(void **state)
{
    assert_reads_as("# Samples: 1K of event 'cycles'\n# Overhead  CPU  Command\n"
                    "    50.00%  001  oven\n    30.00%  002  oven\n    20.00%  001  mill\n",
                    "perf-report", "mill 20\noven 80\n");
    assert_reads_as("# Samples: 1K of event 'cycles'\n# Overhead  CPU\n"
                    "    70.00%  001\n    30.00%  002\n",
                    "perf-report", "001 70\n002 30\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_heading_names_the_columns),
        cmocka_unit_test(columns_may_follow_the_symbol),
        cmocka_unit_test(verbose_cells_are_no_part_of_a_key),
        cmocka_unit_test(without_a_heading_the_first_row_tells),
        cmocka_unit_test(a_period_is_finer_than_a_share),
        cmocka_unit_test(a_separator_is_put_back_into_names),
        cmocka_unit_test(a_hierarchy_hands_its_keys_down),
        cmocka_unit_test(a_cut_symbol_takes_the_name_in_its_chain),
        cmocka_unit_test(branches_find_their_parents),
        cmocka_unit_test(folded_chains_hang_from_the_row),
        cmocka_unit_test(flat_chains_hang_from_the_row),
        cmocka_unit_test(the_browser_nests_by_indentation),
        cmocka_unit_test(a_frame_has_one_spelling),
        cmocka_unit_test(values_tell_a_deep_fork_from_a_shallow_one),
        cmocka_unit_test(a_promise_of_more_marks_a_cut),
        cmocka_unit_test(a_cpu_names_a_row_only_where_nothing_else_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
