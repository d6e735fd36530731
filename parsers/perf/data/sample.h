/* From a PERF_RECORD_SAMPLE to the addresses of its stack. */
#pragma once

#include "parsers/perf/data/processes.h"
#include "symbolize/unwind.h"

/* The spans are of the record, and empty where it has no such field. */
typedef struct {
    uint64_t address;
    uint32_t pid;
    uint32_t tid;
    uint64_t period;
    Span chain;
    Span raw;          /* the fields of a tracepoint */
    size_t word_bytes; /* of the process whose registers these are; 0 in a thread of the kernel */
    Span registers;
    Span stack;
    bool stack_fills_copy;
} SampleFields;

/* False if the record is too short for its event. */
bool sample_parse(const Record *record, SampleFields *fields);

typedef enum {
    STACK_WHOLE,
    STACK_NOT_RECORDED, /* it is only the sampled address */
    STACK_KERNEL_ONLY,  /* of the process, no callers were asked for */
    STACK_CUT_BY_DEPTH, /* the kernel stopped at perf_event_max_stack */
    STACK_CUT_BY_COPY,  /* the callers lie beyond the copy of the stack */
    STACK_CUT_BY_RULES, /* no rule led to the next caller */
    STACK_END_COUNT,
} StackEnd;

/* More than a record can hold, as a chain or as a stack to unwind. */
enum { MAX_STACK_ADDRESSES = 1 << 14 };

/* Leaf first. Of the process's addresses, all but the first are return addresses. */
typedef struct {
    StackEnd end;
    bool is_unwound;
    size_t kernel_count;
    size_t count;
    uint64_t addresses[MAX_STACK_ADDRESSES];
} RawStack;

/* Fills `stack` from the sample's chain, or with its one address. Whether the chain was cut
 * is for depth_limit.h to say. */
void sample_read_chain(const Record *record, const SampleFields *fields, RawStack *stack);

/* With --user-callchains, the chain of a sample in the kernel lacks the function that was running,
 * whose time would else be the process's own. */
void sample_add_kernel_leaf(const Record *record, const SampleFields *fields, RawStack *stack);

/* Adds the process's part to `stack` by unwinding, if the sample has a copy of it. */
void sample_unwind(const Record *record, const SampleFields *fields, const char *machine,
                   const Process *process, Unwinder *unwinder, RawStack *stack);
