#include "parsers/json/trace_calls.h"

#include "model/compare.h"
#include "model/limits.h"

#include <math.h>

enum { NANOSECONDS_PER_MICROSECOND = 1000 };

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
    return a->track != b->track ? COMPARE(a->track, b->track)
                                : COMPARE(a->call.start, b->call.start);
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

/* An `E` may lack its category, so marks pair across metrics. */
static void pair_marks(TraceThread *thread, TraceMetric metric, double trace_end, Faults *faults)
{
    g_array_sort(thread->marks, compare_marks);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(TraceCall));
    for (guint i = 0; i < thread->marks->len; i++) {
        TraceMark mark = g_array_index(thread->marks, TraceMark, i);
        if (!mark.is_end) {
            mark.call.end = MAX(trace_end, mark.call.start);
            mark.call.is_unfinished = true;
            g_array_append_val(open, mark.call);
        } else if (open->len == 0) {
            faults->unopened++;
        } else {
            const guint at = ended_by(&mark, open, faults);
            g_array_index(open, TraceCall, at).end = mark.call.start;
            g_array_index(open, TraceCall, at).is_unfinished = false;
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

/* Leaves the thread's calls of one metric, each caller before its callees. Returns the start of the
 * first that takes any time, or INFINITY. */
static double order_calls(TraceThread *thread, TraceMetric metric, double trace_end, Faults *faults)
{
    GArray *calls = thread->calls;
    pair_marks(thread, metric, trace_end, faults);
    guint kept = 0;
    double first = INFINITY;
    for (guint i = 0; i < calls->len; i++) {
        const TraceCall call = g_array_index(calls, TraceCall, i);
        if (call.metric != metric)
            continue;
        g_array_index(calls, TraceCall, kept++) = call;
        first = call.end > call.start ? MIN(first, call.start) : first;
    }
    g_array_set_size(calls, kept);
    if (metric == TRACE_INCLUDES || (thread->marks->len == 0 && has_callees_first(calls))) {
        for (guint i = 0; i < kept; i++)
            g_array_index(calls, TraceCall, i).order ^= UINT32_MAX;
    }
    g_array_sort(calls, compare_calls);
    thread->has_weight = isfinite(first);
    return first;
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
        if (reader->profile->distributions && !call->is_unfinished &&
            reader_in_window(reader, (call->start - origin) / 1e9))
            profile_add_duration(reader->profile, call->name,
                                 (call->end - call->start) / NANOSECONDS_PER_MICROSECOND);
        if (call->end == call->start)
            continue;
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

static void add_threads(const Trace *trace, Reader *reader, TraceMetric metric, Faults *faults)
{
    double origin = INFINITY;
    for (guint i = 0; i < trace->threads->len; i++)
        origin = fmin(origin, order_calls(trace->threads->pdata[i], metric, trace->end, faults));
    trace_name_threads(trace, reader);
    for (guint i = 0; i < trace->threads->len && !reader_failed(reader); i++)
        add_thread_calls(reader, trace->threads->pdata[i], origin, faults);
}

/* A pass over the asynchronous events, which gives those of each id as if they were a thread's. A
 * trace may have millions of ids, so they take turns in one. */
typedef struct {
    const GArray *marks;
    guint next;
    double start; /* these two are of all the events */
    double end;
    TraceThread track;
} AsyncTracks;

static AsyncTracks async_tracks_new(const Trace *trace)
{
    g_array_sort(trace->async_marks, compare_marks);
    AsyncTracks tracks = {trace->async_marks,
                          0,
                          INFINITY,
                          trace->end,
                          {.calls = g_array_new(false, false, sizeof(TraceCall)),
                           .marks = g_array_new(false, false, sizeof(TraceMark)),
                           .root = ROOT,
                           .symbol = NO_SYMBOL}};
    for (guint i = 0; i < tracks.marks->len; i++) {
        const double time = g_array_index(tracks.marks, TraceMark, i).call.start;
        tracks.start = MIN(tracks.start, time);
        tracks.end = MAX(tracks.end, time);
    }
    return tracks;
}

static void async_tracks_clear(AsyncTracks *tracks)
{
    g_array_unref(tracks->track.calls);
    g_array_unref(tracks->track.marks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AsyncTracks, async_tracks_clear)

static bool async_tracks_next(AsyncTracks *tracks, Faults *faults)
{
    const TraceMark *marks = (const TraceMark *)tracks->marks->data;
    const guint first = tracks->next;
    if (first == tracks->marks->len)
        return false;
    while (tracks->next < tracks->marks->len && marks[tracks->next].track == marks[first].track)
        tracks->next++;
    g_array_set_size(tracks->track.calls, 0);
    g_array_append_vals(g_array_set_size(tracks->track.marks, 0), marks + first,
                        tracks->next - first);
    order_calls(&tracks->track, TRACE_ASYNC, tracks->end, faults);
    return true;
}

double trace_async_weight(const Trace *trace)
{
    Faults unused = {0};
    double weight = 0;
    g_auto(AsyncTracks) tracks = async_tracks_new(trace);
    while (async_tracks_next(&tracks, &unused)) {
        double now = -INFINITY;
        for (guint i = 0; i < tracks.track.calls->len; i++) {
            const TraceCall *call = &g_array_index(tracks.track.calls, TraceCall, i);
            weight += fmax(call->end - fmax(now, call->start), 0);
            now = fmax(now, call->end);
        }
    }
    return weight / NANOSECONDS_PER_MICROSECOND;
}

static void add_async_tracks(const Trace *trace, Reader *reader, Faults *faults)
{
    g_auto(AsyncTracks) tracks = async_tracks_new(trace);
    while (!reader_failed(reader) && async_tracks_next(&tracks, faults))
        add_thread_calls(reader, &tracks.track, tracks.start, faults);
    input_note(reader->input, NOTE_LIMIT, 0,
               "Asynchronous events that run at the same time each count in full.");
}

static void warn(Profile *profile, size_t count, const char *what)
{
    if (count > 0)
        input_note(profile->input, NOTE_DAMAGE, 0, "%s: %s.", what,
                   number_grouped((double)count).text);
}

void trace_add_calls(const Trace *trace, Reader *reader, TraceMetric metric)
{
    Profile *profile = reader->profile;
    if (reader->options->keeps_durations)
        profile->distributions = distributions_new(UNIT_MICROSECONDS, false);
    Faults faults = {0};
    if (metric == TRACE_ASYNC)
        add_async_tracks(trace, reader, &faults);
    else
        add_threads(trace, reader, metric, &faults);
    profile_scale(profile, 1.0 / NANOSECONDS_PER_MICROSECOND);
    warn(profile, faults.unclosed, "Events that never end, counted to the end of the trace");
    warn(profile, faults.unopened, "Events that end but never began, left out");
    warn(profile, faults.misnamed, "Events that end under another name than they began");
    warn(profile, faults.overlapping, "Events that overlap without nesting, made to fit");
}
