#include "analysis/graph/neighbours.h"
#include "layout/report/report.h"
#include "tests/scenes.h"

#define AFTER "main;fault;zero_page 80\nmain;idle 148\n"
#define WAITS                                                                                      \
    "Latency Top version : v0.1\n"                                                                 \
    "4 8000 5000 pipe_wait pipe_read vfs_read\n"                                                   \
    "1 6000 6000 io_schedule sync_page\n"

static Scene *report_at(const char *size_name, ChartInput input)
{
    const Style style = fixed_style(size_name, THEMES[0]);
    const Figure figure = {&style, .input = input, .has_pages = true};
    Scene *scene = report_layout(&figure, "--focus main", NULL);
    assert_non_null(scene);
    assert_sound_scene(scene, style.font_size);
    return scene;
}

static void the_path_skips_frames_that_only_pass_weight_on(void **state)
{
    g_autoptr(Profile) profile = read_text("top;a1;a2;fork;b1;b2;b3;b4;caller;leaf "
                                           "60\ntop;a1;a2;fork;other 30\ntop;a1;a2;fork;more 10\n");
    g_autoptr(Scene) scene = report_at("a4", (ChartInput){(const Profile *[]){profile}, 1, NULL});
    g_autofree char *text = scene_text(scene);
    assert_true(g_regex_match_simple(
        "Path to the hot spot\\W+top\\W+100%\\W+fork\\W+caller\\W+60.0%\\W+leaf", text, 0, 0));
}

static void a_comparison_of_long_names_stays_short(void **state)
{
    g_autoptr(GString) texts = g_string_new(NULL);
    Profile *sides[2];
    for (int side = 0; side < 2; side++) {
        g_string_truncate(texts, 0);
        for (int i = 0; i < 150; i++) {
            g_string_append_printf(
                repeat(g_string_append(texts, "main;ns::f<"), "std::pair<long, long>, ", 30),
                "T%d>(int) %d\n", i, 100 + side * (i == 7) * 3000);
        }
        sides[side] = read_text(texts->str);
    }
    g_autoptr(Profile) before = sides[0];
    g_autoptr(Profile) after = sides[1];
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    g_autoptr(Scene) scene = report_at("a4", (ChartInput){&comparison->after, 1, comparison});
    assert_in_range(scene->pages->len, 2, 7);
}

static void assert_neighbours(const Profile *profile, CallSide side, const char *expected)
{
    g_autoptr(GArray) neighbours = neighbours_of(profile, weight_of(profile, "g").symbol, side);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < neighbours->len; i++) {
        const Neighbour neighbour = g_array_index(neighbours, Neighbour, i);
        g_string_append_printf(text, "%s %g,", profile_symbol(profile, neighbour.symbol)->name,
                               neighbour.weight);
    }
    assert_string_equal(text->str, expected);
}

static void a_call_counts_once_in_a_stack(void **state)
{
    g_autoptr(Profile) profile = read_text("main;f;g;f;g;leaf 50\nmain;f 30\nmain;g 20\ng 1\n");
    assert_neighbours(profile, SIDE_CALLERS, "f 50,main 20,");
    assert_neighbours(profile, SIDE_CALLEES, "f 50,leaf 50,");
}

static char *without_spaces(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    return g_strjoinv("", words);
}

static void assert_names_in_full(const Scene *scene, const Profile *profile)
{
    g_autofree char *text = scene_text(scene);
    g_autofree char *letters = without_spaces(text);
    g_autoptr(Ranking) ranked = ranking_of(profile);
    for (size_t i = 0; i < ranked->count; i++) {
        g_autofree char *name = without_spaces(ranked->rows[i].name);
        if (profile_share(profile, ranked->rows[i].values[0].total) >= 0.5)
            assert_contains(letters, name);
    }
}

