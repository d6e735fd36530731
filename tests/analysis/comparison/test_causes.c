/* The verdict and the place that it names, on changes of each kind. */
#include "tests/analysis/comparison/runs.h"

#define REST "main;serve;read 900\nmain;serve;reply 700\nmain;log 400\nmain;serve 300\n"

#define NO_CHANGE "Unclear: no change stands out from noise"

static void assert_headline(const char *before, const char *after, const char *expected)
{
    g_auto(Compared) compared = compare_runs(RUNS(before), RUNS(after));
    g_autofree char *headline = verdict_headline(compared.comparison);
    assert_string_equal(headline, expected);
}

static void a_new_call_is_blamed_and_not_its_leaves(void **state)
{
    assert_headline(REST "main;serve;match;find 200\n",
                    REST "main;serve;match;find 200\nmain;serve;match;compile;parse;alloc "
                         "700\nmain;serve;match;compile;emit 300\n",
                    "40.0% more samples: match now spends 1,000 samples in compile");
}

static void a_function_that_was_cheap_is_not_new(void **state)
{
    assert_headline(REST "main;serve;dedupe 2\n", REST "main;serve;dedupe 1002\n",
                    "43.4% more samples: dedupe went from 2 to 1,002 samples");
}

static void a_slower_leaf_is_blamed_and_not_its_callers(void **state)
{
    assert_headline(REST "main;serve;get;hash 100\nmain;serve;put;hash 100\nmain;serve;get "
                         "100\nmain;serve;put 100\n",
                    REST "main;serve;get;hash 370\nmain;serve;put;hash 370\nmain;serve;get "
                         "100\nmain;serve;put 100\n",
                    "20.0% more samples: hash takes 3.7 times as long");
}

static void more_calls_blame_the_function_and_not_its_largest_callee(void **state)
{
    assert_headline(REST "main;serve;load;lex 150\nmain;serve;load;build 50\n",
                    REST "main;serve;load;lex 600\nmain;serve;load;build 200\n",
                    "24.0% more samples: load takes 4 times as long");
}

static void a_change_in_a_library_is_its_callers(void **state)
{
    assert_headline(REST "main;serve;fill 200\n",
                    REST "main;serve;fill 200\nmain;serve;fill;page_fault_[k];clear_page_[k] 500\n",
                    "20.0% more samples: fill takes 3.5 times as long");
}

static void an_improvement_is_named_too(void **state)
{
    assert_headline(REST "main;serve;copy 700\n", REST,
                    "23.3% fewer samples: serve no longer spends 700 samples in copy");
}

static void renaming_and_inlining_change_nothing(void **state)
{
    static const char *const cases[] = {REST "main;serve;decode;scan 600\nmain;serve;decode 400\n",
                                        REST "main;serve;scan 600\nmain;serve 400\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_headline(REST "main;serve;parse;scan 600\nmain;serve;parse 400\n", cases[i],
                        NO_CHANGE);
}

static void a_slower_callee_of_a_renamed_function_is_not_new(void **state)
{
    assert_headline(REST "main;serve;parse;scan 300\nmain;serve;parse 1400\n",
                    REST "main;serve;decode;scan 900\nmain;serve;decode 1400\n",
                    "15.0% more samples: scan takes 3 times as long");
}

static void a_class_renamed_with_its_methods_changes_nothing(void **state)
{
    assert_headline(REST "main;Old.run;Old.scan 600\nmain;Old.run;Old.emit 400\nmain;Old.run 300\n",
                    REST "main;New.run;New.scan 610\nmain;New.run;New.emit 390\nmain;New.run 300\n",
                    NO_CHANGE);
    assert_headline(REST "main;Old.run 1300\n", REST "main;New.run 1300\nmain;New.run;check 720\n",
                    "20.0% more samples: New.run now spends 720 samples in check");
}

static void a_call_that_moves_to_another_caller_changes_nothing(void **state)
{
    assert_headline(REST "main;serve;parse 300\nmain;serve;checksum 600\n",
                    REST "main;serve;parse 300\nmain;serve;parse;checksum 590\n", NO_CHANGE);
}

