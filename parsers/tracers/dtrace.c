/* DTrace's aggregations by stack() or ustack(): module`function+0x1c, then a value. Other keys,
 * such as execname, stand on a line above the frames or before the value. */
#include "parsers/format.h"
#include "parsers/tracers/dtrace_histogram.h"
#include "parsers/tracers/map_prints.h"
#include "parsers/tracers/printed_stack.h"

enum { KEY_INDENT = 2, FRAME_INDENT = 14 };

/* Markdown's backticks come in pairs. Frames from a ustack helper or jstack() have none. */
static bool is_native_frame(Span text)
{
    const char *tick = span_find(text, "`");
    if (!tick)
        return span_is_address(text);
    const Span module = span_between(text.data, tick);
    const Span function = span_from(text, tick + 1);
    return function.length > 0 && !is_blank(function.data[0]) && !span_ends_with(module, " ") &&
           !span_contains(function, "`");
}

static Sniff sniff_stacks(Span head)
{
    bool has_module = false;
    bool has_address = false;
    size_t frame_indent = 0;
    for (Span text; take_line(&head, &text);) {
        const size_t indent = take_indent(&text);
        const bool is_frame = is_native_frame(text);
        Span last = {0};
        if (is_frame) {
            has_module |= !span_is_address(text);
            has_address |= indent >= FRAME_INDENT;
            frame_indent = indent;
        } else if ((has_module || has_address) &&
                   (is_dtrace_histogram_heading(text) ||
                    (take_last_word(&text, &last) && span_is_digits(last) &&
                     (text.length == 0 || indent < frame_indent)))) {
            return has_module ? SNIFF_STRONG : SNIFF_LIKELY;
        } else if (last.length > 0 && indent != frame_indent) {
            has_module = has_address = false;
        }
    }
    return SNIFF_NO;
}

typedef struct {
    Reader *reader;
    PrintedStack stack;
    size_t frame_indent;
    bool has_native_frames;
    GString *key;      /* the line above the frames, if it may be one */
    size_t row_line;   /* that line, if with no frames it would be a row of another aggregation */
    MapPrints *prints; /* by node */
} DtraceParser;

static Frame parse_frame(Span text)
{
    const Span name = name_without_offset(text);
    const char *tick = span_find(name, "`");
    const Span function = tick ? span_from(name, tick + 1) : name;
    return (Frame){.name = name,
                   .module = span_between(name.data, tick ? tick : name.data),
                   .kind = span_is_address(function) ? KIND_NO_SYMBOL : KIND_UNSTATED};
}

static void forget_key(DtraceParser *parser)
{
    parser->has_native_frames = false;
    parser->row_line = 0;
    g_string_truncate(parser->key, 0);
}

static void abandon_stack(DtraceParser *parser)
{
    const bool is_row = parser->row_line && !parser->has_native_frames;
    if (is_row) {
        reader_skip_lines(parser->reader, (LineSet){1, parser->row_line});
        printed_stack_discard(&parser->stack);
    }
    printed_stack_abandon(&parser->stack, parser->has_native_frames);
    forget_key(parser);
}

static void push_key(DtraceParser *parser, Span key)
{
    g_autoptr(GString) name = join_words(g_string_new(NULL), key);
    if (name->len > 0)
        printed_stack_push_command(&parser->stack, span_of_string(name));
}

static void add_stack(DtraceParser *parser, Span last_key, double value)
{
    printed_stack_find_kernel(&parser->stack);
    push_key(parser, last_key);
    push_key(parser, span_of_string(parser->key));
    map_prints_add_sorted(parser->prints, (IdPair){printed_stack_add(&parser->stack, 0), 0}, value);
    forget_key(parser);
}

static void read_other(DtraceParser *parser, Span text, size_t indent)
{
    Span key = text;
    Span last = {0};
    double value = 0;
    const bool has_value = take_last_word(&key, &last) && parse_whole_number(last, &value);
    const bool is_keyed = indent + FRAME_INDENT == parser->frame_indent + KEY_INDENT;
    if (parser->stack.frames->len > 0 && has_value && is_keyed) {
        add_stack(parser, key, value);
        return;
    }
    abandon_stack(parser);
    if (span_starts_with(text, "dtrace: ") && span_contains(text, " drop"))
        input_note(parser->reader->input, NOTE_LIMIT, 0, "DTrace dropped some records.");
    if (is_dtrace_remark(text)) {
        map_prints_break(parser->prints);
        reader_ignore_line(parser->reader);
    } else if (is_keyed && !is_tracer_remark(text)) {
        parser->row_line = has_value ? parser->reader->line : 0;
        span_append(parser->key, text);
        printed_stack_hold_line(&parser->stack);
    }
}

static void read_line(DtraceParser *parser, Span text, size_t indent)
{
    double value = 0;
    const bool has_frames = parser->stack.frames->len > 0;
    if (is_native_frame(text)) {
        parser->frame_indent = indent;
        parser->has_native_frames = true;
        printed_stack_push(&parser->stack, parse_frame(text), indent);
    } else if (parse_whole_number(text, &value)) {
        printed_stack_check_value(&parser->stack, indent + text.length);
        /* stack() is empty while the program runs, and ustack() in a kernel thread. */
        if (has_frames || indent > 0)
            add_stack(parser, SPAN(""), value);
        else
            reader_skip_line(parser->reader);
    } else if (is_dtrace_histogram_heading(text) && has_frames) {
        reader_fail(parser->reader,
                    "has a distribution for each stack; aggregate with count() or sum()");
    } else if (indent == parser->frame_indent && !is_dtrace_remark(text) &&
               (indent > 0 || !is_tracer_remark(text))) {
        printed_stack_push(&parser->stack, parse_frame(text), indent);
    } else {
        read_other(parser, text, indent);
    }
}

static void read_stack_lines(Reader *reader)
{
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(MapPrints) prints = map_prints_new(false);
    DtraceParser parser = {reader, printed_stack_new(reader), FRAME_INDENT, false, key, 0, prints};
    for (Span text; reader_next_line(reader, &text);) {
        const size_t indent = take_indent(&text);
        if (text.length > 0)
            read_line(&parser, text, indent);
        else if (parser.has_native_frames || (parser.stack.parts > 0 && parser.frame_indent > 0))
            printed_stack_end_part(&parser.stack);
        else if (parser.stack.parts > 0)
            abandon_stack(&parser);
    }
    abandon_stack(&parser);
    printed_stack_clear(&parser.stack);
    g_autoptr(GArray) entries = map_prints_finish(prints, reader->input);
    for (guint i = 0; i < entries->len; i++) {
        const MapEntry entry = g_array_index(entries, MapEntry, i);
        reader_add_sample(reader, (Sample){.stack = entry.key.first, .weight = entry.value});
    }
}

static Sniff sniff_dtrace(Span head)
{
    return has_dtrace_histogram(head) ? SNIFF_STRONG : sniff_stacks(head);
}

static void read_dtrace(Reader *reader)
{
    const Span head = reader_head(reader);
    if (has_dtrace_histogram(head) && sniff_stacks(head) == SNIFF_NO)
        read_dtrace_histograms(reader);
    else
        read_stack_lines(reader);
}

const Format dtrace_format = {
    .name = "dtrace",
    .summary = "DTrace's aggregations of stacks, and quantize()",
    .sniff = sniff_dtrace,
    .read = read_dtrace,
};
