/* Which calls get a row in a tree. */
#include "layout/tree/rows.h"
#include "tests/support.h"

static const char SERVICE[] = "main;serve;accept;read;parse 50\n"
                              "main;serve;accept;read;check 20\n"
                              "main;serve;accept;read 4\n"
                              "main;log;format;write 22\n"
                              "main;tick 3\n"
                              "idle 1\n";

typedef struct {
    size_t rows;
    double min_weight;
    const char *highlight;
    SiblingOrder order;
    Compacting compacting;
    const Comparison *comparison;
} Settings;

static TreeRows rows_of(const Profile *profile, Settings settings)
{
    g_autoptr(GArray) patterns = patterns_new();
    if (settings.highlight)
        assert_true(patterns_add(patterns, settings.highlight, NULL));
    g_autoptr(Matches) matches = matches_find(profile, patterns, 0);
    const ChartRequest request = {.input = {&profile, 1, settings.comparison},
                                  .options = {.order = settings.order}};
    return tree_rows_new(&request, matches,
                         (RowLimits){settings.rows, 8, settings.min_weight, settings.compacting});
}

/* A row is a dot for each level, `first-last`, and `+weight` for what is summed on it. */
static void assert_rows_of(const Profile *profile, Settings settings, const char *expected)
{
    g_auto(TreeRows) rows = rows_of(profile, settings);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < rows.count; i++) {
        const TreeRow *row = &rows.items[i];
        g_string_append_printf(text, "%s%.*s", i > 0 ? " " : "", (int)row->depth, "..........");
        if (row->frame_count > 1)
            g_string_append_printf(text, "%s-", profile_frame(profile, row->first)->name);
        if (row->last != ROOT)
            g_string_append(text, profile_frame(profile, row->last)->name);
        if (row->smaller_count > 0)
            g_string_append_printf(text, "+%g", row->smaller);
    }
    assert_string_equal(text->str, expected);
}

static void assert_rows(const char *folded, Settings settings, const char *expected)
{
    g_autoptr(Profile) profile = read_text(folded);
    assert_rows_of(profile, settings, expected);
}

static void every_call_has_a_row_where_there_is_room(void **state)
{
    assert_rows(
        SERVICE, (Settings){.rows = 11},
        "main .serve ..accept ...read ....parse ....check .log ..format ...write .tick idle");
    assert_rows(
        SERVICE, (Settings){11, .order = ORDER_NAME},
        "idle main .log ..format ...write .serve ..accept ...read ....check ....parse .tick");
    assert_rows("m;z 1\nm;a 3\nm;k 2\n", (Settings){4, .order = ORDER_INPUT}, "m .z .a .k");
}

static void chains_fold_before_calls_are_lost(void **state)
{
    assert_rows(SERVICE, (Settings){.rows = 7},
                "main .serve-read ..parse ..check .log-write .tick idle");
    assert_rows(SERVICE, (Settings){.rows = 6}, "main+3 .serve-read ..parse ..check .log-write +1");
}

static void spare_rows_unfold_the_heaviest_chain(void **state)
{
    assert_rows(SERVICE, (Settings){.rows = 9},
                "main .serve ..accept ...read ....parse ....check .log-write .tick idle");
}

static void compacting_can_be_forced_or_forbidden(void **state)
{
    assert_rows(SERVICE, (Settings){20, .compacting = COMPACT_ALWAYS},
                "main .serve-read ..parse ..check .log-write .tick idle");
    assert_rows(SERVICE, (Settings){6, .compacting = COMPACT_NEVER},
                "main+25 .serve ..accept ...read+20 ....parse +1");
}

static void calls_under_the_least_weight_are_summed(void **state)
{
    assert_rows(SERVICE, (Settings){20, .min_weight = 22},
                "main+3 .serve ..accept ...read+20 ....parse .log ..format ...write +1");
}

static void a_call_that_keeps_weight_is_not_folded(void **state)
{
    assert_rows("m;a;b 40\nm;a;b;c;d 60\n", (Settings){9, .compacting = COMPACT_ALWAYS},
                "m .a-b ..c-d");
}

static void no_row_is_named_after_a_placeholder_instead_of_its_function(void **state)
{
    assert_rows("m;a;b;[not listed] 9\n", (Settings){9, .compacting = COMPACT_ALWAYS},
                "m .a-b ..[not listed]");
}

