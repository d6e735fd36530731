/* Trace events, from the kernel's `trace` file or `trace-cmd report`: counts of each event on each
 * CPU or, where the trace has stacks, `command;callers;event`.
 *
 * Threads turn blocks of lines into TraceItems, which are put together here in the order of the
 * file. */
#include "model/limits.h"
#include "model/pair_index.h"
#include "parsers/format.h"
#include "parsers/scheduler/schedule.h"
#include "parsers/scheduler/system_calls.h"
#include "parsers/tracers/ftrace_items.h"

#include <math.h>

#define METRIC_ALL_CPUS "count"

/* The stacks of an event follow it as records of their own, and other CPUs may come between. */
typedef struct {
    bool is_chosen;

    /* Its last event. */
    SymbolId event; /* NO_SYMBOL for a stack that has none */
    GArray *frames; /* SymbolId: its stacks, leaf first; NULL until the CPU is seen */
    FtraceBodyKind last_part;
    Sample sample;
    bool is_open;
    bool is_wanted;
    bool is_call;    /* the event is the function tracer's */
    bool has_frames; /* of its last stack */
    uint32_t pid;
    SymbolId command;
    ThreadEventKind told; /* what the schedule was told of it */
} Cpu;

typedef struct {
    Reader *reader;
    Schedule *schedule;
    SystemCalls *calls;
    GArray *cpus;     /* Cpu, by number */
    PairIndex *cells; /* by CPU and event */
    GArray *counts;   /* double, for each of those */
    Cpu *last_cpu;    /* of the last record; or NULL */
    bool uses_times;  /* of samples */
    bool wants_all_cpus;
    bool has_records;
    bool has_bare_names;
    bool has_stacks;
} Trace;

typedef struct {
    char text[16];
} CpuName;

static CpuName cpu_name(uint32_t number)
{
    CpuName name;
    g_snprintf(name.text, sizeof name.text, "cpu%u", number);
    return name;
}

static Cpu *find_cpu(Trace *trace, uint32_t number)
{
    if (number >= trace->cpus->len)
        g_array_set_size(trace->cpus, number + 1);
    Cpu *cpu = &g_array_index(trace->cpus, Cpu, number);
    if (!cpu->frames) {
        cpu->is_chosen = reader_offer_metric(trace->reader, span_of(cpu_name(number).text));
        cpu->frames = g_array_new(false, false, sizeof(SymbolId));
    }
    return cpu;
}

static NodeId stack_of(const Trace *trace, const Cpu *cpu)
{
    CallTree *tree = trace->reader->profile->tree;
    NodeId node = tree_child(tree, ROOT, cpu->command);
    for (guint i = cpu->frames->len; i-- > 0;)
        node = tree_child(tree, node, g_array_index(cpu->frames, SymbolId, i));
    return cpu->event == NO_SYMBOL ? node : tree_child(tree, node, cpu->event);
}

static void close_event(Trace *trace, Cpu *cpu)
{
    if (cpu->is_open && cpu->is_wanted) {
        cpu->sample.stack = stack_of(trace, cpu);
        reader_add_sample(trace->reader, cpu->sample);
    }
    if (cpu->is_open && cpu->frames->len > 0)
        g_array_set_size(cpu->frames, 0);
    cpu->is_open = cpu->is_call = false;
}

static void open_event(Trace *trace, Cpu *cpu, const FtraceRecord *record, bool is_in_window)
{
    cpu->is_open = true;
    cpu->is_wanted = is_in_window && (trace->wants_all_cpus || cpu->is_chosen);
    cpu->pid = record->pid;
    cpu->event = NO_SYMBOL;
    cpu->told = THREAD_NO_EVENT;
    cpu->sample.weight = 1;
    cpu->sample.has_time = trace->uses_times && !isnan(record->seconds);
    cpu->sample.seconds = record->seconds;
    if (cpu->sample.has_time)
        cpu->sample.thread = reader_thread(trace->reader, record->command, record->pid);
}

static void add_frame(Trace *trace, SymbolId frame, Span text)
{
    Cpu *cpu = trace->last_cpu;
    /* Older kernels print the function tracer's trampoline as a bare address. */
    if (!cpu || (cpu->is_call && !cpu->has_frames && cpu->last_part == BODY_KERNEL_STACK &&
                 span_starts_with(text, "0x")))
        return;
    /* The stack of a call or a probe begins with the function that was traced. */
    if (cpu->has_frames || cpu->frames->len > 0 || cpu->event != frame)
        g_array_append_val(cpu->frames, frame);
    cpu->has_frames = trace->has_stacks = true;
    if (cpu->frames->len + 1 + (cpu->event != NO_SYMBOL) > LIMIT_STACK_FRAMES)
        reader_fail(trace->reader, LIMIT_STACK_MESSAGE);
}

