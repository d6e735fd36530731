/* Time cut into steps of one length, which start at its multiples. */
#pragma once

#include "model/profile.h"

typedef struct {
    double length; /* in seconds */
    double first;  /* how many lengths lie before the first step */
    size_t count;
} Steps;

/* The steps that hold all from `start` to `end`. */
Steps steps_between(double start, double end, double length);

static inline double step_start(Steps steps, size_t step)
{
    return (steps.first + (double)step) * steps.length;
}

/* Fails if the profile has no times, with `instead` as the advice, or if steps of `length` would be
 * too many. A length of 0 is still to be chosen. */
bool steps_check(const Profile *profile, double length, const char *instead, GError **error);

/* Meets each sample's part in each step. A sample that lasts is shared out by time. Of snapshots, a
 * step has its largest, or else the last before it.
 *
 *     for (g_auto(StepWalk) walk = step_walk(steps, times); step_walk_next(&walk);)
 */
typedef struct {
    const Sample *sample;
    size_t step;
    double weight;

    Steps steps;
    const Times *times;
    guint next_sample;
    size_t last_step;
    double *snapshots; /* for each step, the time of its snapshot; or NULL */
} StepWalk;

StepWalk step_walk(Steps steps, const Times *times);
bool step_walk_next(StepWalk *walk);
void step_walk_clear(StepWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepWalk, step_walk_clear)

typedef struct {
    double start;
    double step_weight; /* of all in the step */
    FunctionWeight function;
} StepFunction;

/* StepFunction: the functions or rows of each step, in order of time and then largest first. */
GArray *steps_weigh_functions(const Profile *profile, double length);
