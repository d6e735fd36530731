#include "parsers/scheduler/history.h"

enum {
    /* A switch is no instant. A sample or a wake-up may come just after a thread's switch out, or
     * just before its switch in, and then says nothing of when it ran. */
    MAX_SWITCH_NANOSECONDS = 100000,
    /* The clocks of two CPUs differ by far less. */
    MAX_DISORDER_NANOSECONDS = 10000000,
};

typedef enum { ID_OF_RECORDER, ID_OF_KERNEL } IdKind;

/* Threads. */

static ThreadIndex find_thread(const History *history, uint32_t id, IdKind kind)
{
    const uint32_t number = pair_index_find(history->ids, id, kind);
    return number == NO_PAIR ? NO_THREAD
                             : g_array_index(history->thread_of_id, ThreadIndex, number);
}

static void give_id(History *history, ThreadIndex index, uint32_t id, IdKind kind)
{
    const uint32_t number = pair_index_add(history->ids, id, kind, history->thread_of_id);
    g_array_index(history->thread_of_id, ThreadIndex, number) = index;
}

static ThreadIndex add_thread(History *history, uint32_t tid)
{
    const ThreadIndex index = history->threads->len;
    const ThreadHistory thread = {
        .waits = g_array_new(false, false, sizeof(ThreadWait)),
        .samples = g_array_new(false, false, sizeof(CpuSample)),
        .start = history->end,
        .end = history->end,
        .last_run = history->end,
        .last_stack = NO_NODE,
        .tid = tid,
        .kernel_id = NO_TID,
        .parent = NO_THREAD,
        .process = index,
        .last_woken = NO_THREAD,
    };
    g_array_append_val(history->threads, thread);
    give_id(history, index, tid, ID_OF_RECORDER);
    return index;
}

/* 0 is every CPU's idle task, and whatever is outside the recorder's container. */
static bool is_thread_id(uint32_t tid)
{
    return tid != 0 && tid != NO_TID;
}

static ThreadIndex find_traced_thread(const History *history, uint32_t kernel_id)
{
    return find_thread(history, kernel_id,
                       history->has_two_kinds_of_id ? ID_OF_KERNEL : ID_OF_RECORDER);
}

/* A thread's own switch has both of its ids, and comes before anything can wake it. */
static void learn_kernel_id(History *history, ThreadIndex index, uint32_t kernel_id)
{
    ThreadHistory *thread = history_thread(history, index);
    history->traced_switches++;
    if (thread->kernel_id == kernel_id)
        return;
    history->mixed_switches += thread->kernel_id != NO_TID;
    history->has_two_kinds_of_id |= kernel_id != thread->tid;
    thread->kernel_id = kernel_id;
    give_id(history, index, kernel_id, ID_OF_KERNEL);
}

/* Waits. */

static ThreadWait *last_wait(const ThreadHistory *thread)
{
    return thread_wait(thread, thread->waits->len - 1);
}

static void begin_wait(ThreadHistory *thread, int64_t time, NodeId stack, SwitchReason reason)
{
    const ThreadWait wait = {.out = time,
                             .woken = reason == REASON_RUNNABLE ? time : NO_TIME,
                             .in = time,
                             .stack = stack,
                             .waker = NO_THREAD,
                             .reason = reason & 3U,
                             .end = END_OPEN};
    thread->phase = reason == REASON_DEAD ? PHASE_DEAD : PHASE_WAITING;
    thread->has_exited |= reason == REASON_DEAD;
    if (reason != REASON_DEAD)
        g_array_append_val(thread->waits, wait);
}

static void end_wait(ThreadHistory *thread, int64_t time, WaitEnd end)
{
    ThreadWait *wait = last_wait(thread);
    wait->in = MAX(time, wait->woken == NO_TIME ? wait->out : wait->woken);
    wait->end = end & 3U;
    thread->phase = PHASE_RUNNING;
    thread->expects_echo = false;
}

static void switch_in(ThreadHistory *thread, int64_t time)
{
    if (thread->phase == PHASE_WAITING)
        end_wait(thread, time, END_STATED);
    else if (thread->waits->len > 0 && time - last_wait(thread)->in < MAX_SWITCH_NANOSECONDS)
        last_wait(thread)->end = END_STATED;
    thread->end = thread->last_run = time;
}

