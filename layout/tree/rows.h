/* The rows of a tree, from top to bottom. */
#pragma once

#include "layout/tree/choice.h"

/* One call, or a chain of them whose figures are those of the last. A row whose `last` is ROOT
 * sums the outermost calls that have none. */
typedef struct {
    NodeId first;
    NodeId last;
    uint32_t frame_count;
    bool is_match;

    size_t caller;      /* the index of a row, or NO_ROW */
    size_t last_callee; /* the same */
    uint32_t depth;     /* in rows */
    uint32_t forks;

    uint32_t smaller_count; /* the callees of `last` that are not shown */
    double smaller;
} Row;

typedef struct {
    GArray *rows;             /* Row */
    double heaviest_left_out; /* 0 if every call is shown */
    size_t matches_left_out;
} Outline;

/* `matches` may be NULL. Calls under `least` are shown only for a highlight. */
Outline tree_outline_new(const ChartRequest *request, const Matches *matches, double least,
                         Budget budget);
void tree_outline_clear(Outline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, tree_outline_clear)

static inline const Row *outline_row(const Outline *outline, size_t index)
{
    return &g_array_index(outline->rows, Row, index);
}
