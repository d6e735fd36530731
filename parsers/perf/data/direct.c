#include "parsers/perf/data/direct.h"

#include "parsers/perf/data/advice.h"
#include "parsers/perf/data/record_queue.h"
#include "parsers/perf/description.h"

#include <sys/stat.h>
#include <sys/utsname.h>

typedef enum { EVENT_UNSEEN, EVENT_CHOSEN, EVENT_PASSED_OVER } EventChoice;

typedef struct {
    Reader *reader;
    const char *machine;
    Processes *processes;
    Unwinder *unwinder;
    StackCounter *counter;
    RawStack *stack;
    EventChoice *choices; /* by the event's number */
    const Event *chosen;  /* the first that was; or NULL */
    /* perf reports a loss when it happens, and newer versions once more at the end. */
    double lost_records;
    double lost_samples;
    double sample_count; /* in or out of --metric and --time */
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

/* An event is offered with its first sample, as it is in the text of `perf script`. */
static bool is_chosen(DirectReader *direct, const Event *event)
{
    EventChoice *choice = &direct->choices[event->number];
    if (*choice == EVENT_UNSEEN) {
        g_autofree char *metric = perf_event_metric(span_of(event->name), direct->reader->options);
        const bool is_wanted = reader_offer_metric(direct->reader, span_of(metric));
        *choice = is_wanted ? EVENT_CHOSEN : EVENT_PASSED_OVER;
        direct->chosen = is_wanted && !direct->chosen ? event : direct->chosen;
    }
    return *choice == EVENT_CHOSEN;
}

static void make_symbols(Reader *reader, Thread *thread)
{
    const Span name = span_trim(span_of(thread->name));
    g_autofree char *command =
        name.length > 0 ? span_copy(name) : g_strdup_printf(":%d", (int)thread->tid);
    thread->command_symbol = reader_command(reader, span_of(command));
    thread->thread_symbol = reader_thread(reader, span_of(command), (int32_t)thread->tid);
}

static bool read_sample(DirectReader *direct, const Record *record)
{
    SampleFields fields;
    if (!record->event || !sample_parse(record, &fields))
        return false;
    Reader *reader = direct->reader;
    Sample sample = {
        .weight = (double)fields.period,
        .has_time = record->event->attributes.sample_type & PERF_SAMPLE_TIME,
        .seconds = (double)record->time / 1e9,
    };
    direct->sample_count++;
    const bool is_inside = !sample.has_time || reader_in_window(reader, sample.seconds);
    if (!is_chosen(direct, record->event) || !is_inside)
        return true;

    Thread *thread = processes_thread(direct->processes, fields.pid, fields.tid);
    if (thread->command_symbol == NO_SYMBOL)
        make_symbols(reader, thread);
    sample.thread = thread->thread_symbol;
    sample_read_chain(record, &fields, direct->stack);
    sample_unwind(record, &fields, direct->machine, thread->process, direct->unwinder,
                  direct->stack);
    stack_counter_add(direct->counter, direct->stack, thread->process, thread->command_symbol,
                      sample);
    reader->profile->samples++;
    return true;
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
    return record->type != 0 && processes_follow(direct->processes, record);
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
    if (record_queue_is_damaged(queue) && !is_cut) {
        profile_note(reader->profile, NOTE_DAMAGE, 0,
                     "The recording is damaged, and its later samples are missing.");
    }
    if (direct->damaged_count > 0) {
        profile_note(reader->profile, NOTE_DAMAGE, 0, "Damaged records are left out: %s.",
                     number_grouped(direct->damaged_count).text);
    }
}

static void describe(DirectReader *direct, const Recording *recording)
{
    Profile *profile = direct->reader->profile;
    const StackTally *tally = stack_counter_finish(direct->counter);
    Span lines = span_of_string(recording->header_lines);
    for (Span line; take_line(&lines, &line);)
        perf_read_header_line(profile, line);
    if (!direct->chosen || !(tally->weight > 0))
        return;
    if (event_has_periods(direct->chosen))
        perf_set_event_unit(profile, span_of(direct->chosen->name));
    else
        profile_set_unit(profile, UNIT_SAMPLES);
    perf_note_lost_samples(profile, MAX(direct->lost_records, direct->lost_samples),
                           direct->sample_count);
    advise_on_recording(direct->reader, tally, direct->chosen->attributes.sample_stack_user);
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
        .home = g_get_home_dir(),
        .kernel_release = recording->kernel_release,
        .recorded_before = reader->path && stat(reader->path, &status) == 0 ? status.st_mtime : 0,
        .wants_lines = reader->options->keeps_lines,
        .drops_suffixes = has_registers(recording),
    };
    g_autoptr(Processes) processes = processes_new(recording);
    g_autoptr(Unwinder) unwinder = unwinder_new(&search);
    g_autoptr(StackCounter) counter =
        stack_counter_new(reader, &search, processes_kernel(processes));
    g_autofree RawStack *stack = g_new(RawStack, 1);
    g_autofree EventChoice *choices = g_new0(EventChoice, recording->events->len);
    DirectReader direct = {reader,  machine, processes, unwinder,
                           counter, stack,   choices,   .chosen = NULL};
    if (recording->events->len > 0)
        read_records(&direct, recording, is_mapped);
    describe(&direct, recording);
}
