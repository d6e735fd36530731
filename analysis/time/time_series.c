#include "analysis/time/time_series.h"

#include <math.h>

enum {
    SAMPLES_PER_STEP = 60, /* a share of them is then good to about six points */
    MIN_STEPS = 30,        /* even with fewer in each */
};

#define MIN_SPAN 1e-7

/* 1, 2, 2.5 or 5 times a power of ten, or past ten seconds what a clock has. */
static double round_length(double min_length, const char *unit)
{
    static const double on_clocks[] = {15, 20, 30, 60, 120, 300, 600, 900, 1800, 3600};
    static const double factors[] = {1, 2, 2.5, 5};
    for (size_t i = 0;
         i < G_N_ELEMENTS(on_clocks) && min_length > 10 && g_str_equal(unit, UNIT_SECONDS); i++) {
        if (on_clocks[i] >= min_length)
            return on_clocks[i];
    }
    const double power = pow(10, floor(log10(min_length)));
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        if (factors[i] * power >= min_length)
            return factors[i] * power;
    }
    return 10 * power;
}

static double shortest_step(const Profile *profile, double max_steps)
{
    const Times *times = profile->times;
    const double span = fmax(times->end - times->start, MIN_SPAN);
    const guint count = times->samples->len;
    double covered = 0;
    for (guint i = 0; i < count; i++)
        covered += g_array_index(times->samples, Sample, i).duration;
    /* No step is shorter than the interval of counters, which runs a little over its round length.
     */
    if (profile_has_rows(profile) && covered > 0)
        return fmax(0.9 * covered / count, span / max_steps);
    const bool is_exact = times->has_snapshots || (covered > 0 && profile->samples == 0);
    /* Steps as short as the sampler's period would show gaps where there were none. */
    const double min_steps = profile->samples > 0 ? CLAMP(count / 4.0, 1, MIN_STEPS) : MIN_STEPS;
    const double steps = is_exact ? max_steps : fmax((double)count / SAMPLES_PER_STEP, min_steps);
    return 0.98 * span / fmin(steps, max_steps);
}

/* The mean change of the whole rate from one step to the next. */
static double roughness(const Times *times, double length)
{
    g_autoptr(TimeSeries) series = time_series_new(times, length);
    for (g_auto(StepWalk) walk = step_walk(series->steps, times); step_walk_next(&walk);)
        time_series_add(series, &walk, 0);
    double changes = 0;
    for (size_t step = 1; step < series->count; step++)
        changes += fabs(time_series_rate(series, step, series->weights[step].of[0]) -
                        time_series_rate(series, step - 1, series->weights[step - 1].of[0]));
    return changes / (double)series->count;
}

/* Events that come each 100 ms seem to pulse in steps of 250 ms. Nothing but such aliasing makes
 * shorter steps much smoother. */
static double without_aliasing(const Times *times, double length, double shortest)
{
    const double limit = roughness(times, length) / 3;
    double shorter = round_length(fmax(length / 3, shortest), times->clock_unit);
    while (shorter < length && !(roughness(times, shorter) < limit))
        shorter = round_length(shorter * 1.01, times->clock_unit);
    return fmin(shorter, length);
}

double time_series_step(const Profile *const *profiles, size_t count, double max_steps)
{
    double min_length = 0;
    double longest = 0;
    for (size_t i = 0; i < count; i++) {
        min_length = fmax(min_length, shortest_step(profiles[i], max_steps));
        longest = fmax(longest, profiles[i]->times->end - profiles[i]->times->start);
    }
    const Times *first = profiles[0]->times;
    const double length = round_length(min_length, first->clock_unit);
    const bool has_moments = first->samples->len > 0 && !first->has_snapshots &&
                             g_array_index(first->samples, Sample, 0).duration == 0;
    return has_moments ? without_aliasing(first, length, longest / max_steps) : length;
}

/* The first sample comes a little after the recording starts, and the last before it ends. */
static double snapped(double seconds, double length)
{
    const double nearest = round(seconds / length) * length;
    return fabs(nearest - seconds) < 0.05 * length ? nearest : seconds;
}

/* The longest pause within the last `length` or so. A recording ends with an event, so without one
 * more such pause its last step would seem too dense. */
static double last_gap(const Times *times, double length)
{
    enum { SLICES = 64 };
    bool is_busy[SLICES] = {0};
    const double slice = 2 * length / SLICES;
    for (guint i = 0; i < times->samples->len; i++) {
        const Sample *sample = &g_array_index(times->samples, Sample, i);
        const double back = (times->end - sample->seconds) / slice;
        if (sample->duration > 0)
            return 0;
        if (back >= 0 && back < SLICES)
            is_busy[(size_t)back] = true;
    }
    size_t longest = 0;
    for (size_t at = 0, idle = 0; at < SLICES; at++) {
        longest = is_busy[at] ? MAX(longest, idle) : longest;
        idle = is_busy[at] ? 0 : idle + 1;
    }
    return longest > 0 ? (double)(longest + 1) * slice : 0;
}

