#include "tests/layout/bars/reading.h"

#define EVENTS "event,count\nsched_wakeup,200\next4_read,400\nkfree,50\next4_write,350\nidle,0\n"
#define COUNTERS                                                                                   \
    " Performance counter stats for 'ls':\n\n"                                                     \
    "   2.50 msec task-clock\n   12 page-faults\n   <not counted> cycles\n"                        \
    "   9,000 instructions\n\n   0.003 seconds time elapsed\n"

static char *numbered_rows(int count)
{
    GString *text = g_string_new("event,count\n");
    for (int i = 1; i <= count; i++)
        g_string_append_printf(text, "row%d,%d\n", i, count + 1 - i);
    return g_string_free(text, false);
}

static void rows_are_ranked_and_the_rest_is_summed(void **state)
{
    g_autoptr(Scene) scene = bars_of(EVENTS, (ChartOptions){.top = 3});
    assert_says(scene, "ext4_read 400 40.0% ext4_write 350 35.0% sched_wakeup 200 20.0% "
                       "2 others 50 5.0%");
    assert_near(bar_width(scene, "sched_wakeup") / bar_width(scene, "ext4_read"), 0.5, 1e-9);
    assert_string_equal(tooltip_of(scene, "ext4_read")->title, "ext4_read (400 events, 40.00%)");
}

static void small_shares_join_the_rest(void **state)
{
    g_autoptr(Scene) scene = bars_of(EVENTS, (ChartOptions){.min_share = 35});
    assert_says(scene, "ext4_write 350 35.0% 3 others 250 25.0%");
}

static void the_default_is_25_rows(void **state)
{
    g_autofree char *text = numbered_rows(30);
    g_autoptr(Scene) scene = bars_of(text, (ChartOptions){0});
    assert_says(scene, "row25 6 1.3% 5 others 15 3.2%");
}

static void a_long_list_continues_under_a_repeated_head(void **state)
{
    g_autofree char *text = numbered_rows(150);
    g_autoptr(Profile) profile = read_text(text);
    g_autoptr(Scene) scene = layout_simply(&bars_chart, profile, "a4", (ChartOptions){.top = 140});
    assert_int_equal(scene->pages->len, 3);
    assert_says(scene, "row140 11 0.1% 10 others 55 0.5%");
    g_autofree char *said = scene_text(scene);
    g_auto(GStrv) pieces = g_strsplit(said, "count share", -1);
    assert_int_equal(g_strv_length(pieces), 4);
    assert_near(bar_width(scene, "row136") / bar_width(scene, "row1"), 0.1, 1e-9);
}

static void a_top_with_no_room_is_noted(void **state)
{
    g_autofree char *text = numbered_rows(150);
    g_autoptr(Profile) profile = read_text(text);
    g_autoptr(Scene) scene =
        layout_simply(&bars_chart, profile, "column", (ChartOptions){.top = 99});
    assert_says(scene, "of the top 99 fit.");
}

static void a_highlight_is_shown_whatever_its_rank(void **state)
{
    g_autoptr(GArray) highlight = patterns_new();
    patterns_add(highlight, "=kfree", NULL);
    g_autoptr(Scene) scene = bars_of(EVENTS, (ChartOptions){highlight, .top = 1, .min_share = 10});
    assert_says(scene, "ext4_read 400 40.0% kfree 50 5.0% 3 others 550 55.0%");
    assert_says(scene, "A dotted line stands for rows left out.");
    assert_int_equal(find_text(scene, "kfree")->face, FACE_BOLD);
}

static void a_prefix_of_one_row_keeps_its_name(void **state)
{
    g_autoptr(Scene) scene = bars_of(EVENTS, (ChartOptions){.group_by = GROUP_BY_PREFIX});
    assert_says(scene, "ext4_* 2 750 75.0% sched_wakeup 1 200 20.0%");
}

static void categories_have_their_colours_and_the_other_comes_last(void **state)
{
    g_autoptr(GArray) categories = patterns_new();
    patterns_add(categories, "^read$", NULL);
    g_array_index(categories, Pattern, 0).replacement = g_strdup("input");
    g_autoptr(Scene) scene =
        bars_of("main;read;copy 20\nmain;work 80\n", (ChartOptions){.categories = categories});
    assert_says(scene, "samples share input 20 20.0% other 80 80.0%");
    const Drawing *page = scene->pages->pdata[0];
    double colored = 0;
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        colored += item->color == THEMES[0]->categories[0].fill ? item->rect.width : 0;
    }
    assert_near(colored, bar_width(scene, "other") / 4, 1e-9);
}

static void equal_ratios_are_equally_far_apart_on_a_log_axis(void **state)
{
    g_autoptr(Scene) scene =
        bars_of("event,count\na,20000\nb,200\nc,2\nd,0\n", (ChartOptions){.log = true});
    const double upper = tooltip_of(scene, "a")->box.x - tooltip_of(scene, "b")->box.x;
    assert_true(upper > 100);
    assert_near(tooltip_of(scene, "b")->box.x - tooltip_of(scene, "c")->box.x, upper, 1e-6);
    assert_says(scene, "1 10 100 1k 10k");
    assert_says(scene, "Zero has no dot.");
}

