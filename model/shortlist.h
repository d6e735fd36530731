/* The functions that a call graph may show, in the order of how much they explain. */
#pragma once

#include "model/call_graph.h"
#include "model/digest.h"

enum { SHORTLIST_LONGEST = 200 };

typedef struct {
    const Profile *profile;
    const Comparison *comparison; /* or NULL */
    const GArray *highlight;      /* Pattern, or NULL */
    double least;                 /* the total that a function needs, unless it is highlighted */
    size_t most; /* highlights may exceed this, but nothing exceeds SHORTLIST_LONGEST */
} ShortlistRequest;

struct Shortlist {
    ShortlistRequest request;
    GArray *functions;     /* GraphFunction: highlights first; at least one */
    Digest *digest;        /* its slots are the indices of `functions` */
    Digest *digest_before; /* or NULL */

    /* Of the whole profile. */
    size_t function_count;
    double function_self;
    size_t command_count;
    size_t highlight_count;
};

/* The profile must have calls and weight. Borrows all that `request` refers to. */
Shortlist *shortlist_new(ShortlistRequest request);
void shortlist_free(Shortlist *shortlist);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shortlist, shortlist_free)

static inline const GraphFunction *shortlist_function(const Shortlist *shortlist, size_t index)
{
    return &g_array_index(shortlist->functions, GraphFunction, index);
}
