#include "analysis/time/steps.h"

#include "model/compare.h"
#include "model/error.h"

#include <math.h>

#define MAX_STEPS 1e6
#define MAX_PARTS 2e7

/* 0.3 s is the start of the fourth step of 0.1 s, though the division gives a little less. */
static double lengths_before(double seconds, double length)
{
    return floor(seconds / length + 1e-9);
}

Steps steps_between(double start, double end, double length)
{
    const double first = lengths_before(start, length);
    const double later = lengths_before(end, length) - first;
    return (Steps){length, first, later > 0 ? (size_t)fmin(later, MAX_STEPS) + 1 : 1};
}

static size_t step_at(Steps steps, double seconds)
{
    const double step = lengths_before(seconds, steps.length) - steps.first;
    return step > 0 ? (size_t)fmin(step, (double)steps.count - 1) : 0;
}

static const Sample *sample_at(const Times *times, guint index)
{
    return &g_array_index(times->samples, Sample, index);
}

bool steps_check(const Profile *profile, double length, const char *instead, GError **error)
{
    if (!profile_has_times(profile) || profile->times->samples->len == 0) {
        return fail(error, ERROR_INPUT, "%s: %s; %s", profile->input->name,
                    profile->runs->len > 1 ? "is the mean of several runs, which has no times"
                                           : "has no times",
                    instead);
    }
    if (length == 0)
        return true;
    const Times *times = profile->times;
    const double span = times->end - times->start;
    double covered = times->has_snapshots ? span * profile->tree->count : 0;
    for (guint i = 0; i < times->samples->len; i++)
        covered += sample_at(times, i)->duration;
    return (span / length < MAX_STEPS && covered / length < MAX_PARTS) ||
           fail(error, ERROR_USAGE,
                "%s: its %s hold too many steps of %s; give a longer --step, or a part with --time",
                profile->input->name, number_with_unit(span, times->clock_unit).text,
                number_with_unit(length, times->clock_unit).text);
}

typedef struct {
    double seconds;
    double weight;
    size_t stacks;
} Snapshot;

static int compare_snapshots(gconstpointer left, gconstpointer right)
{
    const double a = ((const Snapshot *)left)->seconds;
    const double b = ((const Snapshot *)right)->seconds;
    return COMPARE(a, b);
}

static GArray *sum_snapshots(const Times *times)
{
    GArray *sums = g_array_new(false, false, sizeof(Snapshot));
    for (guint i = 0; i < times->samples->len; i++) {
        const Snapshot part = {sample_at(times, i)->seconds, sample_at(times, i)->weight, 1};
        Snapshot *last = sums->len > 0 ? &g_array_index(sums, Snapshot, sums->len - 1) : NULL;
        if (last && last->seconds == part.seconds)
            *last = (Snapshot){part.seconds, last->weight + part.weight, last->stacks + 1};
        else
            g_array_append_val(sums, part);
    }
    g_array_sort(sums, compare_snapshots);
    return sums;
}

/* Massif records its peak twice, first with no stacks. */
static Snapshot larger(Snapshot a, Snapshot b)
{
    return b.weight > a.weight || (b.weight == a.weight && b.stacks >= a.stacks) ? b : a;
}

static double *choose_snapshots(Steps steps, const Times *times)
{
    g_autoptr(GArray) sums = sum_snapshots(times);
    const Snapshot *snapshots = (const Snapshot *)(void *)sums->data;
    double *chosen = g_new(double, steps.count);
    guint next = 0;
    for (size_t step = 0; step < steps.count; step++) {
        Snapshot largest = {next > 0 ? snapshots[next - 1].seconds : -1, -1, 0};
        for (; next < sums->len && step_at(steps, snapshots[next].seconds) == step; next++)
            largest = larger(largest, snapshots[next]);
        chosen[step] = largest.seconds;
    }
    return chosen;
}

StepWalk step_walk(Steps steps, const Times *times)
{
    return (StepWalk){.steps = steps,
                      .times = times,
                      .snapshots = times->has_snapshots ? choose_snapshots(steps, times) : NULL};
}

static size_t last_step_of(const StepWalk *walk)
{
    const Sample *sample = walk->sample;
    size_t last = walk->step;
    if (walk->snapshots) {
        while (last + 1 < walk->steps.count && walk->snapshots[last + 1] == sample->seconds)
            last++;
    } else if (sample->duration > 0) {
        last = step_at(walk->steps, sample->seconds + sample->duration - walk->steps.length * 1e-8);
    }
    return MAX(last, walk->step);
}

/* The fraction of a sample that lasts which has passed when the step begins. */
static double passed_at(const StepWalk *walk, size_t step)
{
    const double passed =
        (step_start(walk->steps, step) - walk->sample->seconds) / walk->sample->duration;
    return step > walk->last_step ? 1 : fmin(passed, 1);
}

