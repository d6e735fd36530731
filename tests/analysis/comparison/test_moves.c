/* Work that only moved is no cause, and neither is one function of many that all changed. */
#include "analysis/comparison/cause_list.h"
#include "tests/analysis/comparison/runs.h"

#define REST "main;read 9000\nmain;reply 7000\nmain;log 4000\n"
#define FIVE(text) RUNS(text, text, text, text, text)

static void assert_judged(const char *before, const char *after, Verdict verdict,
                          const char *causes)
{
    g_auto(Compared) compared = compare_runs(FIVE(before), FIVE(after));
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < compared.comparison->causes->len; i++) {
        const Cause *cause = &g_array_index(compared.comparison->causes, Cause, i);
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "",
                               profile_symbol(compared.after, cause->function)->name);
    }
    assert_string_equal(names->str, causes);
    assert_int_equal(compared.comparison->verdict, verdict);
}

static void a_renamed_function_is_the_same(void **state)
{
    assert_judged(REST "main;price;sum 5000\n", REST "main;price_of;sum 5000\n", VERDICT_SAME, "");
}

static void a_renamed_function_that_got_slower_is_the_cause(void **state)
{
    assert_judged(REST "main;price;sum 2000\nmain;price 1000\n",
                  REST "main;price_of;sum 2000\nmain;price_of 6000\n", VERDICT_GREW, "price_of");
}

static void what_was_saved_is_named_and_not_what_moved(void **state)
{
    assert_judged(REST "main;simple;plan 6000\nmain;simple;run;scan 8000\n",
                  REST "main;execute;run;scan 8000\n", VERDICT_SHRANK, "plan");
}

static void a_library_call_that_wraps_the_old_one_is_new(void **state)
{
    assert_judged(REST "main;cut;java.util.regex.Pattern.split 3000\n",
                  REST "main;cut;java.lang.String.split;java.util.regex.Pattern.split 3000\n"
                       "main;cut;java.lang.String.split;java.util.regex.Pattern.compile 9000\n",
                  VERDICT_GREW, "java.lang.String.split java.util.regex.Pattern.split");
}

static void a_helper_that_others_call_as_before_is_not_blamed(void **state)
{
    assert_judged(REST "main;parse;spin 2000\nmain;score;spin 3000\n",
                  REST "main;parse;spin 6000\nmain;score;spin 3000\n", VERDICT_GREW, "parse");
}

static void a_change_throughout_has_no_culprit(void **state)
{
    g_auto(Compared) compared = compare_runs(
        FIVE("m;a 1000\nm;b 2000\nm;c 3000\nm;d 1500\nm;e 2500\nm;f 2000\n"),
        FIVE("m;a 1700\nm;b 3900\nm;c 5000\nm;d 2600\nm;e 4400\nm;f 3000\nm;f;inlined 1500\n"));
    g_autofree char *headline = verdict_headline(compared.comparison);
    assert_string_equal(headline, "84.2% more samples: nearly all functions grew");
}

static void waiting_for_a_cpu_is_not_the_programs_fault(void **state)
{
    g_auto(Compared) compared =
        compare_runs(FIVE(REST), FIVE(REST "main;read;[waiting for a CPU] 9000\n"));
    assert_int_equal(compared.comparison->finding, FINDING_WAITS_FOR_CPU);
    assert_false(verdict_has_moved(compared.comparison->verdict));
    assert_int_equal(compared.comparison->causes->len, 0);
}

static void runs_that_get_longer_with_the_same_cpu_time_wait_more(void **state)
{
    Profile *sides[SIDE_COUNT] = {mean_of(FIVE(REST)), mean_of(FIVE(REST))};
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        sides[side]->metric.quantity = QUANTITY_CPU_TIME;
        sides[side]->input->elapsed = side == BEFORE ? 1 : 2;
        for (guint run = 0; run < sides[side]->runs->len; run++)
            g_array_index(sides[side]->runs, RunWeights, run).elapsed = sides[side]->input->elapsed;
    }
    g_auto(Compared) compared = {sides[BEFORE], sides[AFTER],
                                 compare_profiles(sides[BEFORE], sides[AFTER], false)};
    g_autofree char *headline = verdict_headline(compared.comparison);
    assert_int_equal(compared.comparison->verdict, VERDICT_GREW);
    assert_string_equal(headline, "The runs wait more: they take 2 s, up from 1 s");
}

