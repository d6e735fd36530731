/* pprof's protocol buffer: samples, each with a stack of locations and a value in each column. */
#include "model/limits.h"
#include "parsers/pprof/pprof_saved.h"

static size_t column_named(Reader *reader, const Pprof__Profile *message, Span name)
{
    for (size_t column = 0; column < message->n_columns && name.length > 0; column++) {
        if (span_equals(pprof_column_name(reader, message, column), name))
            return column;
    }
    return NO_COLUMN;
}

/* NO_COLUMN if --metric names none. */
static size_t choose_column(Reader *reader, const Pprof__Profile *message)
{
    size_t chosen = NO_COLUMN;
    if (!reader->options->metric) {
        const Span preferred = pprof_text(reader, message, message->default_column_text);
        chosen = MIN(column_named(reader, message, preferred), message->n_columns - 1);
        reader_prefer_metric(reader, pprof_column_name(reader, message, chosen));
    }
    for (size_t column = 0; column < message->n_columns; column++) {
        if (reader_offer_metric(reader, pprof_column_name(reader, message, column)) &&
            chosen == NO_COLUMN)
            chosen = column;
    }
    return chosen;
}

/* The unit "count" leaves it to the column's name to say of what, as `alloc_objects` does. */
static const char *what_is_counted(const char *metric)
{
    const char *underscore = strrchr(metric, '_');
    const char *noun = underscore ? underscore + 1 : metric;
    if (g_str_equal(noun, "goroutine"))
        return "goroutines";
    return g_str_has_suffix(noun, "s") || g_str_equal(noun, "sample") ? noun : UNIT_EVENTS;
}

static Span column_unit(Reader *reader, const Pprof__Profile *message, size_t column)
{
    return pprof_text(reader, message, message->columns[column]->unit_text);
}

static void describe_metric(Reader *reader, const Pprof__Profile *message, size_t column)
{
    Metric *metric = &reader->profile->metric;
    const Span unit = column_unit(reader, message, column);
    if (span_is(unit, "count"))
        metric_set_unit(metric, what_is_counted(metric->name));
    else if (unit.length > 0)
        metric_set_unit(metric, parse_unit(unit));
    /* Of Go's mutex and block profiles. */
    if (g_str_equal(metric->name, "delay") && unit_seconds(metric->unit) > 0)
        metric->quantity = QUANTITY_WAITING;
}

/* A heap profiler samples an allocation for every `period` bytes, and scales what it saw back up.
 * It writes pairs of columns: a count of objects, and then their bytes. */
typedef struct {
    double period;       /* 0 if the chosen column was not sampled in this way */
    size_t bytes_column; /* the chosen one, or its partner */
} HeapSampling;

static HeapSampling heap_sampling(Reader *reader, const Pprof__Profile *message, size_t column)
{
    const size_t bytes_column = column + span_is(column_unit(reader, message, column), "count");
    const bool is_sampled =
        message->period > 1 && message->period_column && bytes_column < message->n_columns &&
        span_is(pprof_text(reader, message, message->period_column->unit_text), "bytes") &&
        span_is(column_unit(reader, message, bytes_column), "bytes");
    return (HeapSampling){is_sampled ? (double)message->period : 0, bytes_column};
}

/* What one of the profiler's samples added to a positive `weight`. With Go's period of 512 KiB that
 * is 512 KiB, or 32,768 objects of 16 bytes. A block of 64 MiB is not taken for one huge sample:
 * it is sure to be seen, and so adds no noise. */
static double heap_lump(HeapSampling sampling, const Pprof__Sample *sample, double weight)
{
    const double bytes = (double)sample->values[sampling.bytes_column];
    return MAX(weight * sampling.period / MAX(bytes, sampling.period), 1);
}

/* A difference of two profiles has negative values, which first cancel within each stack. The two
 * builds differ in their lines and paths, so stacks are the same if their names are. */
static void drop_negative_stacks(Reader *reader)
{
    Profile *profile = reader->profile;
    Symbols *symbols = profile->symbols;
    const SymbolId count = symbols->count;
    g_autofree SymbolId *by_name = g_new(SymbolId, count);
    for (SymbolId id = 0; id < count; id++) {
        Frame frame = symbol_frame(&symbols->items[symbols->items[id].namesake]);
        frame.line = 0;
        by_name[id] = symbols_intern_frame(symbols, &frame);
    }
    profile_adopt(profile, transform_rename(profile->tree, by_name));
    double dropped = 0;
    double kept = 0;
    for (Node *node = profile->tree->nodes; node < profile->tree->nodes + profile->tree->count;
         node++) {
        dropped += MAX(-node->self, 0);
        kept += node->self = MAX(node->self, 0);
    }
    if (dropped > 0 && kept == 0) {
        reader_fail(reader, "has only negative values, as a difference may; give the two profiles, "
                            "one with --baseline");
    } else if (dropped > 0) {
        profile->samples = 0;
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "Stacks with negative values, %s in all, are left out.",
                   number_with_unit(dropped, profile->metric.unit).text);
    }
}

