/* The function_graph tracer: each task's entries and exits, turned into stacks of self time.
 *
 * A trace begins inside calls, whose names come only with their exits, if at all. Each such call
 * gets a stand-in for its symbol in a draft of the tree, which is copied once the names are in. */
#include "model/limits.h"
#include "parsers/format.h"
#include "parsers/tracers/ftrace_graph_line.h"

#include <math.h>

#define FIRST_STAND_IN ((SymbolId)1 << 31)

typedef struct {
    NodeId node;
    double callees; /* their durations so far, in ns, so that differences are exact */
} OpenCall;

typedef struct {
    Reader *reader;
    CallTree *draft;
    GArray *late_names; /* SymbolId or NO_SYMBOL, for each stand-in */
    GHashTable *tasks;  /* from task_key() to a GArray of OpenCall, outermost first */
    uint32_t *pid_on_cpu;
    GArray *last_anonymous; /* the calls of the last task whose pid was not known */
    size_t unfinished;
    bool has_calls;
    bool has_durations;
    FtraceLosses losses;
} Graph;

/* Each CPU has an idle task with pid 0, and its first task has no pid until a switch tells it. */
static gpointer task_key(uint32_t cpu, uint32_t pid)
{
    const size_t key = pid == GRAPH_UNSTATED ? cpu
                       : pid == 0            ? cpu + FTRACE_MAX_CPUS
                                             : pid + 2 * FTRACE_MAX_CPUS;
    return GSIZE_TO_POINTER(key);
}

static GArray *calls_of(Graph *graph, uint32_t cpu, uint32_t pid)
{
    GArray *calls = g_hash_table_lookup(graph->tasks, task_key(cpu, pid));
    if (!calls) {
        calls = g_array_new(false, false, sizeof(OpenCall));
        g_hash_table_insert(graph->tasks, task_key(cpu, pid), calls);
    }
    return calls;
}

static OpenCall *innermost(const GArray *calls)
{
    return &g_array_index(calls, OpenCall, calls->len - 1);
}

static SymbolId innermost_symbol(const Graph *graph, const GArray *calls)
{
    return graph->draft->nodes[innermost(calls)->node].symbol;
}

static void enter(Graph *graph, GArray *calls, SymbolId symbol)
{
    const NodeId caller = calls->len > 0 ? innermost(calls)->node : ROOT;
    const OpenCall call = {tree_child(graph->draft, caller, symbol), 0};
    g_array_append_val(calls, call);
}

static void leave(Graph *graph, GArray *calls, double nanoseconds)
{
    const OpenCall call = *innermost(calls);
    g_array_set_size(calls, calls->len - 1);
    nanoseconds = MAX(nanoseconds, call.callees);
    tree_add(graph->draft, call.node, nanoseconds - call.callees);
    if (calls->len > 0)
        innermost(calls)->callees += nanoseconds;
}

/* Gives up on calls whose exits are missing, and stands in for those whose entries are. */
static void move_to_depth(Graph *graph, GArray *calls, uint32_t depth)
{
    while (calls->len > depth) {
        graph->unfinished += innermost_symbol(graph, calls) < FIRST_STAND_IN;
        leave(graph, calls, 0);
    }
    for (const SymbolId unnamed = NO_SYMBOL; calls->len < depth;) {
        enter(graph, calls, FIRST_STAND_IN + graph->late_names->len);
        g_array_append_val(graph->late_names, unnamed);
    }
}

static void hand_over(Graph *graph, GArray *from, GArray *to)
{
    move_to_depth(graph, to, 0);
    g_array_append_vals(to, from->data, from->len);
    g_array_set_size(from, 0);
}

static void switch_tasks(Graph *graph, const GraphLine *line)
{
    GArray *anonymous = calls_of(graph, line->cpu, GRAPH_UNSTATED);
    if (anonymous->len > 0)
        hand_over(graph, anonymous, calls_of(graph, line->cpu, line->previous_pid));
    graph->pid_on_cpu[line->cpu] = line->pid;
}

/* A trace of one task has no switches: it sleeps on one CPU and just goes on on another. */
static void follow_migration(Graph *graph, GArray *calls, uint32_t depth, SymbolId returning)
{
    GArray *last = graph->last_anonymous;
    graph->last_anonymous = calls;
    if (!last || calls->len > 0 || depth == 0 || last->len != depth)
        return;
    const SymbolId sleeper = innermost_symbol(graph, last);
    if (sleeper < FIRST_STAND_IN &&
        (sleeper == returning ||
         strstr(profile_symbol(graph->reader->profile, sleeper)->name, "schedule")))
        hand_over(graph, last, calls);
}

/* The part of a call that lies inside --time. A leaf is stamped at its start, an exit at its end.
 */
static double nanoseconds_of(const Graph *graph, const GraphLine *line)
{
    const ReadOptions *options = graph->reader->options;
    double seconds = isnan(line->microseconds) ? 0 : line->microseconds / 1e6;
    if (options->has_window && !isnan(line->seconds)) {
        const double stamp = line->seconds - graph->reader->start_seconds;
        const double start = line->kind == GRAPH_LEAF ? stamp : stamp - seconds;
        seconds = MIN(start + seconds, options->to_seconds) - MAX(start, options->from_seconds);
    }
    return round(MAX(seconds, 0) * 1e9);
}

static void read_exit(Graph *graph, GArray *calls, SymbolId function, double nanoseconds)
{
    const SymbolId entered = innermost_symbol(graph, calls);
    if (entered >= FIRST_STAND_IN) {
        g_array_index(graph->late_names, SymbolId, entered - FIRST_STAND_IN) = function;
    } else if (function != NO_SYMBOL && function != entered) {
        /* The one's exit and the other's entry were lost. */
        move_to_depth(graph, calls, calls->len - 1);
        enter(graph, calls, function);
    }
    leave(graph, calls, nanoseconds);
}

