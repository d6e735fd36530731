#include "parsers/scheduler/time_weights.h"

#include "parsers/scheduler/critical_path.h"

/* A sample stands for the running since the one before, whatever its period says: the clock also
 * counts time that the host stole. But it stands for at most so many intervals. Where the path
 * takes a thread in many short pieces, one gap in 3,000 is longer by chance. */
enum { MAX_INTERVALS_PER_SAMPLE = 8 };

/* Weighing goes back in time, so each of these only moves towards its thread's start. */
typedef struct {
    bool is_started;
    guint waits_left;
    guint samples_left;
    NodeId sampled;  /* the stack that gets the running; NO_NODE if the thread has no sample */
    int64_t credit;  /* how much more of it that stack may take */
    NodeId command;  /* a stack of just its last name */
    SymbolId symbol; /* for Sample.thread */
} ThreadCursor;

typedef struct {
    const TimeSource *source;
    TimeMetric metric;
    Profile *profile;
    double *stack_weights;
    int64_t origin;
    int64_t from; /* --time */
    int64_t to;

    ThreadCursor *cursors;
    NodeId *copies;   /* for each of the source's stacks, its node in the profile; ROOT at first */
    guint *namesakes; /* for each stack that is a command, how many threads it names */
    GArray *path;
    PairIndex *sites; /* the place of each node in Profile.waits */
    TimeTally tally;
} Weigher;

/* Stacks. */

static NodeId copy_stack(Weigher *weigher, NodeId stack)
{
    if (weigher->copies[stack] != ROOT)
        return weigher->copies[stack];
    const CallTree *stacks = weigher->source->stacks;
    tree_path(stacks, stack, weigher->path);
    NodeId copy = ROOT;
    for (guint i = 0; i < weigher->path->len; i++) {
        const NodeId node = g_array_index(weigher->path, NodeId, i);
        if (weigher->copies[node] == ROOT)
            weigher->copies[node] =
                tree_child(weigher->profile->tree, copy, stacks->nodes[node].symbol);
        copy = weigher->copies[node];
    }
    return copy;
}

static NodeId add_frame(const Weigher *weigher, NodeId caller, const char *name, FrameKind kind)
{
    Profile *profile = weigher->profile;
    return tree_child(profile->tree, caller, symbols_intern(profile->symbols, span_of(name), kind));
}

/* The innermost function of the program, else of user space, else the command. */
static SymbolId place_of(const Profile *profile, NodeId node)
{
    SymbolId user_function = NO_SYMBOL;
    for (; profile_node(profile, node)->parent != ROOT;
         node = profile_node(profile, node)->parent) {
        const FrameKind kind = profile_frame(profile, node)->kind;
        if (kind == KIND_PROGRAM || kind == KIND_JIT)
            return profile_node(profile, node)->symbol;
        if (user_function == NO_SYMBOL && kind_is_function(kind) && kind != KIND_KERNEL)
            user_function = profile_node(profile, node)->symbol;
    }
    return user_function != NO_SYMBOL ? user_function : profile_node(profile, node)->symbol;
}

static NodeId command_of(const CallTree *stacks, NodeId stack)
{
    while (stacks->nodes[stack].parent != ROOT)
        stack = stacks->nodes[stack].parent;
    return stack;
}

/* A thread needs its id beside its name only where another has that name too. */
static guint *count_namesakes(const TimeSource *source)
{
    guint *counts = g_new0(guint, source->stacks->count);
    for (ThreadIndex index = 0; index < source->history->threads->len; index++) {
        const ThreadHistory *thread = history_thread(source->history, index);
        if (thread->is_recorded)
            counts[command_of(source->stacks, thread->last_stack)]++;
    }
    return counts;
}

static ThreadCursor *cursor_of(Weigher *weigher, ThreadIndex index)
{
    const TimeSource *source = weigher->source;
    const ThreadHistory *thread = history_thread(source->history, index);
    ThreadCursor *cursor = &weigher->cursors[index];
    if (cursor->is_started)
        return cursor;
    const NodeId command = command_of(source->stacks, thread->last_stack);
    const SymbolId name = source->stacks->nodes[command].symbol;
    *cursor = (ThreadCursor){
        .is_started = true,
        .waits_left = thread->waits->len,
        .samples_left = thread->samples->len,
        .sampled = NO_NODE,
        .command = command,
        .symbol =
            weigher->namesakes[command] == 1
                ? name
                : reader_thread(source->reader, symbol_name(profile_symbol(weigher->profile, name)),
                                (int32_t)thread->tid),
    };
    return cursor;
}

