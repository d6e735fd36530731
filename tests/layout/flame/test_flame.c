#include "analysis/selection/selection.h"
#include "tests/scenes.h"

static const char *datum_of(const Drawing *page, const Tooltip *tooltip, const char *key)
{
    for (size_t i = 0; i < tooltip->datum_count; i++) {
        const Datum *datum = &g_array_index(page->data, Datum, tooltip->first_datum + i);
        if (g_str_equal(datum->key, key))
            return datum->value;
    }
    return NULL;
}

static bool lies_within(Box inner, Box outer)
{
    return inner.x >= outer.x - 1e-6 && inner.x + inner.width <= outer.x + outer.width + 1e-6 &&
           inner.y >= outer.y - 1e-6 && inner.y + inner.height <= outer.y + outer.height + 1e-6;
}

/* A label lies inside its frame, or else on no frame at all. */
static void assert_label_placed(const Drawing *page, const Tooltip *frame)
{
    for (ItemId id = frame->label; id < drawing_text_end(page, frame->label); id++) {
        const Box line = text_box(&drawing_item(page, id)->text);
        if (lies_within(line, frame->box))
            continue;
        for (guint i = 1; i < page->tooltips->len; i++)
            assert_false(boxes_overlap(line, g_array_index(page->tooltips, Tooltip, i).box));
    }
}

/* Frames come depth first, so the last one seen at each depth is the caller or the left sibling. */
static void assert_nested(const Scene *scene, double points_per_weight, bool is_icicle)
{
    const Drawing *page = scene->pages->pdata[0];
    Box last[200] = {0};
    assert_true(page->tooltips->len > 1);
    for (guint i = 1; i < page->tooltips->len; i++) {
        const Tooltip *frame = &g_array_index(page->tooltips, Tooltip, i);
        const Box box = frame->box;
        const size_t depth = strtoul(datum_of(page, frame, "depth"), NULL, 10);
        assert_near(box.width, strtod(datum_of(page, frame, "weight"), NULL) * points_per_weight,
                    1e-6);
        assert_true(box.x >= last[depth].x + last[depth].width - 1e-6);
        if (depth > 0) {
            const Box caller = last[depth - 1];
            assert_true(lies_within((Box){box.x, caller.y, box.width, 0}, caller));
            assert_near(box.y, is_icicle ? caller.y + caller.height : caller.y - box.height, 1e-6);
        }
        if (frame->label != NO_ITEM)
            assert_label_placed(page, frame);
        last[depth] = box;
    }
}

/* The lines of the label of the frame called `name`, with a bar after each. */
static void assert_label(const Scene *scene, const char *name, const char *expected)
{
    const Drawing *page = scene->pages->pdata[0];
    const ItemId first = tooltip_of(scene, name)->label;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (ItemId id = first; first != NO_ITEM && id < drawing_text_end(page, first); id++)
        g_string_append_printf(lines, "%s|", drawing_item(page, id)->text.text);
    assert_string_equal(lines->str, expected);
}

static void frames_nest_and_follow_weight(void **state)
{
    for (uint32_t seed = 1; seed <= 12; seed++) {
        g_autofree char *text = random_folded(seed, 20 * (int)seed);
        g_autoptr(Profile) profile = read_text(text);
        g_autoptr(GArray) highlight = patterns_new();
        assert_true(patterns_add(highlight, "3", NULL));
        for (const Size *size = SIZES; size->name; size++) {
            const ChartOptions options = {.highlight = seed % 3 == 0 ? highlight : NULL,
                                          .order = seed % 4 == 0 ? ORDER_NAME : ORDER_WEIGHT,
                                          .compacting =
                                              seed % 5 == 0 ? COMPACT_NEVER : COMPACT_AS_NEEDED};
            g_autoptr(Scene) scene = layout_simply(seed % 2 ? &flame_chart : &icicle_chart, profile,
                                                   size->name, options);
            assert_near(scene->width, size->width, 0);
            assert_true(scene->height <= size->height);
            assert_nested(scene, (size->width - 2 * size->margin) / profile->total, seed % 2 == 0);
        }
    }
}