static void a_fixed_axis_gives_one_scale_and_breaks_longer_bars(void **state)
{
    g_autoptr(Scene) scene = bars_of(EVENTS, (ChartOptions){.axis_max = 250});
    assert_near(bar_width(scene, "sched_wakeup") / bar_width(scene, "ext4_read"), 0.8, 1e-9);
    assert_says(scene, "A broken bar is longer than the axis.");
}

static void a_histogram_keeps_its_order(void **state)
{
    g_autoptr(Scene) scene = bars_of("@usecs:\n[1, 2)  1 |@   |\n[2, 4)  0 |    |\n"
                                     "[4, 8)  3 |@@@ |\n",
                                     (ChartOptions){0});
    assert_says(scene, "[1, 2) 1 25.0% [2, 4) 0 0.0% [4, 8) 3 75.0%");
}

static void counters_have_no_axis_total_or_share(void **state)
{
    g_autoptr(Scene) scene = bars_of(COUNTERS, (ChartOptions){0});
    assert_says(scene, "4 rows count task-clock 2.50 ms page-faults 12 cycles not counted "
                       "instructions 9,000 Rows differ in unit");
    g_autoptr(Scene) cut = bars_of(COUNTERS, (ChartOptions){.top = 1});
    assert_says(cut, "2.50 ms 3 others Rows differ");
}

static void overlapping_rows_have_shares_but_no_sum(void **state)
{
    g_autoptr(Profile) profile = read_text(EVENTS);
    profile->table->overlapping = true;
    g_autoptr(Scene) scene =
        layout_simply(&bars_chart, profile, "screen", (ChartOptions){.top = 1});
    assert_says(scene, "ext4_read 400 40.0% 4 others");
    assert_null(find_text(scene, "600"));
}

static void self_lies_inside_total_and_recursion_counts_once(void **state)
{
    g_autoptr(Scene) scene =
        bars_of("main;f;g;f;leaf 50\nmain;f 30\nmain;g 10\nmain;[unknown] 10\n", (ChartOptions){0});
    assert_says(scene, "leaf 50 50.0% 50 50.0% f 30 30.0% 80 80.0% g 10 10.0% 60 60.0% "
                       "main 0 0.0% 100 100%");
    assert_near(bar_width(scene, "f") / bar_width(scene, "f with callees"), 0.375, 1e-9);
    assert_says(scene, "no symbol 10 10.0%");
}

static void stated_figures_win_over_the_tree(void **state)
{
    g_autoptr(Profile) profile = read_text("main;f 10\nmain;g 30\n");
    profile->total = 100;
    const FunctionWeight stated = {weight_of(profile, "f").symbol, 45, 60, 0};
    g_array_append_val(profile->stated, stated);
    g_autoptr(Scene) scene = layout_simply(&bars_chart, profile, "screen", (ChartOptions){0});
    assert_says(scene, "f 45 45.0% 60 60.0% g 30 30.0%");
    assert_says(scene, "25.0% that the input does not list");
}

static void a_little_weight_with_no_symbol_is_only_noted(void **state)
{
    g_autoptr(Scene) scene = bars_of("main;f 98\nmain;[unknown] 2\n", (ChartOptions){0});
    assert_says(scene, "main 0 0.0% 100 100% Not in these rows: 2.0% with no symbol.");
}

static void stacks_that_lost_all_functions_have_a_row(void **state)
{
    g_autoptr(Profile) profile = read_text("app 1 1.0: 100 cycles:\n\t1 parse+0x1 (/bin/app)\n\n");
    tree_add(profile->tree, profile_node(profile, ROOT)->first_child, 300);
    profile->total = 400;
    profile->is_filtered = true;
    profile_sum(profile);
    g_autoptr(Scene) scene = layout_simply(&bars_chart, profile, "column", (ChartOptions){0});
    assert_says(scene, "parse 100 25.0% no function left 300 75.0%");
    assert_near(bar_width(scene, "no function left") / bar_width(scene, "parse"), 3, 1e-9);
}

static void counted_calls_have_a_column(void **state)
{
    g_autoptr(Profile) profile = read_text("f 10\ng 30\n");
    const FunctionWeight stated = {weight_of(profile, "f").symbol, 10, 10, 12345};
    g_array_append_val(profile->stated, stated);
    g_autoptr(Scene) scene = layout_simply(&bars_chart, profile, "column", (ChartOptions){0});
    assert_says(scene, "calls g 30 75.0% f 10 25.0% 12,345");
}

static void rows_can_keep_their_order_or_go_by_name(void **state)
{
    g_autoptr(Scene) input = bars_of(EVENTS, (ChartOptions){.order = ORDER_INPUT, .top = 3});
    assert_says(input, "sched_wakeup 200 20.0% ext4_read 400 40.0% ext4_write 350 35.0% 2 others");
    g_autoptr(Scene) name = bars_of(EVENTS, (ChartOptions){.order = ORDER_NAME});
    assert_says(name, "ext4_write 350 35.0% idle 0 0.0% kfree 50 5.0% sched_wakeup");
}

