/* Folded stacks: `root;child;leaf 12`, and with two weights the input of a differential graph. */
#include "model/limits.h"
#include "parsers/common/batch.h"
#include "parsers/common/non_profile.h"
#include "parsers/format.h"

#include <math.h>

enum { TALLY_TWO_WEIGHTS, TALLY_SAMPLES };

typedef enum {
    LINE_EMPTY,       /* or a comment */
    LINE_OTHER,       /* not data */
    LINE_BROKEN,      /* may have been meant as data */
    LINE_BARE_WEIGHT, /* ` 12`: py-spy's samples with no Python frame */
    LINE_STACK,
} LineKind;

/* The kernel's limit. A longer run of plain words is a sentence and no thread's name. */
enum { MAX_COMMAND_BYTES = 15 };

static bool is_prose(Span stack)
{
    size_t spaces = 0;
    for (size_t i = 0; i < stack.length; i++) {
        const char c = stack.data[i];
        const bool ends_clause = i + 1 == stack.length || stack.data[i + 1] == ' ';
        spaces += c == ' ';
        if (!g_ascii_isalnum(c) && c != ' ' && c != '\'' && c != '-' &&
            !(ends_clause && strchr(".,:?!", c)))
            return false;
    }
    return spaces >= 2 && stack.length > MAX_COMMAND_BYTES;
}

/* Whether a `;` parts frames in it. In a sentence or a line of code, a space follows each. */
static bool has_frames(Span stack)
{
    while (take_through(&stack, ";")) {
        if (stack.length > 0 && stack.data[0] != ' ')
            return true;
    }
    return false;
}

/* Sets `stack` and `weight` for LINE_STACK and LINE_BARE_WEIGHT. */
static LineKind split_line(Span line, Span *stack, double *weight)
{
    *stack = span_trim_start(line);
    Span last = {0};
    if (span_starts_with(*stack, "#") || !take_last_word(stack, &last))
        return LINE_EMPTY;
    if (stack->length > 0 && parse_number(last, weight))
        return is_prose(*stack) || span_ends_with(*stack, " =") ? LINE_BROKEN : LINE_STACK;
    if (stack->length == 0 && is_blank(line.data[0]) && parse_number(last, weight))
        return LINE_BARE_WEIGHT;
    const bool has_odd_weight = is_digit(span_end(last)[-1]) && !is_prose(span_trim(line));
    return has_frames(line) || has_odd_weight ? LINE_BROKEN : LINE_OTHER;
}

/* Takes a second weight from the end of a stack. */
static bool take_weight(Span *stack, double *weight)
{
    Span rest = *stack;
    Span last = {0};
    if (!take_last_word(&rest, &last) || rest.length == 0 || !parse_number(last, weight))
        return false;
    *stack = rest;
    return true;
}

static bool continues_array_type(Span rest)
{
    if (rest.length < 3 || rest.data[0] != ' ')
        return false;
    size_t end = 1;
    while (end < rest.length && (g_ascii_isalnum(rest.data[end]) || rest.data[end] == '_'))
        end++;
    return end > 1 && span_starts_with(span_after(rest, end), "]");
}

/* As take_field(), but the `;` of Rust's `[u8; 4]` or `[T; N]` parts no frames. */
static inline bool take_frame(Span *stack, Span *frame)
{
    if (!take_field(stack, ';', frame))
        return false;
    for (Span more; continues_array_type(*stack) && take_field(stack, ';', &more);)
        *frame = span_between(frame->data, span_end(more));
    return true;
}

/* Takes `# key` in any letter case, and leaves its value. */
static bool take_header(Span *line, const char *key)
{
    Span rest = span_trim_start(*line);
    if (!take_prefix(&rest, "#"))
        return false;
    rest = span_trim_start(rest);
    if (!span_starts_with_caseless(rest, key))
        return false;
    *line = span_trim_start(span_after(rest, strlen(key)));
    return true;
}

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
        const LineKind kind = split_line(line, &stack, &weight);
        if (is_unfinished && kind != LINE_STACK)
            return has_frames(line) || deep_stacks > 0 ? SNIFF_POSSIBLE : SNIFF_NO;
        counts[kind]++;
        deep_stacks += kind == LINE_STACK && has_frames(stack);
    }
    const size_t failures = counts[LINE_OTHER] + counts[LINE_BROKEN];
    if (deep_stacks == 0)
        return counts[LINE_STACK] > 0 && failures == 0 && counts[LINE_BARE_WEIGHT] <= 1
                   ? SNIFF_POSSIBLE
                   : SNIFF_NO;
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
    uint32_t *frame_ends; /* the offset of the `;` or the end after each frame */
    uint32_t frame_count;
} PreviousStack;

static uint32_t count_shared_frames(const PreviousStack *previous, Span stack)
{
    const size_t common = common_length(previous->text, stack);
    uint32_t shared = previous->frame_count;
    while (shared > 0 &&
           (previous->frame_ends[shared - 1] >= common ||
            continues_array_type(span_after(stack, previous->frame_ends[shared - 1] + 1))))
        shared--;
    return shared;
}

static Span without_dotnet_marker(Span stack)
{
    const char *last = span_ends_with(stack, "_TIME") ? span_find_last(stack, ';') : NULL;
    /* .NET's frames are `Assembly!Method`. */
    return last && name_is_dotnet_marker(span_from(stack, last + 1)) && span_contains(stack, "!")
               ? span_between(stack.data, last)
               : stack;
}

