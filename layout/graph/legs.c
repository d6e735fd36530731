#include "layout/graph/legs.h"

/* The heaviest arrow that goes on down, or up, from `box`; for NO_INDEX, the heaviest of all.
 * Arrows that were turned to break a cycle are no part of a path. */
static const Arrow *heaviest_arrow(const Diagram *diagram, size_t box, bool goes_down)
{
    const Arrow *heaviest = NULL;
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        const Arrow *arrow = &diagram->arrows[i];
        if ((box == NO_INDEX || box == (goes_down ? arrow->upper : arrow->lower)) &&
            arrow->points_up == diagram->graph->profile->is_reversed &&
            (!heaviest || arrow->call->weight > heaviest->call->weight))
            heaviest = arrow;
    }
    return heaviest;
}

static void mark_spine(Diagram *diagram, const Arrow *arrow, bool goes_down)
{
    for (; arrow;
         arrow = heaviest_arrow(diagram, goes_down ? arrow->lower : arrow->upper, goes_down)) {
        for (size_t at = arrow->first_leg; at != NO_INDEX; at = diagram->legs[at].next) {
            diagram->spots[diagram->legs[at].upper].is_spine = true;
            diagram->spots[diagram->legs[at].lower].is_spine = true;
        }
    }
}

static void cut_arrow(Diagram *diagram, size_t index)
{
    Arrow *arrow = &diagram->arrows[index];
    const size_t last_rank = diagram->spots[arrow->lower].rank;
    size_t *pointer = &arrow->first_leg;
    for (size_t upper = arrow->upper; upper != arrow->lower;) {
        const size_t r = diagram->spots[upper].rank;
        const size_t lower = r + 1 == last_rank ? arrow->lower : diagram->spot_count++;
        if (lower != arrow->lower)
            diagram->spots[lower] =
                (Spot){.room = diagram_lane(diagram, arrow->thickness), .rank = r + 1};
        Leg *leg = &diagram->ranks[r].legs[diagram->ranks[r].leg_count++];
        *leg = (Leg){index, NO_INDEX, upper, lower, .thickness = arrow->thickness};
        *pointer = (size_t)(leg - diagram->legs);
        pointer = &leg->next;
        upper = lower;
    }
}

static void list_spots(Diagram *diagram)
{
    diagram->order = g_new(size_t, diagram->spot_count);
    size_t *next = diagram->order;
    for (size_t r = 0; r < diagram->rank_count; r++) {
        Rank *rank = &diagram->ranks[r];
        rank->spots = next;
        for (size_t spot = 0; spot < diagram->spot_count; spot++) {
            if (diagram->spots[spot].rank == r) {
                diagram->spots[spot].place = rank->spot_count++;
                *next++ = spot;
            }
        }
    }
}

void legs_make(Diagram *diagram)
{

    diagram->legs = g_new0(Leg, diagram->leg_count + 1);
    diagram->spots = g_renew(Spot, diagram->spots, diagram->box_count + diagram->leg_count);
    Leg *next = diagram->legs;
    for (size_t r = 0; r < diagram->rank_count; r++) {
        diagram->ranks[r].legs = next;
        next += diagram->ranks[r].leg_count;
        diagram->ranks[r].leg_count = 0;
    }
    for (size_t i = 0; i < diagram->arrow_count; i++)
        cut_arrow(diagram, i);
    list_spots(diagram);
    mark_spine(diagram, heaviest_arrow(diagram, NO_INDEX, true), true);
    mark_spine(diagram, heaviest_arrow(diagram, NO_INDEX, true), false);
}