static void a_renamed_callback_changes_nothing(void **state)
{
    assert_headline(REST "main;rank;std::sort;by_size 31\nmain;rank;std::sort 200\n",
                    REST "main;rank;std::sort;by_weight 14\nmain;rank;std::sort 200\n", NO_CHANGE);
}

static void a_faster_machine_does_not_hide_a_new_call(void **state)
{
    assert_headline("m;a 1000\nm;b 1000\nm;c 1000\nm;parse 1000\n",
                    "m;a 800\nm;b 800\nm;c 800\nm;parse 800\nm;parse;check 300\n",
                    "parse now spends 300 samples in check");
}

static void a_cause_of_less_than_half_is_only_part_of_the_reason(void **state)
{
    assert_headline(REST "main;a 50\nmain;b 50\nmain;c 100\n",
                    REST "main;a 450\nmain;b 350\nmain;c 400\n",
                    "40.0% more samples, partly because a takes 9 times as long");
}

#define OWN "run (app.py:1);a (app.py:2) 150\nrun (app.py:1);b (app.py:3) 150\n"

static void one_slow_start_of_the_runtime_is_no_cause(void **state)
{
    const char *before =
        OWN "load (<frozen importlib._bootstrap>:5);<module> (certifi/core.py:1) 8\n";
    const char *after =
        OWN "load (<frozen importlib._bootstrap>:5);<module> (certifi/core.py:1) 162\n";
    assert_headline(before, after,
                    "Unclear: 50.0% more samples, but too few runs to tell that from noise");
    g_auto(Compared) repeated = compare_runs(RUNS(before, before), RUNS(after, after));
    assert_int_equal(repeated.comparison->causes->len, 1);
}

#define REPORT(total)                                                                              \
    "# Samples: " total " of event 'cycles'\n# Event count (approx.): " total "\n"                 \
    "# Overhead  Command  Shared Object  Symbol\n"

static void the_cut_of_a_pasted_report_is_no_change(void **state)
{
    assert_headline(REPORT("1000") "    50.00%  app  app  [.] a\n    20.00%  app  app  [.] b\n"
                                   "     9.00%  app  app  [.] c\n     8.00%  app  app  [.] d\n",
                    REPORT("1000") "    50.00%  app  app  [.] a\n    20.00%  app  app  [.] b\n"
                                   "     9.00%  app  app  [.] c\n",
                    NO_CHANGE);
}

#define TIMES(name, a, b, c)                                                                       \
    name " 9 " #a " ns/op\n" name " 9 " #b " ns/op\n" name " 9 " #c " ns/op\n"

#define TIMED(command, low, middle, high)                                                          \
    "{\"results\": [{\"command\": \"" command "\", \"mean\": " #middle                             \
    ", \"stddev\": 10, \"median\": 1, \"user\": 1, \"times\": [" #low ", " #middle ", " #high      \
    "]}]}"

static void two_lone_timings_pair_whatever_their_names(void **state)
{
    const char *before = TIMED("./old", 90, 100, 110);
    assert_headline(before, TIMED("./new", 290, 300, 310), "./new takes 3 times as long");
    g_auto(Compared) alike = compare_runs(RUNS(before), RUNS(before));
    g_autofree char *range = verdict_range(alike.comparison);
    assert_string_equal(
        range, "./old changed by 0.0%, but anything from −20.3 to +25.4% fits these runs.");
}

static void rows_with_other_names_are_not_called_alike(void **state)
{
    g_autoptr(Profile) before = read_text("BenchmarkA-2 100 5 ns/op\nBenchmarkB-2 100 6 ns/op\n");
    g_autoptr(Profile) after = read_text("BenchmarkC-2 100 50 ns/op\nBenchmarkD-2 100 60 ns/op\n");
    assert_null(compare_profiles(before, after, false));
}

