#include "parsers/perf/data/stack_counter.h"

#include "parsers/common/demangle.h"
#include "parsers/perf/data/stack_table.h"
#include "symbolize/symbolizer.h"

/* These bound the memory that is held beside the profile's own. */
enum { MAX_TABLE_WORDS = 1 << 22, MAX_HELD_SAMPLES = 1 << 18, MAX_HELD_EVENTS = 1 << 15 };

enum { CACHE_BITS = 16, MAX_WAITING_LOCATIONS = 2 * MAX_STACK_ADDRESSES };

#define NO_LOCATION UINT32_MAX

typedef struct {
    uint64_t address;
    uint32_t context; /* twice the version of its address space, plus 1 for a return address */
    LocationId location;
} CachedLocation;

typedef struct {
    uint32_t first; /* in `symbols` */
    uint32_t count;
} LocationFrames;

/* What the stacks that end at one node lack. Stacks of different addresses share a node if their
 * names are the same; they seldom differ in their flaws, so the last one's stand for all. */
typedef struct {
    bool is_known; /* else no stack ends there, and the rest is zeros */
    LocationId leaf;
    LocationId user_leaf;
    StackEnd end;
    bool is_unnamed;    /* the leaf is */
    bool lacks_callers; /* the process's leaf does */
} StackFlaws;

#define NO_STACK UINT32_MAX
#define NOT_HELD G_MAXUINT

typedef struct {
    ThreadEvent event;
    StackId stack; /* NO_STACK if the event has its node */
} HeldEvent;

/* A sample that waits to be looked up. */
typedef struct {
    double weight;
    guint held_sample; /* its places among those that are held, or NOT_HELD */
    guint held_event;
} WaitingSample;

struct StackCounter {
    Reader *reader;
    PerfEvents *events;
    const Process *kernel;
    Symbolizer *symbolizer;
    CachedLocation cache[1 << CACHE_BITS];

    /* Samples that wait to be looked up together. */
    StackQuery queries[QUERIES_AT_ONCE];
    WaitingSample samples[QUERIES_AT_ONCE];
    size_t query_count;
    LocationId locations[MAX_WAITING_LOCATIONS];
    size_t location_count;

    StackTable table;
    StackId unentered;   /* the first stack that has no node */
    GArray *held;        /* Sample, with a StackId in place of its node; only if times are kept */
    GArray *held_events; /* HeldEvent */

    GArray *frames;        /* LocationFrames, by LocationId */
    GArray *symbols;       /* SymbolId, outermost first for each location */
    GHashTable *demangled; /* from the address of a name to its readable form, or NULL */
    GArray *flaws;         /* StackFlaws, by NodeId */
    StackTally tally;
};

/* From locations to the profile. */

static BinaryTally *tally_of(StackCounter *counter, LocationId location)
{
    const Binary *binary = symbolizer_binary(counter->symbolizer, location);
    const BinaryNames *names = symbolizer_names(counter->symbolizer, binary);
    GArray *binaries = counter->tally.binaries;
    if (binary->number >= binaries->len)
        g_array_set_size(binaries, binary->number + 1);
    BinaryTally *tally = &g_array_index(binaries, BinaryTally, binary->number);
    tally->binary = binary;
    tally->result = binary_names_result(names);
    tally->has_unreadable_dwarf = binary_names_have_unreadable_dwarf(names);
    return tally;
}

static SymbolId symbol_of(StackCounter *counter, Frame frame)
{
    gpointer readable = NULL;
    if (!g_hash_table_lookup_extended(counter->demangled, frame.name.data, NULL, &readable)) {
        readable = demangle_without_parameters(frame.name);
        g_hash_table_insert(counter->demangled, (char *)frame.name.data, readable);
    }
    frame.name = readable ? span_of(readable) : frame.name;
    return reader_source_frame(counter->reader, &frame);
}

static void name_locations(StackCounter *counter)
{
    const uint32_t count = symbolizer_wait(counter->symbolizer);
    for (LocationId location = counter->frames->len; location < count; location++) {
        g_autoptr(GArray) frames = symbolizer_take_frames(counter->symbolizer, location);
        g_array_append_vals(counter->frames, &(LocationFrames){counter->symbols->len, frames->len},
                            1);
        for (guint i = 0; i < frames->len; i++) {
            const SymbolId symbol = symbol_of(counter, g_array_index(frames, Frame, i));
            g_array_append_val(counter->symbols, symbol);
        }
        /* Lists the binary, so that another build of it is noted even if it is only a caller. */
        tally_of(counter, location);
    }
}

static NodeId enter_named(Reader *reader, NodeId parent, const char *name)
{
    return tree_child(reader->profile->tree, parent, reader_name(reader, span_of(name)));
}

