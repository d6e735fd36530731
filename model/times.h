/* When the weight was spent, and by which thread. */
#pragma once

#include "model/tree.h"

/* A measurement, as it enters a profile. */
typedef struct {
    NodeId stack;
    double weight;
    bool has_time; /* the rest is read only with it */
    /* The weight is what was held at that moment, as in a heap snapshot, and so adds to no total.
     */
    bool is_snapshot;
    double seconds;  /* from the start of the recording */
    double duration; /* for a traced call or an interval, the seconds that it covers; else 0 */
    /* A KIND_COMMAND symbol that no other thread has, such as "worker 4836"; or NO_SYMBOL. */
    SymbolId thread;
} Sample;

typedef struct {
    GArray *samples; /* Sample, in no order */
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
