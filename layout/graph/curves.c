/* An edge runs straight down within its nodes, and bends only where no box reaches. So it can
 * cross no box, and no search for a way around one is needed. */
#include "layout/graph/curves.h"

#include <math.h>

/* In ems. */
#define ROOM_FOR_ENDS 2.1
#define IDEAL_GAP 2.5
#define MAX_GAP 6.0

/* The ideal height of a segment, as a part of how far it runs across. */
#define IDEAL_SLOPE 0.16

/* With height to fill, gaps grow to this many times their ideal. */
#define MAX_STRETCH 1.8

/* The part of a bend's height for which it keeps its direction at each end. */
#define HANDLE 0.55

static double ideal_gap(const GraphLayout *layout, const Rank *rank)
{
    double run = 0;
    for (size_t i = 0; i < rank->segment_count; i++)
        run = fmax(run, fabs(rank->segments[i].upper_x - rank->segments[i].lower_x));
    const double target =
        fmin(layout_ems(layout, ROOM_FOR_ENDS) + IDEAL_SLOPE * run, layout_ems(layout, MAX_GAP));
    return rank->gap > 0 ? fmax(fmax(target, layout_ems(layout, IDEAL_GAP)), rank->gap) : 0;
}

static void space_ranks(GraphLayout *layout, double height, bool fills)
{
    const double stretch = fills ? MAX_STRETCH : 1;
    double wanted = 0;
    for (size_t r = 0; r < layout->rank_count; r++)
        wanted += stretch * ideal_gap(layout, &layout->ranks[r]) - layout->ranks[r].gap;
    const double spare = fmax(height - layout_height(layout), 0);
    const double granted = wanted > spare ? spare / wanted : 1;
    const double pixel = style_pixel(layout->style);
    double top = fills ? (spare - granted * wanted) / 2 : 0;
    for (size_t r = 0; r < layout->rank_count; r++) {
        Rank *rank = &layout->ranks[r];
        rank->gap += granted * (stretch * ideal_gap(layout, rank) - rank->gap);
        rank->top = floor(top / pixel) * pixel;
        top += rank->height + rank->gap;
    }
}

static double left_of(const EdgeSegment *segment)
{
    return fmin(segment->upper_x, segment->lower_x) - segment->thickness;
}

static double right_of(const EdgeSegment *segment)
{
    return fmax(segment->upper_x, segment->lower_x) + segment->thickness;
}

/* All the height that the boxes and the segment's own head leave it. */
static void free_bend(const GraphLayout *layout, const Rank *rank, EdgeSegment *segment)
{
    const GraphEdge *edge = &layout->edges[segment->edge];
    const double head = layout_head(layout, segment->thickness);
    const double clearance = layout_ems(layout, 0.3);
    segment->bend_top = rank->top;
    for (size_t place = 0; place < rank->node_count; place++) {
        const GraphNode *node = &layout->nodes[rank->nodes[place]];
        if (node->x + node->room / 2 > left_of(segment) &&
            node->x - node->room / 2 < right_of(segment))
            segment->bend_top = fmax(segment->bend_top, rank->top + node->height);
    }
    segment->bend_top += edge->points_up && segment->upper == edge->upper ? head : 0;
    segment->bend_bottom =
        rank[1].top - (!edge->points_up && segment->lower == edge->lower ? head : clearance);
}

/* Two segments that bend over the same height cross only if their ends say that they must. */
static void align_bends(const Rank *rank)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (EdgeSegment *a = rank->segments; a < rank->segments + rank->segment_count; a++) {
            for (EdgeSegment *b = rank->segments; b < a; b++) {
                if (left_of(a) > right_of(b) || left_of(b) > right_of(a))
                    continue;
                has_changed |= a->bend_top != b->bend_top || a->bend_bottom != b->bend_bottom;
                a->bend_top = b->bend_top = fmax(a->bend_top, b->bend_top);
                a->bend_bottom = b->bend_bottom = fmin(a->bend_bottom, b->bend_bottom);
            }
        }
    }
}

void curves_assign(GraphLayout *layout, double height, bool fills)
{
    space_ranks(layout, height, fills);
    for (size_t r = 0; r < layout->rank_count; r++) {
        const Rank *rank = &layout->ranks[r];
        for (size_t i = 0; i < rank->segment_count; i++)
            free_bend(layout, rank, &rank->segments[i]);
        align_bends(rank);
    }
}

static Point upper_end(const GraphLayout *layout, const GraphEdge *edge)
{
    const Box box = layout_box(layout, edge->upper);
    return (Point){layout->segments[edge->first_segment].upper_x, box.y + box.height};
}

static Point lower_end(const GraphLayout *layout, const GraphEdge *edge)
{
    const EdgeSegment *segment = &layout->segments[edge->first_segment];
    while (segment->next != NO_INDEX)
        segment = &layout->segments[segment->next];
    return (Point){segment->lower_x, layout_box(layout, edge->lower).y};
}

Point curves_tip(const GraphLayout *layout, const GraphEdge *edge)
{
    return edge->points_up ? upper_end(layout, edge) : lower_end(layout, edge);
}

GArray *curves_trace(const GraphLayout *layout, const GraphEdge *edge)
{
    /* The line ends just inside the head, so that no seam shows. */
    const double head = 0.9 * layout_head(layout, edge->thickness);
    GArray *steps = g_array_new(false, false, sizeof(PathStep));
    PathStep start = {STEP_MOVE, .to = upper_end(layout, edge)};
    start.to.y += edge->points_up ? head : 0;
    g_array_append_val(steps, start);
    for (size_t at = edge->first_segment; at != NO_INDEX; at = layout->segments[at].next) {
        const EdgeSegment *segment = &layout->segments[at];
        const double handle = HANDLE * (segment->bend_bottom - segment->bend_top);
        const PathStep bend[] = {{STEP_LINE, .to = {segment->upper_x, segment->bend_top}},
                                 {STEP_CURVE,
                                  {segment->lower_x, segment->bend_bottom},
                                  {{segment->upper_x, segment->bend_top + handle},
                                   {segment->lower_x, segment->bend_bottom - handle}}}};
        g_array_append_vals(steps, bend, G_N_ELEMENTS(bend));
    }
    PathStep end = {STEP_LINE, .to = lower_end(layout, edge)};
    end.to.y -= edge->points_up ? 0 : head;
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