static NodeId enter_stack(StackCounter *counter, const Stack *stack)
{
    Reader *reader = counter->reader;
    CallTree *tree = reader->profile->tree;
    NodeId node = tree_child(tree, ROOT, stack->key.command);
    if (stack->key.end >= STACK_CUT_BY_DEPTH)
        node = enter_named(reader, node, NAME_TRUNCATED);
    for (size_t i = stack->key.count; i-- > 0;) {
        const LocationId location = stack->locations[i];
        if (location == NO_LOCATION) {
            node = enter_named(reader, node, NAME_UNKNOWN);
            continue;
        }
        const LocationFrames frames = g_array_index(counter->frames, LocationFrames, location);
        for (uint32_t at = frames.first; at < frames.first + frames.count; at++)
            node = tree_child(tree, node, g_array_index(counter->symbols, SymbolId, at));
    }
    return node;
}

static void enter_held(StackCounter *counter)
{
    const StackTable *table = &counter->table;
    name_locations(counter);
    for (StackId id = counter->unentered; id < table->length; id = stack_after(table, id))
        stack_at(table, id)->node = enter_stack(counter, stack_at(table, id));
    counter->unentered = (StackId)table->length;
    for (guint i = 0; i < counter->held->len; i++) {
        Sample sample = g_array_index(counter->held, Sample, i);
        const Stack *stack = stack_at(table, sample.stack);
        sample.stack = stack->node;
        perf_events_weigh(counter->events, stack->key.event, sample);
    }
    for (guint i = 0; i < counter->held_events->len && !counter->reader->profile->tree->exceeded;
         i++) {
        HeldEvent *held = &g_array_index(counter->held_events, HeldEvent, i);
        if (held->stack != NO_STACK)
            held->event.stack = stack_at(table, held->stack)->node;
        schedule_add(counter->events->schedule, &held->event);
    }
    g_array_set_size(counter->held, 0);
    g_array_set_size(counter->held_events, 0);
}

/* The kernel followed the process's frame pointer, and it led to no code. */
static bool lacks_callers(const Stack *stack)
{
    const size_t leaf = stack->key.kernel_count;
    return !stack->key.is_unwound && stack->key.end != STACK_NOT_RECORDED &&
           stack->key.end != STACK_KERNEL_ONLY && leaf < stack->key.count &&
           stack->locations[leaf] != NO_LOCATION &&
           (leaf + 1 == stack->key.count || stack->locations[leaf + 1] == NO_LOCATION);
}

static void keep_flaws(StackCounter *counter, const Stack *stack)
{
    const bool is_unnamed =
        profile_frame(counter->reader->profile, stack->node)->kind == KIND_NO_SYMBOL;
    if (stack->node >= counter->flaws->len)
        g_array_set_size(counter->flaws, counter->reader->profile->tree->count);
    g_array_index(counter->flaws, StackFlaws, stack->node) = (StackFlaws){
        .is_known = true,
        .leaf = stack->locations[0],
        .user_leaf = stack->locations[MIN(stack->key.kernel_count, stack->key.count - 1)],
        .end = stack->key.end,
        .is_unnamed = is_unnamed,
        .lacks_callers = lacks_callers(stack),
    };
}

static void tally_leaf(StackCounter *counter, const StackFlaws *flaws, double weight)
{
    BinaryTally *tally = tally_of(counter, flaws->leaf);
    tally->weight += weight;
    tally->unnamed_weight += flaws->is_unnamed ? weight : 0;
    tally->ambiguous_weight +=
        symbolizer_is_ambiguous(counter->symbolizer, flaws->leaf) ? weight : 0;
}

const StackTally *stack_counter_tally(StackCounter *counter, const double *stack_weights,
                                      NodeId count)
{
    StackTally *tally = &counter->tally;
    g_array_set_size(counter->flaws, count);
    for (NodeId node = 1; node < count; node++) {
        const StackFlaws *flaws = &g_array_index(counter->flaws, StackFlaws, node);
        const double weight = stack_weights[node];
        tally->weight += weight;
        tally->weight_by_end[flaws->end] += weight;
        tally->unnamed_weight += flaws->is_unnamed ? weight : 0;
        if (flaws->is_known && flaws->leaf != NO_LOCATION)
            tally_leaf(counter, flaws, weight);
        if (flaws->lacks_callers)
            tally_of(counter, flaws->user_leaf)->callerless_weight += weight;
    }
    return tally;
}

static void empty_table(StackCounter *counter)
{
    Reader *reader = counter->reader;
    StackTable *table = &counter->table;
    enter_held(counter);
    for (StackId id = 0; id < table->length && !reader_failed(reader);
         id = stack_after(table, id)) {
        const Stack *stack = stack_at(table, id);
        keep_flaws(counter, stack);
        if (stack->weight > 0) {
            perf_events_weigh(counter->events, stack->key.event,
                              (Sample){.stack = stack->node, .weight = stack->weight});
        }
    }
    stack_table_clear(table);
    *table = stack_table_new();
    counter->unentered = 0;
}

/* From addresses to locations, which are the same in every process. */

