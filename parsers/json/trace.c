#include "parsers/json/trace.h"

#include "model/compare.h"
#include "model/limits.h"

#include <math.h>

enum { NANOSECONDS_PER_MICROSECOND = 1000 };

static const struct {
    const char *name;
    const char *content;
} METRICS[TRACE_METRIC_COUNT] = {
    [TRACE_DURATION] = {"duration", "the durations of events"},
    [TRACE_CPU_PROFILE] = {"cpu-profile", "samples of JavaScript"},
    [TRACE_GPU] = {"gpu", "the work of the GPU"},
    [TRACE_INCLUDES] = {"includes", "the time of each included file"},
    [TRACE_CRITICAL_PATH] = {"critical-path", "the critical path"},
};

static void free_thread(gpointer data)
{
    TraceThread *thread = data;
    g_array_unref(thread->marks);
    g_array_unref(thread->calls);
    g_free(thread->name);
    g_free(thread->tid);
    g_free(thread->pid);
    g_free(thread);
}

static void clear_chunk(gpointer chunk)
{
    g_clear_pointer(&((TraceChunk *)chunk)->v8, v8_profile_free);
}

void trace_init(Trace *trace)
{
    *trace = (Trace){
        .threads = g_ptr_array_new_with_free_func(free_thread),
        .process_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .chunks = g_array_new(false, false, sizeof(TraceChunk)),
        .end = -INFINITY,
    };
    g_array_set_clear_func(trace->chunks, clear_chunk);
}

void trace_clear(Trace *trace)
{
    g_array_unref(trace->chunks);
    g_hash_table_unref(trace->process_names);
    g_ptr_array_unref(trace->threads);
}

TraceThread *trace_add_thread(Trace *trace, const char *pid, const char *tid)
{
    TraceThread *thread = g_new(TraceThread, 1);
    *thread = (TraceThread){
        .pid = g_strdup(pid),
        .tid = g_strdup(tid),
        .calls = g_array_new(false, false, sizeof(TraceCall)),
        .marks = g_array_new(false, false, sizeof(TraceMark)),
        .sampled_until = -INFINITY,
    };
    g_ptr_array_add(trace->threads, thread);
    return thread;
}

/* Threads. */

static void name_thread(const Trace *trace, Reader *reader, TraceThread *thread, bool with_process)
{
    g_autoptr(GString) name = g_string_new(NULL);
    const char *process = g_hash_table_lookup(trace->process_names, thread->pid);
    if (with_process)
        g_string_printf(name, "%s%s: ", process ? "" : "process ", process ? process : thread->pid);
    if (thread->name)
        g_string_append(name, thread->name);
    else
        g_string_append_printf(name, "thread%s%s", *thread->tid ? " " : "", thread->tid);
    thread->symbol = reader_command(reader, span_of_string(name));
    thread->root = tree_child(reader->profile->tree, ROOT, thread->symbol);

    /* Threads of one name share a root, but each has a lane of its own. */
    g_autofree char *numbered = g_strdup_printf("thread %s ", thread->tid);
    if (with_process && (process || thread->name))
        g_string_append_printf(name, " %s/%s", thread->pid, thread->tid);
    else if (thread->name && !g_str_has_prefix(thread->name, numbered))
        g_string_append_printf(name, " %s", thread->tid);
    thread->symbol = reader_command(reader, span_of_string(name));
}

static void name_threads(const Trace *trace, Reader *reader)
{
    g_autoptr(GPtrArray) busy = g_ptr_array_new();
    bool has_processes = false;
    for (guint i = 0; i < trace->threads->len; i++) {
        TraceThread *thread = trace->threads->pdata[i];
        if (!thread->has_weight)
            continue;
        g_ptr_array_add(busy, thread);
        has_processes |= !g_str_equal(thread->pid, ((TraceThread *)busy->pdata[0])->pid);
    }
    for (guint i = 0; i < busy->len; i++) {
        TraceThread *thread = busy->pdata[i];
        name_thread(trace, reader, thread, has_processes);
        thread->root = busy->len > 1 ? thread->root : ROOT;
    }
}

/* Calls. */

typedef struct {
    size_t unopened;
    size_t unclosed;
    size_t misnamed;
    size_t overlapping;
} Faults;

static int compare_marks(gconstpointer left, gconstpointer right)
{
    const TraceMark *a = left;
    const TraceMark *b = right;
    return COMPARE(a->call.start, b->call.start);
}

/* The place in `open` of the call that an `E` ends: the innermost, unless it names another. */
static guint ended_by(const TraceMark *mark, const GArray *open, Faults *faults)
{
    enum { MAX_SEARCH = 64 };
    for (guint at = open->len; at > 0 && open->len - at < MAX_SEARCH; at--) {
        if (mark->call.name == NO_SYMBOL ||
            mark->call.name == g_array_index(open, TraceCall, at - 1).name)
            return at - 1;
    }
    faults->misnamed++;
    return open->len - 1;
}

/* An `E` may lack its category, so marks pair across metrics. Includes alone do not nest with the
 * others, and always have theirs. */
