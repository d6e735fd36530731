/* Ranks are filled from the top, the boxes of highest priority first. Then single boxes move up or
 * down wherever that shortens the edges or the picture. */
#include "layout/graph/ranks.h"

#include <math.h>

/* In ems. Edges that share a gap need more of it to be told apart. */
#define MIN_GAP 1.9
#define GAP_FOR_EACH_EDGE 0.09
#define MAX_CROWDED_GAP 3.4
#define EMPTY_GAP 1.2

/* In ems of height: what it costs that an edge passes one more rank. */
#define COST_OF_PASSING 1.5

/* For each box, the height of the tallest path down from it. */
static double *measure_paths(const GraphLayout *layout)
{
    double *paths = g_new(double, layout->box_count);
    for (size_t box = 0; box < layout->box_count; box++)
        paths[box] = layout->nodes[box].height;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = layout->edge_count; i-- > 0;) {
            const GraphEdge *edge = &layout->edges[i];
            const double path = layout->nodes[edge->upper].height + layout_ems(layout, MIN_GAP) +
                                paths[edge->lower];
            has_grown |= path > paths[edge->upper];
            paths[edge->upper] = fmax(paths[edge->upper], path);
        }
    }
    return paths;
}

/* For each box, the thickness of the edges that end at it, over the room that it takes. */
static double *measure_edges_ended(const GraphLayout *layout)
{
    double *ended = g_new0(double, layout->box_count);
    for (size_t i = 0; i < layout->edge_count; i++) {
        const GraphEdge *edge = &layout->edges[i];
        ended[edge->lower] += edge->thickness / layout->nodes[edge->lower].room;
    }
    return ended;
}

/* The room that `rank` needs. A box that has no rank yet counts as below it. */
static double room_of_rank(const GraphLayout *layout, size_t rank)
{
    double room = 0;
    for (size_t box = 0; box < layout->box_count; box++)
        room += layout->nodes[box].rank == rank ? layout->nodes[box].room : 0;
    for (size_t i = 0; i < layout->edge_count; i++) {
        const GraphEdge *edge = &layout->edges[i];
        if (layout->nodes[edge->upper].rank < rank && rank < layout->nodes[edge->lower].rank)
            room += layout_edge_room(layout, edge->thickness);
    }
    return room;
}

/* A box of one function with no edges would seem to be called like the boxes beside it, so it waits
 * until all edges have ended. */
static bool is_lone_function(const GraphLayout *layout, size_t box)
{
    const GraphNode *node = &layout->nodes[box];
    return node->is_unconnected && layout->next_in_box[node->first_function] == NO_INDEX;
}

/* Returns how many boxes the rank took. */
static size_t fill_rank(GraphLayout *layout, size_t rank, const double *priority, double width)
{
    g_autofree bool *must_wait = g_new0(bool, layout->box_count);
    bool has_edges_left = false;
    for (size_t i = 0; i < layout->edge_count; i++) {
        const GraphEdge *edge = &layout->edges[i];
        must_wait[edge->lower] |= layout->nodes[edge->upper].rank == NO_INDEX;
        has_edges_left |= layout->nodes[edge->lower].rank == NO_INDEX;
    }
    for (size_t box = 0; box < layout->box_count; box++)
        must_wait[box] |= has_edges_left && is_lone_function(layout, box);
    for (size_t taken = 0;;) {
        size_t next = NO_INDEX;
        for (size_t box = 0; box < layout->box_count; box++) {
            if (layout->nodes[box].rank == NO_INDEX && !must_wait[box] &&
                (next == NO_INDEX || priority[box] > priority[next]))
                next = box;
        }
        if (next == NO_INDEX)
            return taken;
        layout->nodes[next].rank = rank;
        must_wait[next] = room_of_rank(layout, rank) > width;
        if (must_wait[next])
            layout->nodes[next].rank = NO_INDEX;
        else
            taken++;
    }
}

static double height_without(const GraphLayout *layout, size_t rank, size_t box)
{
    double height = 0;
    for (size_t other = 0; other < layout->box_count; other++) {
        if (other != box && layout->nodes[other].rank == rank)
            height = MAX(height, layout->nodes[other].height);
    }
    return height;
}