static void siblings_go_by_weight_or_name(void **state)
{
    g_autoptr(Profile) profile = read_text("main;alpha 1\nmain;omega 3\n");
    g_autoptr(Scene) by_weight = layout_simply(&flame_chart, profile, "screen", (ChartOptions){0});
    g_autoptr(Scene) by_name =
        layout_simply(&icicle_chart, profile, "screen", (ChartOptions){.order = ORDER_NAME});
    assert_true(tooltip_of(by_weight, "omega")->box.x < tooltip_of(by_weight, "alpha")->box.x);
    assert_true(tooltip_of(by_weight, "omega")->box.y < tooltip_of(by_weight, "main")->box.y);
    assert_true(tooltip_of(by_name, "omega")->box.x > tooltip_of(by_name, "alpha")->box.x);
    assert_true(tooltip_of(by_name, "omega")->box.y > tooltip_of(by_name, "main")->box.y);
    assert_string_equal(tooltip_of(by_name, "omega")->title, "omega (3 samples, 75.00%)");
}

static Profile *profile_with_tower(int height, int weight)
{
    g_autoptr(GString) text = g_string_new("main;wide 1000\nmain");
    for (int i = 0; i < height; i++)
        g_string_append_printf(text, ";storey_%d", i);
    g_string_append_printf(text, ";summit %d\n", weight);
    return read_text(text->str);
}

static void a_thin_tower_is_stripes_and_costs_little_height(void **state)
{
    g_autoptr(Profile) profile = profile_with_tower(40, 5);
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "screen", (ChartOptions){0});
    assert_true(scene->height < 200);
    assert_near(tooltip_of(scene, "summit")->box.height, 1.5, 0.76);
    assert_null(find_text(scene, "past the dashes"));
}

static void a_long_chain_keeps_every_frame_and_names_its_ends(void **state)
{
    g_autoptr(Profile) profile = profile_with_tower(500, 3000);
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "column", (ChartOptions){0});
    assert_label(scene, "storey_0", "storey_0|");
    assert_label(scene, "storey_250", "");
    assert_label(scene, "summit", "summit|");
    assert_near(tooltip_of(scene, "storey_250")->box.width, 180, 1e-9);
}

static void equal_rows_on_request_are_cut_with_a_note(void **state)
{
    g_autoptr(Profile) profile = profile_with_tower(500, 3000);
    g_autoptr(Scene) scene =
        layout_simply(&flame_chart, profile, "screen", (ChartOptions){.compacting = COMPACT_NEVER});
    assert_null(find_text(scene, "summit"));
    assert_non_null(find_text(scene, "past the dashes"));
}