static void pair_marks(TraceThread *thread, TraceMetric metric, double trace_end, Faults *faults)
{
    g_array_sort(thread->marks, compare_marks);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(TraceCall));
    for (guint i = 0; i < thread->marks->len; i++) {
        TraceMark mark = g_array_index(thread->marks, TraceMark, i);
        if ((mark.call.metric == TRACE_INCLUDES) != (metric == TRACE_INCLUDES))
            continue;
        if (!mark.is_end) {
            mark.call.end = trace_end;
            g_array_append_val(open, mark.call);
        } else if (open->len == 0) {
            faults->unopened++;
        } else {
            const guint at = ended_by(&mark, open, faults);
            g_array_index(open, TraceCall, at).end = mark.call.start;
            g_array_append_val(thread->calls, g_array_index(open, TraceCall, at));
            g_array_remove_index(open, at);
        }
    }
    for (guint i = 0; i < open->len; i++)
        faults->unclosed += g_array_index(open, TraceCall, i).metric == metric;
    g_array_append_vals(thread->calls, open->data, open->len);
}

/* clang writes a call when it ends, and most others when it starts. Only that tells which of two
 * calls over the same time is the caller. */
static bool has_callees_first(const GArray *calls)
{
    bool has_earlier_start = false;
    for (guint i = 1; i < calls->len; i++) {
        const TraceCall *call = &g_array_index(calls, TraceCall, i);
        if (call->end < call[-1].end)
            return false;
        has_earlier_start |= call->start < call[-1].start;
    }
    return has_earlier_start;
}

static int compare_calls(gconstpointer left, gconstpointer right)
{
    const TraceCall *a = left;
    const TraceCall *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end > b->end ? -1 : 1;
    return COMPARE(a->order, b->order);
}

/* Leaves the thread's calls of one metric, each caller before its callees. */
static void order_calls(TraceThread *thread, TraceMetric metric, double trace_end, Faults *faults)
{
    GArray *calls = thread->calls;
    const bool is_backward = thread->marks->len == 0 && has_callees_first(calls);
    pair_marks(thread, metric, trace_end, faults);
    guint kept = 0;
    for (guint i = 0; i < calls->len; i++) {
        TraceCall call = g_array_index(calls, TraceCall, i);
        call.order = is_backward ? UINT32_MAX - call.order : call.order;
        if (call.metric == metric && call.end > call.start)
            g_array_index(calls, TraceCall, kept++) = call;
    }
    g_array_sort(g_array_set_size(calls, kept), compare_calls);
    thread->has_weight = kept > 0;
}

/* A pass along one thread, in which each moment goes to the innermost open call. */
typedef struct {
    Reader *reader;
    const TraceThread *thread;
    GArray *ends; /* double: of the open calls, outermost first */
    NodeId stack;
    double origin;
    double now;
} Sweep;

static void advance(Sweep *sweep, double then)
{
    if (sweep->ends->len > 0 && then > sweep->now) {
        const Sample sample = {
            .stack = sweep->stack,
            .weight = then - sweep->now,
            .has_time = true,
            .seconds = (sweep->now - sweep->origin) / 1e9,
            .duration = (then - sweep->now) / 1e9,
            .thread = sweep->thread->symbol,
        };
        reader_add_sample(sweep->reader, sample);
    }
    sweep->now = MAX(sweep->now, then);
}

/* Ends the open calls that `next` is no callee of. Where it starts inside one and ends after it,
 * the smaller error is made: that one ends early, or lasts as long as its callee. */
static void close_calls(Sweep *sweep, const TraceCall *next, Faults *faults)
{
    while (sweep->ends->len > 0) {
        const double end = g_array_index(sweep->ends, double, sweep->ends->len - 1);
        const double inside = end - next->start;
        const double outside = next->end - end;
        /* Times that are rounded to the microsecond overlap by as much. */
        faults->overlapping += MIN(inside, outside) > NANOSECONDS_PER_MICROSECOND;
        if (inside >= outside)
            return;
        advance(sweep, MIN(end, next->start));
        sweep->stack = profile_node(sweep->reader->profile, sweep->stack)->parent;
        g_array_set_size(sweep->ends, sweep->ends->len - 1);
    }
}

static void add_thread_calls(Reader *reader, const TraceThread *thread, double origin,
                             Faults *faults)
{
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(double));
    Sweep sweep = {reader, thread, ends, thread->root, origin, origin};
    for (guint i = 0; i < thread->calls->len; i++) {
        const TraceCall *call = &g_array_index(thread->calls, TraceCall, i);
        close_calls(&sweep, call, faults);
        advance(&sweep, call->start);
        sweep.stack = tree_child(reader->profile->tree, sweep.stack, call->name);
        if (g_array_append_val(ends, call->end)->len > LIMIT_STACK_FRAMES)
            reader_fail(reader, LIMIT_STACK_MESSAGE);
        if (reader_failed(reader))
            return;
    }
    close_calls(&sweep, &(TraceCall){.start = INFINITY, .end = INFINITY}, faults);
}

