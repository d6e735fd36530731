/* Rank by rank, each node is pulled towards those that it is joined to. At first segments pull like
 * springs, which spreads the strain evenly. Later a segment pulls harder the shorter it is, so that
 * those which are nearly upright become so. */
#include "layout/graph/positions.h"

#include <math.h>

enum { ROUGH_ROUNDS = 3, SPRING_ROUNDS = 16, SHARP_ROUNDS = 24, PORT_ROUNDS = 3 };

#define MAIN_PATH_PULL 1e9
#define COST_OF_BENT_MAIN_PATH 20

/* With the room of its left neighbours taken off each target, this is isotonic regression, which
 * pooling adjacent violators solves. The last item of a pool holds its target and its weight. */
void pack(PackedItem *items, size_t count, double left, double right)
{
    double used = 0;
    for (size_t i = 0; i < count; i++) {
        PackedItem *item = &items[i];
        item->x = used + item->room / 2;
        used += item->room;
        item->target -= item->x;
        item->run_start = i;
        while (item->run_start > 0 && items[item->run_start - 1].target > item->target) {
            const PackedItem *before = &items[item->run_start - 1];
            item->weight += before->weight;
            item->target += (before->target - item->target) * before->weight / item->weight;
            item->run_start = before->run_start;
        }
    }
    for (size_t end = count; end > 0; end = items[end - 1].run_start) {
        const double shift = MAX(MIN(items[end - 1].target, right - used), left);
        for (size_t i = items[end - 1].run_start; i < end; i++)
            items[i].x += shift;
    }
}

typedef struct {
    GraphLayout *layout;
    PackedItem *items;
    double slack; /* segments that run less far across than this pull like springs */
} Placement;

static double importance_of(const GraphLayout *layout, const EdgeSegment *segment)
{
    const bool is_passing =
        segment->upper >= layout->box_count && segment->lower >= layout->box_count;
    return (0.5 + segment->thickness / layout_ems(layout, 0.14)) * (is_passing ? 2 : 1);
}

static void add_pulls(const Placement *placement, const Rank *gap, bool is_above)
{
    const GraphNode *nodes = placement->layout->nodes;
    for (const EdgeSegment *segment = gap->segments; segment < gap->segments + gap->segment_count;
         segment++) {
        const GraphNode *own = &nodes[is_above ? segment->lower : segment->upper];
        const GraphNode *other = &nodes[is_above ? segment->upper : segment->lower];
        const double pull = importance_of(placement->layout, segment) /
                            MAX(fabs(own->x - other->x), placement->slack);
        placement->items[own->place].target += pull * other->x;
        placement->items[own->place].weight += pull;
    }
}

static void place_rank(const Placement *placement, size_t r)
{
    GraphLayout *layout = placement->layout;
    const Rank *rank = &layout->ranks[r];
    for (size_t place = 0; place < rank->node_count; place++) {
        const GraphNode *node = &layout->nodes[rank->nodes[place]];
        const double weight = node->is_on_main_path ? MAIN_PATH_PULL : 1 / MAIN_PATH_PULL;
        placement->items[place] = (PackedItem){
            node->room, weight * (node->is_on_main_path ? layout->main_path_x : node->x),
            .weight = weight};
    }
    if (r > 0)
        add_pulls(placement, rank - 1, true);
    add_pulls(placement, rank, false);
    for (size_t place = 0; place < rank->node_count; place++)
        placement->items[place].target /= placement->items[place].weight;
    pack(placement->items, rank->node_count, 0, layout->width);
    for (size_t place = 0; place < rank->node_count; place++)
        layout->nodes[rank->nodes[place]].x = placement->items[place].x;
}

static void relax(const Placement *placement, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        for (size_t r = 0; r < placement->layout->rank_count; r++)
            place_rank(placement, r);
        for (size_t r = placement->layout->rank_count; r-- > 0;)
            place_rank(placement, r);
    }
}

/* Where the heaviest path could run through every one of its nodes, no nearer to their sides than
 * `inset`. If it cannot, the interval's ends are the wrong way round. */
