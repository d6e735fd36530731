/* perf empties each CPU's buffer in turn, and calls that a round. So the records come in runs that
 * are each in order, and merging those takes no memory for a record. */
#include "parsers/perf/data/records.h"

#include <sys/mman.h>
#include <zstd.h>

enum {
    CHUNK_BYTES = 1 << 20,
    /* Past these, order is given up so that memory stays bounded. */
    MAX_INFLATED_BYTES = 128 << 20,
    MAX_RUNS = 1 << 18,
};

typedef struct {
    Record first;
    Span rest;
    uint64_t number; /* in the file's order, which decides between equal times */
    GBytes *chunk;   /* the inflated bytes that it lies in, or NULL */
} Run;

struct RecordQueue {
    const Recording *recording;
    ProgressFunc progress;
    Span unread;
    bool is_damaged;
    bool has_ended;

    ZSTD_DStream *inflater; /* one stream spans all compressed records */
    ZSTD_inBuffer compressed;
    bool may_inflate_more;
    GBytes *chunk;
    Span inflated;         /* what is unread of `chunk` */
    size_t inflated_bytes; /* in this round */

    GArray *runs; /* Run, as a heap with the earliest first */
    uint64_t run_count;
    GBytes *spent_chunk; /* of the record last given */
    uint64_t latest_time;
    uint64_t round_time;   /* the latest time at the end of the last round */
    uint64_t release_time; /* no record that is still unread is earlier */

    const char *resident; /* the start of the mapped bytes not yet given back, or NULL */
    const char *round_starts[2];
};

/* A record's event and time. */

/* The number of words that the fields in `wanted` take. */
static inline size_t words_of(const Event *event, uint64_t wanted)
{
    size_t count = 0;
    for (uint64_t bits = event->attributes.sample_type & wanted; bits; bits &= bits - 1)
        count++;
    return count;
}

/* Records other than samples end in their id and time, so those are counted from the end. */
static inline uint64_t word_from_end(Span body, size_t index)
{
    return word_at(body, body.length / sizeof(uint64_t) - 1 - index);
}

/* Events either share a layout, or all have PERF_SAMPLE_IDENTIFIER in its fixed place. */
static const Event *find_event(const Recording *recording, const Record *record)
{
    const Event *first = recording->events->pdata[0];
    const bool is_sample = record->type == PERF_RECORD_SAMPLE;
    if (!words_of(first, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID) ||
        (!is_sample && !first->attributes.sample_id_all))
        return first;
    const uint64_t between =
        is_sample ? PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR
                  : PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
    const size_t index = words_of(first, PERF_SAMPLE_IDENTIFIER) ? 0 : words_of(first, between);
    const uint64_t id =
        is_sample ? word_at(record->body, index) : word_from_end(record->body, index);
    /* The records that perf makes up itself have no id. */
    return id == 0 ? first : g_hash_table_lookup(recording->event_of_id, &id);
}

static inline void place_record(const Recording *recording, Record *record)
{
    const Event *event = record->event =
        recording->events->len == 1 ? recording->events->pdata[0] : find_event(recording, record);
    if (!event || !words_of(event, PERF_SAMPLE_TIME))
        return;
    const uint64_t before = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID;
    const uint64_t after =
        PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
    if (record->type == PERF_RECORD_SAMPLE)
        record->time = word_at(record->body, words_of(event, before));
    else if (event->attributes.sample_id_all)
        record->time = word_from_end(record->body, words_of(event, after));
    record->time = record->time == UINT64_MAX ? 0 : record->time;
}

/* The heap of runs. */

static inline bool is_before(const Run *a, const Run *b)
{
    return a->first.time != b->first.time ? a->first.time < b->first.time : a->number < b->number;
}

static inline void swap_runs(Run *a, Run *b)
{
    const Run swapped = *a;
    *a = *b;
    *b = swapped;
}

static void push_run(RecordQueue *queue, Run run)
{
    g_array_append_val(queue->runs, run);
    Run *runs = (Run *)queue->runs->data;
    for (size_t at = queue->runs->len - 1; at > 0 && is_before(&runs[at], &runs[(at - 1) / 2]);
         at = (at - 1) / 2)
        swap_runs(&runs[at], &runs[(at - 1) / 2]);
}

static inline void sink_first_run(RecordQueue *queue)
{
    Run *runs = (Run *)queue->runs->data;
    const size_t count = queue->runs->len;
    for (size_t at = 0, child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_before(&runs[child + 1], &runs[child]);
        if (!is_before(&runs[child], &runs[at]))
            break;
        swap_runs(&runs[at], &runs[child]);
    }
}

/* Reading ahead. */

/* Queues `first` and what follows it in `bytes`, for as long as times do not fall. */
static void take_run(RecordQueue *queue, Record first, Span *bytes, GBytes *chunk)
{
    place_record(queue->recording, &first);
    const char *start = bytes->data;
    uint64_t time = first.time;
    Record record;
    for (Span rest = *bytes; take_record(&rest, &record) && record.type < RECORD_FIRST_OF_PERF;) {
        place_record(queue->recording, &record);
        if (record.time < time)
            break;
        time = record.time;
        *bytes = rest;
    }
    queue->latest_time = MAX(queue->latest_time, time);
    push_run(queue, (Run){first, span_between(start, bytes->data), queue->run_count++,
                          chunk ? g_bytes_ref(chunk) : NULL});
}

