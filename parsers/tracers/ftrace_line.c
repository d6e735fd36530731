#include "parsers/tracers/ftrace_line.h"

#include "parsers/common/non_profile.h"

#include <math.h>

/* trace-cmd may put the name of a file and of an instance before the command. */
enum { MAX_TASK_BYTES = 96, MAX_FLAGS = 8 };

static inline bool take_char(Span *text, char wanted)
{
    if (text->length == 0 || text->data[0] != wanted)
        return false;
    *text = span_after(*text, 1);
    return true;
}

/* `(  610)`, or `(-------)` where it is not known. */
static void skip_thread_group(Span *text)
{
    const char *close = take_char(text, '(') ? span_find(span_head(*text, 12), ")") : NULL;
    if (close)
        *text = span_trim_start(span_from(*text, close + 1));
}

/* The third of them tells of an interrupt. */
static WakeContext context_of(Span flags)
{
    if (flags.length < strlen("d..2"))
        return CONTEXT_UNSTATED;
    if (flags.data[2] == '.')
        return CONTEXT_THREAD;
    return flags.data[2] == 's' ? CONTEXT_SOFT_INTERRUPT : CONTEXT_HARD_INTERRUPT;
}

static bool take_cpu_and_flags(Span *text, FtraceRecord *record)
{
    const bool is_bracketed = take_char(text, '[');
    if (!take_id(text, &record->cpu) || record->cpu >= FTRACE_MAX_CPUS)
        return false;
    if (is_bracketed ? !take_char(text, ']') : text->length == 0 || is_blank(text->data[0]))
        return false;
    *text = span_trim_start(*text);
    Span flags = span_head(*text, 0);
    while (flags.length < text->length && !is_blank(flags.data[flags.length]) &&
           !is_digit(flags.data[0]))
        flags.length++;
    *text = span_after(*text, flags.length);
    record->context = context_of(flags);
    /* In `Thread-1 12/13 5.000000:`, perf prints no CPU and no flags. */
    return flags.length == 0 || (flags.length <= MAX_FLAGS && flags.data[0] != '/');
}

/* `12.000345:`, in one pass. The quotient is rounded as parse_number() rounds it. */
static inline bool take_usual_time(Span *text, double *seconds)
{
    enum { DECIMALS = 6, MICROSECONDS = 1000000 };
    Span rest = *text;
    uint32_t whole = 0;
    uint32_t fraction = 0;
    if (!take_id(&rest, &whole) || !take_char(&rest, '.') || rest.length <= DECIMALS ||
        rest.data[DECIMALS] != ':')
        return false;
    Span decimals = span_head(rest, DECIMALS);
    if (!take_id(&decimals, &fraction) || decimals.length > 0)
        return false;
    *seconds = (double)((int64_t)whole * MICROSECONDS + fraction) / MICROSECONDS;
    *text = span_trim_start(span_after(rest, DECIMALS + 1));
    return true;
}

static bool take_time(Span *text, double *seconds)
{
    *text = span_trim_start(*text);
    if (take_usual_time(text, seconds))
        return true;
    const Span rest = *text;
    const char *colon = memchr(rest.data, ':', span_head(rest, 32).length);
    if (!colon)
        return false;
    const Span stamp = span_between(rest.data, colon);
    *text = span_trim_start(span_from(rest, colon + 1));
    if (parse_number(stamp, seconds)) {
        *seconds = memchr(stamp.data, '.', stamp.length) ? *seconds : (double)NAN;
        return true;
    }
    /* In the latency format, a mark for a long delay may follow the unit. */
    const char *unit = span_find(stamp, "us");
    if (!unit || colon - unit > 3 || !parse_number(span_between(stamp.data, unit), seconds))
        return false;
    *seconds /= 1e6;
    return true;
}

bool ftrace_parse_after_head(Span text, FtraceRecord *record)
{
    record->rest = text;
    return take_time(&record->rest, &record->seconds);
}

static bool parse_from_pid(const char *line, Span text, FtraceRecord *record)
{
    if (!take_id(&text, &record->pid) || text.length == 0 || !is_blank(text.data[0]))
        return false;
    text = span_trim_start(text);
    skip_thread_group(&text);
    if (!take_cpu_and_flags(&text, record))
        return false;
    record->head_bytes = (uint32_t)span_trim_end(span_between(line, text.data)).length;
    return ftrace_parse_after_head(text, record);
}

/* trace-cmd's padding tells `instance:    sh` from a command such as `tmux: server`. */
static Span without_instance(Span task)
{
    for (size_t at = task.length; at >= strlen(":  "); at--) {
        if (task.data[at - 1] == ' ' && span_ends_with(span_head(task, at), ":  "))
            return span_trim_start(span_after(task, at));
    }
    return task;
}

bool ftrace_parse_record(Span line, FtraceRecord *record)
{
    const char *start = line.data;
    line = span_trim_start(line);
    const char *end = span_end(span_head(line, MAX_TASK_BYTES));
    if (span_starts_with(line, "#"))
        return false;
    for (const char *dash = line.data; dash < end; dash++) {
        if (*dash == '-' && parse_from_pid(start, span_from(line, dash + 1), record)) {
            record->command = without_instance(span_between(line.data, dash));
            return true;
        }
    }
    return false;
}

