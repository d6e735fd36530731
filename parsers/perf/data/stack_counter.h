/* Passes samples on to PerfEvents. They are held back as stacks of addresses, so that each distinct
 * stack is looked at once, and its addresses are named while the reading goes on. */
#pragma once

#include "parsers/perf/data/sample.h"
#include "parsers/perf/events.h"

typedef struct {
    const Binary *binary; /* NULL if no stack has it */
    SearchResult result;
    bool has_unreadable_dwarf; /* see binary_names_have_unreadable_dwarf() */
    double weight;             /* of the samples that fell into its code */
    double unnamed_weight;     /* of those whose code has no name */
    double ambiguous_weight;   /* of those at addresses that had several functions in turn */
    double callerless_weight;  /* of those whose chain found no caller for its code */
} BinaryTally;

/* What the stacks lack. */
typedef struct {
    double weight;
    double unnamed_weight;
    double weight_by_end[STACK_END_COUNT];
    GArray *binaries; /* BinaryTally */
} StackTally;

typedef struct StackCounter StackCounter;

/* Borrows all three. */
StackCounter *stack_counter_new(PerfEvents *events, const SymbolSearch *search,
                                const Process *kernel);
void stack_counter_free(StackCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackCounter, stack_counter_free)

/* With its stack, the sample goes to perf_events_weigh() if it `has_weight`, and `event`, unless it
 * is NULL, to schedule_add(). */
void stack_counter_add(StackCounter *counter, const RawStack *stack, const Thread *thread,
                       const PerfSample *sample, bool has_weight, const ThreadEvent *event);

/* For an event that has its stack already. It waits for those before it. */
void stack_counter_add_event(StackCounter *counter, const ThreadEvent *event);

/* Passes on all that is still held. */
void stack_counter_flush(StackCounter *counter);

/* `stack_weights` is from perf_events_finish(). The result lives as long as the counter. */
const StackTally *stack_counter_tally(StackCounter *counter, const double *stack_weights,
                                      NodeId count);
