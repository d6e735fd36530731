/* The text of `perf script`: a header for each sample, then its frames, leaf first. */
#include "model/limits.h"
#include "parsers/perf/description.h"
#include "parsers/perf/event_choice.h"
#include "parsers/perf/script/line.h"
#include "parsers/perf/script/records.h"

#include <math.h>

/* Callers are looked up only far below the limit on a stack's depth. */
enum { MAX_KNOWN_LINES = 4096 };

enum { TALLY_LOST, TALLY_CUT };

/* The reading of one block. */
typedef struct {
    Batch *batch;
    bool has_headers; /* marked ones, so far */
    bool has_times;
    Span event; /* the last one, its id among the metrics, and what it tells of the scheduler */
    SymbolId metric;
    ThreadEventKind kind;
    GString *thread;

    /* The sample that is being read. */
    bool is_open;
    PerfHeader header;
    size_t header_line;
    bool is_single_spaced; /* its frames follow the header directly, so an empty line ends it */
    bool has_ended;
    bool has_chain;    /* it has a frame on a line of its own */
    PerfFrame *frames; /* leaf first */
    size_t frame_count;
    size_t frame_capacity;

    /* Its callers: the lines from the second frame that is not inlined to the empty one. */
    bool met_callers;
    const char *callers_end; /* which no search for them has to pass again */
    NodeId known_callers;    /* ROOT if they were parsed */
    CallersKey key;
    size_t lines_to_use; /* of them; the key holds only if all are used */
} ScriptParser;

static bool is_reserved_name(Span name)
{
    return name.length > 1 && name.data[0] == '_' &&
           (name.data[1] == '_' || g_ascii_isupper(name.data[1]));
}

/* perf prints no module for an inlined frame, which has its host's address. It also calls the host
 * inlined where its symbol differs from its name in the source. That is a compiler's local copy,
 * which lies in its caller's module, or one of the C library's aliases. */
static void inherit_module(PerfFrame *frame, const PerfFrame *caller)
{
    const bool is_host = !span_equals(frame->address, caller->address);
    if (!is_host || !is_reserved_name(frame->symbol) ||
        kind_of_module(caller->module) == KIND_KERNEL)
        frame->module = caller->module;
}

/* Spellings get their ids in the order of the file, whichever callers a thread knows. */
static SymbolId add_spelling(Batch *batch, const Frame *frame)
{
    batch_look_up_pending(batch);
    return spellings_add(&batch->spellings, frame);
}

/* For frames that were printed with no module. All ones is where an unwinder gave up. */
static bool is_in_kernel(Span address)
{
    return address.length == strlen("ffffffff81000000") && span_starts_with(address, "ffff") &&
           !span_is(address, "ffffffffffffffff");
}

static void push_frame(Batch *batch, const PerfFrame *frame)
{
    const Span name = frame->symbol.length > 0 ? frame->symbol : SPAN(NAME_UNKNOWN);
    const bool is_bare_kernel =
        frame->module.length == 0 && frame->symbol.length > 0 && is_in_kernel(frame->address);
    if (frame->line > 0 || frame->is_inlined || is_bare_kernel) {
        const bool is_alias = frame->module.length == 0 && is_reserved_name(name);
        const FrameKind kind = is_alias && frame->is_inlined ? KIND_LIBRARY : KIND_UNSTATED;
        const Frame whole = {.name = name,
                             .module = frame->module,
                             .line_file = frame->file,
                             .line = frame->line,
                             .kind = is_bare_kernel ? KIND_KERNEL : kind,
                             .is_inlined = frame->is_inlined};
        batch_push(batch, add_spelling(batch, &whole));
    } else if (frame->symbol.length > 0 || frame->module.length > 0) {
        batch_push_function(batch, name, frame->module);
    } else {
        char address[24];
        g_snprintf(address, sizeof address, "0x%.*s", SPAN_ARGS(span_trim_start(frame->address)));
        const Frame bare = {.name = span_of(address), .kind = KIND_NO_SYMBOL};
        batch_push(batch, add_spelling(batch, &bare));
    }
}

static void follow_event(ScriptParser *parser)
{
    const Span event = parser->header.event;
    if (parser->metric != NO_SYMBOL && span_equals(event, parser->event))
        return;
    parser->event = event;
    parser->metric = symbols_intern(parser->batch->metrics, event, KIND_UNSTATED);
    parser->kind = tracepoint_kind(perf_bare_event(event));
}

