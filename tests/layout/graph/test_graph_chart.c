#include "analysis/selection/selection.h"
#include "tests/recording.h"
#include "tests/scenes.h"

#define SERVER "main;serve;parse 60\nmain;serve;reply;send 25\nmain;log;send 14\nmain;rare 1\n"

static char *text_of(const char *folded, const char *size_name, ChartOptions options)
{
    g_autoptr(Profile) profile = read_text(folded);
    g_autoptr(Scene) scene = layout_simply(&graph_chart, profile, size_name, options);
    return scene_text(scene);
}

static void boxes_have_tooltips_and_joins_have_figures(void **state)
{
    g_autoptr(Profile) profile = read_text("main;f;g;f;g;leaf 50\nmain;f 30\nmain;g 20\n");
    g_autoptr(Scene) scene = layout_simply(&graph_chart, profile, "screen", (ChartOptions){0});
    assert_string_equal(tooltip_of(scene, "f")->title, "f (80 samples, 80.00%)");
    assert_non_null(find_text(scene, "self 20.0% of 70.0%"));
    g_autofree char *text = scene_text(scene);
    assert_contains(text, "% 20.0% ");
    assert_null(find_text(scene, "Left out"));
}

static Color fill_of(const Scene *scene, const char *name)
{
    const Drawing *page = scene->pages->pdata[0];
    ItemId id = tooltip_of(scene, name)->label;
    while (drawing_item(page, id)->kind != ITEM_RECT ||
           fmin(drawing_item(page, id)->rect.width, drawing_item(page, id)->rect.height) < 2)
        id--;
    return drawing_item(page, id)->color;
}

static void shade_follows_self(void **state)
{
    static const char *const by_self[] = {"main", "rare", "send", "parse"};
    g_autoptr(Profile) profile = read_text(SERVER);
    for (const Theme *const *theme = THEMES; *theme; theme++) {
        const Style style = fixed_style("screen", *theme);
        g_autoptr(Scene) scene = layout_checked(
            (Figure){&style, &graph_chart, .input = {(const Profile *[]){profile}, 1, NULL}});
        for (size_t i = 1; i < G_N_ELEMENTS(by_self); i++)
            assert_true(color_contrast(fill_of(scene, by_self[i]), scene->background) >
                        color_contrast(fill_of(scene, by_self[i - 1]), scene->background));
    }
}

static void the_note_says_what_was_left_out(void **state)
{
    g_autofree char *small = text_of(SERVER, "screen", (ChartOptions){.min_share = 2});
    assert_contains(small, "Left out: 1 of 7 functions (self 1.0%).");
    g_autofree char *top = text_of(SERVER, "screen", (ChartOptions){.top = 3});
    assert_contains(top, "Left out: 4 of 7 functions (self 1.0%).");
    assert_contains(top, "Dotted");
    g_autofree char *all = text_of(SERVER, "screen", (ChartOptions){.min_share = 101});
    assert_contains(all, "Left out: 6 of 7 functions (self 100%).");
}

static void a_flat_profile_is_more_than_its_root(void **state)
{
    g_autoptr(GString) folded = g_string_new("main;hottest 2\n");
    for (int i = 0; i < 1000; i++)
        g_string_append_printf(folded, "main;f%d 1\n", i);
    g_autofree char *text = text_of(folded->str, "screen", (ChartOptions){0});
    assert_contains(text, "hottest");
}

static void a_deep_stack_keeps_its_ends(void **state)
{
    g_autoptr(GString) folded = g_string_new("start");
    for (int i = 0; i < 20000; i++)
        g_string_append_printf(folded, ";f%d", i);
    g_autofree char *text =
        text_of(g_string_append(folded, ";work 1\n")->str, "column", (ChartOptions){0});
    assert_contains(text, "start");
    assert_contains(text, "work");
}

static void a_highlight_is_never_pruned(void **state)
{
    g_autofree char *stacks = random_folded(3, 200);
    g_autofree char *folded = g_strconcat(stacks, "f2;f3;needle 0.001\n", NULL);
    g_autoptr(Profile) profile = read_text(folded);
    g_autoptr(GArray) highlight = patterns_new();
    assert_true(patterns_add(highlight, "needle", NULL));
    g_autoptr(Scene) scene =
        layout_simply(&graph_chart, profile, "column", (ChartOptions){highlight, .min_share = 5});
    assert_int_equal(fill_of(scene, "needle"), THEMES[0]->highlight);

    assert_true(patterns_add(highlight, ".", NULL));
    g_autofree char *text = text_of(folded, "column", (ChartOptions){.highlight = highlight});
    assert_contains(text, "There is no room for");
}

