#include "parsers/pprof/pprof_saved.h"

#include <math.h>

/* An input has a few dozen at most, and each new one is held against all before it. */
enum { MAX_NOTES_OR_FACTS = 1000, MAX_NOTE_BYTES = 2000 };

typedef struct {
    Reader *reader;
    const Pprof__Profile *message;
    const Pprof__Saved *saved;
    PprofFrames *frames;
    GArray *stacks; /* NodeId, for each stack of the profile at hand */
} Restorer;

/* These check what the file says. After a failure they return something harmless. */

static double amount_or_nan(const Restorer *restorer, double value)
{
    if (value < 0 || isinf(value))
        reader_fail(restorer->reader, PPROF_DAMAGED("has a negative or infinite figure"));
    return value;
}

static double amount(const Restorer *restorer, double value)
{
    if (isnan(value))
        reader_fail(restorer->reader, PPROF_DAMAGED("has a figure that is no number"));
    return amount_or_nan(restorer, value);
}

static SymbolId frame_located(const Restorer *restorer, uint64_t location_id)
{
    const SymbolId *symbols = NULL;
    if (pprof_frames_at(restorer->frames, location_id, &symbols) == 1)
        return symbols[0];
    reader_fail(restorer->reader, PPROF_DAMAGED("refers to a frame that it lacks"));
    return NO_SYMBOL;
}

static NodeId stack_numbered(const Restorer *restorer, uint64_t number)
{
    if (number < restorer->stacks->len)
        return g_array_index(restorer->stacks, NodeId, number);
    reader_fail(restorer->reader, PPROF_DAMAGED("refers to a stack that it lacks"));
    return ROOT;
}

static Span saved_text(const Restorer *restorer, uint64_t index)
{
    return pprof_text(restorer->reader, restorer->message, index);
}

static bool counts_agree(const Restorer *restorer, uint64_t count, uint64_t expected)
{
    if (count != expected)
        reader_fail(restorer->reader, PPROF_DAMAGED("has lists that differ in length"));
    return count == expected;
}

/* A tool that changes the values and keeps our field would leave the weights stale. */
static double weight_of_stack(const Restorer *restorer, const Pprof__SavedProfile *saved,
                              uint64_t stack, double value)
{
    if (saved->n_weights == 0)
        return amount(restorer, value / saved->values_per_unit);
    const double weight = amount(restorer, saved->weights[stack]);
    if (!(fabs(weight * saved->values_per_unit - value) <= 1 + 1e-9 * value))
        reader_fail(restorer->reader, PPROF_DAMAGED("gives a stack two different weights"));
    return weight;
}

/* Takes the samples of a column. With no `profile` they are passed over. */
static void restore_stacks(const Restorer *restorer, size_t column, Profile *profile)
{
    const Pprof__SavedProfile *saved = restorer->saved->profiles[column];
    g_array_set_size(restorer->stacks, 0);
    if (saved->n_weights > 0 && !counts_agree(restorer, saved->n_weights, saved->stack_count))
        return;
    for (uint64_t stack = 0; stack < saved->stack_count; stack++) {
        g_autoptr(Pprof__Sample) sample = pprof_next_sample(restorer->frames);
        if (!sample || sample->n_location_ids == 0) {
            reader_fail(restorer->reader, PPROF_DAMAGED("lacks some of its stacks"));
            return;
        }
        if (!profile)
            continue;
        const NodeId node = pprof_enter_stack(restorer->frames, sample, profile->tree);
        const double weight =
            weight_of_stack(restorer, saved, stack, (double)sample->values[column]);
        profile_add_sample(profile, &(Sample){.stack = node, .weight = weight});
        g_array_append_val(restorer->stacks, node);
    }
}

