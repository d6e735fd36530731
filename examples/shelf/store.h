/* The storage of shelf: sorted blocks in a file, packed and checksummed, behind a small cache. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BLOCKS = 256, RECORDS_PER_BLOCK = 96, KEYS = BLOCKS * RECORDS_PER_BLOCK };

typedef struct {
    char key[16];
    char value[112];
} Record;

/* Without `pools_buffers`, every read maps fresh memory: the regression of the examples. */
void store_open(bool pools_buffers);

Record store_get(unsigned key);
void store_put(const Record *record);

/* Sorts and packs one block, and writes it to the file. One thread at a time. */
void compact_block(unsigned block);

uint32_t checksum(const void *data, size_t size);

/* Exits with errno's message unless `is_done`. */
void require(bool is_done, const char *what);
