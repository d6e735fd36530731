/* The functions that a call graph may show, in the order of how much they explain. */
#pragma once

#include "analysis/graph/call_graph.h"
#include "analysis/graph/digest.h"

enum { SHORTLIST_LONGEST = 200 };

typedef struct {
    const Profile *profile;
    const Comparison *comparison; /* or NULL */
    const GArray *highlight;      /* Pattern, or NULL; these need no least total */
    double least;                 /* the total that a function needs; NAN for a small part of all */
    size_t most; /* highlights may exceed this, but nothing exceeds SHORTLIST_LONGEST */
} ShortlistRequest;

typedef struct {
    size_t functions;
    double self; /* of those functions */
    size_t commands;
    size_t highlights;
} Census;

void census_add(Census *census, const GraphFunction *function);

struct Shortlist {
    ShortlistRequest request;
    GArray *functions;     /* GraphFunction: highlights first; at least one */
    Digest *digest;        /* its slots are the indices of `functions` */
    Digest *digest_before; /* or NULL */

    Census census; /* of the whole profile */
};

/* The profile must have calls and weight. Borrows all that `request` refers to. */
Shortlist *shortlist_new(ShortlistRequest request);
void shortlist_free(Shortlist *shortlist);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shortlist, shortlist_free)

static inline const GraphFunction *shortlist_function(const Shortlist *shortlist, size_t index)
{
    return &g_array_index(shortlist->functions, GraphFunction, index);
}
