#include "tests/recording.h"
#include "tests/scenes.h"

static GPtrArray *inputs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
}

static Profile *add_input(GPtrArray *inputs, const char *name, const char *lines)
{
    g_ptr_array_add(inputs, stacks_of(name, inputs->len ? inputs->pdata[0] : NULL, lines));
    return inputs->pdata[inputs->len - 1];
}

static Scene *breakdown_of(const GPtrArray *inputs, const char *size, const Theme *theme,
                           ChartOptions options)
{
    const Style style = fixed_style(size, theme);
    return layout_checked((Figure){&style,
                                   &breakdown_chart,
                                   {(const Profile *const *)inputs->pdata, inputs->len, NULL},
                                   .options = options});
}

static void assert_says(const Scene *scene, const char *words)
{
    g_autofree char *text = scene_text(scene);
    assert_contains(text, words);
}

static void bars_keep_their_order_and_one_scale(void **state)
{
    g_autoptr(GPtrArray) inputs = inputs_new();
    add_input(inputs, "small", "main;parse 0.2\nmain;send 0.3\n");
    add_input(inputs, "large", "main;parse 0.8\nmain;send 0.4\n");
    g_autoptr(Scene) scene = breakdown_of(inputs, "page", THEMES[0], (ChartOptions){0});
    assert_says(scene, "small 200 300 500 ms large 800 400 1,200 ms");
    assert_near(tooltip_of(scene, "large: parse")->box.width /
                    tooltip_of(scene, "small: parse")->box.width,
                4, 0.05);

    g_autoptr(Scene) shares =
        breakdown_of(inputs, "page", THEMES[0], (ChartOptions){.normalize = true});
    assert_says(shares, "small 40% 60% 500 ms large 67% 33% 1,200 ms");
}

static void the_interval_is_that_of_the_selected_part(void **state)
{
    g_autoptr(GPtrArray) inputs = inputs_new();
    Profile *profile = add_input(inputs, "runs", "f 0.5\n");
    profile->total = 9;
    for (int i = -1; i <= 1; i++) {
        const RunWeights run = {g_array_new(false, false, sizeof(StackWeight)), 9, 0, 0};
        g_array_append_vals(run.stacks, &(StackWeight){1, 0.5 + 0.04 * i}, 1);
        g_array_append_val(profile->runs, run);
    }
    g_autoptr(Scene) scene = breakdown_of(inputs, "page", THEMES[0], (ChartOptions){0});
    assert_says(scene, "500 ± 99 ms");
}

/* The rectangle of that colour which starts within `bar` and reaches past its end, or NULL. */
static const Box *rule_across_end(const Scene *scene, Box bar, Color color)
{
    const Drawing *page = scene->pages->pdata[0];
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind == ITEM_RECT && item->color == color && boxes_overlap(item->rect, bar) &&
            item->rect.x + item->rect.width > bar.x + bar.width + 1)
            return &item->rect;
    }
    return NULL;
}

static void a_whisker_is_centred_on_its_bar_and_clear_of_its_figure(void **state)
{
    g_autoptr(GPtrArray) inputs = inputs_new();
    Profile *profile = add_input(inputs, "runs", "f 0.5\n");
    for (int i = -1; i <= 1; i++) {
        const RunWeights run = {g_array_new(false, false, sizeof(StackWeight)), 0.5 + 0.1 * i, 0,
                                0};
        g_array_append_vals(run.stacks, &(StackWeight){1, run.total}, 1);
        g_array_append_val(profile->runs, run);
    }
    g_autoptr(Scene) scene = breakdown_of(inputs, "page", THEMES[0], (ChartOptions){0});
    const Box bar = tooltip_of(scene, "runs: f")->box;
    const Box *whisker = rule_across_end(scene, bar, THEMES[0]->ink);
    assert_non_null(whisker);
    assert_near(whisker->y + whisker->height / 2, bar.y + bar.height / 2, 0.01);
    assert_near(whisker->x + whisker->width / 2, bar.x + bar.width, 1);
    assert_false(boxes_overlap(*whisker, text_box(find_text(scene, "500"))));
}

static bool has_fill(const Scene *scene, Color color)
{
    const Drawing *page = scene->pages->pdata[0];
    bool has_it = false;
    for (ItemId id = 0; id < page->items->len; id++)
        has_it |= drawing_item(page, id)->color == color;
    return has_it;
}

