#include "layout/graph/arrow_figures.h"

#include "layout/graph/curves.h"

#include <math.h>

/* In ems: from a figure to its own arrow, and the least to any other. */
#define NEAR 0.22
#define FAR 0.75

/* In ems, between the points at which a line is tested. */
#define SPACING 0.3

#define NEARLY_ALL 0.98

typedef struct {
    Box box;
    const Arrow *arrow; /* of which it is a piece, or NULL */
} Obstacle;

static void add_piece(GArray *obstacles, const Arrow *arrow, Point at, double size)
{
    const Obstacle piece = {{at.x - size / 2, at.y - size / 2, size, size}, arrow};
    g_array_append_val(obstacles, piece);
}

/* The head, and then the line from the top down. */
static void add_arrow(const Diagram *diagram, const Arrow *arrow, GArray *obstacles)
{
    const double head = diagram_head(diagram, arrow->thickness);
    const Point tip = curves_tip(diagram, arrow);
    add_piece(obstacles, arrow, (Point){tip.x, tip.y + (arrow->points_up ? head : -head) / 2},
              head);
    g_autoptr(GArray) steps = curves_trace(diagram, arrow);
    for (guint i = 1; i < steps->len; i++) {
        const Point from = g_array_index(steps, PathStep, i - 1).to;
        const PathStep step = g_array_index(steps, PathStep, i);
        const double length = hypot(step.to.x - from.x, step.to.y - from.y);
        const int count = (int)ceil(length / diagram_ems(diagram, SPACING));
        for (int point = 0; point < count; point++)
            add_piece(obstacles, arrow, curves_point(from, &step, (point + 0.5) / count),
                      arrow->thickness);
    }
}

static double distance_between(Box a, Box b)
{
    const double across = MAX(a.x - b.x - b.width, b.x - a.x - a.width);
    const double down = MAX(a.y - b.y - b.height, b.y - a.y - a.height);
    return MAX(across, down);
}

static bool is_free(const Diagram *diagram, const GArray *obstacles, const Arrow *arrow, Box box)
{
    if (box.x < 0 || box.x + box.width > diagram->width)
        return false;
    for (guint i = 0; i < obstacles->len; i++) {
        const Obstacle *obstacle = &g_array_index(obstacles, Obstacle, i);
        const double least = obstacle->arrow && obstacle->arrow != arrow ? FAR : NEAR / 2;
        if (distance_between(box, obstacle->box) < diagram_ems(diagram, least))
            return false;
    }
    return true;
}

/* Tries the sides of one piece of the line, level with it and then at its corners. */
static bool place_beside(const Diagram *diagram, const GArray *obstacles, const Obstacle *piece,
                         Box *box)
{
    static const Point directions[] = {{1, 0}, {-1, 0}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};
    const double reach = piece->box.width / 2 + diagram_ems(diagram, NEAR);
    const Point at = {piece->box.x + piece->box.width / 2, piece->box.y + piece->box.height / 2};
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++) {
        const Point way = directions[i];
        const double aside = way.y == 0 ? reach + diagram_ems(diagram, 0.15) : 0;
        box->x = at.x - box->width / 2 + way.x * (box->width / 2 + aside);
        box->y = at.y - box->height / 2 + way.y * (box->height / 2 + reach);
        if (is_free(diagram, obstacles, piece->arrow, *box))
            return true;
    }
    return false;
}

/* From the middle of the arrow outwards. */
static bool find_place(const Diagram *diagram, const GArray *obstacles, const Arrow *arrow,
                       Box *box)
{
    enum { MAX_TRIES = 24 };
    const Obstacle *pieces = &g_array_index(obstacles, Obstacle, 0);
    while (pieces->arrow != arrow)
        pieces++;
    size_t count = 0;
    while (pieces[count].arrow == arrow)
        count++;
    for (size_t away = 0; away < count / 2; away += 1 + count / MAX_TRIES) {
        if (place_beside(diagram, obstacles, &pieces[count / 2 - away], box) ||
            (away > 0 && place_beside(diagram, obstacles, &pieces[count / 2 + away], box)))
            return true;
    }
    return false;
}

static NumberText figure_of(const CallGraph *graph, double before, double weight)
{
    return graph->comparison ? number_change(comparison_change(graph->comparison, before, weight))
                             : number_percent(profile_share(graph->profile, weight));
}

static void draw_figure(const Diagram *diagram, const Arrow *arrow, GArray *obstacles,
                        Drawing *drawing)
{
    const Style *style = diagram->style;
    const CallGraph *graph = diagram->graph;
    const GraphFunction *callee = &graph->functions[arrow->call->callee];
    const NumberText figure = figure_of(graph, arrow->call->before, arrow->call->weight);
    const bool is_all =
        !graph->comparison && arrow->call->weight >= NEARLY_ALL * callee->weight.total;
    if (is_all ||
        g_str_equal(figure.text, figure_of(graph, callee->before.total, callee->weight.total).text))
        return;
    Obstacle text = {
        .box = {.width = text_width(style, figure.text, FACE_REGULAR), .height = style->font_size}};
    if (!find_place(diagram, obstacles, arrow, &text.box))
        return;
    draw_text(drawing, style, (Point){text.box.x, text.box.y + text.box.height / 2},
              (Pen){.color = style->theme->muted}, figure.text);
    text.box.x -= diagram_ems(diagram, FAR);
    text.box.width += diagram_ems(diagram, 2 * FAR);
    g_array_append_val(obstacles, text);
}

static int compare_arrows(gconstpointer left, gconstpointer right)
{
    const GraphCall *a = (*(const Arrow *const *)left)->call;
    const GraphCall *b = (*(const Arrow *const *)right)->call;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : (a > b) - (a < b);
}

void arrow_figures_draw(const Diagram *diagram, Drawing *drawing)
{
    g_autoptr(GArray) obstacles = g_array_new(false, false, sizeof(Obstacle));
    g_autoptr(GPtrArray) heaviest_first = g_ptr_array_new();
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        add_arrow(diagram, &diagram->arrows[i], obstacles);
        g_ptr_array_add(heaviest_first, &diagram->arrows[i]);
    }
    for (size_t i = 0; i < diagram->box_count; i++) {
        Obstacle box = {diagram_box(diagram, i), NULL};
        box.box.width += diagram->spots[i].loop ? diagram_ems(diagram, LOOP_REACH + FAR) : 0;
        g_array_append_val(obstacles, box);
    }
    g_ptr_array_sort(heaviest_first, compare_arrows);
    for (guint i = 0; i < heaviest_first->len; i++)
        draw_figure(diagram, heaviest_first->pdata[i], obstacles, drawing);
}
