#include "analysis/comparison/noise.h"

#include "analysis/names/plumbing.h"
#include "analysis/runs/runs.h"
#include "model/compare.h"

#include <math.h>

/* Standard deviations of one run, as fractions of a weight. DRIFT is the speed of a busy machine,
 * and JITTER that of one function against the rest, as caches and code layout have it. */
#define DRIFT 0.12
#define JITTER 0.05
#define MAX_DRIFT 0.29 /* as a logarithm: a third */

/* Of the shift of a part against the rest, how much must be the part's own. */
#define MIN_OWN_SHIFT 0.2

/* Of a part with more than this share, the rest is too small to tell the machine's speed. */
#define MAX_ADJUSTED_SHARE 0.9

/* In seconds. A tracer bills a whole turn of another process to the call that it interrupts. */
#define TIME_SLICE 0.01

/* The least deviation of a weight that the scheduler's clock measured, and no sampler counted. */
#define MIN_TIMED_DEVIATION 0.01

/* An allocation is sampled where a buffer runs out, and a loop can fall into step with that: in one
 * of ten like runs of a JSON writer, a function had 91 MiB and in the others 19 to 31. Repeated
 * runs show such variance. A single run is taken to have this many times that of its samples. */
#define LUMPY_DISPERSION 2

/* The expected variance counts for as much as this many runs. With no runs to show the real one,
 * its uncertainty is that of SINGLE_FREEDOM. */
enum { PRIOR_FREEDOM = 6, SINGLE_FREEDOM = 30 };

/* The greatest common divisor of the weights, by Euclid's method. */
static double common_period(const GArray *weights, double scale)
{
    double period = 0;
    for (guint i = 0; i < weights->len && period != 1; i++) {
        for (double other = round(g_array_index(weights, double, i) * scale); other > 0;) {
            const double remainder = fmod(period, other);
            period = other;
            other = remainder;
        }
    }
    return period / scale;
}

/* How much weight is one independent observation. Where the input counts its samples, that is the
 * total over their number. But folded text that gives periods claims two billion "samples" for two
 * seconds, and a trace counts none. There it is estimated: a recording's lighter stacks were hit
 * once, so the stack at the lowest quartile is taken for one sample, within 200 to 10,000 a run. It
 * is no less than the period that divides all weights, nor for a tracer than a time slice. */
static double weight_of_sample(const Profile *profile)
{
    enum { MAX_CREDIBLE = 10000000, MIN_ASSUMED = 200, MAX_ASSUMED = 10000 };
    const double samples = profile_sample_count(profile);
    const double lump = profile->lump * (profile_run_count(profile) > 1 ? 1 : LUMPY_DISPERSION);
    if (samples > 0 && samples < MAX_CREDIBLE)
        return fmax(profile->total / samples, lump);
    g_autoptr(GArray) weights = g_array_new(false, false, sizeof(double));
    for (NodeId node = 1; node < profile->tree->count; node++) {
        if (profile_node(profile, node)->self > 0)
            g_array_append_val(weights, profile_node(profile, node)->self);
    }
    g_array_sort(weights, compare_doubles);
    const double runs = (double)profile_run_count(profile);
    const double light = weights->len > 0 ? g_array_index(weights, double, weights->len / 4) : 0;
    const double assumed =
        CLAMP(light * runs, profile->total / MAX_ASSUMED, profile->total / MIN_ASSUMED);
    if (lump > 0)
        return lump;
    if (samples > 0)
        return fmax(assumed, common_period(weights, runs) * runs);
    const double seconds = unit_seconds(profile->metric.unit);
    return seconds > 0 && profile_has_estimated_stacks(profile)
               ? fmax(assumed, fmin(TIME_SLICE / seconds, profile->total / MIN_ASSUMED))
               : assumed;
}

/* Reports are cut from the light end. */
static double max_unlisted(const Profile *profile)
{
    double lightest = fmax(profile->total - tree_total(profile->tree), 0);
    for (NodeId node = 1; node < profile->tree->count; node++) {
        const double total = profile_node(profile, node)->total;
        lightest = total > 0 ? fmin(lightest, total) : lightest;
    }
    return lightest;
}

/* A function with few samples cannot stand out, and so raises no false alarm. */
static size_t count_testable(const JointRuns *joint, const NoiseModel *model)
{
    enum { MIN_SAMPLES = 10 };
    g_autofree double *totals = joint_function_weights(joint, joint->totals, RANK_BY_TOTAL);
    size_t count = 0;
    for (SymbolId id = 0; id < joint->symbols->count; id++) {
        double samples = 0;
        for (Side side = BEFORE; side < SIDE_COUNT; side++) {
            samples += joint_mean(joint, totals + id * joint->run_count, side) *
                       (double)joint_run_count(joint, side) / model->sample_weight[side];
        }
        count += samples >= MIN_SAMPLES;
    }
    return count;
}