static SymbolId sample_thread(const ScriptParser *parser)
{
    const PerfHeader *header = &parser->header;
    if (!parser->batch->options->keeps_times)
        return NO_SYMBOL;
    GString *name = span_assign(parser->thread, header->command);
    span_append(g_string_append_c(name, ' '), header->thread_id);
    const Span trimmed = span_trim(span_of_string(name));
    return trimmed.length > 0
               ? add_spelling(parser->batch, &(Frame){.name = trimmed, .kind = KIND_COMMAND})
               : NO_SYMBOL;
}

/* Where the next frame goes. Past the limit that is the last one's place: the stack is refused. */
static inline PerfFrame *next_frame(ScriptParser *parser)
{
    parser->frame_count = MIN(parser->frame_count, LIMIT_STACK_FRAMES);
    if (parser->frame_count == parser->frame_capacity) {
        parser->frame_capacity = MAX(2 * parser->frame_capacity, 128);
        parser->frames = g_renew(PerfFrame, parser->frames, parser->frame_capacity);
    }
    return &parser->frames[parser->frame_count];
}

/* For a sample with no call chain. */
static void keep_header_frame(ScriptParser *parser)
{
    if (parser->frame_count == 0)
        parser->frame_count += perf_parse_header_frame(parser->header.rest, next_frame(parser));
}

static void close_sample(ScriptParser *parser)
{
    Batch *batch = parser->batch;
    const PerfHeader *header = &parser->header;
    if (!parser->is_open)
        return;
    parser->is_open = false;
    follow_event(parser);
    script_add_sample_record(batch, header, parser->kind, parser->has_chain);
    keep_header_frame(parser);
    const size_t first = batch->frame_count;
    if (header->command.length > 0 && parser->known_callers == ROOT)
        batch_push(batch,
                   add_spelling(batch, &(Frame){.name = header->command, .kind = KIND_COMMAND}));
    for (size_t i = parser->frame_count; i-- > 0;) {
        if (parser->frames[i].is_inlined && i + 1 < parser->frame_count)
            inherit_module(&parser->frames[i], &parser->frames[i + 1]);
        push_frame(batch, &parser->frames[i]);
    }
    if (batch->frame_count == first)
        batch_push_function(batch, SPAN(NAME_UNKNOWN), SPAN(""));

    batch_add_stack(
        batch,
        (BatchStack){.count = (uint32_t)(batch->frame_count - first),
                     .metric = parser->metric,
                     .weight = header->period,
                     .seconds = header->seconds,
                     .thread = sample_thread(parser),
                     .caller = parser->known_callers,
                     .key = parser->lines_to_use == 0 ? parser->key : (CallersKey){.leaves = 0}});
}

static void open_sample(ScriptParser *parser, const PerfHeader *header)
{
    close_sample(parser);
    parser->is_open = true;
    parser->header = *header;
    parser->header_line = parser->batch->line;
    parser->is_single_spaced = parser->has_ended = parser->has_chain = false;
    parser->frame_count = 0;
    parser->met_callers = false;
    parser->known_callers = ROOT;
    parser->key = (CallersKey){0};
}

static void use_frame_line(ScriptParser *parser)
{
    batch_use_line(parser->batch);
    parser->lines_to_use--;
}

static bool is_at_callers(const ScriptParser *parser, Span block)
{
    return !parser->met_callers && parser->is_open && parser->header.is_marked &&
           parser->is_single_spaced && !parser->has_ended && parser->frame_count > 0 &&
           parser->frame_count <= MAX_KNOWN_LINES &&
           !parser->frames[parser->frame_count - 1].is_inlined && span_starts_with(block, "\t") &&
           block.data >= parser->callers_end;
}

/* Moves `block` to the empty line if the callers that it starts with are known. */
static void skip_known_callers(ScriptParser *parser, Span *block)
{
    const char *end = span_end(*block);
    size_t lines = 0;
    const char *at = script_find_empty_line(*block, &lines);
    parser->met_callers = true;
    parser->callers_end = at;
    if (at == end || lines > MAX_KNOWN_LINES)
        return;
    const CallersKey key = callers_key(parser->header.command, span_between(block->data, at),
                                       (uint32_t)parser->frame_count);
    parser->known_callers = known_callers_find(parser->batch->known, key);
    if (parser->known_callers == ROOT) {
        parser->key = key;
        parser->lines_to_use = lines;
    } else {
        parser->batch->line += lines;
        batch_use_line(parser->batch);
        *block = span_between(at, end);
    }
}

