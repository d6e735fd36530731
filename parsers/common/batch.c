#include "parsers/common/batch.h"

#include "model/limits.h"

#include <math.h>
#include <pthread.h>

/* Building the tree is serial, so more threads than this only cost memory. */
enum { MAX_JOBS = 8 };

/* The locks are not GLib's, which ThreadSanitizer cannot see. */
typedef struct {
    Reader *reader;
    const BatchFormat *format;
    KnownCallers *known;

    pthread_mutex_t input_lock; /* guards the reader's cutter and the next three */
    size_t blocks_taken;
    GThread *helpers[MAX_JOBS];
    size_t helper_count;

    pthread_mutex_t turn_lock;
    pthread_cond_t turn_passed;
    size_t turn; /* the block whose thread may use the rest of the reader, and `totals` */
    int stopped; /* atomic */
    BatchTotals totals;
} Pipeline;

typedef struct {
    Pipeline *pipeline;
    GString *block;
    Batch batch;
    GArray *is_chosen; /* bool, for each id of the batch's metrics */
    GArray *path;      /* NodeId: ROOT, then the stack last added */
    GArray *nodes;     /* NodeId, for each stack of the batch */
} Worker;

static bool is_plain_frame(const Symbol *symbol, Span module)
{
    return symbol->line == 0 && !symbol->is_inlined && !symbol->file &&
           symbol_text_is(symbol->module, module);
}

void batch_look_up_pending(Batch *batch)
{
    PendingNames *pending = &batch->pending;
    SymbolId ids[SYMBOLS_AT_ONCE];
    symbols_find_quickly(batch->spellings.spelled, pending->names, pending->count, ids);
    for (size_t i = 0; i < pending->count; i++) {
        if (ids[i] == NO_SYMBOL ||
            !is_plain_frame(&batch->spellings.spelled->items[ids[i]], pending->modules[i]))
            ids[i] = spellings_add(&batch->spellings, &(Frame){.name = pending->names[i],
                                                               .module = pending->modules[i]});
        batch->frames[pending->places[i]] = ids[i];
    }
    pending->count = 0;
}

void batch_add_stack(Batch *batch, BatchStack stack)
{
    if (stack.shared + stack.count > LIMIT_STACK_FRAMES && !batch->too_deep_line)
        batch->too_deep_line = batch->line;
    batch->shares_frames |= stack.shared > 0;
    if (batch->stack_count == batch->stack_capacity) {
        batch->stack_capacity = MAX(2 * batch->stack_capacity, 1024);
        batch->stacks = g_renew(BatchStack, batch->stacks, batch->stack_capacity);
    }
    batch->stacks[batch->stack_count++] = stack;
}

void batch_skip_line(Batch *batch, size_t line)
{
    if (line == batch->line)
        line_count_skip(&batch->lines, line);
    else
        line_set_add(&batch->lines.unreadable, (LineSet){1, line});
}

static void offer_new_metrics(Worker *worker)
{
    const Symbols *metrics = worker->batch.metrics;
    Reader *reader = worker->pipeline->reader;
    for (SymbolId id = worker->is_chosen->len; id < metrics->count && !reader->failure; id++) {
        const bool is_chosen = reader_offer_metric(reader, symbol_name(&metrics->items[id]));
        g_array_append_val(worker->is_chosen, is_chosen);
    }
}

static bool is_wanted(const Worker *worker, const BatchStack *stack)
{
    if (!isnan(stack->seconds) && !reader_in_window(worker->pipeline->reader, stack->seconds))
        return false;
    return stack->metric == NO_SYMBOL || g_array_index(worker->is_chosen, bool, stack->metric);
}

static void add_sample(Worker *worker, const BatchStack *stack, NodeId node)
{
    const bool has_time = !isnan(stack->seconds);
    const SymbolId thread = has_time && stack->thread != NO_SYMBOL
                                ? batch_symbol(&worker->batch, stack->thread)
                                : NO_SYMBOL;
    reader_add_sample(worker->pipeline->reader, (Sample){.stack = node,
                                                         .weight = stack->weight,
                                                         .has_time = has_time,
                                                         .seconds = stack->seconds,
                                                         .thread = thread});
    worker->pipeline->totals.stacks++;
}

