#include "parsers/perf/data/direct.h"

#include "parsers/common/doubt.h"
#include "parsers/perf/command_line.h"
#include "parsers/perf/data/advice.h"
#include "parsers/perf/data/depth_limit.h"
#include "parsers/perf/data/record_queue.h"
#include "parsers/perf/data/tracepoints.h"
#include "parsers/perf/description.h"
#include "parsers/perf/event_choice.h"

#include <sys/stat.h>
#include <sys/utsname.h>

/* How the samples of one of the recording's events are read. */
typedef struct {
    PerfEvent *event; /* NULL if it repeats an earlier one */
    TraceLayout layout;
} EventUse;

typedef struct {
    Reader *reader;
    PerfEvents *events;
    const char *machine;
    Processes *processes;
    Unwinder *unwinder;
    DepthLimit *depth_limit;
    StackCounter *counter;
    RawStack *stack;
    EventUse *uses; /* by the event's number */
    /* perf reports a loss when it happens, and newer versions once more at the end. */
    double lost_records;
    double lost_samples;
    double damaged_count;
} DirectReader;

/* A file that was cut does not say; it is likely to be from this machine. */
static const char *machine_of(const Recording *recording, struct utsname *own)
{
    return uname(own) != 0 || recording->machine ? recording->machine : own->machine;
}

static bool has_registers(const Recording *recording)
{
    for (guint i = 0; i < recording->events->len; i++) {
        const Event *event = recording->events->pdata[i];
        if (event->attributes.sample_type & PERF_SAMPLE_REGS_USER)
            return true;
    }
    return false;
}

const char *direct_unsupported_feature(const Recording *recording)
{
    struct utsname own;
    const char *machine = machine_of(recording, &own);
    if (recording->needs_perf || architecture_named(machine, sizeof(uint64_t)))
        return recording->needs_perf;
    if (g_strcmp0(machine, "aarch64") != 0)
        return "another processor's code";
    return has_registers(recording) ? "another processor's stacks to unwind" : NULL;
}

/* Events. */

static bool has_filter(const Recording *recording)
{
    for (char **argument = recording->arguments; *argument; argument++) {
        if (g_str_has_prefix(*argument, "--filter"))
            return true;
    }
    return false;
}

/* As after `-e cycles -e cycles`. Two tracepoints may differ in a filter that the file does not
 * keep, and the events of a hybrid CPU in nothing but their numbers. */
static bool is_given_twice(const Recording *recording, const Event *event, const Event *earlier)
{
    const struct perf_event_attr *a = &event->attributes;
    const struct perf_event_attr *b = &earlier->attributes;
    return a->type == b->type && a->config == b->config && a->config1 == b->config1 &&
           a->config2 == b->config2 && a->exclude_user == b->exclude_user &&
           a->exclude_kernel == b->exclude_kernel &&
           !(a->type == PERF_TYPE_TRACEPOINT && has_filter(recording));
}

static void declare_event(ScheduleContents *has, const Event *event, const EventUse *use)
{
    const ThreadEventKind kind = use->event->kind;
    const bool is_switch = kind == THREAD_TRACED_SWITCH && use->layout.subject.size > 0;
    if (!(event->attributes.sample_type & PERF_SAMPLE_TIME))
        return;
    has->switches |= is_switch || event->attributes.context_switch;
    has->switch_records |= event->attributes.context_switch;
    has->wakers |= kind == THREAD_TRACED_WAKING && use->layout.subject.size > 0;
    has->cpu_samples |= kind == THREAD_SAMPLED;
    has->stacks |= (is_switch || kind == THREAD_SAMPLED) &&
                   (event->attributes.sample_type & PERF_SAMPLE_CALLCHAIN);
}

static void prepare_events(DirectReader *direct, const Recording *recording)
{
    g_autoptr(GHashTable) first_of_name = g_hash_table_new(g_str_hash, g_str_equal);
    direct->events->schedule->has.task_records = true;
    for (guint i = 0; i < recording->events->len; i++) {
        Event *event = recording->events->pdata[i];
        const Event *earlier = g_hash_table_lookup(first_of_name, event->name);
        if (earlier && is_given_twice(recording, event, earlier))
            continue;
        g_hash_table_insert(first_of_name, event->name, event);
        EventUse *use = &direct->uses[i];
        use->event = perf_events_find(direct->events, span_of(event->name));
        if (use->event->kind >= THREAD_TRACED_SWITCH || g_str_has_prefix(event->name, "raw_sys"))
            use->layout = trace_layout_find(recording, use->event->name);
        declare_event(&direct->events->schedule->has, event, use);
    }
}

/* Records. */

static void make_symbols(Reader *reader, Thread *thread)
{
    const Span name = span_trim(span_of(thread->name));
    g_autofree char *command =
        name.length > 0 ? span_copy(name) : g_strdup_printf(":%d", (int)thread->tid);
    thread->command_symbol = reader_command(reader, span_of(command));
    thread->thread_symbol = reader_thread(reader, span_of(command), (int32_t)thread->tid);
}

