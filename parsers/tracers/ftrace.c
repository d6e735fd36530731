/* Trace events, from the kernel's `trace` file or `trace-cmd report`: counts of each event on each
 * CPU or, where the trace has stacks, `command;callers;event`. */
#include "model/limits.h"
#include "parsers/format.h"
#include "parsers/tracers/ftrace_body.h"
#include "parsers/tracers/ftrace_line.h"

#include <math.h>

#define METRIC_ALL_CPUS "count"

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

/* The stacks of an event follow it as records of their own, and other CPUs may come between. */
typedef struct {
    NodeId counts; /* in Trace.counts; ROOT until this CPU is seen */
    bool is_chosen;

    GArray *frames; /* SymbolId: the last event and its stacks so far, leaf first */
    BodyKind last_part;
    bool is_open;
    bool is_wanted;
    uint32_t pid;
    SymbolId command;
} Cpu;

typedef struct {
    Reader *reader;
    GArray *cpus;     /* Cpu, by number */
    CallTree *counts; /* below each CPU's number, its events */
    uint32_t last_cpu;
    bool wants_all_cpus;
    bool has_records;
    bool has_bare_names;
    bool has_stacks;
    FtraceLosses losses;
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
    if (cpu->counts == ROOT) {
        cpu->counts = tree_child(trace->counts, ROOT, number);
        cpu->is_chosen = reader_offer_metric(trace->reader, span_of(cpu_name(number).text));
        cpu->frames = g_array_new(false, false, sizeof(SymbolId));
    }
    return cpu;
}

static void close_event(Trace *trace, Cpu *cpu)
{
    if (cpu->is_open && cpu->is_wanted) {
        g_array_append_val(cpu->frames, cpu->command);
        reader_add_leaf_first(trace->reader, (SymbolId *)cpu->frames->data, cpu->frames->len, 1);
    }
    g_array_set_size(cpu->frames, 0);
    cpu->is_open = false;
}

static void open_event(Trace *trace, Cpu *cpu, const FtraceRecord *record, bool is_in_window)
{
    close_event(trace, cpu);
    cpu->is_open = true;
    cpu->is_wanted = is_in_window && (trace->wants_all_cpus || cpu->is_chosen);
    cpu->pid = record->pid;
    cpu->command = reader_frame(trace->reader, record->command, KIND_COMMAND, SPAN(""));
}

static void read_frame(Trace *trace, Span text)
{
    Cpu *cpu = trace->cpus->len > 0 ? &g_array_index(trace->cpus, Cpu, trace->last_cpu) : NULL;
    if (!cpu || cpu->last_part < BODY_KERNEL_STACK) {
        reader_skip_line(trace->reader);
        return;
    }
    if (span_is(text, "0x0"))
        return; /* trace-cmd also prints the unused slots of a user stack. */
    const SymbolId frame = cpu->last_part == BODY_USER_STACK
                               ? ftrace_user_frame(trace->reader, text)
                               : ftrace_function(trace->reader, text);
    /* The function tracer's stacks begin with the function that was traced. */
    if (cpu->frames->len != 1 || g_array_index(cpu->frames, SymbolId, 0) != frame)
        g_array_append_val(cpu->frames, frame);
    if (cpu->frames->len > LIMIT_STACK_FRAMES)
        reader_fail(trace->reader, LIMIT_STACK_MESSAGE);
    trace->has_stacks = true;
}

static void read_record(Trace *trace, const FtraceRecord *record)
{
    Reader *reader = trace->reader;
    Body body = ftrace_parse_body(record->rest);
    trace->has_bare_names |= body.kind == BODY_BARE_NAME && !trace->has_records;
    trace->has_records = true;
    if (body.kind == BODY_UNREADABLE || (body.kind == BODY_BARE_NAME && !trace->has_bare_names)) {
        reader_skip_line(reader);
        return;
    }
    Cpu *cpu = find_cpu(trace, record->cpu);
    const bool is_in_window = isnan(record->seconds) || reader_in_window(reader, record->seconds);
    const bool is_stack = body.kind >= BODY_KERNEL_STACK;
    if (!is_stack || !cpu->is_open || cpu->pid != record->pid || body.kind <= cpu->last_part)
        open_event(trace, cpu, record, is_in_window);
    cpu->last_part = body.kind;
    trace->last_cpu = record->cpu;
    if (is_stack && take_prefix(&body.text, "=> "))
        read_frame(trace, body.text);
    if (is_stack)
        return;
    const SymbolId event = ftrace_event(reader, body);
    g_array_append_val(cpu->frames, event);
    if (is_in_window)
        tree_add(trace->counts, tree_child(trace->counts, cpu->counts, event), 1);
}

