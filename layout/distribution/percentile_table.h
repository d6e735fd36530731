/* The small table of a distribution, which is also the key to its lines. */
#pragma once

#include "layout/common/columns.h"
#include "layout/distribution/percentile_lines.h"

/* Each line's count, p50, p99, p99.9 and maximum, placed in at most `width`. It has no percentile
 * that the count does not support, and no name for a single line unless `is_named`. */
Columns *percentile_table_new(const ChartRequest *request, const GArray *lines, bool is_named,
                              double width);

/* With its origin at the top left. */
Drawing *percentile_table_draw(const Columns *table, const GArray *lines);

/* Where the open bucket of a histogram starts, and how many values it has; a count of 0 if none. */
Bucket overflow_of(const Distribution *values);
