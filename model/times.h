/* When the weight was spent, and by which thread.
 *
 * Memory is bounded. Past about 260,000 samples, neighbours in time that have the same stack and
 * thread are joined, as if fewer had been taken. The weight of each stack and thread stays exact,
 * and lies only at times when that stack did run. */
#pragma once

#include "model/tree.h"

/* A measurement, as it enters a profile. */
typedef struct {
    NodeId stack;
    /* A KIND_COMMAND symbol that no other thread has, such as "worker 4836"; or NO_SYMBOL. */
    SymbolId thread;
    double weight;
    bool has_time; /* without it, only the stack and the weight are read */
    /* The weight is what was held at that moment, as in a heap, and so adds to no total. */
    bool is_snapshot;
    uint32_t joined; /* how many others were joined to it; 0 as it is read */
    double seconds;  /* from the start of the recording */
    double duration; /* for a traced call or an interval, the seconds that it covers; else 0 */
} Sample;

typedef struct {
    GArray *samples; /* Sample, in the order in which they came, which need not be that of time */
    /* From the first sample to the end of the last, whatever a selection has dropped since. */
    double start;
    double end;
    /* What "seconds" are here: UNIT_SECONDS, unless the input's clock counts something else, such
     * as instructions. From unit_canonical(). */
    const char *clock_unit;
    bool has_snapshots;
    bool is_thinned; /* samples were joined, so short stretches of time are estimates */

    guint limit; /* the count at which they are thinned next */
} Times;

Times *times_new(void);
Times *times_copy(const Times *times);
void times_free(Times *times);

void times_add(Times *times, const Sample *sample);

/* Follows a transform of the tree. What moves to NO_NODE goes. */
void times_move(Times *times, const NodeId *moved_to);

/* Follows a change of the symbols. */
void times_map_threads(Times *times, const SymbolId *mapped);

void times_scale(Times *times, double factor);
