#include "parsers/json/v8_profile.h"

#include "model/compare.h"
#include "parsers/json/json_kind.h"

#include <math.h>

/* More than half a day at the usual rate. */
enum { MAX_SAMPLES = 50000000 };

V8Profile *v8_profile_new(void)
{
    V8Profile *v8 = g_new0(V8Profile, 1);
    v8_tree_init(&v8->tree);
    return v8;
}

void v8_profile_free(V8Profile *v8)
{
    v8_tree_clear(&v8->tree);
    g_free(v8->samples);
    g_free(v8);
}

/* `index` is at most one past the last. */
static inline V8Sample *sample_at(V8Profile *v8, Reader *reader, size_t index)
{
    if (index == v8->capacity) {
        v8->capacity = MAX(2 * v8->capacity, 16);
        v8->samples = g_renew(V8Sample, v8->samples, v8->capacity);
    }
    if (index == MAX_SAMPLES)
        reader_fail(reader, "there are more samples than the limit of 50 million");
    return &v8->samples[index];
}

static void read_samples(V8Profile *v8, Json *json)
{
    for (JsonLevel samples = json_elements(json); json_next(json, samples);) {
        V8Sample *sample = sample_at(v8, json->reader, v8->id_count++);
        if (!json_index(json, &sample->node_id))
            sample->node_id = UINT64_MAX;
    }
}

static void read_times(V8Profile *v8, Json *json)
{
    v8->has_timestamps = json_key_is(json, "timestamps");
    v8->time_count = 0;
    for (JsonLevel times = json_elements(json); json_next(json, times);) {
        const double time = json_number(json);
        if (!(fabs(time) < 0x1p63))
            reader_fail(json->reader, V8_DAMAGED("has a time that is no number"));
        sample_at(v8, json->reader, v8->time_count++)->microseconds = time;
    }
}

void v8_profile_read_member(V8Profile *v8, Json *json)
{
    if (json_key_is(json, "nodes") || json_key_is(json, "head"))
        v8_tree_read(&v8->tree, json);
    else if (json_key_is(json, "samples"))
        read_samples(v8, json);
    else if (json_key_is(json, "timeDeltas") || json_key_is(json, "timestamps"))
        read_times(v8, json);
    else if (json_key_is(json, "startTime") && !isnan(json_number(json)))
        v8->start_microseconds = json_number(json);
}

void v8_profile_append(V8Profile *v8, Reader *reader, const V8Profile *chunk)
{
    v8_tree_append(&v8->tree, &chunk->tree);
    for (size_t i = 0; i < chunk->id_count; i++)
        sample_at(v8, reader, v8->id_count++)->node_id = chunk->samples[i].node_id;
    for (size_t i = 0; i < chunk->time_count; i++)
        sample_at(v8, reader, v8->time_count++)->microseconds = chunk->samples[i].microseconds;
    v8->start_microseconds = MAX(v8->start_microseconds, chunk->start_microseconds);
    v8->has_timestamps |= chunk->has_timestamps;
}

static int compare_times(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer data)
{
    const V8Sample *a = left;
    const V8Sample *b = right;
    return COMPARE(a->microseconds, b->microseconds);
}

/* One sample alone has no length. */
static bool has_times(const V8Profile *v8)
{
    return v8->time_count > 0 && v8->id_count > 1;
}

double v8_profile_sort(V8Profile *v8, Reader *reader)
{
    /* `timestamps` may have one more, for the end. */
    if (v8->time_count > 0 &&
        (v8->time_count < v8->id_count || v8->time_count > v8->id_count + v8->has_timestamps)) {
        reader_fail(reader, V8_DAMAGED("has %zu samples but %zu times"), v8->id_count,
                    v8->time_count);
    }
    if (!has_times(v8) || reader_failed(reader))
        return INFINITY;
    bool is_sorted = true;
    double now = v8->start_microseconds;
    for (V8Sample *sample = v8->samples; sample < v8->samples + v8->id_count; sample++) {
        sample->microseconds += v8->has_timestamps ? 0 : now;
        is_sorted &= sample->microseconds >= now;
        now = sample->microseconds;
    }
    if (!is_sorted) /* V8 writes some samples late. */
        g_qsort_with_data(v8->samples, (gint)v8->id_count, sizeof(V8Sample), compare_times, NULL);
    return v8->samples[0].microseconds;
}

/* As in Chrome's DevTools, a sample lasts until the next, and the last as long as the average. */
static double length_of(const V8Profile *v8, size_t index)
{
    const V8Sample *own = &v8->samples[index];
    if (index + 1 < v8->id_count)
        return own[1].microseconds - own->microseconds;
    return round((own->microseconds - v8->samples[0].microseconds) / (double)index);
}

