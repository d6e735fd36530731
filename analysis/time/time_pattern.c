/* A category's share of each step is split into a high and a low level. Steps at the high level
 * make a stretch, which counts only if its samples could not have come from the low one by chance.
 */
#include "analysis/time/time_pattern.h"

#include "analysis/time/time_series.h"
#include "model/compare.h"

#include <math.h>

enum {
    SAMPLES_PER_STEP = 20,
    MIN_STEPS = 8,
    MAX_STEPS = 2000,
    MAX_IRREGULAR = 8, /* more stretches with no period are just how the work is made up */
    MIN_REGULAR = 3,
};

#define MIN_HIGH 0.15
#define MIN_RISE 0.4     /* from the low share to the high, unless it is a multiple of... */
#define MIN_MULTIPLE 5   /* ...so many times the low */
#define MIN_EVIDENCE 18  /* the logarithm of the odds against chance; many steps are tried */
#define MAX_COVERAGE 0.5 /* of the time; what runs for longer is the rule, not the exception */
#define MAX_INERTIA 10   /* so many samples in a row, at most, count as one observation */
#define MAX_JITTER 0.15  /* of the period */

typedef struct {
    TimeSeries *series;
    double *squares;           /* for each step, the sum of its squared weights */
    double correlation_length; /* so many samples in a row say as much as one that is independent */
    SymbolId category;
    double low;
    double high;
} Levels;

typedef struct {
    double from;
    double to;
    double weight; /* of the category */
    double all;
} Stretch;

static double all_in(const Levels *levels, size_t step)
{
    return category_weights_sum(&levels->series->weights[step]);
}

static double share_in(const Levels *levels, size_t step)
{
    const double all = step < levels->series->count ? all_in(levels, step) : 0;
    return all > 0 ? levels->series->weights[step].of[levels->category] / all : 0;
}

static bool is_high(const Levels *levels, size_t step)
{
    return share_in(levels, step) > (levels->low + levels->high) / 2;
}

/* Two means, started from nothing and twice the overall share. */
static bool find_levels(Levels *levels)
{
    const CategoryWeights *sum = &levels->series->sum;
    levels->low = 0;
    levels->high = 2 * sum->of[levels->category] / category_weights_sum(sum);
    for (int round = 0; round < 8; round++) {
        double own[2] = {0};
        double all[2] = {0};
        for (size_t step = 0; step < levels->series->count; step++) {
            own[is_high(levels, step)] += levels->series->weights[step].of[levels->category];
            all[is_high(levels, step)] += all_in(levels, step);
        }
        if (!(all[0] > 0 && all[1] > 0))
            return false;
        levels->low = own[0] / all[0];
        levels->high = own[1] / all[1];
    }
    return levels->high >= MIN_HIGH &&
           (levels->high - levels->low >= MIN_RISE || levels->high >= MIN_MULTIPLE * levels->low);
}

/* Chernoff's bound for `count` samples with that share, if the true one were `usual`. */
static double evidence(double count, double share, double usual)
{
    share = fmin(share, 0.999);
    usual = fmax(usual, 0.01);
    return count * (share * log(share / usual) + (1 - share) * log((1 - share) / (1 - usual)));
}

/* How long the category was at the level `high` within a step at the edge of a stretch. */
static double time_high(const Levels *levels, size_t step, double high)
{
    const TimeSeries *series = levels->series;
    const double part = (share_in(levels, step) - levels->low) / (high - levels->low);
    return part > 0.2 ? (series->edges[step + 1] - series->edges[step]) * (part < 0.8 ? part : 1)
                      : 0;
}

static bool measure_stretch(const Levels *levels, size_t first, size_t last, Stretch *stretch)
{
    double squares = 0;
    *stretch = (Stretch){levels->series->edges[first], levels->series->edges[last + 1], 0, 0};
    for (size_t step = first; step <= last; step++) {
        stretch->weight += levels->series->weights[step].of[levels->category];
        stretch->all += all_in(levels, step);
        squares += levels->squares[step];
    }
    if (last > first) {
        stretch->from = levels->series->edges[first + 1] - time_high(levels, first, levels->high);
        stretch->to = levels->series->edges[last] + time_high(levels, last, levels->high);
    }
    stretch->from -= first > 0 ? time_high(levels, first - 1, levels->high) : 0;
    stretch->to += time_high(levels, last + 1, levels->high);
    /* Samples of unequal weight say as much as this many equal ones. */
    const double count = stretch->all * stretch->all / squares / levels->correlation_length;
    return evidence(count, stretch->weight / stretch->all, levels->low) >= MIN_EVIDENCE;
}

