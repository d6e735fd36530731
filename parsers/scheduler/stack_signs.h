/* What the names in a stack tell of a wait or a wake-up. Each stack is looked at once. */
#pragma once

#include "model/tree.h"

typedef enum {
    SIGN_INTERRUPT = 1 << 0,
    SIGN_TIMER = 1 << 1,       /* a sleep for a given time */
    SIGN_CHILD_WAIT = 1 << 2,  /* for a process to end */
    SIGN_JOIN = 1 << 3,        /* for a thread to end */
    SIGN_KERNEL_LOCK = 1 << 4, /* the wait is uninterruptible, but not for a disk */
    SIGN_SCHEDULER = 1 << 5,   /* a frame on the way from the caller of schedule() to the switch */
} StackSign;

typedef struct StackSigns StackSigns;

/* Borrows both, which may go on growing. */
StackSigns *stack_signs_new(const CallTree *tree, const Symbols *symbols);
void stack_signs_free(StackSigns *signs);

/* Whether any frame of the stack shows one of the StackSigns in `wanted`. */
bool stack_shows(StackSigns *signs, NodeId stack, unsigned wanted);

/* The stack of a switch, without the scheduler's own frames. */
NodeId stack_before_scheduler(StackSigns *signs, NodeId stack);
