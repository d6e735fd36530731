/* The frames of a flame graph in rows and weights, before anything is measured or painted. */
#pragma once

#include "layout/common/matches.h"

typedef struct {
    /* A compacted run of callers goes from `first` to `last`; else they are one node. Both are
     * NO_NODE for the pale block that stands for thin siblings. */
    NodeId first;
    NodeId last;
    uint32_t count; /* of the frames in the run, or of the siblings in the block */
    uint32_t row;   /* from 0 at the root */
    double start;   /* the weight to the left of it */
    double weight;  /* of `last` */
} Cell;

static inline bool cell_is_pale(const Cell *cell)
{
    return cell->last == NO_NODE;
}

/* When a callee joins the run of its caller. A highlighted frame never does. */
typedef struct {
    double kept; /* it has this part of the weight of the run's first frame; over 1 for never */
    bool keeps_kinds;     /* and it is of that frame's kind */
    bool reaches_matches; /* or it is the only way on to a highlighted frame */
} Compaction;

typedef struct {
    const Profile *profile;
    const Matches *matches; /* or NULL */
    SiblingOrder order;
    double least;     /* the weight of the thinnest frame */
    double least_run; /* of a frame that has room for the label of a run */
    Compaction compaction;
    uint32_t row_count; /* nothing above these is visited */
} CellPlan;

/* An array of Cell in depth-first order, siblings from left to right. */
GArray *cells_build(const CellPlan *plan);