static void start_inflating(RecordQueue *queue, const Record *record)
{
    Cursor cursor = cursor_on(record->body);
    const Span bytes =
        record->type == RECORD_COMPRESSED ? record->body : take_bytes(&cursor, take_u64(&cursor));
    queue->is_damaged |= cursor.is_short;
    queue->inflater = queue->inflater ? queue->inflater : ZSTD_createDStream();
    queue->compressed = (ZSTD_inBuffer){bytes.data, bytes.length, 0};
    queue->may_inflate_more = true;
}

/* The last chunk may have ended inside a record, so the next begins with what was left of it. */
static void inflate_chunk(RecordQueue *queue)
{
    const Span left = queue->inflated;
    ZSTD_outBuffer out = {g_malloc(CHUNK_BYTES), CHUNK_BYTES, left.length};
    memcpy(out.dst, left.data, left.length);
    do {
        queue->is_damaged |=
            ZSTD_isError(ZSTD_decompressStream(queue->inflater, &out, &queue->compressed));
    } while (!queue->is_damaged && out.pos < out.size &&
             queue->compressed.pos < queue->compressed.size);
    queue->may_inflate_more = out.pos == out.size;
    queue->inflated_bytes += out.pos;

    g_clear_pointer(&queue->chunk, g_bytes_unref);
    char *bytes = g_realloc(out.dst, MAX(out.pos, 1));
    queue->chunk = g_bytes_new_take(bytes, out.pos);
    queue->inflated = (Span){bytes, out.pos};
}

/* Takes a run, one of perf's own records or some compressed bytes. False at the end of a round. */
static bool read_on(RecordQueue *queue)
{
    Record record;
    const bool is_inflated = take_record(&queue->inflated, &record);
    queue->is_damaged |= !is_inflated && queue->inflated.length > UINT16_MAX;
    if (!is_inflated && queue->may_inflate_more && !queue->is_damaged) {
        inflate_chunk(queue);
        return true;
    }
    if (!is_inflated && (queue->is_damaged || !take_record(&queue->unread, &record))) {
        queue->is_damaged |= queue->unread.length > 0 || queue->inflated.length > 0;
        queue->has_ended = true;
        return false;
    }
    if (record.type < RECORD_FIRST_OF_PERF)
        take_run(queue, record, is_inflated ? &queue->inflated : &queue->unread,
                 is_inflated ? queue->chunk : NULL);
    else if (!is_inflated &&
             (record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED_ALIGNED))
        start_inflating(queue, &record);
    return record.type != RECORD_FINISHED_ROUND;
}

/* A page that is needed after all is simply read again. */
static void give_back_pages(RecordQueue *queue)
{
    enum { STEP_BYTES = 8 << 20 };
    const char *spent = queue->round_starts[0];
    queue->round_starts[0] = queue->round_starts[1];
    queue->round_starts[1] = queue->unread.data;
    if (!queue->resident || spent - queue->resident < STEP_BYTES)
        return;
    const size_t bytes = (size_t)(spent - queue->resident) / STEP_BYTES * STEP_BYTES;
    madvise((char *)queue->resident, bytes, MADV_DONTNEED);
    queue->resident += bytes;
}

/* A CPU's buffer fills on while the others are emptied, so a record may be one round late. */
static void read_round(RecordQueue *queue)
{
    give_back_pages(queue);
    queue->inflated_bytes = 0;
    bool is_full = false;
    while (!is_full && read_on(queue))
        is_full = queue->inflated_bytes > MAX_INFLATED_BYTES || queue->runs->len > MAX_RUNS;
    queue->release_time = queue->has_ended || is_full ? UINT64_MAX : queue->round_time;
    queue->round_time = queue->latest_time;
    const size_t size = queue->recording->records.length;
    if (queue->progress)
        queue->progress(size - queue->unread.length, size);
}

bool record_queue_next(RecordQueue *queue, Record *record)
{
    g_clear_pointer(&queue->spent_chunk, g_bytes_unref);
    while (queue->runs->len == 0 ||
           g_array_index(queue->runs, Run, 0).first.time > queue->release_time) {
        if (queue->has_ended)
            return false;
        read_round(queue);
    }
    Run *run = &g_array_index(queue->runs, Run, 0);
    *record = run->first;
    if (take_record(&run->rest, &run->first)) {
        place_record(queue->recording, &run->first);
    } else {
        queue->spent_chunk = run->chunk;
        g_array_remove_index_fast(queue->runs, 0);
    }
    sink_first_run(queue);
    return true;
}

bool record_queue_is_damaged(const RecordQueue *queue)
{
    return queue->is_damaged;
}

RecordQueue *record_queue_new(const Recording *recording, bool is_mapped, ProgressFunc progress)
{
    enum { LARGEST_PAGE = 1 << 16 };
    const char *start = recording->records.data;
    RecordQueue *queue = g_new(RecordQueue, 1);
    *queue = (RecordQueue){
        .recording = recording,
        .progress = progress,
        .unread = recording->records,
        .inflated = SPAN(""),
        .runs = g_array_new(false, false, sizeof(Run)),
        .resident = is_mapped
                        ? span_after(recording->records, -(uintptr_t)start % LARGEST_PAGE).data
                        : NULL,
        .round_starts = {start, start},
    };
    return queue;
}

void record_queue_free(RecordQueue *queue)
{
    for (guint i = 0; i < queue->runs->len; i++)
        g_bytes_unref(g_array_index(queue->runs, Run, i).chunk);
    g_array_unref(queue->runs);
    g_bytes_unref(queue->spent_chunk);
    g_bytes_unref(queue->chunk);
    ZSTD_freeDStream(queue->inflater);
    g_free(queue);
}
