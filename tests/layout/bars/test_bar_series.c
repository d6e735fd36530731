#include "tests/layout/bars/reading.h"

#define SMALL "event,count\nread,30\nwrite,10\n"
#define LARGE "event,count\nread,100\nopen,300\n"
#define CLOCK(line) " Performance counter stats for 'ls':\n\n" line "\n 0.1 seconds time elapsed\n"
#define SAMPLE(period, library)                                                                    \
    "app 1 1.0: " period " cycles:\n\t1 init+0x1 (/lib/" library ".so)\n\n"

static Color color_of(const Scene *scene, const char *text)
{
    const Drawing *page = scene->pages->pdata[0];
    ItemId id = page->items->len - 1;
    while (id > 0 && !(drawing_item(page, id)->kind == ITEM_TEXT &&
                       g_str_equal(drawing_item(page, id)->text.text, text)))
        id--;
    assert_true(id > 0);
    return drawing_item(page, id)->color;
}

static void series_share_their_rows(void **state)
{
    g_autoptr(Scene) scene = bars_of_pair(SMALL, LARGE, (ChartOptions){0});
    assert_says(scene, "open – – 300 75.0% read 30 75.0% 100 25.0% write 10 25.0% – –");
    assert_says(scene, "input (40 events) input #2 (400 events)");
    assert_near(bar_width(scene, "write") / bar_width(scene, "open"), 1.0 / 30, 1e-9);
}

static void normalized_series_are_set_by_their_shares(void **state)
{
    g_autoptr(Scene) scene = bars_of_pair(SMALL, LARGE, (ChartOptions){.normalize = true});
    assert_near(bar_width(scene, "write") / bar_width(scene, "open"), 1.0 / 3, 1e-9);
}

static void rows_are_ranked_by_change_in_either_direction(void **state)
{
    g_autoptr(Scene) scene = bars_of_change("event,count\nsame,100\nlost,60\nmore,40\n",
                                            "event,count\nsame,100\nmore,50\nborn,30\n", false);
    assert_says(scene, "lost gone 60 – −60 −30.0% born new – 30 +30 +15.0% "
                       "more 40 50 +10 +5.0% same 100 100 0 0.0%");
    const Box lost = tooltip_of(scene, "lost")->box;
    assert_near(lost.x + lost.width, tooltip_of(scene, "born")->box.x, 1e-9);
    assert_near(lost.width / bar_width(scene, "born"), 2, 1e-9);
}

static void new_and_gone_rows_that_are_not_shown_are_counted(void **state)
{
    g_autoptr(Profile) before = read_text(SMALL);
    g_autoptr(Profile) after = read_text(LARGE);
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    const ChartInput input = {(const Profile *[]){after}, 1, comparison};
    g_autoptr(Scene) scene = bars_of_input(input, "screen", (ChartOptions){.top = 1});
    assert_says(scene, "2 others 40 100 +60 2.5 times Among the others: 1 gone.");
}

static void a_normalized_change_is_one_of_share(void **state)
{
    g_autoptr(Scene) scene = bars_of_change(SMALL, LARGE, true);
    assert_says(scene, "open new – 75.0% +75.0 read 75.0% 25.0% −50.0 write gone 25.0% – −25.0");
}

static void causes_come_first_and_other_changes_are_grey(void **state)
{
    g_autoptr(Scene) scene =
        bars_of_change("main;parse 3000\nmain;send 3000\nmain;store 3000\nmain;idle 1000\n",
                       "main;parse 3020\nmain;send 3000\nmain;store 3000\nmain;idle 1000\n"
                       "main;store;sync;flush 1200\nmain;store;sync;lock 800\n",
                       false);
    assert_says(scene, "95% interval sync from store new – 2,000 +20.0% +1");
    assert_says(scene, "parse 3,000 3,020 +0.2% −");
    assert_int_equal(color_of(scene, "+20.0%"), THEMES[0]->grew_ink);
    assert_int_equal(color_of(scene, "+12.0%"), THEMES[0]->muted);
    assert_near(bar_width(scene, "flush") / bar_width(scene, "sync"), 0.6, 1e-9);
}

static void namesakes_are_joined_by_symbol(void **state)
{
    g_autoptr(Scene) scene = bars_of_pair(SAMPLE("1", "liba") SAMPLE("9", "libb"),
                                          SAMPLE("5", "libb"), (ChartOptions){0});
    assert_says(scene, "init (libb.so) 9 90.0% 5 100% init (liba.so) 1 10.0% – –");
}

static void counters_change_against_themselves_in_one_unit(void **state)
{
    g_autoptr(Scene) scene = bars_of_change(
        CLOCK(" 100 page-faults\n 2.00 msec task-clock\n 7 cycles\n"),
        CLOCK(" 90 page-faults\n 3000000 task-clock\n <not counted> cycles\n"), false);
    assert_says(scene, "task-clock 2 ms 3 ms +1 ms +50.0% page-faults 100 90 −10 −10.0% "
                       "cycles 7 not counted");
    assert_null(find_text(scene, "gone"));
}

static void a_table_and_stacks_share_no_chart(void **state)
{
    g_autoptr(Profile) table = read_text(SMALL);
    g_autoptr(Profile) stacks = read_text("main;read 1\n");
    g_autoptr(GError) error = NULL;
    const ChartInput input = {(const Profile *[]){stacks, table}, 2, NULL};
    assert_false(bars_chart.check(&input, &(ChartOptions){0}, &error));
    assert_contains(error->message, "`report`");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(series_share_their_rows),
        cmocka_unit_test(normalized_series_are_set_by_their_shares),
        cmocka_unit_test(rows_are_ranked_by_change_in_either_direction),
        cmocka_unit_test(new_and_gone_rows_that_are_not_shown_are_counted),
        cmocka_unit_test(a_normalized_change_is_one_of_share),
        cmocka_unit_test(causes_come_first_and_other_changes_are_grey),
        cmocka_unit_test(namesakes_are_joined_by_symbol),
        cmocka_unit_test(counters_change_against_themselves_in_one_unit),
        cmocka_unit_test(a_table_and_stacks_share_no_chart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
