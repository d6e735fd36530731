/* The stacks of BCC's profile, offcputime, stackcount, wakeuptime and offwaketime: frames, maybe a
 * command, then a value alone on its line. */
#include "parsers/format.h"
#include "parsers/tracers/bcc_histogram.h"
#include "parsers/tracers/bpf_frame.h"
#include "parsers/tracers/printed_stack.h"

/* offcputime and profile indent a value this much further than its frames; stackcount by half. */
enum { VALUE_STEP = 4 };

typedef enum {
    LINE_EMPTY,
    LINE_REMARK,
    LINE_BANNER,
    LINE_DELIMITER, /* `--`, between the kernel's frames and the program's */
    LINE_FRAME,
    LINE_COMMAND,
    LINE_VALUE,
} LineKind;

typedef struct {
    LineKind kind;
    size_t indent;
    Span text;
    double value;
    bool is_identifier; /* as no title would be */
} Line;

/* Some versions print Python's bytes as `b'name'`, which an offset or a pid may follow. */
static Span without_bytes_quotes(Span text)
{
    const char *close = span_find_last(text, '\'');
    return span_starts_with(text, "b'") && close > text.data + 1
               ? span_between(text.data + 2, close)
               : text;
}

static bool take_pid(Span *text, const char *open, const char *close)
{
    Span rest = *text;
    Span pid = {0};
    if (!take_last_word(&rest, &pid) || rest.length == 0 || !take_prefix(&pid, open) ||
        !take_suffix(&pid, close) || !span_is_digits(pid))
        return false;
    *text = rest;
    return true;
}

static LineKind classify_text(Span *text)
{
    if ((span_starts_with(*text, "Tracing ") || span_starts_with(*text, "Sampling at ")) &&
        (span_contains(*text, " stack") || span_contains(*text, " functions for ") ||
         span_contains(*text, "off-CPU") || span_contains(*text, " Hertz ")))
        return LINE_BANNER;
    if (span_starts_with(*text, "-") && span_ends_with(*text, "-"))
        return LINE_DELIMITER;
    if (take_prefix(text, "waker: ") || take_prefix(text, "target: ")) {
        take_pid(text, "", "");
        return LINE_COMMAND;
    }
    if (span_starts_with(*text, "- ") && take_pid(text, "(", ")") && take_prefix(text, "-"))
        return LINE_COMMAND;
    if (take_pid(text, "[", "]"))
        return LINE_COMMAND;
    return is_tracer_remark(*text) || is_time_of_day(*text) ? LINE_REMARK : LINE_FRAME;
}

static Line classify(Span text)
{
    Line line = {.indent = take_indent(&text)};
    if (parse_whole_number(text, &line.value))
        line.kind = LINE_VALUE;
    else if (text.length > 0)
        line.kind = classify_text(&text);
    line.text = span_trim_start(text);
    line.is_identifier = line.kind == LINE_FRAME && line.indent == 0 && !span_contains(text, " ") &&
                         (g_ascii_islower(text.data[0]) || span_contains(text, "_"));
    return line;
}

static Sniff sniff_stacks(Span head)
{
    size_t stacks = 0;
    size_t stack_lines = 0;
    size_t lines = 0;
    size_t run = 0;
    bool has_banner = false;
    Line previous = {0};
    for (Span text; take_line(&head, &text);) {
        const Line line = classify(text);
        if (line.kind == LINE_EMPTY)
            continue;
        if (line.kind == LINE_VALUE && previous.kind >= LINE_FRAME && previous.kind != LINE_VALUE) {
            if (span_contains(previous.text, "`"))
                return SNIFF_NO;
            if (has_banner || (previous.kind == LINE_COMMAND && run > 0))
                return SNIFF_STRONG;
            const bool is_stepped = previous.indent > 0 && line.indent > previous.indent;
            stacks += is_stepped && run > 1;
            stack_lines += is_stepped ? run + 1 : 0;
        }
        const bool continues =
            line.kind >= LINE_DELIMITER && line.kind != LINE_VALUE &&
            (!span_starts_with(line.text, "0x") || span_contains(line.text, " "));
        if (line.kind == LINE_FRAME && previous.kind == LINE_FRAME &&
            line.indent != previous.indent)
            run = 0;
        run = continues ? run + (line.kind == LINE_FRAME) : 0;
        has_banner |= line.kind == LINE_BANNER;
        lines++;
        previous = line;
    }
    if (stacks == 0 || stack_lines * 2 < lines)
        return SNIFF_NO;
    return stacks > 1 ? SNIFF_LIKELY : SNIFF_POSSIBLE;
}

typedef struct {
    Reader *reader;
    PrintedStack stack;
    Line last;          /* of the stack so far; its text is gone */
    size_t indent;      /* of the frames of the last whole stack */
    bool follows_empty; /* an empty line has come since `last` */
    bool is_kernel_only;
    bool names_commands; /* every stack ends in one, which old versions do not mark */
} BccParser;

static void abandon_stack(BccParser *parser)
{
    const bool was_data = parser->last.kind == LINE_COMMAND ||
                          (parser->indent > 0 && parser->last.indent == parser->indent);
    printed_stack_abandon(&parser->stack, parser->stack.frames->len > 0 && was_data);
}

