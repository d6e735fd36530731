/* Finds the range that holds an address, among ranges that may overlap. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_RANGE UINT32_MAX

typedef struct {
    uint64_t start;
    uint64_t end;
    uint32_t item; /* what the range stands for, in the caller's numbering */
    uint32_t rank; /* the highest wins an overlap; then the latest start, then the first added */
    /* It has no stated size, so it stops at the next start if that comes before `end`. */
    bool is_open;
    uint64_t reach; /* set by ranges_seal(): the last end of this range and those before it */
} Range;

typedef GArray Ranges;

Ranges *ranges_new(void);
void ranges_free(Ranges *ranges);

/* An empty range is left out. */
void ranges_add(Ranges *ranges, Range range);

/* To be called between adding and finding. */
void ranges_seal(Ranges *ranges);

/* The ranges that hold an address, from the latest start down. */
typedef struct {
    const Ranges *ranges;
    uint64_t address;
    size_t next; /* one after the index to look at */
    size_t last;
} RangeWalk;

RangeWalk ranges_walk(const Ranges *ranges, uint64_t address);

/* NULL after the last. */
const Range *range_walk_next(RangeWalk *walk);

/* The item of the range that holds `address`, or NO_RANGE. */
uint32_t ranges_find(const Ranges *ranges, uint64_t address);
