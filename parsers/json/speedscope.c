#include "parsers/json/speedscope.h"

#include "model/limits.h"
#include "parsers/json/script_frame.h"
#include "parsers/json/speedscope_profile.h"

#include <math.h>

enum { MAX_PROFILES = 100000, MAX_UNITS = 100 };

typedef struct {
    Reader *reader;
    GArray *frames;      /* SymbolId; NO_SYMBOL for one that is no function */
    CallTree *paths;     /* see SpeedscopeProfile */
    GPtrArray *profiles; /* SpeedscopeProfile */
    NodeId *stacks;      /* for each path, its node in the profile's tree */
    bool has_profiles;
    uint64_t active; /* the profile that speedscope opens */
    double start_seconds;
} SpeedscopeFile;

static SymbolId read_frame(Json *json, GString *name, GString *file)
{
    if (!json_is(json, JSON_OBJECT))
        reader_fail(json->reader, "a frame is not a JSON object; export the file again");
    g_string_truncate(name, 0);
    g_string_truncate(file, 0);
    uint64_t line = 0;
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "name"))
            json_copy_text(json, name);
        else if (json_key_is(json, "file"))
            json_copy_text(json, file);
        else if (json_key_is(json, "line"))
            json_index(json, &line);
    }
    if (file->len == 0 && name_is_dotnet_marker(span_of_string(name)))
        return NO_SYMBOL;
    return script_frame(json->reader, span_of_string(name), span_of_string(file),
                        line <= UINT32_MAX ? (uint32_t)line : 0);
}

static void read_shared(SpeedscopeFile *file, Json *json)
{
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) source = g_string_new(NULL);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (!json_key_is(json, "frames"))
            continue;
        for (JsonLevel frames = json_elements(json); json_next(json, frames);) {
            const SymbolId symbol = read_frame(json, name, source);
            g_array_append_val(file->frames, symbol);
            if (file->frames->len > LIMIT_NAMES)
                reader_fail(file->reader, "there are more frames than the limit of 8 million");
        }
    }
}

static void read_profiles(SpeedscopeFile *file, Json *json)
{
    file->has_profiles = true;
    for (JsonLevel profiles = json_elements(json); json_next(json, profiles);) {
        g_ptr_array_add(file->profiles,
                        speedscope_profile_read(json, file->paths, file->profiles->len == 0));
        if (file->profiles->len > MAX_PROFILES)
            reader_fail(file->reader, "there are more profiles than the limit of 100,000");
    }
}

/* pyinstrument calls both the file and its profile `CPU profile for 'Program: app.py -x' at …`. */
static bool names_command(Span name)
{
    return span_starts_with(name, "CPU profile for ");
}

static void read_name(Input *input, Span name)
{
    if (!names_command(name)) {
        input_set_title(input, name);
        return;
    }
    const char *end = span_find_last(name, '\'');
    if (take_through(&name, "'Program: ") && end >= name.data)
        input_add_fact(input, FACT_COMMAND, span_between(name.data, end));
}

static void read_member(SpeedscopeFile *file, Json *json)
{
    Profile *profile = file->reader->profile;
    if (json_key_is(json, "shared"))
        read_shared(file, json);
    else if (json_key_is(json, "profiles"))
        read_profiles(file, json);
    else if (json_key_is(json, "activeProfileIndex"))
        json_index(json, &file->active);
    else if (json_key_is(json, "name") && json_string(json).length > 0)
        read_name(profile->input, json_string(json));
    else if (json_key_is(json, "exporter") && json_string(json).length > 0)
        input_add_fact(profile->input, "Recorded with", json_string(json));
}

/* Profiles are added up only where their units allow it, so each sort of unit is a metric. */
static const char *metric_of(const SpeedscopeProfile *profile)
{
    return unit_seconds(profile->unit) > 0 ? "time" : profile->unit;
}

