#include "parsers/tracers/ftrace_line.h"

#include "parsers/common/non_profile.h"

#include <math.h>

/* trace-cmd may put the name of a file and of an instance before the command. */
enum { MAX_TASK_BYTES = 96, MAX_FLAGS = 8, MAX_ID_DIGITS = 9 };

static inline bool take_char(Span *text, char wanted)
{
    if (text->length == 0 || text->data[0] != wanted)
        return false;
    *text = span_after(*text, 1);
    return true;
}

bool ftrace_take_id(Span *text, uint32_t *id)
{
    size_t length = 0;
    uint32_t value = 0;
    for (; length < text->length && is_digit(text->data[length]); length++)
        value = value * 10 + (uint32_t)(text->data[length] - '0');
    if (length == 0 || length > MAX_ID_DIGITS)
        return false;
    *id = value;
    *text = span_after(*text, length);
    return true;
}

/* `(  610)`, or `(-------)` where it is not known. */
static void skip_thread_group(Span *text)
{
    const char *close = take_char(text, '(') ? span_find(span_head(*text, 12), ")") : NULL;
    if (close)
        *text = span_trim_start(span_from(*text, close + 1));
}

static bool take_cpu_and_flags(Span *text, uint32_t *cpu)
{
    const bool is_bracketed = take_char(text, '[');
    if (!ftrace_take_id(text, cpu) || *cpu >= FTRACE_MAX_CPUS)
        return false;
    if (is_bracketed ? !take_char(text, ']') : text->length == 0 || is_blank(text->data[0]))
        return false;
    *text = span_trim_start(*text);
    Span flags = {0};
    if (text->length > 0 && !is_digit(text->data[0]))
        take_word(text, &flags);
    /* In `Thread-1 12/13 5.000000:`, perf prints no CPU and no flags. */
    return flags.length == 0 || (flags.length <= MAX_FLAGS && flags.data[0] != '/');
}

static bool take_time(Span *text, double *seconds)
{
    const Span rest = span_trim_start(*text);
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

static bool parse_from_pid(Span text, FtraceRecord *record)
{
    if (!ftrace_take_id(&text, &record->pid) || text.length == 0 || !is_blank(text.data[0]))
        return false;
    text = span_trim_start(text);
    skip_thread_group(&text);
    if (!take_cpu_and_flags(&text, &record->cpu) || !take_time(&text, &record->seconds))
        return false;
    record->rest = text;
    return true;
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
    line = span_trim_start(line);
    const char *end = span_end(span_head(line, MAX_TASK_BYTES));
    if (span_starts_with(line, "#"))
        return false;
    for (const char *dash = line.data; dash < end; dash++) {
        if (*dash == '-' && parse_from_pid(span_from(line, dash + 1), record)) {
            record->command = without_instance(span_between(line.data, dash));
            return true;
        }
    }
    return false;
}

SymbolId ftrace_function(Reader *reader, Span text)
{
    size_t length = 0;
    while (length < text.length && text.data[length] != ' ' && text.data[length] != '(')
        length++;
    Span rest = span_after(text, length);
    Span module = SPAN("");
    if (take_prefix(&rest, " ["))
        take_field(&rest, ']', &module);
    return reader_frame(reader, name_without_offset(span_head(text, length)), KIND_KERNEL, module);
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

bool ftrace_read_header(Reader *reader, FtraceLosses *losses, Span line)
{
    line = span_trim_start(line);
    if (take_prefix(&line, "# entries-in-buffer/entries-written:"))
        read_overwritten(losses, line);
    else if (span_contains(line, "CPU:") && span_contains(line, "EVENTS"))
        read_dropped(losses, line);
    else if (span_starts_with(line, "#") ? looks_like_run_heading(line)
                                         : !is_trace_cmd_header(line))
        return false;
    reader_ignore_line(reader);
    return true;
}

void ftrace_note_losses(const FtraceLosses *losses, Profile *profile)
{
    if (losses->count > 0) {
        profile_note(profile, NOTE_LIMIT, 0, "The trace buffer lost %s%s.",
                     losses->has_uncounted ? "more than " : "",
                     number_with_unit(losses->count, UNIT_EVENTS).text);
    } else if (losses->has_uncounted) {
        profile_note(profile, NOTE_LIMIT, 0, "The trace buffer lost some events.");
    }
}
