/* Chooses the rows of a bar chart that are shown, and sums the others. */
#pragma once

#include "analysis/ranking.h"
#include "layout/chart.h"

typedef struct {
    GPtrArray *rows; /* const RankedRow *, from the top down: the ranked ones, then sums */
    size_t ranked_count;
    size_t lost_matches; /* highlighted rows that had no room */
    bool is_cut_short;   /* there was less room than --top asked for */
} VisibleRows;

/* At most `max_ranked` rows: highlighted ones first, then the most important that the options let
 * through. Sets SUM_OTHERS, which follows them; so do the other sums if they are large and
 * `shows_all_sums`. Unreference `rows` afterwards. */
VisibleRows visible_rows_new(Ranking *ranking, const ChartOptions *options, size_t max_ranked,
                             bool shows_all_sums);

static inline const RankedRow *visible_row(const VisibleRows *visible, size_t index)
{
    return visible->rows->pdata[index];
}
