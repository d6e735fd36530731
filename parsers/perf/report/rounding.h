/* Shares have two decimals, and over hundreds of small rows the errors add up to whole points. */
#pragma once

#include "parsers/perf/report/report.h"

/* Where every sample has the same period, as with `cpu-clock`, each share is a whole number of
 * samples. If just one such number of samples fits the rows, this makes their shares and
 * `report->samples` exact, and returns true. */
bool recover_sample_counts(Report *report);

/* Where rounding alone keeps the rows from adding up to 100, shifts all by the same amount. */
void spread_rounding_error(Report *report);

/* `share` as a whole number of `samples`, if it is within rounding of that. */
double share_in_whole_samples(double share, double samples);
