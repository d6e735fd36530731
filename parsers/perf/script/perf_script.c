/* The text of `perf script`: a header for each sample, then its frames, leaf first. */
#include "parsers/common/batch.h"
#include "parsers/format.h"
#include "parsers/perf/description.h"
#include "parsers/perf/script/line.h"

#include <math.h>

enum { TALLY_WITH_PERIOD, TALLY_LOST, TALLY_CUT };

typedef enum {
    LINE_EMPTY,
    LINE_COMMENT,
    LINE_FRAME,
    LINE_HEADER,
    LINE_OTHER, /* prose, a source line, or a header that is not marked */
} LineKind;

typedef struct {
    LineKind kind;
    PerfHeader header;
    PerfFrame frame;
} Line;

/* A line of prose can begin with `add` or `a`, and with -F period a header is a number alone. */
static bool is_pasted_frame(Span text, const PerfFrame *frame)
{
    enum { WIDEST_PERIOD = 11 };
    if (span_contains(text, "+0x") || perf_names_module(frame))
        return true;
    if (text.length <= WIDEST_PERIOD && span_is_digits(span_trim_start(text)))
        return false;
    return frame->address.length >= 4 && (frame->module.length > 0 || is_blank(text.data[0]));
}

/* perf indents frames with a tab. After a paste they may have spaces or nothing, and then a command
 * like `cc1` or `dd` has to be told from an address. */
static inline LineKind parse_line(Span text, Line *line)
{
    if (text.length == 0)
        return LINE_EMPTY;
    if (text.data[0] == '\t' && perf_parse_frame(text, &line->frame) &&
        (line->frame.module.length > 0 || !perf_parse_header(text).is_marked))
        return LINE_FRAME;
    if (span_starts_with(span_trim_start(text), "#"))
        return LINE_COMMENT;
    line->header = perf_parse_header(text);
    if (line->header.is_marked)
        return LINE_HEADER;
    const bool is_frame =
        perf_parse_frame(text, &line->frame) && is_pasted_frame(text, &line->frame);
    return is_frame ? LINE_FRAME : LINE_OTHER;
}

typedef struct {
    Batch *batch;
    bool is_open;
    PerfHeader header;
    size_t first_frame;
    bool has_modules;
} ScriptSample;

static void push_frame(Batch *batch, const PerfFrame *frame)
{
    if (frame->symbol.length > 0 || frame->module.length > 0) {
        batch_push_function(batch, frame->symbol.length > 0 ? frame->symbol : SPAN(NAME_UNKNOWN),
                            frame->module);
        return;
    }
    char name[24];
    g_snprintf(name, sizeof name, "0x%.*s", SPAN_ARGS(span_trim_start(frame->address)));
    batch_push(batch, spellings_add(&batch->spellings,
                                    &(Frame){.name = span_of(name), .kind = KIND_NO_SYMBOL}));
}

static void reverse(SymbolId *frames, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const SymbolId swapped = frames[i];
        frames[i] = frames[count - 1 - i];
        frames[count - 1 - i] = swapped;
    }
}

static void close_sample(ScriptSample *sample)
{
    Batch *batch = sample->batch;
    const PerfHeader *header = &sample->header;
    const bool has_frames = batch->frame_count > sample->first_frame;
    if (!sample->is_open || (!header->is_marked && !has_frames)) {
        sample->is_open = false;
        return;
    }
    sample->is_open = false;
    PerfFrame frame;
    if (!has_frames && perf_parse_header_frame(header->rest, &frame))
        push_frame(batch, &frame);
    if (header->command.length > 0)
        batch_push(batch, symbols_intern(batch->spellings.spelled, header->command, KIND_COMMAND));
    if (batch->frame_count == sample->first_frame)
        push_frame(batch, &(PerfFrame){.symbol = SPAN(NAME_UNKNOWN)});

    batch_settle(batch);

    const size_t count = batch->frame_count - sample->first_frame;
    reverse(batch->frames + sample->first_frame, count);
    const bool has_period = !isnan(header->period);
    batch->tallies[TALLY_WITH_PERIOD] += has_period;
    const SymbolId metric = header->event.length > 0
                                ? symbols_intern(batch->metrics, header->event, KIND_UNSTATED)
                                : NO_SYMBOL;
    batch_add_stack(batch, (BatchStack){0, (uint32_t)count, metric, has_period ? header->period : 1,
                                        header->seconds, NO_SYMBOL});
}

