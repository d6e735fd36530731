/* Trace events, from the kernel's `trace` file or `trace-cmd report`: counts of each event on each
 * CPU or, where the trace has stacks, `command;callers;event`. */
#include "model/limits.h"
#include "parsers/format.h"
#include "parsers/tracers/ftrace_line.h"

#include <math.h>

#define METRIC_ALL_CPUS "count"

/* What follows the time in a record. */
typedef enum {
    BODY_UNREADABLE,
    BODY_EVENT,         /* sched_switch: ... */
    BODY_SYSCALL_ENTER, /* sys_read(fd: 3) */
    BODY_SYSCALL_EXIT,  /* sys_read -> 0x1 */
    BODY_FUNCTION,      /* vfs_read <-ksys_read */
    BODY_BARE_NAME,     /* a function without its caller, or a line that is cut */
    BODY_KERNEL_STACK,
    BODY_USER_STACK,
} BodyKind;

typedef struct {
    BodyKind kind;
    Span text; /* an event's name; else what begins with the function or first frame */
} Body;

static Span leading_name(Span text)
{
    size_t length = 0;
    while (length < text.length && (g_ascii_isalnum(text.data[length]) ||
                                    text.data[length] == '_' || text.data[length] == '.'))
        length++;
    return span_head(text, length);
}

/* trace-cmd prints stacks and function calls as events. */
static Body parse_event(Span name, Span fields)
{
    if (fields.length > 0 && !is_blank(fields.data[0]))
        return (Body){BODY_UNREADABLE, name};
    if (span_is(name, "kernel_stack"))
        return (Body){BODY_KERNEL_STACK, name};
    if (span_is(name, "user_stack"))
        return (Body){BODY_USER_STACK, span_trim_start(fields)};
    if ((span_is(name, "function") || span_is(name, "func_repeats")) && fields.length > 0)
        return (Body){BODY_FUNCTION, span_trim_start(fields)};
    return (Body){BODY_EVENT, name};
}

static Body parse_body(Span text)
{
    Span name = leading_name(text);
    Span rest = span_after(text, name.length);
    if (name.length > 0 && take_prefix(&rest, ":"))
        return parse_event(name, rest);
    if (span_starts_with(text, "<stack trace"))
        return (Body){BODY_KERNEL_STACK, text};
    if (span_starts_with(text, "<user stack trace"))
        return (Body){BODY_USER_STACK, text};
    if (name.length > 0 && span_contains(rest, " <-"))
        return (Body){BODY_FUNCTION, text};
    if (span_starts_with(rest, "(") && take_prefix(&name, "sys_"))
        return (Body){BODY_SYSCALL_ENTER, name};
    if (span_starts_with(rest, " -> ") && take_prefix(&name, "sys_"))
        return (Body){BODY_SYSCALL_EXIT, name};
    const bool is_name = name.length > 0 && !span_is_digits(name);
    return (Body){is_name ? BODY_BARE_NAME : BODY_UNREADABLE, text};
}

/* System calls get the names of their events, which is how trace-cmd prints them. */
static SymbolId event_symbol(Reader *reader, Body body)
{
    if (body.kind == BODY_FUNCTION || body.kind == BODY_BARE_NAME)
        return ftrace_function(reader, body.text);
    if (body.kind == BODY_EVENT)
        return reader_name(reader, body.text);
    char name[128];
    char *call = g_stpcpy(name, body.kind == BODY_SYSCALL_ENTER ? "sys_enter_" : "sys_exit_");
    const Span text = span_head(body.text, sizeof name - (size_t)(call - name));
    memcpy(call, text.data, text.length);
    return reader_name(reader, span_between(name, call + text.length));
}

/* `/lib/libc.so.6[+0x8a1c]`, `<00007f3a5c08a1c0>`, `??`, or trace-cmd's name or address. */
static SymbolId user_frame(Reader *reader, Span text)
{
    const char *offset = span_find(text, "[+0x");
    const Span module = offset ? span_between(text.data, offset) : SPAN("");
    const Span name = offset || span_starts_with(text, "0x") ? SPAN("") : leading_name(text);
    return reader_frame(reader, name.length > 0 ? name : SPAN(NAME_UNKNOWN), KIND_UNSTATED, module);
}

/* With func-no-repeats, one record stands for the further calls: `f <-g (repeats: 12, ...)`. */
static double event_count(Body body)
{
    double count = 1;
    if (body.kind == BODY_FUNCTION && take_through(&body.text, "(repeats:"))
        parse_number(span_leading_digits(span_trim_start(body.text)), &count);
    return count;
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
        records += parse_body(record.rest).kind != BODY_UNREADABLE;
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
    Sample sample; /* of that event */
    bool is_open;
    bool is_wanted;
    bool is_call;    /* the event is the function tracer's */
    bool has_frames; /* of its last stack */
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
        cpu->sample.stack =
            reader_stack(trace->reader, (SymbolId *)cpu->frames->data, cpu->frames->len);
        reader_add_sample(trace->reader, cpu->sample);
    }
    g_array_set_size(cpu->frames, 0);
    cpu->is_open = cpu->is_call = false;
}