static Metric restore_metric(const Restorer *restorer, size_t column)
{
    Reader *reader = restorer->reader;
    const Pprof__SavedProfile *saved = restorer->saved->profiles[column];
    Metric metric = {
        .unit = parse_unit(saved_text(restorer, saved->unit_text)),
        .kind = (MetricKind)pprof_enum(reader, &pprof__metric_kind__descriptor, (int)saved->kind),
        .better = (Better)pprof_enum(reader, &pprof__better__descriptor, (int)saved->better),
        .unit_is_stated = saved->unit_is_stated,
        .is_exact = saved->is_exact,
    };
    if (!saved->is_unnamed)
        metric_set_name(&metric, pprof_column_name(reader, restorer->message, column));
    metric.quantity =
        (Quantity)pprof_enum(reader, &pprof__quantity__descriptor, (int)saved->quantity);
    return metric;
}

static void restore_figures(const Restorer *restorer, Pprof__SavedFigures *const *saved,
                            size_t count, GArray *figures)
{
    for (size_t i = 0; i < count; i++) {
        const FunctionWeight weight = {
            .symbol = frame_located(restorer, saved[i]->frame_location),
            .self = amount_or_nan(restorer, saved[i]->self),
            .total = amount_or_nan(restorer, saved[i]->total),
            .calls = amount(restorer, saved[i]->calls),
        };
        g_array_append_val(figures, weight);
    }
}

static void restore_call(const Restorer *restorer, const Pprof__SavedCall *saved, GArray *calls)
{
    const CallWeight call = {
        .caller = frame_located(restorer, saved->caller_location),
        .callee = frame_located(restorer, saved->callee_location),
        .weight = amount_or_nan(restorer, saved->weight),
        .count = amount(restorer, saved->count),
    };
    g_array_append_val(calls, call);
}

static void restore_wait(const Restorer *restorer, const Pprof__SavedWait *saved, GArray *waits)
{
    const WaitSite site = {
        .node = stack_numbered(restorer, saved->stack),
        .count = amount(restorer, saved->count),
        .total = amount(restorer, saved->total_microseconds),
        .longest = amount(restorer, saved->longest_microseconds),
    };
    g_array_append_val(waits, site);
}

static void restore_run(const Restorer *restorer, const Pprof__SavedRun *saved, GArray *runs)
{
    if (!counts_agree(restorer, saved->n_weights, saved->n_stack_steps))
        return;
    const RunWeights run = {
        .stacks = g_array_new(false, false, sizeof(StackWeight)),
        .total = amount_or_nan(restorer, saved->total),
        .samples = amount(restorer, saved->samples),
        .elapsed = amount(restorer, saved->elapsed_seconds),
    };
    int64_t number = 0;
    for (size_t i = 0; i < saved->n_weights; i++) {
        number += saved->stack_steps[i];
        const StackWeight stack = {stack_numbered(restorer, (uint64_t)number),
                                   amount(restorer, saved->weights[i])};
        g_array_append_val(run.stacks, stack);
    }
    g_array_append_val(runs, run);
}

/* All but its stacks, which come first. */
static void restore_profile(const Restorer *restorer, size_t column, Profile *profile)
{
    const Pprof__SavedProfile *saved = restorer->saved->profiles[column];
    profile->metric = restore_metric(restorer, column);
    profile->total = amount_or_nan(restorer, saved->total);
    profile->samples = amount(restorer, saved->samples);
    profile->samples_are_rounded = saved->samples_are_rounded;
    profile->lump = amount(restorer, saved->lump);
    profile->operations = amount(restorer, saved->operations);
    profile->is_filtered = saved->is_filtered;
    restore_figures(restorer, saved->stated, saved->n_stated, profile->stated);
    restore_figures(restorer, saved->lines, saved->n_lines, profile->lines);
    for (size_t i = 0; i < saved->n_calls; i++)
        restore_call(restorer, saved->calls[i], profile->calls);
    for (size_t i = 0; i < saved->n_waits; i++)
        restore_wait(restorer, saved->waits[i], profile->waits);
    for (size_t i = 0; i < saved->n_runs; i++)
        restore_run(restorer, saved->runs[i], profile->runs);
    reader_fail_at_limit(restorer->reader, profile_exceeded(profile));
}

