/* A search that starts again and again from a shuffle or from the best order so far with one node
 * moved, and each time sorts the ranks by their neighbours' places and sifts out what is left. */
#include "layout/graph/order.h"

#include "layout/graph/positions.h"
#include "model/compare.h"

#include <math.h>

/* In ems of horizontal edge length. */
#define COST_OF_CROSSING 25

enum {
    WORK_LIMIT = 30000, /* tries times segments */
    MIN_TRIES = 12,
    MAX_TRIES = 240,
    SWEEPS = 2,
};

typedef struct {
    GraphLayout *layout;
    GRand *random;
    double *keys;   /* one for each node */
    double *counts; /* the same */
    int *savings;   /* for two places of a rank: the crossings saved if the first is on the left */
} Search;

static void number_places(GraphLayout *layout, const Rank *rank)
{
    for (size_t place = 0; place < rank->node_count; place++)
        layout->nodes[rank->nodes[place]].place = place;
}

static void move_item(size_t *items, size_t from, size_t to)
{
    const size_t item = items[from];
    for (; from < to; from++)
        items[from] = items[from + 1];
    for (; from > to; from--)
        items[from] = items[from - 1];
    items[to] = item;
}

static int side_of(const GraphLayout *layout, size_t a, size_t b)
{
    return COMPARE(layout->nodes[a].place, layout->nodes[b].place);
}

size_t order_count_crossings(const GraphLayout *layout)
{
    size_t count = 0;
    for (size_t r = 0; r < layout->rank_count; r++) {
        const Rank *rank = &layout->ranks[r];
        for (const EdgeSegment *a = rank->segments; a < rank->segments + rank->segment_count; a++) {
            for (const EdgeSegment *b = rank->segments; b < a; b++)
                count +=
                    side_of(layout, a->upper, b->upper) * side_of(layout, a->lower, b->lower) < 0;
        }
    }
    return count;
}

/* By the mean place of each node's neighbours above, or below. One that has none stays with the
 * node on its left. */
static void sort_rank(Search *search, size_t r, bool by_above)
{
    GraphLayout *layout = search->layout;
    const Rank *rank = &layout->ranks[r];
    const Rank *gap = by_above ? rank - 1 : rank;
    for (size_t place = 0; place < rank->node_count; place++)
        search->keys[rank->nodes[place]] = search->counts[rank->nodes[place]] = 0;
    for (const EdgeSegment *segment = gap->segments; segment < gap->segments + gap->segment_count;
         segment++) {
        const size_t own = by_above ? segment->lower : segment->upper;
        search->keys[own] +=
            (double)layout->nodes[by_above ? segment->upper : segment->lower].place;
        search->counts[own]++;
    }
    double key = -1;
    for (size_t place = 0; place < rank->node_count; place++) {
        const size_t node = rank->nodes[place];
        key = search->counts[node] > 0 ? search->keys[node] / search->counts[node] : key;
        search->keys[node] = key;
        size_t to = place;
        while (to > 0 && search->keys[rank->nodes[to - 1]] > key)
            to--;
        move_item(rank->nodes, place, to);
    }
    number_places(layout, rank);
}

static void add_savings(Search *search, const Rank *gap, size_t width, bool is_above)
{
    const GraphLayout *layout = search->layout;
    for (const EdgeSegment *a = gap->segments; a < gap->segments + gap->segment_count; a++) {
        const size_t first = layout->nodes[is_above ? a->lower : a->upper].place;
        for (const EdgeSegment *b = gap->segments; b < a; b++) {
            const size_t second = layout->nodes[is_above ? b->lower : b->upper].place;
            const int side = is_above ? side_of(layout, a->upper, b->upper)
                                      : side_of(layout, a->lower, b->lower);
            search->savings[first * width + second] -= side;
            search->savings[second * width + first] += side;
        }
    }
}

/* Moves each node in turn to where its segments, both up and down, cross the fewest others. A move
 * that gains nothing is made too, since it may open the way for one that does. */
