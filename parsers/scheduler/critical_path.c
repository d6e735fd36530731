#include "parsers/scheduler/critical_path.h"

#include "model/compare.h"

/* A thread that looks at a flag every 20 ms runs for 0.1% of its life, and for 3% if it looks every
 * millisecond while its stacks are recorded. */
static const double MAX_POLLING_SHARE = 0.05;
enum { MIN_POLLS = 3 };

/* From a thread's exit to the switch in of one that waited for it, the kernel frees its memory and
 * finds a CPU. That takes 50 µs for a small process on an idle machine, and 20 ms for a compiler.
 * The longer the wait, the less likely it is that an exit fell into its last part by chance. */
enum { MIN_EXIT_DELAY_NANOSECONDS = 2000000, EXIT_DELAYS_IN_WAIT = 20 };

/* When a process exits, its other threads are killed, and end as soon as they get a CPU. */
enum { MAX_KILL_NANOSECONDS = 100000000 };

typedef struct {
    int64_t time;
    int64_t last_run;
    ThreadIndex thread;
} ThreadEnd;

/* A thread at a moment. */
typedef struct {
    ThreadIndex thread;
    int64_t time;
} PathPlace;

struct PathWalk {
    const History *history;
    GArray *ends;             /* ThreadEnd, by time */
    guint *waits_left;        /* for each thread, how many of its waits the walk has yet to pass */
    bool *polls;              /* for each thread */
    int64_t longest_cpu_wait; /* which tells how busy the machine was */
    PathPlace place;
    PathPlace way_back; /* while it follows a thread that polls; else NO_THREAD */
    bool has_ended;
};

static bool is_followed(const History *history, ThreadIndex index)
{
    return index != NO_THREAD && history_thread(history, index)->is_of_command &&
           history_thread(history, index)->is_recorded;
}

/* Exits. A thread's events are closed before its exit wakes anyone, so that wake-up is missing. */

