#include "parsers/json/speedscope.h"

#include "model/limits.h"
#include "parsers/common/json_values.h"
#include "parsers/format.h"
#include "parsers/json/json_kind.h"
#include "parsers/json/script_frame.h"

#include <math.h>

enum { MAX_PROFILES = 100000, MAX_UNITS = 100 };

/* What is known of a profile before its samples or events are read. */
typedef struct {
    Span text;
    bool is_sampled;
    const char *unit;
    double start;
} Heading;

static json_object *decode_member(Reader *reader, Span object, const char *key)
{
    return json_decode(reader, json_text_member(object, key));
}

static void read_frames(Reader *reader, Span document, GArray *frames)
{
    g_auto(JsonWalk) walk =
        json_walk(reader, json_text_member(json_text_member(document, "shared"), "frames"));
    for (json_object *frame; json_walk_next(&walk, &frame);) {
        const SymbolId symbol = script_frame(reader, json_string(json_member(frame, "name")),
                                             json_string(json_member(frame, "file")));
        g_array_append_val(frames, symbol);
        if (!json_object_is_type(frame, json_type_object))
            reader_fail(reader, "a frame is not a JSON object; export the file again");
        if (frames->len > LIMIT_NAMES)
            reader_fail(reader, "there are more frames than the limit of 8 million");
    }
}

static double read_start(Reader *reader, Span text)
{
    g_autoptr(json_object) value = decode_member(reader, text, "startValue");
    double start = json_number(value);
    /* dotnet-trace has put it in quotes. */
    return !isnan(start) || parse_number(json_string(value), &start) ? start : 0;
}

static Heading read_heading(Reader *reader, Span text)
{
    json_check_members(reader, text);
    g_autoptr(json_object) type = decode_member(reader, text, "type");
    g_autoptr(json_object) unit = decode_member(reader, text, "unit");
    const bool is_sampled = span_is(json_string(type), "sampled");
    if (!is_sampled && !span_is(json_string(type), "evented"))
        reader_fail(reader, "a profile is neither sampled nor evented; export the file again");
    else if (!json_text_has(text, is_sampled ? "samples" : "events"))
        reader_fail(reader, "a profile lacks its samples or events; export the file again");
    const Span spelling = json_string(unit);
    return (Heading){text, is_sampled,
                     unit_canonical(span_is(spelling, "none") ? "" : spelling.data),
                     read_start(reader, text)};
}

static void read_headings(Reader *reader, Span document, GArray *headings)
{
    Span elements = json_text_elements(json_text_member(document, "profiles"));
    for (Span text; !reader_failed(reader) && json_text_take_element(&elements, &text);) {
        const Heading heading = read_heading(reader, text);
        g_array_append_val(headings, heading);
        if (headings->len > MAX_PROFILES)
            reader_fail(reader, "there are more profiles than the limit of 100,000");
    }
    if (!span_is(elements, "]"))
        reader_fail(reader, "has no sound list of “profiles”, as a speedscope file must");
}

/* Profiles are added up only where their units allow it, so each sort of unit is a metric. */
static const char *metric_of(const Heading *heading)
{
    return unit_seconds(heading->unit) > 0 ? "time" : heading->unit;
}

/* Leaves the profiles of the chosen metric, by default that of the one which speedscope opens. */
static void keep_chosen(Reader *reader, Span document, GArray *headings)
{
    g_autoptr(json_object) value = decode_member(reader, document, "activeProfileIndex");
    uint64_t active = 0;
    if (!reader->options->metric && json_index(value, &active) && active < headings->len)
        reader->profile->metric = g_strdup(metric_of(&g_array_index(headings, Heading, active)));
    guint kept = 0;
    for (guint i = 0; i < headings->len && !reader_failed(reader); i++) {
        const Heading heading = g_array_index(headings, Heading, i);
        if (reader_offer_metric(reader, span_of(metric_of(&heading))))
            g_array_index(headings, Heading, kept++) = heading;
        if (reader->profile->metrics->len > MAX_UNITS)
            reader_fail(reader, "its profiles have more units than the limit of 100");
    }
    g_array_set_size(headings, kept);
}

