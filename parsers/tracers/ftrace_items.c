#include "parsers/tracers/ftrace_items.h"

enum { RECENT_BITS = 10 };

typedef struct {
    Span text; /* in the block; empty at first */
    SymbolId spelling;
} RecentEvent;

typedef struct {
    Span text;
    SymbolId command;
    FtraceRecord record;
} RecentHead;

/* A trace repeats a few heads, such as `sh-9 [000] d..2.`, and a few events. Finding them by their
 * bytes takes half the time of parsing them and looking their names up. */
typedef struct {
    Batch *batch;
    FtraceBodyKind last_body;
    FtraceLosses losses;
    size_t head_bytes; /* of the last record, and likely of the next */
    RecentHead heads[1 << RECENT_BITS];
    RecentEvent events[1 << RECENT_BITS];
} TraceParser;

/* By its last 24 bytes at most, where heads and names differ. */
static inline size_t recent_slot(Span text)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t hash = text.length;
    for (size_t i = 0; text.length < sizeof hash && i < text.length; i++)
        hash = hash << 8 | (uint8_t)text.data[i];
    for (size_t back = sizeof hash; back <= MIN(text.length, 24); back += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, span_end(text) - back, sizeof word);
        hash = (hash ^ word ^ word >> 32) * odd;
    }
    return hash * odd >> (64 - RECENT_BITS);
}

static bool parse_head(TraceParser *parser, Span line, TraceItem *item)
{
    const Span likely = span_head(line, parser->head_bytes);
    const Span after = span_after(line, likely.length);
    const RecentHead *recent = &parser->heads[recent_slot(likely)];
    if (likely.length > 0 && span_starts_with(after, " ") && span_equals(recent->text, likely)) {
        item->record = recent->record;
        item->command = recent->command;
        if (ftrace_parse_after_head(after, &item->record))
            return true;
    }
    if (!ftrace_parse_record(line, &item->record))
        return false;
    const Frame command = {item->record.command, .kind = KIND_COMMAND};
    const Span head = span_head(line, item->record.head_bytes);
    item->command = spellings_add(&parser->batch->spellings, &command);
    parser->head_bytes = head.length;
    parser->heads[recent_slot(head)] = (RecentHead){head, item->command, item->record};
    return true;
}

/* NO_SYMBOL unless `text` starts with the name of a recent event and its colon. */
static inline SymbolId find_recent_event(const TraceParser *parser, Span text)
{
    const char *colon = memchr(text.data, ':', text.length);
    if (!colon || colon == text.data || (colon + 1 < span_end(text) && !is_blank(colon[1])))
        return NO_SYMBOL;
    const Span name = span_between(text.data, colon);
    const RecentEvent *recent = &parser->events[recent_slot(name)];
    return span_equals(recent->text, name) ? recent->spelling : NO_SYMBOL;
}

static inline void add_item(Batch *batch, const TraceItem *item)
{
    *(TraceItem *)batch_new_record(batch, sizeof *item) = *item;
}

/* System calls get the names of their events, which is how trace-cmd prints them. */
static SymbolId event_spelling(TraceParser *parser, FtraceBody body)
{
    Batch *batch = parser->batch;
    if (body.kind == BODY_EVENT) {
        const SymbolId spelling = spellings_add(&batch->spellings, &(Frame){.name = body.text});
        /* trace-cmd's `function:` is an event only where nothing follows it. */
        if (!span_starts_with(body.text, "func"))
            parser->events[recent_slot(body.text)] = (RecentEvent){body.text, spelling};
        return spelling;
    }
    char name[128];
    Frame frame = {0};
    if (body.kind == BODY_FUNCTION || body.kind == BODY_BARE_NAME) {
        frame = ftrace_function(body.text);
    } else {
        char *call = g_stpcpy(name, body.kind == BODY_SYSCALL_ENTER ? "sys_enter_" : "sys_exit_");
        const Span text = span_head(body.text, sizeof name - (size_t)(call - name));
        memcpy(call, text.data, text.length);
        frame.name = span_between(name, call + text.length);
    }
    return spellings_add(&batch->spellings, &frame);
}

/* `/lib/libc.so.6[+0x8a1c]`, `<00007f3a5c08a1c0>`, `??`, or trace-cmd's name or address. */
static Frame user_frame(Span text)
{
    const char *offset = span_find(text, "[+0x");
    const Span name = offset || span_starts_with(text, "0x") ? SPAN("") : ftrace_leading_name(text);
    return (Frame){.name = name.length > 0 ? name : SPAN(NAME_UNKNOWN),
                   .module = offset ? span_between(text.data, offset) : SPAN("")};
}