static void read_call(Graph *graph, const GraphLine *line)
{
    const uint32_t pid = line->pid != GRAPH_UNSTATED ? line->pid : graph->pid_on_cpu[line->cpu];
    GArray *calls = calls_of(graph, line->cpu, pid);
    const bool is_exit = line->kind == GRAPH_EXIT;
    const uint32_t depth = line->depth == GRAPH_UNSTATED ? calls->len : line->depth + is_exit;
    if (is_exit && depth == 0) {
        profile_note(graph->reader->profile, NOTE_DAMAGE, graph->reader->line,
                     "The indentation is lost, so calls that have no entry are left out.");
        return;
    }
    if (depth > LIMIT_STACK_FRAMES) {
        reader_fail(graph->reader, LIMIT_STACK_MESSAGE);
        return;
    }
    const SymbolId function =
        line->function.length > 0 ? ftrace_function(graph->reader, line->function) : NO_SYMBOL;
    if (!isnan(line->seconds))
        reader_in_window(graph->reader, line->seconds); /* The first call sets the start. */
    if (pid == GRAPH_UNSTATED)
        follow_migration(graph, calls, depth, is_exit ? function : NO_SYMBOL);
    move_to_depth(graph, calls, depth);
    if (is_exit)
        read_exit(graph, calls, function, nanoseconds_of(graph, line));
    else
        enter(graph, calls, function);
    if (line->kind == GRAPH_LEAF)
        leave(graph, calls, nanoseconds_of(graph, line));
    graph->has_calls = true;
    graph->has_durations |= !isnan(line->microseconds);
}

/* Outer calls that never got a name become one NAME_TRUNCATED. An inner one with no time of its own
 * is a level that an interrupt skipped. */
static NodeId copy_call(const Graph *graph, const Node *call, NodeId caller)
{
    Reader *reader = graph->reader;
    CallTree *tree = reader->profile->tree;
    const SymbolId symbol =
        call->symbol < FIRST_STAND_IN
            ? call->symbol
            : g_array_index(graph->late_names, SymbolId, call->symbol - FIRST_STAND_IN);
    if (symbol != NO_SYMBOL)
        return tree_child(tree, caller, symbol);
    if (caller != ROOT &&
        (call->self == 0 || profile_frame(reader->profile, caller)->kind == KIND_PLACEHOLDER))
        return caller;
    const Span name = caller == ROOT ? SPAN(NAME_TRUNCATED) : SPAN(NAME_UNKNOWN);
    return tree_child(tree, caller, reader_frame(reader, name, KIND_UNSTATED, SPAN("")));
}

static void copy_draft(const Graph *graph)
{
    CallTree *tree = graph->reader->profile->tree;
    g_autofree NodeId *copies = g_new0(NodeId, graph->draft->count);
    for (NodeId id = 1; id < graph->draft->count; id++) {
        const Node *call = &graph->draft->nodes[id];
        copies[id] = copy_call(graph, call, copies[call->parent]);
        tree_add(tree, copies[id], call->self);
    }
    for (NodeId id = 1; id < tree->count; id++)
        tree->nodes[id].self /= 1000;
}

static void finish(Graph *graph)
{
    Reader *reader = graph->reader;
    if (graph->draft->exceeded)
        reader_fail(reader, "%s", graph->draft->exceeded);
    reader->line = 0;
    if (graph->has_calls && !graph->has_durations)
        reader_fail(reader, "has calls but no durations; trace with the option funcgraph-duration");
    if (reader_failed(reader))
        return;
    GHashTableIter tasks;
    g_hash_table_iter_init(&tasks, graph->tasks);
    for (gpointer calls; g_hash_table_iter_next(&tasks, NULL, &calls);)
        move_to_depth(graph, calls, 0);
    copy_draft(graph);
    profile_set_unit(reader->profile, UNIT_MICROSECONDS);
    ftrace_note_losses(&graph->losses, reader->profile);
    if (graph->unfinished > 0) {
        profile_note(reader->profile, NOTE_LIMIT, 0,
                     "%s %s no exit in the trace; only finished callees count.",
                     number_grouped((double)graph->unfinished).text,
                     graph->unfinished == 1 ? "call has" : "calls have");
    }
}

static void read_ftrace_graph(Reader *reader)
{
    g_autoptr(CallTree) draft = tree_new();
    g_autoptr(GArray) late_names = g_array_new(false, false, sizeof(SymbolId));
    g_autoptr(GHashTable) tasks =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autofree uint32_t *pid_on_cpu = g_new(uint32_t, FTRACE_MAX_CPUS);
    for (size_t cpu = 0; cpu < FTRACE_MAX_CPUS; cpu++)
        pid_on_cpu[cpu] = GRAPH_UNSTATED;
    Graph graph = {.reader = reader,
                   .draft = draft,
                   .late_names = late_names,
                   .tasks = tasks,
                   .pid_on_cpu = pid_on_cpu};
    for (Span text; !draft->exceeded && reader_next_line(reader, &text);) {
        const GraphLine line = graph_parse_line(text);
        if (line.kind >= GRAPH_ENTRY)
            read_call(&graph, &line);
        else if (line.kind == GRAPH_SWITCH)
            switch_tasks(&graph, &line);
        else if (line.kind == GRAPH_BROKEN)
            reader_skip_line(reader);
        else
            ftrace_read_losses(&graph.losses, text);
    }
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
