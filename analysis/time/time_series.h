/* The weight of each category, step by step. */
#pragma once

#include "analysis/groups/categories.h"
#include "analysis/time/steps.h"

/* A first or last step that the recording covers less than half of joins its neighbour, since its
 * few samples would make a spike. */
typedef struct {
    size_t count;
    double *edges; /* count + 1 */
    const char *clock_unit;
    CategoryWeights *weights;
    CategoryWeights sum;
    bool is_held; /* a step's weight is a snapshot, and not what was spent in it */

    bool borrows_splits; /* snapshots with no stacks are split as the nearest one that has them */

    Steps steps;
    size_t skipped; /* how many of `steps` lie before the first that is a step here */
} TimeSeries;

/* A round length that gives at most `max_steps`, and enough samples in each to mean something. */
double time_series_step(const Profile *const *profiles, size_t count, double max_steps);

/* With no weight yet. */
TimeSeries *time_series_new(const Times *times, double length);
TimeSeries *time_series_new_like(const TimeSeries *series);
void time_series_free(TimeSeries *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TimeSeries, time_series_free)

/* `walk` goes over `series->steps`. */
void time_series_add(TimeSeries *series, const StepWalk *walk, SymbolId category);

/* Adds one that has the same steps. */
void time_series_add_all(TimeSeries *sum, const TimeSeries *other);

TimeSeries *time_series_of(const Profile *profile, const Groups *categories, double length);

/* The greatest rate of all categories together. */
double time_series_peak(const TimeSeries *series);

/* A weight of the step for each second, or if it is held, as it is. */
static inline double time_series_rate(const TimeSeries *series, size_t step, double weight)
{
    return series->is_held ? weight : weight / (series->edges[step + 1] - series->edges[step]);
}
