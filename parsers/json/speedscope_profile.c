#include "parsers/json/speedscope_profile.h"

#include "model/limits.h"

#include <math.h>

enum { MAX_INTERVALS = 100000000 };

typedef struct {
    Json *json;
    CallTree *paths;
    SpeedscopeProfile *profile;
    double end;
    bool is_evented;

    /* Either list may come first, so both are held to the end of the profile. */
    GArray *stacks;  /* NodeId; NULL until the list is met */
    GArray *weights; /* double */

    bool has_events;
    NodeId open; /* the path of the frames that are open */
    size_t depth;
    guint open_call; /* the place of the innermost among the calls, if those are kept */
    double now;
} ProfileParser;

static void check_count(Reader *reader, const GArray *array)
{
    if (array->len > MAX_INTERVALS)
        reader_fail(reader, "a profile has more samples or events than the limit of 100 million");
}

static void add_interval(ProfileParser *parser, Interval interval)
{
    GArray *intervals = parser->profile->intervals;
    if (intervals)
        check_count(parser->json->reader, g_array_append_val(intervals, interval));
    else
        tree_add(parser->paths, interval.path, interval.weight);
}

static SymbolId read_frame_number(const ProfileParser *parser)
{
    uint64_t number = 0;
    if (!json_index(parser->json, &number) || number >= LIMIT_NAMES) {
        reader_fail(parser->json->reader, SPEEDSCOPE_LACKS_FRAME);
        return 0;
    }
    parser->profile->frames_needed = MAX(parser->profile->frames_needed, number + 1);
    return (SymbolId)number;
}

/* `frames` has room for the deepest stack. */
static WholeStack read_stack(const ProfileParser *parser, SymbolId *frames)
{
    Json *json = parser->json;
    if (!json_is(json, JSON_LIST))
        reader_fail(json->reader, SPEEDSCOPE_DAMAGED("has a sample that is not a list of frames"));
    WholeStack stack = {frames, 0, parser->profile->root};
    for (JsonLevel elements = json_elements(json); json_next(json, elements);) {
        if (stack.count < LIMIT_STACK_FRAMES)
            frames[stack.count++] = read_frame_number(parser);
        else
            reader_fail(json->reader, LIMIT_STACK_MESSAGE);
    }
    return stack;
}

static void enter_stacks(ProfileParser *parser, const WholeStack *stacks, guint count)
{
    NodeId leaves[STACKS_AT_ONCE];
    tree_enter_stacks(parser->paths, stacks, count, leaves);
    check_count(parser->json->reader, g_array_append_vals(parser->stacks, leaves, count));
}

static void read_stacks(ProfileParser *parser)
{
    Json *json = parser->json;
    if (!parser->stacks)
        parser->stacks = g_array_new(false, false, sizeof(NodeId));
    g_autofree SymbolId *frames = g_new(SymbolId, (size_t)2 * LIMIT_STACK_FRAMES);
    WholeStack stacks[STACKS_AT_ONCE];
    guint count = 0;
    size_t used = 0;
    for (JsonLevel samples = json_elements(json); json_next(json, samples);) {
        stacks[count] = read_stack(parser, frames + used);
        used += stacks[count++].count;
        if (count == STACKS_AT_ONCE || used > LIMIT_STACK_FRAMES) {
            enter_stacks(parser, stacks, count);
            used = count = 0;
        }
    }
    enter_stacks(parser, stacks, count);
}

static void read_weights(ProfileParser *parser)
{
    Json *json = parser->json;
    for (JsonLevel weights = json_elements(json); json_next(json, weights);) {
        const double weight = json_amount(json);
        check_count(json->reader, g_array_append_val(parser->weights, weight));
    }
}

static void add_samples(ProfileParser *parser)
{
    Reader *reader = parser->json->reader;
    if (parser->weights->len < parser->stacks->len)
        reader_fail(reader, SPEEDSCOPE_DAMAGED("has samples whose weights are missing"));
    else if (parser->weights->len > parser->stacks->len)
        reader_fail(reader, SPEEDSCOPE_DAMAGED("has more weights than samples"));
    if (reader_failed(reader))
        return;
    double now = parser->profile->start;
    for (guint i = 0; i < parser->stacks->len; i++) {
        const double weight = g_array_index(parser->weights, double, i);
        add_interval(parser, (Interval){g_array_index(parser->stacks, NodeId, i), now, weight});
        now += weight;
    }
    parser->profile->sample_count = parser->stacks->len;
}

/* While no frame is open, time passes uncounted. */
static void advance(ProfileParser *parser, double then)
{
    if (parser->depth > 0 && then > parser->now)
        add_interval(parser, (Interval){parser->open, parser->now, then - parser->now});
    parser->now = then;
}

static void open_call(ProfileParser *parser, SymbolId frame)
{
    GArray *calls = parser->profile->calls;
    if (!calls)
        return;
    const FrameCall call = {frame, parser->open_call, parser->now, NAN};
    parser->open_call = calls->len;
    check_count(parser->json->reader, g_array_append_val(calls, call));
}

static void close_call(ProfileParser *parser)
{
    if (!parser->profile->calls)
        return;
    FrameCall *call = &g_array_index(parser->profile->calls, FrameCall, parser->open_call);
    call->duration = parser->now - call->start;
    parser->open_call = call->caller;
}

