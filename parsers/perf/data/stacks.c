#include "parsers/perf/data/stacks.h"

#include "parsers/common/demangle.h"
#include "symbolize/symbolizer.h"

/* These bound the memory that is held beside the profile's own. */
enum { MAX_WORDS = 1 << 22, MAX_STACKS = 1 << 18, MAX_HELD_SAMPLES = 1 << 19 };

#define NO_LOCATION UINT32_MAX

/* What, besides its addresses, makes a stack the same as another. */
typedef struct {
    uint64_t process_version;
    uint64_t kernel_version;
    SymbolId command;
    uint16_t count;
    uint16_t kernel_count;
    uint64_t end;
} StackKey;

typedef struct {
    StackKey key;
    uint32_t first; /* in `addresses` and `locations` */
    NodeId node;    /* once it has been entered */
    bool is_shallow;
    double weight;
} Stack;

typedef struct {
    uint32_t hash;
    uint32_t stack; /* its number plus 1, or 0 for an empty slot */
} Slot;

typedef struct {
    uint32_t first; /* in `symbols` */
    uint32_t count;
} LocationFrames;

struct StackCounter {
    Reader *reader;
    const Process *kernel;
    Symbolizer *symbolizer;

    Slot *slots;       /* twice MAX_STACKS */
    GArray *stacks;    /* Stack */
    GArray *addresses; /* uint64_t */
    GArray *locations; /* LocationId, or NO_LOCATION where nothing is mapped */
    guint entered_count;
    GArray *held; /* Sample, whose `stack` counts `stacks` */

    GArray *frames;        /* LocationFrames, by LocationId */
    GArray *symbols;       /* SymbolId, outermost first for each location */
    GHashTable *demangled; /* from the address of a name to its readable form, or NULL */
    StackTally tally;
};

/* From locations to the profile. */

static BinaryTally *tally_of(StackCounter *counter, LocationId location)
{
    const Binary *binary = symbolizer_binary(counter->symbolizer, location);
    GArray *binaries = counter->tally.binaries;
    if (binary->number >= binaries->len)
        g_array_set_size(binaries, binary->number + 1);
    BinaryTally *tally = &g_array_index(binaries, BinaryTally, binary->number);
    tally->binary = binary;
    tally->result = symbolizer_result(counter->symbolizer, binary);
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
        tally_of(counter, location);
    }
}

static NodeId enter_named(Reader *reader, NodeId parent, const char *name)
{
    return tree_child(reader->profile->tree, parent,
                      reader_frame(reader, span_of(name), KIND_UNSTATED, SPAN("")));
}