/* Its stack is just its command. */
static void add_side_record(Batch *batch, const PerfHeader *header, const ScriptRecord *record)
{
    const Span command = header->command.length > 0 ? header->command : SPAN(NAME_UNKNOWN);
    batch_push(batch, add_spelling(batch, &(Frame){.name = command, .kind = KIND_COMMAND}));
    batch_add_stack(batch, (BatchStack){.count = 1, .seconds = header->seconds});
    *(ScriptRecord *)batch_new_record(batch, sizeof *record) = *record;
}

/* Records of mappings, switches and losses, which options like --show-lost-events print, and the
 * figures of -F +metric. All start as a sample does. */
static bool read_side_record(Batch *batch, const PerfHeader *header)
{
    Span rest = span_trim_start(header->rest);
    Span count = {0};
    double lost = 0;
    if (span_starts_with(rest, "PERF_RECORD_LOST") && take_last_word(&rest, &count) &&
        parse_number(count, &lost))
        batch->tallies[TALLY_LOST] += lost;
    return span_starts_with(rest, "PERF_RECORD_") ||
           span_starts_with(header->event, "PERF_RECORD_") || span_is(header->event, "metric");
}

static void read_header(ScriptParser *parser, const PerfHeader *header)
{
    close_sample(parser);
    const bool has_time = !isnan(header->seconds);
    if (read_side_record(parser->batch, header)) {
        ScriptRecord record;
        if (script_side_record(header, &record))
            add_side_record(parser->batch, header, &record);
        batch_ignore_line(parser->batch);
    } else if (parser->has_times && !has_time) {
        batch_skip_line(parser->batch, parser->batch->line); /* the end of a wrapped line */
    } else {
        open_sample(parser, header);
        batch_use_line(parser->batch);
    }
    parser->has_headers = true;
    parser->has_times |= has_time;
}

/* A kernel address fills its column, so after a tab that became a space it looks like a sample. */
static bool is_whole_sample(const ScriptParser *parser, Span text, const PerfFrame *frame)
{
    return perf_frame_is_sample(text, frame) &&
           (parser->header.command.length == 0 || text.data[1] == ' ');
}

static void read_frame(ScriptParser *parser, Span text, PerfFrame *frame)
{
    Batch *batch = parser->batch;
    if (frame->module.length == 0 && parser->is_open && perf_is_trailing_fields(text)) {
        batch_ignore_line(batch);
        return;
    }
    if (!parser->has_headers && (!parser->is_open || is_whole_sample(parser, text, frame))) {
        const PerfHeader none = perf_parse_header(SPAN(""));
        open_sample(parser, &none);
        if (perf_frame_is_sample(text, frame))
            perf_parse_header_frame(text, frame);
    }
    if (!parser->is_open || parser->has_ended) {
        batch_skip_line(batch, batch->line);
        return;
    }
    parser->is_single_spaced |= batch->line == parser->header_line + 1;
    parser->has_chain = true;
    *next_frame(parser) = *frame;
    parser->frame_count++;
    use_frame_line(parser);
}

static bool starts_with_frame(Span text)
{
    ScriptLine parsed;
    script_line_parse(first_text_line(text), &parsed);
    return parsed.kind == LINE_FRAME;
}

/* What perf says on its standard error, or between samples. */
static bool is_perf_message(Span text)
{
    return span_starts_with(text, "PERF_RECORD_") || span_starts_with(text, "[ perf record: ") ||
           span_ends_with(text, ", continuing without symbols") ||
           span_starts_with(text, "no symbols found in ");
}

static void read_other(ScriptParser *parser, Span text, const PerfHeader *header, Span following)
{
    if (parser->is_open)
        keep_header_frame(parser);
    if (parser->is_open && !parser->has_ended && parser->frame_count > 0 &&
        perf_parse_source_line(text, &parser->frames[parser->frame_count - 1])) {
        use_frame_line(parser);
        if (parser->frame_count == parser->key.leaves)
            parser->key.leaves =
                0; /* The line is the leaf's, and would be skipped with the callers. */
    } else if (is_perf_message(text) || (parser->is_open && perf_is_trailing_fields(text))) {
        batch_ignore_line(parser->batch);
    } else if (parser->is_open && text.data[0] == '\t') {
        batch_skip_line(parser->batch, parser->batch->line);
    } else if (!parser->has_headers && starts_with_frame(following)) {
        open_sample(parser, header);
        batch_use_line(parser->batch);
    } else if (!is_blank(text.data[0])) {
        close_sample(parser);
    }
}

