/* The two types of speedscope profile: stacks with weights, and frames that open and close. */
#include "model/limits.h"
#include "parsers/common/json_values.h"
#include "parsers/json/speedscope.h"

#include <math.h>

#define DAMAGED(what) "a profile " what "; export the file again"

static SymbolId symbol_at(Reader *reader, const SpeedscopeProfile *profile,
                          const json_object *index)
{
    uint64_t frame = 0;
    if (json_index(index, &frame) && frame < profile->frames->len)
        return g_array_index(profile->frames, SymbolId, frame);
    reader_fail(reader, DAMAGED("refers to a frame that the file lacks"));
    return NO_SYMBOL;
}

static NodeId node_of_stack(Reader *reader, const SpeedscopeProfile *profile,
                            const json_object *stack)
{
    if (!json_object_is_type(stack, json_type_array))
        reader_fail(reader, DAMAGED("has a sample that is not a list of frames"));
    const size_t depth = json_length(stack);
    if (depth > LIMIT_STACK_FRAMES)
        reader_fail(reader, LIMIT_STACK_MESSAGE);
    NodeId node = profile->root;
    for (size_t i = 0; i < depth && !reader->failure; i++) {
        const SymbolId symbol = symbol_at(reader, profile, json_object_array_get_idx(stack, i));
        node = tree_child(reader->profile->tree, node, symbol);
    }
    return node == ROOT ? reader_add_leaf_first(reader, NULL, 0, 0) : node;
}

void speedscope_add_samples(Reader *reader, const SpeedscopeProfile *profile)
{
    g_auto(JsonWalk) stacks = json_walk(reader, json_text_member(profile->text, "samples"));
    g_auto(JsonWalk) weights = json_walk(reader, json_text_member(profile->text, "weights"));
    double now = profile->start;
    json_object *stack = NULL;
    json_object *value = NULL;
    while (json_walk_next(&stacks, &stack)) {
        const double weight = json_walk_next(&weights, &value) ? json_number(value) : (double)NAN;
        if (!(weight >= 0)) {
            reader_fail(reader, DAMAGED("has a weight that is missing, negative or no number"));
            return;
        }
        /* By its middle, so that the rounding of a running sum cannot move it across a bound. */
        const double middle = now + weight / 2;
        now += weight;
        if (middle < profile->from || middle >= profile->to)
            continue;
        tree_add(reader->profile->tree, node_of_stack(reader, profile, stack),
                 weight * profile->scale);
        reader->profile->samples++;
    }
    if (json_walk_next(&weights, &value))
        reader_fail(reader, DAMAGED("has more weights than samples"));
}

typedef struct {
    Reader *reader;
    const SpeedscopeProfile *profile;
    NodeId node;
    size_t depth;
    double now;
} Replay;

/* While no frame is open, time passes uncounted. */
static void advance(Replay *replay, double then)
{
    const SpeedscopeProfile *profile = replay->profile;
    const double kept = MIN(then, profile->to) - MAX(replay->now, profile->from);
    if (replay->depth > 0 && kept > 0)
        tree_add(replay->reader->profile->tree, replay->node, kept * profile->scale);
    replay->now = then;
}

static void replay_event(Replay *replay, const json_object *event)
{
    Reader *reader = replay->reader;
    const Span type = json_string(json_member(event, "type"));
    const double at = json_number(json_member(event, "at"));
    const SymbolId symbol = symbol_at(reader, replay->profile, json_member(event, "frame"));
    if (!(at >= replay->now))
        reader_fail(reader, DAMAGED("has an event whose time is missing or goes back"));
    if (reader_failed(reader))
        return;
    advance(replay, at);
    const Node *innermost = profile_node(reader->profile, replay->node);
    if (span_is(type, "O")) {
        replay->node = tree_child(reader->profile->tree, replay->node, symbol);
        if (++replay->depth > LIMIT_STACK_FRAMES)
            reader_fail(reader, LIMIT_STACK_MESSAGE);
    } else if (!span_is(type, "C")) {
        reader_fail(reader, DAMAGED("has an event that neither opens nor closes a frame"));
    } else if (replay->depth > 0 && innermost->symbol == symbol) {
        replay->node = innermost->parent;
        replay->depth--;
    } else {
        reader_fail(reader, DAMAGED("closes a frame that is not the innermost open one"));
    }
}

void speedscope_add_events(Reader *reader, const SpeedscopeProfile *profile)
{
    Replay replay = {reader, profile, profile->root, 0, -INFINITY};
    g_auto(JsonWalk) events = json_walk(reader, json_text_member(profile->text, "events"));
    for (json_object *event; json_walk_next(&events, &event);)
        replay_event(&replay, event);
    if (replay.depth == 0)
        return;
    g_autoptr(json_object) end = json_decode(reader, json_text_member(profile->text, "endValue"));
    advance(&replay, fmax(json_number(end), replay.now));
    profile_note(reader->profile, NOTE_DAMAGE, 0,
                 "Some frames never close, and are counted to the end of the profile.");
}