static Thread *named_thread(DirectReader *direct, uint32_t pid, uint32_t tid)
{
    Thread *thread = processes_thread(direct->processes, pid, tid);
    if (thread->command_symbol == NO_SYMBOL)
        make_symbols(direct->reader, thread);
    return thread;
}

static void add_without_stack(DirectReader *direct, ThreadEvent *event, uint32_t pid)
{
    const SymbolId command = named_thread(direct, pid, event->tid)->command_symbol;
    event->stack = tree_child(direct->reader->profile->tree, ROOT, command);
    direct->events->has_other_stacks = true;
    stack_counter_add_event(direct->counter, event);
}

/* False if the schedule has no use for the sample. */
static bool read_thread_event(const DirectReader *direct, const Record *record,
                              const PerfSample *sample, Span raw, ThreadEvent *event)
{
    if (!direct->events->schedule->has.switches || sample->event->kind == THREAD_NO_EVENT ||
        isnan(sample->seconds))
        return false;
    *event = (ThreadEvent){0};
    perf_complete_thread_event(sample, event);
    event->time = (int64_t)MIN(record->time, (uint64_t)LATEST_NANOSECOND);
    return trace_fields_read(&direct->uses[record->event->number].layout, raw, event);
}

static void enter_sample(DirectReader *direct, const Record *record, const SampleFields *fields,
                         const PerfSample *sample)
{
    ThreadEvent event;
    const bool has_weight = perf_events_count(direct->events, sample);
    const bool has_event = read_thread_event(direct, record, sample, fields->raw, &event);
    /* A wake-up's flags tell all that its stack could. */
    const bool event_needs_stack =
        has_event && (event.kind == THREAD_SAMPLED || event.kind == THREAD_TRACED_SWITCH) &&
        schedule_may_be_read(direct->events->schedule);
    if (has_event && !event_needs_stack)
        add_without_stack(direct, &event, fields->pid);
    if (!has_weight && !event_needs_stack)
        return;

    const Thread *thread = named_thread(direct, fields->pid, fields->tid);
    sample_read_chain(record, fields, direct->stack);
    if (sample->has_chain &&
        depth_limit_is_reached(direct->depth_limit, record->event, direct->stack->count))
        direct->stack->end = STACK_CUT_BY_DEPTH;
    sample_add_kernel_leaf(record, fields, direct->stack);
    sample_unwind(record, fields, direct->machine, thread->process, direct->unwinder,
                  direct->stack);
    stack_counter_add(direct->counter, direct->stack, thread, sample, has_weight,
                      event_needs_stack ? &event : NULL);
}

static bool read_sample(DirectReader *direct, const Record *record)
{
    SampleFields fields;
    if (!record->event || !sample_parse(record, &fields))
        return false;
    const EventUse *use = &direct->uses[record->event->number];
    const uint64_t type = record->event->attributes.sample_type;
    if (!use->event)
        return true;
    const PerfSample sample = {
        .event = use->event,
        .seconds = type & PERF_SAMPLE_TIME ? (double)record->time / 1e9 : (double)NAN,
        .period = event_has_periods(record->event) ? (double)fields.period : (double)NAN,
        .tid = fields.tid,
        .has_chain = type & PERF_SAMPLE_CALLCHAIN,
    };
    enter_sample(direct, record, &fields, &sample);
    if (use->event->is_system_call) {
        const RawCall call = trace_call_read(&use->layout, fields.raw);
        system_calls_add(direct->events->calls,
                         &(CallEvent){span_of(use->event->name), call, fields.tid, sample.seconds});
    }
    return true;
}

static void read_thread_record(DirectReader *direct, const Record *record)
{
    ThreadEvent event;
    uint32_t pid = 0;
    if (!thread_record_read(record, &event, &pid))
        return;
    const double seconds = (double)record->time / 1e9;
    perf_events_see_record(direct->events, event.kind, seconds);
    if (direct->events->schedule->has.switches) {
        reader_in_window(direct->reader, seconds); /* The first call sets the start. */
        add_without_stack(direct, &event, pid);
    }
}

static bool read_record(DirectReader *direct, const Record *record)
{
    enum { DROPPED_BY_FILTER = 1 << 15 };
    if (record->type == PERF_RECORD_SAMPLE)
        return read_sample(direct, record);
    if (record->type == PERF_RECORD_LOST)
        direct->lost_records += (double)word_at(record->body, 1);
    else if (record->type == PERF_RECORD_LOST_SAMPLES && !(record->misc & DROPPED_BY_FILTER))
        direct->lost_samples += (double)word_at(record->body, 0);
    if (record->type == 0 || !processes_follow(direct->processes, record))
        return false;
    read_thread_record(direct, record);
    return true;
}

