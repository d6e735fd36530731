#include "parsers/json/trace_event.h"

#include "parsers/common/demangle.h"
#include "parsers/json/script_frame.h"
#include "parsers/json/trace.h"

#include <math.h>

enum { MAX_EVENTS = 50000000, MAX_THREADS = 1000000, MAX_CHUNKS = 1000000, MAX_ID_BYTES = 200 };

/* The members of an event. They may come in any order, so none is judged before the last. */
typedef struct {
    GString *name;
    GString *category;
    GString *pid;
    GString *tid;
    GString *id;
    GString *scope;      /* of the id */
    GString *given_name; /* args.name, in metadata */
    GString *detail;     /* args.detail, where clang says what it worked on */
    V8Profile *v8;       /* from args.data, or NULL */
    double time;
    double duration;
    char phase;
    bool has_local_id; /* which means something only in its process */
    bool is_average;   /* it has args."avg ms", as clang's totals do */
} Event;

typedef struct {
    Json *json;
    Trace *trace;
    Symbols *thread_keys; /* whose ids are places in `trace->threads` */
    Symbols *profile_keys;
    Symbols *async_keys;
    GArray *open_includes; /* TraceCall */
    GString *key;
    double origin; /* a whole number of microseconds near the events' times; NAN before the first */
    uint32_t event_count;
    size_t unreadable_count;
} TraceParser;

static V8Profile *chunk_of(Event *event)
{
    return event->v8 ? event->v8 : (event->v8 = v8_profile_new());
}

static void read_data(Event *event, Json *json)
{
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "cpuProfile")) {
            for (JsonLevel parts = json_members(json); json_next(json, parts);)
                v8_profile_read_member(chunk_of(event), json);
        } else if (json_key_is(json, "timeDeltas") || json_key_is(json, "startTime")) {
            v8_profile_read_member(chunk_of(event), json);
        }
    }
}

static void read_arguments(Event *event, Json *json)
{
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "name"))
            json_copy_text(json, event->given_name);
        else if (json_key_is(json, "detail"))
            json_copy_text(json, event->detail);
        else if (json_key_is(json, "avg ms"))
            event->is_average = true;
        else if (json_key_is(json, "data"))
            read_data(event, json);
    }
}

static void read_scoped_id(Event *event, Json *json)
{
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        json_copy_text(json, event->id);
        event->has_local_id = json_key_is(json, "local");
    }
}

static void read_event(Event *event, Json *json)
{
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "name"))
            json_copy_text(json, event->name);
        else if (json_key_is(json, "cat"))
            json_copy_text(json, event->category);
        else if (json_key_is(json, "ph") && json_string(json).length == 1)
            event->phase = json_string(json).data[0];
        else if (json_key_is(json, "pid"))
            json_copy_text(json, event->pid);
        else if (json_key_is(json, "tid"))
            json_copy_text(json, event->tid);
        else if (json_key_is(json, "ts"))
            event->time = json_number(json);
        else if (json_key_is(json, "dur"))
            event->duration = json_number(json);
        else if (json_key_is(json, "id"))
            json_copy_text(json, event->id);
        else if (json_key_is(json, "args"))
            read_arguments(event, json);
        else if (json_key_is(json, "id2"))
            read_scoped_id(event, json);
        else if (json_key_is(json, "scope"))
            json_copy_text(json, event->scope);
    }
}

/* The number of a pair of ids, which counts from 0 in the order of first sight. */
static SymbolId number_pair(TraceParser *parser, Symbols *keys, GString *first, GString *second)
{
    GString *key = g_string_truncate(parser->key, 0);
    span_append(key, span_of_string(g_string_truncate(first, MAX_ID_BYTES)));
    g_string_append_c(key, '\0');
    span_append(key, span_of_string(g_string_truncate(second, MAX_ID_BYTES)));
    return symbols_intern(keys, span_of_string(key), KIND_UNSTATED);
}

static TraceThread *thread_of(TraceParser *parser, const Event *event)
{
    const GPtrArray *threads = parser->trace->threads;
    const SymbolId number = number_pair(parser, parser->thread_keys, event->pid, event->tid);
    if (number == MAX_THREADS)
        reader_fail(parser->json->reader, "there are more threads than the limit of 1 million");
    return number < threads->len
               ? threads->pdata[number]
               : trace_add_thread(parser->trace, event->pid->str, event->tid->str);
}

/* Microseconds since 1970 leave a double no digits for nanoseconds, so these count from nearby. */
static double nanoseconds_of(TraceParser *parser, const Event *event)
{
    if (isnan(parser->origin))
        parser->origin = floor(event->time);
    return round((event->time - parser->origin) * 1000);
}

/* Events that only sum up, span or wait for others: clang's totals, and PyTorch's span over the run
 * and its marks on the tracks of the GPU. */
static bool repeats_others(const Event *event)
{
    static const char *const categories[] = {"gpu_user_annotation", "cuda_sync", NULL};
    return (event->is_average && g_str_has_prefix(event->name->str, "Total ")) ||
           g_str_equal(event->pid->str, "Spans") || g_str_equal(event->pid->str, "Traces") ||
           span_is_any(span_of_string(event->category), categories);
}