static void read_banner(BccParser *parser, Span text)
{
    Profile *profile = parser->reader->profile;
    const char *unit = unit_canonical(span_contains(text, "(us)")          ? UNIT_MICROSECONDS
                                      : span_starts_with(text, "Sampling") ? UNIT_SAMPLES
                                                                           : UNIT_EVENTS);
    if (profile->metric.unit_is_stated && unit != profile->metric.unit) {
        reader_fail(parser->reader,
                    "has stacks in %s and in %s, which cannot be added; keep them apart",
                    profile->metric.unit, unit);
    }
    reader_ignore_line(parser->reader);
    metric_set_unit(&profile->metric, unit);
    if (span_contains(text, "off-CPU") || span_contains(text, "blocked"))
        profile->metric.quantity = QUANTITY_WAITING;
    parser->is_kernel_only = span_contains(text, "by kernel stack");
    parser->names_commands = span_contains(text, "off-CPU time");
}

/* What the tools say besides their stacks, such as `WARNING: 12 stack traces lost ...`. */
static void read_remark(Reader *reader, Span text)
{
    Span count = {0};
    if (take_prefix(&text, "WARNING: hash table full")) {
        input_note(reader->input, NOTE_LIMIT, 0, "BCC's table was full, so stacks are missing.");
    } else if (take_prefix(&text, "WARNING:") && take_word(&text, &count) &&
               span_is_digits(count) && span_starts_with(text, " stack traces")) {
        input_note(reader->input, NOTE_LIMIT, 0, "BCC could not record %.*s of the stacks.",
                   SPAN_ARGS(count));
    } else if (span_starts_with(text, "[...")) {
        input_note(reader->input, NOTE_LIMIT, 0, "The input marks stacks as left out.");
    } else if (!is_time_of_day(text) && !span_is(text, "Detaching...")) {
        return;
    }
    reader_ignore_line(reader);
}

/* Whether the lines so far were not the start of the stack that `line` belongs to. */
static bool starts_another_stack(const BccParser *parser, const Line *line)
{
    const Line *last = &parser->last;
    /* A paste often loses the indentation of its first line. */
    if (last->indent == 0 && line->indent > 0)
        return parser->follows_empty || parser->stack.frames->len > 1 || !last->is_identifier;
    return parser->follows_empty && line->kind == LINE_FRAME && last->kind != LINE_DELIMITER &&
           (line->indent != last->indent || line->indent == 0 ||
            (last->kind == LINE_COMMAND && parser->stack.frames->len > 1));
}

static void read_frame(PrintedStack *stack, const Line *line)
{
    Span text = without_bytes_quotes(line->text);
    if (line->kind == LINE_COMMAND) {
        printed_stack_push_command(stack, text);
        printed_stack_hold_line(stack);
        return;
    }
    Span rest = text;
    Span number = {0};
    if (take_prefix(&rest, "#") && take_word(&rest, &number) && span_is_digits(number))
        text = span_trim_start(rest);
    printed_stack_push(stack, bpf_frame(text), line->indent);
}

static void read_delimiter(PrintedStack *stack, const Line *line)
{
    if (span_is(line->text, "--"))
        printed_stack_mark_kernel(stack);
    reader_ignore_line(stack->reader);
}

static void read_value(BccParser *parser, const Line *line)
{
    PrintedStack *stack = &parser->stack;
    GArray *frames = stack->frames;
    if (frames->len == 0 && line->indent == 0) {
        reader_skip_line(parser->reader);
        return;
    }
    if (frames->len > 0 && parser->last.kind == LINE_FRAME &&
        (parser->names_commands || line->indent == parser->last.indent + VALUE_STEP))
        printed_stack_end_in_command(stack);
    if (parser->is_kernel_only)
        printed_stack_mark_kernel(stack);
    parser->indent = parser->last.indent;
    printed_stack_check_value(stack, line->indent);
    printed_stack_find_kernel(stack);
    printed_stack_add(stack, line->value);
}

static void read_line(BccParser *parser, const Line *line)
{
    if (line->kind <= LINE_BANNER || starts_another_stack(parser, line))
        abandon_stack(parser);
    if (line->kind == LINE_REMARK)
        read_remark(parser->reader, line->text);
    else if (line->kind == LINE_BANNER)
        read_banner(parser, line->text);
    else if (line->kind == LINE_VALUE)
        read_value(parser, line);
    else if (line->kind == LINE_DELIMITER)
        read_delimiter(&parser->stack, line);
    else
        read_frame(&parser->stack, line);
    parser->last = *line;
}

static void read_stack_lines(Reader *reader)
{
    BccParser parser = {.reader = reader, .stack = printed_stack_new(reader)};
    for (Span text; reader_next_line(reader, &text);) {
        const Line line = classify(text);
        if (line.kind != LINE_EMPTY)
            read_line(&parser, &line);
        parser.follows_empty = line.kind == LINE_EMPTY;
    }
    abandon_stack(&parser);
    printed_stack_clear(&parser.stack);
}

static Sniff sniff_bcc(Span head)
{
    return has_bcc_histogram(head) ? SNIFF_STRONG : sniff_stacks(head);
}

static void read_bcc(Reader *reader)
{
    if (has_bcc_histogram(reader_head(reader)))
        read_bcc_histograms(reader);
    else
        read_stack_lines(reader);
}

const Format bcc_format = {
    .name = "bcc",
    .summary = "stacks and histograms from BCC's tools",
    .sniff = sniff_bcc,
    .read = read_bcc,
};