/* Pieces of time. */

typedef struct {
    int64_t from;
    int64_t to;
} Stretch;

static Stretch overlap(Stretch a, Stretch b)
{
    return (Stretch){MAX(a.from, b.from), MIN(a.to, b.to)};
}

/* Gives the stack, with a last frame of `kind` unless that is KIND_UNSTATED, the part of `stretch`
 * that is inside --time. Returns its weight, and sets `node` if there is any. */
static double add_piece(Weigher *weigher, const ThreadCursor *cursor, NodeId stack, FrameKind kind,
                        Stretch stretch, NodeId *node)
{
    static const char *const names[KIND_COUNT] = {
        [KIND_PLACEHOLDER] = NAME_NOT_LISTED,
        [KIND_ASLEEP] = NAME_ASLEEP,
        [KIND_ON_DISK] = NAME_ON_DISK,
        [KIND_RUNNABLE] = NAME_RUNNABLE,
    };
    stretch = overlap(stretch, (Stretch){weigher->from, weigher->to});
    if (stretch.to <= stretch.from)
        return 0;
    const double weight = (double)(stretch.to - stretch.from);
    if (weigher->stack_weights)
        weigher->stack_weights[stack] += weight;
    if (kind_is_wait(kind))
        stack = stack_before_scheduler(weigher->source->history->signs, stack);
    *node = copy_stack(weigher, stack);
    if (kind != KIND_UNSTATED)
        *node = add_frame(weigher, *node, names[kind], kind);
    profile_add_sample(weigher->profile,
                       &(Sample){.stack = *node,
                                 .thread = cursor->symbol,
                                 .weight = weight,
                                 .has_time = true,
                                 .seconds = (double)MAX(stretch.from - weigher->origin, 0) / 1e9,
                                 .duration = weight / 1e9});
    weigher->tally.total += weight;
    return weight;
}

/* Running. */

static void take_sample(const Weigher *weigher, ThreadCursor *cursor, NodeId stack)
{
    const int64_t interval = weigher->source->sample_interval;
    const int64_t most = MAX_INTERVALS_PER_SAMPLE * interval;
    cursor->sampled = stack;
    /* The gaps between samples that skip the kernel are the kernel's time, and not theirs. */
    cursor->credit =
        weigher->source->samples_skip_kernel ? MIN(cursor->credit + interval, most) : most;
}

static void add_running(Weigher *weigher, ThreadCursor *cursor, Stretch stretch)
{
    NodeId node = ROOT;
    const int64_t taken = MIN(stretch.to - stretch.from, cursor->credit);
    const Stretch rest = {stretch.from, stretch.to - taken};
    cursor->credit -= taken;
    add_piece(weigher, cursor, cursor->sampled, KIND_UNSTATED, (Stretch){rest.to, stretch.to},
              &node);
    if (weigher->source->sample_interval == 0) {
        add_piece(weigher, cursor, cursor->command, KIND_UNSTATED, rest, &node);
        return;
    }
    const double weight =
        add_piece(weigher, cursor, cursor->command, KIND_PLACEHOLDER, rest, &node);
    /* A thread that is too short to be sampled leaves nothing in doubt. */
    const int64_t chance = MAX_INTERVALS_PER_SAMPLE * weigher->source->sample_interval;
    if (cursor->sampled != NO_NODE || weigher->source->samples_skip_kernel ||
        rest.to - rest.from > chance)
        weigher->tally.unsampled += weight;
}

/* Only the samples inside the stretches that are weighed share their time. Others would give a
 * short step on the path the stacks of the long work that its thread did beside it. */
