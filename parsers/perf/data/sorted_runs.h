/* Cuts a recording's records into runs, which are each in time order, and inflates them.
 *
 * perf empties each CPU's buffer in turn, and calls that a round. So runs are long, and merging
 * them takes no memory for a record. */
#pragma once

#include "parsers/perf/data/recording.h"

/* Some inflated bytes. */
typedef struct Chunk Chunk;

/* Any thread may call this, while the scanner lasts. `chunk` may be NULL. */
void chunk_release(Chunk *chunk);

typedef struct {
    Record first;
    Span rest;
    uint64_t number; /* in the file's order, which decides between equal times */
    Chunk *chunk;    /* that it lies in, to be released; or NULL */
} SortedRun;

/* Moves `first` on to the next record. False if there is none. */
bool run_advance(SortedRun *run, const Recording *recording);

/* Some whole rounds. */
typedef struct {
    GArray *runs;          /* SortedRun */
    uint64_t release_time; /* no later batch has a record from before it */
    size_t position;       /* how many bytes of the recording's records have been read */
    bool is_last;
    bool is_damaged;        /* bytes were left that are no record */
    double unflushed_share; /* of all records, at most: the last ones, which perf did not write */
} RunBatch;

typedef struct RunScanner RunScanner;

/* Borrows `recording`, which has an event. */
RunScanner *run_scanner_new(const Recording *recording);
void run_scanner_free(RunScanner *scanner);

/* Appends to `batch->runs`, and sets the rest. It touches nothing else, so any thread may call it.
 */
void run_scanner_next(RunScanner *scanner, RunBatch *batch);
