/* V8's .cpuprofile: a call tree, the node that each sample hit, and the times between them. */
#include "parsers/common/json_values.h"
#include "parsers/format.h"
#include "parsers/json/cpuprofile_nodes.h"
#include "parsers/json/json_kind.h"
#include "parsers/json/speedscope.h"

#include <math.h>

/* More than four hours at the usual rate. */
enum { MAX_SAMPLES = 16000000 };

typedef struct {
    double microseconds;
    NodeId node;
    uint32_t number;
} NodeSample;

/* Weight belongs to a frame, so what hit V8's root, or a node that is not there, is [unknown]. */
static NodeId framed(Reader *reader, NodeId node)
{
    return node == ROOT ? reader_add_leaf_first(reader, NULL, 0, 0) : node;
}

static void read_samples(Reader *reader, const V8Nodes *nodes, Span list, GArray *samples)
{
    double strays = 0;
    g_auto(JsonWalk) walk = json_walk(reader, list);
    for (json_object *value; json_walk_next(&walk, &value);) {
        uint64_t id = 0;
        const size_t record = json_index(value, &id) ? id_index_find(nodes->ids, id) : NO_RECORD;
        strays += record == NO_RECORD;
        const NodeId node = record == NO_RECORD ? ROOT : v8_node(nodes, record)->node;
        const NodeSample sample = {0, framed(reader, node), samples->len};
        g_array_append_val(samples, sample);
        if (samples->len > MAX_SAMPLES)
            reader_fail(reader, "there are more samples than the limit of 16 million");
    }
    if (strays > 0 && strays == samples->len) {
        reader_fail(reader, "none of its samples names a node that it has; get the file again");
    } else if (strays > 0) {
        profile_note(reader->profile, NOTE_DAMAGE, 0,
                     "The file lacks the stack of %s, shown as " NAME_UNKNOWN ".",
                     number_with_unit(strays, UNIT_SAMPLES).text);
    }
}

/* False if the profile has no times. The older `timestamps` may have one more, for the end. */
static bool read_times(Reader *reader, Span profile, GArray *samples)
{
    const Span deltas = json_text_member(profile, "timeDeltas");
    g_auto(JsonWalk) walk =
        json_walk(reader, deltas.length > 0 ? deltas : json_text_member(profile, "timestamps"));
    double now = 0;
    size_t count = 0;
    for (json_object *value; json_walk_next(&walk, &value); count++) {
        now = json_number(value) + (deltas.length > 0 ? now : 0);
        if (isnan(now))
            reader_fail(reader, "the profile has a time that is no number; get the file again");
        if (count < samples->len)
            g_array_index(samples, NodeSample, count).microseconds = now;
    }
    if (count > 0 && (count < samples->len || count > samples->len + (deltas.length == 0))) {
        reader_fail(reader, "the profile has %u samples but %zu times; get the file again",
                    samples->len, count);
    }
    return count > 0;
}

static int compare_times(gconstpointer left, gconstpointer right)
{
    const NodeSample *a = left;
    const NodeSample *b = right;
    if (a->microseconds != b->microseconds)
        return a->microseconds < b->microseconds ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* As in Chrome's DevTools: samples are put in order, since V8 writes some late; each lasts until
 * the next, and the last as long as the average. */
static void add_timed_samples(Reader *reader, GArray *samples)
{
    Profile *profile = reader->profile;
    g_array_sort(samples, compare_times);
    const NodeSample *first = &g_array_index(samples, NodeSample, 0);
    const NodeSample *last = first + samples->len - 1;
    const double average = round((last->microseconds - first->microseconds) / (samples->len - 1));
    for (const NodeSample *sample = first; sample <= last; sample++) {
        if (!reader_in_window(reader, (sample->microseconds - first->microseconds) / 1e6))
            continue;
        tree_add(profile->tree, sample->node,
                 sample < last ? sample[1].microseconds - sample->microseconds : average);
        profile->samples++;
    }
    profile_set_unit(profile, UNIT_MICROSECONDS);
}

static void add_counts(Reader *reader, const V8Nodes *nodes, const GArray *samples)
{
    Profile *profile = reader->profile;
    for (guint i = 0; i < samples->len; i++)
        tree_add(profile->tree, g_array_index(samples, NodeSample, i).node, 1);
    profile->samples = samples->len;
    for (size_t record = 0; samples->len == 0 && record < nodes->records->len; record++) {
        const V8Node *node = v8_node(nodes, record);
        if (node->hits > 0)
            tree_add(profile->tree, framed(reader, node->node), node->hits);
        profile->samples += node->hits;
    }
    profile_set_unit(profile, UNIT_SAMPLES);
}

static void read_v8_profile(Reader *reader, Span profile)
{
    json_check_members(reader, profile);
    g_auto(V8Nodes) nodes = {0};
    if (!v8_nodes_read(&nodes, reader, profile))
        return;
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(NodeSample));
    read_samples(reader, &nodes, json_text_member(profile, "samples"), samples);
    const bool has_times = read_times(reader, profile, samples);
    if (reader_failed(reader))
        return;
    if (has_times && samples->len > 1)
        add_timed_samples(reader, samples);
    else
        add_counts(reader, &nodes, samples);
}

/* JSON whose head did not show what it is comes here too, and the whole of it decides. */
static void read_cpuprofile(Reader *reader)
{
    Span document = {0};
    if (!json_read_document(reader, &document))
        return;
    JsonKind kind =
        reader->options->format ? JSON_CPUPROFILE : json_kind(span_head(document, 1 << 16));
    if (kind == JSON_UNDECIDED)
        kind = json_kind(document);
    if (kind == JSON_CPUPROFILE) {
        read_v8_profile(reader, json_without_envelope(document));
    } else if (kind == JSON_SPEEDSCOPE) {
        reader->profile->format = speedscope_format.name;
        speedscope_read_document(reader, document);
    } else {
        reader_fail(reader, "%s", json_kind_advice(kind));
    }
}

static Sniff sniff_cpuprofile(Span head)
{
    const JsonKind kind = json_kind(head);
    return kind == JSON_CPUPROFILE  ? SNIFF_CERTAIN
           : kind == JSON_UNDECIDED ? SNIFF_LIKELY
                                    : SNIFF_NO;
}

const Format cpuprofile_format = {
    .name = "cpuprofile",
    .summary = "V8's .cpuprofile, from Node.js, Deno and Chrome",
    .sniff = sniff_cpuprofile,
    .read = read_cpuprofile,
};
