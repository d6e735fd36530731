/* What the steps of the search share: causes.c picks a function that changed, and cause_place.c
 * goes from there to the place to name. */
#pragma once

#include "analysis/comparison/causes.h"

#include <math.h>

#define MIN_CARRIED 0.6 /* a function that has this much of a change carries it */

/* One round of the search, over the stacks that no cause has taken yet. */
typedef struct {
    const JointRuns *joint;
    const NoiseModel *model;
    const double *self;
    double *by_node;         /* totals */
    double *by_symbol;       /* totals */
    double *whole_by_symbol; /* totals of all stacks, the taken ones too */
    double *scratch;         /* room for the runs of one weight */
    double min_change;
    double machine_shift;   /* how much slower the machine seems, as a logarithm */
                            /* By symbol. */
    bool *is_dismissed;     /* it is not looked at again */
    const bool *is_emptied; /* most of its work moved away */
    bool *is_only_moved;
} Search;

static inline const double *runs_at(const Search *search, const double *weights, size_t index)
{
    return weights + index * search->joint->run_count;
}

static inline Evidence test_change(const Search *search, const double *part)
{
    for (size_t run = 0; run < search->joint->run_count; run++)
        search->scratch[run] = fmax(search->by_node[run] - part[run], 0);
    return test_part(search->model, search->joint, part, search->scratch);
}

typedef enum {
    CALL_OLD,
    CALL_NEW, /* or, where the region shrank, gone; as are the ones below */
    /* Its caller made up for it: the callee was renamed or inlined. */
    CALL_MOVED,
    /* Another caller made that call before, or a lost frame made it seem so. */
    CALL_FROM_ELSEWHERE,
    /* Its caller has other such calls that weigh about as much. */
    CALL_ONE_OF_SEVERAL,
} CallAge;

/* For a call that only the side `with` has, and whose weight in each run is `call`. */
CallAge age_of_one_sided_call(const Search *search, SymbolId caller, SymbolId function,
                              const double *call, Side with);

/* Whether `caller`'s own code lost what a call of it gained, or the other way round, as happens
 * when the callee is inlined on one side only. */
bool is_offset_by_own_weight(const Search *search, SymbolId caller, double change);

/* Whether the calls of `caller` that only one side has, taken together, show most of `change`. */
bool renamed_calls_changed(const Search *search, SymbolId caller, double change);

/* Appends the FoundCause behind the change of `function`, and takes its stacks out of `rest`; or
 * neither, if its work only moved. Either way the function is dismissed. */
void name_cause(const Search *search, SymbolId function, bool has_callers, double *rest,
                GArray *causes);