/* Java's and Ruby's `wall` is sampled, and does not tell waits from running. */
static bool is_timed(const Profile *profile)
{
    const Quantity quantity = profile->metric.quantity;
    return quantity == QUANTITY_ELAPSED ||
           ((quantity == QUANTITY_WALL_TIME || quantity == QUANTITY_WAITING) &&
            stacks_end_in_waits(profile));
}

NoiseModel noise_model(const JointRuns *joint, const Profile *before, const Profile *after,
                       double scale, double level)
{
    NoiseModel model = {.is_exact = before->metric.is_exact && after->metric.is_exact,
                        .is_timed = is_timed(before) && is_timed(after),
                        .total_level = level,
                        .level = level};
    if (!model.is_exact) {
        model.sample_weight[BEFORE] = weight_of_sample(before) * scale;
        model.sample_weight[AFTER] = weight_of_sample(after);
        model.max_unlisted[BEFORE] = max_unlisted(before) * scale;
        model.max_unlisted[AFTER] = max_unlisted(after);
    }
    model.level /= (double)MAX(count_testable(joint, &model), 1);
    return model;
}

bool noise_counts_stalls(const Profile *profile)
{
    return !profile->metric.is_exact && profile->metric.quantity != QUANTITY_CPU_TIME &&
           !profile_has_waits(profile) &&
           (unit_seconds(profile->metric.unit) > 0 ||
            g_str_equal(profile->metric.unit, UNIT_SAMPLES));
}

bool noise_is_reference(const NoiseModel *model, const JointRuns *joint, double weight)
{
    enum { MIN_SAMPLES = 20 };
    return weight * (double)joint_run_count(joint, BEFORE) >=
           MIN_SAMPLES * model->sample_weight[BEFORE];
}

static Evidence measure(const JointRuns *joint, const double *runs)
{
    const double before = joint_mean(joint, runs, BEFORE);
    const double after = joint_mean(joint, runs, AFTER);
    return (Evidence){
        .before = before, .after = after, .adjusted = after - before, .low = NAN, .high = NAN};
}

static Evidence test_exactly(Evidence evidence)
{
    evidence.low = evidence.high = evidence.adjusted;
    evidence.is_real = fabs(evidence.adjusted) > 1e-9 * evidence.before;
    return evidence;
}

static Evidence conclude(Evidence evidence, Estimate difference, double level)
{
    const double margin = estimate_margin(difference);
    evidence.low = fmax(difference.value - margin, -evidence.before);
    evidence.high = difference.value + margin;
    evidence.is_real = estimate_p_value(difference) < level;
    return evidence;
}

/* A side with a single run is taken to vary as the other does, or else as a busy machine. That
 * variance is written into `sides`. */
static Estimate difference_of_means(Estimate sides[SIDE_COUNT], const double run_counts[SIDE_COUNT],
                                    const double floors[SIDE_COUNT])
{
    const Estimate given[SIDE_COUNT] = {sides[BEFORE], sides[AFTER]};
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Estimate other = given[AFTER - side];
        if (isnan(given[side].variance) && !isnan(other.variance)) {
            sides[side].variance = other.variance * run_counts[AFTER - side] *
                                   (other.value > 0 ? pow(given[side].value / other.value, 2) : 1);
            sides[side].freedom = other.freedom;
        } else if (isnan(given[side].variance)) {
            sides[side].variance = pow(DRIFT * sides[side].value, 2) + floors[side];
            sides[side].freedom = SINGLE_FREEDOM;
        }
        sides[side].variance = fmax(sides[side].variance, floors[side] / run_counts[side]);
    }
    return estimate_difference(sides[BEFORE], sides[AFTER]);
}

Evidence test_weight(const NoiseModel *model, const JointRuns *joint, const double *runs,
                     double level)
{
    Evidence evidence = measure(joint, runs);
    Estimate sides[SIDE_COUNT];
    double run_counts[SIDE_COUNT];
    double floors[SIDE_COUNT];
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        sides[side] = estimate_mean(runs + joint->first_run[side], joint_run_count(joint, side));
        run_counts[side] = (double)joint_run_count(joint, side);
        floors[side] = sides[side].value * model->sample_weight[side];
        /* A run of a hundred sleeps does not vary by a tenth, as a hundred samples would. */
        if (model->is_timed && run_counts[side] > 1)
            floors[side] = fmin(floors[side], pow(MIN_TIMED_DEVIATION * sides[side].value, 2));
    }
    /* An exact weight has no noise but that of its runs, as the peak of a threaded program's heap.
     */
    const double rounding = pow(1e-9 * evidence.before, 2);
    if (model->is_exact && !(sides[BEFORE].variance > rounding) &&
        !(sides[AFTER].variance > rounding))
        return test_exactly(evidence);
    evidence = conclude(evidence, difference_of_means(sides, run_counts, floors), level);
    evidence.is_real &= joint->run_count > SIDE_COUNT;
    return evidence;
}