static void warn(Profile *profile, size_t count, const char *what)
{
    if (count > 0)
        profile_note(profile, NOTE_DAMAGE, 0, "%s: %s.", what, number_grouped((double)count).text);
}

static void add_calls(const Trace *trace, Reader *reader, TraceMetric metric)
{
    Faults faults = {0};
    double origin = INFINITY;
    for (guint i = 0; i < trace->threads->len; i++) {
        TraceThread *thread = trace->threads->pdata[i];
        order_calls(thread, metric, trace->end, &faults);
        if (thread->has_weight)
            origin = MIN(origin, g_array_index(thread->calls, TraceCall, 0).start);
    }
    name_threads(trace, reader);
    for (guint i = 0; i < trace->threads->len && !reader_failed(reader); i++)
        add_thread_calls(reader, trace->threads->pdata[i], origin, &faults);

    Profile *profile = reader->profile;
    profile_scale(profile, 1.0 / NANOSECONDS_PER_MICROSECOND);
    warn(profile, faults.unclosed, "Events that never end, counted to the end of the trace");
    warn(profile, faults.unopened, "Events that end but never began, left out");
    warn(profile, faults.misnamed, "Events that end under another name than they began");
    warn(profile, faults.overlapping, "Events that overlap without nesting, made to fit");
    if (trace->async_count > 0) {
        profile_note(profile, NOTE_LIMIT, 0,
                     "Asynchronous events (%s) belong to no stack, and are left out.",
                     number_grouped((double)trace->async_count).text);
    }
}

/* Samples. */

static int compare_chunks(gconstpointer left, gconstpointer right)
{
    const TraceChunk *a = left;
    const TraceChunk *b = right;
    if (a->profile != b->profile)
        return a->profile < b->profile ? -1 : 1;
    return COMPARE(a->time, b->time);
}

/* Joins the chunks of each profile in its first, which is of the thread that was sampled. */
static void join_chunks(GArray *chunks, Reader *reader)
{
    g_array_sort(chunks, compare_chunks);
    TraceChunk *first = NULL;
    for (guint i = 0; i < chunks->len; i++) {
        TraceChunk *chunk = &g_array_index(chunks, TraceChunk, i);
        if (first && first->profile == chunk->profile) {
            v8_profile_append(first->v8, reader, chunk->v8);
            clear_chunk(chunk);
        } else {
            first = chunk;
        }
    }
}

/* Leaves the profiles that have times, each with that of its first sample, and in that order. Two
 * profilers may watch a thread at once, and only the first counts. */
static void select_profiles(GArray *chunks, Reader *reader)
{
    for (guint i = 0; i < chunks->len; i++) {
        TraceChunk *chunk = &g_array_index(chunks, TraceChunk, i);
        chunk->profile = 0; /* so that compare_chunks() goes by time alone */
        chunk->time = chunk->v8 ? v8_profile_sort(chunk->v8, reader) : (double)INFINITY;
    }
    g_array_sort(chunks, compare_chunks);
    for (guint i = 0; i < chunks->len; i++) {
        TraceChunk *chunk = &g_array_index(chunks, TraceChunk, i);
        if (isinf(chunk->time)) {
            g_array_set_size(chunks, i);
        } else if (chunk->time < chunk->thread->sampled_until) {
            clear_chunk(chunk);
            profile_note(reader->profile, NOTE_LIMIT, 0,
                         "Where two profiles of a thread overlap, the later is left out.");
        } else {
            chunk->thread->has_weight = true;
            chunk->thread->sampled_until = chunk->v8->samples[chunk->v8->id_count - 1].microseconds;
        }
    }
}

static void add_cpu_profiles(const Trace *trace, Reader *reader)
{
    join_chunks(trace->chunks, reader);
    select_profiles(trace->chunks, reader);
    name_threads(trace, reader);
    for (guint i = 0; i < trace->chunks->len; i++) {
        const TraceChunk *chunk = &g_array_index(trace->chunks, TraceChunk, i);
        const double origin = g_array_index(trace->chunks, TraceChunk, 0).time;
        if (chunk->v8)
            v8_profile_add(chunk->v8, reader, chunk->thread->root, chunk->thread->symbol, origin);
    }
}

void trace_to_profile(Trace *trace, Reader *reader)
{
    profile_set_unit(reader->profile, UNIT_MICROSECONDS);
    reader_in_window(reader, 0);
    for (TraceMetric metric = 0; (int)metric < TRACE_METRIC_COUNT; metric++) {
        if (!trace->has_metric[metric])
            continue;
        if (reader_offer_metric(reader, span_of(METRICS[metric].name))) {
            if (metric == TRACE_CPU_PROFILE)
                add_cpu_profiles(trace, reader);
            else
                add_calls(trace, reader, metric);
        } else if (!reader->options->metric) {
            profile_note(reader->profile, NOTE_LIMIT, 0, "The trace also has %s: --metric %s.",
                         METRICS[metric].content, METRICS[metric].name);
        }
    }
}