static Interval main_path_range(const GraphLayout *layout, double inset)
{
    Interval range = {0, layout->width};
    for (size_t r = 0; r < layout->rank_count; r++) {
        const Rank *rank = &layout->ranks[r];
        double used = 0;
        double left = NAN;
        double reach = 0;
        for (size_t place = 0; place < rank->node_count; place++) {
            const GraphNode *node = &layout->nodes[rank->nodes[place]];
            left = node->is_on_main_path ? used + node->room / 2 : left;
            reach = node->is_on_main_path ? fmax(node->width / 2 - inset, 0) : reach;
            used += node->room;
        }
        if (!isnan(left))
            range = (Interval){fmax(range.left, left - reach),
                               fmin(range.right, layout->width - (used - left) + reach)};
    }
    return range;
}

/* Through the middle of its boxes if that can be, and else at least through them all. */
static double choose_main_path_x(const GraphLayout *layout)
{
    const Interval centered = main_path_range(layout, INFINITY);
    const Interval within = main_path_range(layout, layout_ems(layout, 2 * CORNER));
    const double middle = (centered.left + centered.right) / 2;
    return within.left <= within.right ? CLAMP(middle, within.left, within.right)
                                       : (within.left + within.right) / 2;
}

static Placement begin(GraphLayout *layout, PackedItem *items)
{
    layout->main_path_x = choose_main_path_x(layout);
    for (size_t node = 0; node < layout->node_count; node++)
        layout->nodes[node].x = layout->main_path_x;
    return (Placement){layout, items, layout->width};
}

double positions_estimate(GraphLayout *layout)
{
    g_autofree PackedItem *items = g_new(PackedItem, layout->node_count);
    const Placement placement = begin(layout, items);
    relax(&placement, ROUGH_ROUNDS);
    double cost = 0;
    for (size_t i = 0; i < layout->segment_count; i++) {
        const EdgeSegment *segment = &layout->segments[i];
        const GraphNode *upper = &layout->nodes[segment->upper];
        const GraphNode *lower = &layout->nodes[segment->lower];
        cost += fabs(upper->x - lower->x) * importance_of(layout, segment);
    }
    for (const GraphNode *node = layout->nodes; node < layout->nodes + layout->node_count; node++) {
        if (node->is_on_main_path)
            cost += COST_OF_BENT_MAIN_PATH *
                    fabs(layout_nearest_x(layout, node, layout->main_path_x) - layout->main_path_x);
    }
    return cost;
}

static void center(GraphLayout *layout)
{
    double left = layout->width;
    double right = 0;
    for (size_t i = 0; i < layout->node_count; i++) {
        left = fmin(left, layout->nodes[i].x - layout->nodes[i].room / 2);
        right = fmax(right, layout->nodes[i].x + layout->nodes[i].room / 2);
    }
    for (size_t i = 0; i < layout->node_count; i++)
        layout->nodes[i].x += (layout->width - right - left) / 2;
    layout->main_path_x += (layout->width - right - left) / 2;
}

void positions_assign(GraphLayout *layout)
{
    g_autofree PackedItem *items = g_new(PackedItem, layout->node_count);
    Placement placement = begin(layout, items);
    relax(&placement, SPRING_ROUNDS);
    for (int round = 0; round < SHARP_ROUNDS; round++) {
        placement.slack = layout_ems(layout, 8 * pow(0.75, round));
        relax(&placement, 2);
    }
    center(layout);
}

/* Under the middle of the narrower node, or on the main path, as far as both nodes reach. */
static void start_segment(const GraphLayout *layout, EdgeSegment *segment)
{
    const GraphNode *upper = &layout->nodes[segment->upper];
    const GraphNode *lower = &layout->nodes[segment->lower];
    const GraphNode *narrow = upper->width < lower->width ? upper : lower;
    const double target = upper->is_on_main_path && lower->is_on_main_path
                              ? layout_nearest_x(layout, narrow, layout->main_path_x)
                              : narrow->x;
    const double x = layout_nearest_x(layout, narrow == upper ? lower : upper, target);
    segment->upper_x = layout_nearest_x(layout, upper, x);
    segment->lower_x = layout_nearest_x(layout, lower, x);
}

