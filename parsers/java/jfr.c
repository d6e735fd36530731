/* Java Flight Recorder files, from the JDK or from async-profiler. Only the events below are read:
 * others hold the environment and the arguments of the process, which must not reach a figure. */
#include "model/limits.h"
#include "parsers/common/doubt.h"
#include "parsers/format.h"
#include "parsers/java/java_source.h"
#include "parsers/java/jfr_chunk.h"
#include "parsers/java/jfr_first_samples.h"

#include <math.h>

typedef enum {
    EVENT_SAMPLE,
    EVENT_WAIT,         /* its weight is in ticks */
    EVENT_RUNNING_SUM,  /* its weight is since the thread's last; see jfr_first_samples.h */
    EVENT_FALLBACK,     /* read only where the metric's other events are absent */
    EVENT_LOST_SAMPLES, /* it has a count and no stack */
    EVENT_THREAD_START, /* it has no weight, and offers no metric */
} EventRole;

typedef struct {
    const char *type;
    const char *metric;
    const char *unit;
    const char *weight; /* the field that has it; NULL where an event is one sample */
    EventRole role;
} EventKind;

/* The first metric that a recording has is its default. */
static const EventKind EVENT_KINDS[] = {
    {"jdk.ExecutionSample", "execution", UNIT_SAMPLES, NULL, EVENT_SAMPLE},
    {"jdk.CPUTimeSample", "cpu-time", UNIT_SAMPLES, NULL, EVENT_SAMPLE},
    {"jdk.CPUTimeSamplesLost", "cpu-time", UNIT_SAMPLES, "lostSamples", EVENT_LOST_SAMPLES},
    {"profiler.WallClockSample", "wall", UNIT_SAMPLES, "samples", EVENT_SAMPLE},
    {"jdk.NativeMethodSample", "native", UNIT_SAMPLES, NULL, EVENT_SAMPLE},
    {"jdk.ObjectAllocationSample", "allocation", UNIT_BYTES, "weight", EVENT_RUNNING_SUM},
    {"jdk.ObjectAllocationInNewTLAB", "allocation", UNIT_BYTES, "tlabSize", EVENT_FALLBACK},
    {"jdk.ObjectAllocationOutsideTLAB", "allocation", UNIT_BYTES, "allocationSize", EVENT_FALLBACK},
    {"jdk.ThreadStart", "allocation", UNIT_BYTES, NULL, EVENT_THREAD_START},
    {"jdk.JavaMonitorEnter", "lock", UNIT_NANOSECONDS, "duration", EVENT_WAIT},
    {"jdk.ThreadPark", "park", UNIT_NANOSECONDS, "duration", EVENT_WAIT},
    {"profiler.Malloc", "malloc", UNIT_BYTES, "size", EVENT_SAMPLE},
    {"profiler.NativeLock", "native-lock", UNIT_NANOSECONDS, "duration", EVENT_WAIT},
};

enum { EVENT_KIND_COUNT = G_N_ELEMENTS(EVENT_KINDS) };

/* EVENT_KIND_COUNT for any other event. */
static size_t event_kind(JfrValue event)
{
    size_t kind = 0;
    while (kind < EVENT_KIND_COUNT && !g_str_equal(EVENT_KINDS[kind].type, event.type->name))
        kind++;
    return kind;
}

typedef struct {
    Reader *reader;
    bool is_chosen[EVENT_KIND_COUNT + 1];
    double first_nanoseconds;
    bool has_sleepers;
    const char *last_state; /* where it starts */
    FirstSamples *first_samples;
    double weight; /* of the samples so far */
    double squared_weight;
    double lost_samples;

    JfrChunk *chunk;
    /* What the chunk's constants have become, by where they start. */
    GHashTable *stacks;  /* NodeId */
    GHashTable *methods; /* Method * */
    GHashTable *threads; /* SymbolId */
    GArray *frames;      /* SymbolId */
} JfrParser;

typedef struct {
    char *name;
    char *module;
    char *file;
} Method;

static void method_free(gpointer data)
{
    Method *method = data;
    g_free(method->name);
    g_free(method->module);
    g_free(method->file);
    g_free(method);
}

