#include "parsers/perf/report/rounding.h"

#include <math.h>

/* With more samples than this, two decimals do not tell neighbouring counts apart. */
#define MAX_TOLD_SAMPLES 10000
/* The value of a flat chain is a difference of several rounded ones. */
#define MAX_DRIFT (4 * ROUNDING)
/* Less than this is left as printed. */
#define MIN_SPREAD_ERROR 0.1

double share_in_whole_samples(double share, double samples)
{
    const double exact = round(share * samples / 100) * 100 / samples;
    return samples <= MAX_TOLD_SAMPLES && fabs(exact - share) <= MAX_DRIFT ? exact : share;
}

/* From its own column, from chains that are listed with counts, or else from the share. */
static double samples_of_row(const Report *report, const Row *row, double samples)
{
    if (samples <= MAX_TOLD_SAMPLES)
        return round(row->self * samples / 100);
    double listed = 0;
    if (report->has_counts && !report->has_trees && !report->has_children) {
        for (LinkId link = row->head + 1; link < row->end; link++)
            listed += fmax(report_link(report, link)->value, 0);
    }
    return row->samples > 0 ? row->samples : listed;
}

static bool rows_fit(const Report *report, double samples)
{
    double sum = 0;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const double count = samples_of_row(report, row, samples);
        if (fabs(count * 100 / samples - row->self) > ROUNDING)
            return false;
        sum += count;
    }
    return sum == samples;
}

bool recover_sample_counts(Report *report)
{
    if (report->total <= 0 || report->samples <= 0 || report->samples_step > 1000)
        return false;
    double found = 0;
    for (int extra = 0; extra < report->samples_step; extra++) {
        const double samples = report->samples + extra;
        const double period = report->total / samples;
        if (period != floor(period) || !rows_fit(report, samples))
            continue;
        if (found > 0)
            return false;
        found = samples;
    }
    for (size_t i = 0; found > 0 && i < report->rows->len; i++) {
        Row *row = report_row(report, i);
        row->self = samples_of_row(report, row, found) * 100 / found;
        row->children =
            report->has_children ? share_in_whole_samples(row->children, found) : row->self;
    }
    if (found > 0) {
        report->samples = found;
        report->samples_step = 1;
    }
    return found > 0;
}

/* Without Children every row has a sample, even one that shows 0.00%. */
static bool has_own_samples(const Report *report, const Row *row)
{
    return row->self > 0 || !report->has_children;
}

void spread_rounding_error(Report *report)
{
    const double error = report_sum_of_self(report) - 100;
    double count = 0;
    for (size_t i = 0; i < report->rows->len; i++)
        count += has_own_samples(report, report_row(report, i));
    if (fabs(error) < MIN_SPREAD_ERROR || fabs(error) > count * ROUNDING)
        return;
    /* With Children, nothing tells which of the rows that show 0.00% hold what is missing. */
    if (error < 0 && report->has_children)
        return;
    for (size_t i = 0; i < report->rows->len; i++) {
        Row *row = report_row(report, i);
        if (has_own_samples(report, row))
            row->self = fmax(row->self - error / count, 0);
        row->children = fmax(row->children - error / count, row->self);
    }
}
