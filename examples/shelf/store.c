#include "store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_BYTES = RECORDS_PER_BLOCK * sizeof(Record), CACHE_SLOTS = 512 };

/* A block on disk: pairs of a count and a byte. */
typedef struct {
    uint32_t checksum;
    uint32_t size;
    unsigned char runs[2 * BLOCK_BYTES];
} Packed;

typedef struct {
    Packed packed;
    Record records[RECORDS_PER_BLOCK];
} Buffer;

static int segment_fd, journal_fd;
static bool is_pooled;
static _Thread_local Buffer pool;
static _Thread_local Record cache[CACHE_SLOTS];

void require(bool is_done, const char *what)
{
    if (!is_done) {
        perror(what);
        exit(EXIT_FAILURE);
    }
}

uint32_t checksum(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum = (sum << 5 | sum >> 27) ^ bytes[i];
    return sum;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const Record *)a)->key, ((const Record *)b)->key);
}

static void collect_records(Record *records, unsigned block)
{
    for (unsigned i = 0; i < RECORDS_PER_BLOCK; i++) {
        const unsigned key = block * RECORDS_PER_BLOCK + i * 37 % RECORDS_PER_BLOCK;
        snprintf(records[i].key, sizeof records[i].key, "item%06u", key);
        snprintf(records[i].value, sizeof records[i].value, "\"%x\" in aisle %u", key, block);
    }
}

static void sort_records(Record *records)
{
    qsort(records, RECORDS_PER_BLOCK, sizeof *records, compare_keys);
}

static void compress_block(Buffer *buffer)
{
    const unsigned char *bytes = (const unsigned char *)buffer->records;
    Packed *packed = &buffer->packed;
    for (size_t at = 0, run; at < BLOCK_BYTES; at += run) {
        for (run = 1; run < 255 && at + run < BLOCK_BYTES && bytes[at + run] == bytes[at];)
            run++;
        packed->runs[packed->size++] = (unsigned char)run;
        packed->runs[packed->size++] = bytes[at];
    }
}

static void write_block(Packed *packed, unsigned block)
{
    packed->checksum = checksum(packed->runs, packed->size);
    require(pwrite(segment_fd, packed, sizeof *packed, block * sizeof *packed) > 0, "pwrite");
}

void compact_block(unsigned block)
{
    static Buffer buffer;
    buffer = (Buffer){0};
    collect_records(buffer.records, block);
    sort_records(buffer.records);
    compress_block(&buffer);
    write_block(&buffer.packed, block);
}

static Buffer *recycle_buffer(void)
{
    for (size_t i = 0; i < RECORDS_PER_BLOCK; i++)
        pool.records[i] = (Record){0};
    return &pool;
}

static Buffer *map_buffer(void)
{
    Buffer *buffer =
        mmap(NULL, sizeof *buffer, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(buffer != MAP_FAILED, "mmap");
    return buffer;
}

static void release_buffer(Buffer *buffer)
{
    if (!is_pooled)
        munmap(buffer, sizeof *buffer);
}

static void read_block(Packed *packed, unsigned block)
{
    require(pread(segment_fd, packed, sizeof *packed, block * sizeof *packed) > 0, "pread");
}

static void verify_block(const Packed *packed)
{
    require(checksum(packed->runs, packed->size) == packed->checksum, "checksum");
}

static void decompress_block(Buffer *buffer)
{
    const Packed *packed = &buffer->packed;
    unsigned char *out = (unsigned char *)buffer->records;
    for (size_t i = 0; i < packed->size; i += 2) {
        if (packed->runs[i] == 1)
            *out = packed->runs[i + 1];
        else
            memset(out, packed->runs[i + 1], packed->runs[i]);
        out += packed->runs[i];
    }
}

static Buffer *load_block(unsigned block)
{
    Buffer *buffer = is_pooled ? recycle_buffer() : map_buffer();
    read_block(&buffer->packed, block);
    verify_block(&buffer->packed);
    decompress_block(buffer);
    return buffer;
}

static Record find_record(const Buffer *buffer, const Record *wanted)
{
    const Record *found =
        bsearch(wanted, buffer->records, RECORDS_PER_BLOCK, sizeof *wanted, compare_keys);
    return found ? *found : *wanted;
}

Record store_get(unsigned key)
{
    Record wanted = {0};
    snprintf(wanted.key, sizeof wanted.key, "item%06u", key);
    Record *slot = &cache[key % CACHE_SLOTS];
    if (compare_keys(slot, &wanted) != 0) {
        Buffer *buffer = load_block(key / RECORDS_PER_BLOCK);
        *slot = find_record(buffer, &wanted);
        release_buffer(buffer);
    }
    return *slot;
}

static void append_journal(const Record *record)
{
    require(write(journal_fd, record, sizeof *record) > 0, "write");
}

void store_put(const Record *record)
{
    append_journal(record);
    cache[checksum(record->key, sizeof record->key) % CACHE_SLOTS] = *record;
}

static int open_scratch_file(void)
{
    FILE *file = tmpfile();
    require(file != NULL, "tmpfile");
    return fileno(file);
}

void store_open(bool pools_buffers)
{
    is_pooled = pools_buffers;
    segment_fd = open_scratch_file();
    journal_fd = open_scratch_file();
    for (unsigned block = 0; block < BLOCKS; block++)
        compact_block(block);
}