static char *comparison_text(bool normalize)
{
    g_autoptr(Profile) before = read_text("main;fault;zero 20\nmain;send 32\nmain;idle 148\n");
    g_autoptr(Profile) after = read_text("main;fault;zero 80\nmain;idle 148\nmain;fresh 22\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, normalize);
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Scene) scene = layout_checked(
        (Figure){&style, &graph_chart, .input = {&comparison->after, 1, comparison}});
    return scene_text(scene);
}

static void a_comparison_gives_the_change_with_callees(void **state)
{
    g_autofree char *text = comparison_text(false);
    assert_contains(text, "32.0% · +30.0% fault");
    assert_contains(text, "8.8% · new +11.0% fresh");
    assert_contains(text, "main › send");
    g_autofree char *shares = comparison_text(true);
    assert_contains(shares, "32.0% · +22.0 fault");
    assert_contains(shares, "59.2% · −14.8 idle");
}

static void the_cause_is_shown_and_noise_is_grey(void **state)
{
    g_autoptr(Profile) before =
        read_text("main;serve;hash 100\nmain;a 3000\nmain;b 3000\nmain;c 3000\n");
    g_autoptr(Profile) after =
        read_text("main;serve;hash 900\nmain;a 3040\nmain;b 2970\nmain;c 3000\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    const Style style = fixed_style("screen", THEMES[0]);
    const Figure figure = {&style, &graph_chart, .input = {&comparison->after, 1, comparison},
                           .options = {.top = 4}};
    g_autoptr(Scene) scene = layout_checked(figure);
    assert_non_null(tooltip_of(scene, "hash"));
    assert_non_null(tooltip_of(scene, "serve"));
    g_autofree char *text = scene_text(scene);
    assert_contains(text, "the framed one is the cause");
    assert_near(color_contrast(fill_of(scene, "a"), style.theme->same), 1, 0);
    assert_true(color_contrast(fill_of(scene, "serve"), style.theme->same) > 1.5);
}

static void a_long_name_is_wrapped_not_cut(void **state)
{
#define LONG_NAME "recompute_every_balance_of_every_account_in_the_ledger_after_the_nightly_import"
    g_autofree char *text = text_of("main;" LONG_NAME " 5\n", "column", (ChartOptions){0});
    assert_contains(text, LONG_NAME);
}

static void a_profile_with_no_calls_is_sent_to_bars(void **state)
{
    g_autoptr(Profile) profile = read_text("a 1\nb 2\n");
    g_autoptr(GError) error = NULL;
    assert_false(graph_chart.check(&(ChartInput){(const Profile *[]){profile}, 1, NULL},
                                   &(ChartOptions){0}, &error));
    assert_contains(error->message, "input: has no calls");
    assert_contains(error->message, "`bars`");
}

static void names_that_differ_deep_inside_get_different_labels(void **state)
{
    g_autoptr(GString) folded = g_string_new(NULL);
    g_autofree char *padding = g_strnfill(60, 'x');
    for (int i = 0; i < 16; i++)
        g_string_append_printf(folded, "main;%s%d%s%d%s 1\n", padding, i % 4, padding, i / 4,
                               padding);
    g_autofree char *text = text_of(folded->str, "screen", (ChartOptions){.top = 17});
    assert_null(strstr(text, "Left out"));
}

/* By turns alone, reversed, in panels and against a baseline. */
static void lay_out_random(const Style *style, uint32_t seed)
{
    g_autofree char *first_text = random_folded(seed, 60);
    g_autofree char *second_text = random_folded(seed + 13, 90);
    g_autoptr(Profile) first = read_text(first_text);
    g_autoptr(Profile) second = read_text(second_text);
    assert_true(selection_apply(&(Selection){.reverse = seed % 4 == 1}, first, NULL));
    g_autoptr(Comparison) comparison = compare_profiles(second, first, false);
    const Profile *profiles[] = {first, second};
    const ChartInput input = {profiles, seed % 4 == 2 ? 2 : 1, seed % 4 == 3 ? comparison : NULL};
    g_autoptr(Scene) scene =
        layout_checked((Figure){style, &graph_chart, input, .has_pages = true});
    assert_int_equal(scene->pages->len, 1);
    assert_true(scene->height <= style->size.height);
}

static void every_size_and_theme_is_sound(void **state)
{
    uint32_t seed = 0;
    for (const Size *size = SIZES; size->name; size++) {
        for (const Theme *const *theme = THEMES; *theme; theme++) {
            const Style style = fixed_style(size->name, *theme);
            lay_out_random(&style, seed++);
        }
    }
}

static void four_rows_are_enough(void **state)
{
    g_autofree char *folded = random_folded(7, 50);
    g_autoptr(Profile) profile = read_text(folded);
    Style style = fixed_style("column", THEMES[0]);
    style.size.width = 18 * style.font_size;
    style.size.height = 4 * style.row;
    g_autoptr(Scene) scene = layout_checked((Figure){
        &style, &graph_chart, {(const Profile *[]){profile}, 1, NULL}, .caption.is_bare = true});
    assert_non_null(find_text(scene, "%"));
}

static void a_stray_sample_leaves_a_command_grey(void **state)
{
    g_autoptr(Profile) profile =
        stacks_of("in", NULL, "!a;f;k 400\n!b;g 400\n!b 1\n!c;h 9\n!c 300\n");
    g_autoptr(Scene) scene = layout_simply(&graph_chart, profile, "screen", (ChartOptions){0});
    assert_int_equal(fill_of(scene, "b"), fill_of(scene, "a"));
    assert_int_not_equal(fill_of(scene, "c"), fill_of(scene, "a"));
}

static void numbered_threads_and_addresses_are_joined(void **state)
{
    g_autoptr(Profile) profile = read_text("worker-1;0x7f0000001000;0x7f0000002000;submit 30\n"
                                           "worker-2;0x7f0000003000;submit 30\n"
                                           "worker-2;0x7f0000003000;0x7f0000001000 15\n"
                                           "step1;other 25\n");
    g_autoptr(Scene) scene = layout_simply(&graph_chart, profile, "wiki", (ChartOptions){0});
    assert_contains(tooltip_of(scene, "2 worker threads")->title, "75.00%");
    assert_non_null(find_text(scene, "self 15.0% of 75.0%"));
    assert_null(find_text(scene, "0x"));
}

static void a_wait_is_no_function(void **state)
{
    g_autoptr(Profile) profile =
        read_text("run;retry;back_off;usleep;do_syscall_64;do_nanosleep;[asleep] 60\n"
                  "run;score 40\n");
    g_autoptr(Scene) scene = layout_simply(&graph_chart, profile, "wiki", (ChartOptions){.top = 4});
    assert_int_equal(fill_of(scene, NAME_ASLEEP), theme_kind_paint(THEMES[0], KIND_ASLEEP).fill);
    assert_non_null(find_text(scene, "back_off"));
    assert_null(find_text(scene, "self 60.0%"));
    assert_non_null(find_text(scene, "4 of 7 functions"));
}

static void the_entry_of_system_calls_joins_no_paths(void **state)
{
    g_autofree char *text = text_of("main;load;do_syscall_64;vfs_read 50\n"
                                    "main;save;do_syscall_64;vfs_write 50\n",
                                    "wiki", (ChartOptions){0});
    assert_contains(text, "vfs_write");
    assert_null(strstr(text, "do_syscall_64"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_have_tooltips_and_joins_have_figures),
        cmocka_unit_test(shade_follows_self),
        cmocka_unit_test(the_note_says_what_was_left_out),
        cmocka_unit_test(a_flat_profile_is_more_than_its_root),
        cmocka_unit_test(a_deep_stack_keeps_its_ends),
        cmocka_unit_test(a_highlight_is_never_pruned),
        cmocka_unit_test(a_comparison_gives_the_change_with_callees),
        cmocka_unit_test(the_cause_is_shown_and_noise_is_grey),
        cmocka_unit_test(a_long_name_is_wrapped_not_cut),
        cmocka_unit_test(a_profile_with_no_calls_is_sent_to_bars),
        cmocka_unit_test(names_that_differ_deep_inside_get_different_labels),
        cmocka_unit_test(every_size_and_theme_is_sound),
        cmocka_unit_test(four_rows_are_enough),
        cmocka_unit_test(a_stray_sample_leaves_a_command_grey),
        cmocka_unit_test(numbered_threads_and_addresses_are_joined),
        cmocka_unit_test(a_wait_is_no_function),
        cmocka_unit_test(the_entry_of_system_calls_joins_no_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
