/* Turns the threads' histories into weight on stacks, in nanoseconds. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/scheduler/history.h"

typedef enum { TIME_ELAPSED, TIME_WALL, TIME_OFF_CPU, TIME_METRIC_COUNT } TimeMetric;

/* In `wall`, threads that ran for less of their life than this are left out. */
#define IDLE_SHARE 0.01

typedef struct {
    Reader *reader;
    const History *history; /* finished */
    const CallTree *stacks; /* those of the history */
    /* How long a thread runs from one CPU sample to the next; 0 if none were to be taken. */
    int64_t sample_interval;
    bool samples_skip_kernel;
    /* Samples tell roughly when a wait ended. Else a wait with no switch in is not placed. */
    bool estimates_ends;
} TimeSource;

/* What is behind the weight. All but the counts are nanoseconds. */
typedef struct {
    double total;
    double unsampled; /* running that is too far from any sample to be given its stack */
    double unended;   /* waits whose switch in is missing */
    double runnable;
    double unwoken; /* sleeps with no wake-up, which thus include the wait for a CPU */
    size_t waits;
    size_t waits_with_stacks;
    size_t estimated_waits;
    size_t idle_threads;
} TimeTally;

/* Fills `profile`, which is empty, with the part that is inside --time. Unless `stack_weights` is
 * NULL, it adds to that what each of `source->stacks` got. */
TimeTally weigh_time(const TimeSource *source, TimeMetric metric, Profile *profile,
                     double *stack_weights);
