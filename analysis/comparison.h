/* A profile held against its baseline. */
#pragma once

#include "analysis/functions.h"

typedef enum { BEFORE, AFTER, SIDE_COUNT } Side;

typedef enum {
    VERDICT_UNCLEAR,
    VERDICT_SAME,
    VERDICT_GREW,
    VERDICT_SHRANK,
} Verdict;

/* How one weight moved. */
typedef struct {
    double before; /* with repeated runs, these are means */
    double after;
    /* In percent of the baseline's total; when normalized, the change of share. For a row of a
     * table that has no total, in percent of that row. */
    double percent;
    double low; /* the 95% interval of `percent`; NAN if nothing says how it varies */
    double high;
    double adjusted; /* `percent`, had the machine been equally fast; it decides the verdict */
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
    const char *file; /* of the line that changed most, or NULL */
    uint32_t line;    /* or 0 */
} Cause;

typedef struct Judgement Judgement;

typedef struct {
    const Profile *before;
    const Profile *after;
    bool normalized; /* shares are compared, not weights */

    NodeId *node_before; /* for each node of `after`, the same path in `before`, or NO_NODE */
    /* NodeId of `before`, heaviest first: the first frame of each path that `after` lacks. */
    GArray *gone;

    Verdict verdict;
    Change total;
    GArray *causes; /* Cause: only those that stand out, the largest first */
    /* Some causes grew and others shrank, and too little is unchanged to say which is the real one.
     * Those that grew then come first. */
    bool lacks_reference;
    double threshold; /* in percent */
    Judgement *judgement;
} Comparison;

/* Borrows both profiles, which share their symbols: see profiles_align(). Fails if their
 * units or events differ and `normalize` is not set. */
Comparison *comparison_new(const Profile *before, const Profile *after, bool normalize,
                           GError **error);

/* Sets the verdict anew, for a change that matters from `threshold` percent on. It starts at 5. */
void comparison_judge(Comparison *comparison, double threshold);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* The change from a weight of the baseline to one of the profile, in the profile's unit. When
 * normalized, the baseline is first scaled to the profile's total. */
double comparison_difference(const Comparison *comparison, double before, double after);

/* The same in percent of the baseline's total; when normalized, that is the change of share. */
double comparison_change(const Comparison *comparison, double before, double after);

/* The change of a node of `after` with its callees, and of a node of `before` that is gone. */
Change comparison_of_node(const Comparison *comparison, NodeId node);
Change comparison_of_gone(const Comparison *comparison, NodeId node);

/* The change of a function's self or total weight, or of a table's row. */
Change comparison_of_function(const Comparison *comparison, SymbolId symbol, Ranking ranking);

/* "+13.4%", "39 times", or a change of share: as every chart writes it. */
NumberText comparison_change_text(const Comparison *comparison, Change change);

/* Its 95% interval in the same form; empty if it has none. */
NumberText comparison_interval_text(const Comparison *comparison, Change change);

/* The total in the baseline of a node of `after`; 0 for a new path. */
double comparison_total_before(const Comparison *comparison, NodeId node);

typedef struct {
    const Symbol *symbol;  /* of whichever profile has it */
    FunctionWeight before; /* zeros and NO_SYMBOL for a new function */
    FunctionWeight after;  /* zeros and NO_SYMBOL for one that is gone */
} FunctionChange;

/* FunctionChange for the functions or rows of both sides: the largest change first, in either
 * direction. */
GArray *comparison_functions(const Comparison *comparison, Ranking ranking);