static void count_waiting(StackCounter *counter)
{
    StackId ids[QUERIES_AT_ONCE];
    stack_table_enter(&counter->table, counter->queries, counter->query_count, ids);
    for (size_t i = 0; i < counter->query_count; i++) {
        const WaitingSample *sample = &counter->samples[i];
        stack_at(&counter->table, ids[i])->weight += sample->weight;
        if (sample->held_sample != NOT_HELD)
            g_array_index(counter->held, Sample, sample->held_sample).stack = ids[i];
        if (sample->held_event != NOT_HELD)
            g_array_index(counter->held_events, HeldEvent, sample->held_event).stack = ids[i];
    }
    counter->query_count = counter->location_count = 0;
    if (counter->table.length > MAX_TABLE_WORDS)
        empty_table(counter);
    else if (counter->held->len > MAX_HELD_SAMPLES || counter->held_events->len > MAX_HELD_EVENTS)
        enter_held(counter);
}

static inline LocationId locate(StackCounter *counter, const Process *process, uint64_t address,
                                bool is_return)
{
    const uint32_t context = 2 * (uint32_t)process->version + is_return;
    const uint64_t hash = (address ^ (uint64_t)context << 47) * 0x9E3779B97F4A7C15;
    CachedLocation *cached = &counter->cache[hash >> (64 - CACHE_BITS)];
    if (G_LIKELY(cached->address == address && cached->context == context))
        return cached->location;
    const Mapping *mapping = address_space_find(process->space, address - is_return);
    *cached = (CachedLocation){
        address, context,
        mapping ? symbolizer_locate(counter->symbolizer, mapping, address, is_return)
                : NO_LOCATION};
    return cached->location;
}

static inline void hold_weight(StackCounter *counter, WaitingSample *waiting,
                               const PerfSample *sample, SymbolId thread)
{
    const double weight = isnan(sample->period) ? 1 : sample->period;
    if (!counter->reader->options->keeps_times) {
        waiting->weight = weight;
        return;
    }
    const Sample timed = {.thread = thread,
                          .weight = weight,
                          .has_time = !isnan(sample->seconds),
                          .seconds = sample->seconds};
    waiting->held_sample = counter->held->len;
    g_array_append_val(counter->held, timed);
}

static void hold_event(StackCounter *counter, const ThreadEvent *event)
{
    g_array_append_vals(counter->held_events, &(HeldEvent){*event, NO_STACK}, 1);
}

void stack_counter_add(StackCounter *counter, const RawStack *stack, const Thread *thread,
                       const PerfSample *sample, bool has_weight, const ThreadEvent *event)
{
    if (counter->query_count == QUERIES_AT_ONCE ||
        counter->location_count + stack->count > MAX_WAITING_LOCATIONS)
        count_waiting(counter);
    LocationId *locations = &counter->locations[counter->location_count];
    /* A return address is looked up one byte earlier, to find the line of the call. The kernel's
     * frames have no lines, so their addresses are looked up as they are. */
    for (size_t i = 0; i < stack->kernel_count; i++)
        locations[i] = locate(counter, counter->kernel, stack->addresses[i], false);
    for (size_t i = stack->kernel_count; i < stack->count; i++)
        locations[i] =
            locate(counter, thread->process, stack->addresses[i], i > stack->kernel_count);
    counter->location_count += stack->count;

    const StackKey key = {
        thread->command_symbol, (uint16_t)stack->count, (uint16_t)stack->kernel_count,
        (uint8_t)stack->end,    stack->is_unwound,      sample->event->number};
    WaitingSample *waiting = &counter->samples[counter->query_count];
    *waiting = (WaitingSample){0, NOT_HELD, event ? counter->held_events->len : NOT_HELD};
    if (has_weight)
        hold_weight(counter, waiting, sample, thread->thread_symbol);
    if (event)
        hold_event(counter, event);
    counter->queries[counter->query_count++] = (StackQuery){key, locations};
}

void stack_counter_add_event(StackCounter *counter, const ThreadEvent *event)
{
    hold_event(counter, event);
    if (counter->held_events->len > MAX_HELD_EVENTS)
        count_waiting(counter);
}

void stack_counter_flush(StackCounter *counter)
{
    count_waiting(counter);
    empty_table(counter);
}

StackCounter *stack_counter_new(PerfEvents *events, const SymbolSearch *search,
                                const Process *kernel)
{
    StackCounter *counter = g_new0(StackCounter, 1);
    counter->reader = events->reader;
    counter->events = events;
    counter->kernel = kernel;
    counter->symbolizer = symbolizer_new(search, read_options_jobs(events->reader->options));
    counter->table = stack_table_new();
    counter->held = g_array_new(false, false, sizeof(Sample));
    counter->held_events = g_array_new(false, false, sizeof(HeldEvent));
    counter->flaws = g_array_new(false, true, sizeof(StackFlaws));
    counter->frames = g_array_new(false, false, sizeof(LocationFrames));
    counter->symbols = g_array_new(false, false, sizeof(SymbolId));
    counter->demangled = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    counter->tally.binaries = g_array_new(false, true, sizeof(BinaryTally));
    return counter;
}

void stack_counter_free(StackCounter *counter)
{
    symbolizer_free(counter->symbolizer);
    stack_table_clear(&counter->table);
    g_array_unref(counter->held);
    g_array_unref(counter->held_events);
    g_array_unref(counter->flaws);
    g_array_unref(counter->frames);
    g_array_unref(counter->symbols);
    g_hash_table_unref(counter->demangled);
    g_array_unref(counter->tally.binaries);
    g_free(counter);
}
