#include "parsers/json/trace.h"

#include "model/compare.h"
#include "parsers/common/doubt.h"
#include "parsers/json/trace_calls.h"

#include <math.h>

static const struct {
    const char *name;
    const char *content;
} METRICS[TRACE_METRIC_COUNT] = {
    [TRACE_DURATION] = {"duration", "the durations of events"},
    [TRACE_CPU_PROFILE] = {"cpu-profile", "samples of JavaScript"},
    [TRACE_GPU] = {"gpu", "the work of the GPU"},
    [TRACE_INCLUDES] = {"includes", "the time of each included file"},
    [TRACE_CRITICAL_PATH] = {"critical-path", "the critical path"},
    [TRACE_ASYNC] = {"async", "asynchronous events"},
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
        .async_marks = g_array_new(false, false, sizeof(TraceMark)),
        .end = -INFINITY,
    };
    g_array_set_clear_func(trace->chunks, clear_chunk);
}

void trace_clear(Trace *trace)
{
    g_array_unref(trace->async_marks);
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

void trace_name_threads(const Trace *trace, Reader *reader)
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

/* Tracks that repeat others. */

static const char *process_of(const Trace *trace, const TraceThread *thread)
{
    const char *name = g_hash_table_lookup(trace->process_names, thread->pid);
    return name ? name : "";
}

/* TensorFlow's timeline has a process for each stream of a GPU, and two with the same events again.
 */
static bool sums_up_streams(const char *process)
{
    return strstr(process, "/stream:all") || g_str_has_suffix(process, "/memcpy Compute");
}

/* In the profiler of TensorFlow 2 and JAX, a device has a track for each stream, or on a TPU for
 * its operations, and further tracks that group those events by step, module and scope. */
typedef enum { TRACK_OTHER, TRACK_GROUPS, TRACK_OPERATIONS, TRACK_STREAM } DeviceTrack;

static DeviceTrack device_track(const TraceThread *thread)
{
    static const char *const groups[] = {
        "Steps",         "XLA Modules",           "Source code",          "TensorFlow Ops",
        "Framework Ops", "TensorFlow Name Scope", "Framework Name Scope", NULL};
    const Span name = span_of(thread->name ? thread->name : "");
    if (span_starts_with(name, "Stream #"))
        return TRACK_STREAM;
    if (span_is(name, "XLA Ops"))
        return TRACK_OPERATIONS;
    return span_is_any(name, groups) ? TRACK_GROUPS : TRACK_OTHER;
}

static void drop_repeating_tracks(const Trace *trace, Reader *reader)
{
    g_autoptr(GHashTable) finest_tracks = g_hash_table_new(g_str_hash, g_str_equal); /* by pid */
    bool has_streams = false;
    for (guint i = 0; i < trace->threads->len; i++) {
        const TraceThread *thread = trace->threads->pdata[i];
        const char *process = process_of(trace, thread);
        if (thread->calls->len == 0)
            continue;
        has_streams |= strstr(process, "/stream") && !sums_up_streams(process);
        if (device_track(thread) >
            GPOINTER_TO_UINT(g_hash_table_lookup(finest_tracks, thread->pid)))
            g_hash_table_insert(finest_tracks, thread->pid, GUINT_TO_POINTER(device_track(thread)));
    }
    for (guint i = 0; i < trace->threads->len; i++) {
        const TraceThread *thread = trace->threads->pdata[i];
        const DeviceTrack track = device_track(thread);
        const DeviceTrack finest =
            GPOINTER_TO_UINT(g_hash_table_lookup(finest_tracks, thread->pid));
        if ((has_streams && sums_up_streams(process_of(trace, thread))) ||
            (track != TRACK_OTHER && track < finest)) {
            g_array_set_size(thread->calls, 0);
            input_note(reader->input, NOTE_LIMIT, 0,
                       "Tracks that repeat the work of a device are left out.");
        }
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
            input_note(reader->input, NOTE_LIMIT, 0,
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
    trace_name_threads(trace, reader);
    for (guint i = 0; i < trace->chunks->len; i++) {
        const TraceChunk *chunk = &g_array_index(trace->chunks, TraceChunk, i);
        const double origin = g_array_index(trace->chunks, TraceChunk, 0).time;
        if (chunk->v8)
            v8_profile_add(chunk->v8, reader, chunk->thread->root, chunk->thread->symbol, origin);
    }
}

/* The other metrics cover time that the default shows too, or another processor's. But a program
 * may spend nearly all of its time in asynchronous events. */
static void note_other_metric(const Trace *trace, Reader *reader, TraceMetric metric)
{
    NoteKind kind = NOTE_LIMIT;
    if (metric == TRACE_ASYNC) {
        const double weight = trace_async_weight(trace);
        tree_sum(reader->profile->tree);
        kind = note_kind_of_doubt(weight, weight + tree_total(reader->profile->tree));
    }
    input_note(reader->input, kind, 0, "The trace also has %s; --metric %s shows that.",
               METRICS[metric].content, METRICS[metric].name);
}

void trace_to_profile(Trace *trace, Reader *reader)
{
    metric_set_unit(&reader->profile->metric, UNIT_MICROSECONDS);
    reader_in_window(reader, 0);
    drop_repeating_tracks(trace, reader);
    for (TraceMetric metric = 0; (int)metric < TRACE_METRIC_COUNT; metric++) {
        if (!trace->has_metric[metric])
            continue;
        if (reader_offer_metric(reader, span_of(METRICS[metric].name))) {
            if (metric == TRACE_CPU_PROFILE)
                add_cpu_profiles(trace, reader);
            else
                trace_add_calls(trace, reader, metric);
        } else if (!reader->options->metric && !reader_failed(reader)) {
            note_other_metric(trace, reader, metric);
        }
    }
}