static void rows_are_equal_where_that_names_what_matters(void **state)
{
    g_autoptr(Profile) profile =
        read_text("main;load;parse 60\nmain;send 39\nmain;rarely_called 1\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "column", (ChartOptions){0});
    const double row = tooltip_of(scene, "main")->box.height;
    assert_near(tooltip_of(scene, "rarely_called")->box.height, row, 0);
    g_autoptr(Scene) compact = layout_simply(&flame_chart, profile, "column",
                                             (ChartOptions){.compacting = COMPACT_ALWAYS});
    assert_true(tooltip_of(compact, "rarely_called")->box.height < row / 4);
}

static void a_name_wraps_else_stands_outside_else_upright(void **state)
{
    g_autoptr(Profile) profile = read_text("a;b;c;d;e;f;g;h;i;j;k;l 70\n"
                                           "a;read_next_record 15\n"
                                           "a;decompression;z 8\n"
                                           "a;checksumming 7\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "column", (ChartOptions){0});
    assert_label(scene, "read_next_record", "read_|next_|record|");
    assert_true(find_text(scene, "decompression")->is_upright); /* `z` is in a line's way */

    g_autoptr(Profile) lone = read_text("a 93\na;b;decompression 7\n");
    g_autoptr(Scene) beside = layout_simply(&flame_chart, lone, "column", (ChartOptions){0});
    assert_false(find_text(beside, "decompression")->is_upright);
    assert_label_placed(beside->pages->pdata[0], tooltip_of(beside, "decompression"));
}

static void the_last_of_the_programs_own_frames_is_named(void **state)
{
    g_autoptr(GString) text = g_string_new("app 1 1.000000: 10 cycles:\n");
    for (int i = 0; i < 30; i++)
        g_string_append_printf(text, "\tffffffff81000000 kernel_%d+0x1 ([kernel.kallsyms])\n", i);
    for (int i = 0; i < 30; i++)
        g_string_append_printf(text, "\t1000 own_%d+0x1 (/bin/app)\n", i);
    g_autoptr(Profile) profile = read_text(text->str);
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "column", (ChartOptions){0});
    assert_label(scene, "own_0", "own_0|");
    assert_label(scene, "kernel_0", "kernel_0|");
    assert_label(scene, "kernel_5", "");
}

static void numbered_threads_and_addresses_are_joined(void **state)
{
    g_autoptr(Profile) profile = read_text("worker-1;0x7f0000001000;0x7f0000002000;submit 30\n"
                                           "worker-2;0x7f0000003000;submit 30\n"
                                           "step1;other 20\nstep2;other 20\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "column", (ChartOptions){0});
    assert_near(tooltip_of(scene, "2 worker threads")->box.width, 144, 1e-9);
    assert_near(tooltip_of(scene, "[unknown]")->box.width, 144, 1e-9);
    assert_near(tooltip_of(scene, "submit")->box.width, 144, 1e-9);
    assert_near(tooltip_of(scene, "step2")->box.width, 48, 1e-9);
    g_autoptr(Scene) apart =
        layout_simply(&flame_chart, profile, "column", (ChartOptions){.compacting = COMPACT_NEVER});
    assert_near(tooltip_of(apart, "worker-2")->box.width, 72, 1e-9);
}

static void a_highlight_is_never_lost(void **state)
{
    g_autoptr(Profile) profile = profile_with_tower(500, 1);
    g_autoptr(GArray) highlight = patterns_new();
    assert_true(patterns_add(highlight, "=summit", NULL));
    g_autoptr(Scene) scene =
        layout_simply(&flame_chart, profile, "column", (ChartOptions){.highlight = highlight});
    assert_near(tooltip_of(scene, "summit")->box.width, 240.0 / 1001, 1e-9);
    assert_int_equal(find_text(scene, "summit")->face, FACE_BOLD);
}

static void reversed_stacks_name_their_leaves(void **state)
{
    g_autoptr(Profile) profile = profile_with_tower(100, 30000);
    assert_true(selection_apply(&(Selection){.reverse = true}, profile, NULL));
    g_autoptr(Scene) scene = layout_simply(&icicle_chart, profile, "column", (ChartOptions){0});
    assert_label(scene, "summit", "summit|");
}

static void thin_siblings_become_one_block(void **state)
{
    g_autoptr(GString) text = g_string_new("main;wide 5000\n");
    for (int i = 0; i < 5000; i++)
        g_string_append_printf(text, "main;thin_%d 1\n", i);
    g_autoptr(Profile) profile = read_text(text->str);
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "page", (ChartOptions){0});
    assert_near(tooltip_of(scene, "[smaller]")->box.width, 252, 1e-6);
    assert_non_null(find_text(scene, "5,000 smaller"));
}

static void panels_share_a_scale(void **state)
{
    g_autoptr(Profile) big = read_text("big 100\n");
    g_autoptr(Profile) small = read_text("small 25\n");
    const Style style = fixed_style("page", THEMES[0]);
    const Profile *const profiles[] = {big, small};
    g_autoptr(Scene) scene =
        layout_checked((Figure){&style, &flame_chart, .input = {profiles, 2, NULL}});
    assert_near(tooltip_of(scene, "big")->box.width, 504, 1e-6);
    assert_near(tooltip_of(scene, "small")->box.width, 126, 1e-6);
    g_autoptr(Scene) alone =
        layout_simply(&flame_chart, small, "page", (ChartOptions){.axis_max = 100});
    assert_near(tooltip_of(alone, "small")->box.width, 126, 1e-6);
}

static Color fill_at(const Scene *scene, Box box)
{
    const Drawing *page = scene->pages->pdata[0];
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind == ITEM_RECT && fabs(item->rect.x - box.x) < 0.01 &&
            fabs(item->rect.y - box.y) < 0.01)
            return item->color;
    }
    fail_msg("no rectangle there");
    return 0;
}

static bool has_edge(const Scene *scene, Box box)
{
    const Drawing *page = scene->pages->pdata[0];
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind == ITEM_RECT && item->color == THEMES[0]->rule &&
            lies_within(item->rect, box))
            return true;
    }
    return false;
}

static void own_weight_strengthens_the_colour(void **state)
{
    g_autoptr(Profile) cold = read_text("work;leaf 10\n");
    g_autoptr(Profile) hot = read_text("work 10\n");
    g_autoptr(Scene) pale = layout_simply(&flame_chart, cold, "page", (ChartOptions){0});
    g_autoptr(Scene) vivid = layout_simply(&flame_chart, hot, "page", (ChartOptions){0});
    assert_true(color_contrast(fill_at(vivid, tooltip_of(vivid, "work")->box), 0xFFFFFF) >
                1.3 * color_contrast(fill_at(pale, tooltip_of(pale, "work")->box), 0xFFFFFF));
}