/* A row that takes fifty times as long also varies fifty times as much, so rows are compared by the
 * logarithms of their means. */
static Evidence conclude_by_ratio(Evidence evidence, Estimate sides[SIDE_COUNT], double level)
{
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        sides[side] =
            (Estimate){log(sides[side].value), sides[side].variance / pow(sides[side].value, 2),
                       sides[side].freedom};
    const Estimate ratio = estimate_difference(sides[BEFORE], sides[AFTER]);
    evidence.low = evidence.before * expm1(ratio.value - estimate_margin(ratio));
    evidence.high = evidence.before * expm1(ratio.value + estimate_margin(ratio));
    evidence.is_real = estimate_p_value(ratio) < level;
    return evidence;
}

Evidence test_row(const double means[SIDE_COUNT], const Spread spreads[SIDE_COUNT],
                  RowTraits traits, double level)
{
    Estimate sides[SIDE_COUNT];
    double run_counts[SIDE_COUNT];
    double floors[SIDE_COUNT];
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Spread spread = spreads[side];
        run_counts[side] = fmax(spread.runs, 1);
        /* A spread with no runs behind it may be that of one process's iterations, as criterion's
         * 0.1% is. The next process, laid out otherwise in memory, differs by more. */
        const double least = spread.runs > 0 ? 0 : JITTER * fabs(means[side]);
        const double deviation = spread.deviation < least ? least : spread.deviation;
        sides[side] = (Estimate){means[side], deviation * deviation / run_counts[side],
                                 spread.runs > 1 ? spread.runs - 1 : PRIOR_FREEDOM};
        floors[side] = traits.is_count && isnan(spread.deviation) ? means[side] : 0;
    }
    const Evidence evidence = {
        .before = means[BEFORE], .after = means[AFTER], .adjusted = means[AFTER] - means[BEFORE]};
    const Estimate difference = difference_of_means(sides, run_counts, floors);
    Evidence by_difference = conclude(evidence, difference, level);
    if (!(means[BEFORE] > 0 && means[AFTER] > 0))
        return by_difference;
    const Evidence by_ratio = conclude_by_ratio(evidence, sides, level);
    by_difference.is_real = by_ratio.is_real;
    /* The ratio decides what is real, and a real change is never shown with zero in its interval.
     */
    const bool contradicts = by_ratio.is_real && by_difference.low < 0 && by_difference.high > 0;
    return traits.is_part && !contradicts ? by_difference : by_ratio;
}

typedef struct {
    double share;      /* the mean over the runs that have any weight */
    double runs;       /* how many those are */
    double per_sample; /* the mean of one over their sample counts */
    double squares;    /* of their shares' deviations */
} Shares;

static Shares shares_of(const NoiseModel *model, const JointRuns *joint, Side side,
                        const double *part, const double *rest)
{
    Shares shares = {0};
    for (size_t run = joint->first_run[side]; run < joint->first_run[side + 1]; run++) {
        const double whole = part[run] + rest[run];
        if (!(whole > 0))
            continue;
        const double offset = part[run] / whole - shares.share;
        shares.runs++;
        shares.share += offset / shares.runs;
        shares.squares += offset * (part[run] / whole - shares.share);
        shares.per_sample += (model->sample_weight[side] / whole - shares.per_sample) / shares.runs;
    }
    return shares;
}

/* Of one run's share, if that is truly `share`. */
static double expected_variance(const Shares *shares, double share)
{
    const double binomial = share * (1 - share);
    return binomial * shares->per_sample + pow(JITTER * binomial, 2);
}

/* A share of none or of all still varies by about a sample. */
static double observed_variance(const Shares *shares)
{
    return fmax(expected_variance(shares, shares->share),
                pow(shares->per_sample, 2) / shares->runs);
}

/* How much more than expected the runs vary. They never vary less than their counts must. */
static Estimate dispersion_of(const Shares sides[SIDE_COUNT])
{
    const double freedom = sides[BEFORE].runs + sides[AFTER].runs - SIDE_COUNT;
    double squares = PRIOR_FREEDOM;
    double min_dispersion = 1;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Shares *shares = &sides[side];
        squares += shares->squares / observed_variance(shares);
        min_dispersion =
            fmin(min_dispersion, 1 - pow(JITTER * shares->share * (1 - shares->share), 2) /
                                         observed_variance(shares));
    }
    return (Estimate){.value = fmax(squares / (PRIOR_FREEDOM + freedom), min_dispersion),
                      .freedom = freedom > 0 ? PRIOR_FREEDOM + 2 * freedom : SINGLE_FREEDOM};
}

