/* The stages of the layout, held to their promises on seeded graphs. */
#include "analysis/selection/selection.h"
#include "layout/graph/curves.h"
#include "layout/graph/fitting.h"
#include "layout/graph/order.h"
#include "layout/graph/positions.h"
#include "tests/scenes.h"

#define SLACK 1e-6

typedef void (*Check)(const GraphLayout *layout, const ChartRequest *request);

static void check_profile(const Profile *profile, const Style *style, Box room, size_t top,
                          Check check)
{
    g_autoptr(Labeler) labeler = labeler_new(style);
    const ChartRequest request = {style,   {&profile, 1, NULL}, {.top = top},
                                  labeler, room.width,          .height = room.height};
    g_autoptr(Shortlist) shortlist =
        shortlist_new((ShortlistRequest){profile, .max_count = top ? top : 60});
    g_auto(Fit) fit = fit_graph(&request, shortlist);
    layout_finish(fit.layout, request.height, false);
    check(fit.layout, &request);
}

static void check_text(const char *text, Check check)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Profile) profile = read_text(text);
    check_profile(profile, &style, (Box){0, 0, 876, 800}, 0, check);
}

/* In every size of type, from the least room up, tangled by --top or not, and reversed or not. */
static void check_random(Check check)
{
    for (uint32_t seed = 1; seed <= 42; seed++) {
        const Style style = fixed_style(SIZES[seed % 5].name, THEMES[0]);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = random_folded(seed, g_rand_int_range(random, 1, 80));
        g_autoptr(Profile) profile = read_text(text);
        assert_true(selection_apply(&(Selection){.reverse = seed % 4 == 0}, profile, NULL));
        const double width =
            style.font_size * (seed % 7 == 0 ? 18 : g_rand_double_range(random, 18, 100));
        const double height =
            style.row * (seed % 6 == 0 ? 3.5 : g_rand_double_range(random, 4, 70));
        check_profile(profile, &style, (Box){0, 0, width, height}, seed % 3 == 0 ? 40 : 0, check);
    }
}

static bool is_inside(Point point, Box box)
{
    return point.x > box.x + SLACK && point.x < box.x + box.width - SLACK &&
           point.y > box.y + SLACK && point.y < box.y + box.height - SLACK;
}

static void check_boxes(const GraphLayout *layout, const ChartRequest *request)
{
    for (size_t i = 0; i < layout->box_count; i++) {
        const Box a = layout_box(layout, i);
        assert_true(a.x >= -SLACK && a.x + a.width <= request->width + SLACK);
        assert_true(a.y >= -SLACK && a.y + a.height <= request->height + SLACK);
        for (size_t other = 0; other < i; other++) {
            const Box b = layout_box(layout, other);
            assert_true(a.x > b.x + b.width || b.x > a.x + a.width || a.y > b.y + b.height ||
                        b.y > a.y + a.height);
        }
    }
}

static void boxes_stay_apart_and_within_the_room(void **state)
{
    check_random(check_boxes);
}

static void assert_clear_of_boxes(const GraphLayout *layout, Point point, double thickness)
{
    assert_true(point.x >= thickness / 2 && point.x <= layout->width - thickness / 2);
    for (size_t i = 0; i < layout->box_count; i++) {
        Box box = layout_box(layout, i);
        box.x -= thickness / 2;
        box.width += thickness;
        assert_false(is_inside(point, box));
    }
}

static void check_curves(const GraphLayout *layout, const ChartRequest *request)
{
    for (const GraphEdge *edge = layout->edges; edge < layout->edges + layout->edge_count; edge++) {
        g_autoptr(GArray) steps = curves_trace(layout, edge);
        for (guint i = 1; i < steps->len; i++) {
            const Point from = g_array_index(steps, PathStep, i - 1).to;
            const PathStep *step = &g_array_index(steps, PathStep, i);
            assert_true(step->to.y >= from.y - SLACK);
            for (int part = 0; part <= 24; part++)
                assert_clear_of_boxes(layout, curves_point(from, step, part / 24.0),
                                      edge->thickness);
        }
    }
}

static void no_edge_crosses_a_box(void **state)
{
    check_random(check_curves);
}

