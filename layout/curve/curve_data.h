/* The rows of tables as curves. A long table has a curve for each name, and a wide one for each of
 * the columns that measure the same thing. */
#pragma once

#include "layout/common/lines.h"

typedef struct {
    /* SeriesLine, whose points are in the order of the parameter and have the margins of their
     * runs. Its source is its Profile. */
    GArray *lines;
    size_t subjects;
    const char *shared_name; /* of the only subject, where the lines have their inputs'; or NULL */
    const char *metric;      /* NULL where the lines are named after theirs */
    const char *unit;
    size_t unplaced; /* rows with a value but no parameter, or in a unit of their own */

    /* Behind the margins: at most 1 where there are none. */
    double fewest_runs;
    double most_runs;
    bool has_stated_margins; /* the input's own, which may be deviations or intervals */
} CurveData;

/* `sides` (const Profile *) all have rows with a parameter. */
CurveData curve_data_of(const GPtrArray *sides, const ChartOptions *options);
void curve_data_clear(CurveData *data);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CurveData, curve_data_clear)

/* Whether any row has both a parameter and a value. */
bool profile_has_curves(const Profile *profile);
