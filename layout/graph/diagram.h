/* What the stages of laying out a call graph share. In turn, they turn over the calls that close a
 * cycle (cycles.c), make boxes and arrows (boxes.c), put the boxes in ranks (ranks.c), cut the
 * arrows into legs from rank to rank (legs.c), order each rank (order.c), place it across
 * (positions.c), find where arrows meet boxes (ports.c), and shape the curves (curves.c). */
#pragma once

#include "layout/graph/box_text.h"

#define NO_INDEX SIZE_MAX

typedef struct {
    double left;
    double right;
} Interval;

/* What takes room in a rank: a box, or an arrow that passes by. */
typedef struct {
    double width;
    double height; /* 0 for an arrow */
    double room;   /* its width with the space that it keeps free on both sides */
    size_t rank;
    size_t place;  /* in its rank, from the left */
    double x;      /* of its middle */
    bool is_spine; /* on the heaviest path */

    size_t first_function; /* of a box; the others follow by Diagram.next_in_box */
    bool is_loose;         /* a box with no arrow to or from another */
    const GraphCall *loop; /* by which a box calls itself, or NULL */
} Spot;

typedef struct {
    const GraphCall *call;
    size_t upper; /* spots */
    size_t lower;
    bool points_up;
    double thickness;
    size_t first_leg;
} Arrow;

/* The part of an arrow between one rank and the next. */
typedef struct {
    size_t arrow;
    size_t next;  /* the arrow's leg below this one, or NO_INDEX */
    size_t upper; /* spots */
    size_t lower;
    double thickness;
    double upper_x;
    double lower_x;
    double bend_top; /* above and below these, it runs straight down */
    double bend_bottom;
} Leg;

typedef struct {
    size_t *spots; /* from the left; a part of Diagram.order */
    size_t spot_count;
    Leg *legs; /* to the next rank; a part of Diagram.legs */
    size_t leg_count;
    double top;    /* of all its boxes */
    double height; /* of the tallest */
    double gap;    /* under it */
} Rank;

typedef struct {
    const CallGraph *graph;
    const BoxText *texts; /* one for each function */
    const Style *style;
    double width;
    double full_weight; /* of the thickest arrow that there could be */

    size_t *next_in_box; /* for each function, the one in the row under it, or NO_INDEX */
    Spot *spots;         /* the boxes come first */
    size_t box_count;
    size_t spot_count;
    Arrow *arrows;
    size_t arrow_count;
    Rank *ranks;
    size_t rank_count;
    size_t *order;
    Leg *legs;
    size_t leg_count;
    double spine_x; /* the line that the heaviest path keeps to */
} Diagram;

void diagram_free(Diagram *diagram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagram, diagram_free)

/* From the top of the first rank to the bottom of the last. */
double diagram_height(const Diagram *diagram);

/* Where a box is, once the ranks have their tops. */
Box diagram_box(const Diagram *diagram, size_t box);

/* In ems, how far an arrow keeps from a box's corners if it can. */
#define CORNER 0.8

/* The place nearest to `x` at which an arrow can meet a spot. */
double diagram_reach(const Diagram *diagram, const Spot *spot, double x);

double diagram_thickness(const Diagram *diagram, const GraphCall *call);

static inline double diagram_ems(const Diagram *diagram, double ems)
{
    return ems * diagram->style->font_size;
}

/* The length of an arrow's head, which is as wide. */
static inline double diagram_head(const Diagram *diagram, double thickness)
{
    return diagram_ems(diagram, 0.4) + 1.25 * thickness;
}

/* The room of an arrow, where it passes a rank or meets a box. */
static inline double diagram_lane(const Diagram *diagram, double thickness)
{
    return diagram_ems(diagram, 0.75) + 1.25 * thickness;
}

/* In ems: how far the arrow of a box that calls itself stands out on the right. */
#define LOOP_REACH 1.2
