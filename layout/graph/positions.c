/* Rank by rank, each spot is pulled towards those that it is joined to. At first legs pull like
 * springs, which spreads the strain evenly. Later a leg pulls harder the shorter it is, so that
 * those which are nearly upright become so. */
#include "layout/graph/positions.h"

#include "layout/graph/packing.h"

#include <math.h>

enum { ROUGH_ROUNDS = 3, SPRING_ROUNDS = 16, SHARP_ROUNDS = 24 };

#define SPINE_PULL 1e9
#define COST_OF_BENT_SPINE 20

typedef struct {
    Diagram *diagram;
    Packed *items;
    double slack; /* legs that run less far across than this pull like springs */
} Placing;

static double importance_of(const Diagram *diagram, const Leg *leg)
{
    const bool is_passing = leg->upper >= diagram->box_count && leg->lower >= diagram->box_count;
    return (0.5 + leg->thickness / diagram_ems(diagram, 0.14)) * (is_passing ? 2 : 1);
}

static void add_pulls(const Placing *placing, const Rank *gap, bool is_above)
{
    const Spot *spots = placing->diagram->spots;
    for (const Leg *leg = gap->legs; leg < gap->legs + gap->leg_count; leg++) {
        const Spot *own = &spots[is_above ? leg->lower : leg->upper];
        const Spot *other = &spots[is_above ? leg->upper : leg->lower];
        const double pull =
            importance_of(placing->diagram, leg) / MAX(fabs(own->x - other->x), placing->slack);
        placing->items[own->place].wish += pull * other->x;
        placing->items[own->place].weight += pull;
    }
}

static void place_rank(const Placing *placing, size_t r)
{
    Diagram *diagram = placing->diagram;
    const Rank *rank = &diagram->ranks[r];
    for (size_t place = 0; place < rank->spot_count; place++) {
        const Spot *spot = &diagram->spots[rank->spots[place]];
        const double weight = spot->is_spine ? SPINE_PULL : 1 / SPINE_PULL;
        placing->items[place] = (Packed){
            spot->room, weight * (spot->is_spine ? diagram->spine_x : spot->x), .weight = weight};
    }
    if (r > 0)
        add_pulls(placing, rank - 1, true);
    add_pulls(placing, rank, false);
    for (size_t place = 0; place < rank->spot_count; place++)
        placing->items[place].wish /= placing->items[place].weight;
    pack(placing->items, rank->spot_count, 0, diagram->width);
    for (size_t place = 0; place < rank->spot_count; place++)
        diagram->spots[rank->spots[place]].x = placing->items[place].x;
}

static void relax(const Placing *placing, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        for (size_t r = 0; r < placing->diagram->rank_count; r++)
            place_rank(placing, r);
        for (size_t r = placing->diagram->rank_count; r-- > 0;)
            place_rank(placing, r);
    }
}

/* Where the heaviest path could run through every one of its spots, no nearer to their sides than
 * `inset`. If it cannot, the interval's ends are the wrong way round. */
static Interval leeway_of_spine(const Diagram *diagram, double inset)
{
    Interval leeway = {0, diagram->width};
    for (size_t r = 0; r < diagram->rank_count; r++) {
        const Rank *rank = &diagram->ranks[r];
        double used = 0;
        double left = NAN;
        double reach = 0;
        for (size_t place = 0; place < rank->spot_count; place++) {
            const Spot *spot = &diagram->spots[rank->spots[place]];
            left = spot->is_spine ? used + spot->room / 2 : left;
            reach = spot->is_spine ? fmax(spot->width / 2 - inset, 0) : reach;
            used += spot->room;
        }
        if (!isnan(left))
            leeway = (Interval){fmax(leeway.left, left - reach),
                                fmin(leeway.right, diagram->width - (used - left) + reach)};
    }
    return leeway;
}

/* Through the middle of its boxes if that can be, and else at least through them all. */
static double choose_spine_x(const Diagram *diagram)
{
    const Interval centered = leeway_of_spine(diagram, INFINITY);
    const Interval within = leeway_of_spine(diagram, diagram_ems(diagram, 2 * CORNER));
    const double middle = (centered.left + centered.right) / 2;
    return within.left <= within.right ? CLAMP(middle, within.left, within.right)
                                       : (within.left + within.right) / 2;
}

static Placing begin(Diagram *diagram, Packed *items)
{
    diagram->spine_x = choose_spine_x(diagram);
    for (size_t spot = 0; spot < diagram->spot_count; spot++)
        diagram->spots[spot].x = diagram->spine_x;
    return (Placing){diagram, items, diagram->width};
}

double positions_estimate(Diagram *diagram)
{
    g_autofree Packed *items = g_new(Packed, diagram->spot_count);
    const Placing placing = begin(diagram, items);
    relax(&placing, ROUGH_ROUNDS);
    double cost = 0;
    for (size_t i = 0; i < diagram->leg_count; i++) {
        const Leg *leg = &diagram->legs[i];
        const Spot *upper = &diagram->spots[leg->upper];
        const Spot *lower = &diagram->spots[leg->lower];
        cost += fabs(upper->x - lower->x) * importance_of(diagram, leg);
    }
    for (const Spot *spot = diagram->spots; spot < diagram->spots + diagram->spot_count; spot++) {
        if (spot->is_spine)
            cost += COST_OF_BENT_SPINE *
                    fabs(diagram_reach(diagram, spot, diagram->spine_x) - diagram->spine_x);
    }
    return cost;
}

static void center(Diagram *diagram)
{
    double left = diagram->width;
    double right = 0;
    for (size_t i = 0; i < diagram->spot_count; i++) {
        left = fmin(left, diagram->spots[i].x - diagram->spots[i].room / 2);
        right = fmax(right, diagram->spots[i].x + diagram->spots[i].room / 2);
    }
    for (size_t i = 0; i < diagram->spot_count; i++)
        diagram->spots[i].x += (diagram->width - right - left) / 2;
    diagram->spine_x += (diagram->width - right - left) / 2;
}

void positions_assign(Diagram *diagram)
{
    g_autofree Packed *items = g_new(Packed, diagram->spot_count);
    Placing placing = begin(diagram, items);
    relax(&placing, SPRING_ROUNDS);
    for (int round = 0; round < SHARP_ROUNDS; round++) {
        placing.slack = diagram_ems(diagram, 8 * pow(0.75, round));
        relax(&placing, 2);
    }
    center(diagram);
}