/* async-profiler gives native code its library for a class, and a signature that Java has not. */
static const Method *find_method(const JfrParser *parser, JfrValue value)
{
    Method *method = g_hash_table_lookup(parser->methods, value.start);
    if (method)
        return method;
    JfrChunk *chunk = parser->chunk;
    g_autofree char *owner =
        jfr_text(chunk, jfr_field(chunk, jfr_field(chunk, value, "type"), "name"));
    g_autofree char *name = jfr_text(chunk, jfr_field(chunk, value, "name"));
    g_autofree char *signature = jfr_text(chunk, jfr_field(chunk, value, "descriptor"));
    method = g_new(Method, 1);
    if (!*owner || g_str_has_suffix(signature, ")L;")) {
        *method = (Method){g_steal_pointer(&name), g_steal_pointer(&owner), g_strdup("")};
    } else {
        g_strdelimit(owner, "/", '.');
        *method = (Method){g_strconcat(owner, *name ? "." : "", name, NULL), g_strdup(""),
                           java_source_file(span_of(owner), SPAN(""))};
    }
    g_hash_table_insert(parser->methods, (gpointer)value.start, method);
    return method;
}

static SymbolId frame_symbol(const JfrParser *parser, JfrValue frame)
{
    JfrChunk *chunk = parser->chunk;
    const Method *method = find_method(parser, jfr_field(chunk, frame, "method"));
    const int32_t line = (int32_t)jfr_integer(chunk, jfr_field(chunk, frame, "lineNumber"));
    g_autofree char *type = jfr_text(chunk, jfr_field(chunk, frame, "type"));
    const Frame read = {
        .name = span_of(method->name),
        .module = span_of(method->module),
        .file = span_of(method->file),
        .line = (uint32_t)MAX(line, 0),
        .kind = g_str_equal(type, "Kernel") ? KIND_KERNEL : KIND_UNSTATED,
        .is_inlined = g_str_equal(type, "Inlined"),
    };
    jfr_count_steps(chunk, (read.name.length + read.module.length + read.file.length) / 8);
    return reader_source_frame(parser->reader, &read);
}

static NodeId find_stack(const JfrParser *parser, JfrValue trace)
{
    NodeId node = GPOINTER_TO_UINT(g_hash_table_lookup(parser->stacks, trace.start));
    if (node != ROOT)
        return node;
    GArray *frames = g_array_set_size(parser->frames, 0);
    JfrArray array = jfr_array(parser->chunk, trace, "frames");
    for (JfrValue frame;
         frames->len <= LIMIT_STACK_FRAMES && jfr_next_element(parser->chunk, &array, &frame);) {
        const SymbolId symbol = frame_symbol(parser, frame);
        g_array_append_val(frames, symbol);
    }
    if (jfr_integer(parser->chunk, jfr_field(parser->chunk, trace, "truncated"))) {
        const SymbolId lost = reader_name(parser->reader, SPAN(NAME_TRUNCATED));
        g_array_append_val(frames, lost);
        input_note(parser->reader->input, NOTE_LIMIT, 0,
                   "Deep stacks lost their callers; -XX:FlightRecorderOptions=stackdepth=N "
                   "keeps more.");
    }
    node = reader_stack(parser->reader, (SymbolId *)frames->data, frames->len);
    g_hash_table_insert(parser->stacks, (gpointer)trace.start, GUINT_TO_POINTER(node));
    return node;
}

static SymbolId find_thread(const JfrParser *parser, JfrValue event)
{
    JfrChunk *chunk = parser->chunk;
    JfrValue thread = jfr_field(chunk, event, "sampledThread");
    thread = thread.type ? thread : jfr_field(chunk, event, "eventThread");
    gpointer known = GUINT_TO_POINTER(NO_SYMBOL);
    if (!thread.type || g_hash_table_lookup_extended(parser->threads, thread.start, NULL, &known))
        return GPOINTER_TO_UINT(known);
    g_autofree char *java_name = jfr_text(chunk, jfr_field(chunk, thread, "javaName"));
    g_autofree char *system_name = jfr_text(chunk, jfr_field(chunk, thread, "osName"));
    int64_t id = jfr_integer(chunk, jfr_field(chunk, thread, "osThreadId"));
    id = id > 0 ? id : jfr_integer(chunk, jfr_field(chunk, thread, "javaThreadId"));
    const SymbolId symbol =
        reader_thread(parser->reader, span_of(*java_name ? java_name : system_name), id);
    g_hash_table_insert(parser->threads, (gpointer)thread.start, GUINT_TO_POINTER(symbol));
    return symbol;
}

static double field_number(JfrChunk *chunk, JfrValue event, const char *name)
{
    return (double)jfr_integer(chunk, jfr_field(chunk, event, name));
}

/* async-profiler's samples by the wall clock may come as execution samples. */
static void note_sleeping(JfrParser *parser, JfrValue event)
{
    const JfrValue state = jfr_field(parser->chunk, event, "state");
    if (parser->has_sleepers || state.start == parser->last_state)
        return;
    parser->last_state = state.start;
    g_autofree char *name = jfr_text(parser->chunk, state);
    parser->has_sleepers = g_str_equal(name, "STATE_SLEEPING");
    if (parser->has_sleepers)
        input_note(parser->reader->input, NOTE_LIMIT, 0, "Threads were sampled while waiting too.");
}

