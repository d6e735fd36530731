/* `frames` has each function's samples and those of its calls. A recording with `raw: true` also
 * has the stacks in the order of time, each as its depth, its frames from the root, and how many
 * samples in a row had it. */
#include "parsers/interpreters/stackprof.h"

#include "model/calls.h"
#include "parsers/common/doubt.h"
#include "parsers/json/json_numbers.h"
#include "parsers/json/script_frame.h"

typedef struct {
    SymbolId symbol; /* with no line */
    double self;
    double total;
} RubyFunction;

typedef struct {
    uint32_t caller; /* a place in `functions` */
    double callee_id;
    double samples;
} RubyEdge;

typedef struct {
    Reader *reader;
    PairIndex *ids;    /* the halves of each id */
    GArray *functions; /* RubyFunction */
    GArray *edges;     /* RubyEdge */
    NumberList *raw;
    NumberList *raw_lines; /* laid out as `raw` */
    NumberList *deltas;    /* for each sample, the µs since the one before */
    size_t held;
    GString *mode;
    double interval;
    double missed_samples;
} Stackprof;

static uint32_t find_function(const Stackprof *stackprof, double id)
{
    if (!(id >= 0 && id < 0x1p63))
        return NO_PAIR;
    return pair_index_find(stackprof->ids, (uint32_t)((uint64_t)id >> 32), (uint32_t)(uint64_t)id);
}

static RubyFunction *function_at(const Stackprof *stackprof, uint32_t place)
{
    return &g_array_index(stackprof->functions, RubyFunction, place);
}

static void read_edges(Stackprof *stackprof, Json *json, uint32_t caller)
{
    for (JsonLevel edges = json_members(json); json_next(json, edges);) {
        const RubyEdge edge = {caller, parse_signed_number(json->value->key), json_amount(json)};
        g_array_append_val(stackprof->edges, edge);
    }
}

static void read_function(Stackprof *stackprof, Json *json)
{
    double id = 0;
    if (!parse_whole_number(json->value->key, &id) || id >= 0x1p63) {
        reader_fail(json->reader, PROFILE_DAMAGED("has a frame whose id is no number"));
        return;
    }
    const uint32_t place = pair_index_add(stackprof->ids, (uint32_t)((uint64_t)id >> 32),
                                          (uint32_t)(uint64_t)id, stackprof->functions);
    RubyFunction *function = function_at(stackprof, place);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) file = g_string_new(NULL);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "name"))
            json_copy_text(json, name);
        else if (json_key_is(json, "file"))
            json_copy_text(json, file);
        else if (json_key_is(json, "samples"))
            function->self = json_amount(json);
        else if (json_key_is(json, "total_samples"))
            function->total = json_amount(json);
        else if (json_key_is(json, "edges"))
            read_edges(stackprof, json, place);
    }
    /* Methods that are written in C have no file, and neither has the collector. */
    const bool is_built_in = file->len == 0 || g_str_equal(file->str, "<cfunc>") ||
                             g_str_has_prefix(file->str, "<internal:");
    function->symbol =
        is_built_in ? reader_frame(json->reader, span_of_string(name), KIND_LIBRARY, SPAN(""))
                    : script_frame(json->reader, span_of_string(name), span_of_string(file), 0);
}

static void read_member(Stackprof *stackprof, Json *json)
{
    if (json_key_is(json, "mode")) {
        json_copy_text(json, stackprof->mode);
    } else if (json_key_is(json, "interval")) {
        stackprof->interval = json_amount(json);
    } else if (json_key_is(json, "missed_samples")) {
        stackprof->missed_samples = json_number(json);
    } else if (json_key_is(json, "raw") && json_is(json, JSON_LIST)) {
        json_collect_numbers(json, stackprof->raw, &stackprof->held);
    } else if (json_key_is(json, "raw_lines") && json->reader->options->keeps_lines) {
        json_collect_numbers(json, stackprof->raw_lines, &stackprof->held);
    } else if (json_key_is(json, "raw_timestamp_deltas")) {
        json_collect_numbers(json, stackprof->deltas, &stackprof->held);
    } else if (json_key_is(json, "frames")) {
        for (JsonLevel frames = json_members(json); json_next(json, frames);)
            read_function(stackprof, json);
    }
}

/* Returns the weight of one sample. The timer of `cpu` fires no faster than the kernel ticks, often
 * every 4 ms where 1 ms was asked for, so its samples cannot be turned into time. */
static double choose_metric(const Stackprof *stackprof)
{
    Metric *metric = &stackprof->reader->profile->metric;
    const Span mode = span_of_string(stackprof->mode);
    const char *unit = span_is(mode, "wall")     ? UNIT_MICROSECONDS
                       : span_is(mode, "object") ? "objects"
                                                 : NULL;
    if (mode.length > 0)
        reader_offer_metric(stackprof->reader, mode);
    const bool has_unit = unit && stackprof->interval > 0;
    metric_set_unit(metric, has_unit ? unit : UNIT_SAMPLES);
    metric->is_exact = span_is(mode, "object") && stackprof->interval == 1;
    return has_unit ? stackprof->interval : 1;
}