static void parts_take_their_given_colours_and_waits_their_own(void **state)
{
    g_autoptr(GArray) colors = g_array_new(false, false, sizeof(NamedColor));
    g_array_append_vals(colors, &(NamedColor){"parse", 0x112233}, 1);
    g_autoptr(GPtrArray) inputs = inputs_new();
    add_input(inputs, "in", "!app;main;parse 2\n!app;[asleep] 3\n");
    g_autoptr(Scene) scene =
        breakdown_of(inputs, "page", THEMES[0], (ChartOptions){.colors = colors});
    assert_true(has_fill(scene, 0x112233));
    assert_true(has_fill(scene, theme_kind_paint(THEMES[0], KIND_ASLEEP).fill));
    g_autoptr(Profile) table = read_text("name,parse (ms),plan (ms)\nq1,1,2\nq2,1,3\n");
    g_autoptr(Scene) columns =
        layout_simply(&breakdown_chart, table, "page", (ChartOptions){.colors = colors});
    assert_true(has_fill(columns, 0x112233));
}

static void readings_are_never_stacked(void **state)
{
    g_autoptr(Profile) profile =
        read_text("config,reads (MB/s),writes (MB/s)\na,300,50\nb,200,70\n");
    g_autoptr(GError) error = NULL;
    assert_false(breakdown_chart.check(&(ChartInput){(const Profile *[]){profile}, 1, NULL},
                                       &(ChartOptions){0}, &error));
    assert_contains(error->message, "are readings, so they do not stack");
}

static void columns_of_one_unit_stack(void **state)
{
    g_autoptr(Profile) profile = read_text("config,parse (ms),send (s),calls,total (ms)\n"
                                           "tcp,300,0.5,77,800\nunix,300,0.2,77,500\n");
    table_metric(profile->table, 0)->unit = UNIT_MILLISECONDS;
    table_metric(profile->table, 1)->unit = UNIT_SECONDS;
    g_autoptr(Scene) scene = layout_simply(&breakdown_chart, profile, "page", (ChartOptions){0});
    assert_says(scene, "tcp 300 500 800 ms unix 300 200 500 ms");
}

static void a_history_marks_its_largest_step(void **state)
{
    g_autoptr(GPtrArray) inputs = inputs_new();
    for (int i = 0; i < 60; i++)
        add_input(inputs, number_printf("c%02d", i).text,
                  i < 41 ? "m;parse 100\nm;send 50\n" : "m;parse 100\nm;send 80\n");
    g_autoptr(Scene) scene = breakdown_of(inputs, "column", THEMES[0], (ChartOptions){0});
    assert_says(scene, "largest step, c41: +20.0%, mostly send c00 c59 c41");
}

static void any_number_of_inputs_fits_any_size(void **state)
{
    static const char *const sizes[] = {"column", "page", "slide", "screen"};
    for (uint32_t seed = 0; seed < 48; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) inputs = inputs_new();
        const double scale = pow(10, g_rand_int_range(random, -9, 9));
        for (int i = 0; i < 1 + (int)(seed * seed * seed % 397) / (seed % 2 ? 1 : 25); i++) {
            g_autoptr(GString) lines = g_string_new(NULL);
            for (uint32_t part = 0; part <= seed % 11; part++)
                g_string_append_printf(lines, "main;a_function_with_a_long_name_%u %g\n", part,
                                       scale * g_rand_double(random));
            add_input(
                inputs,
                number_printf(seed % 3 ? "%d" : "a configuration of some length, number %d", i)
                    .text,
                lines->str);
        }
        g_autoptr(Scene) scene = breakdown_of(inputs, sizes[seed / 2 % 4], THEMES[seed % 3],
                                              (ChartOptions){.normalize = seed % 5 == 0});
        assert_int_equal(scene->pages->len, 1);
    }
}

static void figures_share_their_decimals(void **state)
{
    g_autoptr(GPtrArray) inputs = inputs_new();
    add_input(inputs, "in", "main;parse 7\nmain;send 4.5\n");
    g_autoptr(Scene) scene = breakdown_of(inputs, "page", THEMES[0], (ChartOptions){0});
    assert_says(scene, "7.0 4.5 11.5 s");
}

