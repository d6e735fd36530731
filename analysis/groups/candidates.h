/* The functions that could be categories: what each is worth alone, and what two have in common. */
#pragma once

#include "analysis/groups/function_parts.h"

typedef struct {
    SymbolId symbol;
    double share;
    /* The share that it explains, times the fitness of its name; more if it comes and goes. */
    double worth;
} CategoryCandidate;

typedef struct {
    CategoryCandidate *items; /* by falling worth before time is considered */
    size_t count;
    double *overlaps;
} Candidates;

/* Past this share a function splits nothing. */
#define MAX_CATEGORY_SHARE 0.9

Candidates *candidates_new(const FunctionParts *parts);
void candidates_free(Candidates *candidates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidates, candidates_free)

/* The share of the stacks that hold both. */
static inline double candidates_overlap(const Candidates *candidates, size_t a, size_t b)
{
    return candidates->overlaps[a * candidates->count + b] +
           candidates->overlaps[b * candidates->count + a];
}
