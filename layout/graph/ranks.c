/* Ranks are filled from the top, the most urgent boxes first. Then single boxes move up or
 * down wherever that shortens the arrows or the picture. */
#include "layout/graph/ranks.h"

#include <math.h>

/* In ems. Arrows that share a gap need more of it to be told apart. */
#define MIN_GAP 1.9
#define GAP_FOR_EACH_ARROW 0.09
#define MAX_LEAST_GAP 3.4
#define EMPTY_GAP 1.2

/* In ems of height: what it costs that an arrow passes one more rank. */
#define COST_OF_PASSING 1.5

/* For each box, the height of the tallest path down from it. */
static double *measure_paths(const Diagram *diagram)
{
    double *paths = g_new(double, diagram->box_count);
    for (size_t box = 0; box < diagram->box_count; box++)
        paths[box] = diagram->spots[box].height;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = diagram->arrow_count; i-- > 0;) {
            const Arrow *arrow = &diagram->arrows[i];
            const double path = diagram->spots[arrow->upper].height +
                                diagram_ems(diagram, MIN_GAP) + paths[arrow->lower];
            has_grown |= path > paths[arrow->upper];
            paths[arrow->upper] = fmax(paths[arrow->upper], path);
        }
    }
    return paths;
}

/* For each box, how much of arrows it ends for the room that it takes. */
static double *measure_relief(const Diagram *diagram)
{
    double *relief = g_new0(double, diagram->box_count);
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        const Arrow *arrow = &diagram->arrows[i];
        relief[arrow->lower] += arrow->thickness / diagram->spots[arrow->lower].room;
    }
    return relief;
}

/* The room that `rank` needs. A box that has no rank yet counts as below it. */
static double room_of_rank(const Diagram *diagram, size_t rank)
{
    double room = 0;
    for (size_t box = 0; box < diagram->box_count; box++)
        room += diagram->spots[box].rank == rank ? diagram->spots[box].room : 0;
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        const Arrow *arrow = &diagram->arrows[i];
        if (diagram->spots[arrow->upper].rank < rank && rank < diagram->spots[arrow->lower].rank)
            room += diagram_lane(diagram, arrow->thickness);
    }
    return room;
}

/* A function by itself would seem to belong to its neighbours, so all such come last. */
static bool is_stray(const Diagram *diagram, size_t box)
{
    const Spot *spot = &diagram->spots[box];
    return spot->is_loose && diagram->next_in_box[spot->first_function] == NO_INDEX;
}

/* Returns how many boxes the rank took. */
static size_t fill_rank(Diagram *diagram, size_t rank, const double *urgency, double width)
{
    g_autofree bool *must_wait = g_new0(bool, diagram->box_count);
    bool has_arrows_left = false;
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        const Arrow *arrow = &diagram->arrows[i];
        must_wait[arrow->lower] |= diagram->spots[arrow->upper].rank == NO_INDEX;
        has_arrows_left |= diagram->spots[arrow->lower].rank == NO_INDEX;
    }
    for (size_t box = 0; box < diagram->box_count; box++)
        must_wait[box] |= has_arrows_left && is_stray(diagram, box);
    for (size_t taken = 0;;) {
        size_t next = NO_INDEX;
        for (size_t box = 0; box < diagram->box_count; box++) {
            if (diagram->spots[box].rank == NO_INDEX && !must_wait[box] &&
                (next == NO_INDEX || urgency[box] > urgency[next]))
                next = box;
        }
        if (next == NO_INDEX)
            return taken;
        diagram->spots[next].rank = rank;
        must_wait[next] = room_of_rank(diagram, rank) > width;
        if (must_wait[next])
            diagram->spots[next].rank = NO_INDEX;
        else
            taken++;
    }
}

static double height_without(const Diagram *diagram, size_t rank, size_t box)
{
    double height = 0;
    for (size_t other = 0; other < diagram->box_count; other++) {
        if (other != box && diagram->spots[other].rank == rank)
            height = MAX(height, diagram->spots[other].height);
    }
    return height;
}

/* The ranks that a box's arrows allow, and what each step down costs in their length. */
typedef struct {
    size_t first;
    size_t last;
    double slope;
} Freedom;

