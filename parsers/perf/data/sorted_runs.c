#include "parsers/perf/data/sorted_runs.h"

#include <pthread.h>
#include <zstd.h>

enum {
    CHUNK_BYTES = 1 << 20,
    MIN_BATCH_BYTES = 1 << 20,
    /* Past these, order is given up so that memory stays bounded. */
    MAX_INFLATED_BYTES = 48 << 20,
    MAX_RUNS = 1 << 17,
    FULL_RECORD_BYTES = UINT16_MAX - 32, /* or a few more, by perf's version */
};

/* Chunks are used again. Given back to the system, each would cost a fault for every page, which
 * was 40% of the time for copies of stacks. The last to be read is the first to be filled, while it
 * is still in the processor's cache. */
struct Chunk {
    RunScanner *scanner;
    unsigned holders; /* under the scanner's lock */
    char bytes[CHUNK_BYTES];
};

struct RunScanner {
    const Recording *recording;
    Span unread;
    bool is_damaged;
    double unflushed_share;
    bool has_ended;

    ZSTD_DStream *inflater; /* one stream spans all compressed records */
    ZSTD_inBuffer compressed;
    bool may_inflate_more;
    size_t all_inflated_bytes;
    pthread_mutex_t lock;
    GPtrArray *spare_chunks; /* Chunk; under the lock */
    Chunk *chunk;
    ZSTD_outBuffer output; /* all of `chunk`, and how far it is filled */
    Span inflated;         /* what is unread of that */
    size_t inflated_bytes; /* for this batch */

