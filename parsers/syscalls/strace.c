/* The log of strace: a row for each system call or, with -k, stacks that end in one. */
#include "parsers/common/non_profile.h"
#include "parsers/format.h"
#include "parsers/syscalls/strace_line.h"

#include <math.h>

typedef enum { STRACE_TIME, STRACE_CALLS, STRACE_ERRORS, STRACE_METRIC_COUNT } StraceMetric;

static const char *const METRICS[STRACE_METRIC_COUNT][2] = {
    {"time", UNIT_MICROSECONDS}, {"calls", "calls"}, {"errors", "errors"}};

typedef struct {
    SymbolId name; /* NO_SYMBOL for none */
    SymbolId thread;
    double seconds; /* of its line; NAN if that has no time */
    bool is_resumed;
    StraceEnding ending;
} SystemCall;

typedef struct {
    Reader *reader;
    StraceMetric first_metric; /* STRACE_CALLS for a log with no durations */
    StraceMetric metric;
    double now;
    double midnight; /* of the day that the clock is in */
    SystemCall call; /* the last, until its result and its stack have come */
    size_t call_line;
    GArray *frames; /* SymbolId: its stack so far */
    double unfinished_count;
} Strace;

/* What the first lines show. */
typedef struct {
    size_t lines;
    size_t fitting_lines;
    size_t results;
    bool has_durations;
    bool has_clock;
    bool has_stacks;
    bool has_usual_call;
} StraceSurvey;

static StraceSurvey survey(Span head, size_t max_lines)
{
    static const char *const usual_calls[] = {"execve", "openat", "open", "read",  "write",
                                              "close",  "mmap",   "brk",  "futex", NULL};
    StraceSurvey seen = {0};
    bool is_in_call = false;
    for (Span line; seen.lines < max_lines && take_line(&head, &line);) {
        const StraceLine parsed = parse_strace_line(line);
        Frame frame;
        const bool is_frame =
            seen.results > 0 && parse_strace_frame(line, &frame) && frame.module.length > 0;
        is_in_call |= parsed.kind == STRACE_CALL || parsed.kind == STRACE_RESUMED;
        const StraceEnding ending = parse_strace_ending(is_in_call ? line : SPAN(""));
        is_in_call &= ending.kind == ENDING_NONE;
        seen.lines += line.length > 0;
        seen.fitting_lines += is_frame || parsed.kind == STRACE_EVENT || ending.kind != ENDING_NONE;
        seen.has_stacks |= is_frame;
        if (ending.kind != ENDING_RESULT)
            continue;
        seen.results++;
        seen.has_durations |= !isnan(ending.microseconds);
        seen.has_clock |= parsed.clock != CLOCK_NONE;
        seen.has_usual_call |= parsed.pid > 0 || span_is_any(parsed.name, usual_calls);
    }
    return seen;
}

/* Its times look like the prefix of a CI log, which detection strips unless the text reads better
 * with it. So a log with times is surer than one without. */
static Sniff sniff_strace(Span head)
{
    enum { LINES_LOOKED_AT = 100 };
    const StraceSurvey seen = survey(head, LINES_LOOKED_AT);
    const bool fits = seen.fitting_lines * 3 >= seen.lines &&
                      (seen.has_durations || seen.has_usual_call || seen.results >= 10);
    /* ltrace's lines are alike, but its calls lie inside one another. */
    if (!fits || span_contains(head, "+++ exited (status") ||
        span_contains(head_start(head), "__libc_start_main("))
        return SNIFF_NO;
    return seen.has_clock ? SNIFF_CERTAIN : SNIFF_STRONG;
}

static double advance_clock(Strace *strace, const StraceLine *line)
{
    enum { DAY_SECONDS = 86400 };
    if (line->clock == CLOCK_NONE)
        return NAN;
    if (line->clock == CLOCK_OF_DAY &&
        strace->midnight + line->seconds < strace->now - DAY_SECONDS / 2.0)
        strace->midnight += DAY_SECONDS;
    strace->now =
        line->seconds + (line->clock == CLOCK_SINCE_LAST ? strace->now : strace->midnight);
    reader_in_window(strace->reader, strace->now);
    return strace->now;
}

static void add_call(Strace *strace, const SystemCall *call)
{
    Reader *reader = strace->reader;
    Profile *profile = reader->profile;
    const double values[STRACE_METRIC_COUNT] = {call->ending.microseconds, 1,
                                                call->ending.has_failed};
    const double duration = fmax(call->ending.microseconds / 1e6, 0);
    g_array_prepend_val(strace->frames, call->name);
    const Sample sample = {
        .stack = reader_stack(reader, (SymbolId *)strace->frames->data,
                              profile->table ? 1 : strace->frames->len),
        .thread = call->thread,
        .weight = values[strace->metric],
        .has_time = !isnan(call->seconds),
        /* The time of a line is when it was begun, which for a resumed call is its end. */
        .seconds = call->seconds - (call->is_resumed ? duration : 0),
        .duration = strace->metric == STRACE_TIME ? duration : 0,
    };
    if (!reader_add_sample(reader, sample))
        return;
    for (StraceMetric each = strace->first_metric; profile->table && each < STRACE_METRIC_COUNT;
         each++)
        table_add(profile->table, table_row(profile->table, call->name),
                  each - strace->first_metric, values[each]);
    if (profile->distributions)
        profile_add_duration(profile, call->name, call->ending.microseconds);
}