static void sift_rank(Search *search, size_t r)
{
    GraphLayout *layout = search->layout;
    const Rank *rank = &layout->ranks[r];
    const size_t width = rank->node_count;
    memset(search->savings, 0, width * width * sizeof *search->savings);
    if (r > 0)
        add_savings(search, rank - 1, width, true);
    add_savings(search, rank, width, false);
    for (size_t from = 0; from < width; from++) {
        const int *savings = &search->savings[layout->nodes[rank->nodes[from]].place * width];
        size_t best = from;
        int max_saved = 0;
        for (int step = -1; step <= 1; step += 2) {
            int saved = 0;
            for (size_t to = from + (size_t)step; to < width; to += (size_t)step) {
                saved -= step * savings[layout->nodes[rank->nodes[to]].place];
                best = saved >= max_saved ? to : best;
                max_saved = MAX(max_saved, saved);
            }
        }
        move_item(rank->nodes, from, best);
    }
    number_places(layout, rank);
}

/* Makes the ranks below and above `start` follow it. */
static void spread_from(Search *search, size_t start)
{
    for (size_t r = start + 1; r < search->layout->rank_count; r++)
        sort_rank(search, r, true);
    for (size_t r = start; r-- > 0;)
        sort_rank(search, r, false);
}

static size_t pick(Search *search, size_t count)
{
    return g_rand_int(search->random) % count;
}

static void start_from_shuffle(Search *search)
{
    GraphLayout *layout = search->layout;
    for (size_t r = 0; r < layout->rank_count; r++) {
        const Rank *rank = &layout->ranks[r];
        for (size_t place = 1; place < rank->node_count; place++)
            move_item(rank->nodes, place, pick(search, place + 1));
        number_places(layout, rank);
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        spread_from(search, 0);
        spread_from(search, layout->rank_count - 1);
    }
    spread_from(search, 0);
}

static void move_one_node(Search *search)
{
    GraphLayout *layout = search->layout;
    const GraphNode *node = &layout->nodes[pick(search, layout->node_count)];
    const Rank *rank = &layout->ranks[node->rank];
    move_item(rank->nodes, node->place, pick(search, rank->node_count));
    number_places(layout, rank);
    spread_from(search, node->rank);
}

/* Returns the crossings that are left. */
static size_t sift(Search *search)
{
    size_t crossings = order_count_crossings(search->layout);
    for (size_t before = SIZE_MAX; crossings > 0 && crossings < before;) {
        for (size_t r = 0; r < search->layout->rank_count; r++)
            sift_rank(search, r);
        before = crossings;
        crossings = order_count_crossings(search->layout);
    }
    return crossings;
}

static void adopt_order(GraphLayout *layout, const size_t *order)
{
    memcpy(layout->order, order, layout->node_count * sizeof *order);
    for (size_t r = 0; r < layout->rank_count; r++)
        number_places(layout, &layout->ranks[r]);
}

void order_choose(GraphLayout *layout)
{
    size_t widest = 1;
    for (size_t r = 0; r < layout->rank_count; r++)
        widest = MAX(widest, layout->ranks[r].node_count);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree double *keys = g_new(double, 2 * layout->node_count);
    g_autofree int *savings = g_new(int, widest *widest);
    Search search = {layout, random, keys, keys + layout->node_count, savings};

    g_autofree size_t *best = g_memdup2(layout->order, layout->node_count * sizeof *best);
    double min_cost = INFINITY;
    size_t best_crossings = layout->segment_count * layout->segment_count;
    const size_t tries = CLAMP(WORK_LIMIT / (layout->segment_count + 1), MIN_TRIES, MAX_TRIES);
    for (size_t attempt = 0; attempt < tries; attempt++) {
        if (attempt < tries / 3)
            start_from_shuffle(&search);
        else
            move_one_node(&search);
        const size_t crossings = sift(&search);
        const double cost = crossings > best_crossings + 2
                                ? (double)INFINITY
                                : (double)crossings * layout_ems(layout, COST_OF_CROSSING) +
                                      positions_estimate(layout);
        if (cost < min_cost) {
            min_cost = cost;
            best_crossings = crossings;
            memcpy(best, layout->order, layout->node_count * sizeof *best);
        }
        adopt_order(layout, best);
    }
}