    GArray *runs; /* of this batch */
    uint64_t run_count;
    uint64_t latest_time;
    uint64_t round_time; /* the latest time at the end of the last round */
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

/* A record's place is known only once the one before it is read, so each would wait for memory.
 * Most are of about one length, which gives a guess at where the eighth from here lies. */
static inline void prefetch_after(const Record *record, Span rest)
{
    enum { RECORDS_AHEAD = 8 };
    const char *likely =
        span_after(rest, RECORDS_AHEAD * (record->body.length + sizeof(struct perf_event_header)))
            .data;
    __builtin_prefetch(likely);
}

bool run_advance(SortedRun *run, const Recording *recording)
{
    if (!take_record(&run->rest, &run->first))
        return false;
    prefetch_after(&run->first, run->rest);
    place_record(recording, &run->first);
    return true;
}

/* Chunks. */

static Chunk *hold_chunk(Chunk *chunk)
{
    pthread_mutex_lock(&chunk->scanner->lock);
    chunk->holders++;
    pthread_mutex_unlock(&chunk->scanner->lock);
    return chunk;
}

void chunk_release(Chunk *chunk)
{
    if (!chunk)
        return;
    RunScanner *scanner = chunk->scanner;
    pthread_mutex_lock(&scanner->lock);
    if (--chunk->holders == 0)
        g_ptr_array_add(scanner->spare_chunks, chunk);
    pthread_mutex_unlock(&scanner->lock);
}

static Chunk *take_chunk(RunScanner *scanner)
{
    pthread_mutex_lock(&scanner->lock);
    GPtrArray *spare = scanner->spare_chunks;
    Chunk *chunk =
        spare->len > 0 ? g_ptr_array_steal_index(spare, spare->len - 1) : g_new(Chunk, 1);
    pthread_mutex_unlock(&scanner->lock);
    chunk->scanner = scanner;
    chunk->holders = 1;
    return chunk;
}

/* Scanning. */

/* Adds a run of `first` and what follows it in `bytes`, for as long as times do not fall. */
static void take_run(RunScanner *scanner, Record first, Span *bytes, Chunk *chunk)
{
    place_record(scanner->recording, &first);
    const char *start = bytes->data;
    uint64_t time = first.time;
    Record record;
    for (Span rest = *bytes; take_record(&rest, &record) && record.type < RECORD_FIRST_OF_PERF;) {
        prefetch_after(&record, rest);
        place_record(scanner->recording, &record);
        if (record.time < time)
            break;
        time = record.time;
        *bytes = rest;
    }
    scanner->latest_time = MAX(scanner->latest_time, time);
    const SortedRun run = {first, span_between(start, bytes->data), scanner->run_count++,
                           chunk ? hold_chunk(chunk) : NULL};
    g_array_append_val(scanner->runs, run);
}

static void start_inflating(RunScanner *scanner, const Record *record)
{
    Cursor cursor = cursor_on(record->body);
    const Span bytes =
        record->type == RECORD_COMPRESSED ? record->body : take_bytes(&cursor, take_u64(&cursor));
    scanner->is_damaged |= cursor.has_failed;
    scanner->inflater = scanner->inflater ? scanner->inflater : ZSTD_createDStream();
    scanner->compressed = (ZSTD_inBuffer){bytes.data, bytes.length, 0};
    scanner->may_inflate_more = true;
}

/* The last chunk may have ended inside a record, so the next begins with what was left of it. */
static void start_chunk(RunScanner *scanner)
{
    const Span left = scanner->inflated;
    Chunk *chunk = take_chunk(scanner);
    memcpy(chunk->bytes, left.data, left.length);
    scanner->output = (ZSTD_outBuffer){chunk->bytes, CHUNK_BYTES, left.length};
    scanner->inflated.data = chunk->bytes;
    chunk_release(scanner->chunk);
    scanner->chunk = chunk;
}

/* Most rounds are far smaller than a chunk, so new bytes go after those of earlier rounds, which
 * another thread may still be reading. Only a full chunk is replaced. */
static void inflate_more(RunScanner *scanner)
{
    ZSTD_outBuffer *out = &scanner->output;
    if (out->pos == out->size)
        start_chunk(scanner);
    const size_t start = out->pos;
    do {
        scanner->is_damaged |=
            ZSTD_isError(ZSTD_decompressStream(scanner->inflater, out, &scanner->compressed));
    } while (!scanner->is_damaged && out->pos < out->size &&
             scanner->compressed.pos < scanner->compressed.size);
    scanner->may_inflate_more = out->pos == out->size;
    scanner->inflated_bytes += out->pos - start;
    scanner->all_inflated_bytes += out->pos - start;
    scanner->inflated.length += out->pos - start;
}

/* perf flushes its compressor only into the record at hand. Where the recording's last record is
 * full, the rest of zstd's last block is never written, though perf ends well. */
static void end_scan(RunScanner *scanner)
{
    if (scanner->compressed.size >= FULL_RECORD_BYTES)
        scanner->unflushed_share =
            ZSTD_BLOCKSIZE_MAX / (double)(scanner->all_inflated_bytes + ZSTD_BLOCKSIZE_MAX);
    else
        scanner->is_damaged |= scanner->inflated.length > 0;
    scanner->is_damaged |= scanner->unread.length > 0;
    scanner->has_ended = true;
}

/* Takes a run, one of perf's own records or some compressed bytes. False at the end of a round. */
static bool scan_next_piece(RunScanner *scanner)
{
    Record record;
    const bool is_inflated = take_record(&scanner->inflated, &record);
    scanner->is_damaged |= !is_inflated && scanner->inflated.length > UINT16_MAX;
    if (!is_inflated && scanner->may_inflate_more && !scanner->is_damaged) {
        inflate_more(scanner);
        return true;
    }
    if (!is_inflated && (scanner->is_damaged || !take_record(&scanner->unread, &record))) {
        end_scan(scanner);
        return false;
    }
    if (record.type < RECORD_FIRST_OF_PERF)
        take_run(scanner, record, is_inflated ? &scanner->inflated : &scanner->unread,
                 is_inflated ? scanner->chunk : NULL);
    else if (!is_inflated &&
             (record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED_ALIGNED))
        start_inflating(scanner, &record);
    return record.type != RECORD_FINISHED_ROUND;
}

/* A CPU's buffer fills on while the others are emptied, so a record may be one round late. */
void run_scanner_next(RunScanner *scanner, RunBatch *batch)
{
    const size_t unread_bytes = scanner->unread.length;
    scanner->runs = batch->runs;
    scanner->inflated_bytes = 0;
    bool is_full = false;
    do {
        while (!is_full && scan_next_piece(scanner))
            is_full = scanner->inflated_bytes > MAX_INFLATED_BYTES || batch->runs->len > MAX_RUNS;
        batch->release_time = scanner->has_ended || is_full ? UINT64_MAX : scanner->round_time;
        scanner->round_time = scanner->latest_time;
    } while (!is_full && !scanner->has_ended &&
             unread_bytes - scanner->unread.length + scanner->inflated_bytes < MIN_BATCH_BYTES);
    batch->position = scanner->recording->records.length - scanner->unread.length;
    batch->is_last = scanner->has_ended;
    batch->is_damaged = scanner->is_damaged;
    batch->unflushed_share = scanner->unflushed_share;
}

RunScanner *run_scanner_new(const Recording *recording)
{
    RunScanner *scanner = g_new(RunScanner, 1);
    *scanner = (RunScanner){.recording = recording,
                            .unread = recording->records,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .spare_chunks = g_ptr_array_new_with_free_func(g_free),
                            .inflated = SPAN("")};
    return scanner;
}

void run_scanner_free(RunScanner *scanner)
{
    chunk_release(scanner->chunk);
    g_ptr_array_unref(scanner->spare_chunks);
    ZSTD_freeDStream(scanner->inflater);
    g_free(scanner);
}
