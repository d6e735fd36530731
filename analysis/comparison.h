/* A profile held against its baseline. */
#pragma once

#include "analysis/functions.h"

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

typedef struct Noise Noise;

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
    Noise *noise;
} Comparison;

/* Borrows both profiles. Fails if their units or events differ and `normalize` is not set. */
Comparison *comparison_new(const Profile *before, const Profile *after, bool normalize,
                           GError **error);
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
