/* Frames that stand in many stacks and say nothing about any of them. */
#pragma once

#include "model/profile.h"

typedef enum {
    PLUMBING_NONE,
    PLUMBING_START_UP,     /* of a process or a thread: `_start`, `clone3`, `kthread` */
    PLUMBING_KERNEL_ENTRY, /* on the way to any system call: `do_syscall_64` */
    PLUMBING_SCHEDULER,    /* `schedule`, `finish_task_switch` */
} Plumbing;

/* By name, since folded stacks tell no kinds. A program may have a `schedule` or a `clone` of its
 * own, so there those two count only if `callee`, which may be NULL, is of their sort. */
Plumbing plumbing_of(const Symbol *symbol, const Symbol *callee);

/* The program's own call that waited: for a `wait` under `back_off;usleep;do_nanosleep`, the node
 * of `back_off`. NO_NODE if the stack has no such call. The profile must not be reversed. */
NodeId waiting_call(const Profile *profile, NodeId wait);

/* Whether any has a kind of wait, such as [asleep]. This is not profile_has_waits(), which asks for
 * the counts and lengths of wait sites: `elapsed` has only the first, and latencytop only those. */
bool stacks_end_in_waits(const Profile *profile);

/* By NodeId, the weight of the waits whose waiting_call() that is. Waits under `min_weight` are not
 * traced. NULL if there are none, or if the profile is reversed. Free with g_free(). */
double *waiting_weights(const Profile *profile, double min_weight);
