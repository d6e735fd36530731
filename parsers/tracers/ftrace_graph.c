/* The function_graph tracer: each task's entries and exits, turned into stacks of self time.
 *
 * A trace begins inside calls, whose names come only with their exits, if at all. Each such call
 * gets a stand-in for its symbol, which is replaced once the trace has ended. Until then weights
 * are whole nanoseconds, so that their differences are exact. */
#include "model/limits.h"
#include "parsers/format.h"
#include "parsers/tracers/ftrace_graph_line.h"

#include <math.h>

#define FIRST_STAND_IN ((SymbolId)1 << 31)

/* Stamps are whole microseconds. */
enum { MAX_STAMP_ERROR_NANOSECONDS = 1000 };

typedef struct {
    double start;
    double end;
} Interval;

typedef struct {
    NodeId node;
    double callees;       /* their durations so far */
    double start;         /* by the trace's clock; NAN if not known */
    guint first_interval; /* of its callees, in Task.intervals */
} OpenCall;

typedef struct {
    GArray *calls;     /* OpenCall, outermost first */
    GArray *intervals; /* Interval: when the finished callees of those ran, if times are used */
    uint32_t pid;
    SymbolId thread;
    uint32_t min_depth; /* to which it has returned; every call deeper than that had its entry */
    bool is_switched_out;
} Task;

typedef struct {
    uint32_t pid; /* of its task; GRAPH_UNSTATED until a switch tells it */
    bool has_calls;
} Cpu;

typedef struct {
    Reader *reader;
    GArray *late_names; /* SymbolId or NO_SYMBOL, for each stand-in */
    GHashTable *tasks;  /* from task_key() to Task */
    Cpu *cpus;
    Task *last_anonymous; /* the last task whose pid was not known */
    size_t unfinished;
    bool has_durations;
    FtraceLosses losses;
} Graph;

static void task_free(Task *task)
{
    g_array_unref(task->calls);
    g_array_unref(task->intervals);
    g_free(task);
}

/* Each CPU has an idle task with pid 0, and its first task has no pid until a switch tells it. */
static gpointer task_key(uint32_t cpu, uint32_t pid)
{
    const size_t key = pid == GRAPH_UNSTATED ? cpu
                       : pid == 0            ? cpu + FTRACE_MAX_CPUS
                                             : pid + 2 * FTRACE_MAX_CPUS;
    return GSIZE_TO_POINTER(key);
}

static SymbolId thread_symbol(Reader *reader, uint32_t cpu, uint32_t pid, Span command)
{
    if (pid == GRAPH_UNSTATED)
        return reader_thread(reader, SPAN("first task on CPU"), cpu);
    if (pid == 0)
        return reader_thread(reader, SPAN("idle CPU"), cpu);
    return reader_thread(reader, command.length > 0 ? command : SPAN("task"), pid);
}

static Task *find_task(Graph *graph, uint32_t cpu, uint32_t pid, Span command)
{
    Task *task = g_hash_table_lookup(graph->tasks, task_key(cpu, pid));
    if (!task) {
        task = g_new(Task, 1);
        *task = (Task){.calls = g_array_new(false, false, sizeof(OpenCall)),
                       .intervals = g_array_new(false, false, sizeof(Interval)),
                       .pid = pid,
                       .min_depth = UINT32_MAX,
                       .thread = thread_symbol(graph->reader, cpu, pid, command)};
        g_hash_table_insert(graph->tasks, task_key(cpu, pid), task);
    }
    return task;
}

static OpenCall *innermost(const Task *task)
{
    return &g_array_index(task->calls, OpenCall, task->calls->len - 1);
}

static SymbolId innermost_symbol(const Graph *graph, const Task *task)
{
    return profile_node(graph->reader->profile, innermost(task)->node)->symbol;
}