Span ftrace_leading_name(Span text)
{
    size_t length = 0;
    while (length < text.length && (g_ascii_isalnum(text.data[length]) ||
                                    text.data[length] == '_' || text.data[length] == '.'))
        length++;
    return span_head(text, length);
}

/* trace-cmd prints stacks and function calls as events. */
static FtraceBody parse_event(Span name, Span fields)
{
    if (fields.length > 0 && !is_blank(fields.data[0]))
        return (FtraceBody){BODY_UNREADABLE, name};
    if (span_is(name, "kernel_stack"))
        return (FtraceBody){BODY_KERNEL_STACK, name};
    if (span_is(name, "user_stack"))
        return (FtraceBody){BODY_USER_STACK, span_trim_start(fields)};
    if ((span_is(name, "function") || span_is(name, "func_repeats")) && fields.length > 0)
        return (FtraceBody){BODY_FUNCTION, span_trim_start(fields)};
    return (FtraceBody){BODY_EVENT, name};
}

FtraceBody ftrace_parse_body(Span text)
{
    Span name = ftrace_leading_name(text);
    Span rest = span_after(text, name.length);
    if (name.length > 0 && take_prefix(&rest, ":"))
        return parse_event(name, rest);
    if (span_starts_with(text, "<stack trace"))
        return (FtraceBody){BODY_KERNEL_STACK, text};
    if (span_starts_with(text, "<user stack trace"))
        return (FtraceBody){BODY_USER_STACK, text};
    if (name.length > 0 && span_contains(rest, " <-"))
        return (FtraceBody){BODY_FUNCTION, text};
    if (span_starts_with(rest, "(") && take_prefix(&name, "sys_"))
        return (FtraceBody){BODY_SYSCALL_ENTER, name};
    if (span_starts_with(rest, " -> ") && take_prefix(&name, "sys_"))
        return (FtraceBody){BODY_SYSCALL_EXIT, name};
    const bool is_name = name.length > 0 && !span_is_digits(name);
    return (FtraceBody){is_name ? BODY_BARE_NAME : BODY_UNREADABLE, text};
}

Frame ftrace_function(Span text)
{
    size_t length = 0;
    while (length < text.length && text.data[length] != ' ' && text.data[length] != '(')
        length++;
    Span rest = span_after(text, length);
    Span module = SPAN("");
    if (take_prefix(&rest, " ["))
        take_field(&rest, ']', &module);
    return (Frame){name_without_offset(span_head(text, length)), module, .kind = KIND_KERNEL};
}

/* `# entries-in-buffer/entries-written: 140080/250280   #P:4` */
static void read_overwritten(FtraceLosses *losses, Span rest)
{
    Span counts = {0};
    Span first = {0};
    double kept = 0;
    double written = 0;
    if (take_word(&rest, &counts) && take_field(&counts, '/', &first) &&
        parse_number(first, &kept) && parse_number(counts, &written))
        losses->count += MAX(written - kept, 0);
}

/* `CPU:2 [LOST 12 EVENTS]` or `CPU:2 [12 EVENTS DROPPED]`, each also without the number. */
static void read_dropped(FtraceLosses *losses, Span line)
{
    Span word = {0};
    double count = 0;
    take_field(&line, '[', &word);
    if (!line.data)
        return;
    take_prefix(&line, "LOST");
    if (take_word(&line, &word) && parse_number(word, &count))
        losses->count += count;
    else
        losses->has_uncounted = true;
}

/* `version = 6`, `cpus=4`, `CPU 3 is empty`, and what `trace-cmd record` prints as it ends. */
static bool is_trace_cmd_header(Span line)
{
    return span_starts_with(line, "version = ") || span_starts_with(line, "cpus=") ||
           span_ends_with(line, " bytes in size") || span_ends_with(line, " uncompressed)") ||
           (span_starts_with(line, "CPU") &&
            (span_ends_with(line, " is empty") || span_contains(line, " data recorded at ")));
}

bool ftrace_read_header(FtraceLosses *losses, Span line)
{
    line = span_trim_start(line);
    if (take_prefix(&line, "# entries-in-buffer/entries-written:"))
        read_overwritten(losses, line);
    else if (span_contains(line, "CPU:") && span_contains(line, "EVENTS"))
        read_dropped(losses, line);
    else if (span_starts_with(line, "#") ? looks_like_run_heading(line)
                                         : !is_trace_cmd_header(line))
        return false;
    return true;
}

void ftrace_note_losses(const FtraceLosses *losses, Profile *profile)
{
    if (losses->count > 0) {
        input_note(profile->input, NOTE_LIMIT, 0, "The trace buffer lost %s%s.",
                   losses->has_uncounted ? "more than " : "",
                   number_with_unit(losses->count, UNIT_EVENTS).text);
    } else if (losses->has_uncounted) {
        input_note(profile->input, NOTE_LIMIT, 0, "The trace buffer lost some events.");
    }
}
