/* Turns the samples of each thread into stacks under the thread's name. */
#include "parsers/firefox/firefox.h"

#include "config.h"
#include "parsers/firefox/frames.h"

#define METRIC_CPU "cpu"

/* Where a row of the table of stacks is in the tree, for the threads under one root. */
typedef struct {
    NodeId root;
    NodeId node;
} KnownStack;

typedef struct {
    Reader *reader;
    AddressNames *addresses;
    double origin; /* the start time of the first process */
    double cpu_milliseconds;
    double sampled_milliseconds; /* of the samples that tell their CPU time */

    /* These are of the current thread. The last two are kept while threads share their stacks. */
    FirefoxTables tables;
    NodeId root;
    GArray *path; /* size_t: scratch */
    FrameSymbols frames;
    KnownStack *known;
} FirefoxSamples;

static void use_tables(FirefoxSamples *samples, FirefoxTables tables)
{
    const NumberList *stacks = tables.columns[STACK_FRAME];
    const bool is_shared = samples->frames.starts && stacks == samples->tables.columns[STACK_FRAME];
    samples->tables = tables;
    if (is_shared)
        return;
    frame_symbols_clear(&samples->frames);
    samples->frames = frame_symbols_new(samples->reader, &tables, samples->addresses);
    g_free(samples->known);
    samples->known = g_new0(KnownStack, number_count(stacks));
}

/* NAN for a stack of one frame. */
static double prefix_of(const FirefoxTables *tables, size_t stack)
{
    const double offset = number_at(tables->columns[STACK_PREFIX_OFFSET], stack);
    const double prefix =
        offset > 0 ? (double)stack - offset : number_at(tables->columns[STACK_PREFIX], stack);
    return prefix == -1 && !(offset > 0) ? (double)NAN : prefix;
}

/* NO_NODE if the tables lack it. A prefix comes before its stack, so no loop is possible. */
static NodeId node_of_stack(const FirefoxSamples *samples, double stack)
{
    const NumberList *frames = samples->tables.columns[STACK_FRAME];
    GArray *path = g_array_set_size(samples->path, 0);
    NodeId node = samples->root;
    for (size_t bound = number_count(frames); !isnan(stack);) {
        if (!(stack >= 0 && stack < (double)bound))
            return NO_NODE;
        bound = (size_t)stack;
        if (samples->known[bound].root == samples->root) {
            node = samples->known[bound].node;
            break;
        }
        g_array_append_val(path, bound);
        stack = prefix_of(&samples->tables, bound);
    }
    for (guint i = path->len; i > 0 && node != NO_NODE; i--) {
        const size_t row = g_array_index(path, size_t, i - 1);
        node = frame_symbols_enter(&samples->frames, index_at(frames, row, UINT32_MAX),
                                   samples->reader->profile->tree, node);
        samples->known[row] = (KnownStack){samples->root, node};
    }
    return node;
}

/* samply calls a thread with no name `Thread <4041>`, which would pair with none of another run. */
static Span thread_name(const FirefoxThread *thread)
{
    const Span name = span_of(thread->name);
    return name.length == 0 || span_starts_with(name, "Thread <") ? SPAN("Thread") : name;
}

/* Firefox has a GeckoMain in each process, so the process comes first. */
static NodeId thread_root(Reader *reader, const FirefoxThread *thread)
{
    CallTree *tree = reader->profile->tree;
    NodeId node = ROOT;
    if (*thread->process_name && !g_str_equal(thread->process_name, thread->name))
        node = tree_child(tree, node, reader_command(reader, span_of(thread->process_name)));
    return tree_child(tree, node, reader_command(reader, thread_name(thread)));
}

/* How many µs a unit of the thread's CPU time is; 0 if it has none, or counts cycles. */
static double cpu_microseconds(const FirefoxThread *thread)
{
    const char *unit = unit_canonical(thread->process->cpu_unit);
    return thread->own.columns[SAMPLE_CPU_DELTA] ? unit_factor(unit, UNIT_MICROSECONDS) : 0;
}

static bool counts_samples(const FirefoxThread *thread)
{
    return !*thread->weight_type || g_str_equal(thread->weight_type, "samples");
}

/* Offers the thread's metrics. Returns the column of the chosen one, or FIREFOX_COLUMN_COUNT. The
 * interval need not be one of time, as when samply imports a recording of cache misses, so samples
 * stay samples. */
static FirefoxColumn choose_weights(Reader *reader, const FirefoxThread *thread)
{
    const bool is_traced = g_str_equal(thread->weight_type, "tracing-ms");
    const char *name = counts_samples(thread) ? UNIT_SAMPLES : thread->weight_type;
    FirefoxColumn chosen = FIREFOX_COLUMN_COUNT;
    if (reader_offer_metric(reader, span_of(is_traced ? "time" : name))) {
        metric_set_unit(&reader->profile->metric, is_traced ? UNIT_MILLISECONDS : name);
        chosen = SAMPLE_WEIGHT;
    }
    if (cpu_microseconds(thread) > 0 && reader_offer_metric(reader, SPAN(METRIC_CPU))) {
        metric_set_unit(&reader->profile->metric, UNIT_MICROSECONDS);
        chosen = SAMPLE_CPU_DELTA;
    }
    return chosen;
}

/* In ms from the start of the first process; NAN if it has none. `before` is that of the last
 * sample, or NAN. */