static void enter(Graph *graph, Task *task, SymbolId symbol, double seconds)
{
    const NodeId caller = task->calls->len > 0 ? innermost(task)->node : ROOT;
    const OpenCall call = {tree_child(graph->reader->profile->tree, caller, symbol), 0, seconds,
                           task->intervals->len};
    g_array_append_val(task->calls, call);
}

/* The time of `whole` before the callee at `index`, or after the last one. */
static Interval gap_before(const Task *task, const OpenCall *call, Interval whole, guint index)
{
    const GArray *callees = task->intervals;
    const double start = index > call->first_interval
                             ? g_array_index(callees, Interval, index - 1).end
                             : whole.start;
    const double end =
        index < callees->len ? g_array_index(callees, Interval, index).start : whole.end;
    return (Interval){start, MAX(end, start)};
}

static void add_gap(Reader *reader, const Task *task, NodeId node, Interval gap, double weight)
{
    /* A call that began before the trace has time that no window and no timeline holds. */
    if (gap.start < reader->start_seconds) {
        const double early =
            round(weight * fmin((reader->start_seconds - gap.start) / (gap.end - gap.start), 1));
        if (!reader->options->has_window)
            reader_add_sample(reader, (Sample){.stack = node, .weight = early});
        if (!reader->options->has_window && early > MAX_STAMP_ERROR_NANOSECONDS) {
            input_note(reader->input, NOTE_LIMIT, 0,
                       "Calls that began before the trace count in full, but only their rest is "
                       "on the time axis.");
        }
        weight -= early;
        gap.start = reader->start_seconds;
    }
    if (weight > 0) {
        reader_add_sample(reader, (Sample){.stack = node,
                                           .weight = weight,
                                           .has_time = true,
                                           .seconds = gap.start,
                                           .duration = MAX(gap.end - gap.start, 0),
                                           .thread = task->thread});
    }
}

/* Stamps are coarser than durations, so they only share out the self time among the gaps. */
static void add_gaps(Reader *reader, Task *task, const OpenCall *call, Interval whole, double self)
{
    const guint last = task->intervals->len;
    double all_gaps = 0;
    for (guint i = call->first_interval; i <= last; i++) {
        const Interval gap = gap_before(task, call, whole, i);
        all_gaps += gap.end - gap.start;
    }
    double left = self;
    for (guint i = call->first_interval; i <= last; i++) {
        const Interval gap = gap_before(task, call, whole, i);
        const double share = all_gaps > 0 ? (gap.end - gap.start) / all_gaps : 0;
        const double weight = i == last ? left : fmin(round(self * share), left);
        add_gap(reader, task, call->node, gap, weight);
        left -= weight;
    }
    g_array_set_size(task->intervals, call->first_interval);
    if (task->calls->len > 0)
        g_array_append_val(task->intervals, whole);
}

/* `end` is NAN if the trace has no times, or no exit for the call. */
static void leave(Graph *graph, Task *task, double nanoseconds, double end)
{
    Reader *reader = graph->reader;
    const OpenCall call = *innermost(task);
    g_array_set_size(task->calls, task->calls->len - 1);
    task->min_depth = MIN(task->min_depth, task->calls->len);
    nanoseconds = MAX(nanoseconds, call.callees);
    const double self = nanoseconds - call.callees;
    if (task->calls->len > 0)
        innermost(task)->callees += nanoseconds;
    if (!isnan(end) && (reader->options->keeps_times || reader->options->has_window)) {
        const Interval whole = {isnan(call.start) ? end - nanoseconds / 1e9 : call.start, end};
        add_gaps(reader, task, &call, whole, self);
    } else {
        reader_add_sample(reader, (Sample){.stack = call.node, .weight = self});
    }
}

/* Gives up on calls whose exits are missing, and stands in for those whose entries are. */
static void move_to_depth(Graph *graph, Task *task, uint32_t depth)
{
    while (task->calls->len > depth) {
        graph->unfinished += innermost_symbol(graph, task) < FIRST_STAND_IN;
        leave(graph, task, 0, NAN);
    }
    for (const SymbolId unnamed = NO_SYMBOL; task->calls->len < depth;) {
        enter(graph, task, FIRST_STAND_IN + graph->late_names->len, NAN);
        g_array_append_val(graph->late_names, unnamed);
    }
}

