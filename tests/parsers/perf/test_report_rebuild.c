/* With no event count weights are percentages, so each result can be checked by eye. Bars say where
 * branches belong, which spares these reports their indentation. */
#include "tests/parsers/perf/stages.h"

#define SELF "# Overhead  Command  Symbol\n# ........ \n#\n"
#define CHILDREN "# Children  Self  Command  Shared Object  Symbol\n# ........ \n#\n"

static void disjoint_rows_add_up(void **state)
{
    assert_rebuilds(SELF "70.00% a [.] f\n|\n---main\n|\n|--50.00%--g\n| f\n|\n--20.00%--f\n\n"
                         "30.00% b [.] f\n|\n---main\nf\n",
                    "a;main;f 20\na;main;g;f 50\nb;main;f 30\n");
}

static void pruned_callers_are_marked(void **state)
{
    assert_rebuilds(SELF "99.60% a [.] f\n|\n---main\n|\n--90.00%--g\nf\n\n0.40% a [.] h\n",
                    "a;[truncated];h 0.4\na;main;[truncated];f 9.6\na;main;g;f 90\n");
    assert_rebuilds(SELF "100.00% a [.] f\n|\n---f\n|\n|--80.00%--g\n| run\n|\n--5.00%--h\n",
                    "a;[truncated];f 15\na;[truncated];h;f 5\na;run;g;f 80\n");
}

static void a_function_with_small_callers_is_no_root(void **state)
{
    assert_rebuilds(SELF "60.00% a [.] f\n|\n---f\nrun\n\n39.00% a [.] malloc\n|\n---malloc\n\n"
                         "1.00% b [.] f\n|\n---f\ng\n",
                    "a;[truncated];malloc 39\na;run;f 60\nb;[truncated];g;f 1\n");
}

static void a_name_with_a_caller_in_any_command_is_no_root(void **state)
{
    assert_rebuilds(SELF
                    "60.00% a [k] f\n|\n---f\nsyscall\nrun\n\n40.00% b [k] f\n|\n---f\nsyscall\n",
                    "a;run;syscall;f 60\nb;[truncated];syscall;f 40\n");
}

static void overlapping_rows_count_once(void **state)
{
    const char *text =
        CHILDREN "100.00% 0.00% a x [.] main\n|\n---main\n|\n|--70.00%--f\n| |\n| --40.00%--g\n"
                 "|\n--30.00%--g\n\n"
                 "70.00% 30.00% a x [.] f\n|\n|--40.00%--f\n| g\n|\n--30.00%--main\nf\n\n"
                 "70.00% 70.00% a x [.] g\n|\n---main\n|\n|--40.00%--f\n| g\n|\n--30.00%--g\n";
    assert_rebuilds(text, "a;main;f 30\na;main;f;g 40\na;main;g 30\n");
    assert_notes(text, "");
}

static void overlapping_rows_in_callee_order_give_the_same(void **state)
{
    assert_rebuilds(CHILDREN "100.00% 0.00% a x [.] main\n|\n---main\n\n"
                             "70.00% 30.00% a x [.] f\n|\n---f\nmain\n\n"
                             "70.00% 70.00% a x [.] g\n|\n---g\n|\n|--40.00%--f\n| main\n"
                             "|\n--30.00%--main\n",
                    "a;main;f 30\na;main;f;g 40\na;main;g 30\n");
}

static void a_call_that_is_also_inlined_counts_once(void **state)
{
    assert_rebuilds(CHILDREN "100.00% 0.00% a x [.] f (inlined)\n|\n---f (inlined)\n_start\n\n"
                             "100.00% 100.00% a x [.] f\n|\n---f\nf\n_start\n",
                    "a;_start;f;f 100\n");
}

static void time_that_self_cannot_explain_is_marked(void **state)
{
    const char *text = CHILDREN "100.00% 4.00% a x [.] main\n|\n---main\n|\n--90.00%--f\n\n"
                                "90.00% 90.00% a x [.] f\n|\n---main\nf\n";
    assert_rebuilds(text, "a;main 4\na;main;[not listed] 6\na;main;f 90\n");
    assert_notes(text, "perf left out small branches.");
    g_autoptr(Profile) profile = read_text(text);
    assert_near(weight_of(profile, "main").self, 4, 0);
}

/* The callers of `open` are each too small to be printed. */
static void a_small_function_with_no_callers_is_no_root(void **state)
{
    assert_rebuilds(CHILDREN "100.00% 100.00% a x [.] f\n|\n--95.00%--_start\nf\n\n"
                             "95.00% 0.00% a x [.] _start\n|\n---_start\nf\n\n"
                             "3.50% 0.00% a x [.] worker\n|\n---worker\nf\n\n"
                             "1.50% 0.00% a x [.] open\n|\n---open\nf\n",
                    "a;[truncated];open;f 1.5\na;_start;f 95\na;worker;f 3.5\n");
}