static void the_heaviest_columns_are_named(void **state)
{
    g_autoptr(Profile) profile =
        read_text("name,parse (ms),plan (ms),run (ms)\nq1,1,2,90\nq2,1,3,80\n");
    g_autoptr(Scene) top =
        layout_simply(&breakdown_chart, profile, "page", (ChartOptions){.top = 2});
    assert_says(top, "plan run other");
    assert_null(find_text(top, "parse"));
    g_autoptr(Scene) large =
        layout_simply(&breakdown_chart, profile, "page", (ChartOptions){.min_share = 10});
    assert_says(large, "run other");
    assert_null(find_text(large, "plan"));
}

static void an_axis_that_was_asked_too_short_is_noted(void **state)
{
    g_autoptr(GPtrArray) inputs = inputs_new();
    add_input(inputs, "in", "main;parse 7\nmain;send 4\n");
    g_autoptr(Scene) over = breakdown_of(inputs, "page", THEMES[0], (ChartOptions){.axis_max = 5});
    assert_says(over, "The axis is longer than was asked");
    g_autoptr(Scene) within =
        breakdown_of(inputs, "page", THEMES[0],
                     (ChartOptions){.axis_max = tree_total(((Profile *)inputs->pdata[0])->tree)});
    assert_null(find_text(within, "longer"));
}

static void only_a_unit_is_taken_from_the_name_of_a_column(void **state)
{
    g_autoptr(Profile) profile =
        read_text("name,read_ms (cold),read_ms (warm),send (ms)\nq1,30,50,9\nq2,20,2,9\n");
    g_autoptr(Scene) scene = layout_simply(&breakdown_chart, profile, "page", (ChartOptions){0});
    assert_says(scene, "read_ms (cold) read_ms (warm) send q1");
}

static void the_axis_is_asked_for_in_the_unit_of_the_chosen_column(void **state)
{
    g_autoptr(Profile) profile = read_text_with(
        "name,parse (ms),send (s)\nq1,300,0.5\nq2,200,0.2\n", (ReadOptions){.metric = "send (s)"});
    g_autoptr(Scene) scene =
        layout_simply(&breakdown_chart, profile, "page", (ChartOptions){.axis_max = 2});
    assert_says(scene, "1.5 s 1.75 s 2 s");
    assert_null(find_text(scene, "longer"));
}

static void a_total_of_percentages_has_its_sign(void **state)
{
    g_autoptr(Profile) profile = read_text("name,user (%),sys (%)\nq1,30,50\nq2,20,12\n");
    g_autoptr(Scene) scene = layout_simply(&breakdown_chart, profile, "page", (ChartOptions){0});
    assert_says(scene, "user sys q1 30 50 80% q2 20 12 32%");
}

static void a_step_is_no_summary_for_a_word_in_its_name(void **state)
{
    g_autoptr(Profile) profile = read_text(
        "system,parse_ms,parse_sum_ms,all_reduce_ms,max_pool_ms,wait_ms,sum_ms,total time (ms)\n"
        "a,10,70,20,50,-1,30,30\nb,20,80,20,50,5,45,45\n");
    g_autoptr(Scene) scene = layout_simply(&breakdown_chart, profile, "page", (ChartOptions){0});
    assert_says(scene, "a 10 20 30 ms b 20 20 5 45 ms");
    assert_says(scene, "“max_pool_ms” is taken for a reading, and is not stacked.");
    assert_says(scene, "Negative values of “wait_ms” are left out.");
    assert_null(find_text(scene, "sum"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bars_keep_their_order_and_one_scale),
        cmocka_unit_test(the_interval_is_that_of_the_selected_part),
        cmocka_unit_test(a_whisker_is_centred_on_its_bar_and_clear_of_its_figure),
        cmocka_unit_test(parts_take_their_given_colours_and_waits_their_own),
        cmocka_unit_test(readings_are_never_stacked),
        cmocka_unit_test(columns_of_one_unit_stack),
        cmocka_unit_test(a_history_marks_its_largest_step),
        cmocka_unit_test(any_number_of_inputs_fits_any_size),
        cmocka_unit_test(figures_share_their_decimals),
        cmocka_unit_test(the_heaviest_columns_are_named),
        cmocka_unit_test(an_axis_that_was_asked_too_short_is_noted),
        cmocka_unit_test(only_a_unit_is_taken_from_the_name_of_a_column),
        cmocka_unit_test(the_axis_is_asked_for_in_the_unit_of_the_chosen_column),
        cmocka_unit_test(a_total_of_percentages_has_its_sign),
        cmocka_unit_test(a_step_is_no_summary_for_a_word_in_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