static void add_stack(Batch *batch, PreviousStack *previous, Span stack, double weight)
{
    const uint32_t shared = count_shared_frames(previous, stack);
    uint32_t count = shared;
    Span rest = span_after(stack, shared ? previous->frame_ends[shared - 1] + 1 : 0);
    for (Span frame; count <= LIMIT_STACK_FRAMES && take_frame(&rest, &frame);) {
        const uint32_t end = (uint32_t)(span_end(frame) - stack.data);
        frame = span_trim(frame);
        const bool is_only_frame = count == 0 && !rest.data;
        if (frame.length == 0 && !is_only_frame)
            continue;
        batch_push_function(batch, frame, SPAN(""));
        previous->frame_ends[count++] = end;
    }
    previous->text = stack;
    previous->frame_count = count;
    batch_add_stack(batch, (BatchStack){.shared = shared,
                                        .count = count - shared,
                                        .metric = NO_SYMBOL,
                                        .weight = weight,
                                        .seconds = NAN,
                                        .thread = NO_SYMBOL});
}

/* Files that were joined with `cat` have a header each. Their units are offered as metrics, so that
 * two different ones are noticed. */
static void parse_comment(Batch *batch, Span line)
{
    double samples = 0;
    if (take_header(&line, "unit:"))
        symbols_intern(batch->metrics, span_of(parse_unit(line)), KIND_UNSTATED);
    else if (take_header(&line, "samples:") && parse_number(line, &samples))
        batch->tallies[TALLY_SAMPLES] += samples;
}

static void parse_block(Batch *batch, Span block)
{
    g_autofree uint32_t *frame_ends = g_new(uint32_t, MIN(block.length, LIMIT_STACK_FRAMES) + 1);
    PreviousStack previous = {SPAN(""), frame_ends, 0};
    bool all_have_two_weights = true;
    for (Span line; batch_next_line(batch, &block, &line);) {
        Span stack = {0};
        double weight = 0;
        const LineKind kind = split_line(line, &stack, &weight);
        if (kind >= LINE_BARE_WEIGHT) {
            batch_use_line(batch);
            add_stack(batch, &previous, without_dotnet_marker(stack), weight);
            all_have_two_weights = all_have_two_weights && take_weight(&stack, &weight);
            batch->tallies[TALLY_TWO_WEIGHTS] += all_have_two_weights;
        } else if (kind == LINE_BROKEN) {
            batch_skip_line(batch, batch->line);
        } else if (kind == LINE_EMPTY && !looks_like_run_heading(line)) {
            batch_ignore_line(batch);
            parse_comment(batch, line);
        }
    }
}

static void adopt_stated_unit(Reader *reader)
{
    Profile *profile = reader->profile;
    const GPtrArray *units = profile->input->metrics;
    reader->line = 0;
    if (units->len > 1) {
        reader_fail(reader, "has stacks in %s and in %s, which cannot be added; keep them apart",
                    (const char *)units->pdata[0], (const char *)units->pdata[1]);
    }
    if (units->len > 0)
        metric_set_unit(&profile->metric, units->pdata[0]);
    g_ptr_array_set_size(profile->input->metrics, 0);
    profile->metric.name = NULL;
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
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "The first line, “%s”, was read as a stack; if it is a title, begin it with #.",
                   name);
    }
}

static void read_folded(Reader *reader)
{
    static const BatchFormat format = {.cut = cut_after_lines, .parse = parse_block};
    const BatchTotals totals = read_stacks(reader, &format);
    adopt_stated_unit(reader);
    note_possible_title(reader->profile);
    reader->profile->samples = totals.tallies[TALLY_SAMPLES];
    if (totals.stacks > 0 && totals.tallies[TALLY_TWO_WEIGHTS] == (double)totals.stacks) {
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "Every line ends in two numbers, and only the last was taken as a weight; "
                   "for before and after, use --from folded-diff.");
    }
}

static void add_both_sides(Reader *reader, Span stack, double before, double after)
{
    Profile *profile = reader->profile;
    Profile *baseline = input_profile(reader->input->baseline);
    Sample new_sample = {.stack = ROOT, .weight = after};
    Sample old_sample = {.stack = ROOT, .weight = before};
    const bool is_one_frame = !span_contains(stack, ";");
    for (Span name; take_frame(&stack, &name);) {
        if (span_trim(name).length == 0 && !is_one_frame)
            continue;
        const SymbolId symbol = reader_name(reader, span_trim(name));
        const Symbol *frame = profile_symbol(profile, symbol);
        if (after > 0)
            new_sample.stack = tree_child(profile->tree, new_sample.stack, symbol);
        if (before > 0) {
            old_sample.stack =
                tree_child(baseline->tree, old_sample.stack,
                           symbols_intern_like(baseline->symbols, symbol_name(frame), *frame));
        }
    }
    reader_add_sample(reader, new_sample);
    profile_add_sample(baseline, &old_sample);
}

static void read_diff_line(Reader *reader, Span line)
{
    Span stack = {0};
    double before = 0;
    double after = 0;
    const LineKind kind = split_line(line, &stack, &after);
    if (kind == LINE_STACK && take_weight(&stack, &before)) {
        reader_use_line(reader);
        add_both_sides(reader, without_dotnet_marker(stack), before, after);
    } else if (kind >= LINE_BROKEN) {
        reader_skip_line(reader);
    } else if (kind == LINE_EMPTY) {
        reader_ignore_line(reader);
        if (take_header(&line, "unit:"))
            reader_offer_metric(reader, span_of(parse_unit(line)));
    }
}

static void read_folded_diff(Reader *reader)
{
    reader->input->baseline = input_new("before");
    reader->input->baseline->format = reader->input->format;
    for (Span line; reader_next_line(reader, &line);)
        read_diff_line(reader, line);
    adopt_stated_unit(reader);
    input_profile(reader->input->baseline)->metric = reader->profile->metric;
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
