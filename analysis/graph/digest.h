/* The stacks of a profile with all but a few functions left out, from which the calls between
 * those few can be counted again and again at little cost. */
#pragma once

#include "model/profile.h"

/* The functions of a digest are numbered from 0. */
typedef uint16_t Slot;
#define NO_SLOT UINT16_MAX

typedef struct Digest Digest;

/* `slots` gives each SymbolId a number below `slot_count`, or NO_SLOT to leave it out. */
Digest *digest_new(const Profile *profile, const Slot *slots, size_t slot_count);

/* The same from another digest; `slots` is indexed by its slots. */
Digest *digest_cut(const Digest *digest, const Slot *slots, size_t slot_count);

void digest_free(Digest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, digest_free)

/* Each stack counts once, however often it makes the call. */
typedef struct {
    double direct; /* the stacks in which nothing was left out between the two */
    double all;
} ReducedCall;

/* Always from caller to callee, even if the profile is reversed. */
typedef struct {
    size_t slot_count;
    ReducedCall *calls;
    double *outermost; /* for each slot, the weight of the stacks that have it first */
    double *innermost; /* and last */
} CallCounts;

CallCounts digest_count(const Digest *digest);
void call_counts_clear(CallCounts *counts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallCounts, call_counts_clear)

static inline ReducedCall call_counts_at(const CallCounts *counts, size_t caller, size_t callee)
{
    return counts->calls[caller * counts->slot_count + callee];
}
