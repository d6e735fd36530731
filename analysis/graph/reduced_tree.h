/* The stacks of a profile with all but a few functions left out, from which the calls between
 * those few can be counted again and again at little cost. */
#pragma once

#include "model/profile.h"

/* The functions of a reduced tree are numbered from 0. */
typedef uint16_t FunctionIndex;
#define NO_FUNCTION UINT16_MAX

typedef struct ReducedTree ReducedTree;

/* `indices` gives each SymbolId a number below `function_count`, or NO_FUNCTION to leave it out. */
ReducedTree *reduced_tree_new(const Profile *profile, const FunctionIndex *indices,
                              size_t function_count);

/* The same from another reduced tree; `indices` has an entry for each of its functions. */
ReducedTree *reduced_tree_cut(const ReducedTree *tree, const FunctionIndex *indices,
                              size_t function_count);

void reduced_tree_free(ReducedTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReducedTree, reduced_tree_free)

/* Each stack counts once, however often it makes the call. */
typedef struct {
    double direct; /* the stacks in which nothing was left out between the two */
    double all;
    double count; /* of the direct calls; 0 if the input does not count them */
} ReducedCall;

/* Always from caller to callee, even if the profile is reversed. */
typedef struct {
    size_t function_count;
    ReducedCall *calls;
    double *outermost; /* for each function, the weight of the stacks that have it first */
    double *innermost; /* and last */
} CallCounts;

/* Direct calls are exact where the input states them, though its stacks are an estimate. */
CallCounts reduced_tree_count(const ReducedTree *tree);
void call_counts_clear(CallCounts *counts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallCounts, call_counts_clear)

static inline ReducedCall call_counts_at(const CallCounts *counts, size_t caller, size_t callee)
{
    return counts->calls[caller * counts->function_count + callee];
}
