/* What a reader reports of the scheduler, and how to get it from a tracepoint's text. */
#pragma once

#include "model/tree.h"
#include "parsers/common/scan.h"

#include <math.h>

typedef enum {
    THREAD_NO_EVENT,
    THREAD_SAMPLED, /* by the CPU's event */
    /* The records of --switch-events, which have no stacks. */
    THREAD_SWITCHED_IN,
    THREAD_SWITCHED_OUT,
    THREAD_FORKED,
    /* Either a record or a tracepoint. */
    THREAD_EXECUTED,
    THREAD_EXITED,
    /* Tracepoints, which name other threads by the kernel's ids. In a container those are not the
     * ids that perf gives as `tid`. */
    THREAD_TRACED_SWITCH,
    THREAD_TRACED_WAKING,
    THREAD_TRACED_WAKEUP, /* which may fire in whatever runs on the woken thread's CPU */
    THREAD_TRACED_FORK,
} ThreadEventKind;

/* Why a thread left its CPU. */
typedef enum {
    REASON_ASLEEP,
    REASON_UNINTERRUPTIBLE,
    REASON_RUNNABLE,
    REASON_DEAD,
} SwitchReason;

typedef enum {
    CONTEXT_UNSTATED,
    CONTEXT_THREAD,
    CONTEXT_SOFT_INTERRUPT,
    CONTEXT_HARD_INTERRUPT,
} WakeContext;

/* perf's -1, for a thread that is on its way out. */
#define NO_TID UINT32_MAX

typedef struct {
    int64_t time; /* in nanoseconds */
    ThreadEventKind kind;
    uint32_t tid;   /* of the thread that was running */
    NodeId stack;   /* which starts with the command, and may be no more than that */
    bool has_chain; /* the stack is a recorded call chain */
    uint32_t other; /* the thread that runs next, is woken or is forked */
    union {
        uint32_t clock_period; /* of a sample, in nanoseconds; 0 unless a clock took it */
        uint32_t kernel_id;    /* of the thread that a traced switch takes off the CPU */
        bool shares_process;   /* a fork made a thread */
    };
    union {
        SwitchReason reason;
        WakeContext context;
    };
} ThreadEvent;

/* Later times, past a century, become this, so that sums and differences cannot overflow. */
#define LATEST_NANOSECOND INT64_C(4000000000000000000)

static inline int64_t nanoseconds_of(double seconds)
{
    const double nanoseconds = seconds * 1e9 + 0.5;
    return nanoseconds < (double)LATEST_NANOSECOND ? (int64_t)nanoseconds : LATEST_NANOSECOND;
}

/* By a tracepoint's name, with or without `sched:`. */
ThreadEventKind tracepoint_kind(Span name);

/* Completes an event of a tracepoint's `kind` from its fields, as the kernel or trace-cmd prints
 * them. False if they cannot be read. */
bool thread_event_parse_fields(Span fields, ThreadEvent *event);

/* Takes a number of up to 9 digits, such as a process id. */
static inline bool take_id(Span *text, uint32_t *id)
{
    enum { MAX_DIGITS = 9 };
    size_t length = 0;
    uint32_t value = 0;
    for (; length < text->length && is_digit(text->data[length]); length++)
        value = value * 10 + (uint32_t)(text->data[length] - '0');
    if (length == 0 || length > MAX_DIGITS)
        return false;
    *id = value;
    *text = span_after(*text, length);
    return true;
}