static void siblings_are_ordered_by_the_figure_that_they_show(void **state)
{
    assert_rows("m;a 5\nm;a;b 36\nm;c 40\n", (Settings){.rows = 3}, "m .c .a-b");
}

static void a_highlight_is_neither_pruned_nor_folded(void **state)
{
    assert_rows(SERVICE, (Settings){20, .min_weight = 60, .highlight = "^tick$"},
                "main+22 .serve ..accept ...read+70 .tick +1");
    assert_rows(SERVICE, (Settings){3, .highlight = "^format$"}, "main+77 .log-format+22 +1");
}

static void each_highlighted_function_comes_before_a_second_call_of_one(void **state)
{
    g_autoptr(Profile) profile = read_text("m;a;x 9\nm;b;x 8\nm;c;x 7\nm;d;x 6\nm;e;y 1\n");
    const Settings settings = {4, .highlight = "^[xy]$"};
    assert_rows_of(profile, settings, "m+13 .a-x .b-x .e-y");
    g_auto(TreeRows) rows = rows_of(profile, settings);
    assert_int_equal(rows.matches_left_out, 2);
}

static void a_call_that_shrank_keeps_its_row(void **state)
{
    g_autoptr(Profile) before = read_text("m;was_hot 60\nm;a 25\nm;b 15\n");
    g_autoptr(Profile) after = read_text("m;was_hot 1\nm;a 25\nm;b 15\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    assert_rows_of(after, (Settings){3, .comparison = comparison}, "m+15 .a .was_hot");
}

static void assert_adds_up(const Profile *profile, const TreeRows *rows)
{
    const Node *nodes = profile->tree->nodes;
    double explained = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const TreeRow *row = &rows->items[i];
        explained += nodes[row->last].self + row->smaller;
        const double lost = nodes[row->first].total - nodes[row->last].total;
        explained += lost;
        assert_true(lost <= 0.2 * nodes[row->first].total);
        assert_true(row->forks <= 8);
        assert_true(row->last == ROOT || nodes[row->last].total >= rows->heaviest_left_out);
        if (row->caller != NO_ROW) {
            assert_true(row->caller < i);
            assert_int_equal(nodes[row->first].parent, rows->items[row->caller].last);
        }
    }
    assert_near(explained, tree_total(profile->tree), 0);
}

static void rows_fit_and_account_for_all_weight(void **state)
{
    for (uint32_t seed = 0; seed < 60; seed++) {
        g_autofree char *folded = random_folded(seed, 1 + (int)seed * 5);
        g_autoptr(Profile) profile = read_text(folded);
        for (size_t max = 1; max < 300; max = 2 * max + 1) {
            g_auto(TreeRows) rows =
                rows_of(profile, (Settings){max, .compacting = (Compacting)(seed % 3)});
            assert_in_range(rows.count, 1, max);
            assert_adds_up(profile, &rows);
        }
    }
}

static void the_deepest_stack_takes_few_rows(void **state)
{
    g_autoptr(GString) folded = g_string_new(NULL);
    for (int i = 1; i < 100000; i++)
        g_string_append(folded, "f;");
    g_autoptr(Profile) profile = read_text(g_string_append(folded, "leaf 1\n")->str);
    g_auto(TreeRows) rows = rows_of(profile, (Settings){.rows = 5000});
    assert_in_range(rows.count, 2, 40);
    const TreeRow *last = &rows.items[rows.count - 1];
    assert_string_equal(profile_frame(profile, last->last)->name, "leaf");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_has_a_row_where_there_is_room),
        cmocka_unit_test(chains_fold_before_calls_are_lost),
        cmocka_unit_test(spare_rows_unfold_the_heaviest_chain),
        cmocka_unit_test(compacting_can_be_forced_or_forbidden),
        cmocka_unit_test(calls_under_the_least_weight_are_summed),
        cmocka_unit_test(a_call_that_keeps_weight_is_not_folded),
        cmocka_unit_test(no_row_is_named_after_a_placeholder_instead_of_its_function),
        cmocka_unit_test(siblings_are_ordered_by_the_figure_that_they_show),
        cmocka_unit_test(a_highlight_is_neither_pruned_nor_folded),
        cmocka_unit_test(each_highlighted_function_comes_before_a_second_call_of_one),
        cmocka_unit_test(a_call_that_shrank_keeps_its_row),
        cmocka_unit_test(rows_fit_and_account_for_all_weight),
        cmocka_unit_test(the_deepest_stack_takes_few_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
