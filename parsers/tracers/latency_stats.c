/* /proc/latency_stats and /proc/PID/latency: count, total µs, longest µs, then frames, leaf first.
 */
#include "model/limits.h"

#include "parsers/format.h"

#define BANNER "Latency Top version"

enum { KERNEL_STACK_FRAMES = 12, MAX_RECORDS = 4000000 };

/* A listing is what one read of such a file gave. */
typedef struct {
    Reader *reader;
    CallTree *stacks; /* leaf first, so that each distinct stack has an id */
    GArray *records;  /* WaitSite, whose node is in `stacks` */
    guint previous;   /* where the listing before the current one starts in `records` */
    guint current;
    bool follows_time; /* the current listing is the first after a `time:` line */
    bool dropped_snapshots;
} Listings;

static bool is_banner(Span line)
{
    return span_starts_with_caseless(span_trim_start(line), BANNER);
}

static bool is_time_line(Span line)
{
    return span_starts_with_caseless(span_trim_start(line), "time:");
}

static bool are_kernel_symbols(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if (!g_ascii_isalnum(c) && !is_blank(c) && (c == '\0' || !strchr("_.$[]+/-", c)))
            return false;
    }
    return true;
}

/* Leaves the frames in `line`. */
static bool take_figures(Span *line, WaitSite *site)
{
    if (!take_whole_number(line, &site->count) || !take_whole_number(line, &site->total) ||
        !take_whole_number(line, &site->longest))
        return false;
    *line = span_trim_start(*line);
    const bool has_more_figures =
        line->length > 0 && is_digit(line->data[0]) && !span_starts_with(*line, "0x");
    return site->count > 0 && site->longest <= site->total && !has_more_figures &&
           are_kernel_symbols(*line);
}

/* With no banner, only figures that agree with each other tell it from other rows of numbers. */
static Sniff sniff_latency_stats(Span head)
{
    size_t records = 0;
    size_t others = 0;
    for (Span line; others < 200 && take_line(&head, &line);) {
        if (is_banner(line))
            return SNIFF_CERTAIN;
        const bool is_text = line.length > 0 && !is_time_line(line);
        WaitSite site = {0};
        const bool is_record = take_figures(&line, &site) && span_contains(line, "_") &&
                               span_contains(line, " ") && site.longest * site.count >= site.total;
        records += is_record;
        others += is_text && !is_record;
    }
    return records > others ? SNIFF_STRONG : SNIFF_NO;
}

static Span take_module(Span *frames)
{
    Span rest = *frames;
    Span word = {0};
    if (!take_word(&rest, &word) || word.data[0] != '[')
        return SPAN("");
    *frames = rest;
    return word;
}

static void add_record(Listings *listings, WaitSite site, Span frames)
{
    Reader *reader = listings->reader;
    size_t depth = 0;
    for (Span name; depth <= LIMIT_STACK_FRAMES && take_word(&frames, &name); depth++) {
        const SymbolId symbol = reader_frame(reader, name, KIND_KERNEL, take_module(&frames));
        site.node = tree_child(listings->stacks, site.node, symbol);
    }
    if (depth > LIMIT_STACK_FRAMES)
        reader_fail(reader, LIMIT_STACK_MESSAGE);
    reader_fail_at_limit(reader, listings->stacks->exceeded);
    if (listings->records->len == MAX_RECORDS)
        reader_fail(reader, "there are more records than the limit of 4 million");
    g_array_append_val(listings->records, site);
}

/* The kernel only appends to its list and adds to its figures. */
static bool continues_previous(const Listings *listings)
{
    const WaitSite *records = (const WaitSite *)listings->records->data;
    const guint length = listings->current - listings->previous;
    for (guint i = 0; i < length && listings->current + i < listings->records->len; i++) {
        const WaitSite *before = &records[listings->previous + i];
        const WaitSite *after = &records[listings->current + i];
        const bool may_be_cut = listings->current + i + 1 == listings->records->len && i > 0;
        if ((before->node != after->node && !may_be_cut) || before->count > after->count)
            return false;
    }
    return length > 0;
}

/* Later snapshots replace earlier ones. Other listings are of different tasks, and add up. */
static void end_listing(Listings *listings)
{
    GArray *records = listings->records;
    const guint length = records->len - listings->current;
    if (length == 0)
        return;
    const bool continues = continues_previous(listings);
    if (continues && length < listings->current - listings->previous) {
        input_note(listings->reader->input, NOTE_DAMAGE, listings->reader->line,
                   "A snapshot is cut short and is left out.");
        g_array_set_size(records, listings->current);
        return;
    }
    if (continues || listings->follows_time) {
        const guint first = listings->follows_time ? 0 : listings->previous;
        listings->dropped_snapshots |= listings->current > first;
        g_array_remove_range(records, first, listings->current - first);
    }
    listings->previous = records->len - length;
    listings->current = records->len;
    listings->follows_time = false;
}