static void a_small_command_keeps_its_root(void **state)
{
    assert_rebuilds(CHILDREN "99.00% 0.00% a x [.] run\n|\n---run\nf\n\n"
                             "1.00% 0.00% b x [.] run\n|\n---run\nf\n",
                    "a;run;f 99\nb;run;f 1\n");
}

static void the_two_rows_of_an_address_are_one_frame(void **state)
{
    assert_rebuilds(CHILDREN
                    "100.00% 0.00% a x [.] 0x0000005500000c5c\n|\n---0x5500000c5c\n\n"
                    "100.00% 100.00% a x [.] 0x000000000000cc5c\n|\n--3.00%--0x7\n0x5500000c5c\n",
                    "a;[truncated];0x5500000c5c 100\n");
}

static void a_precise_sample_lies_beside_the_end_of_its_chain(void **state)
{
    assert_rebuilds(CHILDREN "100.00% 0.00% a x [.] main\n|\n---main\n0xb37\n\n"
                             "100.00% 0.00% a x [.] 0xb37\n|\n---0xb37\n\n"
                             "100.00% 100.00% a x [.] 0xb2d\n|\n---main\n0xb37\n",
                    "a;main;0xb37 100\n");
}

static void what_a_cut_fractal_fork_lacks_is_not_own_time(void **state)
{
    const char *text = CHILDREN "50.00% 0.00% a [kernel] [k] entry\n|\n---entry\n|\n"
                                "--100.00%--ioctl\n|\n|--80.00%--f\n";
    assert_rebuilds(text, "a;entry;ioctl;[not listed] 10\na;entry;ioctl;f 40\n");
    assert_notes(text, "The input breaks off inside a call chain. "
                       "Widths are estimates: fractal chains leave out a caller’s own time.");
    g_autoptr(Profile) profile = read_text(text);
    assert_kind(profile, "f", KIND_KERNEL);
}

static void a_chain_at_the_end_of_an_excerpt_may_be_cut(void **state)
{
    assert_rebuilds(SELF "55.00% a [.] f\n55.00% f;g\n", "a;[truncated];g;f 55\n");
    assert_rebuilds(SELF "55.00% a [.] f\n55.00% f;main\n", "a;main;f 55\n");
    assert_rebuilds(SELF "55.00% a [.] f\n55.00% main;g\n", "a;main;g;[truncated];f 55\n");
}

static void flat_values_lose_those_of_longer_chains(void **state)
{
    assert_rebuilds(SELF "100.00% a [.] f\n100.00%\nmain\nf\n\n30.00%\nmain\nf\nf\n",
                    "a;main;f 70\na;main;f;f 30\n");
}

static void counts_share_out_their_row(void **state)
{
    const char *text = SELF "80.00% a [.] f\n3 main;f\n1 main;g;f\n20.00% a [.] g\n7 main;g\n";
    assert_rebuilds(text, "a;main;f 60\na;main;g 20\na;main;g;f 20\n");
    assert_notes(text, "Widths are estimates: the call chains count samples of unequal weight.");
}

static void an_omitted_first_frame_comes_back(void **state)
{
    assert_reads_as(SELF_HEADING "100.00% [.] f\n|\n---g\n_start\n", "perf-report",
                    "_start;g;f 100\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(disjoint_rows_add_up),
        cmocka_unit_test(pruned_callers_are_marked),
        cmocka_unit_test(a_function_with_small_callers_is_no_root),
        cmocka_unit_test(a_name_with_a_caller_in_any_command_is_no_root),
        cmocka_unit_test(overlapping_rows_count_once),
        cmocka_unit_test(overlapping_rows_in_callee_order_give_the_same),
        cmocka_unit_test(a_call_that_is_also_inlined_counts_once),
        cmocka_unit_test(time_that_self_cannot_explain_is_marked),
        cmocka_unit_test(a_small_function_with_no_callers_is_no_root),
        cmocka_unit_test(a_small_command_keeps_its_root),
        cmocka_unit_test(the_two_rows_of_an_address_are_one_frame),
        cmocka_unit_test(a_precise_sample_lies_beside_the_end_of_its_chain),
        cmocka_unit_test(what_a_cut_fractal_fork_lacks_is_not_own_time),
        cmocka_unit_test(a_chain_at_the_end_of_an_excerpt_may_be_cut),
        cmocka_unit_test(flat_values_lose_those_of_longer_chains),
        cmocka_unit_test(counts_share_out_their_row),
        cmocka_unit_test(an_omitted_first_frame_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