static void reports_are_sound_full_and_searchable(void **state)
{
    static const char *const sizes[] = {"a4", "letter", "slide", "page"};
    for (uint32_t seed = 1; seed <= 8; seed++) {
        g_autofree char *old_text = random_folded(seed, 10 * (int)seed);
        g_autofree char *new_text = random_folded(seed, 25 * (int)seed);
        g_autoptr(Profile) before = read_text(old_text);
        g_autoptr(Profile) after = read_text(new_text);
        g_autoptr(Comparison) comparison = compare_profiles(before, after, seed == 8);
        g_autoptr(Scene) scene = report_at(
            sizes[seed % 4], (ChartInput){&comparison->after, 1, seed > 4 ? comparison : NULL});
        if (seed <= 4)
            assert_names_in_full(scene, after);
        assert_non_null(find_text(scene, "--focus main"));
        for (guint page = 0; page + 1 < scene->pages->len; page++)
            assert_true(((const Drawing *)scene->pages->pdata[page])->height > 0.5 * scene->height);
    }
}

static void several_inputs_get_linked_contents(void **state)
{
    g_autofree char *text = random_folded(3, 200);
    g_autoptr(Profile) stacks = read_text(text);
    g_autoptr(Profile) waits = read_text(WAITS);
    g_autoptr(Profile) table = read_text("event,count,bytes\nopen,10,\nread,30,4096\n");
    g_autoptr(Scene) scene =
        report_at("a4", (ChartInput){(const Profile *[]){stacks, waits, table}, 3, NULL});
    const GArray *links = ((const Drawing *)scene->pages->pdata[0])->links;
    assert_string_equal(g_array_index(scene->bookmarks, Bookmark, 0).title, "Contents");
    assert_int_equal(links->len + 1, scene->bookmarks->len);
    for (guint i = 0; i < links->len; i++) {
        const Target target = g_array_index(scene->bookmarks, Bookmark, i + 1).target;
        assert_int_equal(g_array_index(links, Link, i).target.page, target.page);
        assert_near(g_array_index(links, Link, i).target.y, target.y, 0);
    }
    assert_non_null(find_text(scene, "pipe_wait ‹ pipe_read ‹ vfs_read"));
    assert_non_null(find_text(scene, "4,096"));
}

static void a_table_takes_one_page_and_repeats_nothing_whole(void **state)
{
    g_autoptr(GString) text = g_string_new("event,count\nopen,10\nread,30\n");
    g_autoptr(Profile) few = read_text(text->str);
    g_autoptr(Scene) brief = report_at("a4", (ChartInput){(const Profile *[]){few}, 1, NULL});
    assert_null(find_text(brief, "Rows"));
    for (int i = 0; i < 48; i++)
        g_string_append_printf(text, "event%d,%d\n", i, 100 + i);
    g_autoptr(Profile) many = read_text(text->str);
    g_autoptr(Scene) full = report_at("a4", (ChartInput){(const Profile *[]){many}, 1, NULL});
    assert_non_null(find_text(full, "Rows"));
    assert_int_equal(full->pages->len, 1);
}

static void equal_inputs_have_no_largest_change(void **state)
{
    g_autoptr(Profile) profile = read_text(AFTER);
    g_autoptr(Comparison) same = compare_profiles(profile, profile, false);
    g_autoptr(Scene) scene = report_at("a4", (ChartInput){&same->after, 1, same});
    assert_null(find_text(scene, "Largest changes"));
    assert_null(find_text(scene, "changed most"));
    assert_non_null(find_text(scene, "Top functions"));
}

static void large_weights_have_three_digits_in_every_column(void **state)
{
    g_autoptr(Profile) profile = read_text("main;big 9200000000\nmain;small 98765432\n");
    g_autoptr(Scene) scene = report_at("a4", (ChartInput){(const Profile *[]){profile}, 1, NULL});
    assert_non_null(find_text(scene, "9.20 G"));
    assert_non_null(find_text(scene, "98.8 M"));
    assert_null(find_text(scene, "98,765,432"));
}