/* `<... futex resumed>) = ?` was cut off by the end of its process. exit_group ends so by design.
 */
static bool was_killed_in(const Strace *strace, const SystemCall *call)
{
    return call->is_resumed && call->ending.kind == ENDING_NO_RETURN &&
           !g_str_has_prefix(profile_symbol(strace->reader->profile, call->name)->name, "exit");
}

static void end_call(Strace *strace)
{
    const SystemCall *call = &strace->call;
    const bool is_whole = call->ending.kind == ENDING_RESULT &&
                          (strace->first_metric != STRACE_TIME || call->ending.microseconds >= 0);
    if (call->name != NO_SYMBOL && is_whole)
        add_call(strace, call);
    else if (call->name != NO_SYMBOL &&
             (call->ending.kind == ENDING_UNFINISHED || was_killed_in(strace, call)))
        strace->unfinished_count++;
    else if (call->name != NO_SYMBOL && call->ending.kind != ENDING_NO_RETURN)
        reader_skip_lines(strace->reader, (LineSet){1, strace->call_line});
    strace->call.name = NO_SYMBOL;
    g_array_set_size(strace->frames, 0);
}

static void begin_record(Strace *strace, const StraceLine *line, Span text)
{
    Reader *reader = strace->reader;
    end_call(strace);
    const double seconds = advance_clock(strace, line);
    if (line->kind == STRACE_EVENT)
        return;
    const Span command = line->command.length > 0 ? line->command : SPAN("thread");
    strace->call = (SystemCall){
        .name = reader_frame(reader, line->name, KIND_KERNEL, SPAN("")),
        .thread = line->pid > 0 ? reader_thread(reader, command, line->pid) : NO_SYMBOL,
        .seconds = seconds,
        .is_resumed = line->kind == STRACE_RESUMED,
        .ending = parse_strace_ending(text),
    };
    strace->call_line = reader->line;
    strace->unfinished_count -= line->kind == STRACE_RESUMED;
}

/* Returns false at the summary of -C, which counts the same calls again. */
static bool read_line(Strace *strace, Span text)
{
    Reader *reader = strace->reader;
    const StraceLine line = parse_strace_line(text);
    Frame frame;
    if (line.kind != STRACE_OTHER) {
        begin_record(strace, &line, text);
        reader_use_line(reader);
    } else if (strace->call.name != NO_SYMBOL && strace->call.ending.kind == ENDING_NONE) {
        /* What the program writes to the same terminal stands in the middle of its call. */
        strace->call.ending = parse_strace_ending(text);
        reader_use_line(reader);
    } else if (reader->lines.first_used && parse_strace_frame(text, &frame)) {
        g_array_append_vals(strace->frames, &(SymbolId){reader_source_frame(reader, &frame)}, 1);
        reader_use_line(reader);
    } else if (span_starts_with(span_trim_start(text), "% time ")) {
        reader_ignore_line(reader);
        return false;
    } else if (span_contains(text, "strace: ") || span_starts_with(text, " | ")) {
        reader_ignore_line(reader); /* a message, or the data that -e read= and -e write= dump */
    }
    return true;
}

static void choose_metric(Strace *strace, bool has_stacks)
{
    Reader *reader = strace->reader;
    Profile *profile = reader->profile;
    profile->table = has_stacks ? NULL : table_new();
    strace->metric = strace->first_metric;
    for (StraceMetric each = strace->first_metric; each < STRACE_METRIC_COUNT; each++) {
        if (reader_offer_metric(reader, span_of(METRICS[each][0])))
            strace->metric = each;
        if (profile->table)
            metric_set_unit(
                table_metric(profile->table, table_column(profile->table, METRICS[each][0])),
                METRICS[each][1]);
    }
    if (profile->table)
        profile->table->chosen = strace->metric - strace->first_metric;
    metric_set_unit(&profile->metric, METRICS[strace->metric][1]);
    profile->metric.is_exact = strace->metric != STRACE_TIME;
    if (strace->first_metric != STRACE_TIME)
        input_note(reader->input, NOTE_LIMIT, 0,
                   "The log has no durations, so calls are counted; record with `strace -T`.");
    else if (reader->options->keeps_durations)
        profile->distributions = distributions_new(UNIT_MICROSECONDS, false);
}

static void read_strace(Reader *reader)
{
    enum { LINES_LOOKED_AT = 1000 };
    const StraceSurvey seen = survey(reader_head(reader), LINES_LOOKED_AT);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(SymbolId));
    Strace strace = {reader, seen.has_durations ? STRACE_TIME : STRACE_CALLS,
                     .call = {.name = NO_SYMBOL}, .frames = frames};
    reader->keeps_samples_whole = true;
    choose_metric(&strace, seen.has_stacks);
    bool is_in_log = true;
    for (Span line; reader_next_line(reader, &line);) {
        if (is_in_log || parse_strace_line(line).kind != STRACE_OTHER)
            is_in_log = read_line(&strace, line);
        else if (!looks_like_run_heading(line))
            reader_ignore_line(reader);
    }
    end_call(&strace);
    if (strace.unfinished_count > 0)
        input_note(reader->input, NOTE_LIMIT, 0, "Calls that had not returned are left out: %s.",
                   number_grouped(strace.unfinished_count).text);
}

const Format strace_format = {
    .name = "strace",
    .summary = "the log of `strace -T`",
    .sniff = sniff_strace,
    .read = read_strace,
};
