/* The `Call graph:` that macOS's sample and Activity Monitor print. */
#include "parsers/common/non_profile.h"
#include "parsers/common/printed_tree.h"
#include "parsers/dumps/dump_lines.h"
#include "parsers/format.h"

typedef struct {
    size_t indent; /* of the count, after the marks that lead the eye */
    double count;
    Span text;
} SampleRow;

static bool parse_row(Span line, SampleRow *row)
{
    row->indent = 0;
    while (row->indent < line.length && strchr(" \t+!:|", line.data[row->indent]))
        row->indent++;

    line = span_after(line, row->indent);
    if (!take_whole_number(&line, &row->count))
        return false;
    row->text = span_trim_start(line);
    return row->text.length > 0;
}

static bool is_thread(Span text)
{
    return take_prefix(&text, "Thread_") && text.length > 0 &&
           (is_digit(text.data[0]) || text.data[0] == '<');
}

static Sniff sniff_macos_sample(Span head)
{
    if (!span_contains(head, " Thread_"))
        return SNIFF_NO;
    const bool has_heading = span_contains(head, "Call graph:");
    bool has_thread = false;
    for (Span line; take_line(&head, &line);) {
        SampleRow row;
        if (!parse_row(line, &row))
            continue;
        if (has_thread && (has_heading || span_contains(row.text, " (in ")))
            return SNIFF_STRONG;
        has_thread |= is_thread(row.text);
    }
    return SNIFF_NO;
}

/* `Thread_7001   DispatchQueue_1: com.apple.main-thread  (serial)`, or `Thread_7002: name`. */
static SymbolId thread_frame(Reader *reader, Span text)
{
    take_through(&text, ": ");
    const char *gap = span_find(text, "  ");
    return reader_command(reader, gap ? span_between(text.data, gap) : text);
}

/* `bake  (in kiln) + 24  [0x100202000]  bake.c:31`, or before Mac OS X 10.7 only the name. */
static Frame parse_frame(Span text)
{
    const char *in = span_find(text, " (in ");
    const char *address = span_find(text, " [0x");
    if (!in && !address)
        return (Frame){.name = text};
    Frame frame = {.name = span_trim_end(span_between(text.data, in ? in : address))};
    if (span_is(frame.name, "???"))
        frame.name = SPAN("");
    Span rest = span_between(in ? in + strlen(" (in ") : address, span_end(text));
    const char *close = span_find(rest, ") ");
    Span module = close ? span_between(rest.data, close) : rest;
    if (in && (close || take_suffix(&module, ")")) && !span_is(module, "<unknown binary>"))
        frame.module = module;
    Span place = take_through(&rest, "] ") ? span_trim_start(rest) : SPAN("");
    if (take_source_position(&place, &frame.line))
        frame.line_file = place;
    return frame;
}

typedef struct {
    PrintedTree printed;
    size_t thread_indent;
    bool has_modules; /* then a row with none is the front of a line that was wrapped or cut */
} CallGraphRows;

static bool read_row(CallGraphRows *rows, Span line)
{
    PrintedTree *printed = &rows->printed;
    SampleRow row;
    if (!parse_row(line, &row))
        return false;
    if (is_thread(row.text)) {
        printed_tree_close(printed);
        printed_tree_add(printed, row.indent, thread_frame(printed->reader, row.text), row.count);
        printed->reader->profile->samples += row.count;
        rows->thread_indent = row.indent;
        return true;
    }
    const Frame frame = parse_frame(row.text);
    const bool is_bare = frame.name.length == row.text.length;
    if (printed->open->len == 0 ||
        (is_bare && (rows->has_modules || row.indent <= rows->thread_indent)))
        return false;
    rows->has_modules |= frame.module.length > 0;
    printed_tree_add(printed, row.indent, reader_source_frame(printed->reader, &frame), row.count);
    return true;
}

static void read_heading(Profile *profile, Span line)
{
    static const char *const labels[][2] = {
        {"Process:", FACT_COMMAND}, {"OS Version:", "System"}, {"Code Type:", "Architecture"}};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (take_prefix(&line, labels[i][0]))
            input_add_fact(profile->input, labels[i][1], line);
    }
}

static void read_macos_sample(Reader *reader)
{
    CallGraphRows rows = {.printed = printed_tree_new(reader, TREE_OF_CALLEES)};
    bool is_in_graph = false;
    for (Span line; reader_next_line(reader, &line);) {
        const Span text = span_trim_start(line);
        if (read_row(&rows, line)) {
            is_in_graph = true;
            reader_use_line(reader);
            continue;
        }
        if (span_starts_with(text, "Total number in stack") ||
            span_starts_with(text, "Sort by top of stack") || span_is(text, "Binary Images:")) {
            is_in_graph = false;
            printed_tree_close(&rows.printed);
        }
        if (!is_in_graph && !span_starts_with(text, "+ ") && !looks_like_run_heading(text)) {
            read_heading(reader->profile, text);
            reader_ignore_line(reader); /* The lists after the graph are sums over it. */
        }
    }
    printed_tree_close(&rows.printed);
    add_stack_weights(reader, rows.printed.stacks, (Sample){0});
    printed_tree_clear(&rows.printed);
    if (is_in_graph)
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "Nothing follows the call graph; if it is cut, its last frames seem too busy.");
    input_note(reader->input, NOTE_LIMIT, 0, "Threads were sampled while waiting too.");
}

const Format macos_sample_format = {
    .name = "macos-sample",
    .summary = "the call graph of macOS's sample",
    .sniff = sniff_macos_sample,
    .read = read_macos_sample,
};
