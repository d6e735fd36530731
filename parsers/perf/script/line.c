#include "parsers/perf/script/line.h"

#include <math.h>

/* A line of prose can begin with `add` or `a`, and with -F period a header is a number alone. */
static bool is_pasted_frame(Span text, const PerfFrame *frame)
{
    enum { MAX_PERIOD_COLUMNS = 11 };
    if (span_contains(text, "+0x") || perf_names_module(frame))
        return true;
    if (text.length <= MAX_PERIOD_COLUMNS && span_is_digits(span_trim_start(text)))
        return false;
    return frame->address.length >= 4 && (frame->module.length > 0 || is_blank(text.data[0]));
}

static bool is_sample_of_thread(const PerfHeader *header)
{
    return header->is_marked && header->thread_id.length > 0 && !isnan(header->seconds) &&
           !span_starts_with(header->command, "# ");
}

/* perf indents frames with a tab. After a paste they may have spaces or nothing, and then a command
 * like `cc1` or `dd` has to be told from an address. A command may also start with `#`. */
static LineKind parse_line(Span text, PerfHeader *header, PerfFrame *frame)
{
    if (text.length == 0)
        return LINE_EMPTY;
    if (text.data[0] == '\t' && perf_parse_frame(text, frame) &&
        (frame->module.length > 0 || frame->is_inlined || !perf_parse_header(text).is_marked))
        return LINE_FRAME;
    *header = perf_parse_header(text);
    if (span_starts_with(span_trim_start(text), "#"))
        return is_sample_of_thread(header) ? LINE_HEADER : LINE_COMMENT;
    if (header->is_marked)
        return LINE_HEADER;
    return perf_parse_frame(text, frame) && is_pasted_frame(text, frame) ? LINE_FRAME : LINE_OTHER;
}

void script_line_parse(Span text, ScriptLine *line)
{
    line->kind = parse_line(text, &line->header, &line->frame);
}

/* The inner loop has no exit, so that compilers make it a few vector instructions. */
const char *script_find_empty_line(Span text, size_t *lines)
{
    enum { STRIDE = 64 };
    const char *at = text.data;
    for (; span_end(text) - at > STRIDE; at += STRIDE) {
        uint8_t line_ends = 0;
        uint8_t empty_lines = 0;
        for (size_t i = 0; i < STRIDE; i++) {
            line_ends = (uint8_t)(line_ends + (at[i] == '\n'));
            empty_lines = (uint8_t)(empty_lines + ((at[i] == '\n') & (at[i + 1] == '\n')));
        }
        if (empty_lines > 0)
            break;
        *lines += line_ends;
    }
    while ((at = memchr(at, '\n', (size_t)(span_end(text) - at)))) {
        ++*lines;
        if (++at == span_end(text) || *at == '\n')
            return at;
    }
    return span_end(text);
}

/* Before the last header or, if there is none to be told, after the last empty line or, with
 * none of those either, before the last frame that is a sample. */
size_t script_cut_between_samples(Span text)
{
    size_t after_empty = 0;
    size_t lone_frame = 0;
    for (size_t end = text.length; end > 0;) {
        const char *newline = memrchr(text.data, '\n', end - 1);
        const size_t start = newline ? (size_t)(newline - text.data) + 1 : 0;
        ScriptLine line;
        const Span line_text = span_trim_end((Span){text.data + start, end - 1 - start});
        script_line_parse(line_text, &line);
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

/* A number and some words could be anything: a row of a table, or a commit in a changelog. */
static bool is_distinctive_frame(Span text, const PerfFrame *frame)
{
    enum { ADDRESS_END = 17 };
    const bool is_in_column = span_end(frame->address) - text.data >= ADDRESS_END &&
                              span_leading_digits(frame->symbol).length == 0 &&
                              !span_contains(frame->symbol, "  ");
    const bool has_offset = frame->symbol.length > 0 &&
                            span_starts_with(span_from(text, span_end(frame->symbol)), "+0x");
    return perf_names_module(frame) || has_offset || is_in_column;
}

typedef struct {
    size_t lines[LINE_OTHER + 1];
    size_t samples; /* headers that only perf would print, alone or with their first frame */
    size_t times;
    size_t tracepoints;
    size_t frames; /* distinctive ones */
    size_t modules;
} Evidence;

static void weigh_header(Evidence *evidence, const PerfHeader *header)
{
    PerfFrame frame;
    const bool has_frame = perf_parse_header_frame(header->rest, &frame) &&
                           frame.address.length >= 4 && is_distinctive_frame(header->rest, &frame);
    evidence->frames += has_frame;
    evidence->times += header->seconds >= 0;
    evidence->tracepoints += span_contains(header->event, ":");
    evidence->samples += (!isnan(header->period) && header->event.length > 0) ||
                         (has_frame && perf_names_module(&frame));
}

Sniff script_sniff(Span head)
{
    enum { MAX_LINES_OF_PROSE = 40 };
    Evidence evidence = {0};
    ScriptLine line = {0};
    for (Span text; evidence.samples + evidence.modules < 50 && take_line(&head, &text);) {
        const bool follows_header = line.kind == LINE_HEADER;
        const bool follows_time =
            follows_header && !isnan(line.header.seconds) && line.header.thread_id.length > 0;
        script_line_parse(text, &line);
        if (line.kind == LINE_OTHER && evidence.frames > 0 &&
            (perf_parse_source_line(text, &line.frame) || perf_is_trailing_fields(text)))
            continue;
        evidence.lines[line.kind]++;
        if (line.kind == LINE_HEADER)
            weigh_header(&evidence, &line.header);
        if (line.kind == LINE_FRAME && (follows_time || is_distinctive_frame(text, &line.frame))) {
            evidence.frames++;
            evidence.modules += is_blank(text.data[0]) && perf_names_module(&line.frame);
            evidence.samples += follows_header;
        }
    }
    const size_t fitting = evidence.frames + evidence.lines[LINE_HEADER];
    const size_t others = evidence.lines[LINE_OTHER];
    /* A changelog may quote a sample, or a backtrace that looks like one. */
    if (evidence.samples > 0 && others <= MAX(fitting, MAX_LINES_OF_PROSE))
        return SNIFF_STRONG;
    if (evidence.samples > 0 && evidence.times > 0 && others <= MAX_LINES_OF_PROSE * fitting)
        return SNIFF_LIKELY;
    if ((evidence.modules > 1 || evidence.tracepoints > 0) && fitting >= others)
        return SNIFF_LIKELY;
    return fitting > 2 * others && evidence.frames > 2 ? SNIFF_POSSIBLE : SNIFF_NO;
}
