#include "parsers/syscalls/strace_line.h"

#include "parsers/common/scan.h"

#include <math.h>

/* Greater than any process id or time between two calls, and less than any date since 1973. */
static const double EARLIEST_EPOCH = 1e8;

/* `41 `, `[pid 41] `, and with -Y `41<mill> `. */
static void take_pid(Span *line, StraceLine *parsed)
{
    Span rest = *line;
    const bool is_bracketed = take_prefix(&rest, "[pid ");
    rest = span_trim_start(rest);
    double pid = 0;
    Span command = {0};
    if (!parse_number(take_digits(&rest), &pid) || pid >= EARLIEST_EPOCH)
        return;
    if (take_prefix(&rest, "<") && (!take_field(&rest, '>', &command) || !rest.data))
        return;
    if ((is_bracketed && !take_prefix(&rest, "]")) || rest.length == 0 || !is_blank(rest.data[0]))
        return;
    parsed->pid = (int64_t)pid;
    parsed->command = command;
    *line = span_trim_start(rest);
}

static void take_time(Span *line, StraceLine *parsed)
{
    Span rest = *line;
    Span word = {0};
    if (rest.length == 0 || !is_digit(rest.data[0]) || !take_word(&rest, &word))
        return;
    double seconds = 0;
    size_t parts = 0;
    for (Span part; take_field(&word, ':', &part); parts++) {
        double number = 0;
        if (!parse_number(part, &number))
            return;
        seconds = seconds * 60 + number;
    }
    parsed->seconds = seconds;
    parsed->clock = parts > 1                   ? CLOCK_OF_DAY
                    : seconds >= EARLIEST_EPOCH ? CLOCK_OF_EPOCH
                                                : CLOCK_SINCE_LAST;
    *line = span_trim_start(rest);
}

static Span take_call_name(Span *line)
{
    size_t length = 0;
    while (length < line->length &&
           (g_ascii_isalnum(line->data[length]) || line->data[length] == '_'))
        length++;
    const Span name = span_head(*line, length);
    *line = span_after(*line, length);
    return name;
}

StraceLine parse_strace_line(Span line)
{
    StraceLine parsed = {0};
    line = span_trim_start(line);
    take_pid(&line, &parsed);
    take_time(&line, &parsed);
    /* -r beside -t, the call's number of -n, and the address of -i. */
    if (span_starts_with(line, "(+"))
        take_through(&line, ") ");
    for (int i = 0; i < 2 && span_starts_with(line, "["); i++)
        take_through(&line, "] ");
    if (span_starts_with(line, "--- ") || span_starts_with(line, "+++ ")) {
        parsed.kind = STRACE_EVENT;
        return parsed;
    }
    const bool is_resumed = take_prefix(&line, "<... ");
    parsed.name = take_call_name(&line);
    if (parsed.name.length > 0 && !is_digit(parsed.name.data[0]) &&
        span_starts_with(line, is_resumed ? " resumed>" : "("))
        parsed.kind = is_resumed ? STRACE_RESUMED : STRACE_CALL;
    return parsed;
}

/* What follows the last `) = `, where more blanks may stand before the sign; or nothing. */
static Span find_result(Span line)
{
    Span before = line;
    for (const char *sign; (sign = span_find_last(before, '='));) {
        before = span_between(line.data, sign);
        if (span_starts_with(span_from(line, sign), "= ") && span_ends_with(before, " ") &&
            span_ends_with(span_trim_end(before), ")"))
            return span_from(line, sign + 2);
    }
    return SPAN("");
}

StraceEnding parse_strace_ending(Span line)
{
    StraceEnding ending = {.microseconds = NAN};
    if (span_ends_with(line, " ...>")) {
        ending.kind = ENDING_UNFINISHED;
        return ending;
    }
    Span result = find_result(line);
    if (result.length == 0 || !(is_digit(result.data[0]) || strchr("-?", result.data[0])))
        return ending;
    ending.has_failed = span_starts_with(result, "-1 ") || span_starts_with(result, "? E");
    ending.kind = result.data[0] == '?' && !ending.has_failed ? ENDING_NO_RETURN : ENDING_RESULT;
    Span last = {0};
    double seconds = 0;
    if (take_last_word(&result, &last) && take_prefix(&last, "<") && take_suffix(&last, ">") &&
        parse_number(last, &seconds)) {
        ending.kind = ENDING_RESULT;
        ending.microseconds = round(seconds * 1e9) / 1e3;
    }
    return ending;
}

bool parse_strace_frame(Span line, Frame *frame)
{
    line = span_trim_start(line);
    if (!take_prefix(&line, "> "))
        return false;
    const char *end = span_find(line, ") [0x");
    const char *open = end ? find_opening_parenthesis(span_between(line.data, end + 1)) : NULL;
    *frame = (Frame){0};
    if (!open) {
        /* The unwinder has given up, and says why. */
        frame->name = SPAN(NAME_TRUNCATED);
        return true;
    }
    frame->module = span_between(line.data, open);
    frame->name = span_between(open + 1, end);
    Span place = span_from(line, end);
    if (take_through(&place, "] ") && take_line_number(&place, &frame->line))
        frame->line_file = place;
    return true;
}
