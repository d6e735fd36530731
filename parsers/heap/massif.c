/* Valgrind's massif: snapshots of the heap, some of them with a tree that leads from the allocator
 * to its callers. A snapshot is a state, so the stacks are those of one and never a sum. */
#include "parsers/common/printed_tree.h"
#include "parsers/dumps/dump_lines.h"
#include "parsers/format.h"

#include <math.h>

typedef struct {
    double time;
    double bytes;
    bool has_tree;
    bool is_peak;
    GArray *stacks; /* StackWeight */
} Snapshot;

typedef struct {
    Reader *reader;
    PrintedTree printed;
    GArray *snapshots; /* Snapshot: those that are whole */
    Snapshot current;
    double rows_due;        /* of the current tree, since each row says how many children it has */
    const char *clock_unit; /* NULL where it counts time */
} Parser;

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

/* `0x1091B7: stock (bakery.c:4)` or `0x4E5F: strdup (in /lib/libc.so.6)`. */
static SymbolId frame_symbol(Reader *reader, Span text)
{
    Span address = {0};
    if (!span_starts_with(text, "0x") || !take_word(&text, &address))
        return not_listed(reader); /* in 3 places, all below massif's threshold */
    Frame frame = {.name = span_trim_start(text)};
    const char *open = span_find(text, " (in ");
    for (const char *at = span_end(text) - 2; !open && at > text.data; at--)
        open = at[0] == ' ' && at[1] == '(' ? at : NULL;
    Span place = open ? span_from(text, open + 2) : SPAN("");
    if (take_suffix(&place, ")") && take_prefix(&place, "in "))
        frame.module = place;
    else if (take_source_position(&place, &frame.line))
        frame.line_file = place;
    if (frame.module.length > 0 || frame.line_file.length > 0)
        frame.name = span_trim(span_between(text.data, open));
    if (span_is(frame.name, "???"))
        frame.name = SPAN("");
    return reader_source_frame(reader, &frame);
}

static void end_snapshot(Parser *parser)
{
    Snapshot *snapshot = &parser->current;
    printed_tree_close(&parser->printed);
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
        profile_note(parser->reader->profile, NOTE_DAMAGE, parser->reader->line,
                     "Time runs backwards; put each run in a file of its own.");
    g_array_append_val(parser->snapshots, *snapshot);
    *snapshot = (Snapshot){0};
}

/* `n2: 300600 frame`. The first row is the allocator, which is no frame. */
static bool read_row(Parser *parser, Span line, size_t indent)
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
    if (!span_starts_with(line, "("))
        printed_tree_add(&parser->printed, indent, frame_symbol(parser->reader, line), weight);
    parser->rows_due += floor(child_count) - 1;
    if (parser->rows_due == 0)
        end_snapshot(parser);
    return true;
}

static void drop_unfinished_tree(Parser *parser)
{
    if (parser->rows_due > 0)
        profile_note(parser->reader->profile, NOTE_DAMAGE, parser->reader->line,
                     "A snapshot whose tree is cut or damaged is left out.");
    printed_tree_close(&parser->printed);
    g_array_set_size(parser->printed.stacks, 0);
    parser->rows_due = 0;
}

static bool read_setting(Parser *parser, Span line)
{
    Snapshot *snapshot = &parser->current;
    if (take_prefix(&line, "time="))
        return parse_number(line, &snapshot->time);
    if (take_prefix(&line, "mem_heap_B="))
        return parse_number(line, &snapshot->bytes);
    if (span_starts_with(line, "snapshot=")) {
        drop_unfinished_tree(parser);
        *snapshot = (Snapshot){0};
    } else if (span_is(line, "heap_tree=empty")) {
        end_snapshot(parser);
    } else if (span_is(line, "heap_tree=detailed") || span_is(line, "heap_tree=peak")) {
        snapshot->has_tree = true;
        snapshot->is_peak = span_ends_with(line, "peak");
        parser->rows_due = 1;
    } else if (take_prefix(&line, "cmd: ")) {
        profile_add_fact(parser->reader->profile, "Command", line);
    } else if (take_prefix(&line, "time_unit: ")) {
        parser->clock_unit = span_is(line, "ms")  ? NULL
                             : span_is(line, "B") ? UNIT_BYTES
                                                  : "instructions";
    } else {
        return span_starts_with(line, "mem_heap_extra_B=") ||
               span_starts_with(line, "mem_stacks_B=") || span_starts_with(line, "desc: ") ||
               span_starts_with(line, "#-----");
    }
    return true;
}

static double snapshot_time(const Parser *parser, const Snapshot *snapshot)
{
    return parser->clock_unit ? snapshot->time : snapshot->time / 1000;
}

static bool is_better(const Snapshot *a, const Snapshot *b)
{
    if (a->is_peak != b->is_peak)
        return a->is_peak;
    return a->has_tree != b->has_tree ? a->has_tree : a->bytes > b->bytes;
}

/* Of several snapshots at one time, such as the peak and the release that ends it, one is drawn. */
static const Snapshot *add_snapshots(const Parser *parser)
{
    const Snapshot *all = (const Snapshot *)parser->snapshots->data;
    const Snapshot *chosen = NULL;
    for (guint next = 0; next < parser->snapshots->len;) {
        const Snapshot *best = &all[next];
        for (; next < parser->snapshots->len && all[next].time == best->time; next++)
            best = is_better(&all[next], best) ? &all[next] : best;
        const Sample like = {.thread = NO_SYMBOL,
                             .has_time = true,
                             .is_snapshot = true,
                             .seconds = snapshot_time(parser, best)};
        if (!reader_in_window(parser->reader, like.seconds))
            continue;
        add_stack_weights(parser->reader, best->stacks, like);
        chosen = !chosen || is_better(best, chosen) ? best : chosen;
    }
    return chosen;
}

static void finish(const Parser *parser)
{
    Profile *profile = parser->reader->profile;
    if (parser->clock_unit && parser->reader->options->has_window)
        reader_fail(parser->reader, "has no times in seconds; record with --time-unit=ms");
    const Snapshot *chosen = add_snapshots(parser);
    if (!chosen)
        return;
    if (parser->clock_unit && profile_has_times(profile))
        profile->times->clock_unit = unit_canonical(parser->clock_unit);
    add_stack_weights(parser->reader, chosen->stacks, (Sample){0});
    if (chosen->has_tree)
        profile_note(profile, NOTE_LIMIT, 0, "Stacks are those of the heap %s.",
                     chosen->is_peak ? "at its peak" : "in the largest snapshot that has any");
    else
        profile_note(profile, NOTE_LIMIT, 0,
                     "No snapshot has stacks; record with --detailed-freq=1.");
}

static void clear_snapshot(gpointer snapshot)
{
    g_array_unref(((Snapshot *)snapshot)->stacks);
}

static void read_massif(Reader *reader)
{
    g_autoptr(GArray) snapshots = g_array_new(false, false, sizeof(Snapshot));
    g_array_set_clear_func(snapshots, clear_snapshot);
    Parser parser = {.reader = reader,
                     .printed = printed_tree_new(reader, TREE_OF_CALLERS),
                     .snapshots = snapshots,
                     .clock_unit = "instructions"};
    profile_set_unit(reader->profile, UNIT_BYTES);
    reader_offer_metric(reader, SPAN("heap"));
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
