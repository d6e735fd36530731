/* The pruned call graph: some functions of a shortlist, and the calls between them. */
#pragma once

#include "analysis/comparison.h"

typedef struct Shortlist Shortlist;

/* A function, a command, or frames with no symbol. */
typedef struct {
    const Symbol *symbol;
    FunctionWeight weight;
    FunctionWeight before; /* in the baseline; zeros and NO_SYMBOL if it is not there */
    bool is_highlighted;
    bool is_placed; /* false if the input states its weight, but has it in no stack */
} GraphFunction;

typedef struct {
    size_t caller; /* indices of the graph's functions */
    size_t callee;
    double weight;    /* each stack counted once */
    double before;    /* the same in the baseline; 0 if there is none */
    bool is_indirect; /* some of it passes through hidden functions; else none of it does */
} GraphCall;

typedef struct {
    const Profile *profile;
    const Comparison *comparison; /* or NULL */
    GraphFunction *functions;     /* in the order of the shortlist */
    size_t function_count;
    /* First the call that mainly leads to each function, callers before callees, so that these
     * form no cycle. Then the others, heaviest first. */
    GraphCall *calls;
    size_t call_count;
    size_t dropped_count; /* calls between these functions that were too light to keep */
    double heaviest_dropped;
} CallGraph;

/* `is_shown` has a flag for each function of `shortlist`, and at least one is set. The graph
 * borrows the profiles, but may outlive the shortlist. */
CallGraph *call_graph_new(const Shortlist *shortlist, const bool *is_shown);
void call_graph_free(CallGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallGraph, call_graph_free)