/* For stacks that each begin where the one before branches off. */
static void add_in_sequence(Worker *worker)
{
    const Batch *batch = &worker->batch;
    CallTree *tree = worker->pipeline->reader->profile->tree;
    const SymbolId *frames = batch->frames;
    for (size_t i = 0; i < batch->stack_count; i++) {
        const BatchStack *stack = &batch->stacks[i];
        if (is_wanted(worker, stack)) {
            if (worker->path->len <= stack->shared + stack->count)
                g_array_set_size(worker->path, stack->shared + stack->count + 1);
            NodeId *path = &g_array_index(worker->path, NodeId, stack->shared);
            for (uint32_t frame = 0; frame < stack->count; frame++)
                path[frame + 1] = tree_child(tree, path[frame], frames[frame]);
            add_sample(worker, stack, path[stack->count]);
        }
        frames += stack->count;
    }
}

/* Stacks that --metric or --time leaves out enter no tree, and get NO_NODE. */
static void enter_in_groups(Worker *worker, NodeId *nodes)
{
    const Batch *batch = &worker->batch;
    const Pipeline *pipeline = worker->pipeline;
    CallTree *tree = pipeline->reader->profile->tree;
    const BatchStack *stacks = batch->stacks;
    const SymbolId *frames = batch->frames;
    WholeStack group[STACKS_AT_ONCE];
    size_t members[STACKS_AT_ONCE];
    NodeId leaves[STACKS_AT_ONCE];
    size_t count = 0;
    for (size_t i = 0; i < batch->stack_count; i++) {
        nodes[i] = NO_NODE;
        if (pipeline->format->commit || is_wanted(worker, &stacks[i])) {
            members[count] = i;
            group[count++] = (WholeStack){frames, stacks[i].count, stacks[i].caller};
        }
        frames += stacks[i].count;
        if (count < STACKS_AT_ONCE && i + 1 < batch->stack_count)
            continue;
        tree_enter_stacks(tree, group, count, leaves);
        for (size_t member = 0; member < count; member++) {
            nodes[members[member]] = leaves[member];
            known_callers_add(pipeline->known, stacks[members[member]].key, tree, leaves[member]);
        }
        count = 0;
    }
}

static void add_stacks(Worker *worker, const SymbolId *symbol_of)
{
    Batch *batch = &worker->batch;
    const BatchFormat *format = worker->pipeline->format;
    for (size_t i = 0; i < batch->frame_count; i++)
        batch->frames[i] = symbol_of[batch->frames[i]];
    if (batch->shares_frames) {
        add_in_sequence(worker);
        return;
    }
    NodeId *nodes =
        (NodeId *)(void *)g_array_set_size(worker->nodes, (guint)batch->stack_count)->data;
    enter_in_groups(worker, nodes);
    if (format->commit && !reader_failed(worker->pipeline->reader))
        format->commit(format->state, batch, nodes);
    for (size_t i = 0; !format->commit && i < batch->stack_count; i++) {
        if (nodes[i] != NO_NODE)
            add_sample(worker, &batch->stacks[i], nodes[i]);
    }
}

static void commit(Worker *worker)
{
    Reader *reader = worker->pipeline->reader;
    Batch *batch = &worker->batch;
    if (batch->too_deep_line) {
        reader->line += batch->too_deep_line;
        reader_fail(reader, LIMIT_STACK_MESSAGE);
    }
    if (!worker->pipeline->format->commit)
        offer_new_metrics(worker);
    const SymbolId *symbol_of = spellings_resolve(&batch->spellings, reader->profile->symbols);
    if (reader->failure)
        return;
    add_stacks(worker, symbol_of);
    reader->spellings.has_bad_bytes |= batch->spellings.has_bad_bytes;
    line_count_append(&reader->lines, &batch->lines, reader->line);
    reader->line += batch->line;
    for (size_t i = 0; i < BATCH_TALLIES; i++)
        worker->pipeline->totals.tallies[i] += batch->tallies[i];
}

