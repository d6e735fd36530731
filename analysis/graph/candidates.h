/* The functions that could have a box in a call graph, weighed each by itself. */
#pragma once

#include "analysis/graph/shortlist.h"

typedef struct {
    GraphFunction function;
    double own_worth; /* the part of its worth that does not depend on what else is shown */
    double worth;
    Slot slot; /* in the digest of the current round */
} Candidate;

/* Candidate, in the order of a first guess at their worth; at least one. Also sets the figures of
 * the whole profile in `shortlist`, and the least total if its request leaves that open. */
GArray *candidates_find(Shortlist *shortlist);

/* Highlights first, then by worth. */
void candidates_sort(Candidate *candidates, size_t count);