/* The thread did something at `time`, for which it had run since about `since`. */
static void see_running(const History *history, ThreadHistory *thread, int64_t since, int64_t time)
{
    if (thread->phase == PHASE_WAITING) {
        const ThreadWait *wait = last_wait(thread);
        if ((thread->expects_echo && history->has_switch_records) ||
            (wait->stack != NO_NODE && time - wait->out < MAX_SWITCH_NANOSECONDS))
            return;
        end_wait(thread, since, END_INFERRED);
    }
    if (thread->phase == PHASE_RUNNING)
        thread->end = thread->last_run = time;
}

static void switch_out(History *history, ThreadHistory *thread, const ThreadEvent *event)
{
    const bool is_traced = event->kind == THREAD_TRACED_SWITCH;
    const bool is_echo = !is_traced && thread->expects_echo;
    thread->expects_echo = false;
    if (!is_echo)
        see_running(history, thread, history->end, history->end);
    if (thread->phase == PHASE_RUNNING)
        begin_wait(thread, history->end, event->stack, event->reason);
    thread->expects_echo = is_traced && thread->phase == PHASE_WAITING;
}

static void switch_to_next(History *history, uint32_t kernel_id)
{
    ThreadIndex next = find_traced_thread(history, kernel_id);
    const bool is_new = next == NO_THREAD || history_thread(history, next)->phase == PHASE_DEAD;
    if (is_new && (history->has_two_kinds_of_id || !is_thread_id(kernel_id)))
        return;
    /* A thread that woke its joiner may be preempted by it, and run on after its exit's record. */
    if (!is_new && history_thread(history, next)->has_exited && history->is_command_only)
        return;
    next = is_new ? add_thread(history, kernel_id) : next;

    switch_in(history_thread(history, next), history->end);
}

/* Wake-ups. */

/* An interrupt runs in whichever thread it finds, and that has no part in it. But a loopback socket
 * wakes its reader from a soft interrupt of the writer, so there, and where nothing says what ran,
 * only a sleep or a wait for a disk is put down to a timer or a device. */
static bool is_woken_by_thread(History *history, const ThreadWait *wait, const ThreadEvent *event)
{
    if (event->kind != THREAD_TRACED_WAKING || event->context == CONTEXT_HARD_INTERRUPT)
        return false;
    if (event->context == CONTEXT_THREAD)
        return true;
    if (stack_shows(history->signs, event->stack, SIGN_INTERRUPT) ||
        stack_shows(history->signs, wait->stack, SIGN_TIMER))
        return false;
    return wait->reason != REASON_UNINTERRUPTIBLE ||
           stack_shows(history->signs, wait->stack, SIGN_KERNEL_LOCK);
}

/* `waker` is NO_THREAD for the idle task. */
static void wake(History *history, ThreadIndex waker, const ThreadEvent *event)
{
    const ThreadIndex index = find_traced_thread(history, event->other);
    if (index == NO_THREAD || history_thread(history, index)->phase != PHASE_WAITING)
        return;
    ThreadWait *wait = last_wait(history_thread(history, index));
    if (wait->woken != NO_TIME)
        return;
    wait->woken = history->end;
    if (waker != NO_THREAD && waker != index && is_woken_by_thread(history, wait, event)) {
        wait->waker = waker & NO_THREAD;
        history_thread(history, waker)->last_woken = index;
    }
}

/* Births. */

static void fork_thread(History *history, ThreadIndex parent, const ThreadEvent *event)
{
    const ThreadIndex known = find_thread(history, event->other, ID_OF_RECORDER);
    const bool is_echo = known != NO_THREAD && history_thread(history, known)->parent == parent &&
                         history_thread(history, known)->last_stack == NO_NODE;
    const bool is_traced = event->kind == THREAD_TRACED_FORK;
    if (is_echo || !is_thread_id(event->other) || event->other == event->tid ||
        (is_traced && (history->has_task_records || history->has_two_kinds_of_id)))
        return;
    history->has_task_records |= !is_traced;
    const ThreadIndex index = add_thread(history, event->other);
    ThreadHistory *child = history_thread(history, index);
    child->parent = parent;
    child->is_of_command = history_thread(history, parent)->is_of_command;
    if (!is_traced && event->shares_process)
        child->process = history_thread(history, parent)->process;
    begin_wait(child, history->end, NO_NODE, REASON_RUNNABLE);
}