static void add_samples(Reader *reader, PprofFrames *frames, size_t column)
{
    Profile *profile = reader->profile;
    const size_t counts = column_named(reader, frames->message, SPAN("samples"));
    const HeapSampling sampling = heap_sampling(reader, frames->message, column);
    double sample_count = 0;
    double lumpy_weight = 0;
    double lumpy_squares = 0;
    bool has_negatives = false;
    for (Pprof__Sample *sample; (sample = pprof_next_sample(frames)); pprof_free(sample)) {
        if (sample->values[column] == 0)
            continue;
        const double weight = (double)sample->values[column];
        const NodeId stack = sample->n_location_ids > 0
                                 ? pprof_enter_stack(frames, sample, profile->tree)
                                 : reader_stack(reader, NULL, 0);
        reader_add_sample(reader, (Sample){.stack = stack, .weight = weight});
        sample_count += counts == NO_COLUMN ? 0 : (double)sample->values[counts];
        has_negatives |= weight < 0;
        if (sampling.period > 0 && weight > 0) {
            lumpy_weight += weight;
            lumpy_squares += weight * heap_lump(sampling, sample, weight);
        }
    }
    profile->samples = MAX(sample_count, 0);
    profile->lump = lumpy_weight > 0 ? lumpy_squares / lumpy_weight : 0;
    if (has_negatives && !reader_failed(reader))
        drop_negative_stacks(reader);
}

static bool has_functions(const Symbols *symbols)
{
    for (SymbolId id = 0; id < symbols->count; id++) {
        if (kind_is_function(symbols->items[id].kind))
            return true;
    }
    return false;
}

static void describe_recording(Profile *profile, const Pprof__Profile *message)
{
    if (message->start_nanoseconds > 0) {
        g_autoptr(GDateTime) start =
            g_date_time_new_from_unix_utc(message->start_nanoseconds / 1000000000);
        g_autofree char *date = g_date_time_format_iso8601(start);
        input_add_fact(profile->input, "Date", span_of(date));
    }
    if (message->duration_nanoseconds > 0) {
        const NumberText duration =
            number_with_unit((double)message->duration_nanoseconds, UNIT_NANOSECONDS);
        input_add_fact(profile->input, "Duration", span_of(duration.text));
        profile->input->elapsed = (double)message->duration_nanoseconds / 1e9;
    }
    if (!has_functions(profile->symbols)) {
        input_note(profile->input, NOTE_LIMIT, 0,
                   "The profile has no symbols; `pprof -proto PROGRAM FILE` adds them.");
    }
}

static void read_plain(Reader *reader, const Pprof__Profile *message, Span file)
{
    const size_t column = choose_column(reader, message);
    g_auto(PprofFrames) frames = {0};
    if (column == NO_COLUMN || !pprof_frames_read(&frames, reader, message, NULL, file))
        return;
    describe_metric(reader, message, column);
    add_samples(reader, &frames, column);
    describe_recording(reader->profile, message);
}

static void read_pprof(Reader *reader)
{
    Span file = {0};
    g_autoptr(Pprof__Profile) message =
        reader_whole(reader, &file) ? pprof_decode(reader, file) : NULL;
    if (!message)
        return;
    if (message->n_columns == 0)
        reader_fail(reader, PPROF_DAMAGED("names no sample type"));
    else if (message->n_columns > LIMIT_METRICS)
        reader_fail(reader, "there are more sample types than the limit of 10,000");
    else if (pprof_text(reader, message, 0).length > 0)
        reader_fail(reader, PPROF_DAMAGED("has a damaged table of strings"));

    g_autoptr(Pprof__Saved) saved = pprof_decode_saved(reader, message);
    if (reader_failed(reader))
        return;
    if (saved)
        pprof_read_saved(reader, message, saved, file);
    else
        read_plain(reader, message, file);
}

const Format pprof_format = {
    .name = "pprof",
    .summary = "pprof's protocol buffer, as Go and many other profilers write it",
    .is_binary = true,
    .sniff = pprof_sniff,
    .read = read_pprof,
};