static void the_path_counts_recursion(void **state)
{
    g_autoptr(Profile) profile = read_text("main;walk;walk;walk;visit 70\nmain;load 30\n");
    g_autoptr(Scene) scene = report_at("a4", (ChartInput){(const Profile *[]){profile}, 1, NULL});
    assert_non_null(find_text(scene, "walk ×3"));
}

static void a_column_is_too_small(void **state)
{
    g_autoptr(Profile) profile = read_text(AFTER);
    const Style style = fixed_style("column", THEMES[0]);
    g_autoptr(GError) error = NULL;
    assert_null(report_layout(&(Figure){&style, .input = {(const Profile *[]){profile}, 1, NULL}},
                              "", &error));
    assert_contains(error->message, "too small for a report");
}

static void a_recursive_function_has_its_whole_share_in_the_path(void **state)
{
    g_autoptr(Profile) profile = read_text("main;f;f;f 40\nmain;f;f 25\nmain;f 25\nmain;g 10\n");
    g_autoptr(Scene) scene = report_at("a4", (ChartInput){(const Profile *[]){profile}, 1, NULL});
    g_autofree char *text = scene_text(scene);
    assert_contains(text, "f ×3 90.0%");
}

static size_t count_texts(const Scene *scene, const char *whole)
{
    size_t count = 0;
    for (guint page = 0; page < scene->pages->len; page++) {
        const Drawing *drawing = scene->pages->pdata[page];
        for (ItemId id = 0; id < drawing->items->len; id++) {
            const Item *item = drawing_item(drawing, id);
            count += item->kind == ITEM_TEXT && g_str_has_prefix(item->text.text, whole);
        }
    }
    return count;
}

static void no_chart_is_drawn_twice_and_no_page_is_half_empty(void **state)
{
    for (uint32_t seed = 1; seed <= 12; seed++) {
        g_autofree char *text = random_folded(seed, 20 * (int)seed);
        g_autoptr(Profile) profile = read_text(text);
        g_autoptr(Scene) scene =
            report_at("a4", (ChartInput){(const Profile *[]){profile}, 1, NULL});
        assert_int_equal(count_texts(scene, "Flame graph"), 1);
        for (guint page = 0; page < scene->pages->len; page++)
            assert_true(((const Drawing *)scene->pages->pdata[page])->height > 0.5 * scene->height);
    }
}

static void advice_on_recording_is_on_the_last_page_only(void **state)
{
    g_autoptr(Profile) before = read_text(AFTER);
    g_autoptr(Profile) after = read_text(AFTER);
    input_note(after->input, NOTE_LIMIT, 0, "Some stacks were cut; record with more stack.");
    g_autoptr(Comparison) same = compare_profiles(before, after, false);
    g_autoptr(Scene) scene = report_at("a4", (ChartInput){&same->after, 1, same});
    g_autofree char *text = scene_text(scene);
    const char *notes = strstr(text, " Notes ");
    assert_non_null(notes);
    assert_true(strstr(text, "Some stacks were cut.") < notes);
    assert_true(strstr(text, "record") > notes);
    assert_contains(text, "record with more stack");
    assert_contains(text, "record five runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_path_skips_frames_that_only_pass_weight_on),
        cmocka_unit_test(a_comparison_of_long_names_stays_short),
        cmocka_unit_test(a_call_counts_once_in_a_stack),
        cmocka_unit_test(reports_are_sound_full_and_searchable),
        cmocka_unit_test(several_inputs_get_linked_contents),
        cmocka_unit_test(a_table_takes_one_page_and_repeats_nothing_whole),
        cmocka_unit_test(equal_inputs_have_no_largest_change),
        cmocka_unit_test(large_weights_have_three_digits_in_every_column),
        cmocka_unit_test(the_path_counts_recursion),
        cmocka_unit_test(a_column_is_too_small),
        cmocka_unit_test(no_chart_is_drawn_twice_and_no_page_is_half_empty),
        cmocka_unit_test(advice_on_recording_is_on_the_last_page_only),
        cmocka_unit_test(a_recursive_function_has_its_whole_share_in_the_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