static size_t last_function(const GraphLayout *layout, size_t box)
{
    size_t function = layout->nodes[box].first_function;
    while (layout->next_in_box[function] != NO_INDEX)
        function = layout->next_in_box[function];
    return function;
}

static void check_meaning(const GraphLayout *layout, const ChartRequest *request)
{
    size_t drawn = layout->edge_count + layout->graph->function_count - layout->box_count;
    for (size_t box = 0; box < layout->box_count; box++)
        drawn += layout->nodes[box].loop != NULL;
    assert_int_equal(drawn, layout->graph->call_count);
    for (const GraphEdge *edge = layout->edges; edge < layout->edges + layout->edge_count; edge++) {
        const GraphCall *call = edge->call;
        assert_int_equal(last_function(layout, edge->upper),
                         edge->points_up ? call->callee : call->caller);
        assert_int_equal(layout->nodes[edge->lower].first_function,
                         edge->points_up ? call->caller : call->callee);
        const Box box = layout_box(layout, edge->points_up ? edge->upper : edge->lower);
        const Point tip = curves_tip(layout, edge);
        assert_true(tip.x > box.x && tip.x < box.x + box.width);
        assert_near(tip.y, box.y + (edge->points_up ? box.height : 0), SLACK);
    }
}

static void every_call_is_drawn_between_its_own_rows(void **state)
{
    check_random(check_meaning);
    check_text("main;a;b;c;a;b;leaf 1\n", check_meaning);
}

static void check_no_crossing(const GraphLayout *layout, const ChartRequest *request)
{
    assert_true(layout->edge_count >= 6);
    assert_int_equal(order_count_crossings(layout), 0);
}

static void trees_and_ladders_have_no_crossing(void **state)
{
    g_autoptr(GString) tree = g_string_new(NULL);
    for (int leaf = 0; leaf < 27; leaf++)
        g_string_append_printf(tree, "main;a%d;b%d;c%d %d\n", leaf % 3, leaf % 9, leaf, 10 + leaf);
    check_text(tree->str, check_no_crossing);
    check_text("m;a;x 9\nm;b;z 8\nm;c;x 7\nm;c;z 6\nm;a;y 5\nm;b;w 4\n", check_no_crossing);
}

static void check_heaviest_is_upright(const GraphLayout *layout, const ChartRequest *request)
{
    size_t count = 0;
    for (const EdgeSegment *segment = layout->segments;
         segment < layout->segments + layout->segment_count; segment++) {
        if (layout->edges[segment->edge].call->weight < 100)
            continue;
        assert_near(segment->upper_x, layout->main_path_x, 0.01);
        assert_near(segment->lower_x, layout->main_path_x, 0.01);
        count++;
    }
    assert_int_equal(count, 3);
}

static void the_heaviest_path_is_straight(void **state)
{
    check_text("main;serve;parse;hot 100\nmain;serve;parse;a_rather_long_name 9\nmain;serve;log 8\n"
               "main;serve;reply;send 7\nmain;start_up;load 6\nmain;start_up;send 5\n",
               check_heaviest_is_upright);
}

static void check_one_pile(const GraphLayout *layout, const ChartRequest *request)
{
    assert_int_equal(layout->graph->function_count, 8);
    assert_true(layout_height(layout) <= 9 * layout->style->row);
}

static void a_chain_costs_a_row_for_each_function(void **state)
{
    check_text("a;b;c;d;e;f;g;h 1\n", check_one_pile);
}

static void packing_shares_a_squeeze_by_weight(void **state)
{
    PackedItem items[] = {{10, 20, .weight = 3}, {10, 22, .weight = 1}, {10, 99, .weight = 1}};
    pack(items, G_N_ELEMENTS(items), 0, 100);
    assert_near(items[0].x, 18, SLACK);
    assert_near(items[1].x, 28, SLACK);
    assert_near(items[2].x, 95, SLACK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_stay_apart_and_within_the_room),
        cmocka_unit_test(no_edge_crosses_a_box),
        cmocka_unit_test(every_call_is_drawn_between_its_own_rows),
        cmocka_unit_test(trees_and_ladders_have_no_crossing),
        cmocka_unit_test(the_heaviest_path_is_straight),
        cmocka_unit_test(a_chain_costs_a_row_for_each_function),
        cmocka_unit_test(packing_shares_a_squeeze_by_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
