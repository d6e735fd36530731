/* A profile held against its baseline: the result of compare(), and what charts may ask of it. */
#pragma once

#include "analysis/functions.h"

#include <math.h>

typedef enum { BEFORE, AFTER, SIDE_COUNT } Side;

/* These speak of cost, so a rate that fell has grown. */
typedef enum {
    VERDICT_UNCLEAR,
    VERDICT_SAME,
    VERDICT_GREW,
    VERDICT_SHRANK,
} Verdict;

static inline bool verdict_has_moved(Verdict verdict)
{
    return verdict == VERDICT_GREW || verdict == VERDICT_SHRANK;
}

/* How one weight moved. */
typedef struct {
    double before; /* with repeated runs, these are means */
    double after;
    /* In percent of the baseline's total; when normalized, the change of share. For a row of a
     * table that has no total, in percent of that row, and NAN if that was zero. */
    double percent;
    double low; /* the 95% interval of `percent`; NAN if nothing says how it varies */
    double high;
    /* What the verdict goes by: `percent` had the machine been equally fast, and with the other
     * sign for a rate. A reading that rose from zero counts as 100. */
    double cost;
    bool stands_out; /* from noise; a figure leaves any other change grey */
} Change;

/* A place that a maintainer would open. */
typedef struct {
    SymbolId function; /* or a table's row */
    SymbolId caller;   /* its nearest in the program's own code, or NO_SYMBOL */
    Change change;     /* with its callees, less what earlier causes account for */
    NodeId node; /* the path to it that changed most: of `after`, or with `is_gone` of `before` */
    bool is_new; /* `caller` did not call it before */
    bool is_gone;
    /* It joined or left the critical path, and `change` is that of its work. With `is_gone` it has
     * only left the path. */
    bool is_restated;
    const char *file;         /* of the line that changed most, or NULL */
    uint32_t line;            /* or 0 */
    double calls[SIDE_COUNT]; /* where the inputs count them; else 0 */
    Metric metric;            /* the profiles', or that of a row's allocations */
} Cause;

/* Work that has another name or another caller than it had. */
typedef struct {
    SymbolId function;
    SymbolId old_name;   /* NO_SYMBOL unless it was renamed */
    SymbolId old_caller; /* NO_SYMBOL unless its caller changed */
    bool is_of_path;     /* it has neither, but came onto the critical path or left it */
} Move;

/* What explains a change better than its causes do. */
typedef enum {
    FINDING_NONE,
    FINDING_THROUGHOUT,    /* nearly all functions changed, so there is no culprit */
    FINDING_WAITS_MORE,    /* the runs got longer by more than their CPU time did */
    FINDING_PARALLELISM,   /* the same work ran with fewer threads at once, or more */
    FINDING_WAITS_FOR_CPU, /* only the waiting for a CPU changed, as on a busier machine */
} Finding;

typedef struct {
    SymbolId function; /* whose work it is; NO_SYMBOL for all that ran */
    double before;     /* how many threads were in it at once, on average */
    double after;
} Parallelism;

static inline bool cause_is_removed(const Cause *cause)
{
    return cause->is_gone && !cause->is_restated;
}

typedef struct ChangeTests ChangeTests; /* analysis/comparison/changes.h */
typedef struct Suite Suite;             /* analysis/comparison/suite.h */

typedef struct Comparison Comparison;
struct Comparison {
    const Profile *before; /* with the work that moved set where `after` has it */
    const Profile *after;
    bool normalized;  /* shares are compared, not weights */
    double threshold; /* in percent */

    GArray *moves;       /* Move, heaviest first */
    NodeId *node_before; /* for each node of `after`, the same path in `before`, or NO_NODE */
    /* NodeId of `before`, heaviest first: the first frame of each path that `after` lacks. */
    GArray *gone;

    Change total;
    Change own_total;  /* without the waits for a CPU, which are the machine's doing */
    Change run_length; /* in seconds by the clock; it stands out only if the runs wait more */
    GArray *causes;    /* Cause: those that stand out, the largest first; further columns last */
    /* Some causes grew and others shrank, and too little is unchanged to say which is the real one.
     * Those that grew then come first. */
    bool lacks_reference;
    Finding finding;
    Parallelism parallelism; /* for FINDING_PARALLELISM */
    Verdict verdict;

    const Suite *suite; /* where the rows are the benchmarks of one; else NULL */
    /* Where a further column decides the verdict, as allocations may: the comparison of that one,
     * to be drawn. Else NULL. */
    Comparison *deciding_column;
    ChangeTests *tests;
    Profile *before_copy; /* `before` and `after`, if those are copies */
    Profile *after_copy;
};

/* `before` may be a copy, which has no distributions. */
static inline Profile *comparison_baseline_as_read(const Comparison *comparison)
{
    return input_profile(comparison->before->input);
}

/* False for a row's further column, such as its allocations or its p99. */
static inline bool cause_is_of_chosen_metric(const Comparison *comparison, const Cause *cause)
{
    return cause->metric.name == comparison->after->metric.name;
}

/* Whether it is a row that got worse by enough to fail the gate. Rows with no total do not make up
 * for one another, so in a short list it comes before any number of rows that improved by more. */
static inline bool cause_decides(const Comparison *comparison, const Cause *cause)
{
    return isnan(comparison->total.percent) && cause->change.cost >= comparison->threshold;
}

/* The change from a weight of the baseline to one of the profile, in the profile's unit. When
 * normalized, the baseline is first scaled to the profile's total. */
double comparison_difference(const Comparison *comparison, double before, double after);

/* The same in percent of the baseline's total; when normalized, that is the change of share. */
double comparison_change(const Comparison *comparison, double before, double after);

/* The change of a node of `after` with its callees, and of a node of `before` that is gone. Here
 * and for a function, a wait for a CPU is no callee. */
Change comparison_of_node(const Comparison *comparison, NodeId node);
Change comparison_of_gone(const Comparison *comparison, NodeId node);

/* The change of a function's self or total weight, or of a table's row. */
Change comparison_of_function(const Comparison *comparison, SymbolId symbol, RankBy by);

/* "+13.4%", "39 times", or a change of share: as every chart writes it. */
NumberText comparison_change_text(const Comparison *comparison, Change change);

/* Its 95% interval in the same form; empty if it has none. */
NumberText comparison_interval_text(const Comparison *comparison, Change change);

/* The total in the baseline of a node of `after`; 0 for a new path. */
double comparison_total_before(const Comparison *comparison, NodeId node);
