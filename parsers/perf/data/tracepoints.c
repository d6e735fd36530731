#include "parsers/perf/data/tracepoints.h"

/* Layouts. */

/* `field:pid_t next_pid;	offset:56;	size:4;	signed:1;` */
static TraceField find_field(Span format, const char *name)
{
    g_autofree char *label = g_strdup_printf(" %s;\toffset:", name);
    TraceField field = {0};
    const bool is_found = take_through(&format, label) && take_id(&format, &field.offset) &&
                          take_prefix(&format, ";\tsize:") && take_id(&format, &field.size);
    return is_found ? field : (TraceField){0};
}

/* The tracing data hold each tracepoint's `format` file as it is. */
static Span find_format(Span tracing_data, const char *name)
{
    enum { MAX_FORMAT_BYTES = 4096 };
    const char *colon = strchr(name, ':');
    g_autofree char *heading = g_strdup_printf("name: %s\nID: ", colon ? colon + 1 : name);
    if (!take_through(&tracing_data, heading))
        return SPAN("");
    const Span format = span_head(tracing_data, MAX_FORMAT_BYTES);
    const char *end = span_find(format, "\nprint fmt: ");
    return end ? span_between(format.data, end) : format;
}

TraceLayout trace_layout_find(const Recording *recording, const char *name)
{
    static const char *const subjects[] = {"next_pid", "child_pid", "pid", "id"};
    const Span format = find_format(recording->tracing_data, name);
    TraceLayout layout = {.flags = find_field(format, "common_flags"),
                          .previous = find_field(format, "prev_pid"),
                          .state = find_field(format, "prev_state"),
                          .arguments = find_field(format, "args[6]")};
    for (size_t i = 0; i < G_N_ELEMENTS(subjects) && layout.subject.size == 0; i++)
        layout.subject = find_field(format, subjects[i]);
    return layout;
}

/* Fields. */

/* `absent` if the field is not there. */
static uint32_t trace_field_read(TraceField field, Span raw, uint32_t absent)
{
    Cursor cursor = cursor_on(span_after(raw, field.offset));
    if (field.size > cursor.rest.length)
        return absent;
    if (field.size == sizeof(uint8_t))
        return (uint8_t)cursor.rest.data[0];
    if (field.size == sizeof(uint32_t))
        return take_u32(&cursor);
    return field.size == sizeof(uint64_t) ? (uint32_t)take_u64(&cursor) : absent;
}

RawCall trace_call_read(const TraceLayout *layout, Span raw)
{
    RawCall call = {trace_field_read(layout->subject, raw, NO_CALL_NUMBER), WORDS_UNKNOWN};
    Cursor cursor =
        cursor_on(span_head(span_after(raw, layout->arguments.offset), layout->arguments.size));
    while (cursor.rest.length >= sizeof(uint64_t))
        raw_call_see_argument(&call, take_u64(&cursor));
    return call;
}

/* These bits have meant the same in every kernel. Higher ones mark a preemption, or before Linux
 * 4.14 an idle kernel thread. */
static SwitchReason reason_of_state(uint32_t state)
{
    enum { UNINTERRUPTIBLE = 0x2, DEAD = 0x70, ANY_WAIT = 0xff, NO_LOAD = 0x400 };
    if (!(state & ANY_WAIT))
        return REASON_RUNNABLE;
    if (state & DEAD)
        return REASON_DEAD;
    return (state & UNINTERRUPTIBLE) && !(state & NO_LOAD) ? REASON_UNINTERRUPTIBLE : REASON_ASLEEP;
}

static WakeContext context_of_flags(uint32_t flags)
{
    enum { HARD_INTERRUPT = 0x08, SOFT_INTERRUPT = 0x10, NON_MASKABLE = 0x40 };
    if (flags & (HARD_INTERRUPT | NON_MASKABLE))
        return CONTEXT_HARD_INTERRUPT;
    return flags & SOFT_INTERRUPT ? CONTEXT_SOFT_INTERRUPT : CONTEXT_THREAD;
}

bool trace_fields_read(const TraceLayout *layout, Span raw, ThreadEvent *event)
{
    if (event->kind < THREAD_TRACED_SWITCH)
        return true;
    event->other = trace_field_read(layout->subject, raw, NO_TID);
    if (event->kind == THREAD_TRACED_SWITCH) {
        event->kernel_id = trace_field_read(layout->previous, raw, NO_TID);
        event->reason = reason_of_state(trace_field_read(layout->state, raw, 1));
    } else {
        event->context = context_of_flags(trace_field_read(layout->flags, raw, 0));
    }
    return event->other != NO_TID;
}

/* Records. */

static void read_switch(const Record *record, Cursor *cursor, ThreadEvent *event, uint32_t *pid)
{
    enum { WAS_PREEMPTED = 1 << 14 };
    if (record->type == PERF_RECORD_SWITCH_CPU_WIDE)
        take_u64(cursor); /* the other thread, which has a record of its own */
    *pid = take_u32(cursor);
    event->tid = take_u32(cursor);
    event->kind =
        record->misc & PERF_RECORD_MISC_SWITCH_OUT ? THREAD_SWITCHED_OUT : THREAD_SWITCHED_IN;
    event->reason = record->misc & WAS_PREEMPTED ? REASON_RUNNABLE : REASON_ASLEEP;
}

static void read_task(const Record *record, Cursor *cursor, ThreadEvent *event, uint32_t *pid)
{
    const bool is_fork = record->type == PERF_RECORD_FORK;
    const uint32_t own_pid = take_u32(cursor);
    const uint32_t parent_pid = take_u32(cursor);
    event->other = take_u32(cursor);
    event->kind = is_fork ? THREAD_FORKED : THREAD_EXITED;
    event->tid = is_fork ? take_u32(cursor) : event->other;
    event->shares_process = own_pid == parent_pid;
    *pid = is_fork ? parent_pid : own_pid;
}

bool thread_record_read(const Record *record, ThreadEvent *event, uint32_t *pid)
{
    /* Those with no time describe what was running before the recording. */
    if (record->time == 0 || !(record->event->attributes.sample_type & PERF_SAMPLE_TID))
        return false;
    Cursor cursor = cursor_on(record->body);
    *event = (ThreadEvent){.time = (int64_t)MIN(record->time, (uint64_t)LATEST_NANOSECOND)};
    if (record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE) {
        read_switch(record, &cursor, event, pid);
    } else if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT) {
        read_task(record, &cursor, event, pid);
    } else if (record->type == PERF_RECORD_COMM && (record->misc & PERF_RECORD_MISC_COMM_EXEC)) {
        *pid = take_u32(&cursor);
        event->tid = take_u32(&cursor);
        event->kind = THREAD_EXECUTED;
    }
    return event->kind != THREAD_NO_EVENT && !cursor.has_failed;
}
