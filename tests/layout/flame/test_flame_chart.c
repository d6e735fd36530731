/* flame --sort time */
#include "tests/scenes.h"

/* A sample each millisecond, from `from` to before `to`. */
static void add_samples(GString *script, int thread, int from, int to, const char *function)
{
    for (int ms = from; ms < to; ms++) {
        g_string_append_printf(script,
                               "app %d %d.%03d000: 1000000 cpu-clock:\n"
                               "\t1000 %s+0x1 (/bin/app)\n\t2000 main+0x1 (/bin/app)\n\n",
                               thread, 10 + ms / 1000, ms % 1000, function);
    }
}

static Scene *chart_of(const GString *script)
{
    g_autoptr(Profile) profile = read_text_with(script->str, (ReadOptions){.keeps_times = true});
    return layout_simply(&flame_chart, profile, "page", (ChartOptions){.order = ORDER_TIME});
}

/* The stretches of `function`, in tenths of the width: "0-3 6-10 ". */
static void assert_stretches(const Scene *scene, const char *function, const char *expected)
{
    const GArray *tooltips = ((const Drawing *)scene->pages->pdata[0])->tooltips;
    g_autofree char *start = g_strconcat(function, " (", NULL);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 1; i < tooltips->len; i++) {
        const Tooltip *frame = &g_array_index(tooltips, Tooltip, i);
        if (g_str_has_prefix(frame->title, start)) {
            g_string_append_printf(found, "%.0f-%.0f ", 10 * frame->box.x / scene->width,
                                   10 * (frame->box.x + frame->box.width) / scene->width);
        }
    }
    assert_string_equal(found->str, expected);
}

static void calls_stand_in_order_and_a_pause_is_a_gap(void **state)
{
    g_autoptr(GString) script = g_string_new(NULL);
    add_samples(script, 1, 0, 300, "parse");
    add_samples(script, 1, 300, 400, "flush");
    add_samples(script, 1, 400, 600, "parse");
    add_samples(script, 1, 800, 1000, "parse");
    g_autoptr(Scene) scene = chart_of(script);
    assert_stretches(scene, "parse", "0-3 4-6 8-10 ");
    assert_stretches(scene, "flush", "3-4 ");
    assert_stretches(scene, "main", "0-6 8-10 ");
}

static void a_stray_sample_splits_no_call_and_keeps_its_weight(void **state)
{
    g_autoptr(GString) script = g_string_new(NULL);
    add_samples(script, 1, 0, 500, "parse");
    add_samples(script, 1, 500, 501, "interrupt");
    add_samples(script, 1, 501, 1000, "parse");
    g_autoptr(Scene) scene = chart_of(script);
    assert_stretches(scene, "parse", "0-10 ");
    assert_contains(tooltip_of(scene, "parse")->title, "99.90%");
    assert_contains(tooltip_of(scene, "[smaller]")->title, "0.10%");
}

static void calls_that_alternate_quickly_are_one_pale_block(void **state)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (int ms = 0; ms < 1000; ms++)
        add_samples(script, 1, ms, ms + 1, ms % 2 ? "parse" : "flush");
    g_autoptr(Scene) scene = chart_of(script);
    assert_stretches(scene, "parse", "");
    assert_stretches(scene, "[smaller]", "0-10 ");
}

static void busy_threads_get_panels_on_one_axis(void **state)
{
    g_autoptr(GString) script = g_string_new(NULL);
    add_samples(script, 1, 0, 700, "parse");
    add_samples(script, 2, 500, 1000, "flush");
    add_samples(script, 3, 100, 103, "tick");
    g_autoptr(Scene) scene = chart_of(script);
    assert_stretches(scene, "main", "0-7 5-10 ");
    assert_true(tooltip_of(scene, "parse")->box.y < tooltip_of(scene, "flush")->box.y);
    assert_non_null(find_text(scene, "1 more thread with 0.2%"));
}

static void stacks_with_no_times_are_refused(void **state)
{
    g_autoptr(Profile) profile = read_text("main;work 1\n");
    const ChartInput input = {(const Profile *[]){profile}, 1, NULL};
    g_autoptr(GError) error = NULL;
    assert_false(flame_chart.check(&input, &(ChartOptions){.order = ORDER_TIME}, &error));
    assert_contains(error->message, "does not say when");
}

static void the_legend_of_threads_ends_in_other(void **state)
{
    g_autoptr(GString) script = g_string_new(NULL);
    add_samples(script, 1, 0, 700, "parse");
    add_samples(script, 2, 500, 1000, "flush");
    g_autoptr(Profile) profile = read_text_with(script->str, (ReadOptions){.keeps_times = true});
    g_autoptr(Scene) scene =
        layout_simply(&flame_chart, profile, "page",
                      (ChartOptions){.order = ORDER_TIME, .color_by = COLOR_BY_CATEGORY});
    g_autofree char *text = scene_text(scene);
    assert_contains(text, "parse flush other ");
}

static void a_panel_with_no_name_says_why(void **state)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (int ms = 0; ms < 1000; ms += 20)
        add_samples(script, 1, ms, ms + 5, "parse");
    g_autoptr(Scene) scene = chart_of(script);
    assert_non_null(find_text(scene, "too short to name"));
}

static void nested_calls_hand_their_time_to_their_callers(void **state)
{
    enum { DEPTH = 5000 };
    g_autoptr(GString) trace = g_string_new("[");
    for (int i = 0; i < DEPTH; i++)
        g_string_append_printf(
            trace, "%s{\"ph\":\"X\",\"name\":\"f%d\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d}",
            i > 0 ? "," : "", i, i, 2 * (DEPTH - i));
    g_autoptr(Scene) scene = chart_of(g_string_append_c(trace, ']'));
    assert_stretches(scene, "f0", "0-10 ");
    assert_stretches(scene, "f3000", "3-7 ");
    assert_contains(tooltip_of(scene, "f3000")->title, "40.00%");
}

static void pale_blocks_are_explained_only_where_there_are_some(void **state)
{
    g_autoptr(Profile) profile = read_text("main;parse 70\nmain;send 26\nmain;log 4\n");
    g_autoptr(Scene) whole =
        layout_simply(&flame_chart, profile, "page", (ChartOptions){.min_share = 1});
    assert_null(find_text(whole, "pale"));
    g_autoptr(Scene) pruned =
        layout_simply(&flame_chart, profile, "page", (ChartOptions){.min_share = 5});
    assert_non_null(find_text(pruned, "Frames under 5% are summed in pale blocks."));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_stand_in_order_and_a_pause_is_a_gap),
        cmocka_unit_test(a_stray_sample_splits_no_call_and_keeps_its_weight),
        cmocka_unit_test(calls_that_alternate_quickly_are_one_pale_block),
        cmocka_unit_test(busy_threads_get_panels_on_one_axis),
        cmocka_unit_test(stacks_with_no_times_are_refused),
        cmocka_unit_test(the_legend_of_threads_ends_in_other),
        cmocka_unit_test(a_panel_with_no_name_says_why),
        cmocka_unit_test(nested_calls_hand_their_time_to_their_callers),
        cmocka_unit_test(pale_blocks_are_explained_only_where_there_are_some),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