static void move_open_calls(Graph *graph, Task *from, Task *to)
{
    move_to_depth(graph, to, 0);
    const Task emptied = *to;
    to->calls = from->calls;
    to->intervals = from->intervals;
    from->calls = emptied.calls;
    from->intervals = emptied.intervals;
}

static void switch_tasks(Graph *graph, const GraphLine *line)
{
    Task *anonymous = g_hash_table_lookup(graph->tasks, task_key(line->cpu, GRAPH_UNSTATED));
    Task *previous = find_task(graph, line->cpu, line->previous_pid, line->previous_command);
    if (anonymous && anonymous->calls->len > 0)
        move_open_calls(graph, anonymous, previous);
    previous->is_switched_out = true;
    find_task(graph, line->cpu, line->pid, line->command)->is_switched_out = false;
    graph->cpus[line->cpu].pid = line->pid;
}

/* Whether a line at `depth`, which may be the exit of `returning`, can be the task's next. */
static bool can_resume(const Graph *graph, const Task *task, uint32_t depth, SymbolId returning)
{
    if (depth == 0 || task->calls->len != depth)
        return false;
    const SymbolId sleeper = innermost_symbol(graph, task);
    return sleeper < FIRST_STAND_IN &&
           (sleeper == returning ||
            strstr(profile_symbol(graph->reader->profile, sleeper)->name, "schedule"));
}

/* No switch is printed before a CPU's first line, which may be of a task that slept on another.
 * Returns the pid of the only one that fits, else GRAPH_UNSTATED. */
static uint32_t find_resumed_task(const Graph *graph, uint32_t depth, SymbolId returning)
{
    Task *resumed = NULL;
    GHashTableIter tasks;
    g_hash_table_iter_init(&tasks, graph->tasks);
    for (gpointer value; g_hash_table_iter_next(&tasks, NULL, &value);) {
        Task *task = value;
        if (!task->is_switched_out || task->pid == 0 || !can_resume(graph, task, depth, returning))
            continue;
        if (resumed)
            return GRAPH_UNSTATED;
        resumed = task;
    }
    if (resumed)
        resumed->is_switched_out = false;
    return resumed ? resumed->pid : GRAPH_UNSTATED;
}

static Task *task_of_line(Graph *graph, const GraphLine *line, SymbolId returning)
{
    Cpu *cpu = &graph->cpus[line->cpu];
    const uint32_t depth =
        line->depth == GRAPH_UNSTATED ? 0 : line->depth + (line->kind == GRAPH_EXIT);
    if (!cpu->has_calls && cpu->pid == GRAPH_UNSTATED && line->pid == GRAPH_UNSTATED)
        cpu->pid = find_resumed_task(graph, depth, returning);
    cpu->has_calls = true;
    Task *task = find_task(graph, line->cpu, line->pid != GRAPH_UNSTATED ? line->pid : cpu->pid,
                           line->command);
    if (task->pid != GRAPH_UNSTATED)
        return task;
    /* A trace of one task has no switches: it sleeps on one CPU and just goes on on another. */
    Task *last = graph->last_anonymous;
    graph->last_anonymous = task;
    if (last && task->calls->len == 0 && can_resume(graph, last, depth, returning))
        move_open_calls(graph, last, task);
    return task;
}

static void name_exit(Graph *graph, Task *task, SymbolId function)
{
    const SymbolId entered = innermost_symbol(graph, task);
    if (entered >= FIRST_STAND_IN) {
        g_array_index(graph->late_names, SymbolId, entered - FIRST_STAND_IN) = function;
    } else if (function != NO_SYMBOL && function != entered) {
        /* The one's exit and the other's entry were lost. */
        move_to_depth(graph, task, task->calls->len - 1);
        enter(graph, task, function, NAN);
    }
}