/* Since version 19, clang writes these as asynchronous: they nest only with each other. */
static bool is_include(const Event *event)
{
    return (event->phase == 'b' || event->phase == 'e') &&
           g_str_equal(event->category->str, "Source");
}

/* `S` and `F` are the older phases for the same. */
static bool is_async(const Event *event)
{
    return event->phase == 'b' || event->phase == 'e' || event->phase == 'S' || event->phase == 'F';
}

static bool is_end(const Event *event)
{
    return event->phase == 'E' || event->phase == 'e' || event->phase == 'F';
}

static TraceMetric metric_of(const Event *event)
{
    static const char *const gpu_categories[] = {
        "kernel", "gpu_memcpy", "gpu_memset", "cuda_profiler_range",
        "Kernel", "Memcpy",     "Memset",     NULL};
    if (is_async(event))
        return is_include(event) ? TRACE_INCLUDES : TRACE_ASYNC;
    if (g_str_equal(event->category->str, "critical path component"))
        return TRACE_CRITICAL_PATH;
    return span_is_any(span_of_string(event->category), gpu_categories) ? TRACE_GPU
                                                                        : TRACE_DURATION;
}

/* clang's is a mangled name, or a path such as `/usr/bin/../lib/gcc/../../include/map`. */
static char *readable_detail(const GString *detail)
{
    if (detail->str[0] == '/' && strstr(detail->str, "/../"))
        return g_canonicalize_filename(detail->str, NULL);
    char *demangled = demangle(span_of_string(detail));
    return demangled ? demangled : g_strdup(detail->str);
}

static SymbolId name_of(Reader *reader, Event *event)
{
    if (is_end(event) && (event->name->len == 0 || is_include(event)))
        return NO_SYMBOL;
    if ((event->phase == 'X' || is_include(event)) && event->detail->len > 0) {
        g_autofree char *detail = readable_detail(event->detail);
        g_string_append(g_string_append_c(event->name, ' '), detail);
    }
    return reader_name(reader, span_of_string(event->name));
}

/* clang writes a file's start and end together, once it is done. Their times could not pair them,
 * since a file and the first that it includes often start in the same microsecond. */
static void add_include(TraceParser *parser, const Event *event, TraceCall call)
{
    GArray *open = parser->open_includes;
    if (!is_end(event)) {
        g_array_append_val(open, call);
    } else if (open->len > 0 && call.end >= g_array_index(open, TraceCall, open->len - 1).start) {
        call.start = g_array_index(open, TraceCall, open->len - 1).start;
        call.name = g_array_index(open, TraceCall, open->len - 1).name;
        g_array_append_val(thread_of(parser, event)->calls, call);
        g_array_set_size(open, open->len - 1);
    } else {
        parser->unreadable_count++;
    }
}

/* The older phases do not nest, so there the name is part of the id. Nor do the timers of Node's
 * console.time(), which all have the id 0. */
static void add_async_mark(TraceParser *parser, const Event *event, TraceCall call)
{
    span_append(g_string_append_c(event->category, '\n'), span_of_string(event->scope));
    if (event->has_local_id)
        span_append(g_string_append_c(event->id, '\n'), span_of_string(event->pid));
    if (g_ascii_isupper(event->phase) || strstr(event->category->str, "node.console"))
        span_append(g_string_append_c(event->id, '\n'), span_of_string(event->name));
    const TraceMark mark = {call, is_end(event),
                            number_pair(parser, parser->async_keys, event->category, event->id)};
    g_array_append_val(parser->trace->async_marks, mark);
    reader_fail_at_limit(parser->json->reader, parser->async_keys->exceeded);
}

static void add_call_or_mark(TraceParser *parser, Event *event)
{
    Reader *reader = parser->json->reader;
    Trace *trace = parser->trace;
    const double duration = event->phase == 'X' ? event->duration : 0;
    if (isnan(event->time) || !(duration >= 0)) {
        parser->unreadable_count++;
        return;
    }
    const double start = nanoseconds_of(parser, event);
    const TraceCall call = {start,
                            start + round(duration * 1000),
                            name_of(reader, event),
                            parser->event_count++,
                            metric_of(event),
                            false};
    if (event->phase == 'X')
        g_array_append_val(thread_of(parser, event)->calls, call);
    else if (call.metric == TRACE_INCLUDES)
        add_include(parser, event, call);
    else if (call.metric == TRACE_ASYNC)
        add_async_mark(parser, event, call);
    else
        g_array_append_vals(thread_of(parser, event)->marks, &(TraceMark){call, is_end(event), 0},
                            1);
    if (call.metric != TRACE_ASYNC)
        trace->end = MAX(trace->end, call.end);
    trace->has_metric[call.metric] |= event->phase == 'X' ? call.end > call.start : !is_end(event);
    if (parser->event_count > MAX_EVENTS)
        reader_fail(reader, "there are more events than the limit of 50 million");
}

