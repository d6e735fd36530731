#include "parsers/scheduler/thread_event.h"

ThreadEventKind tracepoint_kind(Span name)
{
    take_prefix(&name, "sched:");
    if (!take_prefix(&name, "sched_"))
        return THREAD_NO_EVENT;
    if (span_is(name, "switch"))
        return THREAD_TRACED_SWITCH;
    if (span_is(name, "waking"))
        return THREAD_TRACED_WAKING;
    if (span_is(name, "wakeup"))
        return THREAD_TRACED_WAKEUP;
    if (span_is(name, "wakeup_new") || span_is(name, "process_fork"))
        return THREAD_TRACED_FORK;
    if (span_is(name, "process_exec"))
        return THREAD_EXECUTED;
    return span_is(name, "process_exit") ? THREAD_EXITED : THREAD_NO_EVENT;
}

/* Takes all up to the id in `comm:12 [120]`, as trace-cmd prints a thread, and its priority. The
 * command may be `kworker/0:1` or `rt [0]`. */
static bool take_short_thread(Span *text, uint32_t *id)
{
    for (Span rest = *text; take_through(&rest, ":");) {
        if (take_id(&rest, id) && take_prefix(&rest, " [") && take_through(&rest, "]")) {
            *text = rest;
            return true;
        }
    }
    return false;
}

static bool take_thread(Span *text, const char *label, uint32_t *id)
{
    return take_through(text, label) ? take_id(text, id) : take_short_thread(text, id);
}

/* Older kernels print an idle kernel thread as `D|N`, and a dead one as `x`. */
static SwitchReason reason_of(Span state)
{
    if (state.data[0] == 'R')
        return REASON_RUNNABLE;
    if (state.data[0] == 'X' || state.data[0] == 'Z' || state.data[0] == 'x')
        return REASON_DEAD;
    return state.data[0] == 'D' && !span_contains(state, "N") ? REASON_UNINTERRUPTIBLE
                                                              : REASON_ASLEEP;
}

static bool parse_switch(Span fields, ThreadEvent *event)
{
    Span state = {0};
    if (!take_thread(&fields, "prev_pid=", &event->kernel_id))
        return false;
    take_through(&fields, "prev_state=");
    if (!take_word(&fields, &state) || !take_prefix(&fields, " ==> "))
        return false;
    event->reason = reason_of(state);
    return take_thread(&fields, "next_pid=", &event->other);
}

bool thread_event_parse_fields(Span fields, ThreadEvent *event)
{
    if (event->kind < THREAD_TRACED_SWITCH)
        return true;
    if (event->kind == THREAD_TRACED_SWITCH)
        return parse_switch(fields, event);
    if (event->kind == THREAD_TRACED_FORK && take_through(&fields, "child_pid="))
        return take_id(&fields, &event->other);
    return take_thread(&fields, " pid=", &event->other);
}