/* The stack whose frames lie between two places of `raw`; NO_NODE if one of them is not listed. */
static NodeId stack_between(const Stackprof *stackprof, size_t start, size_t end)
{
    Profile *profile = stackprof->reader->profile;
    NodeId node = start < end ? ROOT : reader_stack(stackprof->reader, NULL, 0);
    for (size_t at = start; at < end; at++) {
        const uint32_t place = find_function(stackprof, number_at(stackprof->raw, at));
        if (place == NO_PAIR)
            return NO_NODE;
        SymbolId symbol = function_at(stackprof, place)->symbol;
        const size_t line = index_at(stackprof->raw_lines, at, UINT32_MAX);
        if (line != NO_INDEX && line > 0) {
            Frame frame = symbol_frame(profile_symbol(profile, symbol));
            frame.line = (uint32_t)line;
            symbol = symbols_intern_frame(profile->symbols, &frame);
        }
        node = tree_child(profile->tree, node, symbol);
    }
    return node;
}

static void add_stacks(const Stackprof *stackprof, double weight)
{
    Reader *reader = stackprof->reader;
    const NumberList *raw = stackprof->raw;
    size_t next_delta = 0;
    double microseconds = 0;
    for (size_t at = 0; at < raw->len && !reader_failed(reader);) {
        const size_t depth = index_at(raw, at, raw->len - at - 1);
        const NodeId stack =
            depth == NO_INDEX ? NO_NODE : stack_between(stackprof, at + 1, at + 1 + depth);
        at += depth + 2;
        double count = number_at(raw, at - 1);
        if (stack == NO_NODE || !(count >= 0)) {
            reader_fail(reader,
                        PROFILE_DAMAGED("has a stack that is cut, or has a frame that it lacks"));
            return;
        }
        Sample sample = {.stack = stack, .thread = NO_SYMBOL, .weight = weight, .has_time = true};
        for (; count >= 1 && next_delta < stackprof->deltas->len; count--) {
            microseconds += fmax(number_at(stackprof->deltas, next_delta++), 0);
            sample.seconds = microseconds / 1e6;
            reader->profile->samples += reader_add_sample(reader, sample);
        }
        reader_add_sample(reader, (Sample){.stack = stack, .weight = count * weight});
        reader->profile->samples += count;
    }
}

static void add_calls(const Stackprof *stackprof, double weight)
{
    Profile *profile = stackprof->reader->profile;
    for (guint i = 0; i < stackprof->functions->len; i++) {
        const RubyFunction *function = function_at(stackprof, i);
        const FunctionWeight stated = {function->symbol, function->self * weight,
                                       .total = function->total * weight};
        g_array_append_val(profile->stated, stated);
        profile->samples += function->self;
    }
    for (guint i = 0; i < stackprof->edges->len; i++) {
        const RubyEdge edge = g_array_index(stackprof->edges, RubyEdge, i);
        const uint32_t callee = find_function(stackprof, edge.callee_id);
        if (callee == NO_PAIR) {
            reader_fail(stackprof->reader, PROFILE_DAMAGED("has a call of a frame that it lacks"));
            return;
        }
        /* An edge counts a sample once for each time that it recurs in the stack. */
        const RubyFunction *called = function_at(stackprof, callee);
        const CallWeight call = {function_at(stackprof, edge.caller)->symbol, called->symbol,
                                 .weight = fmin(edge.samples, called->total) * weight};
        g_array_append_val(profile->calls, call);
    }
    profile->total = profile->samples * weight;
    profile_estimate_stacks(profile);
}

static void note_missed_samples(const Stackprof *stackprof)
{
    enum { MIN_NOTED_PERCENT = 1 };
    double all = stackprof->missed_samples;
    for (guint i = 0; i < stackprof->functions->len; i++)
        all += function_at(stackprof, i)->self;
    const double percent = 100 * stackprof->missed_samples / all;
    /* In the other modes it counts the objects between two samples, or nothing. */
    const bool has_timer =
        g_str_equal(stackprof->mode->str, "cpu") || g_str_equal(stackprof->mode->str, "wall");
    if (has_timer && percent >= MIN_NOTED_PERCENT)
        input_note(stackprof->reader->input, note_kind_of_doubt(percent, 100), 0,
                   "stackprof missed %.0f%% of its samples, as it does during long calls of C.",
                   percent);
}

void stackprof_read(Json *json)
{
    g_autoptr(PairIndex) ids = pair_index_new();
    g_autoptr(GArray) functions = g_array_new(false, true, sizeof(RubyFunction));
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(RubyEdge));
    g_autoptr(NumberList) raw = number_list_new();
    g_autoptr(NumberList) raw_lines = number_list_new();
    g_autoptr(NumberList) deltas = number_list_new();
    g_autoptr(GString) mode = g_string_new(NULL);
    Stackprof stackprof = {json->reader, ids,       functions, edges,
                           raw,          raw_lines, deltas,    .mode = mode};
    for (JsonLevel members = json_members(json); json_next(json, members);)
        read_member(&stackprof, json);
    if (reader_failed(json->reader))
        return;
    const double weight = choose_metric(&stackprof);
    if (raw->len > 0)
        add_stacks(&stackprof, weight);
    else
        add_calls(&stackprof, weight);
    note_missed_samples(&stackprof);
}