/* Neither the start of the trace nor lost events explain an exit at `depth`. */
static bool lacks_entry(const Graph *graph, const Task *task, uint32_t depth)
{
    return depth > task->calls->len && depth > task->min_depth && graph->losses.count == 0 &&
           !graph->losses.has_uncounted;
}

/* A call is inside --time if its start is. */
static void keep_duration(Graph *graph, const GraphLine *line, SymbolId function)
{
    Reader *reader = graph->reader;
    if (!reader->options->keeps_durations || isnan(line->microseconds) ||
        function >= FIRST_STAND_IN)
        return;
    const double start = line->seconds - (line->kind == GRAPH_EXIT ? line->microseconds / 1e6 : 0);
    if (!isnan(start) && !reader_in_window(reader, start))
        return;
    if (!reader->profile->distributions)
        reader->profile->distributions = distributions_new(UNIT_MICROSECONDS, false);
    profile_add_duration(reader->profile, function, line->microseconds);
}

/* An entry and a leaf are stamped at their start, an exit at its end. */
static void read_call(Graph *graph, const GraphLine *line)
{
    Reader *reader = graph->reader;
    const bool is_exit = line->kind == GRAPH_EXIT;
    const Frame frame = ftrace_function(line->function);
    const SymbolId function =
        line->function.length > 0 ? reader_source_frame(reader, &frame) : NO_SYMBOL;
    Task *task = task_of_line(graph, line, is_exit ? function : NO_SYMBOL);
    const uint32_t depth = line->depth == GRAPH_UNSTATED ? task->calls->len : line->depth + is_exit;
    if (is_exit && depth == 0) {
        input_note(reader->input, NOTE_DAMAGE, reader->line,
                   "The indentation is lost, so calls that have no entry are left out.");
        return;
    }
    if (depth > LIMIT_STACK_FRAMES) {
        reader_fail(reader, LIMIT_STACK_MESSAGE);
        return;
    }
    if (is_exit && function == NO_SYMBOL && lacks_entry(graph, task, depth)) {
        input_note(reader->input, NOTE_DAMAGE, reader->line,
                   "A call ends that never began; lines are missing or repeated.");
    }
    if (!isnan(line->seconds))
        reader_in_window(reader, line->seconds); /* The first call sets the start. */
    move_to_depth(graph, task, depth);
    if (is_exit)
        name_exit(graph, task, function);
    else
        enter(graph, task, function, line->seconds);
    const double nanoseconds = isnan(line->microseconds) ? 0 : round(line->microseconds * 1000);
    if (line->kind != GRAPH_ENTRY) {
        keep_duration(graph, line,
                      function != NO_SYMBOL ? function : innermost_symbol(graph, task));
        leave(graph, task, nanoseconds, line->seconds + (is_exit ? 0 : nanoseconds / 1e9));
    }
    graph->has_durations |= !isnan(line->microseconds);
}

/* Outer calls that never got a name become one NAME_TRUNCATED. An inner one with no time of its own
 * is a level that an interrupt skipped. */
static NodeId copy_call(const Graph *graph, const Node *call, CallTree *tree, NodeId caller)
{
    Reader *reader = graph->reader;
    const SymbolId symbol =
        call->symbol < FIRST_STAND_IN
            ? call->symbol
            : g_array_index(graph->late_names, SymbolId, call->symbol - FIRST_STAND_IN);
    if (symbol != NO_SYMBOL)
        return tree_child(tree, caller, symbol);
    if (caller != ROOT &&
        (call->self == 0 ||
         profile_symbol(reader->profile, tree->nodes[caller].symbol)->kind == KIND_PLACEHOLDER))
        return caller;
    const Span name = caller == ROOT ? SPAN(NAME_TRUNCATED) : SPAN(NAME_UNKNOWN);
    return tree_child(tree, caller, reader_name(reader, name));
}

