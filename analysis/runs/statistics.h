/* Means, intervals and tests.  */
#pragma once

#include <stddef.h>

/* The chance that Student's t lies beyond `t` on either side, and its inverse. */
double student_tails(double t, double freedom);
double student_quantile(double tails, double freedom);

/* An estimate that follows Student's t. */
typedef struct {
    double value;
    double variance; /* of the estimate; NAN if nothing says how it varies */
    double freedom;  /* degrees of it */
} Estimate;

/* The mean of runs. Its variance is NAN for a single one. */
Estimate estimate_mean(const double *runs, size_t count);

/* `after` less `before`, with Welch's degrees of freedom. */
Estimate estimate_difference(Estimate before, Estimate after);

/* Half the width of the 95% interval. */
double estimate_margin(Estimate estimate);

/* The chance of a value this far from 0, on either side, if it is truly 0. 1 with no variance. */
double estimate_p_value(Estimate estimate);