static void five_panels_on_a_page_name_their_hot_spots(void **state)
{
    g_autoptr(Profile) profile = profile_with_tower(30, 3000);
    const Profile *const profiles[] = {profile, profile, profile, profile, profile};
    const Style style = fixed_style("page", THEMES[0]);
    g_autoptr(Scene) scene =
        layout_checked((Figure){&style, &flame_chart, .input = {profiles, 5, NULL}});
    g_autofree char *text = scene_text(scene);
    assert_true(g_regex_match_simple("(summit.*wide.*){5}", text, 0, 0));
}

static void a_colour_means_one_thing_in_all_panels(void **state)
{
    g_autoptr(Profile) kinds = read_text("main;clear_[k] 10\n");
    g_autoptr(Profile) plain = read_text("other 10\n");
    g_autoptr(Profile) both = read_text("other 10\nmain;clear_[k] 1\n");
    const Style style = fixed_style("page", THEMES[0]);
    g_autoptr(Scene) panels = layout_checked(
        (Figure){&style, &flame_chart, .input = {(const Profile *[]){kinds, plain}, 2, NULL}});
    g_autoptr(Scene) one = layout_simply(&flame_chart, both, "page", (ChartOptions){0});
    assert_int_equal(fill_at(panels, tooltip_of(panels, "other")->box),
                     fill_at(one, tooltip_of(one, "other")->box));
}

static void callouts_give_way_to_highlighted_frames(void **state)
{
    g_autoptr(Profile) profile = profile_with_tower(15, 3000);
    g_autoptr(GArray) highlight = patterns_new();
    assert_true(patterns_add(highlight, "storey", NULL));
    g_autoptr(Scene) scene =
        layout_simply(&flame_chart, profile, "column", (ChartOptions){.highlight = highlight});
    assert_near(tooltip_of(scene, "storey_14")->box.width, 180, 1e-9);
}

static void paths_gone_without_a_symbol_are_doubted(void **state)
{
    g_autoptr(Profile) before = read_text("main;[libz.so.1];work 50\nmain;rare 0.01\n");
    g_autoptr(Profile) after = read_text("main;[libz.so.2];work 50\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    const Style style = fixed_style("page", THEMES[0]);
    g_autoptr(Scene) scene = layout_checked(
        (Figure){&style, &flame_chart, .input = {&comparison->after, 1, comparison}});
    assert_non_null(find_text(scene, "was 100%"));
    assert_null(find_text(scene, "rare"));
    assert_non_null(find_text(scene, "Frames with no symbol differ"));
}

static void nested_highlights_share_a_leader(void **state)
{
    g_autoptr(Profile) profile = read_text("main;wide 60\nmain;lock_outer;lock_inner 40\n");
    g_autoptr(GArray) highlight = patterns_new();
    assert_true(patterns_add(highlight, "lock", NULL));
    g_autoptr(Scene) scene =
        layout_simply(&flame_chart, profile, "page", (ChartOptions){.highlight = highlight});
    const Drawing *page = scene->pages->pdata[0];
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind == ITEM_TEXT && item->text.face == FACE_BOLD)
            assert_true(item->text.origin.x > 200);
    }
}

static void different_events_share_no_scale(void **state)
{
    g_autoptr(Profile) switches =
        read_text("a 1 1.000000: 3 sched:sched_switch:\n\t1000 f+0x1 (/bin/a)\n");
    g_autoptr(Profile) wakeups =
        read_text("a 1 1.000000: 3 sched:sched_waking:\n\t1000 f+0x1 (/bin/a)\n");
    const Style style = fixed_style("page", THEMES[0]);
    const Figure figure = {&style, &flame_chart,
                           .input = {(const Profile *[]){switches, wakeups}, 2, NULL}};
    g_autoptr(GError) error = NULL;
    assert_null(figure_layout(&figure, NULL, &error));
    assert_contains(error->message, "counts sched:sched_waking");
}

