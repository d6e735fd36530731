/* The pruned call graph: some functions of a shortlist, and the calls between them. */
#pragma once

#include "analysis/graph/shortlist.h"

typedef struct {
    size_t caller; /* indices of the graph's functions */
    size_t callee;
    double weight; /* each stack counted once */
    double before; /* the same in the baseline; 0 if there is none */
    double count;  /* of the calls; 0 if they are not counted, or indirect */
    double count_before;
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
    JoinedProfile
        *joined; /* NULL, unless it has been given the one that it borrows from, to free */
} CallGraph;

/* `is_shown` has a flag for each function of `shortlist`, and at least one is set. The graph
 * borrows the profiles, but may outlive the shortlist. */
CallGraph *call_graph_new(const Shortlist *shortlist, const bool *is_shown);
void call_graph_free(CallGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallGraph, call_graph_free)

/* Whether the callee's change stands out from noise, and a notable part of it is in this call. */
bool call_graph_carries_change(const CallGraph *graph, const GraphCall *call);

/* The change of a call, as every chart writes one. The graph must have a comparison. */
NumberText call_graph_change_text(const CallGraph *graph, double before, double after);

/* `numbers`, which may be empty, and then `· 120 calls` or `· 120 calls (was 3)`. One call goes
 * unsaid. */
NumberText with_call_count(NumberText numbers, double before, double count);