static void add_metadata(TraceParser *parser, const Event *event)
{
    enum { MAX_NAME_BYTES = 1000 };
    const Span name = span_head(span_of_string(event->given_name), MAX_NAME_BYTES);
    if (name.length == 0)
        return;
    TraceThread *thread = thread_of(parser, event);
    if (g_str_equal(event->name->str, "thread_name")) {
        g_free(thread->name);
        thread->name = span_copy(name);
    } else if (g_str_equal(event->name->str, "process_name")) {
        g_hash_table_insert(parser->trace->process_names, g_strdup(thread->pid), span_copy(name));
    }
}

/* A `Profile` starts what `ProfileChunk`s with its id go on with. A `CpuProfile` is whole. */
static void add_chunk(TraceParser *parser, Event *event)
{
    static const char *const names[] = {"Profile", "ProfileChunk", "CpuProfile", NULL};
    Trace *trace = parser->trace;
    if (!span_is_any(span_of_string(event->name), names))
        return;
    if (g_str_equal(event->name->str, "CpuProfile"))
        g_string_printf(event->id, "whole %u", trace->chunks->len);
    trace->has_metric[TRACE_CPU_PROFILE] |= event->v8->id_count > 0;
    const TraceChunk chunk = {
        .profile = number_pair(parser, parser->profile_keys, event->pid, event->id),
        .time = isnan(event->time) ? 0 : event->time,
        .thread = thread_of(parser, event),
        .v8 = g_steal_pointer(&event->v8),
    };
    if (g_array_append_val(trace->chunks, chunk)->len > MAX_CHUNKS)
        reader_fail(parser->json->reader, "there are more chunks than the limit of 1 million");
}

/* The other phases are moments, counters and links, which take no time. */
static void add_event(TraceParser *parser, Event *event)
{
    const char phase = event->phase;
    if ((phase == 'X' || phase == 'B' || phase == 'E' || is_async(event)) && !repeats_others(event))
        add_call_or_mark(parser, event);
    else if (phase == 'M')
        add_metadata(parser, event);
    else if (event->v8)
        add_chunk(parser, event);
    else if (phase == 0 && !isnan(event->time))
        parser->unreadable_count++;
}

static void read_events(TraceParser *parser)
{
    Json *json = parser->json;
    Event event = {0};
    GString **const texts[] = {&event.name, &event.category, &event.pid,        &event.tid,
                               &event.id,   &event.scope,    &event.given_name, &event.detail};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_string_new(NULL);
    for (JsonLevel events = json_elements(json); json_next(json, events);) {
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
            if ((*texts[i])->len > 0)
                g_string_truncate(*texts[i], 0);
        }
        event.time = event.duration = NAN;
        event.phase = 0;
        event.is_average = event.has_local_id = false;
        parser->unreadable_count += !json_is(json, JSON_OBJECT);
        read_event(&event, json);
        if (json->is_cut)
            parser->unreadable_count++;
        else
            add_event(parser, &event);
        g_clear_pointer(&event.v8, v8_profile_free);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_free(*texts[i], true);
}

/* Returns whether it has `samples`, as Hermes writes them. */
static bool read_object(TraceParser *parser)
{
    Json *json = parser->json;
    bool has_samples = false;
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "traceEvents"))
            read_events(parser);
        else if (json_key_is(json, "samples") && json_is(json, JSON_LIST))
            has_samples = json_next(json, json_elements(json));
    }
    if (json->is_cut) {
        input_note(json->reader->input, NOTE_DAMAGE, 0,
                   "The trace is cut off, so its later events are missing.");
    }
    return has_samples;
}

void trace_event_read(Json *json)
{
    Reader *reader = json->reader;
    g_auto(Trace) trace;
    trace_init(&trace);
    g_autoptr(Symbols) thread_keys = symbols_new();
    g_autoptr(Symbols) profile_keys = symbols_new();
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(Symbols) async_keys = symbols_new();
    g_autoptr(GArray) open_includes = g_array_new(false, false, sizeof(TraceCall));
    TraceParser parser = {json,       &trace,        thread_keys, profile_keys,
                          async_keys, open_includes, key,         .origin = NAN};

    /* The format lets a bare list lack its bracket, for programs that never get to write it. */
    json->may_be_cut = true;
    bool has_samples = false;
    if (json_is(json, JSON_LIST))
        read_events(&parser);
    else
        has_samples = read_object(&parser);
    parser.unreadable_count += open_includes->len;
    if (parser.unreadable_count > 0) {
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "Events that are cut off or lack a phase, a time or a duration, left out: %s.",
                   number_grouped((double)parser.unreadable_count).text);
    }
    if (has_samples && !trace.has_metric[TRACE_DURATION])
        reader_fail(reader, "has only “samples” beside its events, which flamepress does not "
                            "read; convert a Hermes profile with `react-native profile-hermes`");
    else if (has_samples)
        input_note(reader->input, NOTE_DAMAGE, 0, "The trace's list of “samples” is not read.");
    if (!reader_failed(reader))
        trace_to_profile(&trace, reader);
}