static void a_narrow_frame_gives_up_padding_for_its_label(void **state)
{
    g_autoptr(Profile) profile = read_text("wide 2235\nslim 165\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "column", (ChartOptions){0});
    assert_near(find_text(scene, "slim")->origin.x, 223.5 + (16.5 - 0.48 - 14) / 2, 1e-6);
}

static void a_comparison_counts_callees_and_lists_what_went(void **state)
{
    g_autoptr(Profile) before = read_text("main;fault;zero 20\nmain;send 32\nmain;idle 148\n");
    g_autoptr(Profile) after = read_text("main;fault;zero 80\nmain;idle 148\nmain;spin 26\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    const Style style = fixed_style("page", THEMES[0]);
    g_autoptr(Scene) scene = layout_checked(
        (Figure){&style, &flame_chart, .input = {&comparison->after, 1, comparison}});
    g_autofree char *text = scene_text(scene);
    assert_contains(text, "27.0% more samples");
    assert_contains(text, "fault +30.0%");
    assert_contains(text, "was 16.0% main › send");
    assert_contains(text, "new");
}

static void a_comparison_calls_out_its_cause_and_leaves_noise_grey(void **state)
{
    g_autoptr(Profile) before = read_text("main;scan 3000\nmain;sort 3000\nmain;emit 3000\n"
                                          "main;match;step 1000\nmain;rare 2\n");
    g_autoptr(Profile) after = read_text("main;scan 3030\nmain;sort 2990\nmain;emit 3000\n"
                                         "main;match;step 1000\nmain;match;compile;parse 2500\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    const Style style = fixed_style("page", THEMES[0]);
    g_autoptr(Scene) scene = layout_checked(
        (Figure){&style, &flame_chart, .input = {&comparison->after, 1, comparison}});
    g_autofree char *text = scene_text(scene);
    assert_contains(text, "compile +25.0%, a new call");
    assert_int_equal(fill_at(scene, tooltip_of(scene, "scan")->box), THEMES[0]->same);
    assert_true(has_edge(scene, tooltip_of(scene, "scan")->box));
    assert_null(strstr(text, "+0.3%"));
    assert_null(strstr(text, "Gone"));
}

static void a_pale_block_has_no_change(void **state)
{
    g_autoptr(GString) text = g_string_new("main;wide 5000\n");
    for (int i = 0; i < 5000; i++)
        g_string_append_printf(text, "main;thin_%d 1\n", i);
    g_autoptr(Profile) before = read_text("main;wide 5000\n");
    g_autoptr(Profile) after = read_text(text->str);
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    const Style style = fixed_style("page", THEMES[0]);
    g_autoptr(Scene) scene = layout_checked(
        (Figure){&style, &flame_chart, .input = {&comparison->after, 1, comparison}});
    assert_label(scene, "[smaller]", "5,000 smaller|");
}

static void a_category_colours_its_function_and_all_callees(void **state)
{
    g_autoptr(Profile) profile = read_text("main;parse;scan 60\nmain;send;write 40\n");
    g_autoptr(GArray) categories = patterns_new();
    assert_true(patterns_add_category(categories, "input=parse", NULL));
    g_autoptr(Scene) scene =
        layout_simply(&flame_chart, profile, "page", (ChartOptions){.categories = categories});
    assert_int_equal(fill_at(scene, tooltip_of(scene, "scan")->box), THEMES[0]->categories[0].fill);
    assert_int_equal(fill_at(scene, tooltip_of(scene, "write")->box), THEMES[0]->other.fill);
    assert_non_null(find_text(scene, "input"));
}

static void a_small_hot_spot_between_towers_is_named_above_them(void **state)
{
    g_autoptr(Profile) profile =
        read_text("main;a;b;c 500\nmain;relocate 25\nmain;relocate;x 20\nmain;x;y;z 455\n");
    g_autoptr(Scene) scene =
        layout_simply(&flame_chart, profile, "column", (ChartOptions){.order = ORDER_NAME});
    const TextItem *name = find_text(scene, "relocate");
    assert_false(name->is_upright);
    assert_true(name->origin.y < tooltip_of(scene, "c")->box.y);
    assert_true(tooltip_of(scene, "relocate")->box.height < tooltip_of(scene, "c")->box.height);
    assert_non_null(find_text(scene, "4.5%"));
}

static void low_figures_stay_sound(void **state)
{
    g_autoptr(GArray) highlight = patterns_new();
    assert_true(patterns_add(highlight, "1", NULL));
    for (uint32_t seed = 1; seed <= 60; seed++) {
        g_autofree char *text = random_folded(seed, 3 + (int)seed % 20);
        g_autoptr(Profile) profile = read_text(text);
        Style style = fixed_style("column", THEMES[seed % 3]);
        style.size.height = 100 + 2 * seed;
        const ChartOptions options = {.highlight = seed % 4 ? highlight : NULL,
                                      .compacting = seed % 7 ? COMPACT_AS_NEEDED : COMPACT_NEVER};
        g_autoptr(Scene) scene = layout_checked((Figure){&style,
                                                         seed % 2 ? &flame_chart : &icicle_chart,
                                                         {(const Profile *[]){profile}, 1, NULL},
                                                         .options = options});
        assert_nested(scene, (240 - 2 * style.size.margin) / profile->total, seed % 2 == 0);
    }
}

/* No line of an outside label, nor any other, runs through a text. */
static void assert_lines_avoid_text(const Scene *scene)
{
    const Drawing *page = scene->pages->pdata[0];
    for (guint i = 1; i < page->steps->len; i++) {
        const PathStep *step = &g_array_index(page->steps, PathStep, i);
        const Point from = step[-1].to;
        const Box line = {fmin(from.x, step->to.x), fmin(from.y, step->to.y),
                          fabs(from.x - step->to.x) + 0.1, fabs(from.y - step->to.y) + 0.1};
        for (ItemId id = 0; step->kind == STEP_LINE && id < page->items->len; id++) {
            const Item *item = drawing_item(page, id);
            assert_false(item->kind == ITEM_TEXT && boxes_overlap(line, text_box(&item->text)));
        }
    }
}

/* Many branches of about 5%, each with a name too long for it. */
static Profile *flat_profile(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int stack = 0; stack < 18; stack++) {
        g_string_append_printf(text, "main;serve;dispatching%d", g_rand_int_range(random, 0, 7));
        for (int depth = g_rand_int_range(random, 0, 25); depth > 0; depth--)
            g_string_append_printf(text, ";preparation%d", stack * 100 + depth);
        g_string_append_printf(text, " %d\n", g_rand_int_range(random, 30, 70));
    }
    return read_text(text->str);
}

static void names_outside_touch_nothing(void **state)
{
    for (uint32_t seed = 1; seed <= 30; seed++) {
        g_autoptr(Profile) profile = flat_profile(seed);
        const Size *size = size_named(seed % 3 ? "column" : seed % 2 ? "slide" : "page");
        g_autoptr(Scene) scene = layout_simply(seed % 2 ? &flame_chart : &icicle_chart, profile,
                                               size->name, (ChartOptions){0});
        assert_nested(scene, (size->width - 2 * size->margin) / profile->total, seed % 2 == 0);
        assert_lines_avoid_text(scene);
    }
}

static void main_branches_get_their_shares(void **state)
{
    g_autoptr(Profile) profile =
        read_text("serve;run_query;execute_plan;scan 230\nserve;run_query;execute_plan;join 40\n"
                  "serve;run_query;commit_changes;sync 180\nserve;run_query;choose_plan 160\n"
                  "serve;run_query;parse_statement;tokenize_input 90\n"
                  "serve;read_socket;poll 170\nserve;write_socket 130\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "column", (ChartOptions){0});
    static const char *const shares[] = {"27.0%", "18.0%", "16.0%", "17.0%", "13.0%"};
    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
        assert_int_equal(find_text(scene, shares[i])->face, FACE_BOLD);
    assert_int_equal(find_text(scene, "70.0%")->face, FACE_REGULAR);
    assert_int_equal(find_text(scene, "9.0%")->face, FACE_REGULAR);
}

static void a_thread_leaves_the_emphasis_to_its_work(void **state)
{
    g_autoptr(Profile) profile = read_text("writer-1;flush 30\nwriter-2;flush 28\n"
                                           "reader-1;main;serve 25\nreader-2;main;scan 17\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "page", (ChartOptions){0});
    assert_int_equal(find_text(scene, "42.0%")->face, FACE_REGULAR);
    assert_int_equal(find_text(scene, "17.0%")->face, FACE_BOLD);
}

static bool is_stripe(const Scene *scene, const char *name)
{
    return tooltip_of(scene, name)->box.height < 5;
}

static void start_up_and_the_scheduler_are_stripes(void **state)
{
    g_autoptr(Profile) profile = read_text(
        "clone3;start_thread;worker;poll;schedule;__schedule;finish_task_switch.isra.0 30\n"
        "clone3;start_thread;worker;compute 70\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "wiki", (ChartOptions){0});
    static const char *const stripes[] = {"clone3", "start_thread", "schedule", "__schedule",
                                          "finish_task_switch.isra.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(stripes); i++)
        assert_true(is_stripe(scene, stripes[i]));
    assert_label(scene, "worker", "worker|");
    assert_label(scene, "poll", "poll|");
    assert_label(scene, "finish_task_switch.isra.0", "finish_task_switch|");

    g_autoptr(Profile) own = read_text("main;schedule;solve 60\nmain;clone;copy 40\n");
    g_autoptr(Scene) named = layout_simply(&flame_chart, own, "wiki", (ChartOptions){0});
    assert_label(named, "schedule", "schedule|");
    assert_label(named, "clone", "clone|");
}

static void a_long_run_that_all_stacks_share_keeps_its_last_row(void **state)
{
    g_autoptr(Profile) profile = read_text("main;boot;listen;loop;serve;get 60\n"
                                           "main;boot;listen;loop;serve;put 40\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "wiki", (ChartOptions){0});
    assert_true(is_stripe(scene, "main") && is_stripe(scene, "loop"));
    assert_label(scene, "serve", "serve|");
}

#define SLEEPING "usleep;__nanosleep;do_syscall_64;hrtimer_nanosleep;do_nanosleep"
static const char WAITS[] = "run;back_off;" SLEEPING ";[asleep] 420\n"
                            "run;save;write_journal;fsync;[on disk] 250\n"
                            "run;score 300\nrun;score;[waiting for a CPU] 30\n";

static void the_call_that_waited_is_named_with_its_share(void **state)
{
    g_autoptr(Profile) profile = read_text(WAITS);
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "column", (ChartOptions){0});
    assert_int_equal(find_text(scene, "back_off")->face, FACE_BOLD);
    assert_int_equal(find_text(scene, "42.0%")->face, FACE_BOLD);
    assert_int_equal(find_text(scene, "write_journal")->face, FACE_BOLD);
    assert_int_equal(find_text(scene, "usleep")->face, FACE_REGULAR);
    assert_int_equal(find_text(scene, "score")->face, FACE_REGULAR);
    assert_true(is_stripe(scene, "hrtimer_nanosleep"));
    assert_false(is_stripe(scene, NAME_RUNNABLE));
    assert_label(scene, NAME_ASLEEP, "asleep|");
}

static void waits_keep_their_colours_whatever_the_colours_go_by(void **state)
{
    g_autoptr(Profile) profile = read_text(WAITS);
    for (ColorBy by = COLOR_BY_DEFAULT; by <= COLOR_BY_CATEGORY; by++) {
        g_autoptr(Scene) scene =
            layout_simply(&flame_chart, profile, "column", (ChartOptions){.color_by = by});
        assert_int_equal(fill_at(scene, tooltip_of(scene, NAME_ON_DISK)->box),
                         theme_kind_paint(THEMES[0], KIND_ON_DISK).fill);
        g_autofree char *text = scene_text(scene);
        assert_contains(text, "asleep on disk waiting for a CPU");
    }
}

static void bold_shares_do_not_overlap_and_a_scattered_function_has_its_total(void **state)
{
    g_autoptr(Profile) profile = read_text("main;read;hash 30\nmain;read 10\nmain;write;hash 25\n"
                                           "main;write 10\nmain;log 25\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "page", (ChartOptions){0});
    assert_int_equal(find_text(scene, "40.0%")->face, FACE_BOLD);
    assert_int_equal(find_text(scene, "30.0%")->face, FACE_REGULAR);
    g_autofree char *text = scene_text(scene);
    assert_contains(text,
                    "hash, the hottest function, has 55.0% in its own code, over all its callers.");
    g_autoptr(Profile) with_callees = read_text(
        "main;hash;mix 20\nmain;hash;pad 10\nmain;write;hash;sum 15\nmain;write 20\nmain;log 35\n");
    g_autoptr(Scene) towers = layout_simply(&flame_chart, with_callees, "page", (ChartOptions){0});
    assert_non_null(find_text(towers, "hash has 45.0% over all its callers."));
}

static void a_hot_function_in_many_thin_frames_is_named(void **state)
{
    g_autoptr(GString) stacks = g_string_new("main;parse 150\n");
    for (int i = 0; i < 100; i++)
        g_string_append_printf(stacks, "main;step%d 6.5\nmain;step%d;lock 2\n", i, i);
    g_autoptr(Profile) spread = read_text(stacks->str);
    g_autoptr(Scene) scene = layout_simply(&flame_chart, spread, "page", (ChartOptions){0});
    assert_non_null(find_text(scene, "lock, the hottest function, has 20.0% in its own code"));
    g_autoptr(Profile) plain = read_text("main;parse 70\nmain;a;lock 10\nmain;b;lock 20\n");
    g_autoptr(Scene) clear = layout_simply(&flame_chart, plain, "page", (ChartOptions){0});
    assert_null(find_text(clear, "own code"));
    g_autoptr(Profile) waiting =
        read_text("main;sync;[on disk] 80\nmain;a;lock 10\nmain;b;lock 10\n");
    g_autoptr(Scene) of_waits = layout_simply(&flame_chart, waiting, "page", (ChartOptions){0});
    assert_null(find_text(of_waits, "own code"));
}

static void the_note_adds_up_the_rows_that_a_report_has_for_a_function(void **state)
{
    g_autoptr(Profile) profile = read_text("# Overhead  Command  Shared Object  Symbol\n"
                                           "    30.00%  ours     libc.so.6      [.] lock\n    "
                                           "25.00%  theirs   libc.so.6      [.] lock\n"
                                           "    24.00%  ours     ours           [.] parse\n    "
                                           "21.00%  theirs   theirs         [.] send\n");
    g_autoptr(Scene) scene = layout_simply(&flame_chart, profile, "page", (ChartOptions){0});
    assert_non_null(find_text(scene, "lock, the hottest function, has 55.0% in its own code"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bold_shares_do_not_overlap_and_a_scattered_function_has_its_total),

        cmocka_unit_test(frames_nest_and_follow_weight),
        cmocka_unit_test(siblings_go_by_weight_or_name),
        cmocka_unit_test(a_thin_tower_is_stripes_and_costs_little_height),
        cmocka_unit_test(a_long_chain_keeps_every_frame_and_names_its_ends),
        cmocka_unit_test(equal_rows_on_request_are_cut_with_a_note),
        cmocka_unit_test(rows_are_equal_where_that_names_what_matters),
        cmocka_unit_test(a_name_wraps_else_stands_outside_else_upright),
        cmocka_unit_test(the_last_of_the_programs_own_frames_is_named),
        cmocka_unit_test(numbered_threads_and_addresses_are_joined),
        cmocka_unit_test(a_highlight_is_never_lost),
        cmocka_unit_test(reversed_stacks_name_their_leaves),
        cmocka_unit_test(thin_siblings_become_one_block),
        cmocka_unit_test(panels_share_a_scale),
        cmocka_unit_test(own_weight_strengthens_the_colour),
        cmocka_unit_test(five_panels_on_a_page_name_their_hot_spots),
        cmocka_unit_test(a_colour_means_one_thing_in_all_panels),
        cmocka_unit_test(callouts_give_way_to_highlighted_frames),
        cmocka_unit_test(paths_gone_without_a_symbol_are_doubted),
        cmocka_unit_test(nested_highlights_share_a_leader),
        cmocka_unit_test(different_events_share_no_scale),
        cmocka_unit_test(a_narrow_frame_gives_up_padding_for_its_label),
        cmocka_unit_test(a_comparison_counts_callees_and_lists_what_went),
        cmocka_unit_test(a_comparison_calls_out_its_cause_and_leaves_noise_grey),
        cmocka_unit_test(a_pale_block_has_no_change),
        cmocka_unit_test(a_category_colours_its_function_and_all_callees),
        cmocka_unit_test(a_small_hot_spot_between_towers_is_named_above_them),
        cmocka_unit_test(low_figures_stay_sound),
        cmocka_unit_test(names_outside_touch_nothing),
        cmocka_unit_test(main_branches_get_their_shares),
        cmocka_unit_test(a_thread_leaves_the_emphasis_to_its_work),
        cmocka_unit_test(start_up_and_the_scheduler_are_stripes),
        cmocka_unit_test(a_long_run_that_all_stacks_share_keeps_its_last_row),
        cmocka_unit_test(the_call_that_waited_is_named_with_its_share),
        cmocka_unit_test(waits_keep_their_colours_whatever_the_colours_go_by),
        cmocka_unit_test(a_hot_function_in_many_thin_frames_is_named),
        cmocka_unit_test(the_note_adds_up_the_rows_that_a_report_has_for_a_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