static NodeId enter_stack(StackCounter *counter, const Stack *stack)
{
    Reader *reader = counter->reader;
    CallTree *tree = reader->profile->tree;
    NodeId node = tree_child(tree, ROOT, stack->key.command);
    if (stack->key.end >= STACK_CUT_BY_DEPTH)
        node = enter_named(reader, node, NAME_TRUNCATED);
    for (size_t i = stack->key.count; i-- > 0;) {
        const LocationId location = g_array_index(counter->locations, LocationId, stack->first + i);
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
    name_locations(counter);
    Stack *stacks = (Stack *)counter->stacks->data;
    for (; counter->entered_count < counter->stacks->len; counter->entered_count++)
        stacks[counter->entered_count].node = enter_stack(counter, &stacks[counter->entered_count]);
    for (guint i = 0; i < counter->held->len; i++) {
        Sample sample = g_array_index(counter->held, Sample, i);
        sample.stack = stacks[sample.stack].node;
        reader_add_sample(counter->reader, sample);
    }
    g_array_set_size(counter->held, 0);
}

static void tally_stack(StackCounter *counter, const Stack *stack)
{
    const LocationId *locations = &g_array_index(counter->locations, LocationId, stack->first);
    const Profile *profile = counter->reader->profile;
    counter->tally.weight += stack->weight;
    counter->tally.weight_by_end[stack->key.end] += stack->weight;
    const bool is_unnamed = profile_frame(profile, stack->node)->kind == KIND_NO_SYMBOL;
    counter->tally.unnamed_weight += is_unnamed ? stack->weight : 0;
    if (is_unnamed && locations[0] != NO_LOCATION)
        tally_of(counter, locations[0])->unnamed_weight += stack->weight;
    if (stack->is_shallow)
        tally_of(counter, locations[stack->key.kernel_count])->shallow_weight += stack->weight;
}

static void enter_all(StackCounter *counter)
{
    enter_held(counter);
    for (guint i = 0; i < counter->stacks->len && !reader_failed(counter->reader); i++) {
        const Stack *stack = &g_array_index(counter->stacks, Stack, i);
        tally_stack(counter, stack);
        if (!counter->reader->options->keeps_times)
            reader_add_sample(counter->reader,
                              (Sample){.stack = stack->node, .weight = stack->weight});
    }
}

/* From addresses to locations. */

static void forget_stacks(StackCounter *counter)
{
    memset(counter->slots, 0, 2 * MAX_STACKS * sizeof *counter->slots);
    g_array_set_size(counter->stacks, 0);
    g_array_set_size(counter->addresses, 0);
    g_array_set_size(counter->locations, 0);
    counter->entered_count = 0;
}

/* The kernel's symbols have no sizes and no lines, so its return addresses are used as they are. */
static void add_stack(StackCounter *counter, StackKey key, const RawStack *raw,
                      const Process *process)
{
    Stack stack = {.key = key, .first = counter->addresses->len};
    g_array_append_vals(counter->addresses, raw->addresses, key.count);
    g_array_set_size(counter->locations, counter->addresses->len);
    LocationId *locations = &g_array_index(counter->locations, LocationId, stack.first);
    for (size_t i = 0; i < raw->count; i++) {
        const bool is_return = i > raw->kernel_count;
        const Process *owner = i < raw->kernel_count ? counter->kernel : process;
        const Mapping *mapping = address_space_find(owner->space, raw->addresses[i] - is_return);
        locations[i] =
            mapping ? symbolizer_locate(counter->symbolizer, mapping, raw->addresses[i], is_return)
                    : NO_LOCATION;
    }
    const size_t leaf = raw->kernel_count;
    stack.is_shallow = !raw->is_unwound && raw->end != STACK_NOT_RECORDED && leaf < raw->count &&
                       locations[leaf] != NO_LOCATION &&
                       (leaf + 1 == raw->count || locations[leaf + 1] == NO_LOCATION);
    g_array_append_val(counter->stacks, stack);
}

static inline uint32_t hash_stack(const StackKey *key, const uint64_t *addresses)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t hash = (key->process_version << 32 | key->command) * odd;
    for (size_t i = 0; i < key->count; i++)
        hash = (hash << 23 | hash >> 41) + addresses[i] * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

static uint32_t find_stack(StackCounter *counter, const RawStack *raw, const Process *process,
                           SymbolId command)
{
    const StackKey key = {process->version,     counter->kernel->version,    command,
                          (uint16_t)raw->count, (uint16_t)raw->kernel_count, raw->end};
    const uint32_t hash = hash_stack(&key, raw->addresses);
    for (uint32_t at = hash;; at++) {
        Slot *slot = &counter->slots[at % (2 * MAX_STACKS)];
        if (slot->stack == 0) {
            add_stack(counter, key, raw, process);
            *slot = (Slot){hash, counter->stacks->len};
            return slot->stack - 1;
        }
        const Stack *stack = &g_array_index(counter->stacks, Stack, slot->stack - 1);
        if (slot->hash == hash && memcmp(&stack->key, &key, sizeof key) == 0 &&
            memcmp(&g_array_index(counter->addresses, uint64_t, stack->first), raw->addresses,
                   raw->count * sizeof *raw->addresses) == 0)
            return slot->stack - 1;
    }
}

void stack_counter_add(StackCounter *counter, const RawStack *stack, const Process *process,
                       SymbolId command, Sample sample)
{
    if (counter->stacks->len == MAX_STACKS || counter->addresses->len + stack->count > MAX_WORDS) {
        enter_all(counter);
        forget_stacks(counter);
    } else if (counter->held->len == MAX_HELD_SAMPLES) {
        enter_held(counter);
    }
    sample.stack = find_stack(counter, stack, process, command);
    g_array_index(counter->stacks, Stack, sample.stack).weight += sample.weight;
    if (counter->reader->options->keeps_times)
        g_array_append_val(counter->held, sample);
}

const StackTally *stack_counter_finish(StackCounter *counter)
{
    enter_all(counter);
    return &counter->tally;
}

StackCounter *stack_counter_new(Reader *reader, const SymbolSearch *search, const Process *kernel)
{
    StackCounter *counter = g_new(StackCounter, 1);
    *counter = (StackCounter){
        .reader = reader,
        .kernel = kernel,
        .symbolizer = symbolizer_new(search, reader->options->jobs),
        .slots = g_new0(Slot, 2 * MAX_STACKS),
        .stacks = g_array_new(false, false, sizeof(Stack)),
        .addresses = g_array_new(false, false, sizeof(uint64_t)),
        .locations = g_array_new(false, false, sizeof(LocationId)),
        .held = g_array_new(false, false, sizeof(Sample)),
        .frames = g_array_new(false, false, sizeof(LocationFrames)),
        .symbols = g_array_new(false, false, sizeof(SymbolId)),
        .demangled = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .tally.binaries = g_array_new(false, true, sizeof(BinaryTally)),
    };
    return counter;
}

void stack_counter_free(StackCounter *counter)
{
    symbolizer_free(counter->symbolizer);
    GArray *const arrays[] = {counter->stacks,        counter->addresses, counter->locations,
                              counter->held,          counter->frames,    counter->symbols,
                              counter->tally.binaries};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(counter->demangled);
    g_free(counter->slots);
    g_free(counter);
}