/* The kernel turns a command's events on some 50 µs before it records the exec. On a busy
 * machine, about one run in sixty is sampled, interrupted or preempted in between. A recording of
 * the whole machine differs in that other threads come first, and one of a running process in that
 * it has slept or run for long. */
static bool is_start_of_recording(const History *history)
{
    enum { MAX_EVENTS_UP_TO_EXEC = 16 };
    const ThreadHistory *first = history_thread(history, 0);
    if (history->event_count > MAX_EVENTS_UP_TO_EXEC || history->has_other_threads)
        return false;
    for (guint i = 0; i < first->waits->len; i++) {
        if (thread_wait(first, i)->reason != REASON_RUNNABLE)
            return false;
    }
    return true;
}

/* A recorder forks before it starts to record, so its command executes without having been born. */
static void execute(History *history, ThreadIndex index)
{
    ThreadHistory *thread = history_thread(history, index);
    if (history->command != NO_THREAD || thread->parent != NO_THREAD)
        return;
    history->command = index;
    history->command_start = history->end;
    history->is_command_only = is_start_of_recording(history);
    thread->is_of_command = true;
}

/* Events. */

static ThreadIndex thread_of_event(History *history, const ThreadEvent *event)
{
    if (event->tid == NO_TID && event->kind == THREAD_TRACED_SWITCH)
        return find_traced_thread(history, event->kernel_id);
    if (!is_thread_id(event->tid))
        return NO_THREAD;
    const ThreadIndex index = find_thread(history, event->tid, ID_OF_RECORDER);
    const bool is_new = index == NO_THREAD || (event->kind == THREAD_SWITCHED_IN &&
                                               history_thread(history, index)->phase == PHASE_DEAD);
    return is_new ? add_thread(history, event->tid) : index;
}

static void follow_thread(History *history, ThreadIndex index, const ThreadEvent *event)
{
    ThreadHistory *thread = history_thread(history, index);
    const int64_t time = history->end;
    const bool is_wake = event->kind == THREAD_TRACED_WAKING || event->kind == THREAD_TRACED_WAKEUP;
    thread->is_recorded |= !is_wake;
    thread->last_woken = NO_THREAD;
    if (event->tid != NO_TID)
        thread->last_stack = event->stack;

    if (event->kind == THREAD_SWITCHED_IN)
        switch_in(thread, time);
    else if (event->kind == THREAD_SWITCHED_OUT || event->kind == THREAD_TRACED_SWITCH)
        switch_out(history, thread, event);
    else if (event->kind == THREAD_SAMPLED && !history->has_switch_records)
        see_running(history, thread, time - event->clock_period / 2, time);
    else
        see_running(history, thread, time, time);

    if (event->kind == THREAD_SAMPLED && thread->phase == PHASE_RUNNING)
        g_array_append_vals(thread->samples, &(CpuSample){time, event->stack}, 1);
    else if (event->kind == THREAD_TRACED_SWITCH)
        learn_kernel_id(history, index, event->kernel_id);
    else if (event->kind == THREAD_FORKED || event->kind == THREAD_TRACED_FORK)
        fork_thread(history, index, event);
    else if (event->kind == THREAD_EXECUTED)
        execute(history, index);
    else if (event->kind == THREAD_EXITED)
        thread->has_exited = true;
}