/* The thread may run on another CPU before its own has a next event, so this cannot wait for that.
 */
static void end_stack(Trace *trace)
{
    const Cpu *cpu = trace->last_cpu;
    if (cpu && cpu->has_frames && cpu->told != THREAD_NO_EVENT)
        schedule_add_stack(trace->schedule, cpu->pid, cpu->told, stack_of(trace, cpu));
}

static void follow_tracepoint(Trace *trace, Cpu *cpu, const FtraceRecord *record)
{
    Profile *profile = trace->reader->profile;
    const Span name = symbol_name(profile_symbol(profile, cpu->event));
    const Span fields = span_after(record->rest, name.length + strlen(":"));
    if (trace->calls) {
        system_calls_add(trace->calls,
                         &(CallEvent){name, raw_call_parse(fields), record->pid, record->seconds});
    }
    const ThreadEventKind kind = name.data[0] == 's' ? tracepoint_kind(name) : THREAD_NO_EVENT;
    if (kind == THREAD_NO_EVENT || isnan(record->seconds) || trace->schedule->has_dropped_switches)
        return;
    ThreadEvent event = {nanoseconds_of(record->seconds), kind, record->pid,
                         tree_child(profile->tree, ROOT, cpu->command), .context = record->context};
    if (thread_event_parse_fields(fields, &event)) {
        schedule_add(trace->schedule, &event);
        cpu->told = kind;
    }
}

/* With func-no-repeats, one record stands for the further calls: `f <-g (repeats: 12, ...)`. */
static double call_count(Span text)
{
    double count = 1;
    if (take_through(&text, "(repeats:"))
        parse_number(span_leading_digits(span_trim_start(text)), &count);
    return count;
}

static void add_record(Trace *trace, const Batch *batch, const TraceItem *item)
{
    const FtraceRecord *record = &item->record;
    end_stack(trace);
    Cpu *cpu = trace->last_cpu = find_cpu(trace, record->cpu);
    const bool is_in_window =
        isnan(record->seconds) || reader_in_window(trace->reader, record->seconds);
    const bool is_stack = item->body >= BODY_KERNEL_STACK;
    /* A trigger can print a stack with no event. */
    const bool starts_again =
        item->body < cpu->last_part || (item->body == cpu->last_part && cpu->has_frames);
    if (!is_stack || !cpu->is_open || cpu->pid != record->pid || starts_again) {
        close_event(trace, cpu);
        open_event(trace, cpu, record, is_in_window);
        cpu->command = batch_symbol(batch, item->command);
    }
    cpu->has_frames = false;
    cpu->last_part = item->body;
    if (is_stack)
        return;
    cpu->event = batch_symbol(batch, item->name);
    cpu->is_call = item->body == BODY_FUNCTION || item->body == BODY_BARE_NAME;
    if (item->body == BODY_FUNCTION)
        cpu->sample.weight = call_count(record->rest);
    if (!cpu->is_call)
        follow_tracepoint(trace, cpu, record);
    if (is_in_window) {
        const uint32_t cell = pair_index_add(trace->cells, record->cpu, cpu->event, trace->counts);
        g_array_index(trace->counts, double, cell) += cpu->sample.weight;
    }
}

/* A bare name is a call where the trace is of functions, and else a line that was cut. */
static void commit_items(void *state, const Batch *batch, G_GNUC_UNUSED const NodeId *nodes)
{
    Trace *trace = state;
    Reader *reader = trace->reader;
    const size_t last_line = reader->line;
    for (size_t i = 0; i < batch->record_count && !reader->failure; i++) {
        const TraceItem *item = (const TraceItem *)batch->records + i;
        const bool is_bare = item->kind == ITEM_RECORD && item->body == BODY_BARE_NAME;
        reader->line = last_line + item->line;
        trace->has_bare_names |= is_bare && !trace->has_records;
        trace->has_records |= item->kind == ITEM_RECORD;
        if (item->kind == ITEM_TRACER)
            trace->has_bare_names = !span_is(item->record.rest, "nop");
        else if (item->kind == ITEM_FRAME)
            add_frame(trace, batch_symbol(batch, item->name), item->record.rest);
        else if (is_bare && !trace->has_bare_names)
            reader_skip_lines(reader, (LineSet){1, reader->line});
        else
            add_record(trace, batch, item);
    }
    reader->line = last_line;
}

/* The result. */

/* They were offered in the order of the trace. */
static void sort_metrics(const Trace *trace)
{
    GPtrArray *metrics = trace->reader->input->metrics;
    g_ptr_array_set_size(metrics, 1);
    for (uint32_t number = 0; number < trace->cpus->len; number++) {
        if (g_array_index(trace->cpus, Cpu, number).frames)
            g_ptr_array_add(metrics, (char *)g_intern_string(cpu_name(number).text));
    }
}

