/* The metrics `elapsed`, `wall` and `off-cpu`, for any format that has the scheduler's events.
 *
 * A reader enters each event's stack into the profile's tree and reports the event here. At the end
 * schedule_choose_metric() says whether one of the three is to be read. If so, the reader takes the
 * tree as a draft, and schedule_weigh() fills the profile from it. */
#pragma once

#include "parsers/scheduler/time_weights.h"

/* What the recording holds. Events set these, and a reader may before them: a command that only
 * sleeps takes no sample and wakes nobody, but has the same metrics as any other. */
typedef struct {
    bool switches;
    bool switch_records; /* which, unlike a tracepoint, tell of every switch in */
    bool wakers;
    bool cpu_samples;
    bool stacks; /* of switches or of CPU samples */
    /* Only the reader can tell these. */
    bool task_records; /* it has the forks, execs and exits that there were */
    bool user_samples_only;
    bool thinned_events; /* a tracepoint was sampled, as it is under -F or -c */
    bool losses;
} ScheduleContents;

typedef struct {
    Reader *reader;
    ScheduleContents has;
    History *history;
    TimeMetric metric; /* that --metric names, and then that is chosen; else TIME_METRIC_COUNT */
    bool has_dropped_switches;
    double clock_samples;
    double clock_periods; /* their sum */
} Schedule;

Schedule *schedule_new(Reader *reader);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

/* Whether the events may come to be weighed, as far as is known. If not, their stacks are not. */
static inline bool schedule_may_be_read(const Schedule *schedule)
{
    return schedule->has.switches && (schedule->metric != TIME_METRIC_COUNT ||
                                      (!schedule->reader->options->metric && schedule->has.stacks));
}

/* Memory must not follow the length of a recording that has no use for a history, as most have
 * not. So only its first events are kept. They tell which metrics it has, and hold the samples that
 * came before a first switch. A reader need not report samples once this is false. */
static inline bool schedule_keeps_events(const Schedule *schedule)
{
    enum { EVENTS_ON_TRIAL = 1 << 16 };
    return !schedule->has_dropped_switches &&
           (schedule->history->event_count < EVENTS_ON_TRIAL || schedule_may_be_read(schedule));
}

/* In the order of their times, in or out of --time. */
void schedule_add(Schedule *schedule, const ThreadEvent *event);

/* Gives the last event of `tid`, which is of `kind`, a stack that was printed after it. */
void schedule_add_stack(Schedule *schedule, uint32_t tid, ThreadEventKind kind, NodeId stack);

/* After the last event: whether one of the three is to be read, which then names the profile's
 * metric. With no stacks, none is the default while the recording `has_other_metrics`. Fails if
 * --metric names one that it does not support. */
bool schedule_choose_metric(Schedule *schedule, bool has_other_metrics);

/* Offers those that it supports, once the metric has been chosen. */
void schedule_list_metrics(const Schedule *schedule);

/* Fills the reader's profile, which is empty, from `stacks`, and adds those of `wall` and `off-cpu`
 * if they are asked for. For `stack_weights` see weigh_time(). */
void schedule_weigh(Schedule *schedule, const CallTree *stacks, double *stack_weights);
