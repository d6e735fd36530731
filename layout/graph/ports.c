#include "layout/graph/ports.h"

#include "layout/graph/packing.h"

#include <math.h>

enum { ROUNDS = 3 };

/* Under the middle of the narrower spot, or on the spine, as far as both spots reach. */
static void start_leg(const Diagram *diagram, Leg *leg)
{
    const Spot *upper = &diagram->spots[leg->upper];
    const Spot *lower = &diagram->spots[leg->lower];
    const Spot *narrow = upper->width < lower->width ? upper : lower;
    const double wish = upper->is_spine && lower->is_spine
                            ? diagram_reach(diagram, narrow, diagram->spine_x)
                            : narrow->x;
    const double x = diagram_reach(diagram, narrow == upper ? lower : upper, wish);
    leg->upper_x = diagram_reach(diagram, upper, x);
    leg->lower_x = diagram_reach(diagram, lower, x);
}

/* Fills `legs` with those at one side of a box, from the left. Returns how many there are. */
static size_t list_legs(const Diagram *diagram, size_t box, bool is_top, Leg **legs)
{
    const size_t r = diagram->spots[box].rank;
    if (is_top ? r == 0 : r + 1 == diagram->rank_count)
        return 0;
    const Rank *gap = &diagram->ranks[is_top ? r - 1 : r];
    const Rank *far = &diagram->ranks[is_top ? r - 1 : r + 1];
    size_t count = 0;
    for (size_t place = 0; place < far->spot_count; place++) {
        for (Leg *leg = gap->legs; leg < gap->legs + gap->leg_count; leg++) {
            if (leg->upper == (is_top ? far->spots[place] : box) &&
                leg->lower == (is_top ? box : far->spots[place]))
                legs[count++] = leg;
        }
    }
    return count;
}

static void spread_side(const Diagram *diagram, size_t box, bool is_top)
{
    const Spot *spot = &diagram->spots[box];
    g_autofree Leg **legs = g_new(Leg *, diagram->arrow_count + 1);
    const size_t count = list_legs(diagram, box, is_top, legs);
    g_autofree Packed *items = g_new(Packed, count + 1);
    for (size_t i = 0; i < count; i++) {
        const Leg *leg = legs[i];
        const double far_x = is_top ? leg->upper_x : leg->lower_x;
        const double wish = diagram_reach(diagram, spot, far_x);
        const bool is_spine =
            diagram->spots[leg->upper].is_spine && diagram->spots[leg->lower].is_spine;
        items[i] = (Packed){diagram_lane(diagram, leg->thickness), wish,
                            .weight = is_spine        ? 1e9
                                      : wish == far_x ? 1e3
                                                      : 1};
    }
    pack(items, count, spot->x - spot->width / 2, spot->x + spot->width / 2);
    for (size_t i = 0; i < count; i++)
        *(is_top ? &legs[i]->lower_x : &legs[i]->upper_x) = items[i].x;
}

/* Where a passing arrow may be without coming closer to its neighbours than it should. */
static Interval leeway_of(const Diagram *diagram, const Spot *spot)
{
    const Rank *rank = &diagram->ranks[spot->rank];
    Interval leeway = {spot->room / 2, diagram->width - spot->room / 2};
    if (spot->place > 0) {
        const Spot *left = &diagram->spots[rank->spots[spot->place - 1]];
        leeway.left += left->x + left->room / 2;
    }
    if (spot->place + 1 < rank->spot_count) {
        const Spot *right = &diagram->spots[rank->spots[spot->place + 1]];
        leeway.right = right->x - (right->room + spot->room) / 2;
    }
    return leeway;
}

/* Puts as many of an arrow's passing spots as it can on one line, from the lower end of `first` on.
 * Returns the leg that leaves the last of them. */
static const Leg *straighten_run(Diagram *diagram, const Leg *first)
{
    Interval common = leeway_of(diagram, &diagram->spots[first->lower]);
    const Leg *end = &diagram->legs[first->next];
    for (; end->next != NO_INDEX; end = &diagram->legs[end->next]) {
        const Interval own = leeway_of(diagram, &diagram->spots[end->lower]);
        if (own.left > common.right || own.right < common.left)
            break;
        common = (Interval){fmax(common.left, own.left), fmin(common.right, own.right)};
    }
    const double above = diagram->spots[first->upper].x;
    const double wish = diagram_reach(diagram, &diagram->spots[first->upper],
                                      diagram_reach(diagram, &diagram->spots[end->lower], above));
    for (const Leg *leg = first; leg != end; leg = &diagram->legs[leg->next]) {
        if (!diagram->spots[leg->lower].is_spine)
            diagram->spots[leg->lower].x = CLAMP(wish, common.left, common.right);
    }
    return end;
}

void ports_assign(Diagram *diagram)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < diagram->arrow_count; i++) {
            const Leg *leg = &diagram->legs[diagram->arrows[i].first_leg];
            while (leg->next != NO_INDEX)
                leg = straighten_run(diagram, leg);
        }
    }
    for (size_t i = 0; i < diagram->leg_count; i++)
        start_leg(diagram, &diagram->legs[i]);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t box = 0; box < diagram->box_count; box++)
            spread_side(diagram, box, false);
        for (size_t box = 0; box < diagram->box_count; box++)
            spread_side(diagram, box, true);
    }
}