/* The stack of each sample. */
static NodeId *find_stacks(V8Profile *v8, Reader *reader)
{
    NodeId *stacks = g_new(NodeId, v8->id_count);
    size_t strays = 0;
    for (size_t i = 0; i < v8->id_count; i++) {
        const size_t record = id_index_find(v8->tree.ids, v8->samples[i].node_id);
        strays += record == NO_RECORD;
        stacks[i] = record == NO_RECORD ? reader_stack(reader, NULL, 0)
                                        : v8_tree_take_sample(&v8->tree, reader, record);
    }
    if (strays == v8->id_count) {
        reader_fail(reader, "none of its samples names a node that it has; get the file again");
    } else if (strays > 0) {
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "The file lacks the stack of %s, shown as " NAME_UNKNOWN ".",
                   number_with_unit((double)strays, UNIT_SAMPLES).text);
    }
    return stacks;
}

void v8_profile_add(V8Profile *v8, Reader *reader, NodeId root, SymbolId thread, double origin)
{
    Profile *profile = reader->profile;
    if (reader_failed(reader) || !v8_tree_enter(&v8->tree, reader, root))
        return;
    metric_set_unit(&profile->metric, has_times(v8) ? UNIT_MICROSECONDS : UNIT_SAMPLES);
    if (v8->id_count == 0) {
        profile->samples += v8_tree_add_self(&v8->tree, reader);
        return;
    }
    g_autofree NodeId *stacks = find_stacks(v8, reader);
    for (size_t i = 0; i < v8->id_count; i++) {
        enum { LOOKAHEAD = 16 };
        const NodeId later = stacks[MIN(i + LOOKAHEAD, v8->id_count - 1)];
        __builtin_prefetch(&profile_node(profile, later)->self);
        const double length = has_times(v8) ? length_of(v8, i) : 1;
        const Sample sample = {
            .stack = stacks[i],
            .weight = length,
            .has_time = has_times(v8),
            .seconds = has_times(v8) ? (v8->samples[i].microseconds - origin) / 1e6 : 0,
            /* --time takes a sample whole, or not at all. */
            .duration = reader->options->has_window ? 0 : length / 1e6,
            .thread = thread,
        };
        profile->samples += reader_add_sample(reader, sample);
    }
}

/* Takes the next member of the outermost object, or of an envelope in it. */
static bool next_member(Json *json, JsonLevel *level)
{
    while (*level > 0) {
        if (!json_next(json, *level))
            --*level;
        else if (json_is_envelope(json))
            *level = json_members(json);
        else
            return true;
    }
    return false;
}

void v8_read_cpuprofile(Json *json)
{
    Reader *reader = json->reader;
    g_autoptr(V8Profile) v8 = v8_profile_new();
    for (JsonLevel level = json_members(json); next_member(json, &level);)
        v8_profile_read_member(v8, json);
    if (v8->tree.nodes->len == 0)
        reader_fail(
            reader,
            "has no “nodes”, as a .cpuprofile must; leave out --from, or get the file again");
    /* The oldest files have this in seconds, and a lone profile needs no clock. */
    v8->start_microseconds = 0;
    v8_profile_add(v8, reader, ROOT, NO_SYMBOL, v8_profile_sort(v8, reader));
}

/* They repeat the sizes that the tree has, but tell how many samples those are worth. */
static void read_heap_samples(Json *json)
{
    Profile *profile = json->reader->profile;
    double sum = 0;
    double sum_of_squares = 0;
    for (JsonLevel samples = json_elements(json); json_next(json, samples);) {
        for (JsonLevel members = json_members(json); json_next(json, members);) {
            const double size = json_key_is(json, "size") ? json_number(json) : 0;
            if (size > 0) {
                sum += size;
                sum_of_squares += size * size;
                profile->samples++;
            }
        }
    }
    profile->lump = sum > 0 ? sum_of_squares / sum : 0;
}

void v8_read_heapprofile(Json *json)
{
    Reader *reader = json->reader;
    g_auto(V8Tree) tree;
    v8_tree_init(&tree);
    for (JsonLevel level = json_members(json); next_member(json, &level);) {
        if (json_key_is(json, "head"))
            v8_tree_read(&tree, json);
        else if (json_key_is(json, "samples") && json_is(json, JSON_LIST))
            read_heap_samples(json);
    }
    if (tree.nodes->len == 0)
        reader_fail(
            reader,
            "has no “head”, as a .heapprofile must; leave out --from, or get the file again");
    if (reader_failed(reader) || !v8_tree_enter(&tree, reader, ROOT))
        return;
    v8_tree_add_self(&tree, reader);
    metric_set_unit(&reader->profile->metric, UNIT_BYTES);
    input_note(reader->input, NOTE_LIMIT, 0,
               "V8 estimates these sizes from a sample of the allocations.");
}