/* Fills `segments` with those at one side of a box, from the left. Returns how many there are. */
static size_t list_segments(const GraphLayout *layout, size_t box, bool is_top,
                            EdgeSegment **segments)
{
    const size_t r = layout->nodes[box].rank;
    if (is_top ? r == 0 : r + 1 == layout->rank_count)
        return 0;
    const Rank *gap = &layout->ranks[is_top ? r - 1 : r];
    const Rank *far = &layout->ranks[is_top ? r - 1 : r + 1];
    size_t count = 0;
    for (size_t place = 0; place < far->node_count; place++) {
        for (EdgeSegment *segment = gap->segments; segment < gap->segments + gap->segment_count;
             segment++) {
            if (segment->upper == (is_top ? far->nodes[place] : box) &&
                segment->lower == (is_top ? box : far->nodes[place]))
                segments[count++] = segment;
        }
    }
    return count;
}

static void spread_side(const GraphLayout *layout, size_t box, bool is_top)
{
    const GraphNode *node = &layout->nodes[box];
    g_autofree EdgeSegment **segments = g_new(EdgeSegment *, layout->edge_count + 1);
    const size_t count = list_segments(layout, box, is_top, segments);
    g_autofree PackedItem *items = g_new(PackedItem, count + 1);
    for (size_t i = 0; i < count; i++) {
        const EdgeSegment *segment = segments[i];
        const double far_x = is_top ? segment->upper_x : segment->lower_x;
        const double target = layout_nearest_x(layout, node, far_x);
        const bool is_on_main_path = layout->nodes[segment->upper].is_on_main_path &&
                                     layout->nodes[segment->lower].is_on_main_path;
        items[i] = (PackedItem){layout_edge_room(layout, segment->thickness), target,
                                .weight = is_on_main_path   ? 1e9
                                          : target == far_x ? 1e3
                                                            : 1};
    }
    pack(items, count, node->x - node->width / 2, node->x + node->width / 2);
    for (size_t i = 0; i < count; i++)
        *(is_top ? &segments[i]->lower_x : &segments[i]->upper_x) = items[i].x;
}

/* Where a passing edge may be without coming closer to its neighbours than it should. */
static Interval free_range(const GraphLayout *layout, const GraphNode *node)
{
    const Rank *rank = &layout->ranks[node->rank];
    Interval range = {node->room / 2, layout->width - node->room / 2};
    if (node->place > 0) {
        const GraphNode *left = &layout->nodes[rank->nodes[node->place - 1]];
        range.left += left->x + left->room / 2;
    }
    if (node->place + 1 < rank->node_count) {
        const GraphNode *right = &layout->nodes[rank->nodes[node->place + 1]];
        range.right = right->x - (right->room + node->room) / 2;
    }
    return range;
}

/* Puts as many of an edge's passing nodes as it can on one line, from the lower end of `first` on.
 * Returns the segment that leaves the last of them. */
static const EdgeSegment *straighten_run(GraphLayout *layout, const EdgeSegment *first)
{
    Interval common = free_range(layout, &layout->nodes[first->lower]);
    const EdgeSegment *end = &layout->segments[first->next];
    for (; end->next != NO_INDEX; end = &layout->segments[end->next]) {
        const Interval own = free_range(layout, &layout->nodes[end->lower]);
        if (own.left > common.right || own.right < common.left)
            break;
        common = (Interval){fmax(common.left, own.left), fmin(common.right, own.right)};
    }
    const double above = layout->nodes[first->upper].x;
    const double target =
        layout_nearest_x(layout, &layout->nodes[first->upper],
                         layout_nearest_x(layout, &layout->nodes[end->lower], above));
    for (const EdgeSegment *segment = first; segment != end;
         segment = &layout->segments[segment->next]) {
        if (!layout->nodes[segment->lower].is_on_main_path)
            layout->nodes[segment->lower].x = CLAMP(target, common.left, common.right);
    }
    return end;
}

void ports_assign(GraphLayout *layout)
{
    for (int round = 0; round < PORT_ROUNDS; round++) {
        for (size_t i = 0; i < layout->edge_count; i++) {
            const EdgeSegment *segment = &layout->segments[layout->edges[i].first_segment];
            while (segment->next != NO_INDEX)
                segment = straighten_run(layout, segment);
        }
    }
    for (size_t i = 0; i < layout->segment_count; i++)
        start_segment(layout, &layout->segments[i]);
    for (int round = 0; round < PORT_ROUNDS; round++) {
        for (size_t box = 0; box < layout->box_count; box++)
            spread_side(layout, box, false);
        for (size_t box = 0; box < layout->box_count; box++)
            spread_side(layout, box, true);
    }
}