TimeSeries *time_series_new(const Times *times, double length)
{
    const Steps steps = steps_between(times->start, times->end, length);
    double start = snapped(times->start, length);
    double end =
        snapped(fmin(times->end + last_gap(times, length), step_start(steps, steps.count)), length);
    if (!(end > start)) {
        start = step_start(steps, 0);
        end = start + length;
    }
    /* The last snapshot gets a step of its own to be seen in. */
    end = times->has_snapshots ? step_start(steps, steps.count) : end;
    const bool can_join = !times->has_snapshots && steps.count > 2;
    const bool joins_first = can_join ? step_start(steps, 1) - start < length / 2
                                      : steps.count > 1 && step_start(steps, 1) <= start;
    const double last_length = end - step_start(steps, steps.count - 1);
    const bool joins_last =
        can_join ? last_length < length / 2 : steps.count > 1U + joins_first && last_length <= 0;
    const size_t count = steps.count - joins_first - joins_last;

    TimeSeries *series = g_new(TimeSeries, 1);
    *series = (TimeSeries){count,
                           g_new(double, count + 1),
                           times->clock_unit,
                           g_new0(CategoryWeights, count),
                           .is_held = times->has_snapshots,
                           .steps = steps,
                           .skipped = joins_first};
    for (size_t i = 0; i <= count; i++)
        series->edges[i] = i == 0 ? start : i == count ? end : step_start(steps, i + joins_first);
    return series;
}

TimeSeries *time_series_new_like(const TimeSeries *series)
{
    TimeSeries *like = g_memdup2(series, sizeof *series);
    like->edges = g_memdup2(series->edges, (series->count + 1) * sizeof *series->edges);
    like->weights = g_new0(CategoryWeights, series->count);
    like->sum = (CategoryWeights){0};
    return like;
}

void time_series_free(TimeSeries *series)
{
    g_free(series->edges);
    g_free(series->weights);
    g_free(series);
}

static size_t step_of(const TimeSeries *series, const StepWalk *walk)
{
    return MIN(walk->step - MIN(walk->step, series->skipped), series->count - 1);
}

void time_series_add(TimeSeries *series, const StepWalk *walk, SymbolId category)
{
    const size_t step = step_of(series, walk);
    series->weights[step].of[category] += walk->weight;
    series->sum.of[category] += walk->weight;
}

void time_series_add_all(TimeSeries *sum, const TimeSeries *other)
{
    for (size_t step = 0; step < sum->count; step++)
        category_weights_add(&sum->weights[step], &other->weights[step]);
    category_weights_add(&sum->sum, &other->sum);
}

/* The nearest step with stacks, the earlier of two; or `series->count`. */
static size_t nearest_detailed(const TimeSeries *series, const bool *is_detailed, size_t step)
{
    for (size_t distance = 1; distance < series->count; distance++) {
        if (distance <= step && is_detailed[step - distance])
            return step - distance;
        if (step + distance < series->count && is_detailed[step + distance])
            return step + distance;
    }
    return series->count;
}

/* Massif gives the stacks of only every tenth snapshot, and of the others just the size. */
static void borrow_splits(TimeSeries *series, const Profile *profile)
{
    g_autofree bool *is_detailed = g_new0(bool, series->count);
    for (g_auto(StepWalk) walk = step_walk(series->steps, profile->times); step_walk_next(&walk);) {
        const NodeId stack = walk.sample->stack;
        is_detailed[step_of(series, &walk)] |=
            walk.weight > 0 && stack != ROOT &&
            (profile_node(profile, stack)->parent != ROOT ||
             profile_frame(profile, stack)->kind != KIND_PLACEHOLDER);
    }
    for (size_t step = 0; step < series->count; step++) {
        const double size = category_weights_sum(&series->weights[step]);
        const size_t nearest = is_detailed[step] || size == 0
                                   ? series->count
                                   : nearest_detailed(series, is_detailed, step);
        if (nearest == series->count)
            continue;
        const CategoryWeights *split = &series->weights[nearest];
        for (size_t part = 0; part < G_N_ELEMENTS(split->of); part++) {
            const double weight = split->of[part] / category_weights_sum(split) * size;
            series->sum.of[part] += weight - series->weights[step].of[part];
            series->weights[step].of[part] = weight;
        }
        series->borrows_splits = true;
    }
}

TimeSeries *time_series_of(const Profile *profile, const Groups *categories, double length)
{
    TimeSeries *series = time_series_new(profile->times, length);
    g_autofree SymbolId *of_node = groups_of_nodes(categories, profile);
    for (g_auto(StepWalk) walk = step_walk(series->steps, profile->times); step_walk_next(&walk);)
        time_series_add(series, &walk, group_of_sample(categories, of_node, walk.sample));
    if (series->is_held)
        borrow_splits(series, profile);
    return series;
}

double time_series_peak(const TimeSeries *series)
{
    double peak = 0;
    for (size_t step = 0; step < series->count; step++)
        peak = fmax(peak,
                    time_series_rate(series, step, category_weights_sum(&series->weights[step])));
    return peak;
}