static void read_empty_line(ScriptParser *parser)
{
    parser->has_ended = parser->is_single_spaced;
    if (!parser->has_headers && parser->frame_count > 0)
        close_sample(parser);
}

/* A last line with no end shows a cut if it lacks what the lines before it had. */
static bool is_cut_short(const ScriptParser *parser, Span text, const ScriptLine *line)
{
    const Span command = parser->header.command;
    if (line->kind == LINE_HEADER)
        return parser->header.event.length > 0 && line->header.event.length == 0;
    if (line->kind == LINE_FRAME)
        return parser->is_open && !parser->has_ended && parser->frame_count > 0 &&
               !line->frame.is_inlined &&
               parser->frames[parser->frame_count - 1].module.length > 0 &&
               line->frame.module.length == 0;
    return line->kind == LINE_OTHER && command.length > 0 &&
           span_starts_with_span(span_trim_start(text), command);
}

/* Nearly every line is a frame with a module, below another. */
static inline bool read_usual_frame(ScriptParser *parser, Span text)
{
    if (!parser->met_callers || !parser->is_open || parser->has_ended ||
        !span_starts_with(text, "\t"))
        return false;
    PerfFrame *frame = next_frame(parser);
    if (!perf_parse_frame(text, frame) || frame->module.length == 0)
        return false;
    parser->frame_count++;
    use_frame_line(parser);
    return true;
}

/* `following` is the rest of the block. */
static void read_line(ScriptParser *parser, Span text, Span following, bool may_be_cut)
{
    ScriptLine line;
    script_line_parse(text, &line);
    if (may_be_cut && is_cut_short(parser, text, &line)) {
        parser->batch->tallies[TALLY_CUT]++;
        batch_ignore_line(parser->batch);
        parser->is_open &= line.kind != LINE_FRAME;
    } else if (line.kind == LINE_FRAME) {
        read_frame(parser, text, &line.frame);
    } else if (line.kind == LINE_HEADER) {
        read_header(parser, &line.header);
    } else if (line.kind == LINE_EMPTY) {
        read_empty_line(parser);
    } else if (line.kind == LINE_OTHER) {
        read_other(parser, text, &line.header, following);
    } else {
        batch_ignore_line(parser->batch);
    }
}

static void parse_block(Batch *batch, Span block)
{
    const bool ends_with_line = span_ends_with(block, "\n");
    g_autoptr(GString) thread = g_string_new(NULL);
    ScriptParser parser = {
        .batch = batch, .metric = NO_SYMBOL, .thread = thread, .callers_end = block.data};
    for (Span text; batch_next_line(batch, &block, &text);) {
        if (read_usual_frame(&parser, text))
            continue;
        read_line(&parser, text, block, block.length == 0 && !ends_with_line);
        if (is_at_callers(&parser, block))
            skip_known_callers(&parser, &block);
    }
    close_sample(&parser);
    g_free(parser.frames);
}

static void read_perf_script(Reader *reader)
{
    g_autoptr(PerfEvents) events = perf_events_new(reader);
    const BatchFormat format = {script_cut_between_samples, parse_block, script_commit, events};
    Profile *profile = reader->profile;
    g_autoptr(GString) start =
        span_append(g_string_new(NULL), stream_peek(reader->cutter.stream, 1 << 16));
    const BatchTotals totals = read_stacks(reader, &format);
    /* The header comes last, since the names of the threads show which word is the program. */
    Span head = span_of_string(start);
    for (Span line; take_line(&head, &line);)
        perf_read_header_line(profile, line);
    perf_events_finish(events, totals.tallies[TALLY_LOST], NULL);
    if (totals.tallies[TALLY_CUT] > 0) {
        input_note(profile->input, NOTE_DAMAGE, reader->line,
                   "The input is cut off inside a sample.");
        profile->input->elapsed = 0;
    }
}

const Format perf_script_format = {
    .name = "perf-script",
    .summary = "the text of `perf script`",
    .sniff = script_sniff,
    .read = read_perf_script,
};