static void replay_event(ProfileParser *parser, char type, double at, SymbolId frame)
{
    Reader *reader = parser->json->reader;
    if (!(at >= parser->now))
        reader_fail(reader, SPEEDSCOPE_DAMAGED("has an event whose time is missing or goes back"));
    else if (frame == NO_SYMBOL)
        reader_fail(reader, SPEEDSCOPE_DAMAGED("has an event with no frame"));
    advance(parser, at);
    const Node *innermost = &parser->paths->nodes[parser->open];
    if (type == 'O') {
        parser->open = tree_child(parser->paths, parser->open, frame);
        open_call(parser, frame);
        if (++parser->depth > LIMIT_STACK_FRAMES)
            reader_fail(reader, LIMIT_STACK_MESSAGE);
    } else if (type != 'C') {
        reader_fail(reader,
                    SPEEDSCOPE_DAMAGED("has an event that neither opens nor closes a frame"));
    } else if (parser->depth > 0 && innermost->symbol == frame) {
        parser->open = innermost->parent;
        parser->depth--;
        close_call(parser);
    } else {
        reader_fail(reader,
                    SPEEDSCOPE_DAMAGED("closes a frame that is not the innermost open one"));
    }
}

static void read_events(ProfileParser *parser)
{
    Json *json = parser->json;
    parser->has_events = true;
    for (JsonLevel events = json_elements(json); json_next(json, events);) {
        char type = 0;
        double at = NAN;
        SymbolId frame = NO_SYMBOL;
        for (JsonLevel members = json_members(json); json_next(json, members);) {
            if (json_key_is(json, "type") && json_string(json).length == 1)
                type = json_string(json).data[0];
            else if (json_key_is(json, "at"))
                at = json_number(json);
            else if (json_key_is(json, "frame"))
                frame = read_frame_number(parser);
        }
        if (!parser->paths->exceeded)
            replay_event(parser, type, at, frame);
    }
}

static void read_member(ProfileParser *parser)
{
    Json *json = parser->json;
    SpeedscopeProfile *profile = parser->profile;
    const Span text = json_string(json);
    if (json_key_is(json, "type")) {
        profile->is_sampled = span_is(text, "sampled");
        parser->is_evented = span_is(text, "evented");
    } else if (json_key_is(json, "name") && !profile->name) {
        profile->name = span_copy(text);
    } else if (json_key_is(json, "unit")) {
        profile->unit = parse_unit(span_is(text, "none") ? SPAN("") : text);
    } else if (json_key_is(json, "startValue") && !isnan(json_number(json))) {
        profile->start = json_number(json);
    } else if (json_key_is(json, "endValue")) {
        parser->end = json_number(json);
    } else if (json_key_is(json, "samples") && !parser->is_evented) {
        read_stacks(parser);
    } else if (json_key_is(json, "weights") && !parser->is_evented) {
        read_weights(parser);
    } else if (json_key_is(json, "events") && !profile->is_sampled) {
        read_events(parser);
    }
}

static void finish(ProfileParser *parser)
{
    Reader *reader = parser->json->reader;
    SpeedscopeProfile *profile = parser->profile;
    if (parser->paths->exceeded) {
        reader_fail(reader, "%s", parser->paths->exceeded);
    } else if (!profile->is_sampled && !parser->is_evented) {
        reader_fail(reader, SPEEDSCOPE_DAMAGED("is neither sampled nor evented"));
    } else if (profile->is_sampled ? !parser->stacks : !parser->has_events) {
        reader_fail(reader, SPEEDSCOPE_DAMAGED("lacks its samples or events"));
    } else if (profile->is_sampled) {
        add_samples(parser);
    } else {
        profile->has_unclosed_frames = parser->depth > 0;
        advance(parser, fmax(parser->end, parser->now));
    }
    profile->end = parser->paths->count;
}

SpeedscopeProfile *speedscope_profile_read(Json *json, CallTree *paths, bool is_first)
{
    const ReadOptions *options = json->reader->options;
    SpeedscopeProfile *profile = g_new0(SpeedscopeProfile, 1);
    profile->root = is_first ? ROOT : tree_child(paths, ROOT, LIMIT_NAMES + paths->count);
    profile->unit = unit_canonical(UNIT_SAMPLES);
    if (options->keeps_times || options->has_window)
        profile->intervals = g_array_new(false, false, sizeof(Interval));
    if (options->keeps_durations)
        profile->calls = g_array_new(false, false, sizeof(FrameCall));
    g_autoptr(GArray) weights = g_array_new(false, false, sizeof(double));
    ProfileParser parser = {
        .json = json,
        .paths = paths,
        .profile = profile,
        .end = NAN,
        .weights = weights,
        .open = profile->root,
        .now = -INFINITY,
    };
    for (JsonLevel members = json_members(json); json_next(json, members);)
        read_member(&parser);
    finish(&parser);
    g_clear_pointer(&parser.stacks, g_array_unref);
    return profile;
}

void speedscope_profile_free(SpeedscopeProfile *profile)
{
    g_clear_pointer(&profile->intervals, g_array_unref);
    g_clear_pointer(&profile->calls, g_array_unref);
    g_free(profile->name);
    g_free(profile);
}
