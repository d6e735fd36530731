#include "parsers/perf/script/header.h"

#include "parsers/perf/script/frame.h"

#include <math.h>

enum {
    PERIOD_COLUMNS = 10, /* a process id has 5 or 7, which is all that tells the two apart */
    MIN_PID_COLUMNS = 5,
    CPU_COLUMNS = 3, /* with -L, which leaves out its brackets */
    MAX_HEADER_WORDS = 16,
    MAX_COMMAND_BYTES = 16,
    TIME_DECIMALS = 6,
};

static bool is_time(Span word, double *seconds)
{
    return is_digit(word.data[0]) && span_ends_with(word, ":") &&
           memchr(word.data, '.', word.length) &&
           parse_number(span_head(word, word.length - 1), seconds);
}

static bool is_event(Span word)
{
    return word.length > 1 && span_end(word)[-1] == ':' && span_end(word)[-2] != ':';
}

static bool is_common_event(Span event)
{
    static const char *const names[] = {"cycles",     "instructions", "branches",   "faults", "cs",
                                        "migrations", "cpu-clock",    "task-clock", NULL};
    Span name = {0};
    take_field(&event, ':', &name);
    return span_is_any(name, names);
}

/* Any other event is more than a plain word, as `samples` is in "Here are 2 samples:". */
static bool is_likely_event(Span event)
{
    size_t letters = 0;
    while (letters < event.length && g_ascii_isalpha(event.data[letters]))
        letters++;
    return letters > 0 && (letters < event.length || is_common_event(event));
}

static bool is_cpu(Span word)
{
    return span_starts_with(word, "[") && span_ends_with(word, "]") &&
           (span_is_digits((Span){word.data + 1, word.length - 2}) || span_is(word, "[-01]"));
}

static bool is_process_id(Span word)
{
    for (Span id; take_field(&word, '/', &id);) {
        if (!span_is_digits(id) && !span_is(id, "-1"))
            return false;
    }
    return true;
}

static bool is_misc_flags(Span word)
{
    for (size_t i = 0; i < word.length; i++) {
        if (!strchr("KUHGgMESp", word.data[i]))
            return false;
    }
    return word.length > 0 && word.length <= strlen("KUHSp");
}

static bool is_date(Span word)
{
    return word.length == strlen("2026-01-05") && span_leading_digits(word).length == 4 &&
           word.data[4] == '-' && word.data[7] == '-';
}

static bool is_time_of_day(Span word)
{
    return word.length > strlen("07:05:57.") && is_digit(word.data[0]) && word.data[2] == ':' &&
           word.data[5] == ':' && word.data[8] == '.';
}

/* A text, cut before its last word. Both parts are empty if it has none. */
typedef struct {
    Span before;
    Span word;
} Tail;

static Tail tail_of(Span text)
{
    Tail tail = {text, span_head(text, 0)};
    if (!take_last_word(&tail.before, &tail.word))
        tail.before.length = 0;
    return tail;
}

/* How many columns the word is set flush right in. */
static size_t tail_columns(Tail tail)
{
    return (size_t)(span_end(tail.word) - span_end(tail.before)) - (tail.before.length > 0);
}

/* With -L the CPU is a bare number. `pid/tid` is padded on its right, and a pid alone on its left.
 */
static bool is_bare_cpu(Tail tail)
{
    if (!span_is_digits(tail.word) || tail.word.length > CPU_COLUMNS)
        return false;
    const Tail pid = tail_of(tail.before);
    return is_process_id(pid.word) && tail_columns(pid) >= MIN_PID_COLUMNS &&
           (tail_columns(tail) == CPU_COLUMNS || span_contains(pid.word, "/"));
}

/* `VM:4100 VCPU:001`, which stands before a guest's sample. */
static Span without_guest(Span text)
{
    static const char *const labels[] = {"VM:", "VCPU:"};
    for (size_t i = 0; span_starts_with(text, "V") && i < G_N_ELEMENTS(labels); i++) {
        Span rest = text;
        Span number = {0};
        if (take_prefix(&rest, labels[i]) && take_word(&rest, &number) && span_is_digits(number))
            text = span_trim_start(rest);
    }
    return text;
}

