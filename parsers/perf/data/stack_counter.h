/* Enters samples into the profile. They are held back as stacks of addresses, so that each distinct
 * stack is looked at once, and its addresses are named while the reading goes on. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/data/sample.h"

typedef struct {
    const Binary *binary; /* NULL if no stack has it */
    SearchResult result;
    double unnamed_weight;    /* of the samples that fell into code of it that has no name */
    double callerless_weight; /* of those whose chain found no caller for its code */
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
StackCounter *stack_counter_new(Reader *reader, const SymbolSearch *search, const Process *kernel);
void stack_counter_free(StackCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackCounter, stack_counter_free)

/* `sample.stack` is set here. */
void stack_counter_add(StackCounter *counter, const RawStack *stack, const Process *process,
                       SymbolId command, Sample sample);

/* Enters the samples that are still held. The result lives as long as the counter. */
const StackTally *stack_counter_finish(StackCounter *counter);
