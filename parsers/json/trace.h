/* What a file of trace events holds, and how that becomes stacks. */
#pragma once

#include "parsers/json/v8_profile.h"

/* Events that cover the same time twice must not add up, so each sort is a metric. */
typedef enum {
    TRACE_DURATION,
    TRACE_CPU_PROFILE,
    TRACE_GPU,
    TRACE_INCLUDES,
    TRACE_CRITICAL_PATH,
    TRACE_ASYNC,
} TraceMetric;

enum { TRACE_METRIC_COUNT = TRACE_ASYNC + 1 };

/* Times are whole nanoseconds, so that one call ends exactly where the next starts. */
typedef struct {
    double start;
    double end;
    SymbolId name;
    uint32_t order; /* in the file */
    TraceMetric metric;
    bool is_unfinished; /* its end is only that of the trace */
} TraceCall;

/* A `B` or `E` event, or the start or end of an asynchronous one. */
typedef struct {
    TraceCall call; /* with its time as `start`; an `E` may have NO_SYMBOL for its name */
    bool is_end;
    uint32_t track; /* asynchronous events of one id share this, and nest as those of a thread do */
} TraceMark;

typedef struct {
    char *pid;
    char *tid;
    char *name;    /* or NULL */
    GArray *calls; /* TraceCall */
    GArray *marks; /* TraceMark */
    /* These are set once the metric is chosen. */
    bool has_weight;
    NodeId root;
    SymbolId symbol;
    double sampled_until; /* by the profiles that are kept */
} TraceThread;

/* A part of a V8 profile. */
typedef struct {
    uint32_t profile; /* a number that the other parts share */
    double time;
    TraceThread *thread;
    V8Profile *v8;
} TraceChunk;

typedef struct {
    GPtrArray *threads;        /* TraceThread */
    GHashTable *process_names; /* from a pid */
    GArray *chunks;            /* TraceChunk */
    GArray *async_marks;       /* TraceMark */
    double end;                /* of the last call or mark of a thread */
    bool has_metric[TRACE_METRIC_COUNT];
} Trace;

void trace_init(Trace *trace);
void trace_clear(Trace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

TraceThread *trace_add_thread(Trace *trace, const char *pid, const char *tid);

/* Gives each thread that has weight its `root` and its `symbol`. */
void trace_name_threads(const Trace *trace, Reader *reader);

/* Offers the metrics, and gives the profile the chosen one. */
void trace_to_profile(Trace *trace, Reader *reader);