static void two_causes_are_both_named_the_larger_first(void **state)
{
    g_auto(Compared) compared =
        compare_runs(RUNS(REST "main;serve;sort 100\nmain;log;format 100\n"),
                     RUNS(REST "main;serve;sort 500\nmain;log;format 700\n"));
    const GArray *causes = compared.comparison->causes;
    assert_int_equal(causes->len, 2);
    static const char *const expected[] = {"format, called from log, takes 7 times as long",
                                           "sort, called from serve, takes 5 times as long"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autofree char *sentence =
            cause_sentence(compared.comparison, &g_array_index(causes, Cause, i), true);
        assert_string_equal(sentence, expected[i]);
    }
    assert_near(g_array_index(causes, Cause, 0).change.percent, 24, 1e-9);
    assert_true(comparison_of_function(compared.comparison,
                                       weight_of(compared.after, "main").symbol, RANK_BY_TOTAL)
                    .stands_out);
    assert_false(comparison_of_function(compared.comparison,
                                        weight_of(compared.after, "read").symbol, RANK_BY_TOTAL)
                     .stands_out);
}

/* On a machine that is a fifth slower, c measures 30% and would have been 25%. Two standard
 * deviations of 3,000 samples and of a function's own speed are about a tenth of either. */
static void an_interval_has_a_margin_around_both_readings(void **state)
{
    g_auto(Compared) compared =
        compare_runs(RUNS("m;a 5000\nm;b 5000\n"), RUNS("m;a 6000\nm;b 6000\nm;c 3000\n"));
    const Change change = g_array_index(compared.comparison->causes, Cause, 0).change;
    assert_near(change.percent, 30, 1e-9);
    assert_near(change.low, 25 - 2.7, 0.3);
    assert_near(change.high, 30 + 2.7, 0.3);
}

static void few_samples_prove_nothing(void **state)
{
    assert_headline("m;a 10\nm;b 9\nm;c 1\n", "m;a 10\nm;b 10\nm;c 8\n",
                    "Unclear: 40.0% more samples, but too few runs to tell that from noise");
    /* The same, as periods. */
    assert_headline("m;a 100000000\nm;b 90000000\nm;c 10000000\n",
                    "m;a 100000000\nm;b 100000000\nm;c 80000000\n",
                    "Unclear: 40.0% more samples, but too few runs to tell that from noise");
}

static void an_even_change_takes_repeated_runs_or_exact_weights(void **state)
{
    const char *const *before =
        RUNS("m;a 5000\nm;b 5000\n", "m;a 5050\nm;b 5020\n", "m;a 4950\nm;b 4980\n");
    const char *const *after =
        RUNS("m;a 6500\nm;b 6500\n", "m;a 6550\nm;b 6520\n", "m;a 6450\nm;b 6480\n");
    g_auto(Compared) repeated = compare_runs(before, after);
    assert_int_equal(repeated.comparison->verdict, VERDICT_GREW);
    assert_int_equal(repeated.comparison->causes->len, 0);
    assert_true(repeated.comparison->total.low > 25 && repeated.comparison->total.high < 35);
    g_autoptr(Comparison) lenient =
        compare(repeated.before, repeated.after, (CompareOptions){.threshold = 50}, NULL);
    assert_int_equal(lenient->verdict, VERDICT_SAME);

    g_auto(Compared) single = compare_runs(RUNS(before[0]), RUNS(after[0]));
    assert_int_equal(single.comparison->verdict, VERDICT_UNCLEAR);
    assert_true(isnan(single.comparison->total.low));
    single.before->metric.is_exact = single.after->metric.is_exact = true;
    g_autoptr(Comparison) exact = compare_profiles(single.before, single.after, false);
    assert_int_equal(exact->verdict, VERDICT_GREW);
}

static void a_run_of_fixed_duration_points_to_per(void **state)
{
    g_auto(Compared) compared = compare_runs(RUNS("m;a 400\nm;b 300\nm;c 300\n"),
                                             RUNS("m;a 200\nm;b 150\nm;c 150\nm;a;check 500\n"));
    assert_int_equal(compared.comparison->verdict, VERDICT_GREW);
    assert_int_equal(compared.comparison->causes->len, 1);
    assert_contains(verdict_explanation(compared.comparison), "--per");
}

