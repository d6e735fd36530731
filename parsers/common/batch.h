/* Reads a large line format on several threads.
 *
 * Each thread takes a block, turns it into a Batch of stacks with no lock on anything shared, and
 * then waits for its turn to add them to the tree. So the tree is built in the order of the file,
 * and is the same for any number of jobs. */
#pragma once

#include "parsers/common/known_callers.h"
#include "parsers/common/reader.h"

typedef struct {
    uint32_t shared; /* how many outer frames are those of the stack before it in the batch */
    uint32_t count;  /* how many frames follow them in Batch.frames */
    SymbolId metric; /* an id of Batch.metrics, or NO_SYMBOL */
    double weight;
    double seconds;  /* NAN if the record has no time */
    SymbolId thread; /* an id of Batch.spellings, or NO_SYMBOL; read only with a time */
    NodeId caller;   /* from Batch.known: the outer frames, which are then not pushed; else ROOT */
    CallersKey key;  /* under which Batch.known is to have this stack's outer frames; or zero */
} BatchStack;

enum { BATCH_TALLIES = 3 };

/* Functions that were pushed, and have yet to be looked up. */
typedef struct {
    Span names[SYMBOLS_AT_ONCE];
    Span modules[SYMBOLS_AT_ONCE];
    size_t places[SYMBOLS_AT_ONCE]; /* in Batch.frames */
    size_t count;
} PendingNames;

typedef struct {
    const ReadOptions *options;
    Spellings spellings;
    Symbols *metrics;
    const KnownCallers *known; /* from the blocks that have entered the tree */
    SymbolId *frames;          /* ids of `spellings`, outermost first, stack after stack */
    size_t frame_count;
    size_t frame_capacity;
    PendingNames pending;
    BatchStack *stacks;
    size_t stack_count;
    size_t stack_capacity;
    bool shares_frames; /* some stack does */
    void *records;      /* whatever BatchFormat.commit needs, all of one type */
    size_t record_count;
    size_t record_capacity;

    /* These start at zero with each block. */
    size_t line;
    LineCount lines;
    size_t too_deep_line;
    double tallies[BATCH_TALLIES]; /* whatever the format wants summed over the file */
} Batch;

static inline void batch_push(Batch *batch, SymbolId spelling)
{
    if (batch->frame_count == batch->frame_capacity) {
        batch->frame_capacity = MAX(2 * batch->frame_capacity, 1024);
        batch->frames = g_renew(SymbolId, batch->frames, batch->frame_capacity);
    }
    batch->frames[batch->frame_count++] = spelling;
}

/* Room for one more record. */
static inline void *batch_new_record(Batch *batch, size_t size)
{
    if (batch->record_count == batch->record_capacity) {
        batch->record_capacity = MAX(2 * batch->record_capacity, 1024);
        batch->records = g_realloc_n(batch->records, batch->record_capacity, size);
    }
    return (char *)batch->records + size * batch->record_count++;
}

/* Gives the pending functions their ids in `frames`. */
void batch_look_up_pending(Batch *batch);

/* Pushes a function as spellings_add() would name it. Both spans must last until
 * batch_look_up_pending(), which is called at the latest when the block ends. */
static inline void batch_push_function(Batch *batch, Span name, Span module)
{
    PendingNames *pending = &batch->pending;
    pending->names[pending->count] = name;
    pending->modules[pending->count] = module;
    pending->places[pending->count++] = batch->frame_count;
    batch_push(batch, NO_SYMBOL);
    if (pending->count == SYMBOLS_AT_ONCE)
        batch_look_up_pending(batch);
}

/* In BatchFormat.commit: the profile's symbol for an id of `spellings`. */
static inline SymbolId batch_symbol(const Batch *batch, SymbolId spelling)
{
    return g_array_index(batch->spellings.resolved, SymbolId, spelling);
}

/* Ends the stack whose frames were just pushed. */
void batch_add_stack(Batch *batch, BatchStack stack);

/* These are as reader_next_line() and its answers. The parser takes lines until there is none. */
static inline bool batch_next_line(Batch *batch, Span *block, Span *line)
{
    if (batch->lines.unclaimed.length > 0)
        line_count_end_line(&batch->lines, batch->line);
    if (!take_line(block, line))
        return false;
    batch->line++;
    batch->lines.unclaimed = *line;
    return true;
}

static inline void batch_use_line(Batch *batch)
{
    line_count_use(&batch->lines, batch->line);
}

static inline void batch_ignore_line(Batch *batch)
{
    line_count_ignore(&batch->lines);
}

/* `line` is `batch->line`, or an earlier one of the block. */
void batch_skip_line(Batch *batch, size_t line);

typedef struct {
    RecordCut cut;
    void (*parse)(Batch *batch, Span block);

    /* For a format whose records depend on those before them; else NULL. It is called for each
     * block in its turn, and may use the reader, whose `line` is the last before the block. All
     * stacks have then entered the tree, at `nodes`, with no weight: metrics, --time and weights
     * are left to it. Batch.frames holds the profile's symbols by then. No stack may share frames.
     */
    void (*commit)(void *state, const Batch *batch, const NodeId *nodes);
    void *state;
} BatchFormat;

typedef struct {
    size_t stacks; /* how many were given weight, unless the format commits them */
    double tallies[BATCH_TALLIES];
} BatchTotals;

/* Reads all of the input into the profile's tree, applying --metric and --time. */
BatchTotals read_stacks(Reader *reader, const BatchFormat *format);