static void weigh_running(Weigher *weigher, ThreadIndex index, Stretch stretch)
{
    const GArray *all = history_thread(weigher->source->history, index)->samples;
    const CpuSample *samples = (const CpuSample *)(const void *)all->data;
    ThreadCursor *cursor = cursor_of(weigher, index);
    if (stretch.to < stretch.from || weigher->metric == TIME_OFF_CPU)
        return;
    while (cursor->samples_left > 0 && samples[cursor->samples_left - 1].time > stretch.to)
        cursor->samples_left--;
    /* What follows the last sample goes to that. */
    if (cursor->sampled == NO_NODE && all->len > 0)
        take_sample(weigher, cursor, samples[MAX(cursor->samples_left, 1) - 1].stack);
    while (cursor->samples_left > 0 && samples[cursor->samples_left - 1].time >= stretch.from) {
        const CpuSample *sample = &samples[--cursor->samples_left];
        add_running(weigher, cursor, (Stretch){sample->time, stretch.to});
        take_sample(weigher, cursor, sample->stack);
        stretch.to = sample->time;
        weigher->profile->samples += sample->time >= weigher->from && sample->time < weigher->to;
    }
    add_running(weigher, cursor, stretch);
}

/* Waiting. */

static void add_to_site(Weigher *weigher, NodeId node, double weight)
{
    if (weigher->metric != TIME_OFF_CPU || weight == 0)
        return;
    GArray *sites = weigher->profile->waits;
    const uint32_t number = pair_index_add(weigher->sites, node, 0, NULL);
    if (number == sites->len)
        g_array_append_vals(sites, &(WaitSite){.node = node}, 1);
    WaitSite *site = &g_array_index(sites, WaitSite, number);
    site->count++;
    site->total += weight / 1000;
    site->longest = fmax(site->longest, weight / 1000);
}

/* A parent is uninterruptible until the child of its vfork() wakes it. */
static FrameKind kind_of_sleep(const History *history, ThreadIndex index, const ThreadWait *wait)
{
    const bool is_on_disk =
        wait->reason == REASON_UNINTERRUPTIBLE &&
        !stack_shows(history->signs, wait->stack, SIGN_KERNEL_LOCK) &&
        (wait->waker == NO_THREAD || history_thread(history, wait->waker)->parent != index);
    return is_on_disk ? KIND_ON_DISK : KIND_ASLEEP;
}

static void count_wait(Weigher *weigher, const ThreadWait *wait)
{
    TimeTally *tally = &weigher->tally;
    tally->waits++;
    tally->waits_with_stacks +=
        wait->stack != NO_NODE && weigher->source->stacks->nodes[wait->stack].parent != ROOT;
    tally->estimated_waits += wait->end == END_INFERRED && weigher->source->estimates_ends;
    weigher->profile->samples++;
}

static void weigh_wait(Weigher *weigher, const PathLeg *leg, const ThreadWait *wait)
{
    const ThreadCursor *cursor = cursor_of(weigher, leg->thread);
    const bool is_released = leg->starts_woken && wait->out <= leg->from;
    const bool is_placed = wait->end != END_INFERRED || weigher->source->estimates_ends;
    const Stretch whole = overlap((Stretch){wait->out, wait->in}, (Stretch){leg->from, leg->to});
    const int64_t woken = is_released              ? leg->from
                          : wait->woken != NO_TIME ? wait->woken
                          : is_placed              ? wait->in
                                                   : wait->out;
    const NodeId stack = wait->stack != NO_NODE ? wait->stack : cursor->command;

    NodeId node = ROOT;
    const double after = add_piece(weigher, cursor, is_placed ? stack : cursor->command,
                                   is_placed ? KIND_RUNNABLE : KIND_PLACEHOLDER,
                                   overlap(whole, (Stretch){woken, wait->in}), &node);
    add_to_site(weigher, node, after);
    const double before = add_piece(weigher, cursor, stack,
                                    kind_of_sleep(weigher->source->history, leg->thread, wait),
                                    overlap(whole, (Stretch){wait->out, woken}), &node);
    add_to_site(weigher, node, before);
    if (before + after == 0)
        return;
    count_wait(weigher, wait);
    *(is_placed ? &weigher->tally.runnable : &weigher->tally.unended) += after;
    weigher->tally.unwoken += wait->woken == NO_TIME && wait->end != END_OPEN ? before : 0;
    if (weigher->profile->distributions && is_placed && !is_released && wait->end != END_OPEN) {
        profile_add_duration(weigher->profile, place_of(weigher->profile, node),
                             (double)(wait->in - wait->out));
    }
}