static void a_long_name_wraps_and_loses_nothing(void **state)
{
    g_autoptr(Profile) profile =
        read_text("a_function_whose_name_is_much_longer_than_a_column_is_wide_by_far 3\nb 1\n");
    g_autoptr(Scene) scene = layout_simply(&bars_chart, profile, "column", (ChartOptions){0});
    assert_says(scene, "a_function_whose_name_is_much_longer_than_a_column_is_wide_by_far 3 75.0%");
}

static void a_spread_is_an_interval_only_if_its_runs_are_known(void **state)
{
    g_autoptr(Profile) profile = read_text("event,count\na,100\nb,50\n");
    table_set_spread(profile->table, 0, profile->table->chosen, (Spread){10, 4});
    g_autoptr(Scene) runs = layout_simply(&bars_chart, profile, "screen", (ChartOptions){0});
    assert_says(runs, "a 100 ± 16 66.7% b 50 33.3% ± is the 95% interval");
    table_set_spread(profile->table, 0, profile->table->chosen, (Spread){10, 0});
    g_autoptr(Scene) stated = layout_simply(&bars_chart, profile, "screen", (ChartOptions){0});
    assert_says(stated, "a 100 ± 10 66.7% b 50 33.3% ± is the spread that the input states");
}

static void a_profile_with_no_function_shows_what_it_has(void **state)
{
    g_autoptr(Scene) scene = bars_of("[unknown];[libz.so.1] 3\n[unknown] 1\n", (ChartOptions){0});
    assert_says(scene, "[libz.so.1] 3 75.0% [unknown] 1 25.0%");
    g_autoptr(Scene) lost = bars_of("[truncated] 5\n", (ChartOptions){0});
    assert_says(lost, "[truncated] 5 100%");
}

static char *refusal(const char *text, size_t copies, ChartOptions options)
{
    g_autoptr(Profile) profile = read_text(text);
    const Profile *profiles[SERIES_COUNT + 1];
    for (size_t i = 0; i < copies; i++)
        profiles[i] = profile;
    g_autoptr(GError) error = NULL;
    assert_false(bars_chart.check(&(ChartInput){profiles, copies, NULL}, &options, &error));
    return g_strdup(error->message);
}

static void refusals_say_what_would_work(void **state)
{
    const struct {
        const char *text;
        size_t copies;
        ChartOptions options;
        const char *advice;
    } cases[] = {
        {COUNTERS, 1, {.log = true}, "`bars` without --log"},
        {COUNTERS, 1, {.axis_max = 5}, "`bars` without --axis-max"},
        {COUNTERS, 1, {.group_by = GROUP_BY_PREFIX}, "`bars` without --group-by"},
        {COUNTERS, 1, {.min_share = 1}, "`bars` without --min-share"},
        {COUNTERS, 2, {.normalize = true}, "`bars` without --normalize"},
        {EVENTS, 1, {.group_by = GROUP_BY_MODULE}, "--group-by prefix"},
        {EVENTS, SERIES_COUNT + 1, {0}, "`report`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = refusal(cases[i].text, cases[i].copies, cases[i].options);
        assert_true(g_str_has_prefix(message, "input: "));
        assert_contains(message, cases[i].advice);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_ranked_and_the_rest_is_summed),
        cmocka_unit_test(small_shares_join_the_rest),
        cmocka_unit_test(the_default_is_25_rows),
        cmocka_unit_test(a_long_list_continues_under_a_repeated_head),
        cmocka_unit_test(a_top_with_no_room_is_noted),
        cmocka_unit_test(a_highlight_is_shown_whatever_its_rank),
        cmocka_unit_test(a_prefix_of_one_row_keeps_its_name),
        cmocka_unit_test(categories_have_their_colours_and_the_other_comes_last),
        cmocka_unit_test(equal_ratios_are_equally_far_apart_on_a_log_axis),
        cmocka_unit_test(a_fixed_axis_gives_one_scale_and_breaks_longer_bars),
        cmocka_unit_test(a_histogram_keeps_its_order),
        cmocka_unit_test(counters_have_no_axis_total_or_share),
        cmocka_unit_test(overlapping_rows_have_shares_but_no_sum),
        cmocka_unit_test(self_lies_inside_total_and_recursion_counts_once),
        cmocka_unit_test(stated_figures_win_over_the_tree),
        cmocka_unit_test(a_profile_with_no_function_shows_what_it_has),
        cmocka_unit_test(a_little_weight_with_no_symbol_is_only_noted),
        cmocka_unit_test(stacks_that_lost_all_functions_have_a_row),
        cmocka_unit_test(counted_calls_have_a_column),
        cmocka_unit_test(rows_can_keep_their_order_or_go_by_name),
        cmocka_unit_test(a_long_name_wraps_and_loses_nothing),
        cmocka_unit_test(a_spread_is_an_interval_only_if_its_runs_are_known),
        cmocka_unit_test(refusals_say_what_would_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
