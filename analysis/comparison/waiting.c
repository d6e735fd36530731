#include "analysis/comparison/waiting.h"

#include "analysis/comparison/path_work.h"

/* The least deviation of a run's length, as a logarithm. Go rounds its own to a fifth of a second,
 * so two runs may agree to the digit. */
#define MIN_LENGTH_DEVIATION 0.02

/* Of the logarithm of each run's length, or with `per_weight` of its length for each CPU second. */
static Estimate estimate_length(const Profile *profile, bool per_weight)
{
    const guint count = profile->runs->len;
    g_autofree double *logarithms = g_new(double, count + 1);
    for (guint i = 0; i < count; i++) {
        const RunWeights *run = &g_array_index(profile->runs, RunWeights, i);
        logarithms[i] = log(run->elapsed / (per_weight ? run->total : MAX(profile->operations, 1)));
    }
    Estimate estimate = estimate_mean(logarithms, count);
    estimate.variance = MAX(estimate.variance, pow(MIN_LENGTH_DEVIATION, 2) / count);
    return estimate;
}

static Estimate shift_of_length(const Comparison *comparison, bool per_weight)
{
    return estimate_difference(estimate_length(comparison->before, per_weight),
                               estimate_length(comparison->after, per_weight));
}

static bool tells_lengths(const Profile *profile)
{
    const bool is_on_cpu = profile->metric.quantity == QUANTITY_CPU_TIME ||
                           g_str_equal(profile->metric.unit, "cycles");
    return is_on_cpu && profile->input->elapsed > 0 && profile->runs->len > 1 &&
           !profile->is_filtered;
}

/* CPU samples do not show a sleep. A slower machine makes a run longer too, but then its CPU time
 * grows alike. So the length has to grow both by itself and for each CPU second. */
static void test_run_length(Comparison *comparison, double level)
{
    const Estimate length = shift_of_length(comparison, false);
    const Estimate idleness = shift_of_length(comparison, true);
    const double margin = estimate_margin(length);
    Change *change = &comparison->run_length;
    *change = (Change){comparison->before->input->elapsed,
                       comparison->after->input->elapsed,
                       100 * expm1(length.value),
                       100 * expm1(length.value - margin),
                       100 * expm1(length.value + margin),
                       .cost = 100 * expm1(fmin(length.value, idleness.value))};
    change->stands_out = change->cost >= comparison->threshold &&
                         estimate_p_value(length) < level && estimate_p_value(idleness) < level;
    /* A cause that is most of the longer run says more. */
    const double of_cpu = comparison->total.stands_out ? comparison->total.percent : 0;
    if (change->stands_out && of_cpu < change->percent / 2)
        comparison->finding = FINDING_WAITS_MORE;
}

void test_waiting(Comparison *comparison, double level)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    const Change total = comparison->total;
    const Change own = comparison->own_total;
    if (comparison->normalized)
        return;
    if (tells_lengths(before) && tells_lengths(after))
        test_run_length(comparison, level);
    if (fabs(total.percent) >= comparison->threshold && own.percent / total.percent < 0.5)
        comparison->finding = FINDING_WAITS_FOR_CPU;
    else if (own.stands_out)
        test_parallelism(comparison);
}