static void drop_sample(ScriptSample *sample)
{
    batch_settle(sample->batch);
    if (sample->is_open)
        sample->batch->frame_count = sample->first_frame;
    sample->is_open = false;
}

/* Records of mappings, switches and losses, which options like --show-lost-events print. */
static bool read_side_record(Batch *batch, const PerfHeader *header)
{
    Span rest = span_trim_start(header->rest);
    Span count = {0};
    double lost = 0;
    if (span_starts_with(rest, "PERF_RECORD_LOST") && take_last_word(&rest, &count) &&
        parse_number(count, &lost))
        batch->tallies[TALLY_LOST] += lost;
    return span_starts_with(rest, "PERF_RECORD_") ||
           span_starts_with(header->event, "PERF_RECORD_");
}

static void open_sample(ScriptSample *sample, PerfHeader header)
{
    close_sample(sample);
    Batch *batch = sample->batch;
    *sample =
        (ScriptSample){batch, !read_side_record(batch, &header), header, batch->frame_count, false};
}

/* A kernel address fills its column, so after a tab that became a space it looks like a sample. */
static bool stands_alone(const ScriptSample *sample, Span text, const PerfFrame *frame)
{
    return perf_frame_is_sample(text, frame) &&
           (sample->header.command.length == 0 || text.data[1] == ' ');
}

static void read_frame(ScriptSample *sample, Span text, const PerfFrame *frame, bool has_headers)
{
    if (!has_headers && (!sample->is_open || stands_alone(sample, text, frame)))
        open_sample(sample, perf_parse_header(SPAN("")));
    if (!sample->is_open || (has_headers && !sample->header.is_marked)) {
        batch_skip_line(sample->batch, sample->batch->line);
        return;
    }
    push_frame(sample->batch, frame);
    sample->has_modules |= frame->module.length > 0;
}

static void read_other(ScriptSample *sample, Span text, const PerfHeader *header)
{
    const bool in_sample = sample->is_open && (sample->header.is_marked || sample->has_modules);
    if (in_sample && perf_is_source_line(text))
        return;
    if (in_sample && text.data[0] == '\t')
        batch_skip_line(sample->batch, sample->batch->line);
    else if (!in_sample || !is_blank(text.data[0]))
        open_sample(sample, *header);
}

/* A last line with no end shows a cut if it lacks what the lines before it had. */
static bool is_cut_short(const ScriptSample *sample, const Line *line, Span text, bool had_events)
{
    if (line->kind == LINE_HEADER)
        return had_events && line->header.event.length == 0;
    if (line->kind == LINE_FRAME)
        return sample->is_open && sample->has_modules && line->frame.module.length == 0;
    return line->kind == LINE_OTHER && sample->header.command.length > 0 &&
           span_equals(span_head(span_trim_start(text), sample->header.command.length),
                       sample->header.command);
}

static void parse_block(Batch *batch, Span block)
{
    const bool ends_with_line = span_ends_with(block, "\n");
    ScriptSample sample = {.batch = batch};
    bool has_headers = false;
    Line line;
    for (Span text; take_line(&block, &text);) {
        batch->line++;
        line.kind = parse_line(text, &line);
        if (block.length == 0 && !ends_with_line &&
            is_cut_short(&sample, &line, text, sample.header.event.length > 0)) {
            batch->tallies[TALLY_CUT]++;
            if (line.kind == LINE_FRAME)
                drop_sample(&sample);
        } else if (line.kind == LINE_FRAME) {
            read_frame(&sample, text, &line.frame, has_headers);
        } else if (line.kind == LINE_HEADER) {
            has_headers = true;
            open_sample(&sample, line.header);
        } else if (line.kind == LINE_OTHER) {
            read_other(&sample, text, &line.header);
        } else if (line.kind == LINE_EMPTY && !has_headers) {
            /* Where headers mark the samples, an empty line may be one that a paste added. */
            close_sample(&sample);
        }
    }
    close_sample(&sample);
}

/* Before the last header or, if there is none to be told, after the last empty line or, with
 * none of those either, before the last frame that is a sample. */