static double earliest_seconds(const GArray *headings)
{
    double earliest = INFINITY;
    for (guint i = 0; i < headings->len; i++) {
        const Heading *heading = &g_array_index(headings, Heading, i);
        earliest = fmin(earliest, heading->start * unit_seconds(heading->unit));
    }
    return earliest;
}

static void apply_window(Reader *reader, const Heading *heading, SpeedscopeProfile *profile)
{
    const ReadOptions *options = reader->options;
    if (!options->has_window || !reader->saw_time)
        return;
    const double per_second = round(1 / unit_seconds(heading->unit));
    profile->from = (reader->start_seconds + options->from_seconds) * per_second;
    profile->to = (reader->start_seconds + options->to_seconds) * per_second;
    if (heading->is_sampled) {
        profile_note(
            reader->profile, NOTE_LIMIT, 0,
            "Samples have no times here, and are taken to follow each other with no gaps.");
    }
}

static NodeId root_named_after(Reader *reader, const Heading *heading, guint number)
{
    g_autoptr(json_object) value = decode_member(reader, heading->text, "name");
    g_autofree char *numbered = g_strdup_printf("profile %u", number + 1);
    Span name = json_string(value);
    take_suffix(&name, " \"\""); /* py-spy's way with a thread that has no name */
    return tree_child(
        reader->profile->tree, ROOT,
        reader_frame(reader, name.length > 0 ? name : span_of(numbered), KIND_COMMAND, SPAN("")));
}

static void add_profiles(Reader *reader, const GArray *headings, const GArray *frames)
{
    const char *unit = g_array_index(headings, Heading, 0).unit;
    if (!g_str_equal(unit, UNIT_SAMPLES))
        profile_set_unit(reader->profile, unit);
    if (unit_seconds(unit) > 0)
        reader_in_window(reader, earliest_seconds(headings));
    bool all_are_sampled = true;
    for (guint i = 0; i < headings->len && !reader_failed(reader); i++) {
        const Heading *heading = &g_array_index(headings, Heading, i);
        SpeedscopeProfile profile = {
            .text = heading->text,
            .frames = frames,
            .root = headings->len > 1 ? root_named_after(reader, heading, i) : ROOT,
            .scale = heading->unit == unit ? 1 : unit_seconds(heading->unit) / unit_seconds(unit),
            .start = heading->start,
            .from = -INFINITY,
            .to = INFINITY,
        };
        apply_window(reader, heading, &profile);
        (heading->is_sampled ? speedscope_add_samples : speedscope_add_events)(reader, &profile);
        all_are_sampled &= heading->is_sampled;
    }
    /* Where weights have no unit, they are themselves the counts. */
    if (!all_are_sampled || !reader->profile->unit_is_stated)
        reader->profile->samples = 0;
}

static void describe_file(Reader *reader, Span document)
{
    g_autoptr(json_object) name = decode_member(reader, document, "name");
    g_autoptr(json_object) exporter = decode_member(reader, document, "exporter");
    if (json_string(name).length > 0)
        profile_set_title(reader->profile, json_string(name));
    if (json_string(exporter).length > 0)
        profile_add_fact(reader->profile, "Recorded with", json_string(exporter));
}

void speedscope_read_document(Reader *reader, Span document)
{
    g_autoptr(GArray) headings = g_array_new(false, false, sizeof(Heading));
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(SymbolId));
    json_check_members(reader, document);
    read_headings(reader, document, headings);
    keep_chosen(reader, document, headings);
    read_frames(reader, document, frames);
    describe_file(reader, document);
    if (headings->len > 0 && !reader_failed(reader))
        add_profiles(reader, headings, frames);
}

static void read_speedscope(Reader *reader)
{
    Span document = {0};
    if (json_read_document(reader, &document))
        speedscope_read_document(reader, document);
}

static Sniff sniff_speedscope(Span head)
{
    return json_kind(head) == JSON_SPEEDSCOPE ? SNIFF_CERTAIN : SNIFF_NO;
}

const Format speedscope_format = {
    .name = "speedscope",
    .summary = "speedscope's JSON, from py-spy, rbspy and dotnet-trace",
    .sniff = sniff_speedscope,
    .read = read_speedscope,
};