/* trace-cmd prints the unused slots of a user stack as 0, and the trampoline's mark as a number. */
static bool is_no_frame(Span text)
{
    return span_is(text, "0x0") || span_starts_with(text, "0x7fffffff ") ||
           span_is(text, "0x7fffffff") || span_ends_with(text, "[FTRACE TRAMPOLINE]");
}

static void parse_frame(TraceParser *parser, Span text)
{
    Batch *batch = parser->batch;
    /* Only a user stack has frames such as `<00007f3a5c08a1c0>` and `/bin/ls[+0x8a1c]`. */
    const bool fits_kernel = ftrace_leading_name(text).length > 0 || span_starts_with(text, "[");
    if (parser->last_body < (fits_kernel ? BODY_KERNEL_STACK : BODY_USER_STACK)) {
        batch_skip_line(batch, batch->line);
        return;
    }
    batch_use_line(batch);
    if (is_no_frame(text))
        return;
    const Frame frame =
        parser->last_body == BODY_USER_STACK ? user_frame(text) : ftrace_function(text);
    const TraceItem item = {ITEM_FRAME, .line = (uint32_t)batch->line,
                            .name = spellings_add(&batch->spellings, &frame), .record.rest = text};
    add_item(batch, &item);
}

static void parse_record(TraceParser *parser, TraceItem *item)
{
    Batch *batch = parser->batch;
    item->name = find_recent_event(parser, item->record.rest);
    FtraceBody body = item->name != NO_SYMBOL ? (FtraceBody){.kind = BODY_EVENT}
                                              : ftrace_parse_body(item->record.rest);
    if (body.kind == BODY_UNREADABLE) {
        batch_skip_line(batch, batch->line);
        return;
    }
    batch_use_line(batch);
    const bool is_stack = body.kind >= BODY_KERNEL_STACK;
    item->kind = ITEM_RECORD;
    item->body = parser->last_body = body.kind;
    item->line = (uint32_t)batch->line;
    if (item->name == NO_SYMBOL && !is_stack)
        item->name = event_spelling(parser, body);
    add_item(batch, item);
    if (is_stack && take_prefix(&body.text, "=> "))
        parse_frame(parser, body.text);
}

/* It has a `comm-pid` or a `[cpu]`, as the head or the tail of a record would. */
static bool resembles_record(Span line)
{
    uint32_t id = 0;
    for (Span word; take_word(&line, &word);) {
        if (word.length == strlen("[000]") && take_prefix(&word, "[") && take_id(&word, &id))
            return true;
        const char *dash = span_find_last(word, '-');
        if (dash && span_is_digits(span_from(word, dash + 1)) &&
            span_starts_with(span_trim_start(line), "["))
            return true;
    }
    return false;
}

static void parse_other(TraceParser *parser, Span line)
{
    Batch *batch = parser->batch;
    line = span_trim_start(line);
    const bool is_header = ftrace_read_header(&parser->losses, line);
    if (is_header)
        batch_ignore_line(batch);
    if (take_prefix(&line, "=>"))
        parse_frame(parser, span_trim_start(line));
    else if (take_prefix(&line, "# tracer: "))
        add_item(batch, &(TraceItem){ITEM_TRACER, .record.rest = line});
    else if (!is_header && resembles_record(line))
        batch_skip_line(batch, batch->line);
}

void ftrace_parse_items(Batch *batch, Span block)
{
    TraceParser parser = {.batch = batch};
    for (Span line; batch_next_line(batch, &block, &line);) {
        TraceItem item;
        if (parse_head(&parser, line, &item))
            parse_record(&parser, &item);
        else
            parse_other(&parser, line);
    }
    batch->tallies[TALLY_LOST] = parser.losses.count;
    batch->tallies[TALLY_UNCOUNTED_LOSSES] = parser.losses.has_uncounted;
}

size_t ftrace_cut_before_record(Span text)
{
    for (Span rest = text; rest.length > 0;) {
        const char *newline = span_find_last(span_head(rest, rest.length - 1), '\n');
        const Span line =
            span_from(span_head(rest, rest.length - 1), newline ? newline + 1 : text.data);
        rest.length -= line.length + 1;
        if (span_trim(line).length > 0 && !span_starts_with(span_trim(line), "=>"))
            return rest.length;
    }
    return text.length;
}
