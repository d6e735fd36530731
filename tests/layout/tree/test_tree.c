/* The call tree as it is drawn. */
#include "layout/common/panels.h"
#include "tests/recording.h"
#include "tests/scenes.h"

static const char SHOP[] = "main;load;parse 500\nmain;load 100\nmain;send 380\n"
                           "main;log 12\nmain;tick 8\n";

static void assert_says(const Scene *scene, const char *part)
{
    g_autofree char *text = scene_text(scene);
    assert_contains(text, part);
}

static GArray *pattern_of(const char *source)
{
    GArray *patterns = patterns_new();
    assert_true(patterns_add(patterns, source, NULL));
    return patterns;
}

/* The summed width of the bars of one colour on the row of that name. */
static double bar_width(const Scene *scene, const char *name, Color color)
{
    const Box row = tooltip_of(scene, name)->box;
    const Drawing *page = scene->pages->pdata[0];
    double width = 0;
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind == ITEM_RECT && item->color == color && item->rect.y >= row.y &&
            item->rect.y < row.y + row.height)
            width += item->rect.width;
    }
    return width;
}

static void a_row_has_weight_total_self_and_name(void **state)
{
    g_autoptr(Profile) profile = read_text(SHOP);
    g_autoptr(Scene) scene = layout_simply(&tree_chart, profile, "wiki", (ChartOptions){0});
    assert_says(scene,
                "samples total self 0% 50% 100% call path 1,000 100% · main 600 60.0% 10.0% load "
                "500 50.0% 50.0% parse 380 38.0% 38.0% send");
    assert_string_equal(tooltip_of(scene, "load")->title, "load (600 samples, 60.00%)");
    assert_true(find_text(scene, "parse")->origin.x > find_text(scene, "load")->origin.x);
    assert_near(find_text(scene, "send")->origin.x, find_text(scene, "load")->origin.x, 1e-9);
    assert_null(find_text(scene, "summed"));
}

static void bars_follow_the_weights(void **state)
{
    const Theme *theme = THEMES[0];
    g_autoptr(Profile) profile = read_text(SHOP);
    g_autoptr(Scene) scene = layout_simply(&tree_chart, profile, "wiki", (ChartOptions){0});
    const double whole = bar_width(scene, "main", theme->total);
    assert_near(bar_width(scene, "load", theme->total), 0.6 * whole, 1e-6);
    assert_near(bar_width(scene, "load", theme->self), 0.1 * whole, 1e-6);
    g_autoptr(Scene) scaled =
        layout_simply(&tree_chart, profile, "wiki", (ChartOptions){.axis_max = 4000});
    assert_near(bar_width(scaled, "main", theme->total), whole / 4, 1e-6);
    assert_says(scaled, "1,000 100% · main");
}

static void small_callees_are_summed_and_the_figure_says_so(void **state)
{
    g_autoptr(Profile) profile = read_text(SHOP);
    g_autoptr(Scene) scene =
        layout_simply(&tree_chart, profile, "wiki", (ChartOptions){.min_share = 38});
    assert_says(scene, "main + 2 smaller, 2.0%");
    assert_says(scene, "38.0% send");
    assert_says(scene, "Calls under 38% are summed");
}

static void a_highlight_stands_out_whatever_its_share(void **state)
{
    g_autoptr(Profile) profile = read_text(SHOP);
    g_autoptr(GArray) highlight = pattern_of("tick");
    g_autoptr(Scene) scene =
        layout_simply(&tree_chart, profile, "column", (ChartOptions){highlight, .min_share = 10});
    assert_int_equal(find_text(scene, "tick")->face, FACE_BOLD);
    assert_int_equal(find_text(scene, "parse")->face, FACE_REGULAR);
}

