#include "parsers/perf/report/style.h"
#include "parsers/perf/report/weights.h"
#include "tests/parsers/perf/stages.h"

static Style style_of(const char *text)
{
    g_autoptr(Report) report = parse(text);
    report_index(report);
    return detect_style(report);
}

static void assert_style(const char *text, ChainMode mode, ChainOrder order)
{
    const Style style = style_of(text);
    assert_int_equal(style.mode, mode);
    assert_int_equal(style.order, order);
}

static void forks_that_exceed_their_parent_are_fractal(void **state)
{
    assert_style(SELF_HEADING "40.00% [.] f\n---f\n|--30.00%--a\n--10.00%--b\n", MODE_GRAPH,
                 ORDER_CALLEE);
    assert_style(SELF_HEADING "40.00% [.] f\n---f\n|--75.00%--a\n--25.00%--b\n", MODE_FRACTAL,
                 ORDER_CALLEE);
    assert_int_equal(style_of(SELF_HEADING "40.00% [.] f\n").mode, MODE_NONE);
}

static void forks_above_a_cut_are_no_evidence(void **state)
{
    assert_int_equal(style_of("90.00% 0.00% [.] a\n|--80.00%--b\n| |--70.00%--c\n"
                              "| | |--60.00%--d\n| | | --100.00%--e\n")
                         .mode,
                     MODE_FRACTAL);
}

static void the_place_of_the_symbol_tells_the_order(void **state)
{
    assert_style(SELF_HEADING "40.00% [.] f\n40.00% a;b;f\n", MODE_LIST, ORDER_CALLER);
    assert_style(SELF_HEADING "40.00% [.] f\n40.00% f;b;a\n", MODE_LIST, ORDER_CALLEE);
    assert_style(CHILDREN_HEADING "40.00% 10.00% [.] f\n30.00% f;g\n10.00% a;f\n", MODE_LIST,
                 ORDER_CALLER);
    assert_style(CHILDREN_HEADING "40.00% 10.00% [.] f\n40.00% f;a\n", MODE_LIST, ORDER_CALLEE);
}

static void with_no_own_time_roots_and_sizes_tell_it(void **state)
{
    assert_style(CHILDREN_HEADING "40.00% 0.00% [.] f\n---f\n_start\n", MODE_GRAPH, ORDER_CALLEE);
    assert_style(CHILDREN_HEADING "90.00% 0.00% [.] a\n40.00% 0.00% [.] f\n---f\na\n", MODE_GRAPH,
                 ORDER_CALLEE);
    assert_style(CHILDREN_HEADING "40.00% 0.00% [.] f\n---f\ng\n", MODE_GRAPH, ORDER_CALLER);
}

static void children_that_equal_self_do_not_overlap(void **state)
{
    assert_false(style_of(CHILDREN_HEADING "40.00% 40.00% [.] f\n").rows_overlap);
    assert_true(style_of(CHILDREN_HEADING "40.00% 30.00% [.] f\n").rows_overlap);
}

static void a_symbol_as_first_key_hides_the_first_frame(void **state)
{
    assert_true(style_of(SELF_HEADING "40.00% [.] f\n---a\n_start\n").omits_first_frame);
    assert_false(style_of(SELF_HEADING "40.00% [.] f\n---f\n_start\n").omits_first_frame);
    assert_false(
        style_of("# Overhead  Command  Symbol\n40.00% dd [.] f\n---a\nf\n").omits_first_frame);
}

/* `expected` has the weight and the rest of each link of the first row. */
static void assert_weights(const char *text, bool are_consistent, const char *expected)
{
    g_autoptr(Report) report = parse(text);
    report_index(report);
    assert_int_equal(weigh_chains(report, detect_style(report), 0), are_consistent);
    g_autoptr(GString) got = g_string_new(NULL);
    for (LinkId id = 1; id < report_row(report, 0)->end; id++) {
        const Link link = report_link(report, id);
        g_string_append_printf(got, "%s%s %.2f %.2f", id > 1 ? ", " : "",
                               name_of(report, link.name), link.weight, link.rest);
    }
    assert_string_equal(got->str, expected);
}

static void graph_values_are_weights(void **state)
{
    assert_weights(CHILDREN_HEADING "40.00% 0.00% [.] f\n---f\n|--25.00%--g\n| h\n--5.00%--i\n",
                   true, "f 40.00 10.00, g 25.00 0.00, h 25.00 25.00, i 5.00 5.00");
}

/* g has 75% of 40, and by its row a third of that is its own. */
static void fractal_forks_leave_room_for_own_time(void **state)
{
    assert_weights(CHILDREN_HEADING "40.00% 0.00% [.] f\n---f\n|--75.00%--g\n| --100.00%--h\n"
                                    "--25.00%--i\n30.00% 10.00% [.] g\n",
                   true, "f 40.00 0.00, g 30.00 10.00, h 20.00 20.00, i 10.00 10.00");
}

static void forks_never_outweigh_their_parent(void **state)
{
    assert_weights(SELF_HEADING "40.00% [.] f\n---f\n|--30.00%--a\n--20.00%--b\n"
                                "30.00% [.] g\n---g\n--9.00%--a\n--8.00%--b\n",
                   false, "f 40.00 0.00, a 24.00 24.00, b 16.00 16.00");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forks_that_exceed_their_parent_are_fractal),
        cmocka_unit_test(forks_above_a_cut_are_no_evidence),
        cmocka_unit_test(the_place_of_the_symbol_tells_the_order),
        cmocka_unit_test(with_no_own_time_roots_and_sizes_tell_it),
        cmocka_unit_test(children_that_equal_self_do_not_overlap),
        cmocka_unit_test(a_symbol_as_first_key_hides_the_first_frame),
        cmocka_unit_test(graph_values_are_weights),
        cmocka_unit_test(fractal_forks_leave_room_for_own_time),
        cmocka_unit_test(forks_never_outweigh_their_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