/* One low step between high ones is noise. Returns false if much of the high level lies in
 * stretches that are too short to trust, since the others would then be miscounted. */
static bool find_stretches(const Levels *levels, GArray *stretches)
{
    double trusted = 0;
    double doubted = 0;
    for (size_t first = 0; first < levels->series->count; first++) {
        if (!is_high(levels, first))
            continue;
        size_t last = first;
        while (is_high(levels, last + 1) || is_high(levels, last + 2))
            last++;
        Stretch stretch;
        const bool is_trusted = measure_stretch(levels, first, last, &stretch);
        if (is_trusted)
            g_array_append_val(stretches, stretch);
        *(is_trusted ? &trusted : &doubted) += stretch.weight;
        first = last;
    }
    return trusted > 4 * doubted;
}

static double period_of(const GArray *stretches, double duration)
{
    const Stretch *items = (const Stretch *)(const void *)stretches->data;
    if (stretches->len < MIN_REGULAR)
        return 0;
    const double period = (items[stretches->len - 1].from - items[0].from) / (stretches->len - 1);
    for (guint i = 1; i < stretches->len; i++) {
        const bool may_be_cut = i + 1 == stretches->len;
        const double length = items[i].to - items[i].from;
        if (fabs(items[i].from - items[i - 1].from - period) > MAX_JITTER * period ||
            length > 2 * duration || (length < duration / 2 && !may_be_cut))
            return 0;
    }
    return period;
}

static double rounded_to(double value, double scale)
{
    const double unit = pow(10, floor(log10(scale)) - 1);
    return round(value / unit) * unit;
}

static TimePattern summarize(const Levels *levels, const GArray *stretches)
{
    const Stretch *items = (const Stretch *)(const void *)stretches->data;
    TimePattern pattern = {levels->category, stretches->len, .first = items[0].from,
                           .last = items[stretches->len - 1].to};
    const Stretch *heaviest = items;
    double all = 0;
    for (const Stretch *stretch = items; stretch < items + stretches->len; stretch++) {
        pattern.duration += (stretch->to - stretch->from) / stretches->len;
        pattern.weight += stretch->weight;
        all += stretch->all;
        heaviest = stretch->weight > 1.2 * heaviest->weight ? stretch : heaviest;
    }
    pattern.period = period_of(stretches, pattern.duration);
    pattern.share = pattern.weight / all * 100;
    pattern.share_between = levels->low * 100;
    pattern.from = rounded_to(heaviest->from, heaviest->to - heaviest->from);
    pattern.to = rounded_to(heaviest->to, heaviest->to - heaviest->from);
    return pattern;
}

static int compare_patterns(gconstpointer left, gconstpointer right)
{
    const TimePattern *a = left;
    const TimePattern *b = right;
    if ((a->period > 0) != (b->period > 0))
        return a->period > 0 ? -1 : 1;
    return COMPARE(b->weight, a->weight);
}

static double *sum_squares(const TimeSeries *series, const Times *times)
{
    g_autoptr(TimeSeries) squared = time_series_new(times, series->steps.length);
    for (g_auto(StepWalk) walk = step_walk(series->steps, times); step_walk_next(&walk);) {
        walk.weight *= walk.sample->weight;
        time_series_add(squared, &walk, 0);
    }
    double *squares = g_new(double, series->count);
    for (size_t step = 0; step < series->count; step++)
        squares[step] = squared->weights[step].of[0];
    return squares;
}

/* Where calls outlast several samples, runs of one category come about by chance. The limit keeps
 * a program of two pure phases from counting as two samples. */