static void commit_in_turn(Worker *worker, size_t block_number)
{
    Pipeline *pipeline = worker->pipeline;
    pthread_mutex_lock(&pipeline->turn_lock);
    while (pipeline->turn != block_number)
        pthread_cond_wait(&pipeline->turn_passed, &pipeline->turn_lock);
    pthread_mutex_unlock(&pipeline->turn_lock);

    if (!g_atomic_int_get(&pipeline->stopped))
        commit(worker);
    if (reader_failed(pipeline->reader))
        g_atomic_int_set(&pipeline->stopped, true);

    pthread_mutex_lock(&pipeline->turn_lock);
    pipeline->turn++;
    pthread_cond_broadcast(&pipeline->turn_passed);
    pthread_mutex_unlock(&pipeline->turn_lock);
}

static gpointer work(gpointer data);

/* Each block after the first may bring in one more thread, so a small file starts none. */
static void add_helper(Pipeline *pipeline)
{
    if (pipeline->blocks_taken < 2 || pipeline->blocks_taken > MAX_JOBS ||
        pipeline->helper_count + 1 >= read_options_jobs(pipeline->reader->options))
        return;
    GThread *helper = g_thread_try_new("parse", work, pipeline, NULL);
    if (helper)
        pipeline->helpers[pipeline->helper_count++] = helper;
}

static bool take_block(Worker *worker, size_t *block_number)
{
    Pipeline *pipeline = worker->pipeline;
    pthread_mutex_lock(&pipeline->input_lock);
    const bool is_taken =
        !g_atomic_int_get(&pipeline->stopped) &&
        blocks_next(&pipeline->reader->cutter, pipeline->format->cut, worker->block);
    if (is_taken) {
        *block_number = pipeline->blocks_taken++;
        add_helper(pipeline);
    }
    pthread_mutex_unlock(&pipeline->input_lock);
    return is_taken;
}

static void parse_block(Worker *worker)
{
    Batch *batch = &worker->batch;
    *batch = (Batch){
        .options = worker->pipeline->reader->options,
        .spellings = batch->spellings,
        .metrics = batch->metrics,
        .known = worker->pipeline->known,
        .frames = batch->frames,
        .frame_capacity = batch->frame_capacity,
        .stacks = batch->stacks,
        .stack_capacity = batch->stack_capacity,
        .records = batch->records,
        .record_capacity = batch->record_capacity,
    };
    worker->pipeline->format->parse(batch, span_of_string(worker->block));
    batch_look_up_pending(batch);
}

static gpointer work(gpointer data)
{
    g_autoptr(GString) block = g_string_new(NULL);
    g_autoptr(GArray) is_chosen = g_array_new(false, false, sizeof(bool));
    g_autoptr(GArray) path = g_array_new(false, true, sizeof(NodeId));
    g_autoptr(Symbols) metrics = symbols_new();
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(NodeId));
    Worker worker = {data, block, {.metrics = metrics}, is_chosen, path, nodes};
    spellings_init(&worker.batch.spellings);
    for (size_t block_number = 0; take_block(&worker, &block_number);) {
        parse_block(&worker);
        commit_in_turn(&worker, block_number);
    }
    spellings_clear(&worker.batch.spellings);
    g_free(worker.batch.frames);
    g_free(worker.batch.stacks);
    g_free(worker.batch.records);
    return NULL;
}

BatchTotals read_stacks(Reader *reader, const BatchFormat *format)
{
    g_autofree KnownCallers *known = known_callers_new();
    Pipeline pipeline = {.reader = reader, .format = format, .known = known};
    pthread_mutex_init(&pipeline.input_lock, NULL);
    pthread_mutex_init(&pipeline.turn_lock, NULL);
    pthread_cond_init(&pipeline.turn_passed, NULL);
    reader->depth_is_checked = true;
    work(&pipeline);
    for (size_t i = 0; i < pipeline.helper_count; i++)
        g_thread_join(pipeline.helpers[i]);
    pthread_cond_destroy(&pipeline.turn_passed);
    pthread_mutex_destroy(&pipeline.turn_lock);
    pthread_mutex_destroy(&pipeline.input_lock);
    if (profile_exceeded(reader->profile))
        reader->failure_line = 0; /* Only the block is known. */
    return pipeline.totals;
}