/* Replaces the stand-ins, and turns nanoseconds into microseconds. */
static void replace_stand_ins(const Graph *graph)
{
    Profile *profile = graph->reader->profile;
    const CallTree *draft = profile->tree;
    Transformed named = {tree_new(), g_new0(NodeId, draft->count)};
    for (NodeId id = 1; id < draft->count; id++) {
        const Node *call = &draft->nodes[id];
        named.moved_to[id] = copy_call(graph, call, named.tree, named.moved_to[call->parent]);
        tree_add(named.tree, named.moved_to[id], round(call->self));
    }
    for (NodeId id = 1; id < named.tree->count; id++)
        named.tree->nodes[id].self /= 1000;
    profile_adopt(profile, named);
    if (profile->times)
        times_scale(profile->times, 1e-3);
    metric_set_unit(&profile->metric, UNIT_MICROSECONDS);
}

static void finish(Graph *graph)
{
    Reader *reader = graph->reader;
    reader->line = 0;
    if (reader->profile->tree->count > 1 && !graph->has_durations)
        reader_fail(reader, "has calls but no durations; trace with the option funcgraph-duration");
    if (reader_failed(reader))
        return;
    GHashTableIter tasks;
    g_hash_table_iter_init(&tasks, graph->tasks);
    for (gpointer task; g_hash_table_iter_next(&tasks, NULL, &task);)
        move_to_depth(graph, task, 0);
    replace_stand_ins(graph);
    ftrace_note_losses(&graph->losses, reader->profile);
    if (graph->unfinished > 0) {
        input_note(reader->input, NOTE_LIMIT, 0,
                   "%s %s no exit in the trace; only finished callees count.",
                   number_grouped((double)graph->unfinished).text,
                   graph->unfinished == 1 ? "call has" : "calls have");
    }
}

static void read_line(Graph *graph, Span text)
{
    Reader *reader = graph->reader;
    const GraphLine line = graph_parse_line(text);
    if (line.kind >= GRAPH_SWITCH)
        reader_use_line(reader);
    if (line.kind >= GRAPH_ENTRY)
        read_call(graph, &line);
    else if (line.kind == GRAPH_SWITCH)
        switch_tasks(graph, &line);
    else if (line.kind == GRAPH_BROKEN)
        reader_skip_line(reader);
    else if (ftrace_read_header(&graph->losses, text) || line.kind == GRAPH_MARK)
        reader_ignore_line(reader);
}

static void read_ftrace_graph(Reader *reader)
{
    g_autoptr(GArray) late_names = g_array_new(false, false, sizeof(SymbolId));
    g_autoptr(GHashTable) tasks =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)task_free);
    g_autofree Cpu *cpus = g_new(Cpu, FTRACE_MAX_CPUS);
    for (size_t cpu = 0; cpu < FTRACE_MAX_CPUS; cpu++)
        cpus[cpu] = (Cpu){.pid = GRAPH_UNSTATED};
    Graph graph = {.reader = reader, .late_names = late_names, .tasks = tasks, .cpus = cpus};
    for (Span text; reader_next_line(reader, &text);)
        read_line(&graph, text);
    finish(&graph);
}

static Sniff sniff_ftrace_graph(Span head)
{
    for (Span text; take_line(&head, &text);) {
        if (span_is(span_trim_start(text), "# tracer: function_graph"))
            return SNIFF_CERTAIN;
        if (!span_contains(text, " us "))
            continue;
        const GraphLine line = graph_parse_line(text);
        if (line.kind >= GRAPH_LEAF && !isnan(line.microseconds))
            return SNIFF_STRONG;
    }
    return SNIFF_NO;
}

const Format ftrace_graph_format = {
    .name = "ftrace-graph",
    .summary = "the function_graph tracer, also through trace-cmd or `perf ftrace`",
    .sniff = sniff_ftrace_graph,
    .read = read_ftrace_graph,
};