static void with_nothing_unchanged_a_swap_is_unclear(void **state)
{
    assert_headline("m;match;find 93\nm;gc 4\n", "m;match;compile 39\nm;gc 7\n",
                    "Unclear: match now spends 39 samples in compile, but other work shrank");
    /* Nor may a gain in one run hide new work. */
    assert_headline(REST "main;split 800\n", REST "main;split 200\nmain;match 400\n",
                    "Unclear: main now spends 400 samples in match, but other work shrank");
}

static void functions_pair_across_builds(void **state)
{
    static const char *const pairs[][2] = {
        {"work (/old/app.py:6)", "work (/new/app.py:7)"},
        {"App$$Lambda$12/0x0000000800c01234.run", "App$$Lambda$14/0x00007f10500a0800.run"},
        {"App$$Lambda$88+0x00007f6948007a20.226744878.run",
         "App$$Lambda$90+0x00007fae08007a20.172032696.run"},
        {"scan.isra.0", "scan.constprop.2"},
        {"app::scan::h0123456789abcdef", "app::scan::hfedcba9876543210"},
        {"JS:~scan /old/app.js:3:9", "JS:*scan /new/app.js:4:9"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *before = g_strdup_printf("m;%s;leaf 50\n", pairs[i][0]);
        g_autofree char *after = g_strdup_printf("m;%s;leaf 50\n", pairs[i][1]);
        g_auto(Compared) compared = compare_runs(RUNS(before), RUNS(after));
        assert_int_equal(compared.comparison->gone->len, 0);
    }
}

static void rows_are_judged_by_their_spread(void **state)
{
    g_auto(Compared) compared = compare_runs(
        RUNS("op,ms\nget,10\nput,50\n", "op,ms\nget,11\nput,70\n", "op,ms\nget,9\nput,60\n"),
        RUNS("op,ms\nget,30\nput,75\n", "op,ms\nget,31\nput,55\n", "op,ms\nget,29\nput,65\n"));
    assert_int_equal(compared.comparison->verdict, VERDICT_GREW);
    assert_int_equal(compared.comparison->causes->len, 1);
    const Change change = g_array_index(compared.comparison->causes, Cause, 0).change;
    assert_near(change.percent, 20 / 0.7, 1e-9);
    /* As a part of the total, it has Welch's interval of the difference: t is 2.776 at 4 degrees.
     */
    assert_near(change.high, (20 + 2.776 * sqrt(2.0 / 3)) / 0.7, 0.01);

    g_auto(Compared) readings =
        compare_runs(RUNS("op,mean_ms\nget,10\n", "op,mean_ms\nget,11\n", "op,mean_ms\nget,9\n"),
                     RUNS("op,mean_ms\nget,30\n", "op,mean_ms\nget,31\n", "op,mean_ms\nget,29\n"));
    /* A reading has that of the logarithm: a standard error of 0.0609, and t is 3.64 at 2.44. */
    assert_near(g_array_index(readings.comparison->causes, Cause, 0).change.high,
                100 * (3 * exp(3.64 * 0.06086) - 1), 0.4);
}

static void a_mean_has_the_margin_of_its_runs(void **state)
{
    g_autoptr(Profile) mean = mean_of(RUNS("m;a 10\nm;b 3\n", "m;a 20\n", "m;a 30\n"));
    assert_folded(mean, "m;a 20\nm;b 1\n");
    g_autofree double *margins = margins_by_symbol(mean, RANK_BY_SELF);
    assert_near(margins[weight_of(mean, "a").symbol], 4.302653 * 10 / sqrt(3), 1e-4);
    assert_near(margin_of_spread(spread_of_total(mean)), 4.302653 * sqrt(73.0 / 3), 1e-4);
    assert_near(profile_samples_of_all_runs(mean), 63, 0);
}

static void long_names_stay_short_and_distinct(void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 2; i++)
        g_string_append_printf(
            repeat(g_string_append(text, "m;ns::f<"), "std::pair<long, long>, ", 20),
            "%s>(int) 5\n", i ? "Reader" : "Writer");
    g_autoptr(Profile) profile = read_text(text->str);
    for (SymbolId id = 1; id <= 2; id++) {
        g_autofree char *name = sentence_name(profile, id);
        assert_true(g_utf8_strlen(name, -1) <= 64);
        assert_contains(name, id == 1 ? "Writer" : "Reader");
    }
}

