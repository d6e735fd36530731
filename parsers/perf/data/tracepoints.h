/* What the scheduler's records and the fields of tracepoints say, in a perf.data. */
#pragma once

#include "parsers/perf/data/recording.h"
#include "parsers/scheduler/system_calls.h"
#include "parsers/scheduler/thread_event.h"

/* Where a number lies in a sample's raw bytes. Its size is 0 if the tracepoint has no such field.
 */
typedef struct {
    uint32_t offset;
    uint32_t size;
} TraceField;

/* Kernels differ in these, so each recording describes its own. */
typedef struct {
    TraceField flags;
    TraceField subject; /* the thread that runs next, is woken or is forked; or a call's number */
    TraceField previous;
    TraceField state;
    TraceField arguments; /* of a system call */
} TraceLayout;

/* For the tracepoint `name`, such as `sched:sched_switch`. */
TraceLayout trace_layout_find(const Recording *recording, const char *name);

/* Of a sample of `raw_syscalls:*`. */
RawCall trace_call_read(const TraceLayout *layout, Span raw);

/* Completes an event of a tracepoint's `kind`. False if its fields are missing. */
bool trace_fields_read(const TraceLayout *layout, Span raw, ThreadEvent *event);

/* Sets all but the stack of `event`, and the `pid` of its thread, for the record of a switch, a
 * fork, an exec or an exit. False for any other. */
bool thread_record_read(const Record *record, ThreadEvent *event, uint32_t *pid);
