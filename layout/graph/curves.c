/* An arrow runs straight down within its spots, and bends only where no box reaches. So it can
 * cross no box, and no search for a way around one is needed. */
#include "layout/graph/curves.h"

#include <math.h>

/* In ems. */
#define ROOM_FOR_ENDS 2.1
#define EASY_GAP 2.5
#define WIDEST_GAP 6.0

/* How much of its way across a leg would like to have in height. */
#define EASY_SLOPE 0.16

/* With height to fill, gaps grow to this many times what they wish. */
#define MAX_STRETCH 1.8

/* The part of a bend's height for which it keeps its direction at each end. */
#define HANDLE 0.55

static double wished_gap(const Diagram *diagram, const Rank *rank)
{
    double run = 0;
    for (size_t i = 0; i < rank->leg_count; i++)
        run = fmax(run, fabs(rank->legs[i].upper_x - rank->legs[i].lower_x));
    const double wish = fmin(diagram_ems(diagram, ROOM_FOR_ENDS) + EASY_SLOPE * run,
                             diagram_ems(diagram, WIDEST_GAP));
    return rank->gap > 0 ? fmax(fmax(wish, diagram_ems(diagram, EASY_GAP)), rank->gap) : 0;
}

static void space_ranks(Diagram *diagram, double height, bool fills)
{
    const double stretch = fills ? MAX_STRETCH : 1;
    double wished = 0;
    for (size_t r = 0; r < diagram->rank_count; r++)
        wished += stretch * wished_gap(diagram, &diagram->ranks[r]) - diagram->ranks[r].gap;
    const double spare = fmax(height - diagram_height(diagram), 0);
    const double granted = wished > spare ? spare / wished : 1;
    const double pixel = style_snap(diagram->style, 0);
    double top = fills ? (spare - granted * wished) / 2 : 0;
    for (size_t r = 0; r < diagram->rank_count; r++) {
        Rank *rank = &diagram->ranks[r];
        rank->gap += granted * (stretch * wished_gap(diagram, rank) - rank->gap);
        rank->top = floor(top / pixel) * pixel;
        top += rank->height + rank->gap;
    }
}

static double left_of(const Leg *leg)
{
    return fmin(leg->upper_x, leg->lower_x) - leg->thickness;
}

static double right_of(const Leg *leg)
{
    return fmax(leg->upper_x, leg->lower_x) + leg->thickness;
}

/* All the height that the boxes and the leg's own head leave it. */
static void free_bend(const Diagram *diagram, const Rank *rank, Leg *leg)
{
    const Arrow *arrow = &diagram->arrows[leg->arrow];
    const double head = diagram_head(diagram, leg->thickness);
    const double clearance = diagram_ems(diagram, 0.3);
    leg->bend_top = rank->top;
    for (size_t place = 0; place < rank->spot_count; place++) {
        const Spot *spot = &diagram->spots[rank->spots[place]];
        if (spot->x + spot->room / 2 > left_of(leg) && spot->x - spot->room / 2 < right_of(leg))
            leg->bend_top = fmax(leg->bend_top, rank->top + spot->height);
    }
    leg->bend_top += arrow->points_up && leg->upper == arrow->upper ? head : 0;
    leg->bend_bottom =
        rank[1].top - (!arrow->points_up && leg->lower == arrow->lower ? head : clearance);
}

/* Two legs that bend over the same height cross only if their ends say that they must. */
static void align_bends(const Rank *rank)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (Leg *a = rank->legs; a < rank->legs + rank->leg_count; a++) {
            for (Leg *b = rank->legs; b < a; b++) {
                if (left_of(a) > right_of(b) || left_of(b) > right_of(a))
                    continue;
                has_changed |= a->bend_top != b->bend_top || a->bend_bottom != b->bend_bottom;
                a->bend_top = b->bend_top = fmax(a->bend_top, b->bend_top);
                a->bend_bottom = b->bend_bottom = fmin(a->bend_bottom, b->bend_bottom);
            }
        }
    }
}

void curves_assign(Diagram *diagram, double height, bool fills)
{
    space_ranks(diagram, height, fills);
    for (size_t r = 0; r < diagram->rank_count; r++) {
        const Rank *rank = &diagram->ranks[r];
        for (size_t i = 0; i < rank->leg_count; i++)
            free_bend(diagram, rank, &rank->legs[i]);
        align_bends(rank);
    }
}

static Point upper_end(const Diagram *diagram, const Arrow *arrow)
{
    const Box box = diagram_box(diagram, arrow->upper);
    return (Point){diagram->legs[arrow->first_leg].upper_x, box.y + box.height};
}

static Point lower_end(const Diagram *diagram, const Arrow *arrow)
{
    const Leg *leg = &diagram->legs[arrow->first_leg];
    while (leg->next != NO_INDEX)
        leg = &diagram->legs[leg->next];
    return (Point){leg->lower_x, diagram_box(diagram, arrow->lower).y};
}

Point curves_tip(const Diagram *diagram, const Arrow *arrow)
{
    return arrow->points_up ? upper_end(diagram, arrow) : lower_end(diagram, arrow);
}

GArray *curves_trace(const Diagram *diagram, const Arrow *arrow)
{
    /* The line ends just inside the head, so that no seam shows. */
    const double head = 0.9 * diagram_head(diagram, arrow->thickness);
    GArray *steps = g_array_new(false, false, sizeof(PathStep));
    PathStep start = {STEP_MOVE, .to = upper_end(diagram, arrow)};
    start.to.y += arrow->points_up ? head : 0;
    g_array_append_val(steps, start);
    for (size_t at = arrow->first_leg; at != NO_INDEX; at = diagram->legs[at].next) {
        const Leg *leg = &diagram->legs[at];
        const double handle = HANDLE * (leg->bend_bottom - leg->bend_top);
        const PathStep bend[] = {
            {STEP_LINE, .to = {leg->upper_x, leg->bend_top}},
            {STEP_CURVE,
             {leg->lower_x, leg->bend_bottom},
             {{leg->upper_x, leg->bend_top + handle}, {leg->lower_x, leg->bend_bottom - handle}}}};
        g_array_append_vals(steps, bend, G_N_ELEMENTS(bend));
    }
    PathStep end = {STEP_LINE, .to = lower_end(diagram, arrow)};
    end.to.y -= arrow->points_up ? 0 : head;
    return g_array_append_val(steps, end);
}

Point curves_point(Point from, const PathStep *step, double part)
{
    const double rest = 1 - part;
    if (step->kind == STEP_LINE)
        return (Point){rest * from.x + part * step->to.x, rest * from.y + part * step->to.y};
    const Point points[] = {from, step->controls[0], step->controls[1], step->to};
    const double weights[] = {rest * rest * rest, 3 * rest * rest * part, 3 * rest * part * part,
                              part * part * part};
    Point point = {0, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        point = (Point){point.x + weights[i] * points[i].x, point.y + weights[i] * points[i].y};
    return point;
}