static Freedom freedom_of(const Diagram *diagram, size_t box)
{
    if (diagram->spots[box].is_loose)
        return (Freedom){0};
    Freedom freedom = {0, diagram->rank_count - 1, 0};
    int pull = 0;
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        const Arrow *arrow = &diagram->arrows[i];
        if (arrow->lower == box)
            freedom.first = MAX(freedom.first, diagram->spots[arrow->upper].rank + 1);
        if (arrow->upper == box)
            freedom.last = MIN(freedom.last, diagram->spots[arrow->lower].rank - 1);
        pull += (arrow->lower == box) - (arrow->upper == box);
    }
    freedom.slope = pull * diagram_ems(diagram, COST_OF_PASSING);
    return freedom;
}

static bool all_fit(const Diagram *diagram, size_t from, size_t to, double width)
{
    for (size_t rank = MIN(from, to); rank <= MAX(from, to); rank++) {
        if (room_of_rank(diagram, rank) > width)
            return false;
    }
    return true;
}

/* `drift` decides between ranks that cost the same: down if it is negative. */
static void move_box(Diagram *diagram, size_t box, double drift, double width)
{
    Spot *spot = &diagram->spots[box];
    const Freedom freedom = freedom_of(diagram, box);
    const size_t start = spot->rank;
    size_t best = start;
    double least_cost = INFINITY;
    for (size_t rank = freedom.first; rank <= freedom.last && freedom.first < freedom.last;
         rank++) {
        const double cost = (double)rank * (freedom.slope + drift) +
                            fmax(spot->height - height_without(diagram, rank, box), 0);
        spot->rank = rank;
        if (cost < least_cost && (rank == start || all_fit(diagram, start, rank, width))) {
            least_cost = cost;
            best = rank;
        }
    }
    spot->rank = best;
}

/* A chain of boxes can follow a pull only one box at a time, and the first steps gain nothing. So
 * all sink as far as costs nothing, the lowest first, and then rise again in the same way. */
static void shorten_arrows(Diagram *diagram, double width)
{
    for (size_t rank = diagram->rank_count; rank-- > 0;) {
        for (size_t box = 0; box < diagram->box_count; box++) {
            if (diagram->spots[box].rank == rank)
                move_box(diagram, box, -1e-3, width);
        }
    }
    for (size_t rank = 0; rank < diagram->rank_count; rank++) {
        for (size_t box = 0; box < diagram->box_count; box++) {
            if (diagram->spots[box].rank == rank)
                move_box(diagram, box, 1e-3, width);
        }
    }
}

static void drop_empty_ranks(Diagram *diagram)
{
    for (size_t rank = diagram->rank_count; rank-- > 0;) {
        if (height_without(diagram, rank, NO_INDEX) > 0)
            continue;
        for (size_t box = 0; box < diagram->box_count; box++)
            diagram->spots[box].rank -= diagram->spots[box].rank > rank;
        diagram->rank_count--;
    }
}

static void measure_ranks(Diagram *diagram)
{
    diagram->ranks = g_new0(Rank, diagram->rank_count);
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        const Arrow *arrow = &diagram->arrows[i];
        for (size_t r = diagram->spots[arrow->upper].rank; r < diagram->spots[arrow->lower].rank;
             r++)
            diagram->ranks[r].leg_count++;
        diagram->leg_count += diagram->spots[arrow->lower].rank - diagram->spots[arrow->upper].rank;
    }
    for (size_t r = 0; r < diagram->rank_count; r++) {
        Rank *rank = &diagram->ranks[r];
        const double gap =
            rank->leg_count == 0
                ? EMPTY_GAP
                : fmin(MIN_GAP + GAP_FOR_EACH_ARROW * (double)rank->leg_count, MAX_LEAST_GAP);
        rank->height = height_without(diagram, r, NO_INDEX);
        rank->gap = r + 1 < diagram->rank_count ? diagram_ems(diagram, gap) : 0;
    }
}

bool ranks_assign(Diagram *diagram, double width, double height, RankAim aim)
{
    g_autofree double *urgency =
        aim == RANKS_LOW ? measure_paths(diagram) : measure_relief(diagram);
    for (size_t box = 0; box < diagram->box_count; box++)
        diagram->spots[box].rank = NO_INDEX;
    const double least_step = diagram->style->row + diagram_ems(diagram, MIN_GAP);
    for (size_t left = diagram->box_count; left > 0;) {
        const size_t taken = fill_rank(diagram, diagram->rank_count++, urgency, width);
        if (taken == 0 || (double)(diagram->rank_count - 1) * least_step > height)
            return false;
        left -= taken;
    }
    shorten_arrows(diagram, width);
    drop_empty_ranks(diagram);
    measure_ranks(diagram);
    return true;
}