/* Until the end it was open whether stacks would come, so each event stands below its command. */
static void move_times_to_rows(Profile *profile)
{
    const CallTree *tree = profile->tree;
    Transformed rows = {tree_new(), g_new0(NodeId, tree->count)};
    for (NodeId id = 1; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        rows.moved_to[id] =
            node->parent == ROOT ? NO_NODE : tree_child(rows.tree, ROOT, node->symbol);
    }
    profile_adopt(profile, rows);
}

static void tabulate(const Trace *trace, Profile *profile)
{
    move_times_to_rows(profile);
    Table *table = profile->table = table_new();
    for (guint i = 0; i < profile->input->metrics->len; i++)
        table_column(table, profile->input->metrics->pdata[i]);
    table->chosen = profile->metric.name ? table_column(table, profile->metric.name) : 0;
    for (uint32_t cell = 0; cell < trace->cells->count; cell++) {
        const IdPair pair = trace->cells->pairs[cell];
        const size_t row = table_row(table, pair.second);
        const double count = g_array_index(trace->counts, double, cell);
        table_add(table, row, 0, count);
        table_add(table, row, table_column(table, cpu_name(pair.first).text), count);
    }
    for (size_t column = 1; column < table->columns->len && !table->exceeded; column++) {
        for (size_t row = 0; row < table->rows->len; row++)
            table_add(table, row, column, 0);
    }
}

/* The scheduler's events enter the tree whether or not they are counted. */
static void drop_empty_stacks(Profile *profile)
{
    g_autofree bool *no_matches = g_new0(bool, profile->symbols->count + 1);
    profile_adopt(profile, transform_filter(profile->tree, no_matches, false));
}

static void finish(Trace *trace)
{
    Reader *reader = trace->reader;
    sort_metrics(trace);
    if (schedule_choose_metric(trace->schedule, true)) {
        g_autoptr(Profile) draft = reader_take_draft(reader);
        schedule_weigh(trace->schedule, draft->tree, NULL);
    } else {
        if (trace->has_stacks)
            drop_empty_stacks(reader->profile);
        else
            tabulate(trace, reader->profile);
        metric_set_unit(&reader->profile->metric, UNIT_EVENTS);
        system_calls_finish(trace->calls);
    }
    schedule_list_metrics(trace->schedule);
}

static void read_ftrace(Reader *reader)
{
    g_autoptr(GArray) cpus = g_array_new(false, true, sizeof(Cpu));
    g_autoptr(PairIndex) cells = pair_index_new();
    g_autoptr(GArray) counts = g_array_new(false, true, sizeof(double));
    g_autoptr(Schedule) schedule = schedule_new(reader);
    g_autoptr(SystemCalls) calls = system_calls_new(reader);
    Trace trace = {
        reader, schedule, calls, cpus, cells, counts, .uses_times = reader->options->keeps_times};
    trace.wants_all_cpus = reader_offer_metric(reader, SPAN(METRIC_ALL_CPUS));
    const BatchFormat format = {ftrace_cut_before_record, ftrace_parse_items, commit_items, &trace};
    const BatchTotals totals = read_stacks(reader, &format);
    const FtraceLosses losses = {totals.tallies[TALLY_LOST],
                                 totals.tallies[TALLY_UNCOUNTED_LOSSES] > 0};
    end_stack(&trace);
    for (guint i = 0; i < cpus->len; i++)
        close_event(&trace, &g_array_index(cpus, Cpu, i));
    schedule->has.task_records = true;
    schedule->has.losses = losses.count > 0 || losses.has_uncounted;
    if (!reader_failed(reader))
        finish(&trace);
    ftrace_note_losses(&losses, reader->profile);
    for (guint i = 0; i < cpus->len; i++)
        g_clear_pointer(&g_array_index(cpus, Cpu, i).frames, g_array_unref);
}

static Sniff sniff_ftrace(Span head)
{
    size_t records = 0;
    bool has_banner = false;
    for (Span line; records < 20 && take_line(&head, &line);) {
        FtraceRecord record;
        has_banner |= span_starts_with(line, "#") && span_contains(line, "TASK-PID");
        if (!ftrace_parse_record(line, &record))
            continue;
        if (span_starts_with(record.rest, "funcgraph_"))
            return SNIFF_POSSIBLE;
        records += ftrace_parse_body(record.rest).kind != BODY_UNREADABLE;
    }
    if (records > 1 || has_banner)
        return SNIFF_STRONG;
    return records > 0 ? SNIFF_LIKELY : SNIFF_NO;
}

const Format ftrace_format = {
    .name = "ftrace",
    .summary = "the kernel's trace file, or `trace-cmd report`",
    .sniff = sniff_ftrace,
    .read = read_ftrace,
};
