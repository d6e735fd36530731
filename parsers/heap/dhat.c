/* `pps` has a record for each place that allocates, with its stack, leaf first, as indexes into the
 * texts of `ftbl`. */
#include "parsers/heap/dhat.h"

#include "parsers/heap/valgrind_frame.h"
#include "parsers/json/json_numbers.h"

/* `mb`, each place's own maximum, is left out: those come at different times and have no sum. */
static const struct {
    const char *key;
    const char *name;
    bool counts_blocks;
} MEASURES[] = {
    {"tb", "total", false}, {"tbk", "blocks", true}, {"gb", "peak", false},
    {"eb", "end", false},   {"rb", "reads", false},  {"wb", "writes", false},
};

enum { MEASURE_COUNT = G_N_ELEMENTS(MEASURES) };

typedef struct {
    double values[MEASURE_COUNT];
    size_t first_frame; /* in `stacks` */
    size_t depth;
    size_t calls;
} AllocationSite;

typedef struct {
    SymbolId symbol;
    uint64_t address;
    bool is_allocator; /* Valgrind's stand-in for malloc() or memcpy(), which ends every stack */
    bool is_root;
    bool has_caller; /* in some stack */
} DhatFrame;

typedef struct {
    Reader *reader;
    GArray *sites;  /* AllocationSite */
    GArray *frames; /* DhatFrame */
    NumberList *stacks;
    size_t held;
    bool has_measure[MEASURE_COUNT];
    const char *units[2]; /* of sizes, and of blocks */
    const char *total_name;
} Dhat;

static void read_site(Dhat *dhat, Json *json)
{
    AllocationSite site = {.first_frame = dhat->stacks->len};
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "fs"))
            json_collect_numbers(json, dhat->stacks, &dhat->held);
        for (size_t i = 0; i < MEASURE_COUNT; i++) {
            if (!json_key_is(json, MEASURES[i].key))
                continue;
            site.values[i] = json_amount(json);
            dhat->has_measure[i] = true;
        }
    }
    site.depth = dhat->stacks->len - site.first_frame;
    if (site.values[0] + site.values[1] > 0)
        g_array_append_val(dhat->sites, site);
}

static void read_frame(Dhat *dhat, Span text)
{
    static const char *const roots[] = {"main",  "(below main)", "_start", "start_thread",
                                        "clone", "clone3",       NULL};
    const Frame frame = parse_valgrind_frame(text);
    uint64_t address = 0;
    if (take_prefix(&text, "0x"))
        take_hex(&text, &address);
    const DhatFrame known = {
        .address = address,
        .symbol = reader_source_frame(dhat->reader, &frame),
        .is_allocator = span_contains(frame.module, "vgpreload_") ||
                        span_starts_with(frame.line_file, "vg_replace_"),
        .is_root = span_is_any(frame.name, roots) || span_ends_with(frame.name, "::main"),
    };
    g_array_append_val(dhat->frames, known);
}

static void read_member(Dhat *dhat, Json *json)
{
    if (json_key_is(json, "dhatFileVersion") && json_number(json) != 2) {
        reader_fail(json->reader,
                    "is of another version than 2; record with Valgrind 3.17 or later");
    } else if (json_key_is(json, "cmd")) {
        input_add_fact(json->reader->input, FACT_COMMAND, json_string(json));
    } else if (json_key_is(json, "verb")) {
        const Span verb = json_string(json);
        g_autofree char *lower = g_ascii_strdown(verb.data, (gssize)MIN(verb.length, 40));
        dhat->total_name = *lower ? g_intern_string(lower) : dhat->total_name;
    } else if (json_key_is(json, "bsu") || json_key_is(json, "bksu")) {
        dhat->units[json_key_is(json, "bksu")] = parse_unit(json_string(json));
    } else if (json_key_is(json, "pps")) {
        for (JsonLevel sites = json_elements(json); json_next(json, sites);)
            read_site(dhat, json);
    } else if (json_key_is(json, "ftbl")) {
        for (JsonLevel texts = json_elements(json); json_next(json, texts);)
            read_frame(dhat, json_string(json));
    }
}