/* "Only stacks through parse: 40% of the total" is true of the first profile alone, so beside
 * another one a note says whose it is. */
static void restore_notes(const Restorer *restorer, size_t chosen)
{
    Reader *reader = restorer->reader;
    const Pprof__Profile *message = restorer->message;
    const Span owner = chosen > 0 ? pprof_column_name(reader, message, 0) : SPAN("");
    if (!counts_agree(restorer, restorer->saved->n_note_kinds, message->n_comment_texts))
        return;
    for (size_t i = 0; i < MIN(message->n_comment_texts, MAX_NOTES_OR_FACTS); i++) {
        const int kind = (int)restorer->saved->note_kinds[i];
        const Span text =
            span_head(saved_text(restorer, message->comment_texts[i]), MAX_NOTE_BYTES);
        input_note(reader->input, (NoteKind)pprof_enum(reader, &pprof__note_kind__descriptor, kind),
                   0, "%.*s%s%.*s", SPAN_ARGS(owner), chosen > 0 ? ": " : "", SPAN_ARGS(text));
    }
}

static void restore_description(const Restorer *restorer)
{
    const Pprof__Saved *saved = restorer->saved;
    Input *input = restorer->reader->input;
    if (saved->title_text != 0)
        input_set_title(input, saved_text(restorer, saved->title_text));
    input->elapsed = amount(restorer, saved->elapsed_seconds);
    input->has_failed_runs = saved->has_failed_runs;
    for (size_t i = 0; i < MIN(saved->n_facts, MAX_NOTES_OR_FACTS); i++) {
        g_autofree char *label =
            span_copy(span_head(saved_text(restorer, saved->facts[i]->label_text), MAX_NOTE_BYTES));
        input_add_fact(input, label, saved_text(restorer, saved->facts[i]->value_text));
    }
}

/* The number of columns if --metric names none. */
static size_t choose_profile(const Restorer *restorer)
{
    Reader *reader = restorer->reader;
    const size_t count = restorer->message->n_columns;
    size_t chosen = reader->options->metric ? count : 0;
    for (size_t column = 0; column < count; column++) {
        if (!restorer->saved->profiles[column]->is_unnamed &&
            reader_offer_metric(reader, pprof_column_name(reader, restorer->message, column)))
            chosen = MIN(chosen, column);
    }
    return chosen;
}

void pprof_read_saved(Reader *reader, const Pprof__Profile *message, const Pprof__Saved *saved,
                      Span file)
{
    g_auto(PprofFrames) frames = {0};
    g_autoptr(GArray) stacks = g_array_new(false, false, sizeof(NodeId));
    const Restorer restorer = {reader, message, saved, &frames, stacks};
    if (!counts_agree(&restorer, saved->n_profiles, message->n_columns))
        return;
    const size_t chosen = choose_profile(&restorer);
    if (chosen == saved->n_profiles || !pprof_frames_read(&frames, reader, message, saved, file))
        return;
    const bool keeps_all = chosen == 0 && reader->options->keeps_related_metrics;
    for (size_t column = 0; column < saved->n_profiles; column++) {
        Profile *profile = column == chosen ? reader->profile
                           : keeps_all      ? input_add_profile(reader->input)
                                            : NULL;
        restore_stacks(&restorer, column, profile);
        if (profile)
            restore_profile(&restorer, column, profile);
    }
    g_autoptr(Pprof__Sample) surplus = pprof_next_sample(&frames);
    if (surplus)
        reader_fail(reader, PPROF_DAMAGED("has more stacks than were saved"));
    restore_notes(&restorer, chosen);
    reader->notes_are_complete = chosen == 0;
    restore_description(&restorer);
}