/* Threads. */

static void weigh_leg(Weigher *weigher, const PathLeg *leg)
{
    const ThreadHistory *thread = history_thread(weigher->source->history, leg->thread);
    ThreadCursor *cursor = cursor_of(weigher, leg->thread);
    int64_t time = leg->to;
    for (; cursor->waits_left > 0; cursor->waits_left--) {
        const ThreadWait *wait = thread_wait(thread, cursor->waits_left - 1);
        if (wait->out >= time && wait->in > time)
            continue;
        if (wait->in <= leg->from)
            break;
        weigh_running(weigher, leg->thread, (Stretch){wait->in, time});
        weigh_wait(weigher, leg, wait);
        time = MIN(time, wait->out);
        if (time < leg->from)
            return; /* A later leg may have the rest of this wait. */
    }
    weigh_running(weigher, leg->thread, (Stretch){leg->from, time});
}

static void weigh_path(Weigher *weigher)
{
    g_autoptr(PathWalk) walk = path_walk_new(weigher->source->history);
    for (PathLeg leg; path_walk_next(walk, &leg);)
        weigh_leg(weigher, &leg);
}

/* It stays even if it hardly ran, or of `sleep 1` nothing would be left. Keeping all threads in
 * that case would double the time of a script whose child fell from 1.1% to 0.9% of running. A
 * process that starts others, as a shell does, mostly waits for those, and is passed over. */
static ThreadIndex busiest_thread(const History *history)
{
    g_autofree bool *has_child = g_new0(bool, history->threads->len + 1);
    for (ThreadIndex index = 0; index < history->threads->len; index++) {
        const ThreadHistory *thread = history_thread(history, index);
        if (thread->is_recorded && thread->parent != NO_THREAD && thread->process == index)
            has_child[thread->parent] = true;
    }
    ThreadIndex busiest = NO_THREAD;
    int64_t most = 0;
    for (ThreadIndex index = 0; index < history->threads->len; index++) {
        const ThreadHistory *thread = history_thread(history, index);
        const int64_t running = thread->end - thread->start - thread->waited;
        if (thread->is_recorded && !has_child[index] && (busiest == NO_THREAD || running > most)) {
            busiest = index;
            most = running;
        }
    }
    return busiest;
}

static void weigh_threads(Weigher *weigher)
{
    const History *history = weigher->source->history;
    const ThreadIndex busiest = busiest_thread(history);
    for (ThreadIndex index = 0; index < history->threads->len; index++) {
        const ThreadHistory *thread = history_thread(history, index);
        if (thread->is_recorded && weigher->metric == TIME_WALL && index != busiest &&
            thread_hardly_ran(thread, IDLE_SHARE))
            weigher->tally.idle_threads++;
        else if (thread->is_recorded)
            weigh_leg(weigher, &(PathLeg){index, thread->start, thread->end, false});
    }
}

TimeTally weigh_time(const TimeSource *source, TimeMetric metric, Profile *profile,
                     double *stack_weights)
{
    const ReadOptions *options = source->reader->options;
    const int64_t origin = nanoseconds_of(source->reader->start_seconds);
    g_autofree ThreadCursor *cursors = g_new0(ThreadCursor, source->history->threads->len);
    g_autofree NodeId *copies = g_new0(NodeId, source->stacks->count);
    g_autofree guint *namesakes = count_namesakes(source);
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    g_autoptr(PairIndex) sites = pair_index_new();
    Weigher weigher = {
        .source = source,
        .metric = metric,
        .profile = profile,
        .stack_weights = stack_weights,
        .origin = origin,
        .from = options->has_window ? origin + nanoseconds_of(options->from_seconds) : INT64_MIN,
        .to = options->has_window ? origin + nanoseconds_of(options->to_seconds) : INT64_MAX,
        .cursors = cursors,
        .copies = copies,
        .namesakes = namesakes,
        .path = path,
        .sites = sites,
    };
    if (options->keeps_times)
        profile->times = times_new();
    if (metric == TIME_ELAPSED)
        weigh_path(&weigher);
    else
        weigh_threads(&weigher);
    return weigher.tally;
}
