/* When each thread ran and waited, as the scheduler's events tell it: 32 bytes for a switch, and 16
 * for a sample. Times are in nanoseconds.
 *
 * Whatever events are lost or repeated, a thread's waits lie in order between its start and its
 * end, and do not overlap. Between them it ran. */
#pragma once

#include "model/pair_index.h"
#include "parsers/scheduler/stack_signs.h"
#include "parsers/scheduler/thread_event.h"

/* A place in History.threads. A tid that is used again gets a new one. */
typedef uint32_t ThreadIndex;
enum { THREAD_INDEX_BITS = 28 }; /* Memory would end long before they do. */
#define NO_THREAD ((1U << THREAD_INDEX_BITS) - 1)
#define NO_TIME INT64_MAX

/* How the end of a wait is known. */
typedef enum {
    END_STATED,
    END_INFERRED, /* the switch in is missing, but the thread was seen to run again */
    END_OPEN,     /* it lasts as long as the recording */
} WaitEnd;

typedef struct {
    int64_t out;
    int64_t woken; /* from when it waited for a CPU; NO_TIME if no wake-up was recorded */
    int64_t in;
    NodeId stack;                          /* NO_NODE before a new thread's first run */
    ThreadIndex waker : THREAD_INDEX_BITS; /* NO_THREAD unless one is known to have woken it */
    unsigned reason : 2;                   /* SwitchReason */
    unsigned end : 2;                      /* WaitEnd */
} ThreadWait;

typedef struct {
    int64_t time;
    NodeId stack;
} CpuSample;

typedef enum { PHASE_RUNNING, PHASE_WAITING, PHASE_DEAD } ThreadPhase;

typedef struct {
    GArray *waits;   /* ThreadWait */
    GArray *samples; /* CpuSample */
    int64_t start;
    int64_t end;       /* until the history is finished, when it was last seen */
    int64_t last_run;  /* when it was last seen to run */
    int64_t waited;    /* the sum of its waits, once the history is finished */
    NodeId last_stack; /* which has its last name; NO_NODE if it has only been spoken of */
    uint32_t tid;
    uint32_t kernel_id;
    ThreadIndex parent;  /* NO_THREAD if it began before the recording */
    ThreadIndex process; /* the first thread of its process, or itself where that is not known */
    /* The recording follows it, and does not only meet it as a waker or as the next to run. */
    bool is_recorded;
    bool is_of_command; /* it is History.command, or descends from that */
    bool has_exited;

    ThreadPhase phase;
    bool expects_echo;      /* a tracepoint began its wait, and the record of that is to come */
    ThreadIndex last_woken; /* by its last event; or NO_THREAD */
} ThreadHistory;

typedef struct {
    GArray *threads; /* ThreadHistory, in the order of first sight */
    StackSigns *signs;
    int64_t start; /* of the first event and the last */
    int64_t end;

    /* The first thread of the command that the recorder started, or NO_THREAD. */
    ThreadIndex command;
    int64_t command_start;
    bool is_command_only; /* the recording began with it, and holds no other */

    size_t event_count;
    size_t wait_ends[END_OPEN + 1]; /* how many waits have each, beside those of new threads */
    size_t traced_switches;
    size_t mixed_switches; /* those whose tid had stood for another of the kernel's threads */
    bool has_switch_records;
    bool has_task_records;
    bool has_other_threads; /* an event was of any but the first thread, as of the idle task */
    bool is_out_of_order;

    PairIndex *ids;
    GArray *thread_of_id; /* ThreadIndex, for each of those */
    bool has_two_kinds_of_id;
} History;

/* The stacks of all events are nodes of `tree`. */
History *history_new(const CallTree *tree, const Symbols *symbols);
void history_free(History *history);

/* In the order of their times. */
void history_add(History *history, const ThreadEvent *event);

/* Gives the last event of `tid` a stack that was printed after it. */
void history_add_stack(History *history, uint32_t tid, NodeId stack);

/* After the last event. Where forks, execs and exits may have been left out, it tells the command
 * from the other events. */
void history_finish(History *history, bool may_lack_task_records);

static inline ThreadHistory *history_thread(const History *history, ThreadIndex index)
{
    return &g_array_index(history->threads, ThreadHistory, index);
}

static inline ThreadWait *thread_wait(const ThreadHistory *thread, guint index)
{
    return &g_array_index(thread->waits, ThreadWait, index);
}

/* Whether it ran for less than `share` of its life. */
static inline bool thread_hardly_ran(const ThreadHistory *thread, double share)
{
    const int64_t life = thread->end - thread->start;
    return (double)(life - thread->waited) < share * (double)life;
}
