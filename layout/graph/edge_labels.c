#include "layout/graph/edge_labels.h"

#include "layout/graph/curves.h"
#include "model/compare.h"

#include <math.h>

/* In ems: from a label to its own edge, and the least to any other. */
#define OWN_EDGE_GAP 0.22
#define OTHER_EDGE_GAP 0.75

/* In ems, between the points at which a line is tested. */
#define SPACING 0.3

#define NEARLY_ALL 0.98

typedef struct {
    Box box;
    const GraphEdge *edge; /* of which it is a piece, or NULL */
} Obstacle;

static void add_piece(GArray *obstacles, const GraphEdge *edge, Point at, double size)
{
    const Obstacle piece = {{at.x - size / 2, at.y - size / 2, size, size}, edge};
    g_array_append_val(obstacles, piece);
}

/* The head, and then the line from the top down. */
static void add_edge(const GraphLayout *layout, const GraphEdge *edge, GArray *obstacles)
{
    const double head = layout_head(layout, edge->thickness);
    const Point tip = curves_tip(layout, edge);
    add_piece(obstacles, edge, (Point){tip.x, tip.y + (edge->points_up ? head : -head) / 2}, head);
    g_autoptr(GArray) steps = curves_trace(layout, edge);
    for (guint i = 1; i < steps->len; i++) {
        const Point from = g_array_index(steps, PathStep, i - 1).to;
        const PathStep step = g_array_index(steps, PathStep, i);
        const double length = hypot(step.to.x - from.x, step.to.y - from.y);
        const int count = (int)ceil(length / layout_ems(layout, SPACING));
        for (int point = 0; point < count; point++)
            add_piece(obstacles, edge, curves_point(from, &step, (point + 0.5) / count),
                      edge->thickness);
    }
}

static double distance_between(Box a, Box b)
{
    const double across = MAX(a.x - b.x - b.width, b.x - a.x - a.width);
    const double down = MAX(a.y - b.y - b.height, b.y - a.y - a.height);
    return MAX(across, down);
}

static bool is_free(const GraphLayout *layout, const GArray *obstacles, const GraphEdge *edge,
                    Box box)
{
    if (box.x < 0 || box.x + box.width > layout->width)
        return false;
    for (guint i = 0; i < obstacles->len; i++) {
        const Obstacle *obstacle = &g_array_index(obstacles, Obstacle, i);
        const double min_distance =
            obstacle->edge && obstacle->edge != edge ? OTHER_EDGE_GAP : OWN_EDGE_GAP / 2;
        if (distance_between(box, obstacle->box) < layout_ems(layout, min_distance))
            return false;
    }
    return true;
}

/* Tries the sides of one piece of the line, level with it and then at its corners. */
static bool place_beside(const GraphLayout *layout, const GArray *obstacles, const Obstacle *piece,
                         Box *box)
{
    static const Point directions[] = {{1, 0}, {-1, 0}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};
    const double reach = piece->box.width / 2 + layout_ems(layout, OWN_EDGE_GAP);
    const Point at = {piece->box.x + piece->box.width / 2, piece->box.y + piece->box.height / 2};
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++) {
        const Point way = directions[i];
        const double aside = way.y == 0 ? reach + layout_ems(layout, 0.15) : 0;
        box->x = at.x - box->width / 2 + way.x * (box->width / 2 + aside);
        box->y = at.y - box->height / 2 + way.y * (box->height / 2 + reach);
        if (is_free(layout, obstacles, piece->edge, *box))
            return true;
    }
    return false;
}

/* From the middle of the edge outwards. */
static bool find_place(const GraphLayout *layout, const GArray *obstacles, const GraphEdge *edge,
                       Box *box)
{
    enum { MAX_TRIES = 24 };
    const Obstacle *pieces = &g_array_index(obstacles, Obstacle, 0);
    while (pieces->edge != edge)
        pieces++;
    size_t count = 0;
    while (pieces[count].edge == edge)
        count++;
    for (size_t away = 0; away < count / 2; away += 1 + count / MAX_TRIES) {
        if (place_beside(layout, obstacles, &pieces[count / 2 - away], box) ||
            (away > 0 && place_beside(layout, obstacles, &pieces[count / 2 + away], box)))
            return true;
    }
    return false;
}

