/* The change of any node or function, and whether it stands out. This answers the comparison_of
 * functions of analysis/comparison/comparison.h. */
#pragma once

#include "analysis/comparison/noise.h"

#include <math.h>

/* A weight in every run: all of it, and the part of it that no cause has. */
typedef struct {
    double *all;
    double *unchanged;
} RunSplit;

struct ChangeTests {
    /* For stacks. */
    JointRuns joint;
    NoiseModel model;
    FunctionWeight *weights[SIDE_COUNT];
    RunSplit nodes;
    RunSplit functions[2]; /* by RankBy */
    bool *is_only_moved;

    /* For readings and rows, which are tested one by one: by symbol, or for the longest waits by
     * node of `after`. Else NULL. */
    Change *rows;
    /* Of the cells that were judged and may have moved enough to matter, the one that comes nearest
     * to standing out. Only for a table with no total; its function is NO_SYMBOL if there is none.
     */
    Cause unsettled;
};

void change_tests_free(ChangeTests *tests);

/* Once `joint` and `model` are set: keeps what the search for causes left, and sets the totals. */
void changes_prepare(Comparison *comparison, const double *unchanged, const bool *is_only_moved);

/* What the baseline's weights are multiplied by: when normalized, to reach the later total. */
static inline double baseline_scale(const Comparison *comparison)
{
    return comparison->normalized ? comparison->after->total / comparison->before->total : 1;
}

Change change_of_evidence(const Comparison *comparison, Evidence evidence);

/* `change` of a function's weight, with the figures that the inputs state in the place of sums
 * over their trees. */
Change change_as_stated(const Comparison *comparison, Change change, SymbolId symbol, RankBy by);

/* Whether its interval rules out a change of `threshold` percent either way. */
static inline bool change_is_within(Change change, double threshold)
{
    return change.low > -threshold && change.high < threshold;
}

/* Of what only one side has a value for. */
static inline Change change_unknown(double before, double after)
{
    return (Change){before, after, NAN, NAN, NAN, NAN, false};
}