static void add_sample(JfrParser *parser, Sample sample)
{
    Profile *profile = parser->reader->profile;
    if (!reader_add_sample(parser->reader, sample))
        return;
    const bool is_count = g_str_equal(profile->metric.unit, UNIT_SAMPLES);
    profile->samples += is_count ? sample.weight : 1;
    parser->weight += sample.weight;
    parser->squared_weight += sample.weight * sample.weight;
    if (!is_count && parser->weight > 0)
        profile->lump = parser->squared_weight / parser->weight;
}

/* async-profiler writes one event for the samples of a thread that goes on sleeping. The first was
 * taken at its start, and the last `seconds` later. */
static void add_batch(JfrParser *parser, Sample batch, double seconds)
{
    enum { MAX_BATCH = 1000 }; /* as in async-profiler */
    const int count = (int)fmin(batch.weight, MAX_BATCH);
    jfr_count_steps(parser->chunk, (uint64_t)count);
    for (int i = 0; i < count; i++) {
        Sample sample = batch;
        sample.weight /= count;
        sample.seconds += seconds * i / (count - 1);
        add_sample(parser, sample);
    }
}

static uint64_t java_thread_id(JfrChunk *chunk, JfrValue thread)
{
    return (uint64_t)jfr_integer(chunk, jfr_field(chunk, thread, "javaThreadId"));
}

/* A virtual thread goes on with the sum of its carrier, so its first sample is like any other. */
static void add_running_sum(JfrParser *parser, JfrValue event, Sample sample)
{
    JfrChunk *chunk = parser->chunk;
    const JfrValue thread = jfr_field(chunk, event, "eventThread");
    if (field_number(chunk, thread, "virtual") != 0 ||
        first_samples_exchange(parser->first_samples, java_thread_id(chunk, thread), &sample))
        add_sample(parser, sample);
}

/* `main` has no parent. Its start is written when the recorder starts, long after its own. */
static void note_thread_start(const JfrParser *parser, JfrValue event)
{
    JfrChunk *chunk = parser->chunk;
    if (jfr_field(chunk, event, "parentThread").type)
        first_samples_thread_began(parser->first_samples,
                                   java_thread_id(chunk, jfr_field(chunk, event, "thread")));
}

static void add_event(JfrParser *parser, JfrValue event, const EventKind *kind)
{
    Reader *reader = parser->reader;
    JfrChunk *chunk = parser->chunk;
    const double tick = 1 / (double)chunk->ticks_per_second;
    Sample sample = {
        .stack =
            kind->role == EVENT_LOST_SAMPLES
                ? reader_stack(reader, &(SymbolId){reader_name(reader, SPAN(NAME_NOT_LISTED))}, 1)
                : find_stack(parser, jfr_field(chunk, event, "stackTrace")),
        .weight = kind->weight ? fmax(field_number(chunk, event, kind->weight), 0) : 1,
        .has_time = true,
        .seconds = ((double)chunk->start_nanoseconds - parser->first_nanoseconds) / 1e9 +
                   (field_number(chunk, event, "startTime") - (double)chunk->start_ticks) * tick,
        .thread = reader->options->keeps_times ? find_thread(parser, event) : NO_SYMBOL,
    };
    note_sleeping(parser, event);
    if (kind->role == EVENT_WAIT) {
        sample.duration = sample.weight * tick;
        sample.weight = round(sample.duration * 1e9);
    } else if (kind->role == EVENT_LOST_SAMPLES && reader_in_window(reader, sample.seconds)) {
        parser->lost_samples += sample.weight;
    }
    const bool needs_times = reader->options->keeps_times || reader->options->has_window;
    if (kind->role == EVENT_RUNNING_SUM)
        add_running_sum(parser, event, sample);
    else if (needs_times && sample.weight > 1 && field_number(chunk, event, "timeSpan") > 0)
        add_batch(parser, sample, field_number(chunk, event, "timeSpan") * tick);
    else
        add_sample(parser, sample);
}

static void read_chunk(JfrParser *parser, JfrChunk *chunk)
{
    g_autoptr(GHashTable) stacks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) methods = g_hash_table_new_full(NULL, NULL, NULL, method_free);
    g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
    parser->chunk = chunk;
    parser->stacks = stacks;
    parser->methods = methods;
    parser->threads = threads;
    if (isnan(parser->first_nanoseconds))
        parser->first_nanoseconds = (double)chunk->start_nanoseconds;
    parser->reader->input->elapsed += fmax((double)chunk->duration_nanoseconds / 1e9, 0);
    jfr_index_constants(chunk);
    size_t offset = JFR_HEADER_BYTES;
    for (JfrValue event;
         jfr_next_event(chunk, &offset, &event) && !reader_failed(parser->reader);) {
        const size_t kind = event_kind(event);
        if (parser->is_chosen[kind] && EVENT_KINDS[kind].role == EVENT_THREAD_START)
            note_thread_start(parser, event);
        else if (parser->is_chosen[kind])
            add_event(parser, event, &EVENT_KINDS[kind]);
    }
}