/* It has a `comm-pid` or a `[cpu]`, as the head or the tail of a record would. */
static bool resembles_record(Span line)
{
    uint32_t id = 0;
    for (Span word; take_word(&line, &word);) {
        if (word.length == strlen("[000]") && take_prefix(&word, "[") && ftrace_take_id(&word, &id))
            return true;
        const char *dash = memrchr(word.data, '-', word.length);
        if (dash && span_is_digits(span_between(dash + 1, span_end(word))) &&
            span_starts_with(span_trim_start(line), "["))
            return true;
    }
    return false;
}

static void read_other(Trace *trace, Span line)
{
    line = span_trim_start(line);
    ftrace_read_losses(&trace->losses, line);
    if (take_prefix(&line, "=>"))
        read_frame(trace, span_trim_start(line));
    else if (take_prefix(&line, "# tracer: "))
        trace->has_bare_names = !span_is(line, "nop");
    else if (!span_starts_with(line, "#") && resembles_record(line))
        reader_skip_line(trace->reader);
}

/* They were offered in the order of the trace. */
static void sort_metrics(const Trace *trace)
{
    GPtrArray *metrics = trace->reader->profile->metrics;
    g_ptr_array_set_size(metrics, 1);
    for (uint32_t number = 0; number < trace->cpus->len; number++) {
        if (g_array_index(trace->cpus, Cpu, number).counts != ROOT)
            g_ptr_array_add(metrics, g_strdup(cpu_name(number).text));
    }
}

static void tabulate(const Trace *trace, Profile *profile)
{
    Table *table = profile->table = table_new();
    for (guint i = 0; i < profile->metrics->len; i++)
        table_column(table, profile->metrics->pdata[i]);
    table->chosen = profile->metric ? table_column(table, profile->metric) : 0;
    const Node *nodes = trace->counts->nodes;
    for (NodeId id = 1; id < trace->counts->count; id++) {
        if (nodes[id].parent == ROOT)
            continue;
        const size_t row = table_row(table, nodes[id].symbol);
        const CpuName cpu = cpu_name(nodes[nodes[id].parent].symbol);
        table_add(table, row, 0, nodes[id].self);
        table_add(table, row, table_column(table, cpu.text), nodes[id].self);
    }
    for (size_t column = 1; column < table->columns->len && !table->exceeded; column++) {
        for (size_t row = 0; row < table->rows->len; row++)
            table_add(table, row, column, 0);
    }
}

static void read_ftrace(Reader *reader)
{
    g_autoptr(GArray) cpus = g_array_new(false, true, sizeof(Cpu));
    g_autoptr(CallTree) counts = tree_new();
    Trace trace = {.reader = reader, .cpus = cpus, .counts = counts};
    trace.wants_all_cpus = reader_offer_metric(reader, SPAN(METRIC_ALL_CPUS));
    for (Span line; !counts->exceeded && reader_next_line(reader, &line);) {
        FtraceRecord record;
        if (ftrace_parse_record(line, &record))
            read_record(&trace, &record);
        else
            read_other(&trace, line);
    }
    for (guint i = 0; i < cpus->len; i++) {
        Cpu *cpu = &g_array_index(cpus, Cpu, i);
        if (cpu->frames)
            close_event(&trace, cpu);
        g_clear_pointer(&cpu->frames, g_array_unref);
    }
    sort_metrics(&trace);
    if (counts->exceeded)
        reader_fail(reader, "%s", counts->exceeded);
    else if (!trace.has_stacks)
        tabulate(&trace, reader->profile);
    profile_set_unit(reader->profile, UNIT_EVENTS);
    ftrace_note_losses(&trace.losses, reader->profile);
}

const Format ftrace_format = {
    .name = "ftrace",
    .summary = "the kernel's trace file, or `trace-cmd report`",
    .sniff = sniff_ftrace,
    .read = read_ftrace,
};
