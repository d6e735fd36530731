/* Where each thread of a process is, printed once or many times. Each stack counts 1. */
#include "parsers/common/non_profile.h"
#include "parsers/dumps/dump_lines.h"
#include "parsers/format.h"
#include "parsers/java/java_source.h"

#include <math.h>

/* A heading or a frame #0, and soon after it a frame that fits. */
static Sniff sniff_stack_dump(Span head)
{
    enum { MAX_LINES_BETWEEN = 3 };
    DumpDialect dialect = DIALECT_NONE;
    size_t lines_left = 0;
    for (Span line, name; take_line(&head, &line);) {
        line = span_trim_start(line);
        if (span_starts_with(line, "Full thread dump "))
            return SNIFF_STRONG;
        Frame frame;
        double number = 0;
        const bool is_numbered = parse_frame_number(line, &number);
        if (lines_left > 0 && line.length > 0) {
            lines_left--;
            if (dialect == DIALECT_GO ? span_contains(line, ".go:") || span_contains(line, ".s:")
                                      : (is_numbered || dialect != DIALECT_NATIVE) &&
                                            parse_dump_frame(dialect, line, &frame))
                return SNIFF_STRONG;
        }
        if (line.length == 0 || !strchr("\"#gST", line.data[0]))
            continue;
        DumpDialect started = parse_thread_heading(line, &name);
        started = !started && is_numbered && number == 0 ? DIALECT_NATIVE : started;
        lines_left = started ? MAX_LINES_BETWEEN + 1 : lines_left;
        dialect = started ? started : dialect;
    }
    return SNIFF_NO;
}

typedef struct {
    Reader *reader;
    DumpDialect dialect;
    bool has_heading;
    SymbolId thread; /* or NO_SYMBOL */
    GArray *frames;  /* SymbolId, leaf first */
    size_t frame_indent;
    double next_number;
    bool is_carrier;      /* it runs one of Java's virtual threads */
    guint carrier_frames; /* how many are printed before that thread's, if those are printed */

    GString *held; /* a frame that may go on in the next line */
    size_t held_line;
    bool is_past_frames; /* in `created by`, or a report of a deadlock, which repeats stacks */
} DumpParser;

static void push(DumpParser *parser, SymbolId frame)
{
    g_array_append_val(parser->frames, frame);
}

static bool push_frame(DumpParser *parser, Span text)
{
    Frame frame;
    if (!parse_dump_frame(parser->dialect, text, &frame))
        return false;
    g_autofree char *java_file = NULL;
    const char *dot = span_find_last(frame.name, '.');
    if (parser->dialect == DIALECT_JAVA && dot) {
        java_file = java_source_file(span_between(frame.name.data, dot), frame.line_file);
        frame.file = span_of(java_file);
        frame.line_file = SPAN("");
    }
    push(parser, reader_source_frame(parser->reader, &frame));
    return true;
}

static void push_held(DumpParser *parser)
{
    if (parser->held->len > 0 && !push_frame(parser, span_of_string(parser->held)))
        reader_skip_lines(parser->reader, (LineSet){1, parser->held_line});
    g_string_truncate(parser->held, 0);
}

static void hold(DumpParser *parser, Span line, size_t indent)
{
    push_held(parser);
    span_append(parser->held, line);
    parser->held_line = parser->reader->line;
    parser->frame_indent = indent;
}

static void push_lost_frames(DumpParser *parser)
{
    push_held(parser);
    push(parser, reader_name(parser->reader, SPAN(NAME_TRUNCATED)));
}

/* A virtual thread's frames follow those of its carrier, although the carrier calls them. */
static void mount_virtual_thread(const DumpParser *parser)
{
    const guint count = parser->carrier_frames;
    if (count == 0) {
        input_note(parser->reader->input, NOTE_LIMIT, 0,
                   "The frames of virtual threads are missing; `jcmd PID Thread.dump_to_file` "
                   "prints them.");
        return;
    }
    g_autofree SymbolId *carrier = g_memdup2(parser->frames->data, count * sizeof(SymbolId));
    g_array_append_vals(g_array_remove_range(parser->frames, 0, count), carrier, count);
}

/* gdb prints a lone frame #0 to say where it has stopped, and that is no stack. */
static void end_thread(DumpParser *parser)
{
    push_held(parser);
    if (parser->is_carrier || parser->carrier_frames > 0)
        mount_virtual_thread(parser);
    if (parser->frames->len > (parser->has_heading ? 0 : 1)) {
        if (parser->thread != NO_SYMBOL)
            push(parser, parser->thread);
        reader_add_leaf_first(parser->reader, (SymbolId *)parser->frames->data, parser->frames->len,
                              1);
        parser->reader->profile->samples++;
    }
    g_array_set_size(parser->frames, 0);
    *parser = (DumpParser){.reader = parser->reader,
                           .frames = parser->frames,
                           .held = parser->held,
                           .thread = NO_SYMBOL};
}