bool step_walk_next(StepWalk *walk)
{
    bool is_first = false;
    do {
        is_first = !walk->sample || walk->step == walk->last_step;
        if (!is_first) {
            walk->step++;
        } else if (walk->next_sample < walk->times->samples->len) {
            walk->sample = sample_at(walk->times, walk->next_sample++);
            walk->step = step_at(walk->steps, walk->sample->seconds);
            walk->last_step = last_step_of(walk);
        } else {
            return false;
        }
    } while (walk->snapshots && walk->snapshots[walk->step] != walk->sample->seconds);
    walk->weight = walk->sample->weight;
    if (!walk->snapshots && walk->sample->duration > 0)
        walk->weight *=
            passed_at(walk, walk->step + 1) - (is_first ? 0 : passed_at(walk, walk->step));
    return true;
}

void step_walk_clear(StepWalk *walk)
{
    g_clear_pointer(&walk->snapshots, g_free);
}

typedef struct {
    uint32_t step;
    NodeId stack;
    double weight;
} Part;

static int compare_parts(gconstpointer left, gconstpointer right)
{
    const Part *a = left;
    const Part *b = right;
    return a->step != b->step ? COMPARE(a->step, b->step) : COMPARE(a->stack, b->stack);
}

/* One part for each step and stack, in that order. */
static GArray *gather_parts(Steps steps, const Times *times)
{
    GArray *parts = g_array_new(false, false, sizeof(Part));
    for (g_auto(StepWalk) walk = step_walk(steps, times); step_walk_next(&walk);) {
        const Part part = {(uint32_t)walk.step, walk.sample->stack, walk.weight};
        g_array_append_val(parts, part);
    }
    g_array_sort(parts, compare_parts);
    guint kept = 0;
    for (guint i = 0; i < parts->len; i++) {
        const Part part = g_array_index(parts, Part, i);
        if (kept > 0 && compare_parts(&g_array_index(parts, Part, kept - 1), &part) == 0)
            g_array_index(parts, Part, kept - 1).weight += part.weight;
        else
            g_array_index(parts, Part, kept++) = part;
    }
    return g_array_set_size(parts, kept);
}

/* Where a symbol was last met. Both count from 1. */
typedef struct {
    guint row;
    guint part;
} Seen;

typedef struct {
    const Profile *profile;
    GArray *rows;
    guint first_row; /* of the step that is being summed */
    Seen *seen;      /* for each symbol */
} StepSums;

static void add_part(StepSums *sums, Part part, guint number)
{
    const Profile *profile = sums->profile;
    for (NodeId id = part.stack; id != ROOT; id = profile_node(profile, id)->parent) {
        const Node *node = profile_node(profile, id);
        Seen *seen = &sums->seen[node->symbol];
        if (!profile_has_rows(profile) && !kind_is_function(profile_frame(profile, id)->kind))
            continue;
        if (seen->row <= sums->first_row) {
            const StepFunction row = {.function = {.symbol = node->symbol}};
            seen->row = g_array_append_val(sums->rows, row)->len;
        }
        FunctionWeight *function = &g_array_index(sums->rows, StepFunction, seen->row - 1).function;
        if (profile->is_reversed ? node->parent == ROOT : id == part.stack)
            function->self += part.weight;
        function->total += seen->part == number ? 0 : part.weight;
        seen->part = number;
    }
}

static int compare_rows(gconstpointer left, gconstpointer right, gpointer data)
{
    const StepFunction *a = left;
    const StepFunction *b = right;
    const Symbol *symbols = data;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->function.self != b->function.self)
        return a->function.self > b->function.self ? -1 : 1;
    if (a->function.total != b->function.total)
        return a->function.total > b->function.total ? -1 : 1;
    return strcmp(symbols[a->function.symbol].name, symbols[b->function.symbol].name);
}

GArray *steps_weigh_functions(const Profile *profile, double length)
{
    const Steps steps = steps_between(profile->times->start, profile->times->end, length);
    g_autoptr(GArray) parts = gather_parts(steps, profile->times);
    g_autofree Seen *seen = g_new0(Seen, profile->symbols->count + 1);
    StepSums sums = {profile, g_array_new(false, false, sizeof(StepFunction)), 0, seen};
    double step_weight = 0;
    for (guint i = 0; i < parts->len; i++) {
        const Part part = g_array_index(parts, Part, i);
        add_part(&sums, part, i + 1);
        step_weight += part.weight;
        if (i + 1 < parts->len && g_array_index(parts, Part, i + 1).step == part.step)
            continue;
        for (; sums.first_row < sums.rows->len; sums.first_row++) {
            StepFunction *row = &g_array_index(sums.rows, StepFunction, sums.first_row);
            row->start = step_start(steps, part.step);
            row->step_weight = step_weight;
        }
        step_weight = 0;
    }
    g_array_sort_with_data(sums.rows, compare_rows, profile->symbols->items);
    return sums.rows;
}