static size_t choose_measure(const Dhat *dhat)
{
    size_t chosen = 0;
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        const char *name = i == 0 ? dhat->total_name : MEASURES[i].name;
        if (dhat->has_measure[i] && reader_offer_metric(dhat->reader, span_of(name)))
            chosen = i;
    }
    Metric *metric = &dhat->reader->profile->metric;
    metric_set_unit(metric, dhat->units[MEASURES[chosen].counts_blocks]);
    metric->is_exact = true;
    return chosen;
}

/* NULL if `ftbl` lacks it. */
static DhatFrame *frame_at(const Dhat *dhat, const AllocationSite *site, size_t level)
{
    const size_t index = index_at(dhat->stacks, site->first_frame + level, dhat->frames->len);
    return index == NO_INDEX ? NULL : &g_array_index(dhat->frames, DhatFrame, index);
}

/* Checks the stacks, counts their calls and marks the frames that have a caller. Returns the most
 * calls in any. An inlined call is a further frame at the same address, and does not count. */
static size_t survey_stacks(const Dhat *dhat)
{
    size_t most_calls = 0;
    for (guint i = 0; i < dhat->sites->len; i++) {
        AllocationSite *site = &g_array_index(dhat->sites, AllocationSite, i);
        const DhatFrame *callee = NULL;
        for (size_t level = 0; level < site->depth; level++) {
            DhatFrame *frame = frame_at(dhat, site, level);
            if (!frame) {
                reader_fail(dhat->reader,
                            PROFILE_DAMAGED("has a stack with a frame that “ftbl” lacks"));
                return 0;
            }
            frame->has_caller |= level + 1 < site->depth;
            site->calls += !callee || callee == frame || callee->address != frame->address;
            callee = frame;
        }
        most_calls = MAX(most_calls, site->calls);
    }
    return most_calls;
}

/* Valgrind keeps 12 calls unless it is told otherwise, and dhat-rs 10. Neither says when it has cut
 * a stack. */
static bool is_cut(const Dhat *dhat, const AllocationSite *site, size_t most_calls)
{
    enum { LOWEST_USUAL_LIMIT = 10 };
    const DhatFrame *outermost = site->depth > 0 ? frame_at(dhat, site, site->depth - 1) : NULL;
    const bool is_at_limit = site->calls == most_calls && most_calls >= LOWEST_USUAL_LIMIT;
    return outermost && !outermost->is_root && (outermost->has_caller || is_at_limit);
}

static void add_sites(const Dhat *dhat, size_t measure)
{
    Reader *reader = dhat->reader;
    const size_t most_calls = survey_stacks(dhat);
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(SymbolId));
    double all = 0;
    double cut = 0;
    for (guint i = 0; i < dhat->sites->len && !reader_failed(reader); i++) {
        const AllocationSite *site = &g_array_index(dhat->sites, AllocationSite, i);
        g_array_set_size(stack, 0);
        for (size_t level = 0; level < site->depth; level++) {
            const DhatFrame *frame = frame_at(dhat, site, level);
            if (!frame->is_allocator || site->depth == 1)
                g_array_append_val(stack, frame->symbol);
        }
        if (is_cut(dhat, site, most_calls)) {
            g_array_append_vals(stack, &(SymbolId){reader_name(reader, SPAN(NAME_TRUNCATED))}, 1);
            cut += site->values[measure];
        }
        all += site->values[measure];
        reader_add_leaf_first(reader, (SymbolId *)stack->data, stack->len, site->values[measure]);
    }
    if (cut * 100 > all)
        input_note(reader->input, NOTE_LIMIT, 0,
                   "%.0f%% of the weight is in stacks that were cut; record with a higher "
                   "--num-callers, or in dhat-rs with trim_backtraces(None).",
                   100 * cut / all);
}

void dhat_read(Json *json)
{
    g_autoptr(GArray) sites = g_array_new(false, false, sizeof(AllocationSite));
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(DhatFrame));
    g_autoptr(NumberList) stacks = number_list_new();
    Dhat dhat = {json->reader,
                 sites,
                 frames,
                 stacks,
                 .units = {UNIT_BYTES, "blocks"},
                 .total_name = MEASURES[0].name};
    for (JsonLevel members = json_members(json); json_next(json, members);)
        read_member(&dhat, json);
    if (!reader_failed(json->reader))
        add_sites(&dhat, choose_measure(&dhat));
}