static bool read_java_line(DumpParser *parser, Span line)
{
    if (span_starts_with(line, "Found ") && span_contains(line, "deadlock"))
        parser->is_past_frames = true;
    else if (span_is(line, "..."))
        push_lost_frames(parser);
    else if (span_starts_with(line, "Carrying virtual thread"))
        parser->is_carrier = true;
    else if (span_starts_with(line, "Mounted virtual thread") && !parser->is_past_frames)
        parser->carrier_frames = parser->frames->len;
    else
        return parser->is_past_frames ? !looks_like_run_heading(line) : push_frame(parser, line);
    return true;
}

static bool read_go_line(DumpParser *parser, Span line)
{
    const bool is_place = span_contains(line, ":") && !span_ends_with(line, ")") &&
                          (span_contains(line, "/") || span_contains(line, ".go:") ||
                           span_starts_with(line, "<autogenerated>") || line.data[0] == '?');
    if (span_starts_with(line, "created by ")) {
        push_held(parser);
        parser->is_past_frames = true;
    } else if (parser->is_past_frames) {
        return is_place;
    } else if (span_ends_with(line, "frames elided...")) {
        push_lost_frames(parser);
    } else if (is_place && parser->held->len > 0) {
        span_append(g_string_append_c(parser->held, ' '), line);
        push_held(parser);
    } else if (span_ends_with(line, ")")) {
        hold(parser, line, 0);
    } else {
        return false;
    }
    return true;
}

static bool ends_native_frame(Span line)
{
    uint32_t number = 0;
    return span_contains(line, ") from ") || span_starts_with(line, "from ") ||
           take_source_position(&line, &number);
}

/* What is indented under a frame is the rest of it, or after that the variables of `bt full`. */
static bool read_native_line(DumpParser *parser, Span line, size_t indent)
{
    double number = 0;
    if (parse_frame_number(line, &number)) {
        if (number != parser->next_number)
            input_note(parser->reader->input, NOTE_DAMAGE, parser->reader->line,
                       "Frames are missing from a stack, or out of order.");
        if (number > parser->next_number)
            push_lost_frames(parser);
        if (number >= parser->next_number)
            hold(parser, line, indent);
        parser->next_number = fmax(parser->next_number, number + 1);
    } else if (span_starts_with(line, "(More stack frames follow")) {
        push_lost_frames(parser);
    } else if (parser->next_number == 0 || indent <= parser->frame_indent) {
        return false;
    } else if (parser->held->len > 0) {
        span_append(g_string_append_c(parser->held, ' '), line);
    }
    if (ends_native_frame(line))
        push_held(parser);
    return true;
}

/* With --locals, variables are indented under their frame. */
static bool read_python_line(DumpParser *parser, Span line, size_t indent)
{
    if (parser->frames->len == 0)
        parser->frame_indent = indent;
    return indent > parser->frame_indent ||
           (indent == parser->frame_indent && !is_dump_remark(line) && push_frame(parser, line));
}

static bool read_line(DumpParser *parser, Span line, size_t indent)
{
    Span name = {0};
    double number = 0;
    const DumpDialect started = parse_thread_heading(line, &name);
    if (started) {
        end_thread(parser);
        parser->dialect = started;
        parser->has_heading = true;
        if (name.length > 0)
            parser->thread = reader_command(parser->reader, name);
        return true;
    }
    if (parse_frame_number(line, &number) && number == 0 &&
        (parser->dialect != DIALECT_NATIVE || parser->next_number > 0)) {
        end_thread(parser);
        parser->dialect = DIALECT_NATIVE;
    }
    switch (parser->dialect) {
    case DIALECT_JAVA:
        return read_java_line(parser, line);
    case DIALECT_NATIVE:
        return read_native_line(parser, line, indent);
    case DIALECT_GO:
        return read_go_line(parser, line);
    case DIALECT_PYTHON:
        return read_python_line(parser, line, indent);
    default:
        return false;
    }
}

static void read_stack_dump(Reader *reader)
{
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(SymbolId));
    g_autoptr(GString) held = g_string_new(NULL);
    DumpParser parser = {.reader = reader, .frames = frames, .held = held, .thread = NO_SYMBOL};
    for (Span line; reader_next_line(reader, &line);) {
        const size_t indent = take_indent(&line);
        if (line.length > 0 && read_line(&parser, line, indent))
            reader_use_line(reader);
        else if (line.length == 0 || is_dump_remark(line))
            reader_ignore_line(reader);
        else if (parser.dialect == DIALECT_JAVA && frames->len > 0 &&
                 !span_starts_with(line, "at "))
            end_thread(&parser); /* The JVM dumps into its log, where an exception may follow. */
    }
    end_thread(&parser);
    input_note(reader->input, NOTE_LIMIT, 0,
               "Each thread's stack counts 1, whether it was running or waiting.");
}

const Format stack_dump_format = {
    .name = "stack-dump",
    .summary = "jstack, gdb's bt, eu-stack, Go's goroutines and py-spy dump",
    .sniff = sniff_stack_dump,
    .read = read_stack_dump,
};