static double sample_time(const FirefoxSamples *samples, const FirefoxThread *thread, size_t index,
                          double before)
{
    NumberList *const *columns = thread->own.columns;
    const double start = thread->process->start_time - samples->origin;
    if (*thread->process->time_unit && !g_str_equal(thread->process->time_unit, "ms"))
        return NAN;
    return columns[SAMPLE_TIME]
               ? start + number_at(columns[SAMPLE_TIME], index)
               : (index > 0 ? before : start) + number_at(columns[SAMPLE_TIME_DELTA], index);
}

/* samply records a long sleep as one heavy sample at its end. */
static void place_in_time(Sample *sample, const FirefoxThread *thread, double count, double now,
                          double before)
{
    const double interval = thread->process->interval;
    const double start = count > 1 ? fmin(fmax(now - (count - 1) * interval, before), now) : now;
    sample->has_time = !isnan(now);
    sample->seconds = start / 1e3;
    sample->duration = counts_samples(thread) ? (now + interval - start) / 1e3 : 0;
}

static void add_thread(FirefoxSamples *samples, const FirefoxThread *thread)
{
    Reader *reader = samples->reader;
    NumberList *const *columns = thread->own.columns;
    const FirefoxColumn chosen = choose_weights(reader, thread);
    if (chosen == FIREFOX_COLUMN_COUNT)
        return;
    use_tables(samples, firefox_thread_tables(thread));
    samples->root = thread_root(reader, thread);
    Sample sample = {.thread = reader_thread(reader, thread_name(thread), thread->id)};
    const double cpu_unit = cpu_microseconds(thread);
    double now = NAN;
    for (size_t i = 0; i < columns[SAMPLE_STACK]->len && !reader_failed(reader); i++) {
        const double before = now;
        const double weight = columns[SAMPLE_WEIGHT] ? number_at(columns[SAMPLE_WEIGHT], i) : 1;
        const double count = counts_samples(thread) ? weight : 0;
        const double cpu = fmax(number_at(columns[SAMPLE_CPU_DELTA], i), 0) * cpu_unit;
        now = sample_time(samples, thread, i, before);
        sample.stack = node_of_stack(samples, number_at(columns[SAMPLE_STACK], i));
        sample.weight = chosen == SAMPLE_WEIGHT ? weight : cpu;
        place_in_time(&sample, thread, count, now, before);
        if (sample.stack == NO_NODE)
            reader_fail(reader, PROFILE_DAMAGED("has a sample whose stack its tables lack"));
        else if (!(weight >= 0))
            reader_fail(reader, "has negative or missing weights, as a comparison does; give the "
                                "two profiles, one of them with --baseline");
        else if (reader_add_sample(reader, sample) && (chosen == SAMPLE_WEIGHT || cpu > 0))
            reader->profile->samples += chosen == SAMPLE_WEIGHT ? count : 1;
        samples->cpu_milliseconds += cpu / 1e3;
        samples->sampled_milliseconds += cpu_unit > 0 ? count * thread->process->interval : 0;
    }
}

/* Times count from the first sample of any thread. */
static void start_clock(FirefoxSamples *samples, const GPtrArray *threads)
{
    double first = NAN;
    samples->origin = ((const FirefoxThread *)threads->pdata[0])->process->start_time;
    for (guint i = 0; i < threads->len; i++)
        first = fmin(first, sample_time(samples, threads->pdata[i], 0, NAN));
    if (!isnan(first))
        reader_in_window(samples->reader, first / 1e3);
}

static void describe(const FirefoxSamples *samples, const FirefoxProcess *process)
{
    /* A thread that never waits uses about as much CPU time as its samples stand for. */
    static const double MAX_NOTED_BUSY_SHARE = 0.8;
    Reader *reader = samples->reader;
    if (*process->system)
        input_add_fact(reader->input, "System", span_of(process->system));
    if (g_strcmp0(reader->profile->metric.name, UNIT_SAMPLES) == 0 &&
        samples->cpu_milliseconds < MAX_NOTED_BUSY_SHARE * samples->sampled_milliseconds)
        input_note(reader->input, NOTE_LIMIT, 0,
                   "Threads were sampled while waiting too; --metric " METRIC_CPU
                   " leaves that out.");
    reader->symbol_advice = "Give the folder of the recorded binaries with --symbols, or open the "
                            "file with `samply load` and save it from the Firefox Profiler.";
}

void firefox_read(Json *json)
{
    Reader *reader = json->reader;
    g_autoptr(FirefoxDocument) document = firefox_document_read(json);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint i = 0; i < document->threads->len; i++) {
        FirefoxThread *thread = document->threads->pdata[i];
        if (number_count(thread->own.columns[SAMPLE_STACK]) > 0)
            g_ptr_array_add(threads, thread);
    }
    if (threads->len == 0)
        reader_fail(reader, "has no thread with a table of samples; record for longer, or load an "
                            "old file in the Firefox Profiler and save it again");
    if (reader_failed(reader))
        return;
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(size_t));
    FirefoxSamples samples = {reader, HAVE_LIBDW ? address_names_new(reader) : NULL, .path = path};
    reader->keeps_samples_whole = true;
    start_clock(&samples, threads);
    for (guint i = 0; i < threads->len && !reader_failed(reader); i++)
        add_thread(&samples, threads->pdata[i]);
    describe(&samples, ((const FirefoxThread *)threads->pdata[0])->process);
    if (HAVE_LIBDW)
        address_names_finish(samples.addresses);
    frame_symbols_clear(&samples.frames);
    g_free(samples.known);
}
