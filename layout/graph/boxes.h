/* The boxes and edges of a call graph. */
#pragma once

#include "layout/graph/layout.h"

/* The functions at the two ends of a call's edge. */
typedef struct {
    size_t upper;
    size_t lower;
} EdgeEnds;

/* For each call. The caller is the upper end, or in a reversed profile the callee; but a call that
 * would close a cycle with those before it is turned over. Free with g_free(). */
EdgeEnds *cycles_break(const CallGraph *graph);

/* Functions that only pass weight on from one to the next are piled in one box, of up to
 * `max_rows` rows. An edge at the top of a pile is its first row's, and one at the bottom its
 * last row's. */
void boxes_make(GraphLayout *layout, const EdgeEnds *ends, size_t max_rows);
