#include "parsers/perf/script/line.h"

#include "parsers/common/names.h"

#include <math.h>

enum {
    ADDRESS_COLUMNS = 16,
    SHORTEST_ADDRESS = 4, /* of a sample; `dd` and `cc1` are commands */
    PERIOD_COLUMNS = 10,  /* a process id has 5 or 7, which is all that tells the two apart */
    MAX_HEADER_WORDS = 16,
    LONGEST_COMMAND = 16,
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

/* perf sets an address flush right in a column of its own. `before` is where the last word ended.
 */
static bool fills_address_column(const char *before, Span word)
{
    return span_end(word) - before > ADDRESS_COLUMNS && word.length <= ADDRESS_COLUMNS &&
           word.length >= SHORTEST_ADDRESS && span_is_hex(word);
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
    return word.length == 1 && strchr("KUHGg", word.data[0]);
}

/* Removes the last word if it passes `test`. */
static bool drop_last(Span *text, bool (*test)(Span))
{
    Span rest = *text;
    Span word = {0};
    if (!take_last_word(&rest, &word) || !test(word))
        return false;
    *text = rest;
    return true;
}

static Span command_of(Span text)
{
    Span without_flags = text;
    if (drop_last(&without_flags, is_misc_flags) &&
        (drop_last(&without_flags, is_cpu) || drop_last(&without_flags, is_process_id)))
        drop_last(&text, is_misc_flags);
    drop_last(&text, is_cpu);
    drop_last(&text, is_process_id);
    return span_trim(text);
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
    header->command = command_of(before_period);
    const bool has_numbers = header->command.length < span_trim(line).length;
    const bool is_telling = event.length == 0 ? header->rest.length > 0
                            : has_numbers     ? is_likely_event(header->event)
                                              : is_common_event(header->event);
    header->is_marked = is_telling && header->command.length <= LONGEST_COMMAND;
}

/* Prose has "version 6.1:" and "at 10.30:". */
static bool is_full_time(Span word)
{
    return span_end(word) - (const char *)memchr(word.data, '.', word.length) > TIME_DECIMALS + 1;
}

PerfHeader perf_parse_header(Span line)
{
    PerfHeader header = {SPAN(""), NAN, NAN, SPAN(""), SPAN(""), false};
    Span rest = line;
    Span event = SPAN("");
    Span word = {0};
    const char *before = line.data;
    for (int count = 0; count < MAX_HEADER_WORDS && take_word(&rest, &word); count++) {
        if (count > 0 && event.length == 0 && rest.length > 0 &&
            fills_address_column(before, word)) {
            header.rest = span_between(before, span_end(line));
            line = span_between(line.data, before);
            break;
        }
        before = span_end(word);
        if (span_end(word)[-1] != ':')
            continue;
        if (is_time(word, &header.seconds)) {
            header.command = command_of(span_between(line.data, word.data));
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

/* The `(` that the last `)` of `text` closes, or NULL. */
static const char *opening_parenthesis(Span text)
{
    size_t depth = 0;
    for (const char *at = span_end(text); at-- > text.data;) {
        depth += *at == ')';
        if (*at == '(' && --depth == 0)
            return at;
    }
    return NULL;
}

static const char *module_start(Span text)
{
    if (text.length < 3 || span_end(text)[-1] != ')')
        return NULL;
    const char *open = memrchr(text.data, '(', text.length);
    const bool is_plain = open && (open[1] == '/' || open[1] == '[');
    open = is_plain ? open : opening_parenthesis(text);
    return open && (open == text.data || open[-1] == ' ') ? open : NULL;
}

bool perf_parse_frame(Span line, PerfFrame *frame)
{
    /* perf's own layout: a tab, the address in a column of fixed width, a space. */
    if (line.length > ADDRESS_COLUMNS + 2 && line.data[0] == '\t' &&
        line.data[ADDRESS_COLUMNS + 1] == ' ' && g_ascii_isxdigit(line.data[ADDRESS_COLUMNS]) &&
        (line.data[1] == ' ' ? line.data[2] == ' ' && line.data[3] == ' ' && line.data[4] == ' '
                             : span_starts_with(line, "\tffff"))) {
        frame->address = (Span){line.data + 1, ADDRESS_COLUMNS};
        line = span_after(line, ADDRESS_COLUMNS + 2);
    } else if (take_word(&line, &frame->address) && span_is_hex(frame->address)) {
        line = span_trim_start(line);
    } else {
        return false;
    }
    const char *open = module_start(line);
    frame->module = open ? span_between(open + 1, span_end(line) - 1) : SPAN("");
    frame->symbol = name_without_offset(open ? span_trim_end(span_between(line.data, open)) : line);
    return true;
}

bool perf_parse_header_frame(Span rest, PerfFrame *frame)
{
    static const char *const later_fields[] = {" ilen: ", " insn: ", " => "};
    for (size_t i = 0; i < G_N_ELEMENTS(later_fields); i++) {
        const char *field = span_find(rest, later_fields[i]);
        rest = field ? span_trim_end(span_between(rest.data, field)) : rest;
    }
    /* A data address or the fields of a tracepoint may come first. */
    const char *last_address = NULL;
    const char *before = rest.data;
    for (Span text = rest, word; take_word(&text, &word); before = text.data) {
        if (fills_address_column(before, word))
            last_address = word.data;
    }
    if (last_address && perf_parse_frame(span_between(last_address, span_end(rest)), frame) &&
        perf_names_module(frame))
        return true;
    const bool is_tracepoint = span_contains(rest, "=") && !span_ends_with(rest, ")");
    return !is_tracepoint && perf_parse_frame(span_trim_start(rest), frame);
}

bool perf_frame_is_sample(Span line, const PerfFrame *frame)
{
    return line.data[0] == ' ' && span_end(frame->address) - line.data == ADDRESS_COLUMNS + 1;
}

bool perf_is_source_line(Span line)
{
    Span word = {0};
    if (!take_word(&line, &word) || (line.length > 0 && !span_is(line, " (inlined)")))
        return false;
    const char *colon = memrchr(word.data, ':', word.length);
    return colon ? span_is_digits(span_between(colon + 1, span_end(word)))
                 : span_ends_with(word, "]");
}
