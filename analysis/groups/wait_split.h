/* Time by the clock, split as a person tells it: asleep here, on disk there, and running. */
#pragma once

#include "model/profile.h"

/* For each node that is [asleep] or [on disk], the frame that it is named by: the program's own
 * call; or its caller, where that call only does the waiting for many. With none on the stack it is
 * the stack's category or else its command. ROOT for any other node, and for a wait with no stack.
 * Free with g_free(). */
NodeId *sleep_places(const Profile *profile);

/* All sleeps of one kind in one place. */
typedef struct {
    FrameKind kind; /* KIND_ASLEEP or KIND_ON_DISK */
    SymbolId place; /* or NO_SYMBOL */
    double weight;
    NodeId heaviest_wait; /* where its heaviest stack ends; NO_NODE if it is in no place */
    double heaviest_weight;
    double longest; /* in microseconds; 0 unless the profile has wait sites */
} Sleep;

typedef struct {
    GArray *sleeps;  /* Sleep, heaviest first */
    double runnable; /* the machine's doing, and so in no place */
    double running;
    double not_listed; /* of which the input does not say whether it ran */
} WaitSplit;

/* NULL if the profile has no waits of a stated kind, or is reversed. */
WaitSplit *wait_split_new(const Profile *profile);
void wait_split_free(WaitSplit *split);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WaitSplit, wait_split_free)

/* A copy without the stacks that end in a wait. Its shares are still of the whole. */
Profile *profile_without_waits(const Profile *profile);
