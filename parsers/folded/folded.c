/* Folded stacks: `root;child;leaf 12`, and with two weights the input of a differential graph. */
#include "model/limits.h"
#include "parsers/common/batch.h"
#include "parsers/common/detect.h"
#include "parsers/folded/line.h"

#include <math.h>

enum { TALLY_TWO_WEIGHTS, TALLY_SAMPLES };

static Sniff sniff_folded(Span head)
{
    size_t counts[LINE_STACK + 1] = {0};
    size_t deep_stacks = 0;
    if (memchr(head.data, '\0', span_head(head, 4096).length))
        return SNIFF_NO;
    for (Span line; take_line(&head, &line);) {
        Span stack = {0};
        double weight = 0;
        const bool is_unfinished = head.length == 0 && line.length > DETECT_HEAD_BYTES / 2;
        const FoldedLine kind = folded_split_line(line, &stack, &weight);
        if (is_unfinished && kind != LINE_STACK)
            return folded_has_frames(line) || deep_stacks > 0 ? SNIFF_POSSIBLE : SNIFF_NO;
        counts[kind]++;
        deep_stacks += kind == LINE_STACK && folded_has_frames(stack);
    }
    const size_t failures = counts[LINE_OTHER] + counts[LINE_BROKEN];
    if (deep_stacks == 0)
        return counts[LINE_STACK] > 0 && failures == 0 ? SNIFF_POSSIBLE : SNIFF_NO;
    if (counts[LINE_STACK] > failures)
        return SNIFF_LIKELY;
    /* A few stacks in a longer message. */
    return deep_stacks >= 2 && deep_stacks > counts[LINE_BROKEN] && deep_stacks * 5 > failures
               ? SNIFF_POSSIBLE
               : SNIFF_NO;
}

static size_t common_length(Span a, Span b)
{
    const size_t shorter = MIN(a.length, b.length);
    size_t length = 0;
    while (length + 32 <= shorter && memcmp(a.data + length, b.data + length, 32) == 0)
        length += 32;
    while (length + 8 <= shorter && memcmp(a.data + length, b.data + length, 8) == 0)
        length += 8;
    while (length < shorter && a.data[length] == b.data[length])
        length++;
    return length;
}

/* Sorted lines begin alike, so only the frames after the common part are looked up. */
typedef struct {
    Span text;
    GArray *frame_ends; /* uint32_t: the offset of the `;` or the end after each frame */
} PreviousStack;

static uint32_t count_shared_frames(const PreviousStack *previous, Span stack)
{
    const size_t common = common_length(previous->text, stack);
    uint32_t shared = previous->frame_ends->len;
    while (shared > 0 && g_array_index(previous->frame_ends, uint32_t, shared - 1) >= common)
        shared--;
    return shared;
}

static void add_stack(Batch *batch, PreviousStack *previous, Span stack, double weight)
{
    GArray *ends = previous->frame_ends;
    const uint32_t shared = count_shared_frames(previous, stack);
    g_array_set_size(ends, shared);
    Span rest = span_after(stack, shared ? g_array_index(ends, uint32_t, shared - 1) + 1 : 0);
    for (Span frame; ends->len <= LIMIT_STACK_FRAMES && folded_take_frame(&rest, &frame);) {
        const uint32_t end = (uint32_t)(span_end(frame) - stack.data);
        frame = span_trim(frame);
        const bool is_only_frame = ends->len == 0 && !rest.data;
        if (frame.length == 0 && !is_only_frame)
            continue;
        batch_push_function(batch, frame, SPAN(""));
        g_array_append_val(ends, end);
    }
    previous->text = stack;
    batch_add_stack(batch,
                    (BatchStack){shared, ends->len - shared, NO_SYMBOL, weight, NAN, NO_SYMBOL});
}

/* Files that were joined with `cat` have a header each. Their units are offered as metrics, so that
 * two different ones are noticed. */
static void parse_comment(Batch *batch, Span line)
{
    double samples = 0;
    if (folded_take_header(&line, "unit:"))
        symbols_intern(batch->metrics, line, KIND_UNSTATED);
    else if (folded_take_header(&line, "samples:") && parse_number(line, &samples))
        batch->tallies[TALLY_SAMPLES] += samples;
}