static double measure_correlation_length(const Profile *profile, const Groups *categories)
{
    const GArray *samples = profile->times->samples;
    g_autofree SymbolId *of_node = groups_of_nodes(categories, profile);
    g_autofree SymbolId *latest = g_new0(SymbolId, profile->symbols->count + 1);
    double runs = 1;
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        const SymbolId category = group_of_sample(categories, of_node, sample);
        SymbolId *previous = &latest[MIN(sample->thread, profile->symbols->count)];
        runs += category != *previous;
        *previous = category;
    }
    return CLAMP(2 * samples->len / runs - 1, 1, MAX_INERTIA);
}

GArray *time_patterns_find(const Profile *profile, const Groups *categories)
{
    GArray *patterns = g_array_new(false, false, sizeof(TimePattern));
    const Times *times = profile->times;
    const double steps =
        times ? fmin((double)times->samples->len / SAMPLES_PER_STEP, MAX_STEPS) : 0;
    if (!times || steps < MIN_STEPS || times->has_snapshots || !(times->end > times->start) ||
        !(profile->total > 0))
        return patterns;
    const double span = times->end - times->start;
    g_autoptr(TimeSeries) series = time_series_of(profile, categories, span / steps);
    g_autofree double *squares = sum_squares(series, times);
    const double correlation_length = measure_correlation_length(profile, categories);
    for (SymbolId id = 0; id < categories->rest; id++) {
        Levels levels = {series, squares, correlation_length, .category = id};
        g_autoptr(GArray) stretches = g_array_new(false, false, sizeof(Stretch));
        if (!find_levels(&levels) || !find_stretches(&levels, stretches))
            continue;
        const TimePattern pattern = summarize(&levels, stretches);
        if (pattern.duration * (double)pattern.count <= MAX_COVERAGE * span &&
            (pattern.period > 0 || pattern.count <= MAX_IRREGULAR))
            g_array_append_val(patterns, pattern);
    }
    g_array_sort(patterns, compare_patterns);
    return patterns;
}

/* To two digits of `scale`, and in the unit that suits `whole`. */
static NumberText time_text(double seconds, double scale, double whole)
{
    const char *unit = whole >= 0.95      ? UNIT_SECONDS
                       : whole >= 0.95e-3 ? UNIT_MILLISECONDS
                                          : UNIT_MICROSECONDS;
    return number_printf("%s %s",
                         number_plain(rounded_to(seconds, scale) / unit_seconds(unit)).text, unit);
}

static void append_period(GString *text, const TimePattern *pattern, const Times *times)
{
    const double period = pattern->period;
    const NumberText each = time_text(period, period, period);
    g_string_append_printf(text, "for %s of every %s",
                           time_text(pattern->duration, pattern->duration, period).text,
                           fabs(period - 1) < 0.03 ? "second" : each.text);
    if (pattern->first - times->start > 1.2 * period)
        g_string_append_printf(text, ", from %s on",
                               time_text(pattern->first, period, pattern->first).text);
    if (times->end - pattern->last > 1.2 * period)
        g_string_append_printf(text, ", until %s",
                               time_text(pattern->last, period, pattern->last).text);
}

char *time_pattern_sentence(const TimePattern *pattern, const Profile *profile, const char *name)
{
    const Times *times = profile->times;
    const double length = pattern->duration;
    GString *text = g_string_new(name);
    const bool is_absent_between = pattern->share_between < pattern->share / 10;
    g_string_append(text, pattern->share >= 50 ? " takes over "
                          : is_absent_between  ? " runs "
                                               : " peaks ");
    if (pattern->period > 0) {
        append_period(text, pattern, times);
    } else if (pattern->count > 1) {
        g_string_append_printf(
            text, "%s, for %s on average",
            pattern->count == 2 ? "twice" : number_printf("%zu times", pattern->count).text,
            time_text(length, length, length).text);
    } else if (pattern->first < 0.05 * length) {
        g_string_append_printf(text, "for the first %s", time_text(length, length, length).text);
    } else {
        g_string_append_printf(text, "from %s to %s",
                               time_text(pattern->from, length, pattern->to).text,
                               time_text(pattern->to, length, pattern->to).text);
    }
    return g_string_free(text, false);
}

NumberText time_pattern_option(const TimePattern *pattern)
{
    return number_printf("--time %s,%s", number_plain(pattern->from).text,
                         number_plain(pattern->to).text);
}
