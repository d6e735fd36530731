/* What the stages of a layered layout share. In turn, they break cycles and make boxes and edges
 * (boxes.c), put the boxes in ranks and cut the edges into segments between those (ranks.c), order
 * each rank (order.c), place it across (positions.c), and shape the curves (curves.c). */
#pragma once

#include "layout/graph/box_text.h"

#define NO_INDEX SIZE_MAX

typedef struct {
    double left;
    double right;
} Interval;

/* What takes room in a rank: a box, or an edge that passes by. */
typedef struct {
    double width;
    double height; /* 0 for an edge */
    double room;   /* its width with the space that it keeps free on both sides */
    size_t rank;
    size_t place;         /* in its rank, from the left */
    double x;             /* of its middle */
    bool is_on_main_path; /* on the heaviest path */

    size_t first_function; /* of a box; the others follow by GraphLayout.next_in_box */
    bool is_unconnected;   /* a box with no edge to or from another */
    const GraphCall *loop; /* by which a box calls itself, or NULL */
} GraphNode;

typedef struct {
    const GraphCall *call;
    size_t upper; /* nodes */
    size_t lower;
    bool points_up;
    double thickness;
    size_t first_segment;
} GraphEdge;

/* The part of an edge between one rank and the next. */
typedef struct {
    size_t edge;
    size_t next;  /* the edge's segment below this one, or NO_INDEX */
    size_t upper; /* nodes */
    size_t lower;
    double thickness;
    double upper_x;
    double lower_x;
    double bend_top; /* above and below these, it runs straight down */
    double bend_bottom;
} EdgeSegment;

typedef struct {
    size_t *nodes; /* from the left; a part of GraphLayout.order */
    size_t node_count;
    EdgeSegment *segments; /* to the next rank; a part of GraphLayout.segments */
    size_t segment_count;
    double top;    /* of all its boxes */
    double height; /* of the tallest */
    double gap;    /* under it */
} Rank;

typedef struct {
    const CallGraph *graph;
    const BoxText *texts; /* one for each function */
    const Style *style;
    double width;
    double full_weight; /* of the thickest edge that there could be */

    size_t *next_in_box; /* for each function, the one in the row under it, or NO_INDEX */
    GraphNode *nodes;    /* the boxes come first */
    size_t box_count;
    size_t node_count;
    GraphEdge *edges;
    size_t edge_count;
    Rank *ranks;
    size_t rank_count;
    size_t *order;
    EdgeSegment *segments;
    size_t segment_count;
    double main_path_x; /* the line that the heaviest path keeps to */
} GraphLayout;

void layout_free(GraphLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GraphLayout, layout_free)

/* From the top of the first rank to the bottom of the last. */
double layout_height(const GraphLayout *layout);

/* Where a box is, once the ranks have their tops. */
Box layout_box(const GraphLayout *layout, size_t box);

/* In ems, how far an edge keeps from a box's corners if it can. */
#define CORNER 0.8

/* The place nearest to `x` at which an edge can meet a node. */
double layout_nearest_x(const GraphLayout *layout, const GraphNode *node, double x);

double layout_thickness(const GraphLayout *layout, const GraphCall *call);

static inline double layout_ems(const GraphLayout *layout, double ems)
{
    return ems * layout->style->font_size;
}

/* The length of an edge's head, which is as wide. */
static inline double layout_head(const GraphLayout *layout, double thickness)
{
    return layout_ems(layout, 0.4) + 1.25 * thickness;
}

/* The room of an edge, where it passes a rank or meets a box. */
static inline double layout_edge_room(const GraphLayout *layout, double thickness)
{
    return layout_ems(layout, 0.75) + 1.25 * thickness;
}

/* In ems: how far the edge of a box that calls itself stands out on the right. */
#define LOOP_REACH 1.2