static void parse_block(Batch *batch, Span block)
{
    g_autoptr(GArray) frame_ends = g_array_new(false, false, sizeof(uint32_t));
    PreviousStack previous = {SPAN(""), frame_ends};
    bool all_have_two_weights = true;
    for (Span line; batch_next_line(batch, &block, &line);) {
        Span stack = {0};
        double weight = 0;
        const FoldedLine kind = folded_split_line(line, &stack, &weight);
        if (kind == LINE_STACK) {
            batch_use_line(batch);
            add_stack(batch, &previous, stack, weight);
            all_have_two_weights = all_have_two_weights && folded_take_weight(&stack, &weight);
            batch->tallies[TALLY_TWO_WEIGHTS] += all_have_two_weights;
        } else if (kind == LINE_BROKEN) {
            batch_skip_line(batch, batch->line);
        } else if (kind == LINE_EMPTY) {
            batch_ignore_line(batch);
            parse_comment(batch, line);
        }
    }
}

static void adopt_stated_unit(Reader *reader)
{
    Profile *profile = reader->profile;
    const GPtrArray *units = profile->metrics;
    reader->line = 0;
    if (units->len > 1) {
        reader_fail(reader, "has stacks in %s and in %s, which cannot be added; keep them apart",
                    (const char *)units->pdata[0], (const char *)units->pdata[1]);
    }
    if (units->len > 0)
        profile_set_unit(profile, units->pdata[0]);
    g_ptr_array_set_size(profile->metrics, 0);
    g_clear_pointer(&profile->metric, g_free);
}

/* `Results of run 3` is a stack to the grammar, and so is the thread `io worker 3`. */
static void note_possible_title(Profile *profile)
{
    const CallTree *tree = profile->tree;
    if (tree->count < 4 || tree->nodes[1].first_child != NO_NODE ||
        tree->nodes[2].first_child == NO_NODE)
        return;
    const char *name = profile_frame(profile, 1)->name;
    if (g_regex_match_simple("^\\p{Lu}[\\pL\\d:,]*( [\\pL\\d:,]+)+$", name, 0, 0)) {
        profile_note(
            profile, NOTE_DAMAGE, 0,
            "The first line, “%s”, was read as a stack; if it is a title, begin it with #.", name);
    }
}

static void read_folded(Reader *reader)
{
    static const BatchFormat format = {cut_after_lines, parse_block};
    const BatchTotals totals = read_stacks(reader, &format);
    adopt_stated_unit(reader);
    note_possible_title(reader->profile);
    reader->profile->samples = totals.tallies[TALLY_SAMPLES];
    if (totals.stacks > 0 && totals.tallies[TALLY_TWO_WEIGHTS] == (double)totals.stacks) {
        profile_note(reader->profile, NOTE_DAMAGE, 0,
                     "Every line ends in two numbers, and only the last was taken as a weight; "
                     "for before and after, use --from folded-diff.");
    }
}

static void add_both_sides(Reader *reader, Span stack, double before, double after)
{
    Profile *profile = reader->profile;
    Profile *baseline = profile->baseline;
    NodeId new_node = ROOT;
    NodeId old_node = ROOT;
    for (Span name; folded_take_frame(&stack, &name);) {
        const SymbolId symbol = reader_frame(reader, span_trim(name), KIND_UNSTATED, SPAN(""));
        const Symbol *frame = profile_symbol(profile, symbol);
        if (after > 0)
            new_node = tree_child(profile->tree, new_node, symbol);
        if (before > 0) {
            old_node =
                tree_child(baseline->tree, old_node,
                           symbols_intern_like(baseline->symbols, symbol_name(frame), *frame));
        }
    }
    tree_add(profile->tree, new_node, after);
    tree_add(baseline->tree, old_node, before);
}

static void read_folded_diff(Reader *reader)
{
    Profile *profile = reader->profile;
    profile->baseline = profile_new("before");
    profile->baseline->format = profile->format;
    for (Span line; reader_next_line(reader, &line);) {
        Span stack = {0};
        double before = 0;
        double after = 0;
        const FoldedLine kind = folded_split_line(line, &stack, &after);
        if (kind == LINE_STACK && folded_take_weight(&stack, &before))
            add_both_sides(reader, stack, before, after);
        else if (kind >= LINE_BROKEN)
            reader_skip_line(reader);
        else if (folded_take_header(&line, "unit:"))
            reader_offer_metric(reader, line);
    }
    adopt_stated_unit(reader);
    if (profile->unit_is_stated)
        profile_set_unit(profile->baseline, profile->unit);
}

const Format folded_format = {
    .name = "folded",
    .summary = "root;child;leaf 12",
    .sniff = sniff_folded,
    .read = read_folded,
};

const Format folded_diff_format = {
    .name = "folded-diff",
    .summary = "root;leaf BEFORE AFTER (only with --from)",
    .read = read_folded_diff,
};
