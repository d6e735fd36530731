/* The call paths that could have a row in a tree, in the order in which they deserve one. */
#pragma once

#include "layout/common/matches.h"

#define NO_CALL UINT32_MAX

typedef struct {
    NodeId node;
    uint32_t caller; /* an index of the calls, always below this one's */
    double after;    /* its total */
    double before;   /* its total in the baseline, on the same scale; 0 if there is none */
    bool is_match;
    bool is_placeholder;
    /* The place of the first highlight that it is or leads to, or NO_CALL. The heaviest call of
     * each highlighted function comes before any function's second. */
    uint32_t match_rank;
} Call;

typedef struct {
    Call *items; /* the first is ROOT; then the heaviest first */
    uint32_t count;
    uint32_t heavy_count; /* those after these are here only for a highlight */
    uint32_t match_count;
    uint32_t *of_node; /* by NodeId: its index, or 0 if it has none */
} Calls;

/* The paths that weigh at least `least`, and those that `matches` (which may be NULL) needs. */
Calls calls_rank(const ChartInput *input, const Matches *matches, double least);
void calls_clear(Calls *calls);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Calls, calls_clear)

/* A node's total in the baseline, scaled as the comparison is; 0 if there is no comparison. */
double total_before(const ChartInput *input, NodeId node);

/* A path that was heavy before is as much news as one that is heavy now. */
static inline double call_weight(const Call *call)
{
    return MAX(call->after, call->before);
}