/* Returns the chunks at the front of `file` whose events can be told apart. */
static Span find_event_kinds(Span file, bool *is_present)
{
    for (Span rest = file;;) {
        const Span sound = span_between(file.data, rest.data);
        g_autoptr(JfrChunk) chunk = jfr_chunk_take(&rest);
        size_t offset = JFR_HEADER_BYTES;
        for (JfrValue event; chunk && jfr_next_event(chunk, &offset, &event);)
            is_present[event_kind(event)] = true;
        if (!chunk || chunk->is_damaged)
            return sound;
    }
}

static void choose_events(JfrParser *parser, const bool *is_present)
{
    Metric *metric = &parser->reader->profile->metric;
    bool has_better = false;
    for (size_t i = 0; i < EVENT_KIND_COUNT; i++) {
        const EventKind *kind = &EVENT_KINDS[i];
        if (kind->role == EVENT_THREAD_START) {
            parser->is_chosen[i] = g_strcmp0(metric->name, kind->metric) == 0;
            continue;
        }
        parser->is_chosen[i] = is_present[i] && !(kind->role == EVENT_FALLBACK && has_better) &&
                               reader_offer_metric(parser->reader, span_of(kind->metric));
        has_better = kind->role == EVENT_FALLBACK ? has_better : is_present[i];
        if (parser->is_chosen[i])
            metric_set_unit(metric, kind->unit);
        if (parser->is_chosen[i] && kind->role == EVENT_WAIT)
            metric->quantity = QUANTITY_WAITING;
    }
    if (parser->reader->input->metrics->len == 0)
        reader_fail(parser->reader,
                    "has no samples; record with -XX:StartFlightRecording=settings=profile");
}

static void finish(JfrParser *parser)
{
    Input *input = parser->reader->input;
    g_autoptr(GArray) firsts = first_samples_finish(parser->first_samples, input);
    for (guint i = 0; i < firsts->len; i++)
        add_sample(parser, g_array_index(firsts, Sample, i));
    if (parser->lost_samples > 0) {
        input_note(input, note_kind_of_doubt(parser->lost_samples, parser->weight), 0,
                   "The JVM lost the stacks of %s, shown as " NAME_NOT_LISTED ".",
                   number_with_unit(parser->lost_samples, UNIT_SAMPLES).text);
    }
    if (parser->reader->options->has_window)
        input->elapsed = 0;
}

static void read_jfr(Reader *reader)
{
    Span file;
    if (!reader_whole(reader, &file))
        return;
    bool is_present[EVENT_KIND_COUNT + 1] = {false};
    Span sound = find_event_kinds(file, is_present);
    if (span_starts_with_span(file, SPAN("FLR\0\0\0")))
        reader_fail(reader, "is in JFR's format 0.9, from Oracle's Java 7 or 8; record with "
                            "OpenJDK 8u272 or later");
    else if (sound.length == 0)
        reader_fail(reader, "is a flight recording that is cut or damaged; dump it again");
    else if (sound.length < file.length)
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "The recording is cut or damaged, so only the part before its last %s is read.",
                   number_with_unit((double)(file.length - sound.length), UNIT_BYTES).text);

    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(SymbolId));
    g_autoptr(FirstSamples) first_samples = first_samples_new();
    JfrParser parser = {.reader = reader,
                        .first_samples = first_samples,
                        .frames = frames,
                        .first_nanoseconds = NAN};
    choose_events(&parser, is_present);
    reader_in_window(reader, 0); /* Events are in no order, so none of them marks the start. */
    while (sound.length > 0 && !reader_failed(reader)) {
        g_autoptr(JfrChunk) chunk = jfr_chunk_take(&sound);
        read_chunk(&parser, chunk);
        if (chunk->is_damaged)
            reader_fail(reader, "is a flight recording that is damaged; dump it again");
    }
    finish(&parser);
}

static Sniff sniff_jfr(Span head)
{
    return span_starts_with_span(head, SPAN("FLR\0")) ? SNIFF_CERTAIN : SNIFF_NO;
}

const Format jfr_format = {
    .name = "jfr",
    .summary = "Java Flight Recorder, from the JDK or async-profiler",
    .is_binary = true,
    .sniff = sniff_jfr,
    .read = read_jfr,
};
