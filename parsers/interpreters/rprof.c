/* R's Rprof.out: a heading with the interval, then a line for each sample, leaf first.
 *
 *     memory profiling: line profiling: sample.interval=20000
 *     #File 1: mill.R
 *     :321138:472002:23639000:217:1#9 "sift" 1#3 "grind"
 */
#include "parsers/format.h"

#include <math.h>

#define INTERVAL "sample.interval="

/* Small vectors, large vectors and nodes. */
enum { HEAP_COUNT = 3 };

typedef struct {
    Reader *reader;
    double interval;     /* in µs; 0 before the heading */
    double microseconds; /* the samples so far */
    bool weighs_memory;
    double heaps[HEAP_COUNT]; /* bytes in use at the last sample, or NAN */
    GPtrArray *files;         /* char *, in the order of their numbers */
    GArray *frames;           /* SymbolId */
} Rprof;

static bool parse_heading(Span line, double *interval)
{
    return take_through(&line, INTERVAL) && parse_whole_number(line, interval) && *interval > 0;
}

static Sniff sniff_rprof(Span head)
{
    const char *at = span_find(head_start(head), INTERVAL);
    Span rest = at ? span_from(head, at) : SPAN("");
    Span line = {0};
    double interval = 0;
    if (!take_line(&rest, &line) || !parse_heading(line, &interval))
        return SNIFF_NO;
    line = span_trim_start(first_text_line(rest));
    return line.length == 0 || strchr("\":#", line.data[0]) ? SNIFF_CERTAIN : SNIFF_NO;
}

/* Each Rprof(append = TRUE) writes a heading, and numbers its files anew. */
static void begin_recording(Rprof *rprof, Span heading)
{
    Reader *reader = rprof->reader;
    reader_offer_metric(reader, SPAN("time"));
    if (span_contains(heading, "memory profiling"))
        rprof->weighs_memory = reader_offer_metric(reader, SPAN("memory"));
    metric_set_unit(&reader->profile->metric,
                    rprof->weighs_memory ? UNIT_BYTES : UNIT_MICROSECONDS);
    if (rprof->weighs_memory)
        input_note(reader->input, NOTE_LIMIT, 0,
                   "Memory is what the heap grew by since the sample before.");
    g_ptr_array_set_size(rprof->files, 0);
    for (size_t i = 0; i < HEAP_COUNT; i++)
        rprof->heaps[i] = NAN;
}

/* As summaryRprof() does, this counts what each heap grew by. Vectors are in words of 8 bytes. */
static bool take_memory(Rprof *rprof, Span *line, double *growth)
{
    for (size_t i = 0; i <= HEAP_COUNT; i++) {
        double used = 0;
        if (!parse_number(take_digits(line), &used) || !take_prefix(line, ":"))
            return false;
        if (i == HEAP_COUNT)
            break; /* That is the number of copies. */
        used *= i + 1 < HEAP_COUNT ? 8 : 1;
        *growth += fmax(used - rprof->heaps[i], 0);
        rprof->heaps[i] = used;
    }
    return true;
}

/* `1#9`: the file and the line that the function after it was running. */
static bool take_place(const Rprof *rprof, Span *line, Frame *frame)
{
    Span rest = *line;
    double file = 0;
    double number = 0;
    if (!parse_number(take_digits(&rest), &file) || !take_prefix(&rest, "#") ||
        !parse_number(take_digits(&rest), &number))
        return false;
    if (file >= 1 && file <= rprof->files->len) {
        frame->line_file = span_of(rprof->files->pdata[(guint)file - 1]);
        frame->line = (uint32_t)MIN(number, UINT32_MAX);
    }
    *line = span_trim_start(rest);
    return true;
}

/* Names are not escaped, so one ends at a quote that a blank or the end of the line follows. */
static bool take_name(Span *line, Span *name)
{
    if (!take_prefix(line, "\""))
        return false;
    const char *end = span_find(*line, "\" ");
    if (!end && !span_ends_with(*line, "\""))
        return false;
    *name = span_between(line->data, end ? end : span_end(*line) - 1);
    *line = span_trim_start(span_after(*line, name->length + 1));
    return true;
}

static bool read_sample(Rprof *rprof, Span line)
{
    Reader *reader = rprof->reader;
    double growth = 0;
    if (take_prefix(&line, ":") && !take_memory(rprof, &line, &growth))
        return false;
    g_array_set_size(rprof->frames, 0);
    while (line.length > 0) {
        Frame frame = {0};
        if (take_place(rprof, &line, &frame) && line.length == 0)
            break; /* a line at the top level, which is in no function */
        if (!take_name(&line, &frame.name))
            return false;
        const SymbolId symbol = reader_source_frame(reader, &frame);
        g_array_append_val(rprof->frames, symbol);
    }
    const Sample sample = {
        .stack = reader_stack(reader, (SymbolId *)rprof->frames->data, rprof->frames->len),
        .thread = NO_SYMBOL,
        .weight = rprof->weighs_memory ? growth : rprof->interval,
        .has_time = true,
        .seconds = rprof->microseconds / 1e6,
        .duration = rprof->interval / 1e6,
    };
    reader->profile->samples += reader_add_sample(reader, sample);
    rprof->microseconds += rprof->interval;
    return true;
}

static void read_rprof(Reader *reader)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(SymbolId));
    Rprof rprof = {.reader = reader, .files = files, .frames = frames};
    reader->keeps_samples_whole = true;
    for (Span line; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        if (line.length > 0 && rprof.interval > 0 && read_sample(&rprof, line)) {
            reader_use_line(reader);
        } else if (take_prefix(&line, "#File ") && take_through(&line, ": ")) {
            g_ptr_array_add(files, span_copy(line));
            reader_use_line(reader);
        } else if (span_contains(line, "\"") && rprof.interval > 0) {
            reader_skip_line(reader);
        } else if (parse_heading(line, &rprof.interval)) {
            begin_recording(&rprof, line);
            reader_use_line(reader);
        }
    }
}

const Format rprof_format = {
    .name = "rprof",
    .summary = "R's Rprof.out",
    .sniff = sniff_rprof,
    .read = read_rprof,
};