static guint count_ends_until(const GArray *ends, int64_t time)
{
    guint low = 0;
    for (guint high = ends->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(ends, ThreadEnd, middle).time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Where a process ended whose last thread has this end. An idle thread that was killed just after
 * the first did not hold it up. */
static PathPlace end_of_process(const History *history, const ThreadEnd *end)
{
    const ThreadIndex process = history_thread(history, end->thread)->process;
    const ThreadHistory *first = history_thread(history, process);
    const bool was_killed = is_followed(history, process) && first->has_exited &&
                            first->end <= end->time &&
                            end->time - first->end < MAX_KILL_NANOSECONDS;
    return was_killed ? (PathPlace){process, first->end} : (PathPlace){end->thread, end->time};
}

/* Whether the stack of the wait says that it was for such a thread to end. */
static bool is_awaited(const History *history, const ThreadHistory *waiter, const ThreadWait *wait,
                       const ThreadHistory *ended)
{
    const ThreadIndex parent = history_thread(history, ended->process)->parent;
    const bool is_sibling = ended->process == waiter->process;
    const bool is_child = !is_sibling && parent != NO_THREAD &&
                          history_thread(history, parent)->process == waiter->process;
    return (is_child && stack_shows(history->signs, wait->stack, SIGN_CHILD_WAIT)) ||
           ((is_sibling || (is_child && !history->has_task_records)) &&
            stack_shows(history->signs, wait->stack, SIGN_JOIN));
}

/* The last exit during the wait of a thread that it was for; else one just before its end. */
static PathPlace find_exit(const PathWalk *walk, const ThreadWait *wait)
{
    const History *history = walk->history;
    const ThreadHistory *waiter = history_thread(history, walk->place.thread);
    const int64_t delay = MIN_EXIT_DELAY_NANOSECONDS + walk->longest_cpu_wait +
                          (wait->in - wait->out) / EXIT_DELAYS_IN_WAIT;
    const bool may_end_by_exit =
        wait->reason == REASON_ASLEEP && !stack_shows(history->signs, wait->stack, SIGN_TIMER);
    const bool names_its_cause =
        stack_shows(history->signs, wait->stack, SIGN_CHILD_WAIT | SIGN_JOIN);
    for (guint i = count_ends_until(walk->ends, MIN(wait->in, walk->place.time)); i-- > 0;) {
        const ThreadEnd *end = &g_array_index(walk->ends, ThreadEnd, i);
        const bool is_just_before = may_end_by_exit && wait->in - end->time <= delay;
        if (end->time <= wait->out || (!names_its_cause && !is_just_before))
            break;
        const ThreadHistory *ended = history_thread(history, end->thread);
        /* A thread whose fork was lost is nobody's child. */
        const bool fits = names_its_cause && ended->parent != NO_THREAD
                              ? is_awaited(history, waiter, wait, ended)
                              : is_just_before;
        if (!fits || ended == waiter)
            continue;
        const PathPlace process = end_of_process(history, end);
        const bool is_outside = ended->process != waiter->process && process.time > wait->out;
        return is_outside ? process : (PathPlace){end->thread, end->time};
    }
    return (PathPlace){NO_THREAD, 0};
}

/* The walk. */

/* The thread that ended the wait, and when; NO_THREAD where the wait is the waiter's own. */
static PathPlace find_release(const PathWalk *walk, const ThreadWait *wait)
{
    if (wait->woken == NO_TIME)
        return find_exit(walk, wait);
    const bool counts = is_followed(walk->history, wait->waker) && wait->woken <= walk->place.time;
    return (PathPlace){counts ? wait->waker : NO_THREAD, wait->woken};
}

/* A thread that polls a flag on a timer, and is joined last, would take the whole path: nothing
 * ever wakes it that leads elsewhere. So it is followed only while it was waited for. */
static void plan_way_back(PathWalk *walk, ThreadIndex next, const ThreadWait *wait)
{
    if (!walk->polls[next])
        walk->way_back.thread = NO_THREAD;
    else if (walk->way_back.thread == NO_THREAD)
        walk->way_back = (PathPlace){walk->place.thread, wait->out};
}

/* Where the walk leaves its thread if no wait leads elsewhere; NO_THREAD at the start of the run.
 */
static PathPlace find_way_out(const PathWalk *walk)
{
    const History *history = walk->history;
    const ThreadHistory *thread = history_thread(history, walk->place.thread);
    if (walk->way_back.thread != NO_THREAD && walk->way_back.time >= thread->start)
        return walk->way_back;
    if (walk->place.thread == history->command || thread->start < history->command_start)
        return (PathPlace){NO_THREAD, history->command_start};
    const bool has_parent = is_followed(history, thread->parent);
    return (PathPlace){has_parent ? thread->parent : history->command, thread->start};
}

bool path_walk_next(PathWalk *walk, PathLeg *leg)
{
    if (walk->has_ended)
        return false;
    const ThreadIndex index = walk->place.thread;
    const ThreadHistory *thread = history_thread(walk->history, index);
    PathPlace next = find_way_out(walk);
    bool is_released = false;
    while (!is_released && walk->waits_left[index] > 0) {
        const ThreadWait *wait = thread_wait(thread, walk->waits_left[index] - 1);
        if (wait->in <= next.time)
            break;
        walk->waits_left[index]--;
        if (wait->out >= walk->place.time)
            continue;
        const PathPlace release = find_release(walk, wait);
        is_released = release.thread != NO_THREAD && release.time > next.time;
        if (is_released) {
            plan_way_back(walk, release.thread, wait);
            next = release;
        }
    }
    if (!is_released)
        walk->way_back.thread = NO_THREAD;
    next.time = MIN(next.time, walk->place.time);
    *leg = (PathLeg){index, next.time, walk->place.time, is_released};
    walk->place = next;
    walk->has_ended = next.thread == NO_THREAD;
    return true;
}

/* Its start. */

static void survey_thread(PathWalk *walk, ThreadIndex index)
{
    const ThreadHistory *thread = history_thread(walk->history, index);
    size_t sleeps = 0;
    size_t polls = 0;
    for (guint i = 0; i < thread->waits->len; i++) {
        const ThreadWait *wait = thread_wait(thread, i);
        sleeps += wait->reason != REASON_RUNNABLE;
        polls += wait->reason == REASON_ASLEEP && wait->waker == NO_THREAD &&
                 !stack_shows(walk->history->signs, wait->stack, SIGN_CHILD_WAIT | SIGN_JOIN);
        if (wait->woken != NO_TIME && wait->end == END_STATED)
            walk->longest_cpu_wait = MAX(walk->longest_cpu_wait, wait->in - wait->woken);
    }
    walk->waits_left[index] = thread->waits->len;
    walk->polls[index] =
        polls >= MIN_POLLS && 2 * polls > sleeps && thread_hardly_ran(thread, MAX_POLLING_SHARE);
    /* Where the recording was stopped early, the threads that were left count as ending with it. */
    g_array_append_vals(walk->ends, &(ThreadEnd){thread->end, thread->last_run, index}, 1);
}

static int compare_ends(const void *first, const void *second)
{
    const ThreadEnd *a = first;
    const ThreadEnd *b = second;
    if (a->time != b->time)
        return COMPARE(a->time, b->time);
    return a->last_run != b->last_run ? COMPARE(a->last_run, b->last_run)
                                      : COMPARE(a->thread, b->thread);
}

PathWalk *path_walk_new(const History *history)
{
    const guint count = history->threads->len;
    PathWalk *walk = g_new(PathWalk, 1);
    *walk = (PathWalk){
        .history = history,
        .ends = g_array_new(false, false, sizeof(ThreadEnd)),
        .waits_left = g_new0(guint, count),
        .polls = g_new0(bool, count),
        .place = {history->command, history->command_start},
        .way_back = {NO_THREAD, 0},
    };
    for (ThreadIndex index = 0; index < count; index++) {
        if (is_followed(history, index))
            survey_thread(walk, index);
    }
    g_array_sort(walk->ends, compare_ends);
    for (guint i = 0; i < walk->ends->len; i++) {
        const ThreadEnd *end = &g_array_index(walk->ends, ThreadEnd, i);
        if (history_thread(history, end->thread)->process == history->command)
            walk->place = end_of_process(history, end);
    }
    walk->place.time = MAX(walk->place.time, history->command_start);
    return walk;
}

void path_walk_free(PathWalk *walk)
{
    g_array_unref(walk->ends);
    g_free(walk->waits_left);
    g_free(walk->polls);
    g_free(walk);
}