void history_add(History *history, const ThreadEvent *event)
{
    if (history->event_count++ == 0)
        history->start = history->end = event->time;
    history->is_out_of_order |= event->time < history->end - MAX_DISORDER_NANOSECONDS;
    history->end = MAX(history->end, event->time);
    history->has_switch_records |=
        event->kind == THREAD_SWITCHED_IN || event->kind == THREAD_SWITCHED_OUT;

    const ThreadIndex index = thread_of_event(history, event);
    history->has_other_threads |= index != 0;
    if (index != NO_THREAD)
        follow_thread(history, index, event);
    /* A wake-up by a thread that has lost its id is better told from that thread's exit. */
    if (event->kind == THREAD_TRACED_SWITCH)
        switch_to_next(history, event->other);
    else if ((event->kind == THREAD_TRACED_WAKING || event->kind == THREAD_TRACED_WAKEUP) &&
             event->tid != NO_TID)
        wake(history, index, event);
}

void history_add_stack(History *history, uint32_t tid, NodeId stack)
{
    const ThreadIndex index = find_thread(history, tid, ID_OF_RECORDER);
    if (index == NO_THREAD)
        return;
    const ThreadHistory *thread = history_thread(history, index);
    if (thread->last_woken != NO_THREAD) {
        ThreadWait *wait = last_wait(history_thread(history, thread->last_woken));
        if (wait->waker == index && stack_shows(history->signs, stack, SIGN_INTERRUPT))
            wait->waker = NO_THREAD;
    } else if (thread->phase == PHASE_WAITING && thread->expects_echo) {
        last_wait(thread)->stack = stack;
    }
}

/* The end. */

static void finish_thread(History *history, ThreadHistory *thread)
{
    thread->is_recorded &= thread->last_stack != NO_NODE;
    if (thread->phase == PHASE_WAITING && thread->has_exited) {
        g_array_set_size(thread->waits, thread->waits->len - 1);
    } else if (thread->phase == PHASE_WAITING) {
        end_wait(thread, history->end, END_OPEN);
        thread->phase = PHASE_WAITING;
        thread->end = history->end;
    }
    for (guint i = 0; i < thread->waits->len; i++) {
        const ThreadWait *wait = thread_wait(thread, i);
        thread->waited += wait->in - wait->out;
        history->wait_ends[wait->end] += thread->is_recorded && wait->stack != NO_NODE;
    }
}

/* `perf script` prints execs and exits only when asked. A command still shows by its shape: it is
 * running when the recording begins, all others descend from it, and it is the last to run. */
static bool looks_like_command(const History *history)
{
    const ThreadHistory *first = history_thread(history, 0);
    if (first->start != history->start || first->end != history->end ||
        first->phase != PHASE_RUNNING || !first->is_recorded)
        return false;
    for (ThreadIndex index = 1; index < history->threads->len; index++) {
        const ThreadHistory *thread = history_thread(history, index);
        if (thread->is_recorded && thread->parent == NO_THREAD)
            return false;
    }
    return true;
}

void history_finish(History *history, bool may_lack_task_records)
{
    for (ThreadIndex index = 0; index < history->threads->len; index++)
        finish_thread(history, history_thread(history, index));
    if (may_lack_task_records && history->command == NO_THREAD && history->threads->len > 0 &&
        looks_like_command(history)) {
        history->command = 0;
        history->command_start = history->start;
        history->is_command_only = true;
    }
    /* Even a thread whose fork was lost. */
    for (ThreadIndex index = 0; history->is_command_only && index < history->threads->len; index++)
        history_thread(history, index)->is_of_command = true;
}

static void clear_thread(gpointer thread)
{
    g_array_unref(((ThreadHistory *)thread)->waits);
    g_array_unref(((ThreadHistory *)thread)->samples);
}

History *history_new(const CallTree *tree, const Symbols *symbols)
{
    History *history = g_new(History, 1);
    *history = (History){
        .threads = g_array_new(false, false, sizeof(ThreadHistory)),
        .signs = stack_signs_new(tree, symbols),
        .command = NO_THREAD,
        .ids = pair_index_new(),
        .thread_of_id = g_array_new(false, false, sizeof(ThreadIndex)),
    };
    g_array_set_clear_func(history->threads, clear_thread);
    return history;
}

void history_free(History *history)
{
    g_array_unref(history->threads);
    stack_signs_free(history->signs);
    pair_index_free(history->ids);
    g_array_unref(history->thread_of_id);
    g_free(history);
}
