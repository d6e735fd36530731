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
    return is_digit(word.data[0]) && take_suffix(&word, ":") && span_contains(word, ".") &&
           parse_number(word, seconds);
}

static bool is_event(Span word)
{
    return word.length > 1 && span_end(word)[-1] == ':' && span_end(word)[-2] != ':';
}

static bool is_common_event(Span event)
{
    static const char *const names[] = {"cycles", "instructions", "branches",  "faults",
                                        "cs",     "migrations",   "cpu-clock", "task-clock"};
    Span name = {0};
    take_field(&event, ':', &name);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (span_is(name, names[i]))
            return true;
    }
    return false;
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
    return take_prefix(&word, "[") && take_suffix(&word, "]") &&
           (span_is_digits(word) || span_is(word, "-01"));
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
    return word.length <= strlen("KUHSp");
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

/* Removes the last word if it passes `test`, and returns how many columns it was set in, or 0. */
static size_t drop_last(Span *text, bool (*test)(Span))
{
    Span rest = *text;
    Span word = {0};
    if (!take_last_word(&rest, &word) || !test(word))
        return 0;
    *text = rest;
    return (size_t)(span_end(word) - span_end(rest)) - (rest.length > 0);
}

/* `VM:4100 VCPU:001`, which stands before a guest's sample. */
static Span without_guest(Span text)
{
    static const char *const labels[] = {"VM:", "VCPU:"};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        Span rest = span_trim_start(text);
        Span number = {0};
        if (take_prefix(&rest, labels[i]) && take_word(&rest, &number) && span_is_digits(number))
            text = rest;
    }
    return text;
}

/* A command may hold anything, so the fields after it are taken from the right. */
static void parse_command(Span text, PerfHeader *header)
{
    Span rest = text;
    if (drop_last(&rest, is_time_of_day) && drop_last(&rest, is_date))
        text = rest;
    rest = text;
    if (drop_last(&rest, is_misc_flags) &&
        (drop_last(&rest, is_cpu) || drop_last(&rest, is_process_id)))
        drop_last(&text, is_misc_flags);
    rest = text;
    if (!drop_last(&text, is_cpu) && drop_last(&rest, span_is_digits) >= CPU_COLUMNS) {
        /* `pid/tid` is padded on its right, and a pid alone on its left. */
        const bool is_narrow = span_trim_end(text).length - rest.length == CPU_COLUMNS + 1;
        Span before = rest;
        if (drop_last(&before, is_process_id) >= MIN_PID_COLUMNS &&
            (is_narrow || span_contains(span_after(rest, before.length), "/")))
            text = rest;
    }
    rest = span_trim_end(text);
    if (drop_last(&text, is_process_id)) {
        for (Span ids = span_trim(span_after(rest, text.length));
             take_field(&ids, '/', &header->thread_id);)
            continue;
    }
    header->command = span_trim(without_guest(text));
}

static void parse_after_time(Span rest, PerfHeader *header)
{
    Span word = {0};
    header->rest = rest;
    if (take_word(&rest, &word) && span_is_digits(word)) {
        Span next = {0};
        Span after = rest;
        /* With neither period nor event, the number is the address of a frame. */
        if (take_word(&after, &next) && !is_event(next) && !span_is_hex(next))
            return;
        parse_number(word, &header->period);
        header->rest = rest;
    }
    rest = header->rest;
    if (take_word(&rest, &word) && is_event(word)) {
        header->event = span_head(word, word.length - 1);
        header->rest = rest;
    }
}

/* With no time between them, a last number is the period if it is set wide, or follows the CPU. */
static Span take_period(Span text, PerfHeader *header)
{
    Span before = text;
    Span word = {0};
    if (!take_last_word(&before, &word) || !span_is_digits(word))
        return text;
    const size_t columns = (size_t)(span_end(word) - span_end(before));
    Span before_cpu = before;
    if (columns < PERIOD_COLUMNS + (before.length > 0) && !drop_last(&before_cpu, is_cpu))
        return text;
    parse_number(word, &header->period);
    return before;
}

static void parse_without_time(Span line, Span event, PerfHeader *header)
{
    if (event.length > 0) {
        header->event = span_head(event, event.length - 1);
        header->rest = span_between(span_end(event), span_end(line));
        line = span_between(line.data, event.data);
    }
    const Span before_period = take_period(line, header);
    parse_command(before_period, header);
    const bool has_numbers = header->command.length < span_trim(line).length;
    const bool is_telling = event.length == 0 ? header->rest.length > 0
                            : has_numbers     ? is_likely_event(header->event)
                                              : is_common_event(header->event);
    header->is_marked = is_telling && header->command.length <= MAX_COMMAND_BYTES;
}

/* Prose has "version 6.1:" and "at 10.30:". */
static bool is_full_time(Span word)
{
    return span_end(word) - (const char *)memchr(word.data, '.', word.length) > TIME_DECIMALS + 1;
}

PerfHeader perf_parse_header(Span line)
{
    PerfHeader header = {SPAN(""), SPAN(""), NAN, NAN, SPAN(""), SPAN(""), false};
    Span rest = line;
    Span event = SPAN("");
    Span word = {0};
    const char *before = line.data;
    for (int count = 0; count < MAX_HEADER_WORDS && take_word(&rest, &word); count++) {
        if (count > 0 && event.length == 0 && rest.length > 0 &&
            perf_fills_address_column(before, word)) {
            header.rest = span_between(before, span_end(line));
            line = span_between(line.data, before);
            break;
        }
        before = span_end(word);
        if (span_end(word)[-1] != ':')
            continue;
        if (is_time(word, &header.seconds)) {
            parse_command(span_between(line.data, word.data), &header);
            parse_after_time(rest, &header);
            header.is_marked = is_full_time(word) || is_likely_event(header.event);
            return header;
        }
        /* A command such as `tmux: server` may come before the event. */
        if (is_event(word) && event.length == 0 && (count > 0 || is_common_event(word)))
            event = word;
    }
    parse_without_time(line, event, &header);
    return header;
}