/* A command may hold anything, so the fields after it are taken from the right. */
static void parse_command(Span text, PerfHeader *header)
{
    Tail tail = tail_of(text);
    if (is_time_of_day(tail.word) && is_date(tail_of(tail.before).word))
        tail = tail_of(tail_of(tail.before).before);
    if (is_misc_flags(tail.word)) {
        const Tail next = tail_of(tail.before);
        tail = is_cpu(next.word) || is_process_id(next.word) ? next : tail;
    }
    if (is_cpu(tail.word) || is_bare_cpu(tail))
        tail = tail_of(tail.before);
    const bool has_id = is_process_id(tail.word);
    for (Span ids = tail.word; has_id && take_field(&ids, '/', &header->thread_id);)
        continue;
    const Span command = has_id ? tail.before : span_between(text.data, span_end(tail.word));
    header->command = span_trim(without_guest(span_trim_start(command)));
}

static void parse_after_time(Span rest, PerfHeader *header)
{
    Span word = {0};
    header->rest = rest;
    bool has_word = take_word(&rest, &word);
    if (has_word && span_is_digits(word)) {
        const Span period = word;
        const Span after_period = rest;
        has_word = take_word(&rest, &word);
        /* With neither period nor event, the number is the address of a frame. */
        if (has_word && !is_event(word) && !span_is_hex(word))
            return;
        parse_number(period, &header->period);
        header->rest = after_period;
    }
    if (has_word && is_event(word)) {
        header->event = span_head(word, word.length - 1);
        header->rest = rest;
    }
}

/* With no time between them, a last number is the period if it is set wide, or follows the CPU. */
static Span take_period(Span text, PerfHeader *header)
{
    const Tail tail = tail_of(text);
    if (!span_is_digits(tail.word) ||
        (tail_columns(tail) < PERIOD_COLUMNS && !is_cpu(tail_of(tail.before).word)))
        return text;
    parse_number(tail.word, &header->period);
    return tail.before;
}

static void parse_without_time(Span line, Span event, PerfHeader *header)
{
    if (event.length > 0) {
        header->event = span_head(event, event.length - 1);
        header->rest = span_from(line, span_end(event));
        line = span_between(line.data, event.data);
    }
    const Span before_period = take_period(line, header);
    parse_command(before_period, header);
    const bool has_numbers = header->command.length < span_trim(line).length;
    const bool is_distinctive = event.length == 0 ? header->rest.length > 0
                                : has_numbers     ? is_likely_event(header->event)
                                                  : is_common_event(header->event);
    header->is_marked = is_distinctive && header->command.length <= MAX_COMMAND_BYTES;
}

/* Prose has "version 6.1:" and "at 10.30:". */
static bool is_full_time(Span word)
{
    return span_end(word) - (const char *)memchr(word.data, '.', word.length) > TIME_DECIMALS + 1;
}

/* `time` is a word of `line`, whose seconds the header has. */
static void parse_around_time(Span line, Span time, PerfHeader *header)
{
    parse_command(span_between(line.data, time.data), header);
    parse_after_time(span_from(line, span_end(time)), header);
    header->is_marked = is_full_time(time) || is_likely_event(header->event);
}

/* In nearly every header the first colon ends the time, which spares a look at each word. */
static Span word_to_first_colon(Span line)
{
    enum { USUAL_TIME_END = 64 };
    const char *colon = memchr(line.data, ':', MIN(line.length, USUAL_TIME_END));
    const char *space = colon ? span_find_last(span_between(line.data, colon), ' ') : NULL;
    return space && span_starts_with(span_from(line, colon + 1), " ")
               ? span_between(space + 1, colon + 1)
               : SPAN("");
}

PerfHeader perf_parse_header(Span line)
{
    PerfHeader header = {SPAN(""), SPAN(""), NAN, NAN, SPAN(""), SPAN(""), false};
    Span rest = line;
    Span event = SPAN("");
    Span word = word_to_first_colon(line);
    if (word.length > 0 && is_time(word, &header.seconds)) {
        parse_around_time(line, word, &header);
        return header;
    }
    const char *before = line.data;
    for (int count = 0; count < MAX_HEADER_WORDS && take_word(&rest, &word); count++) {
        if (count > 0 && event.length == 0 && rest.length > 0 &&
            perf_fills_address_column(before, word)) {
            header.rest = span_from(line, before);
            line = span_between(line.data, before);
            break;
        }
        before = span_end(word);
        if (span_end(word)[-1] != ':')
            continue;
        if (is_time(word, &header.seconds)) {
            parse_around_time(line, word, &header);
            return header;
        }
        /* A command such as `tmux: server` may come before the event. */
        if (is_event(word) && event.length == 0 && (count > 0 || is_common_event(word)))
            event = word;
    }
    parse_without_time(line, event, &header);
    return header;
}
