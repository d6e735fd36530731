#include "parsers/perf/script/records.h"

#include "parsers/perf/events.h"

static uint32_t tid_of(const PerfHeader *header)
{
    Span text = header->thread_id;
    uint32_t tid = NO_TID;
    take_id(&text, &tid);
    return tid;
}

void script_add_sample_record(Batch *batch, const PerfHeader *header, ThreadEventKind kind,
                              bool has_chain)
{
    ScriptRecord *record = batch_new_record(batch, sizeof *record);
    *record = (ScriptRecord){true, has_chain, tid_of(header), .event.kind = kind};
    if (kind != THREAD_NO_EVENT && !thread_event_parse_fields(header->rest, &record->event))
        record->event.kind = THREAD_NO_EVENT;
    if (batch->options->keeps_durations)
        record->call = raw_call_parse(header->rest);
}

/* `(pid:tid):(pid:tid)`, of the child and its parent. */
static bool parse_fork(Span text, ScriptRecord *record)
{
    uint32_t pid = 0;
    uint32_t parent_pid = 0;
    const bool is_whole = take_id(&text, &pid) && take_prefix(&text, ":") &&
                          take_id(&text, &record->event.other) && take_prefix(&text, "):(") &&
                          take_id(&text, &parent_pid) && take_prefix(&text, ":") &&
                          take_id(&text, &record->tid);
    record->event.shares_process = pid == parent_pid;
    return is_whole;
}

bool script_side_record(const PerfHeader *header, ScriptRecord *record)
{
    Span text = span_trim_start(header->rest);
    ThreadEvent *event = &record->event;
    *record = (ScriptRecord){.tid = tid_of(header)};
    /* Those with no time describe what was running before the recording. */
    if (!(header->seconds > 0) || !take_prefix(&text, "PERF_RECORD_"))
        return false;
    if (take_prefix(&text, "SWITCH")) {
        take_prefix(&text, "_CPU_WIDE");
        event->kind = take_prefix(&text, " IN")    ? THREAD_SWITCHED_IN
                      : take_prefix(&text, " OUT") ? THREAD_SWITCHED_OUT
                                                   : THREAD_NO_EVENT;
        event->reason = take_prefix(&text, " preempt") ? REASON_RUNNABLE : REASON_ASLEEP;
    } else if (take_prefix(&text, "FORK(") && parse_fork(text, record)) {
        event->kind = THREAD_FORKED;
    } else if (take_prefix(&text, "EXIT(")) {
        event->kind = THREAD_EXITED;
    } else if (take_prefix(&text, "COMM exec")) {
        event->kind = THREAD_EXECUTED;
    }
    return event->kind != THREAD_NO_EVENT;
}

static void commit_side_record(PerfEvents *events, const ScriptRecord *record, double seconds,
                               NodeId stack)
{
    ThreadEvent event = record->event;
    event.time = nanoseconds_of(seconds);
    event.tid = record->tid;
    event.stack = stack;
    events->has_other_stacks = true;
    events->schedule->has.task_records |= event.kind >= THREAD_FORKED;
    reader_in_window(events->reader, seconds); /* The first call sets the start. */
    perf_events_see_record(events, event.kind, seconds);
    schedule_add(events->schedule, &event);
}

static void tell_schedule(PerfEvents *events, const PerfSample *sample, const ScriptRecord *record,
                          NodeId stack)
{
    const bool is_cpu_sample = sample->event->kind == THREAD_SAMPLED;
    if (is_cpu_sample ? !schedule_keeps_events(events->schedule)
                      : record->event.kind == THREAD_NO_EVENT)
        return;
    if (isnan(sample->seconds) || (is_cpu_sample && sample->tid == NO_TID))
        return;
    ThreadEvent event = record->event;
    perf_complete_thread_event(sample, &event);
    event.stack = stack;
    schedule_add(events->schedule, &event);
}

/* A clock that was given twice fires twice in one interrupt, a few microseconds apart. */
static bool follows_twin(const Batch *batch, size_t index)
{
    const ScriptRecord *records = batch->records;
    if (index == 0 || records[index - 1].tid != records[index].tid)
        return false;
    const BatchStack *stack = &batch->stacks[index];
    const double nanoseconds = (stack->seconds - stack[-1].seconds) * 1e9;
    return nanoseconds > 0 && nanoseconds < stack->weight / 4 && records[index - 1].is_sample &&
           stack[-1].metric == stack->metric;
}

static void commit_sample(PerfEvents *events, const Batch *batch, size_t index, PerfEvent *event,
                          NodeId node)
{
    const BatchStack *stack = &batch->stacks[index];
    const ScriptRecord *record = (const ScriptRecord *)batch->records + index;
    const PerfSample sample = {event, stack->seconds, stack->weight, record->tid,
                               record->has_chain};
    if (perf_events_count(events, &sample)) {
        const bool has_thread = stack->thread != NO_SYMBOL;
        perf_events_weigh(
            events, event->number,
            (Sample){.stack = node,
                     .weight = isnan(stack->weight) ? 1 : stack->weight,
                     .has_time = !isnan(stack->seconds),
                     .seconds = stack->seconds,
                     .thread = has_thread ? batch_symbol(batch, stack->thread) : NO_SYMBOL});
    }
    event->twins += event->is_clock && follows_twin(batch, index);
    tell_schedule(events, &sample, record, node);
    if (event->is_system_call) {
        system_calls_add(events->calls, &(CallEvent){span_of(event->name), record->call,
                                                     record->tid, stack->seconds});
    }
}

void script_commit(void *events, const Batch *batch, const NodeId *stacks)
{
    g_autofree PerfEvent **named = g_new0(PerfEvent *, batch->metrics->count);
    for (size_t i = 0; i < batch->stack_count; i++) {
        const BatchStack *stack = &batch->stacks[i];
        const ScriptRecord *record = (const ScriptRecord *)batch->records + i;
        if (!record->is_sample) {
            commit_side_record(events, record, stack->seconds, stacks[i]);
            continue;
        }
        PerfEvent **event = &named[stack->metric];
        if (!*event)
            *event = perf_events_find(events, symbol_name(&batch->metrics->items[stack->metric]));
        commit_sample(events, batch, i, *event, stacks[i]);
    }
}