static size_t cut_between_samples(Span text)
{
    size_t after_empty = 0;
    size_t lone_frame = 0;
    for (size_t end = text.length; end > 0;) {
        const char *newline = memrchr(text.data, '\n', end - 1);
        const size_t start = newline ? (size_t)(newline - text.data) + 1 : 0;
        Line line;
        const Span line_text = span_trim_end((Span){text.data + start, end - 1 - start});
        line.kind = parse_line(line_text, &line);
        if (line.kind == LINE_FRAME && lone_frame == 0 &&
            perf_frame_is_sample(line_text, &line.frame))
            lone_frame = start;
        if (line.kind == LINE_HEADER)
            return start;
        if (line.kind == LINE_EMPTY && after_empty == 0)
            after_empty = end;
        end = start;
    }
    return after_empty ? after_empty : lone_frame;
}

static bool is_telling_header(const PerfHeader *header)
{
    PerfFrame frame;
    if (!isnan(header->period) && header->event.length > 0)
        return true;
    return perf_parse_header_frame(header->rest, &frame) && frame.address.length >= 4 &&
           perf_names_module(&frame);
}

static Sniff sniff_perf_script(Span head)
{
    /* Deep in a changelog, a line that starts with a number may follow one that has a colon. */
    enum { MAX_LINES_OF_PROSE = 10 };
    size_t counts[LINE_OTHER + 1] = {0};
    size_t telling_lines = 0;
    size_t tracepoints = 0;
    size_t frames = 0;
    Line line = {0};
    for (Span text; telling_lines < 50 && take_line(&head, &text);) {
        const bool follows_header = line.kind == LINE_HEADER;
        line.kind = parse_line(text, &line);
        counts[line.kind]++;
        tracepoints += line.kind == LINE_HEADER && span_contains(line.header.event, ":");
        PerfFrame frame;
        frames += line.kind == LINE_FRAME ||
                  (line.kind == LINE_HEADER && perf_parse_header_frame(line.header.rest, &frame));
        if (line.kind == LINE_FRAME)
            telling_lines += (is_blank(text.data[0]) && perf_names_module(&line.frame)) ||
                             (follows_header && counts[LINE_OTHER] <= MAX_LINES_OF_PROSE);
        else if (line.kind == LINE_HEADER)
            telling_lines += is_telling_header(&line.header);
    }
    const size_t fitting = counts[LINE_FRAME] + counts[LINE_HEADER];
    if (telling_lines > 0 && counts[LINE_HEADER] > 0)
        return SNIFF_STRONG;
    if ((telling_lines > 1 || tracepoints > 0) && fitting >= counts[LINE_OTHER])
        return SNIFF_LIKELY;
    return fitting > 2 * counts[LINE_OTHER] && frames > 2 ? SNIFF_POSSIBLE : SNIFF_NO;
}

static void read_perf_script(Reader *reader)
{
    static const BatchFormat format = {cut_between_samples, parse_block};
    Profile *profile = reader->profile;
    Span head = stream_peek(reader->cutter.stream, 1 << 16);
    for (Span line; take_line(&head, &line);)
        perf_read_header_line(profile, line);

    const BatchTotals totals = read_stacks(reader, &format);
    profile->samples = (double)totals.stacks;
    if (totals.tallies[TALLY_WITH_PERIOD] == 0)
        profile_set_unit(profile, UNIT_SAMPLES);
    else if (profile->metric)
        perf_set_event_unit(profile, span_of(profile->metric));
    else
        profile->unit = unit_canonical("events");
    if (totals.tallies[TALLY_LOST] > 0) {
        const NumberText lost = number_grouped(totals.tallies[TALLY_LOST]);
        profile_add_fact(profile, "Lost samples", span_of(lost.text));
        profile_note(profile, NOTE_LIMIT, 0, "perf lost %s samples while recording.", lost.text);
    }
    if (totals.tallies[TALLY_CUT] > 0)
        profile_note(profile, NOTE_DAMAGE, reader->line, "The input is cut off inside a sample.");
}

const Format perf_script_format = {
    .name = "perf-script",
    .summary = "the text of `perf script`",
    .sniff = sniff_perf_script,
    .read = read_perf_script,
};
