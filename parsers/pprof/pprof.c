/* pprof's protocol buffer: samples, each with a stack of locations and a value in each column. */
#include "model/limits.h"
#include "model/text.h"
#include "parsers/pprof/pprof_frames.h"

#define NO_COLUMN SIZE_MAX

static Span column_name(Reader *reader, const Pprof__Profile *message, size_t column)
{
    return span_head(pprof_text(reader, message, message->columns[column]->name_text), 1000);
}

static size_t column_named(Reader *reader, const Pprof__Profile *message, Span name)
{
    for (size_t column = 0; column < message->n_columns && name.length > 0; column++) {
        if (span_equals(column_name(reader, message, column), name))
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
        reader->profile->metric = text_clean(column_name(reader, message, chosen));
    }
    for (size_t column = 0; column < message->n_columns; column++) {
        if (reader_offer_metric(reader, column_name(reader, message, column)) &&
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

static void set_unit(Reader *reader, const Pprof__Profile *message, size_t column)
{
    const Span unit = pprof_text(reader, message, message->columns[column]->unit_text);

    if (span_is(unit, "count"))
        profile_set_unit(reader->profile, what_is_counted(reader->profile->metric));
    else if (unit.length > 0)
        profile_set_unit(reader->profile, parse_unit(unit));
}

/* Checks a sample, and returns the number of its frames. */
static uint64_t depth_of(Reader *reader, const PprofFrames *frames, const Pprof__Sample *sample)
{
    uint64_t depth = 0;
    for (size_t at = 0; at < sample->n_location_ids; at++) {
        const SymbolId *symbols = NULL;
        const size_t count = pprof_frames_at(frames, sample->location_ids[at], &symbols);
        if (count == 0)
            reader_fail(reader, PPROF_DAMAGED("refers to a location that it lacks"));
        depth += count;
    }
    if (depth > LIMIT_STACK_FRAMES)
        reader_fail(reader, LIMIT_STACK_MESSAGE);
    return depth;
}

/* One byte can name a location of many inlined frames, so the work is held to the file's size. */
static uint64_t max_frames(Span file)
{
    return MIN(10000000 + 32 * (uint64_t)file.length, 300000000 + 4 * (uint64_t)file.length);
}

/* As in pprof, a dropped frame takes its callees along, unless nothing would then be left. */
static NodeId node_of_sample(Reader *reader, const PprofFrames *frames, const Pprof__Sample *sample)
{
    if (sample->n_location_ids == 0)
        return reader_stack(reader, NULL, 0);
    NodeId node = ROOT;
    bool has_kept = false;
    for (size_t at = sample->n_location_ids; at-- > 0;) {
        const SymbolId *symbols = NULL;
        const size_t count = pprof_frames_at(frames, sample->location_ids[at], &symbols);
        for (size_t i = 0; i < count; i++) {
            if (frames->is_dropped[symbols[i]] && has_kept)
                return node;
            has_kept |= !frames->is_dropped[symbols[i]];
            node = tree_child(reader->profile->tree, node, symbols[i]);
        }
    }
    return node;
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
        profile_note(profile, NOTE_DAMAGE, 0,
                     "Stacks with negative values, %s in all, are left out.",
                     number_with_unit(dropped, profile->unit).text);
    }
}

static void add_samples(Reader *reader, const Pprof__Profile *message, const PprofFrames *frames,
                        size_t column, Span file)
{
    const size_t counts = column_named(reader, message, SPAN("samples"));
    const uint64_t frame_limit = max_frames(file);
    uint64_t frame_count = 0;
    double sample_count = 0;
    bool has_negatives = false;
    for (Pprof__Sample *sample; (sample = pprof_take_sample(reader, &file)); pprof_free(sample)) {
        frame_count += depth_of(reader, frames, sample);
        if (frame_count > frame_limit)
            reader_fail(reader, "its inlined calls expand past the limit for a file of its size");
        if (sample->n_values != message->n_columns)
            reader_fail(reader, PPROF_DAMAGED("has a sample with the wrong number of values"));
        if (reader_failed(reader) || sample->values[column] == 0)
            continue;
        const double weight = (double)sample->values[column];
        reader_add_sample(
            reader, (Sample){.stack = node_of_sample(reader, frames, sample), .weight = weight});
        sample_count += counts == NO_COLUMN ? 0 : (double)sample->values[counts];
        has_negatives |= weight < 0;
    }
    reader->profile->samples = MAX(sample_count, 0);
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
        profile_add_fact(profile, "Date", span_of(date));
    }
    if (message->duration_nanoseconds > 0) {
        const NumberText duration =
            number_with_unit((double)message->duration_nanoseconds, UNIT_NANOSECONDS);
        profile_add_fact(profile, "Duration", span_of(duration.text));
        profile->elapsed = (double)message->duration_nanoseconds / 1e9;
    }
    if (!has_functions(profile->symbols)) {
        profile_note(profile, NOTE_LIMIT, 0,
                     "The profile has no symbols; `pprof -proto PROGRAM FILE` adds them.");
    }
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

    const size_t column = reader_failed(reader) ? NO_COLUMN : choose_column(reader, message);
    g_auto(PprofFrames) frames = {0};
    if (column == NO_COLUMN || !pprof_frames_read(&frames, reader, message, file))
        return;
    set_unit(reader, message, column);
    add_samples(reader, message, &frames, column, file);
    describe_recording(reader->profile, message);
}

const Format pprof_format = {
    .name = "pprof",
    .summary = "pprof's protocol buffer, as Go and many other profilers write it",
    .is_binary = true,
    .sniff = pprof_sniff,
    .read = read_pprof,
};