/* Borrows the profiles of the chosen metric, by default that of the active one. */
static GPtrArray *choose_profiles(const SpeedscopeFile *file)
{
    Reader *reader = file->reader;
    if (file->active < file->profiles->len)
        reader_prefer_metric(reader, span_of(metric_of(file->profiles->pdata[file->active])));
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < file->profiles->len && !reader_failed(reader); i++) {
        if (reader_offer_metric(reader, span_of(metric_of(file->profiles->pdata[i]))))
            g_ptr_array_add(chosen, file->profiles->pdata[i]);
        if (reader->input->metrics->len > MAX_UNITS)
            reader_fail(reader, "its profiles have more units than the limit of 100");
    }
    return chosen;
}

/* Most files have one profile. Its paths can then become the tree, which halves the memory. */
static bool take_over_paths(const SpeedscopeFile *file, const SpeedscopeProfile *source)
{
    if (file->profiles->len > 1 || source->intervals || file->paths->nodes[ROOT].self > 0 ||
        !tree_rename(file->paths, (const SymbolId *)file->frames->data))
        return false;
    CallTree *tree = file->reader->profile->tree;
    const CallTree empty = *tree;
    *tree = *file->paths;
    *file->paths = empty;
    return true;
}

static bool add_sample(Reader *reader, Sample sample)
{
    if (sample.stack == ROOT)
        sample.stack = reader_stack(reader, NULL, 0);
    return reader_add_sample(reader, sample);
}

/* Returns how many are inside --time. */
static double add_intervals(const SpeedscopeFile *file, const SpeedscopeProfile *source,
                            SymbolId thread)
{
    Reader *reader = file->reader;
    const double scale = unit_factor(source->unit, reader->profile->metric.unit);
    const bool has_time = unit_seconds(source->unit) > 0;
    const double per_second = has_time ? round(1 / unit_seconds(source->unit)) : 1;
    const double origin = has_time ? file->start_seconds * per_second : 0;
    /* --time takes a sample whole, and by its middle, so that the rounding of a running sum cannot
     * move it across a bound. */
    const bool is_point = source->is_sampled && reader->options->has_window;
    double count = 0;
    for (guint i = 0; i < source->intervals->len; i++) {
        const Interval *interval = &g_array_index(source->intervals, Interval, i);
        const double start = interval->start - origin + (is_point ? interval->weight / 2 : 0);
        const Sample sample = {
            .stack = file->stacks[interval->path],
            .weight = interval->weight * scale,
            .has_time = has_time,
            .seconds = start / per_second,
            .duration = is_point ? 0 : interval->weight / per_second,
            .thread = thread,
        };
        count += add_sample(reader, sample);
    }
    if (has_time && source->is_sampled) {
        input_note(reader->input, NOTE_LIMIT, 0,
                   "Samples have no times here, and are taken to follow each other with no gaps.");
    }
    return count;
}

static void add_path_weights(const SpeedscopeFile *file, const SpeedscopeProfile *source)
{
    const double scale = unit_factor(source->unit, file->reader->profile->metric.unit);
    for (NodeId path = source->root; path < source->end; path++) {
        const double weight = file->paths->nodes[path].self * scale;
        if (weight > 0)
            add_sample(file->reader, (Sample){.stack = file->stacks[path], .weight = weight});
    }
}

/* Returns the number of samples. */
static double copy_paths(const SpeedscopeFile *file, const SpeedscopeProfile *source, NodeId root,
                         SymbolId thread)
{
    file->stacks[source->root] = root;
    tree_add_paths(file->reader->profile->tree, file->paths, source->root, source->end,
                   (const SymbolId *)file->frames->data, file->stacks);
    if (source->intervals)
        return add_intervals(file, source, thread);
    add_path_weights(file, source);
    return source->sample_count;
}