/* The share of `copy` falls as all around it grows, but its weight is as it was. */
static void a_function_that_is_not_listed_takes_no_weight_from_a_cause(void **state)
{
    g_auto(Compared) compared = compare_runs(
        FIVE("m;number 1300\nm;text 400\nm;text;copy 1100\nm;a;copy 300\nm;b;copy 900\n"
             "m;c 1000\nm;d 300\nm;e 1400\n"),
        FIVE("m;number 30\nm;text 650\nm;text;copy 1040\nm;a;copy 280\nm;b;copy 860\n"
             "m;c 1200\nm;d 360\nm;e 1680\n"));
    for (guint i = 0; i < compared.comparison->causes->len; i++) {
        const Cause *cause = &g_array_index(compared.comparison->causes, Cause, i);
        const char *name = profile_symbol(compared.after, cause->function)->name;
        assert_near(cause->change.before, weight_of(compared.before, name).total, 1e-6);
    }
    assert_true(compared.comparison->causes->len > 0);
}

static void a_piece_that_became_a_function_is_the_same(void **state)
{
    assert_judged(REST "main;find 5000\nmain;find;get 1000\n",
                  REST "main;find 400\nmain;find;scan 4600\nmain;find;scan;get 1000\n",
                  VERDICT_SAME, "");
}

static void a_change_in_code_with_no_symbols_is_placed_there(void **state)
{
    g_auto(Compared) compared =
        compare_runs(FIVE(REST "[gzip];[gzip] 5000\n"), FIVE(REST "[gzip];[gzip] 15000\n"));
    g_autofree char *headline = verdict_headline(compared.comparison);
    assert_string_equal(headline, "40.0% more samples, most of it in [gzip], which has no symbols");
}

static void a_caller_does_not_grow_by_its_waits_for_a_cpu(void **state)
{
    g_auto(Compared) compared =
        compare_runs(FIVE(REST), FIVE(REST "main;read;[waiting for a CPU] 14000\nmain;log 4000\n"));
    const SymbolId read = symbols_find(compared.after->symbols, SPAN("read"), false);
    const Change change = comparison_of_function(compared.comparison, read, RANK_BY_TOTAL);
    assert_false(change.stands_out);
    assert_near(change.percent, 0, 0);
    g_autofree char *headline = verdict_headline(compared.comparison);
    assert_string_equal(
        headline, "90.0% more samples, mostly waiting for a CPU; also, log takes 2 times as long");
}

static void what_doubled_is_listed_before_what_it_pushed_off_the_path(void **state)
{
    g_auto(Compared) compared = compare_runs(
        RUNS("m;spin 2150\nm;update;price 2490\n", "m;spin 2140\nm;update;price 2500\n",
             "m;spin 2160\nm;update;price 2480\n"),
        RUNS("m;spin 350\nm;update;price 4980\n", "m;spin 360\nm;update;price 4970\n",
             "m;spin 340\nm;update;price 4990\n"));
    const SymbolId price = symbols_find(compared.after->symbols, SPAN("price"), false);
    const GArray *causes = compared.comparison->causes;
    assert_int_equal(causes->len, 1);
    list_missed_cause(compared.comparison, price);
    list_missed_cause(compared.comparison, price);
    assert_int_equal(causes->len, 2);
    const Cause *first = &g_array_index(causes, Cause, 0);
    assert_int_equal(first->function, price);
    assert_string_equal(profile_symbol(compared.after, first->caller)->name, "update");
    assert_near(first->change.after - first->change.before, 2490, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renamed_function_is_the_same),
        cmocka_unit_test(a_renamed_function_that_got_slower_is_the_cause),
        cmocka_unit_test(what_was_saved_is_named_and_not_what_moved),
        cmocka_unit_test(a_library_call_that_wraps_the_old_one_is_new),
        cmocka_unit_test(a_helper_that_others_call_as_before_is_not_blamed),
        cmocka_unit_test(a_change_throughout_has_no_culprit),
        cmocka_unit_test(waiting_for_a_cpu_is_not_the_programs_fault),
        cmocka_unit_test(runs_that_get_longer_with_the_same_cpu_time_wait_more),
        cmocka_unit_test(a_function_that_is_not_listed_takes_no_weight_from_a_cause),
        cmocka_unit_test(a_piece_that_became_a_function_is_the_same),
        cmocka_unit_test(a_change_in_code_with_no_symbols_is_placed_there),
        cmocka_unit_test(a_caller_does_not_grow_by_its_waits_for_a_cpu),
        cmocka_unit_test(what_doubled_is_listed_before_what_it_pushed_off_the_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
