#include "layout/bars/visible.h"
#include "layout/common/panels.h"
#include "tests/layout/bars/reading.h"

enum { SEEDS = 400 };

typedef enum { TABLE, STACKS, WAITS, COUNTERS, SHAPE_COUNT } Shape;

static int below(GRand *random, int limit)
{
    return g_rand_int_range(random, 0, limit);
}

static void append_name(GString *text, GRand *random, int number)
{
    static const char *const starts[] = {"a", "ext4_", "sys_enter_",
                                         "a_rather_long_name_that_goes_on_"};
    g_string_append_printf(text, "%s%d", starts[number % 4], number);
    for (int i = below(random, 10) == 0 ? below(random, 30) : 0; i > 0; i--)
        g_string_append(text, "_more");
}

static void append_line(GString *text, GRand *random, Shape shape, int number)
{
    const double value = round(pow(10, g_rand_double_range(random, 0, 13)));
    if (shape == WAITS)
        g_string_append_printf(text, "%d %.0f %.0f wait%d ", 2 + below(random, 99999), 2 * value,
                               value, number % 3);
    else if (shape == COUNTERS)
        g_string_append_printf(text, " %.0f ", value);
    append_name(text, random, number);
    if (shape == TABLE)
        g_string_append_printf(text, ",%.0f", number > 0 && below(random, 8) == 0 ? 0 : value);
    g_string_append_c(text, '\n');
}

static Profile *random_profile(GRand *random, Shape shape)
{
    static const char *const heads[] = {[TABLE] = "event,count\n",
                                        [WAITS] = "Latency Top version : v0.1\n",
                                        [COUNTERS] = " Performance counter stats for 'ls':\n\n"};
    const int count = 2 + below(random, 60);
    if (shape == STACKS) {
        g_autofree char *folded = random_folded(g_rand_int(random), count);
        return read_text(folded);
    }
    g_autoptr(GString) text = g_string_new(heads[shape]);
    for (int i = 0; i < count; i++)
        append_line(text, random, shape, i);
    return read_text(text->str);
}

static ChartOptions random_options(GRand *random, const GArray *highlight)
{
    ChartOptions options = {.highlight = below(random, 3) == 0 ? highlight : NULL};
    options.group_by = below(random, 5) == 0 ? GROUP_BY_PREFIX : GROUP_BY_NOTHING;
    options.order = below(random, 4) == 0 ? ORDER_INPUT : ORDER_WEIGHT;
    options.log = below(random, 4) == 0;
    options.normalize = below(random, 4) == 0;
    options.axis_max = below(random, 6) == 0 ? pow(10, below(random, 14)) : 0;
    options.min_share = below(random, 6) == 0 ? below(random, 100) : 0;
    options.top = below(random, 2) == 0 ? (size_t)below(random, 70) : 0;
    return options;
}

static void assert_fits(const ChartRequest *request)
{
    const Style *style = request->style;
    const double margin = style->size.margin;
    g_autoptr(Plot) plot = panels_draw(&bars_chart, *request);
    assert_true(plot->parts->len == 1 || request->continued_height > 0);
    for (guint i = 0; i < plot->parts->len; i++) {
        const Drawing *part = plot->parts->pdata[i];
        assert_true(part->height <= (i == 0 ? request->height : request->continued_height) + 0.05);
        g_autoptr(Scene) scene =
            scene_new("", request->width + 2 * margin, part->height, style->theme->background);
        drawing_place(scene_add_page(scene), part, (Point){margin, 0});
        assert_sound_scene(scene, style->font_size);
    }
}

static void draw_at_random(GRand *random, ChartInput input, ChartOptions options)
{
    const Style style = fixed_style(SIZES[below(random, 6)].name, THEMES[below(random, 3)]);
    ChartRequest request = {&style, input, options, .fills = below(random, 4) == 0};
    request.width = 200 * pow(4.5, below(random, 4) == 0 ? 0 : g_rand_double(random));
    request.height = style.row * (4 + (below(random, 4) == 0 ? 0 : 40 * g_rand_double(random)));
    request.continued_height = below(random, 3) == 0 ? style.row * (4 + below(random, 30)) : 0;
    if (bars_chart.check(&input, &options, NULL))
        assert_fits(&request);
}

static void any_input_fits_any_room(void **state)
{
    g_autoptr(GArray) highlight = patterns_new();
    patterns_add(highlight, "[37]", NULL);
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
        for (int i = below(random, 2) == 0 ? 2 + below(random, SERIES_COUNT - 1) : 1; i > 0; i--)
            g_ptr_array_add(inputs, random_profile(random, (Shape)(seed % SHAPE_COUNT)));
        profiles_align((Profile **)inputs->pdata, inputs->len, PROJECT_FUNCTIONS);
        const Profile *const *profiles = (const Profile *const *)inputs->pdata;
        const ChartOptions options = random_options(random, highlight);
        draw_at_random(random, (ChartInput){profiles, inputs->len, NULL}, options);
        g_autoptr(Comparison) comparison =
            compare(profiles[inputs->len - 1], profiles[0],
                    (CompareOptions){.normalize = options.normalize, .lists_only = true}, NULL);
        if (comparison)
            draw_at_random(random, (ChartInput){profiles, 1, comparison}, options);
    }
}

static void rows_and_rest_add_up_and_no_match_is_lost(void **state)
{
    g_autoptr(GArray) highlight = patterns_new();
    patterns_add(highlight, "7", NULL);
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Profile) profile = random_profile(random, seed % 2 ? TABLE : WAITS);
        const ChartOptions options = random_options(random, highlight);
        g_autoptr(Ranking) ranking =
            ranking_new((const Profile *[]){profile}, 1, NULL,
                        (RankOptions){grouping_of(options.group_by, NULL),
                                      .highlight = options.highlight, .is_for_chart = true});
        const size_t room = 1 + (size_t)below(random, 30);
        const VisibleRows visible = visible_rows_new(ranking, &options, room, true);
        g_autoptr(GPtrArray) rows = visible.rows;
        double sum = 0;
        size_t matches = 0;
        for (guint i = 0; i < rows->len; i++) {
            sum += visible_row(&visible, i)->values[0].value;
            matches += visible_row(&visible, i)->is_match;
        }
        assert_near(sum / profile->total, 1, 1e-12);
        assert_true(visible.ranked_count <= room);
        assert_true(visible.lost_matches == 0 || matches == room);
        for (size_t i = 0; i < ranking->count; i++)
            matches -= ranking->rows[i].is_match;
        assert_int_equal(matches + visible.lost_matches, 0);
    }
}

static void extreme_values_stay_on_the_page(void **state)
{
    g_autoptr(Profile) profile = read_text("event,count\na,1\nb,1\nc,0\n");
    table_add(profile->table, 0, profile->table->chosen, 1e300);
    table_add(profile->table, 2, profile->table->chosen, 1e-300);
    profile->total = 1e300;
    for (int log = 0; log < 2; log++) {
        g_autoptr(Scene) scene =
            layout_simply(&bars_chart, profile, "column", (ChartOptions){.log = log});
        assert_says(scene, "a 1e+300 100% b 1 <0.1% c 1e-300");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_input_fits_any_room),
        cmocka_unit_test(rows_and_rest_add_up_and_no_match_is_lost),
        cmocka_unit_test(extreme_values_stay_on_the_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
