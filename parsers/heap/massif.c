/* Valgrind's massif: snapshots of the heap, some of them with a tree that leads from the allocator
 * to its callers. A snapshot is a state, so the stacks are those of one and never a sum.
 *
 * What --xtree-memory writes in this form has no course of time: each "snapshot" is a metric. */
#include "parsers/common/doubt.h"
#include "parsers/common/printed_tree.h"
#include "parsers/dumps/dump_lines.h"
#include "parsers/format.h"
#include "parsers/heap/valgrind_frame.h"

#include <math.h>

typedef struct {
    double time;
    double bytes;
    bool has_tree;
    bool is_peak;
    bool is_other_metric;
    GArray *stacks; /* StackWeight */
} Snapshot;

typedef struct {
    Reader *reader;
    PrintedTree printed;
    GArray *snapshots; /* Snapshot: those that are whole */
    Snapshot current;
    double rows_due;        /* of the current tree, since each row says how many children it has */
    bool awaits_allocator;  /* the first of those rows */
    const char *clock_unit; /* NULL where it counts time */
    bool counts_stacks;     /* then massif's peak is that of the heap and the stacks together */
    bool is_xtree;
} MassifParser;

static Sniff sniff_massif(Span head)
{
    head = span_head(head, 1 << 16);
    return span_contains(head, "snapshot=") && span_contains(head, "mem_heap_B=") &&
                   span_contains(head, "heap_tree=")
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

static SymbolId not_listed(Reader *reader)
{
    return reader_name(reader, SPAN(NAME_NOT_LISTED));
}

static SymbolId frame_symbol(Reader *reader, Span text)
{
    if (!span_starts_with(text, "0x"))
        return not_listed(reader); /* in 3 places, all below massif's threshold */
    const Frame frame = parse_valgrind_frame(text);
    return reader_source_frame(reader, &frame);
}

static void end_snapshot(MassifParser *parser)
{
    Snapshot *snapshot = &parser->current;
    printed_tree_close(&parser->printed);
    if (!parser->is_xtree)
        reader_offer_metric(parser->reader, SPAN("heap"));
    if (snapshot->is_other_metric) {
        g_array_set_size(parser->printed.stacks, 0);
        return;
    }
    snapshot->stacks = g_array_copy(parser->printed.stacks);
    g_array_set_size(parser->printed.stacks, 0);
    if (snapshot->stacks->len == 0) {
        const StackWeight all = {
            reader_stack(parser->reader, &(SymbolId){not_listed(parser->reader)}, 1),
            snapshot->bytes};
        g_array_append_val(snapshot->stacks, all);
    }
    const guint count = parser->snapshots->len;
    if (count > 0 && snapshot->time < g_array_index(parser->snapshots, Snapshot, count - 1).time)
        input_note(parser->reader->input, NOTE_DAMAGE, parser->reader->line,
                   "Time runs backwards; put each run in a file of its own.");
    g_array_append_val(parser->snapshots, *snapshot);
    *snapshot = (Snapshot){0};
}

/* `(heap allocation functions) malloc/new/new[]`, or in an xtree `totB : total allocated Bytes`. */
static void read_allocator(MassifParser *parser, Span text)
{
    Span name = {0};
    parser->awaits_allocator = false;
    if (!take_word(&text, &name) || !span_starts_with(text, " : "))
        return;
    parser->is_xtree = true;
    parser->current.is_other_metric = !reader_offer_metric(parser->reader, name);
    if (!parser->current.is_other_metric && span_ends_with(text, "Blocks"))
        metric_set_unit(&parser->reader->profile->metric, "blocks");
}

/* `n2: 300600 frame`. The first row is the allocator, which is no frame. */
static bool read_row(MassifParser *parser, Span line, size_t indent)
{
    Span children = {0};
    Span bytes = {0};
    double child_count = 0;
    double weight = 0;
    if (parser->rows_due == 0 || !take_word(&line, &children) || !take_prefix(&children, "n") ||
        !take_suffix(&children, ":") || !parse_number(children, &child_count) ||
        !take_word(&line, &bytes) || !parse_number(bytes, &weight))
        return false;
    line = span_trim_start(line);
    if (parser->awaits_allocator && !span_starts_with(line, "0x"))
        read_allocator(parser, line);
    else
        printed_tree_add(&parser->printed, indent, frame_symbol(parser->reader, line), weight);
    parser->rows_due += floor(child_count) - 1;
    if (parser->rows_due == 0)
        end_snapshot(parser);
    return true;
}

static void drop_unfinished_tree(MassifParser *parser)
{
    if (parser->rows_due > 0)
        input_note(parser->reader->input, NOTE_DAMAGE, parser->reader->line,
                   "A snapshot whose tree is cut or damaged is left out.");
    printed_tree_close(&parser->printed);
    g_array_set_size(parser->printed.stacks, 0);
    parser->rows_due = 0;
}

static bool read_setting(MassifParser *parser, Span line)
{
    Snapshot *snapshot = &parser->current;
    if (take_prefix(&line, "time="))
        return parse_number(line, &snapshot->time);
    if (take_prefix(&line, "mem_heap_B="))
        return parse_number(line, &snapshot->bytes);
    if (take_prefix(&line, "mem_stacks_B=")) {
        parser->counts_stacks |= !span_is(line, "0");
    } else if (span_starts_with(line, "snapshot=")) {
        drop_unfinished_tree(parser);
        *snapshot = (Snapshot){0};
    } else if (span_is(line, "heap_tree=empty")) {
        end_snapshot(parser);
    } else if (span_is(line, "heap_tree=detailed") || span_is(line, "heap_tree=peak")) {
        snapshot->has_tree = true;
        snapshot->is_peak = span_ends_with(line, "peak");
        parser->rows_due = 1;
        parser->awaits_allocator = true;
    } else if (take_prefix(&line, "cmd: ")) {
        input_add_fact(parser->reader->input, FACT_COMMAND, line);
    } else if (take_prefix(&line, "time_unit: ")) {
        parser->clock_unit = span_is(line, "ms")  ? NULL
                             : span_is(line, "B") ? UNIT_BYTES
                                                  : "instructions";
    } else {
        return span_starts_with(line, "mem_heap_extra_B=") || span_starts_with(line, "desc: ") ||
               span_starts_with(line, "#-----");
    }
    return true;
}

static double snapshot_time(const MassifParser *parser, const Snapshot *snapshot)
{
    return parser->clock_unit ? snapshot->time : snapshot->time / 1000;
}

static bool is_better(const MassifParser *parser, const Snapshot *a, const Snapshot *b)
{
    if (a->has_tree != b->has_tree)
        return a->has_tree;
    if (a->is_peak != b->is_peak && (!parser->counts_stacks || a->bytes == b->bytes))
        return a->is_peak;
    return a->bytes > b->bytes;
}

/* Of several snapshots at one time, such as the peak and the release that ends it, one is drawn.
 * Returns the one whose stacks serve, and sets `most_bytes` to the largest heap inside --time. */
static const Snapshot *add_snapshots(const MassifParser *parser, double *most_bytes)
{
    const Snapshot *all = (const Snapshot *)parser->snapshots->data;
    const Snapshot *chosen = NULL;
    for (guint next = 0; next < parser->snapshots->len;) {
        const Snapshot *best = &all[next];
        for (; next < parser->snapshots->len && all[next].time == best->time; next++)
            best = is_better(parser, &all[next], best) ? &all[next] : best;
        const Sample like = {.thread = NO_SYMBOL,
                             .has_time = true,
                             .is_snapshot = true,
                             .seconds = snapshot_time(parser, best)};
        if (!reader_in_window(parser->reader, like.seconds))
            continue;
        add_stack_weights(parser->reader, best->stacks, like);
        chosen = !chosen || is_better(parser, best, chosen) ? best : chosen;
        *most_bytes = fmax(*most_bytes, best->bytes);
    }
    return chosen;
}

static void note_choice(const MassifParser *parser, const Snapshot *chosen, double most_bytes)
{
    Input *input = parser->reader->input;
    if (!chosen->has_tree) {
        input_note(input, NOTE_LIMIT, 0, "No snapshot has stacks; record with --detailed-freq=1.");
    } else if (chosen->is_peak && !parser->counts_stacks) {
        input_note(input, NOTE_LIMIT, 0, "Stacks are those of the heap at its peak.");
    } else if (note_kind_of_doubt(most_bytes - chosen->bytes, most_bytes) == NOTE_DAMAGE) {
        input_note(input, NOTE_DAMAGE, 0,
                   "The heap reached %s, but the largest snapshot that has stacks holds %s; record "
                   "with --detailed-freq=1.",
                   number_with_unit(most_bytes, UNIT_BYTES).text,
                   number_with_unit(chosen->bytes, UNIT_BYTES).text);
    } else {
        input_note(input, NOTE_LIMIT, 0,
                   "Stacks are those of the heap in the largest snapshot that has any.");
    }
}

static void finish(const MassifParser *parser)
{
    Profile *profile = parser->reader->profile;
    if (parser->is_xtree && parser->snapshots->len > 0) {
        const Snapshot *last =
            &g_array_index(parser->snapshots, Snapshot, parser->snapshots->len - 1);
        add_stack_weights(parser->reader, last->stacks, (Sample){0});
        return;
    }
    if (parser->clock_unit && parser->reader->options->has_window)
        reader_fail(parser->reader, "has no times in seconds; record with --time-unit=ms");
    double most_bytes = 0;
    const Snapshot *chosen = add_snapshots(parser, &most_bytes);
    if (!chosen)
        return;
    if (parser->clock_unit && profile_has_times(profile))
        profile->times->clock_unit = unit_canonical(parser->clock_unit);
    add_stack_weights(parser->reader, chosen->stacks, (Sample){0});
    note_choice(parser, chosen, most_bytes);
}

static void clear_snapshot(gpointer snapshot)
{
    g_array_unref(((Snapshot *)snapshot)->stacks);
}

static void read_massif(Reader *reader)
{
    g_autoptr(GArray) snapshots = g_array_new(false, false, sizeof(Snapshot));
    g_array_set_clear_func(snapshots, clear_snapshot);
    MassifParser parser = {.reader = reader,
                           .printed = printed_tree_new(reader, TREE_OF_CALLERS),
                           .snapshots = snapshots,
                           .clock_unit = "instructions"};
    metric_set_unit(&reader->profile->metric, UNIT_BYTES);
    reader->profile->metric.is_exact = true;
    for (Span line; reader_next_line(reader, &line);) {
        const size_t indent = take_indent(&line);
        if (read_row(&parser, line, indent) || read_setting(&parser, line))
            reader_use_line(reader);
    }
    drop_unfinished_tree(&parser);
    printed_tree_clear(&parser.printed);
    finish(&parser);
}

const Format massif_format = {
    .name = "massif",
    .summary = "Valgrind's heap profiler",
    .sniff = sniff_massif,
    .read = read_massif,
};
