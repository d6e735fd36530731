/* What a block of `perf script` holds beside its stacks, and the way of both into the profile. */
#pragma once

#include "parsers/common/batch.h"
#include "parsers/perf/script/header.h"
#include "parsers/scheduler/system_calls.h"
#include "parsers/scheduler/thread_event.h"

/* There is one for each stack of the batch, whose weight is the period or NAN. */
typedef struct {
    bool is_sample;
    bool has_chain;
    uint32_t tid;
    RawCall call;
    ThreadEvent event; /* its kind and what its fields say; a CPU's sample has neither */
} ScriptRecord;

/* For a sample of the tracepoint `kind`, or of another event. */
void script_add_sample_record(Batch *batch, const PerfHeader *header, ThreadEventKind kind,
                              bool has_chain);

/* For what --show-switch-events and --show-task-events print. False for other text. */
bool script_side_record(const PerfHeader *header, ScriptRecord *record);

/* BatchFormat.commit, with PerfEvents as its state. */
void script_commit(void *events, const Batch *batch, const NodeId *stacks);
