/* A search that starts again and again from a shuffle or from the best order so far with one spot
 * moved, and each time sorts the ranks by their neighbours' places and sifts out what is left. */
#include "layout/graph/order.h"

#include "layout/graph/positions.h"

#include <math.h>

/* In ems of an arrow's way across. */
#define COST_OF_CROSSING 25

enum {
    EFFORT = 30000, /* tries times legs */
    MIN_TRIES = 12,
    MAX_TRIES = 240,
    SWEEPS = 2,
};

typedef struct {
    Diagram *diagram;
    GRand *random;
    double *keys;   /* one for each spot */
    double *counts; /* the same */
    int *savings;   /* for two places of a rank: the crossings saved if the first is on the left */
} Search;

static void number_places(Diagram *diagram, const Rank *rank)
{
    for (size_t place = 0; place < rank->spot_count; place++)
        diagram->spots[rank->spots[place]].place = place;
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

static int side_of(const Diagram *diagram, size_t a, size_t b)
{
    return (diagram->spots[a].place > diagram->spots[b].place) -
           (diagram->spots[a].place < diagram->spots[b].place);
}

size_t order_count_crossings(const Diagram *diagram)
{
    size_t count = 0;
    for (size_t r = 0; r < diagram->rank_count; r++) {
        const Rank *rank = &diagram->ranks[r];
        for (const Leg *a = rank->legs; a < rank->legs + rank->leg_count; a++) {
            for (const Leg *b = rank->legs; b < a; b++)
                count +=
                    side_of(diagram, a->upper, b->upper) * side_of(diagram, a->lower, b->lower) < 0;
        }
    }
    return count;
}

/* By the mean place of each spot's neighbours above, or below. One that has none stays with the
 * spot on its left. */
static void sort_rank(Search *search, size_t r, bool by_above)
{
    Diagram *diagram = search->diagram;
    const Rank *rank = &diagram->ranks[r];
    const Rank *gap = by_above ? rank - 1 : rank;
    for (size_t place = 0; place < rank->spot_count; place++)
        search->keys[rank->spots[place]] = search->counts[rank->spots[place]] = 0;
    for (const Leg *leg = gap->legs; leg < gap->legs + gap->leg_count; leg++) {
        const size_t own = by_above ? leg->lower : leg->upper;
        search->keys[own] += (double)diagram->spots[by_above ? leg->upper : leg->lower].place;
        search->counts[own]++;
    }
    double key = -1;
    for (size_t place = 0; place < rank->spot_count; place++) {
        const size_t spot = rank->spots[place];
        key = search->counts[spot] > 0 ? search->keys[spot] / search->counts[spot] : key;
        search->keys[spot] = key;
        size_t to = place;
        while (to > 0 && search->keys[rank->spots[to - 1]] > key)
            to--;
        move_item(rank->spots, place, to);
    }
    number_places(diagram, rank);
}

static void add_savings(Search *search, const Rank *gap, size_t width, bool is_above)
{
    const Diagram *diagram = search->diagram;
    for (const Leg *a = gap->legs; a < gap->legs + gap->leg_count; a++) {
        const size_t first = diagram->spots[is_above ? a->lower : a->upper].place;
        for (const Leg *b = gap->legs; b < a; b++) {
            const size_t second = diagram->spots[is_above ? b->lower : b->upper].place;
            const int side = is_above ? side_of(diagram, a->upper, b->upper)
                                      : side_of(diagram, a->lower, b->lower);
            search->savings[first * width + second] -= side;
            search->savings[second * width + first] += side;
        }
    }
}

/* Moves each spot in turn to where its legs, both up and down, cross the fewest others. A move
 * that gains nothing is made too, since it may open the way for one that does. */
static void sift_rank(Search *search, size_t r)
{
    Diagram *diagram = search->diagram;
    const Rank *rank = &diagram->ranks[r];
    const size_t width = rank->spot_count;
    memset(search->savings, 0, width * width * sizeof *search->savings);
    if (r > 0)
        add_savings(search, rank - 1, width, true);
    add_savings(search, rank, width, false);
    for (size_t from = 0; from < width; from++) {
        const int *savings = &search->savings[diagram->spots[rank->spots[from]].place * width];
        size_t best = from;
        int most = 0;
        for (int step = -1; step <= 1; step += 2) {
            int saved = 0;
            for (size_t to = from + (size_t)step; to < width; to += (size_t)step) {
                saved -= step * savings[diagram->spots[rank->spots[to]].place];
                best = saved >= most ? to : best;
                most = MAX(most, saved);
            }
        }
        move_item(rank->spots, from, best);
    }
    number_places(diagram, rank);
}

/* Makes the ranks below and above `start` follow it. */
static void spread_from(Search *search, size_t start)
{
    for (size_t r = start + 1; r < search->diagram->rank_count; r++)
        sort_rank(search, r, true);
    for (size_t r = start; r-- > 0;)
        sort_rank(search, r, false);
}

static size_t pick(Search *search, size_t count)
{
    return g_rand_int(search->random) % count;
}

static void start_afresh(Search *search)
{
    Diagram *diagram = search->diagram;
    for (size_t r = 0; r < diagram->rank_count; r++) {
        const Rank *rank = &diagram->ranks[r];
        for (size_t place = 1; place < rank->spot_count; place++)
            move_item(rank->spots, place, pick(search, place + 1));
        number_places(diagram, rank);
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        spread_from(search, 0);
        spread_from(search, diagram->rank_count - 1);
    }
    spread_from(search, 0);
}

static void nudge(Search *search)
{
    Diagram *diagram = search->diagram;
    const Spot *spot = &diagram->spots[pick(search, diagram->spot_count)];
    const Rank *rank = &diagram->ranks[spot->rank];
    move_item(rank->spots, spot->place, pick(search, rank->spot_count));
    number_places(diagram, rank);
    spread_from(search, spot->rank);
}

/* Returns the crossings that are left. */
static size_t sift(Search *search)
{
    size_t crossings = order_count_crossings(search->diagram);
    for (size_t before = SIZE_MAX; crossings > 0 && crossings < before;) {
        for (size_t r = 0; r < search->diagram->rank_count; r++)
            sift_rank(search, r);
        before = crossings;
        crossings = order_count_crossings(search->diagram);
    }
    return crossings;
}

static void adopt_order(Diagram *diagram, const size_t *order)
{
    memcpy(diagram->order, order, diagram->spot_count * sizeof *order);
    for (size_t r = 0; r < diagram->rank_count; r++)
        number_places(diagram, &diagram->ranks[r]);
}

void order_choose(Diagram *diagram)
{
    size_t widest = 1;
    for (size_t r = 0; r < diagram->rank_count; r++)
        widest = MAX(widest, diagram->ranks[r].spot_count);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree double *keys = g_new(double, 2 * diagram->spot_count);
    g_autofree int *savings = g_new(int, widest *widest);
    Search search = {diagram, random, keys, keys + diagram->spot_count, savings};

    g_autofree size_t *best = g_memdup2(diagram->order, diagram->spot_count * sizeof *best);
    double least_cost = INFINITY;
    size_t best_crossings = diagram->leg_count * diagram->leg_count;
    const size_t tries = CLAMP(EFFORT / (diagram->leg_count + 1), MIN_TRIES, MAX_TRIES);
    for (size_t attempt = 0; attempt < tries; attempt++) {
        if (attempt < tries / 3)
            start_afresh(&search);
        else
            nudge(&search);
        const size_t crossings = sift(&search);
        const double cost = crossings > best_crossings + 2
                                ? (double)INFINITY
                                : (double)crossings * diagram_ems(diagram, COST_OF_CROSSING) +
                                      positions_estimate(diagram);
        if (cost < least_cost) {
            least_cost = cost;
            best_crossings = crossings;
            memcpy(best, diagram->order, diagram->spot_count * sizeof *best);
        }
        adopt_order(diagram, best);
    }
}
