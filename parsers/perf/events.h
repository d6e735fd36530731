/* The events of a recording, for perf.data and for the text of `perf script` alike.
 *
 * Which event is to be read is known only at the end, and the input is read once. So the stacks of
 * all events enter one tree, the profile's, and the weights of those that may yet be chosen are
 * kept apart in it. A recording of one event needs no further work. */
#pragma once

#include "parsers/scheduler/schedule.h"
#include "parsers/scheduler/system_calls.h"

#define METRIC_ALL_EVENTS "count"
#define NO_PERF_EVENT UINT32_MAX

/* The weight of every event but one lies on a further frame, whose symbol is this plus the event's
 * number. */
#define FIRST_EVENT_MARK ((SymbolId)1 << 31)

/* One metric. A hybrid CPU's kinds of core share it. */
typedef struct {
    const char *metric; /* interned; NULL for samples that name no event */
    char *name;         /* with no terms or modifiers */
    uint16_t number;
    ThreadEventKind kind; /* THREAD_SAMPLED for a CPU's event */
    unsigned cpu_rank;    /* 0 unless it is one; else the higher, the better as a default */
    bool is_clock;
    bool is_system_call;
    bool is_asked_for; /* --metric may mean it */

    bool is_needed; /* it may yet be chosen */
    bool has_chains;
    bool has_periods;
    bool is_thinned; /* some period is over 1 */
    size_t count;
    size_t count_outside; /* of --time */
    size_t twins; /* samples of a clock that came on the heels of another; for text to set */
} PerfEvent;

typedef struct {
    PerfEvent *event;
    double seconds; /* NAN if absent */
    double period;  /* NAN if absent */
    uint32_t tid;
    bool has_chain;
} PerfSample;

typedef struct {
    Reader *reader;
    Schedule *schedule;
    SystemCalls *calls;

    GPtrArray *all;        /* PerfEvent, by number */
    GHashTable *by_metric; /* from the interned name */
    unsigned best_rank;    /* of those that have samples */
    uint32_t unmarked;     /* the number of the event whose weight lies on the stacks themselves */
    bool asks_for_table;   /* --metric names METRIC_ALL_EVENTS */
    bool has_other_stacks; /* the tree has those of records that are no samples */

    /* Of the records with times. */
    size_t timed_count;
    double first_seconds;
    double last_seconds;
    bool starts_with_exec;
    bool goes_back;
} PerfEvents;

PerfEvents *perf_events_new(Reader *reader);
void perf_events_free(PerfEvents *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfEvents, perf_events_free)

/* The event of that name, which may be empty. It is added if it is new. */
PerfEvent *perf_events_find(PerfEvents *events, Span name);

/* Counts a sample, and says whether its weight is needed. Samples come in the order of the file. */
bool perf_events_count(PerfEvents *events, const PerfSample *sample);

/* Adds such weight, at any later time, to the event of that number. */
void perf_events_weigh(PerfEvents *events, uint16_t number, Sample sample);

/* Sets what a sample with a time tells `schedule`, beside its stack and a tracepoint's fields. */
void perf_complete_thread_event(const PerfSample *sample, ThreadEvent *event);

/* Notes the time of a record that is no sample. */
void perf_events_see_record(PerfEvents *events, ThreadEventKind kind, double seconds);