static void read_line(Listings *listings, Span line)
{
    Span frames = line;
    WaitSite site = {0};
    line = span_trim_start(line);
    if (take_figures(&frames, &site)) {
        reader_use_line(listings->reader);
        add_record(listings, site, frames);
    } else if (is_banner(line) || is_time_line(line)) {
        reader_ignore_line(listings->reader);
        end_listing(listings);
        listings->follows_time |= is_time_line(line);
    } else if (span_leading_digits(span_after(line, span_starts_with(line, "-"))).length > 0) {
        reader_skip_line(listings->reader);
    }
}

/* For each symbol, whether it is the outermost frame of a stack that is surely whole. */
static bool *find_entry_points(const Listings *listings, GArray *path)
{
    bool *is_entry = g_new0(bool, listings->reader->profile->symbols->count);
    for (guint i = 0; i < listings->records->len; i++) {
        const NodeId node = g_array_index(listings->records, WaitSite, i).node;
        tree_path(listings->stacks, node, path);
        if (path->len > 0 && path->len < KERNEL_STACK_FRAMES)
            is_entry[listings->stacks->nodes[node].symbol] = true;
    }
    return is_entry;
}

/* Returns the number of stacks that lost their callers. */
static size_t add_sites(const Listings *listings, bool weighs_count)
{
    Reader *reader = listings->reader;
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(SymbolId));
    g_autofree bool *is_entry = find_entry_points(listings, path);
    size_t truncated = 0;
    for (guint i = 0; i < listings->records->len; i++) {
        WaitSite site = g_array_index(listings->records, WaitSite, i);
        const Node *nodes = listings->stacks->nodes;
        tree_path(listings->stacks, site.node, path);
        g_array_set_size(frames, 0);
        for (guint frame = 0; frame < path->len; frame++)
            g_array_append_val(frames, nodes[g_array_index(path, NodeId, frame)].symbol);
        const bool is_cut = path->len == KERNEL_STACK_FRAMES && !is_entry[nodes[site.node].symbol];
        if (is_cut) {
            const SymbolId lost = reader_name(reader, SPAN(NAME_TRUNCATED));
            g_array_append_val(frames, lost);
        }
        const NodeId known = reader->profile->tree->count;
        site.node = reader_add_leaf_first(reader, (const SymbolId *)frames->data, frames->len,
                                          weighs_count ? site.count : site.total);
        truncated += is_cut && site.node >= known;
        g_array_append_val(reader->profile->waits, site);
    }
    return truncated;
}

static void add_notes(const Listings *listings, size_t truncated)
{
    Profile *profile = listings->reader->profile;
    if (truncated > 0) {
        input_note(profile->input, NOTE_LIMIT, 0, "The kernel keeps 12 frames; %s %s cut there.",
                   number_grouped((double)truncated).text,
                   truncated == 1 ? "stack is" : "stacks are");
    }
    input_note(profile->input, NOTE_LIMIT, 0, "Interruptible sleeps over 5 ms are not recorded.");
    if (listings->dropped_snapshots)
        input_note(profile->input, NOTE_LIMIT, 0,
                   "Snapshots are cumulative; this is the last one.");
    if (listings->previous > 0)
        input_note(profile->input, NOTE_LIMIT, 0, "The lists of several tasks are added up.");
}

static void read_latency_stats(Reader *reader)
{
    reader_offer_metric(reader, SPAN("wait"));
    const bool weighs_count = reader_offer_metric(reader, SPAN("count"));
    const bool weighs_longest = reader_offer_metric(reader, SPAN("max"));
    metric_set_unit(&reader->profile->metric, weighs_count ? "waits" : UNIT_MICROSECONDS);
    reader->profile->metric.kind = weighs_longest ? METRIC_READING : METRIC_AMOUNT;
    reader->profile->metric.quantity = weighs_count ? QUANTITY_OTHER : QUANTITY_WAITING;
    input_set_title(reader->input, SPAN("Where tasks waited"));

    g_autoptr(CallTree) stacks = tree_new();
    g_autoptr(GArray) records = g_array_new(false, false, sizeof(WaitSite));
    Listings listings = {.reader = reader, .stacks = stacks, .records = records};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&listings, line);
    end_listing(&listings);
    if (records->len == 0 && reader->lines.unreadable.count == 0) {
        reader->line = 0;
        reader_fail(reader, "lists no waits; record them with `sysctl kernel.latencytop=1`");
    }
    if (reader_failed(reader))
        return;
    add_notes(&listings, add_sites(&listings, weighs_count));
}

const Format latency_stats_format = {
    .name = "latency-stats",
    .summary = "/proc/latency_stats, /proc/PID/latency",
    .sniff = sniff_latency_stats,
    .read = read_latency_stats,
};
