/* The functions that a call graph may show, in the order of how much they explain. */
#pragma once

#include "analysis/comparison/comparison.h"
#include "analysis/graph/reduced_tree.h"
#include "analysis/names/display_names.h"

enum { MAX_SHORTLIST = 200 };

/* A function, a command, frames with no symbol, or the waits of one kind. */
typedef struct {
    const Symbol *symbol;
    FunctionWeight weight;
    FunctionWeight before; /* in the baseline; zeros if there is none */
    Change change;         /* of its total; the same */
    bool is_highlighted;
    bool is_cause;  /* the first of a comparison */
    bool is_placed; /* false if the input states its weight, but has it in no stack */
} GraphFunction;

/* In percent; 0 within noise. */
static inline double graph_function_real_change(const GraphFunction *function)
{
    return function->change.stands_out || function->is_cause ? function->change.percent : 0;
}

/* A function with a few samples may be missing from the baseline by chance. */
static inline bool graph_function_is_new(const GraphFunction *function)
{
    return function->before.total == 0 && graph_function_real_change(function) != 0;
}

/* New, and more than all of the baseline: its share says more than a multiple of that would. */
static inline bool graph_function_is_new_and_large(const GraphFunction *function)
{
    return function->before.total == 0 && function->change.percent >= 100;
}

typedef struct {
    const Profile *profile;
    const Comparison *comparison; /* or NULL */
    const GArray *highlight;      /* Pattern, or NULL; these need no minimum total */
    double min_total;             /* that a function needs; NAN for a small part of all */
    size_t max_count;            /* highlights may exceed this, but nothing exceeds MAX_SHORTLIST */
    const JoinedProfile *joined; /* whose `profile` is the one above; or NULL */
} ShortlistRequest;

typedef struct {
    size_t functions;
    double self; /* of those functions */
    size_t commands;
    size_t highlights;
} FunctionCounts;

void function_counts_add(FunctionCounts *counts, const GraphFunction *function);

typedef struct {
    ShortlistRequest request;
    GArray *functions;        /* GraphFunction: highlights first; at least one */
    ReducedTree *tree;        /* of those functions, by their indices */
    ReducedTree *tree_before; /* or NULL */
    FunctionCounts counts;    /* of the whole profile */
} Shortlist;

/* The profile must have calls and weight. Borrows all that `request` refers to. */
Shortlist *shortlist_new(ShortlistRequest request);
void shortlist_free(Shortlist *shortlist);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shortlist, shortlist_free)

static inline const GraphFunction *shortlist_function(const Shortlist *shortlist, size_t index)
{
    return &g_array_index(shortlist->functions, GraphFunction, index);
}
