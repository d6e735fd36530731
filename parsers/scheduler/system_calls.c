#include "parsers/scheduler/system_calls.h"

#include "parsers/scheduler/system_call_names.h"
#include "parsers/scheduler/thread_event.h"

#include <sys/utsname.h>

/* Both kinds of tracepoint may be recorded at once, so each has its own calls. */
typedef enum { CALL_NAMED, CALL_NUMBERED, CALL_KINDS } CallKind;

/* Far more than there are, so that stray numbers cannot fill the memory with series. */
enum { MAX_CALL_NUMBER = 1 << 13 };

/* A 32-bit process has other numbers than its kernel, so this is added to those of its series. */
enum { FIRST_32_BIT_SERIES = MAX_CALL_NUMBER + 1 };

typedef struct {
    bool is_open;
    uint32_t call; /* an id of SystemCalls.names, or the call's number */
    int64_t start;
    WordSize words; /* as the thread last showed */
} OpenSystemCall;

struct SystemCalls {
    Reader *reader;
    Symbols *names;
    PairIndex *threads; /* by tid and CallKind */
    GArray *open;       /* OpenSystemCall, for each of those */
    Distributions *durations[CALL_KINDS];
};

/* Nothing in the event says so, but all six registers are recorded, used or not, and nearly always
 * one points to the stack or a library. A 32-bit process has those just under 4 GiB; higher still
 * are small negative numbers, such as AT_FDCWD. */
void raw_call_see_argument(RawCall *call, uint64_t argument)
{
    if (argument > UINT32_MAX)
        call->words = WORDS_OF_64_BITS;
    else if (call->words == WORDS_UNKNOWN && argument >= 0xf0000000 && argument < 0xffffe000)
        call->words = WORDS_OF_32_BITS;
}

RawCall raw_call_parse(Span fields)
{
    RawCall call = {NO_CALL_NUMBER, WORDS_UNKNOWN};
    fields = span_trim_start(fields);
    if (!take_prefix(&fields, "NR ") || !take_id(&fields, &call.number))
        return call;
    uint64_t argument = 0;
    while ((take_prefix(&fields, " (") || take_prefix(&fields, ", ")) &&
           take_hex(&fields, &argument))
        raw_call_see_argument(&call, argument);
    return call;
}

void system_calls_add(SystemCalls *calls, const CallEvent *event)
{
    Span name = event->name;
    if (!calls || isnan(event->seconds))
        return;
    take_prefix(&name, "raw_");
    take_prefix(&name, "syscalls:");
    const bool is_entry = take_prefix(&name, "sys_enter");
    if (!is_entry && !take_prefix(&name, "sys_exit"))
        return;
    const CallKind kind = take_prefix(&name, "_") ? CALL_NAMED : CALL_NUMBERED;
    if (kind == CALL_NUMBERED && event->raw.number > MAX_CALL_NUMBER)
        return;
    const uint32_t call =
        kind == CALL_NAMED ? symbols_intern(calls->names, name, KIND_UNSTATED) : event->raw.number;
    const uint32_t thread = pair_index_add(calls->threads, event->tid, kind, calls->open);
    OpenSystemCall *open = &g_array_index(calls->open, OpenSystemCall, thread);
    const int64_t time = nanoseconds_of(event->seconds);
    if (!is_entry && open->is_open && open->call == call && time >= open->start) {
        const uint32_t series = call + (open->words == WORDS_OF_32_BITS ? FIRST_32_BIT_SERIES : 0);
        distribution_add_value(distributions_series(calls->durations[kind], series)->values,
                               (double)(time - open->start), 1);
    }
    *open =
        (OpenSystemCall){is_entry && reader_in_window(calls->reader, event->seconds), call, time,
                         event->raw.words != WORDS_UNKNOWN ? event->raw.words : open->words};
}

static const char *stated_machine(const Input *input)
{
    for (guint i = 0; i < input->facts->len; i++) {
        const Fact *fact = &g_array_index(input->facts, Fact, i);
        if (g_str_equal(fact->label, "Architecture"))
            return fact->value;
    }
    return NULL;
}

static SymbolId numbered_call(Reader *reader, uint32_t number)
{
    if (number >= FIRST_32_BIT_SERIES) {
        const NumberText name = number_printf("32-bit call %u", number - FIRST_32_BIT_SERIES);
        return reader_row_name(reader, span_of(name.text));
    }
    struct utsname own = {0};
    const char *machine = stated_machine(reader->input);
    if (!machine && uname(&own) == 0) {
        input_note(reader->input, NOTE_LIMIT, 0,
                   "The input does not name its processor, so system calls are named as on %s.",
                   own.machine);
    }
    const Span name = system_call_name(machine ? machine : own.machine, number);
    g_autofree char *unnamed = g_strdup_printf("system call %u", number);
    return reader_row_name(reader, name.length > 0 ? name : span_of(unnamed));
}

void system_calls_finish(const SystemCalls *calls)
{
    for (CallKind kind = 0; calls && kind < CALL_KINDS; kind++) {
        Profile *profile = calls->reader->profile;
        const GArray *all = calls->durations[kind]->series;
        for (guint i = 0; i < all->len; i++) {
            const Series *series = &g_array_index(all, Series, i);
            const SymbolId name =
                kind == CALL_NAMED
                    ? reader_row_name(calls->reader,
                                      symbol_name(&calls->names->items[series->name]))
                    : numbered_call(calls->reader, series->name);
            if (!profile->distributions)
                profile->distributions = distributions_new(UNIT_NANOSECONDS, false);
            if (!distributions_find(profile->distributions, name))
                distribution_add(distributions_series(profile->distributions, name)->values,
                                 series->values, 1);
        }
    }
}

SystemCalls *system_calls_new(Reader *reader)
{
    if (!reader->options->keeps_durations)
        return NULL;
    SystemCalls *calls = g_new(SystemCalls, 1);
    *calls = (SystemCalls){
        reader,
        symbols_new(),
        pair_index_new(),
        g_array_new(false, true, sizeof(OpenSystemCall)),
        {distributions_new(UNIT_NANOSECONDS, false), distributions_new(UNIT_NANOSECONDS, false)},
    };
    return calls;
}

void system_calls_free(SystemCalls *calls)
{
    if (!calls)
        return;
    symbols_free(calls->names);
    pair_index_free(calls->threads);
    g_array_unref(calls->open);
    for (CallKind kind = 0; kind < CALL_KINDS; kind++)
        distributions_free(calls->durations[kind]);
    g_free(calls);
}
