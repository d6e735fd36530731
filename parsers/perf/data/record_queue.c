#include "parsers/perf/data/record_queue.h"

#include "parsers/perf/data/sorted_runs.h"

#include <pthread.h>
#include <sys/mman.h>

struct RecordQueue {
    const Recording *recording;
    ProgressFunc progress;

    RunScanner *scanner;
    RunBatch next; /* belongs to `helper` while that runs, as does the scanner */
    pthread_t helper;
    bool may_have_helper;
    bool has_helper;

    GArray *runs; /* SortedRun, as a heap with the earliest first */
    uint64_t release_time;
    bool has_ended;
    Chunk *spent_chunk; /* of the record last given */

    const char *resident; /* the start of the mapped bytes not yet given back, or NULL */
};

/* The heap of runs. */

static inline bool is_before(const SortedRun *a, const SortedRun *b)
{
    return a->first.time != b->first.time ? a->first.time < b->first.time : a->number < b->number;
}

static inline void swap_runs(SortedRun *a, SortedRun *b)
{
    const SortedRun swapped = *a;
    *a = *b;
    *b = swapped;
}

static void push_run(RecordQueue *queue, SortedRun run)
{
    g_array_append_val(queue->runs, run);
    SortedRun *runs = (SortedRun *)queue->runs->data;
    for (size_t at = queue->runs->len - 1; at > 0 && is_before(&runs[at], &runs[(at - 1) / 2]);
         at = (at - 1) / 2)
        swap_runs(&runs[at], &runs[(at - 1) / 2]);
}

static inline void sink_first_run(RecordQueue *queue)
{
    SortedRun *runs = (SortedRun *)queue->runs->data;
    const size_t count = queue->runs->len;
    for (size_t at = 0, child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_before(&runs[child + 1], &runs[child]);
        if (!is_before(&runs[child], &runs[at]))
            break;
        swap_runs(&runs[at], &runs[child]);
    }
}

/* Filling it. */

/* All that lies before the runs in the heap has been read. */
static void give_back_pages(RecordQueue *queue, size_t position)
{
    enum { STEP_BYTES = 8 << 20 };
    const char *spent = queue->recording->records.data + position;
    for (guint i = 0; i < queue->runs->len; i++) {
        const SortedRun *run = &g_array_index(queue->runs, SortedRun, i);
        spent = run->chunk ? spent : MIN(spent, run->first.body.data);
    }
    if (spent - queue->resident < STEP_BYTES)
        return;
    const size_t bytes = (size_t)(spent - queue->resident) / STEP_BYTES * STEP_BYTES;
    madvise((char *)queue->resident, bytes, MADV_DONTNEED);
    queue->resident += bytes;
}

static void *scan_next(void *data)
{
    RecordQueue *queue = data;
    run_scanner_next(queue->scanner, &queue->next);
    return NULL;
}

static void take_batch(RecordQueue *queue)
{
    if (queue->has_helper)
        pthread_join(queue->helper, NULL);
    else
        scan_next(queue);
    const RunBatch batch = queue->next;
    for (guint i = 0; i < batch.runs->len; i++)
        push_run(queue, g_array_index(batch.runs, SortedRun, i));
    g_array_set_size(batch.runs, 0);
    queue->release_time = batch.release_time;
    queue->has_ended = batch.is_last;
    queue->has_helper = queue->may_have_helper && !batch.is_last &&
                        pthread_create(&queue->helper, NULL, scan_next, queue) == 0;
    if (queue->resident)
        give_back_pages(queue, batch.position);
    if (queue->progress)
        queue->progress(batch.position, queue->recording->records.length);
}

bool record_queue_next(RecordQueue *queue, Record *record)
{
    g_clear_pointer(&queue->spent_chunk, chunk_release);
    while (queue->runs->len == 0 ||
           g_array_index(queue->runs, SortedRun, 0).first.time > queue->release_time) {
        if (queue->has_ended)
            return false;
        take_batch(queue);
    }
    SortedRun *run = &g_array_index(queue->runs, SortedRun, 0);
    *record = run->first;
    if (!run_advance(run, queue->recording)) {
        queue->spent_chunk = run->chunk;
        g_array_remove_index_fast(queue->runs, 0);
    }
    sink_first_run(queue);
    return true;
}

bool record_queue_is_damaged(const RecordQueue *queue)
{
    return queue->next.is_damaged;
}

double record_queue_unflushed_share(const RecordQueue *queue)
{
    return queue->next.unflushed_share;
}

RecordQueue *record_queue_new(const Recording *recording, bool is_mapped,
                              const ReadOptions *options)
{
    enum { MAX_PAGE_BYTES = 1 << 16 };
    const Span pages =
        span_after(recording->records, -(uintptr_t)recording->records.data % MAX_PAGE_BYTES);
    RecordQueue *queue = g_new(RecordQueue, 1);
    *queue = (RecordQueue){
        .recording = recording,
        .progress = options->progress,
        .scanner = run_scanner_new(recording),
        .next.runs = g_array_new(false, false, sizeof(SortedRun)),
        .may_have_helper = read_options_jobs(options) > 1,
        .runs = g_array_new(false, false, sizeof(SortedRun)),
        .resident = is_mapped ? pages.data : NULL,
    };
    return queue;
}

static void free_runs(GArray *runs)
{
    for (guint i = 0; i < runs->len; i++)
        chunk_release(g_array_index(runs, SortedRun, i).chunk);
    g_array_unref(runs);
}

void record_queue_free(RecordQueue *queue)
{
    if (queue->has_helper)
        pthread_join(queue->helper, NULL);
    free_runs(queue->next.runs);
    free_runs(queue->runs);
    chunk_release(queue->spent_chunk);
    run_scanner_free(queue->scanner);
    g_free(queue);
}
