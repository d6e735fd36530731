/* Decides which calls a tree shows in a given number of rows, and which of them share a row. */
#pragma once

#include "layout/common/matches.h"

/* The part of the rows for forks, ends and calls with self weight; the rest unfold chains. */
#define FOLDED_PART 0.8

/* One call, or a chain of them whose numbers are those of the last. A row whose `last` is ROOT
 * sums the outermost calls that have no row. */
typedef struct {
    NodeId first;
    NodeId last;
    uint32_t frame_count;
    bool is_match;
    bool is_waiting_call; /* the program's own, and mostly waiting */
    const Cause *cause;   /* or NULL */

    size_t caller;      /* the index of a row, or NO_ROW */
    size_t last_callee; /* the same */
    uint32_t depth;     /* in rows */
    uint32_t forks;     /* how many of its callers have several callees shown */

    uint32_t smaller_count; /* the callees of `last` that are not shown */
    double smaller;
} TreeRow;

typedef struct {
    TreeRow *items; /* from top to bottom */
    size_t count;
    double heaviest_left_out; /* 0 if every call is shown */
    size_t matches_left_out;
} TreeRows;

typedef struct {
    size_t max_rows;   /* at least one */
    size_t max_forks;  /* on one path; each needs an indent */
    double min_weight; /* lighter calls are shown only for a highlight or a cause */
    Compacting compacting;
} RowLimits;

/* `matches` may be NULL. */
TreeRows tree_rows_new(const ChartRequest *request, const Matches *matches, RowLimits limits);
void tree_rows_clear(TreeRows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TreeRows, tree_rows_clear)

/* A node's total in the baseline, scaled as the comparison is; 0 if `comparison` is NULL. */
double scaled_total_before(const Comparison *comparison, NodeId node);