/* The ranks that a box's edges allow, and what each step down costs in their length. */
typedef struct {
    size_t first;
    size_t last;
    double slope;
} RankRange;

static RankRange rank_range(const GraphLayout *layout, size_t box)
{
    if (layout->nodes[box].is_unconnected)
        return (RankRange){0};
    RankRange range = {0, layout->rank_count - 1, 0};
    int pull = 0;
    for (size_t i = 0; i < layout->edge_count; i++) {
        const GraphEdge *edge = &layout->edges[i];
        if (edge->lower == box)
            range.first = MAX(range.first, layout->nodes[edge->upper].rank + 1);
        if (edge->upper == box)
            range.last = MIN(range.last, layout->nodes[edge->lower].rank - 1);
        pull += (edge->lower == box) - (edge->upper == box);
    }
    range.slope = pull * layout_ems(layout, COST_OF_PASSING);
    return range;
}

static bool all_fit(const GraphLayout *layout, size_t from, size_t to, double width)
{
    for (size_t rank = MIN(from, to); rank <= MAX(from, to); rank++) {
        if (room_of_rank(layout, rank) > width)
            return false;
    }
    return true;
}

/* `drift` decides between ranks that cost the same: down if it is negative. */
static void move_box(GraphLayout *layout, size_t box, double drift, double width)
{
    GraphNode *node = &layout->nodes[box];
    const RankRange range = rank_range(layout, box);
    const size_t start = node->rank;
    size_t best = start;
    double min_cost = INFINITY;
    for (size_t rank = range.first; rank <= range.last && range.first < range.last; rank++) {
        const double cost = (double)rank * (range.slope + drift) +
                            fmax(node->height - height_without(layout, rank, box), 0);
        node->rank = rank;
        if (cost < min_cost && (rank == start || all_fit(layout, start, rank, width))) {
            min_cost = cost;
            best = rank;
        }
    }
    node->rank = best;
}

/* A chain of boxes can follow a pull only one box at a time, and the first steps gain nothing. So
 * all sink as far as costs nothing, the lowest first, and then rise again in the same way. */
static void shorten_edges(GraphLayout *layout, double width)
{
    for (size_t rank = layout->rank_count; rank-- > 0;) {
        for (size_t box = 0; box < layout->box_count; box++) {
            if (layout->nodes[box].rank == rank)
                move_box(layout, box, -1e-3, width);
        }
    }
    for (size_t rank = 0; rank < layout->rank_count; rank++) {
        for (size_t box = 0; box < layout->box_count; box++) {
            if (layout->nodes[box].rank == rank)
                move_box(layout, box, 1e-3, width);
        }
    }
}

static void drop_empty_ranks(GraphLayout *layout)
{
    for (size_t rank = layout->rank_count; rank-- > 0;) {
        if (height_without(layout, rank, NO_INDEX) > 0)
            continue;
        for (size_t box = 0; box < layout->box_count; box++)
            layout->nodes[box].rank -= layout->nodes[box].rank > rank;
        layout->rank_count--;
    }
}

static void measure_ranks(GraphLayout *layout)
{
    layout->ranks = g_new0(Rank, layout->rank_count);
    for (size_t i = 0; i < layout->edge_count; i++) {
        const GraphEdge *edge = &layout->edges[i];
        for (size_t r = layout->nodes[edge->upper].rank; r < layout->nodes[edge->lower].rank; r++)
            layout->ranks[r].segment_count++;
        layout->segment_count += layout->nodes[edge->lower].rank - layout->nodes[edge->upper].rank;
    }
    for (size_t r = 0; r < layout->rank_count; r++) {
        Rank *rank = &layout->ranks[r];
        const double gap =
            rank->segment_count == 0
                ? EMPTY_GAP
                : fmin(MIN_GAP + GAP_FOR_EACH_EDGE * (double)rank->segment_count, MAX_CROWDED_GAP);
        rank->height = height_without(layout, r, NO_INDEX);
        rank->gap = r + 1 < layout->rank_count ? layout_ems(layout, gap) : 0;
    }
}

