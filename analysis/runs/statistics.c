#include "analysis/runs/statistics.h"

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

/* Beyond 1,000 degrees, t is as good as normal, and the fraction below would only take longer. */
static double usable_freedom(Estimate estimate)
{
    return fmin(fmax(estimate.freedom, 1), 1000);
}

/* 1 + d1 / (1 + d2 / (1 + ...)) of DLMF 8.17.22 and 23, by Lentz's method. It converges quickly for
 * x < (a + 1) / (a + b + 2). */
static double beta_fraction(double a, double b, double x)
{
    enum { MAX_TERMS = 1000 };
    double value = 1;
    double numerators = 1; /* the ratios of successive ones */
    double denominators = 0;
    for (int term = 1; term <= MAX_TERMS; term++) {
        const double m = floor(term / 2.0);
        const double d =
            (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / ((a + term - 1) * (a + term));
        numerators = 1 + d / numerators;
        denominators = 1 / (1 + d * denominators);
        value *= numerators * denominators;
        if (fabs(numerators * denominators - 1) < 1e-15)
            break;
    }
    return value;
}

/* lgamma() writes a global, and comparisons may run on several threads. */
static double log_beta(double a, double b)
{
    int sign = 0;
    return lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
}

double student_tails(double t, double freedom)
{
    const double a = freedom / 2;
    const double b = 0.5;
    const double x = freedom / (freedom + t * t);
    const double rest = t * t / (freedom + t * t); /* 1 - x, with all its digits */
    const double front = exp(a * log(x) + b * log(rest) - log_beta(a, b));
    return x < (a + 1) / (a + b + 2) ? front / a / beta_fraction(a, b, x)
                                     : 1 - front / b / beta_fraction(b, a, rest);
}

/* The tails are convex in t, so from 0 Newton's method rises to the root and never passes it. */
double student_quantile(double tails, double freedom)
{
    enum { MAX_STEPS = 100 };
    const double peak = exp(-log_beta(freedom / 2, 0.5)) / sqrt(freedom);
    double t = 0;
    double step = 1;
    for (int i = 0; i < MAX_STEPS && step > 1e-12 * t; i++) {
        const double density = peak * pow(1 + t * t / freedom, -(freedom + 1) / 2);
        step = (student_tails(t, freedom) - tails) / (2 * density);
        t += step;
    }
    return t;
}

double estimate_margin(Estimate estimate)
{
    /* A chart asks this for every frame, and nearly always with the same degrees. */
    static _Thread_local double last_freedom;
    static _Thread_local double quantile;
    if (isnan(estimate.variance))
        return NAN;
    if (usable_freedom(estimate) != last_freedom) {
        last_freedom = usable_freedom(estimate);
        quantile = student_quantile(0.05, last_freedom);
    }
    return quantile * sqrt(estimate.variance);
}

double estimate_p_value(Estimate estimate)
{
    const double t = fabs(estimate.value) / sqrt(estimate.variance);
    return t > 0 ? student_tails(fmin(t, 1e6), usable_freedom(estimate)) : 1;
}