/* Empty for a change that is noise or a small part of the callee's, or that its box says too. */
static NumberText change_text(const CallGraph *graph, const GraphCall *call)
{
    const GraphFunction *callee = &graph->functions[call->callee];
    if (!call_graph_carries_change(graph, call) || graph_function_is_new_and_large(callee))
        return (NumberText){""};
    const NumberText text = call_graph_change_text(graph, call->before, call->weight);
    const NumberText whole = comparison_change_text(graph->comparison, callee->change);
    return g_str_equal(text.text, whole.text) ? (NumberText){""} : text;
}

/* Empty where the callee's box says the same. */
static NumberText share_text(const CallGraph *graph, const GraphCall *call)
{
    const double total = graph->functions[call->callee].weight.total;
    const NumberText text = number_percent(profile_share(graph->profile, call->weight));
    const NumberText whole = number_percent(profile_share(graph->profile, total));
    return call->weight >= NEARLY_ALL * total || g_str_equal(text.text, whole.text)
               ? (NumberText){""}
               : text;
}

static bool try_label(const GraphLayout *layout, const GraphEdge *edge, const char *text,
                      GArray *obstacles, Drawing *drawing)
{
    const Style *style = layout->style;
    Obstacle label = {
        .box = {.width = text_width(style, text, FACE_REGULAR), .height = style->font_size}};
    if (!*text || !find_place(layout, obstacles, edge, &label.box))
        return false;
    draw_text(drawing, style, (Point){label.box.x, label.box.y + label.box.height / 2},
              (Pen){.color = style->theme->muted}, text);
    label.box.x -= layout_ems(layout, OTHER_EDGE_GAP);
    label.box.width += layout_ems(layout, 2 * OTHER_EDGE_GAP);
    g_array_append_val(obstacles, label);
    return true;
}

static void draw_label(const GraphLayout *layout, const GraphEdge *edge, GArray *obstacles,
                       Drawing *drawing)
{
    const GraphCall *call = edge->call;
    const CallGraph *graph = layout->graph;
    const NumberText weight =
        graph->comparison ? change_text(graph, call) : share_text(graph, call);
    const bool is_every_call =
        call->count >= NEARLY_ALL * graph->functions[call->callee].weight.calls;
    const NumberText both =
        with_call_count(weight, call->count_before, is_every_call ? 0 : call->count);
    if (!try_label(layout, edge, both.text, obstacles, drawing) &&
        !g_str_equal(both.text, weight.text))
        try_label(layout, edge, weight.text, obstacles, drawing);
}

static int compare_edges(gconstpointer left, gconstpointer right)
{
    const GraphCall *a = (*(const GraphEdge *const *)left)->call;
    const GraphCall *b = (*(const GraphEdge *const *)right)->call;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(a, b);
}

void edge_labels_draw(const GraphLayout *layout, Drawing *drawing)
{
    g_autoptr(GArray) obstacles = g_array_new(false, false, sizeof(Obstacle));
    g_autoptr(GPtrArray) heaviest_first = g_ptr_array_new();
    for (size_t i = 0; i < layout->edge_count; i++) {
        add_edge(layout, &layout->edges[i], obstacles);
        g_ptr_array_add(heaviest_first, &layout->edges[i]);
    }
    for (size_t i = 0; i < layout->box_count; i++) {
        Obstacle box = {layout_box(layout, i), NULL};
        box.box.width +=
            layout->nodes[i].loop ? layout_ems(layout, LOOP_REACH + OTHER_EDGE_GAP) : 0;
        g_array_append_val(obstacles, box);
    }
    g_ptr_array_sort(heaviest_first, compare_edges);
    for (guint i = 0; i < heaviest_first->len; i++)
        draw_label(layout, heaviest_first->pdata[i], obstacles, drawing);
}