bool ranks_assign(GraphLayout *layout, double width, double height, RankAim aim)
{
    g_autofree double *priority =
        aim == RANKS_LOW ? measure_paths(layout) : measure_edges_ended(layout);
    for (size_t box = 0; box < layout->box_count; box++)
        layout->nodes[box].rank = NO_INDEX;
    const double min_step = layout->style->row + layout_ems(layout, MIN_GAP);
    for (size_t left = layout->box_count; left > 0;) {
        const size_t taken = fill_rank(layout, layout->rank_count++, priority, width);
        if (taken == 0 || (double)(layout->rank_count - 1) * min_step > height)
            return false;
        left -= taken;
    }
    shorten_edges(layout, width);
    drop_empty_ranks(layout);
    measure_ranks(layout);
    return true;
}

/* The heaviest edge that goes on down, or up, from `box`; for NO_INDEX, the heaviest of all.
 * Edges that were turned to break a cycle are no part of a path. */
static const GraphEdge *heaviest_edge(const GraphLayout *layout, size_t box, bool goes_down)
{
    const GraphEdge *heaviest = NULL;
    for (size_t i = 0; i < layout->edge_count; i++) {
        const GraphEdge *edge = &layout->edges[i];
        if ((box == NO_INDEX || box == (goes_down ? edge->upper : edge->lower)) &&
            edge->points_up == layout->graph->profile->is_reversed &&
            (!heaviest || edge->call->weight > heaviest->call->weight))
            heaviest = edge;
    }
    return heaviest;
}

static void mark_main_path(GraphLayout *layout, const GraphEdge *edge, bool goes_down)
{
    for (; edge; edge = heaviest_edge(layout, goes_down ? edge->lower : edge->upper, goes_down)) {
        for (size_t at = edge->first_segment; at != NO_INDEX; at = layout->segments[at].next) {
            layout->nodes[layout->segments[at].upper].is_on_main_path = true;
            layout->nodes[layout->segments[at].lower].is_on_main_path = true;
        }
    }
}

static void cut_edge(GraphLayout *layout, size_t index)
{
    GraphEdge *edge = &layout->edges[index];
    const size_t last_rank = layout->nodes[edge->lower].rank;
    size_t *pointer = &edge->first_segment;
    for (size_t upper = edge->upper; upper != edge->lower;) {
        const size_t r = layout->nodes[upper].rank;
        const size_t lower = r + 1 == last_rank ? edge->lower : layout->node_count++;
        if (lower != edge->lower)
            layout->nodes[lower] =
                (GraphNode){.room = layout_edge_room(layout, edge->thickness), .rank = r + 1};
        EdgeSegment *segment = &layout->ranks[r].segments[layout->ranks[r].segment_count++];
        *segment = (EdgeSegment){index, NO_INDEX, upper, lower, .thickness = edge->thickness};
        *pointer = (size_t)(segment - layout->segments);
        pointer = &segment->next;
        upper = lower;
    }
}

static void list_nodes(GraphLayout *layout)
{
    layout->order = g_new(size_t, layout->node_count);
    size_t *next = layout->order;
    for (size_t r = 0; r < layout->rank_count; r++) {
        Rank *rank = &layout->ranks[r];
        rank->nodes = next;
        for (size_t node = 0; node < layout->node_count; node++) {
            if (layout->nodes[node].rank == r) {
                layout->nodes[node].place = rank->node_count++;
                *next++ = node;
            }
        }
    }
}

void segments_make(GraphLayout *layout)
{
    layout->segments = g_new0(EdgeSegment, layout->segment_count + 1);
    layout->nodes = g_renew(GraphNode, layout->nodes, layout->box_count + layout->segment_count);
    EdgeSegment *next = layout->segments;
    for (size_t r = 0; r < layout->rank_count; r++) {
        layout->ranks[r].segments = next;
        next += layout->ranks[r].segment_count;
        layout->ranks[r].segment_count = 0;
    }
    for (size_t i = 0; i < layout->edge_count; i++)
        cut_edge(layout, i);
    list_nodes(layout);
    mark_main_path(layout, heaviest_edge(layout, NO_INDEX, true), true);
    mark_main_path(layout, heaviest_edge(layout, NO_INDEX, true), false);
}