/* With five runs a side, chance does this to one function in five hundred at most. */
static bool is_on_one_side_only(const JointRuns *joint, const double *part)
{
    enum { MIN_RUNS = 5 };
    const bool is_new = part[joint->first_run[AFTER]] > 0;
    for (size_t run = 0; run < joint->run_count; run++) {
        if ((part[run] > 0) != (is_new == (run >= joint->first_run[AFTER])))
            return false;
    }
    return MIN(joint_run_count(joint, BEFORE), joint_run_count(joint, AFTER)) >= MIN_RUNS;
}

/* Half a sample on each side keeps it finite. */
static double shift_of(const NoiseModel *model, const JointRuns *joint, const double *runs)
{
    const double half =
        fmax(model->sample_weight[BEFORE], model->sample_weight[AFTER]) / (double)joint->run_count;
    return log((joint_mean(joint, runs, AFTER) + half) / (joint_mean(joint, runs, BEFORE) + half));
}

/* The change at which the part has that share beside the baseline's rest. */
static double change_at_share(double share, double part_before, double rest_before)
{
    return rest_before * fmax(share, 0) / (1 - share) - part_before;
}

static void adjust_for_speed(Evidence *evidence, double rest_before, double share_before,
                             Estimate difference)
{
    const double share = share_before + difference.value;
    const double margin = estimate_margin(difference);
    if (fabs(evidence->rest_shift) > MAX_DRIFT || share + margin > MAX_ADJUSTED_SHARE)
        return;
    const double measured = evidence->after - evidence->before;
    const double offset = change_at_share(share_before, evidence->before, rest_before);
    evidence->adjusted = change_at_share(share, evidence->before, rest_before) - offset;
    /* The measured change is as uncertain as the adjusted one, so it gets the same margins. */
    const double gap = measured - evidence->adjusted;
    const double low = change_at_share(share - margin, evidence->before, rest_before) - offset;
    const double high = change_at_share(share + margin, evidence->before, rest_before) - offset;
    evidence->low = fmax(low + fmin(gap, 0), -evidence->before);
    evidence->high = high + fmax(gap, 0);
}

static bool may_be_unlisted(const NoiseModel *model, const Evidence *evidence)
{
    enum { MIN_RATIO = 3 };
    return (evidence->before == 0 && evidence->after < MIN_RATIO * model->max_unlisted[BEFORE]) ||
           (evidence->after == 0 && evidence->before < MIN_RATIO * model->max_unlisted[AFTER]);
}

Evidence test_part(const NoiseModel *model, const JointRuns *joint, const double *part,
                   const double *rest)
{
    Evidence evidence = test_weight(model, joint, part, model->level);
    if (model->is_exact)
        return evidence;
    const Shares sides[SIDE_COUNT] = {shares_of(model, joint, BEFORE, part, rest),
                                      shares_of(model, joint, AFTER, part, rest)};
    evidence.own_shift = shift_of(model, joint, part);
    evidence.rest_shift = shift_of(model, joint, rest);
    evidence.is_real = false;
    if (sides[BEFORE].runs == 0 || sides[AFTER].runs == 0 || may_be_unlisted(model, &evidence))
        return evidence;

    const Estimate dispersion = dispersion_of(sides);
    const double samples[SIDE_COUNT] = {sides[BEFORE].runs / sides[BEFORE].per_sample,
                                        sides[AFTER].runs / sides[AFTER].per_sample};
    const double pooled =
        (sides[BEFORE].share * samples[BEFORE] + sides[AFTER].share * samples[AFTER]) /
        (samples[BEFORE] + samples[AFTER]);
    Estimate if_same = {sides[AFTER].share - sides[BEFORE].share, 0, dispersion.freedom};
    Estimate observed = if_same;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        if_same.variance +=
            dispersion.value * expected_variance(&sides[side], pooled) / sides[side].runs;
        observed.variance += dispersion.value * observed_variance(&sides[side]) / sides[side].runs;
    }
    adjust_for_speed(&evidence, joint_mean(joint, rest, BEFORE), sides[BEFORE].share, observed);
    /* A share also grows when the rest shrinks: a stays at 100 while b falls from 100 to 50, and
     * a's share goes from a half to two thirds. So the part itself has to have moved that way. */
    const bool has_moved =
        evidence.own_shift / (evidence.own_shift - evidence.rest_shift) >= MIN_OWN_SHIFT;
    evidence.is_real =
        has_moved && (estimate_p_value(if_same) < model->level || is_on_one_side_only(joint, part));
    return evidence;
}