static void read_records(DirectReader *direct, const Recording *recording, bool is_mapped)
{
    enum { RECORDS_BETWEEN_CHECKS = 4096 };
    Reader *reader = direct->reader;
    g_autoptr(RecordQueue) queue = record_queue_new(recording, is_mapped, reader->options);
    Record record;
    for (size_t count = 1; record_queue_next(queue, &record); count++) {
        direct->damaged_count += !read_record(direct, &record);
        const char *limit = processes_exceeded(direct->processes);
        reader_fail_at_limit(reader, limit);
        if (limit || (count % RECORDS_BETWEEN_CHECKS == 0 && reader_failed(reader)))
            return;
    }
    const bool is_cut =
        recording->extent != EXTENT_WHOLE && recording->extent != EXTENT_CUT_FEATURES;
    const double unflushed = record_queue_unflushed_share(queue);
    if (record_queue_is_damaged(queue) && !is_cut) {
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "The recording is damaged, and its later samples are missing.");
    } else if (unflushed > 0 && !is_cut) {
        input_note(reader->input, note_kind_of_doubt(unflushed, 1), 0,
                   "perf's compression lost the last samples, %.0f%% of them at most.",
                   ceil(100 * unflushed));
    }
    if (direct->damaged_count > 0) {
        input_note(reader->input, NOTE_DAMAGE, 0, "Damaged records are left out: %s.",
                   number_grouped(direct->damaged_count).text);
    }
}

/* The smallest copy of the stack among the events that make up the metric. */
static uint32_t stack_copy_bytes(const DirectReader *direct, const Recording *recording)
{
    const bool is_schedule = direct->events->schedule->metric != TIME_METRIC_COUNT;
    uint32_t bytes = UINT32_MAX;
    for (guint i = 0; i < recording->events->len; i++) {
        const PerfEvent *event = direct->uses[i].event;
        const uint32_t size = ((Event *)recording->events->pdata[i])->attributes.sample_stack_user;
        if (event && size > 0 &&
            (is_schedule ? event->kind == THREAD_SAMPLED || event->kind == THREAD_TRACED_SWITCH
                         : event->metric == direct->reader->profile->metric.name))
            bytes = MIN(bytes, size);
    }
    return bytes;
}

static void finish(DirectReader *direct, const Recording *recording)
{
    Reader *reader = direct->reader;
    stack_counter_flush(direct->counter);
    Span lines = span_of_string(recording->header_lines);
    for (Span line; take_line(&lines, &line);)
        perf_read_header_line(reader->profile, line);
    perf_describe_arguments(reader->input, recording->arguments);
    const NodeId stack_count = reader->profile->tree->count;
    g_autofree double *weights = g_new0(double, stack_count);
    perf_events_finish(direct->events, MAX(direct->lost_records, direct->lost_samples), weights);
    const StackTally *tally = stack_counter_tally(direct->counter, weights, stack_count);
    if (tally->weight > 0)
        advise_on_recording(reader, tally, stack_copy_bytes(direct, recording));
}

/* The user's, and the one in which `perf record --kcore` keeps kallsyms. */
static GPtrArray *symbol_folders(const Reader *reader)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *given = reader->options->symbol_folders;
    for (guint i = 0; given && i < given->len; i++)
        g_ptr_array_add(folders, g_strdup(given->pdata[i]));
    if (reader->path && g_str_has_suffix(reader->path, "/data")) {
        g_autofree char *folder = g_path_get_dirname(reader->path);
        g_ptr_array_add(folders, g_build_filename(folder, "kcore_dir", NULL));
    }
    return folders;
}

void direct_read(Reader *reader, const Recording *recording, bool is_mapped)
{
    struct utsname own;
    struct stat status;
    const char *machine = machine_of(recording, &own);
    g_autoptr(GPtrArray) folders = symbol_folders(reader);
    const SymbolSearch search = {
        .is_disabled = reader->options->reads_input_only,
        .folders = folders,
        .cache = reader->options->symbol_cache,
        .home = g_get_home_dir(),
        .kernel_release = recording->kernel_release,
        .recorded_before = reader->path && stat(reader->path, &status) == 0 ? status.st_mtime : 0,
        .wants_lines = reader->options->keeps_lines,
        .drops_suffixes = has_registers(recording),
    };
    g_autoptr(Processes) processes = processes_new(recording);
    g_autoptr(Unwinder) unwinder = unwinder_new(&search);
    g_autoptr(PerfEvents) events = perf_events_new(reader);
    g_autoptr(StackCounter) counter =
        stack_counter_new(events, &search, processes_kernel(processes));
    g_autofree RawStack *stack = g_new(RawStack, 1);
    g_autofree EventUse *uses = g_new0(EventUse, recording->events->len);
    g_autoptr(DepthLimit) depth_limit = depth_limit_new(recording, is_mapped);
    DirectReader direct = {reader,      events,  machine, processes, unwinder,
                           depth_limit, counter, stack,   uses,      .damaged_count = 0};
    prepare_events(&direct, recording);
    if (recording->events->len > 0)
        read_records(&direct, recording, is_mapped);
    finish(&direct, recording);
}
