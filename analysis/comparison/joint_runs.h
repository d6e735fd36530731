/* The call paths of both sides of a comparison, with a weight for each run of either side. */
#pragma once

#include "analysis/comparison/comparison.h"

/* An array of weights "by node" holds, for each node in turn, `run_count` of them: the runs of
 * BEFORE and then those of AFTER. So does one by symbol. The functions below return new arrays. */
typedef struct {
    CallTree *tree;     /* its first nodes are those of `after`; it holds no weights */
    NodeId *of_before;  /* for each node of `before`, the same path here */
    bool *is_outermost; /* by node: no caller of it has its symbol */
    const Symbols *symbols;
    size_t first_run[SIDE_COUNT + 1];
    size_t run_count;
    double *self;           /* by node */
    double *totals;         /* likewise, with callees */
    bool has_waits_for_cpu; /* some symbol is [waiting for a CPU] */
} JointRuns;

/* `node_before` is from pair_paths(). The baseline's weights are multiplied by `scale`. */
JointRuns joint_runs(const Profile *before, const Profile *after, const NodeId *node_before,
                     double scale);
void joint_runs_clear(JointRuns *joint);

/* A copy of `self` in which the waits for a CPU weigh nothing. */
double *joint_without_waits_for_cpu(const JointRuns *joint);

double *joint_node_totals(const JointRuns *joint, const double *self);

/* By symbol: from totals by node each function's total, and from self weights its self weight. */
double *joint_function_weights(const JointRuns *joint, const double *by_node, RankBy by);

static inline size_t joint_run_count(const JointRuns *joint, Side side)
{
    return joint->first_run[side + 1] - joint->first_run[side];
}

/* Of the `run_count` weights of one node or symbol. */
static inline double joint_mean(const JointRuns *joint, const double *runs, Side side)
{
    double sum = 0;
    for (size_t run = joint->first_run[side]; run < joint->first_run[side + 1]; run++)
        sum += runs[run];
    return sum / (double)joint_run_count(joint, side);
}
