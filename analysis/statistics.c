#include "analysis/statistics.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

Estimate estimate_mean(const double *runs, size_t count)
{
    const double n = (double)count;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += runs[i] / n;
    for (size_t i = 0; i < count; i++)
        squares += (runs[i] - mean) * (runs[i] - mean);
    return (Estimate){mean, count > 1 ? squares / (n - 1) / n : (double)NAN, n - 1};
}

Estimate estimate_difference(Estimate before, Estimate after)
{
    const double variance = before.variance + after.variance;
    const double part = variance > 0 ? before.variance / variance : 0.5;
    return (Estimate){after.value - before.value, variance,
                      1 / (part * part / before.freedom + (1 - part) * (1 - part) / after.freedom)};
}

/* GSL aborts where its series do not converge, so it is asked only about this range. Beyond it, t
 * is as good as normal. */
static double usable_freedom(Estimate estimate)
{
    return fmin(fmax(estimate.freedom, 1), 1000);
}

double estimate_margin(Estimate estimate)
{
    return isnan(estimate.variance)
               ? (double)NAN
               : gsl_cdf_tdist_Qinv(0.025, usable_freedom(estimate)) * sqrt(estimate.variance);
}

double estimate_p_value(Estimate estimate)
{
    const double t = fabs(estimate.value) / sqrt(estimate.variance);
    return t > 0 ? 2 * gsl_cdf_tdist_Q(fmin(t, 1e6), usable_freedom(estimate)) : 1;
}
