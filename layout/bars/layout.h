/* A bar chart with its decisions made: what is shown, and where each column lies. */
#pragma once

#include "layout/bars/visible.h"
#include "layout/common/columns.h"

typedef enum {
    MARKS_BARS,
    MARKS_DOTS,
    MARKS_CHANGES,  /* bars to either side of zero */
    MARKS_ROW_BARS, /* bars on a scale of the row's own */
} Marks;

typedef struct {
    const ChartRequest *request;
    const Style *style;
    const Ranking *ranking;
    const Groups *categories; /* for the colours of a single input by category; else NULL */
    VisibleRows visible;

    Marks marks;
    bool marks_shares; /* `scale` is in percent of each series' total */
    Scale scale;
    Scale wait_scale;

    Columns *columns;
    Column *names;
    Column *bars;       /* or dots; these two may be NULL */
    Column *wait_range; /* from the mean wait to the longest */
    double width;       /* up to the end of the last column */
} BarLayout;

static inline Face row_face(const RankedRow *row)
{
    return row->is_match ? FACE_BOLD : FACE_REGULAR;
}

/* Whether rows were left out just above a ranked one. */
static inline bool row_follows_gap(const BarLayout *layout, size_t index)
{
    const VisibleRows *visible = &layout->visible;
    const uint32_t next = index > 0 ? visible_row(visible, index - 1)->position + 1 : 0;
    return index < visible->ranked_count && layout->request->options.order != ORDER_NAME &&
           visible_row(visible, index)->position != next;
}
