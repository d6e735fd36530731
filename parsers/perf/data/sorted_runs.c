#include "parsers/perf/data/sorted_runs.h"

#include <zstd.h>

enum {
    CHUNK_BYTES = 1 << 20,
    MIN_BATCH_BYTES = 1 << 20,
    /* Past these, order is given up so that memory stays bounded. */
    MAX_INFLATED_BYTES = 48 << 20,
    MAX_RUNS = 1 << 17,
};

struct RunScanner {
    const Recording *recording;
    Span unread;
    bool is_damaged;
    bool has_ended;

    ZSTD_DStream *inflater; /* one stream spans all compressed records */
    ZSTD_inBuffer compressed;
    bool may_inflate_more;
    GBytes *chunk;
    Span inflated;         /* what is unread of `chunk` */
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

/* Where a record starts is known only from the one before, but most are about as long as that. */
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

/* Scanning. */

/* Adds a run of `first` and what follows it in `bytes`, for as long as times do not fall. */
static void take_run(RunScanner *scanner, Record first, Span *bytes, GBytes *chunk)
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
                           chunk ? g_bytes_ref(chunk) : NULL};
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
static void inflate_chunk(RunScanner *scanner)
{
    const Span left = scanner->inflated;
    ZSTD_outBuffer out = {g_malloc(CHUNK_BYTES), CHUNK_BYTES, left.length};
    memcpy(out.dst, left.data, left.length);
    do {
        scanner->is_damaged |=
            ZSTD_isError(ZSTD_decompressStream(scanner->inflater, &out, &scanner->compressed));
    } while (!scanner->is_damaged && out.pos < out.size &&
             scanner->compressed.pos < scanner->compressed.size);
    scanner->may_inflate_more = out.pos == out.size;
    scanner->inflated_bytes += out.pos;

    g_clear_pointer(&scanner->chunk, g_bytes_unref);
    char *bytes = g_realloc(out.dst, MAX(out.pos, 1));
    scanner->chunk = g_bytes_new_take(bytes, out.pos);
    scanner->inflated = (Span){bytes, out.pos};
}

/* Takes a run, one of perf's own records or some compressed bytes. False at the end of a round. */
static bool scan_next_piece(RunScanner *scanner)
{
    Record record;
    const bool is_inflated = take_record(&scanner->inflated, &record);
    scanner->is_damaged |= !is_inflated && scanner->inflated.length > UINT16_MAX;
    if (!is_inflated && scanner->may_inflate_more && !scanner->is_damaged) {
        inflate_chunk(scanner);
        return true;
    }
    if (!is_inflated && (scanner->is_damaged || !take_record(&scanner->unread, &record))) {
        scanner->is_damaged |= scanner->unread.length > 0 || scanner->inflated.length > 0;
        scanner->has_ended = true;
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
}

RunScanner *run_scanner_new(const Recording *recording)
{
    RunScanner *scanner = g_new(RunScanner, 1);
    *scanner =
        (RunScanner){.recording = recording, .unread = recording->records, .inflated = SPAN("")};
    return scanner;
}

void run_scanner_free(RunScanner *scanner)
{
    g_bytes_unref(scanner->chunk);
    ZSTD_freeDStream(scanner->inflater);
    g_free(scanner);
}
