/* Tells a change from noise.
 *
 * A busy machine slows all code alike, which leaves shares as they are. So a part is judged by its
 * share of itself and the unchanged rest, in a two-sample t test whose variance is moderated toward
 * that of counting samples. Only totals are judged by weight, with Welch's test. */
#pragma once

#include "analysis/comparison/joint_runs.h"
#include "analysis/runs/statistics.h"

/* The chance of a false alarm is split evenly between the total and all functions together. */
#define NOISE_LEVEL 0.025

typedef struct {
    double sample_weight[SIDE_COUNT]; /* 0 where weights are exact */
    /* What a function may weigh that a side does not list, as when only the top of a report was
     * pasted; 0 where all is listed. */
    double max_unlisted[SIDE_COUNT];
    bool is_exact;
    bool is_timed; /* weights are times from one switch to the next, and no counts of samples */
    double total_level;
    double level; /* of one function's test, after Bonferroni's correction */
} NoiseModel;

/* The baseline's weights are multiplied by `scale`, as in `joint`. All functions share `level`. */
NoiseModel noise_model(const JointRuns *joint, const Profile *before, const Profile *after,
                       double scale, double level);

/* Whether its weights may be time by the clock, which counts a wait for the disk or for a core. */
bool noise_counts_stalls(const Profile *profile);

/* Whether a weight of the baseline has enough samples to hold other parts against. */
bool noise_is_reference(const NoiseModel *model, const JointRuns *joint, double weight);

/* What the runs say of one weight. All figures are weights, with the baseline's scaled. */
typedef struct {
    double before; /* as measured */
    double after;
    double adjusted; /* the change, had the machine been equally fast; else as measured */
    double low;      /* 95% intervals of both lie within these two; NAN if there is none */
    double high;
    double own_shift; /* the logarithms of its ratio, and of the rest's */
    double rest_shift;
    bool is_real;
} Evidence;

/* `part` and `rest` hold a weight for each run, and do not overlap. */
Evidence test_part(const NoiseModel *model, const JointRuns *joint, const double *part,
                   const double *rest);

/* By weight alone, at `level`. It takes repeated runs, or exact weights, to find it real. */
Evidence test_weight(const NoiseModel *model, const JointRuns *joint, const double *runs,
                     double level);

typedef struct {
    bool is_count; /* its values count events, and so vary at least as counts do */
    /* It is a part of a total, and so gets the interval of the difference. A row that goes from 19
     * to 977 of 2,000 events gained 47 to 49 points; the ratio, unsure of the 19, gives 29 to 79.
     */
    bool is_part;
} RowTraits;

/* The same for a row of a table, from its mean and spread on each side. */
Evidence test_row(const double means[SIDE_COUNT], const Spread spreads[SIDE_COUNT],
                  RowTraits traits, double level);