static void assert_called(const char *names, const char *expected)
{
    g_autofree char *text = g_strconcat(names, " 1\n", NULL);
    g_autoptr(Profile) profile = read_text(text);
    g_autofree char *name = sentence_name(profile, 0);
    assert_string_equal(name, expected);
}

static void a_sentence_keeps_only_the_arguments_that_tell(void **state)
{
    assert_called("shop::detail::Ledger<shop::Order, std::map<int, long> >::post;"
                  "shop::detail::Ledger<shop::Refund, std::map<int, long> >::post",
                  "detail::Ledger<Order…>::post");
    assert_called("engine::render::draw(engine::Canvas&, engine::Circle const&);"
                  "engine::render::draw(engine::Canvas&, engine::Square const&)",
                  "engine::render::draw(…Circle)");
    assert_called(
        "shop::detail::tax<shop::detail::Refund*>;shop::detail::tax<shop::detail::Refund>",
        "shop::detail::tax<Refund*>");
}

static void a_sentence_calls_a_function_as_its_callers_do(void **state)
{
    assert_called("__isoc99_sscanf", "sscanf");
    assert_called("__GI___qsort_r", "qsort_r");
    assert_called("__GI___qsort_r;qsort_r", "__GI___qsort_r");
    assert_called("alloc::str::<impl str>::replace", "str::replace");
    assert_called("{built-in method builtins.len}", "builtins.len");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_call_is_blamed_and_not_its_leaves),
        cmocka_unit_test(a_function_that_was_cheap_is_not_new),
        cmocka_unit_test(a_slower_leaf_is_blamed_and_not_its_callers),
        cmocka_unit_test(more_calls_blame_the_function_and_not_its_largest_callee),
        cmocka_unit_test(a_change_in_a_library_is_its_callers),
        cmocka_unit_test(an_improvement_is_named_too),
        cmocka_unit_test(renaming_and_inlining_change_nothing),
        cmocka_unit_test(a_slower_callee_of_a_renamed_function_is_not_new),
        cmocka_unit_test(a_class_renamed_with_its_methods_changes_nothing),
        cmocka_unit_test(a_call_that_moves_to_another_caller_changes_nothing),
        cmocka_unit_test(a_renamed_callback_changes_nothing),
        cmocka_unit_test(a_faster_machine_does_not_hide_a_new_call),
        cmocka_unit_test(a_cause_of_less_than_half_is_only_part_of_the_reason),
        cmocka_unit_test(one_slow_start_of_the_runtime_is_no_cause),
        cmocka_unit_test(the_cut_of_a_pasted_report_is_no_change),
        cmocka_unit_test(two_lone_timings_pair_whatever_their_names),
        cmocka_unit_test(rows_with_other_names_are_not_called_alike),
        cmocka_unit_test(two_causes_are_both_named_the_larger_first),
        cmocka_unit_test(an_interval_has_a_margin_around_both_readings),
        cmocka_unit_test(few_samples_prove_nothing),
        cmocka_unit_test(an_even_change_takes_repeated_runs_or_exact_weights),
        cmocka_unit_test(a_run_of_fixed_duration_points_to_per),
        cmocka_unit_test(with_nothing_unchanged_a_swap_is_unclear),
        cmocka_unit_test(functions_pair_across_builds),
        cmocka_unit_test(rows_are_judged_by_their_spread),
        cmocka_unit_test(a_mean_has_the_margin_of_its_runs),
        cmocka_unit_test(long_names_stay_short_and_distinct),
        cmocka_unit_test(a_sentence_keeps_only_the_arguments_that_tell),
        cmocka_unit_test(a_sentence_calls_a_function_as_its_callers_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