static void a_shared_row_names_its_frames_and_has_the_figures_of_the_last(void **state)
{
    g_autoptr(Profile) profile = read_text("m;a;b;c;d 95\nm;a 5\n");
    g_autoptr(Scene) scene =
        layout_simply(&tree_chart, profile, "wiki", (ChartOptions){.compacting = COMPACT_ALWAYS});
    assert_says(scene, "95 95.0% 95.0% a › b › c › d ");
    assert_string_equal(tooltip_of(scene, "a")->title, "a (100 samples, 100.00%)");
    assert_string_equal(tooltip_of(scene, "d")->title, "d (95 samples, 95.00%)");
}

static Scene *layout_comparison(ChartOptions options)
{
    g_autoptr(Profile) before =
        read_text("main;fault 1000\nmain;send 1000\nmain;idle 4000\nmain;wait 4000\n");
    g_autoptr(Profile) read =
        read_text("main;fault 1000\nmain;fault;copy 2000\nmain;idle 4030\nmain;wait 4000\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, read, options.normalize);
    const Profile *after = read;
    const Style style = fixed_style("screen", THEMES[0]);
    return layout_checked(
        (Figure){&style, &tree_chart, {&after, 1, comparison}, .options = options});
}

static void a_comparison_calls_out_the_cause_and_leaves_noise_grey(void **state)
{
    const Theme *theme = THEMES[0];
    g_autoptr(Scene) scene = layout_comparison((ChartOptions){0});
    assert_says(scene, "+0.3% idle");
    assert_says(scene, "+20.0% copy new, cause");
    assert_near(bar_width(scene, "idle", theme->grew), 0, 0);
    assert_near(bar_width(scene, "main", theme->grew) / bar_width(scene, "copy", theme->grew),
                0.515, 1e-6);
    g_autoptr(Scene) normalized = layout_comparison((ChartOptions){.normalize = true});
    assert_says(normalized, "100% · · main");
    assert_says(normalized, "+18.1 copy");
}

static void a_cause_keeps_its_row_whatever_its_share(void **state)
{
    g_autoptr(Scene) scene =
        layout_comparison((ChartOptions){.min_share = 35, .compacting = COMPACT_ALWAYS});
    assert_says(scene, "fault 2,000 18.1% 18.1% +20.0% copy new, cause");
}

static void a_long_name_wraps_and_takes_its_height_from_the_rows(void **state)
{
    g_autoptr(GString) folded = g_string_new(NULL);
    for (int i = 0; i < 40; i++)
        g_string_append_printf(
            folded, "main;job_%d_whose_name_is_longer_than_a_line_of_a_column_is %d\n", i, 99 - i);
    g_autoptr(Profile) profile = read_text(folded->str);
    g_autoptr(Scene) scene = layout_simply(&tree_chart, profile, "column", (ChartOptions){0});
    assert_says(scene, "job_5_whose_name_is_longer_than_a_line_of_a_column_is");
    assert_null(find_text(scene, "…"));
}

static void a_reversed_tree_has_callers_and_no_self(void **state)
{
    g_autoptr(Profile) profile = read_text("parse;load;main 9\nsend;main 1\n");
    profile->is_reversed = true;
    g_autoptr(Scene) scene =
        layout_simply(&tree_chart, profile, "wiki", (ChartOptions){.compacting = COMPACT_ALWAYS});
    assert_says(scene, "9 90.0% parse 9 90.0% load ‹ main");
    assert_null(find_text(scene, "self"));
}

static void waits_are_counted_up_the_tree(void **state)
{
    g_autoptr(Profile) profile = read_text("# unit: us\nsys;lock 3000\nsys;read 1000\n");
    const WaitSite sites[] = {{2, 7, 3000, 900}, {3, 4, 1000, 400}};
    g_array_append_vals(profile->waits, sites, G_N_ELEMENTS(sites));
    g_autoptr(Scene) scene = layout_simply(&tree_chart, profile, "wiki", (ChartOptions){0});
    assert_says(scene, "11 4 ms 100% · sys 7 3 ms 75.0% 75.0% lock");
}

static void a_long_tree_goes_on_under_its_header_and_path(void **state)
{
    g_autoptr(GString) folded = g_string_new(NULL);
    for (int i = 0; i < 150; i++)
        g_string_append_printf(folded, "main;serve;job_%03d 1\n", i);
    g_autoptr(Profile) profile = read_text(folded->str);
    g_autoptr(Scene) scene = layout_simply(&tree_chart, profile, "a4", (ChartOptions){0});
    assert_int_equal(scene->pages->len, 3);
    assert_says(scene,
                "total self 0% 50% 100% call path continued main › serve › 1 0.7% 0.7% job_");
    for (int i = 0; i < 150; i++) {
        g_autofree char *name = g_strdup_printf("job_%03d", i);
        assert_non_null(find_text(scene, name));
    }
}

static void chains_do_not_ask_for_more_pages(void **state)
{
    g_autoptr(GString) folded = g_string_new(NULL);
    for (int i = 0; i < 30; i++)
        g_string_append_printf(folded, "main;job_%d;a;b;c;d;e;f;g;end 1\n", i);
    g_autoptr(Profile) profile = read_text(folded->str);
    g_autoptr(Scene) scene = layout_simply(&tree_chart, profile, "a4", (ChartOptions){0});
    assert_int_equal(scene->pages->len, 1);
    assert_says(scene, "job_29");
    g_autoptr(Scene) unfolded = layout_simply(
        &tree_chart, profile, "a4", (ChartOptions){.compacting = COMPACT_NEVER, .min_share = 1});
    assert_int_equal(unfolded->pages->len, 5);
}

static void assert_fits(const Plot *plot, const ChartRequest *request)
{
    g_autoptr(Scene) scene = scene_new("", request->width, 1000, request->style->theme->background);
    assert_true(plot->parts->len == 1 || request->continued_height > 0);
    for (guint i = 0; i < plot->parts->len; i++) {
        const Drawing *part = plot->parts->pdata[i];
        assert_true(part->height <= (i == 0 ? request->height : request->continued_height) + 0.01);
        drawing_place(scene_add_page(scene), part, (Point){0, 0});
    }
    assert_sound_scene(scene, request->style->font_size);
}

static ChartOptions random_options(GRand *random, const GArray *highlight)
{
    return (ChartOptions){
        g_rand_boolean(random) ? highlight : NULL, (ColorBy)g_rand_int_range(random, 0, 4),
        (SiblingOrder)g_rand_int_range(random, 0, 2), (Compacting)g_rand_int_range(random, 0, 3),
        .min_share = g_rand_boolean(random) ? 0 : 2};
}

static void any_tree_is_sound_in_any_room(void **state)
{
    static const char *const sizes[] = {"screen", "wiki", "column", "page", "slide", "a4"};
    g_autoptr(GArray) highlight = pattern_of("_1\\d");
    for (uint32_t seed = 0; seed < 240; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *old = random_folded(seed + 13, 30);
        g_autofree char *folded = random_folded(seed, 1 + (int)seed % 90);
        g_autoptr(Profile) before = read_text(old);
        g_autoptr(Profile) read = read_text(folded);
        const Profile *profile = read;
        g_autoptr(Comparison) comparison = compare_profiles(before, read, seed % 2);
        const Style style = fixed_style(sizes[seed % 6], THEMES[seed / 6 % 3]);
        const ChartRequest request = {
            &style,
            {&profile, 1, seed % 5 == 0 ? comparison : NULL},
            random_options(random, highlight),
            .width = style.font_size * (18 + 80 * pow(g_rand_double(random), 3)),
            .height = style.row * (4 + 30 * pow(g_rand_double(random), 3)),
            .continued_height = seed % 7 == 0 ? 20 * style.row : 0,
            .fills = g_rand_boolean(random)};
        g_autoptr(Plot) plot = panels_draw(&tree_chart, request);
        assert_fits(plot, &request);
    }
}

static void numbered_threads_and_addresses_are_joined(void **state)
{
    g_autoptr(Profile) profile = read_text("worker-1;0x7f0000001000;0x7f0000002000;submit 30\n"
                                           "worker-2;0x7f0000003000;submit 30\n"
                                           "worker-2;0x7f0000003000;0x7f0000001000 15\n"
                                           "step1;other 25\n");
    g_autoptr(Scene) scene = layout_simply(&tree_chart, profile, "wiki", (ChartOptions){0});
    assert_says(scene,
                "75 75.0% · 2 worker threads 75 75.0% 15.0% [unknown] 60 60.0% 60.0% submit");
    assert_null(find_text(scene, "0x"));
    g_autoptr(Scene) apart =
        layout_simply(&tree_chart, profile, "wiki", (ChartOptions){.compacting = COMPACT_NEVER});
    assert_says(apart, "45 45.0% · worker-2 45 45.0% · 0x7f0000003000");
    g_autoptr(GArray) highlight = pattern_of("worker-1");
    g_autoptr(Scene) marked =
        layout_simply(&tree_chart, profile, "wiki", (ChartOptions){.highlight = highlight});
    assert_says(marked, "30 30.0% · worker-1");
}

static void a_wait_has_no_self_and_its_call_keeps_a_row(void **state)
{
    g_autoptr(Profile) profile =
        read_text("run;retry;back_off;usleep;do_syscall_64;do_nanosleep;[asleep] 60\n"
                  "run;score 40\n");
    g_autoptr(Scene) scene =
        layout_simply(&tree_chart, profile, "wiki", (ChartOptions){.compacting = COMPACT_ALWAYS});
    assert_says(scene, "60.0% · retry › back_off 60 60.0% · usleep");
    assert_int_equal(find_text(scene, "back_off")->face, FACE_BOLD);
    assert_true(bar_width(scene, NAME_ASLEEP, theme_kind_paint(THEMES[0], KIND_ASLEEP).fill) > 0);
    assert_says(scene, "self callees asleep");
}

static void bare_panels_keep_the_legend_of_their_categories(void **state)
{
    g_autoptr(Profile) first = stacks_of("a", NULL, "main;parse 7\nmain;send 3\n");
    g_autoptr(Profile) second = stacks_of("b", first, "main;parse 4\nmain;send 5\n");
    const Style style = fixed_style("page", THEMES[0]);
    g_autoptr(Plot) plot =
        panels_draw(&tree_chart, (ChartRequest){&style,
                                                {(const Profile *[]){first, second}, 2, NULL},
                                                {.color_by = COLOR_BY_CATEGORY},
                                                .width = 500,
                                                .height = 300});
    assert_true(plot->needs_legend);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_has_weight_total_self_and_name),
        cmocka_unit_test(bars_follow_the_weights),
        cmocka_unit_test(small_callees_are_summed_and_the_figure_says_so),
        cmocka_unit_test(a_highlight_stands_out_whatever_its_share),
        cmocka_unit_test(a_shared_row_names_its_frames_and_has_the_figures_of_the_last),
        cmocka_unit_test(a_comparison_calls_out_the_cause_and_leaves_noise_grey),
        cmocka_unit_test(a_cause_keeps_its_row_whatever_its_share),
        cmocka_unit_test(a_long_name_wraps_and_takes_its_height_from_the_rows),
        cmocka_unit_test(a_reversed_tree_has_callers_and_no_self),
        cmocka_unit_test(waits_are_counted_up_the_tree),
        cmocka_unit_test(a_long_tree_goes_on_under_its_header_and_path),
        cmocka_unit_test(chains_do_not_ask_for_more_pages),
        cmocka_unit_test(any_tree_is_sound_in_any_room),
        cmocka_unit_test(numbered_threads_and_addresses_are_joined),
        cmocka_unit_test(a_wait_has_no_self_and_its_call_keeps_a_row),
        cmocka_unit_test(bare_panels_keep_the_legend_of_their_categories),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
