/* Recursion, which no ranks could hold with every arrow pointing one way. */
#pragma once

#include "analysis/graph/call_graph.h"

/* The functions at the two ends of a call's arrow. */
typedef struct {
    size_t upper;
    size_t lower;
} Ends;

/* For each call. The caller is the upper end, or in a reversed profile the callee; but a call that
 * would close a cycle with those before it is turned over. Free with g_free(). */
Ends *cycles_break(const CallGraph *graph);