static void open_event(Trace *trace, Cpu *cpu, const FtraceRecord *record, bool is_in_window)
{
    close_event(trace, cpu);
    cpu->is_open = true;
    cpu->is_wanted = is_in_window && (trace->wants_all_cpus || cpu->is_chosen);
    cpu->pid = record->pid;
    cpu->command = reader_command(trace->reader, record->command);
    cpu->sample = (Sample){.weight = 1,
                           .has_time = !isnan(record->seconds),
                           .seconds = record->seconds,
                           .thread = reader_thread(trace->reader, record->command, record->pid)};
}

/* trace-cmd prints the unused slots of a user stack as 0, and the trampoline's mark as a number. */
static bool is_no_frame(Span text)
{
    return span_is(text, "0x0") || span_starts_with(text, "0x7fffffff ") ||
           span_is(text, "0x7fffffff") || span_ends_with(text, "[FTRACE TRAMPOLINE]");
}

static void read_frame(Trace *trace, Span text)
{
    Cpu *cpu = trace->cpus->len > 0 ? &g_array_index(trace->cpus, Cpu, trace->last_cpu) : NULL;
    /* Only a user stack has frames such as `<00007f3a5c08a1c0>` and `/bin/ls[+0x8a1c]`. */
    const bool fits_kernel = leading_name(text).length > 0 || span_starts_with(text, "[");
    if (!cpu || cpu->last_part < (fits_kernel ? BODY_KERNEL_STACK : BODY_USER_STACK)) {
        reader_skip_line(trace->reader);
        return;
    }
    reader_use_line(trace->reader);
    /* Older kernels print the function tracer's trampoline as a bare address. */
    if (is_no_frame(text) || (cpu->is_call && !cpu->has_frames &&
                              cpu->last_part == BODY_KERNEL_STACK && span_starts_with(text, "0x")))
        return;
    const SymbolId frame = cpu->last_part == BODY_USER_STACK ? user_frame(trace->reader, text)
                                                             : ftrace_function(trace->reader, text);
    /* The stack of a call or a probe begins with the function that was traced. */
    if (cpu->has_frames || cpu->frames->len != 1 ||
        g_array_index(cpu->frames, SymbolId, 0) != frame)
        g_array_append_val(cpu->frames, frame);
    cpu->has_frames = true;
    if (cpu->frames->len > LIMIT_STACK_FRAMES)
        reader_fail(trace->reader, LIMIT_STACK_MESSAGE);
    trace->has_stacks = true;
}

static void read_record(Trace *trace, const FtraceRecord *record)
{
    Reader *reader = trace->reader;
    Body body = parse_body(record->rest);
    trace->has_bare_names |= body.kind == BODY_BARE_NAME && !trace->has_records;
    trace->has_records = true;
    if (body.kind == BODY_UNREADABLE || (body.kind == BODY_BARE_NAME && !trace->has_bare_names)) {
        reader_skip_line(reader);
        return;
    }
    reader_use_line(reader);
    Cpu *cpu = find_cpu(trace, record->cpu);
    const bool is_in_window = isnan(record->seconds) || reader_in_window(reader, record->seconds);
    const bool is_stack = body.kind >= BODY_KERNEL_STACK;
    /* A trigger can print a stack with no event. */
    const bool starts_again =
        body.kind < cpu->last_part || (body.kind == cpu->last_part && cpu->has_frames);
    if (!is_stack || !cpu->is_open || cpu->pid != record->pid || starts_again)
        open_event(trace, cpu, record, is_in_window);
    cpu->has_frames = false;
    cpu->last_part = body.kind;
    trace->last_cpu = record->cpu;
    if (is_stack && take_prefix(&body.text, "=> "))
        read_frame(trace, body.text);
    if (is_stack)
        return;
    const SymbolId event = event_symbol(reader, body);
    g_array_append_val(cpu->frames, event);
    cpu->sample.weight = event_count(body);
    cpu->is_call = body.kind == BODY_FUNCTION || body.kind == BODY_BARE_NAME;
    if (is_in_window)
        tree_add(trace->counts, tree_child(trace->counts, cpu->counts, event), cpu->sample.weight);
}

/* It has a `comm-pid` or a `[cpu]`, as the head or the tail of a record would. */
static bool resembles_record(Span line)
{
    uint32_t id = 0;
    for (Span word; take_word(&line, &word);) {
        if (word.length == strlen("[000]") && take_prefix(&word, "[") && ftrace_take_id(&word, &id))
            return true;
        const char *dash = span_find_last(word, '-');
        if (dash && span_is_digits(span_from(word, dash + 1)) &&
            span_starts_with(span_trim_start(line), "["))
            return true;
    }
    return false;
}

static void read_other(Trace *trace, Span line)
{
    line = span_trim_start(line);
    const bool is_header = ftrace_read_header(trace->reader, &trace->losses, line);
    if (take_prefix(&line, "=>"))
        read_frame(trace, span_trim_start(line));
    else if (take_prefix(&line, "# tracer: "))
        trace->has_bare_names = !span_is(line, "nop");
    else if (!is_header && resembles_record(line))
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