/* A call is inside --time if its start is. */
static void add_durations(const SpeedscopeFile *file, const SpeedscopeProfile *source)
{
    Profile *profile = file->reader->profile;
    const double second = unit_seconds(source->unit);
    if (!source->calls || source->calls->len == 0 || second == 0)
        return;
    if (!profile->distributions)
        profile->distributions = distributions_new(profile->metric.unit, false);
    const double scale = unit_factor(source->unit, profile->metric.unit);
    for (guint i = 0; i < source->calls->len; i++) {
        const FrameCall *call = &g_array_index(source->calls, FrameCall, i);
        const SymbolId name = g_array_index(file->frames, SymbolId, call->frame);
        if (name != NO_SYMBOL && !isnan(call->duration) &&
            reader_in_window(file->reader, call->start * second - file->start_seconds))
            profile_add_duration(profile, name, call->duration * scale);
    }
}

static void add_profile(const SpeedscopeFile *file, const SpeedscopeProfile *source, guint number,
                        bool is_alone)
{
    Reader *reader = file->reader;
    Profile *profile = reader->profile;
    Span own_name = span_of(source->name ? source->name : "");
    take_suffix(&own_name, " \"\""); /* py-spy's way with a thread that has no name */
    g_autofree char *name = own_name.length > 0 && !names_command(own_name)
                                ? span_copy(own_name)
                                : g_strdup_printf("profile %u", number);
    const bool is_taken = symbols_find(profile->symbols, span_of(name), true) != NO_SYMBOL;
    g_autofree char *unique = is_taken ? g_strdup_printf("%s #%u", name, number) : g_strdup(name);
    const SymbolId command = reader_command(reader, span_of(name));
    const SymbolId thread = reader_command(reader, span_of(unique));

    if (source->frames_needed > file->frames->len) {
        reader_fail(reader, SPEEDSCOPE_LACKS_FRAME);
        return;
    }
    add_durations(file, source);
    if (take_over_paths(file, source))
        profile->samples += source->sample_count;
    else
        profile->samples += copy_paths(
            file, source, is_alone ? ROOT : tree_child(profile->tree, ROOT, command), thread);
    if (source->has_unclosed_frames) {
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "Some frames never close, and are counted to the end of the profile.");
    }
}

static void add_profiles(SpeedscopeFile *file, const GPtrArray *chosen)
{
    Reader *reader = file->reader;
    const char *unit = ((const SpeedscopeProfile *)chosen->pdata[0])->unit;
    if (!g_str_equal(unit, UNIT_SAMPLES))
        metric_set_unit(&reader->profile->metric, unit);
    if (unit_seconds(unit) > 0)
        reader_in_window(reader, 0);
    bool all_are_sampled = true;
    for (guint i = 0; i < chosen->len; i++) {
        const SpeedscopeProfile *source = chosen->pdata[i];
        file->start_seconds = fmin(file->start_seconds, source->start * unit_seconds(source->unit));
        all_are_sampled &= source->is_sampled;
    }
    for (guint i = 0; i < chosen->len && !reader_failed(reader); i++)
        add_profile(file, chosen->pdata[i], i + 1, chosen->len == 1);
    /* Where weights have no unit, they are themselves the counts. */
    if (!all_are_sampled || !reader->profile->metric.unit_is_stated)
        reader->profile->samples = 0;
}

void speedscope_read(Json *json)
{
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(SymbolId));
    g_autoptr(CallTree) paths = tree_new();
    g_autoptr(GPtrArray) profiles =
        g_ptr_array_new_with_free_func((GDestroyNotify)speedscope_profile_free);
    SpeedscopeFile file = {json->reader, frames, paths, profiles, .start_seconds = INFINITY};
    for (JsonLevel members = json_members(json); json_next(json, members);)
        read_member(&file, json);
    if (!file.has_profiles)
        reader_fail(file.reader, "has no list of “profiles”, as a speedscope file must");
    g_autoptr(GPtrArray) chosen = choose_profiles(&file);
    g_autofree NodeId *stacks = file.stacks = g_new(NodeId, paths->count);
    if (chosen->len > 0 && !reader_failed(file.reader))
        add_profiles(&file, chosen);
}
