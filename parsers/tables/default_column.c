#include "parsers/tables/default_column.h"

/* The best first. Of equals, the leftmost wins. */
typedef enum {
    MERIT_WEIGHT, /* a profiler's samples */
    MERIT_TOTAL_TIME,
    MERIT_RESULT,     /* a mean time, a rate or a score */
    MERIT_PERCENTILE, /* or a median */
    MERIT_OTHER_TIME, /* a share of it, or with callees */
    MERIT_COUNT,
    MERIT_AMOUNT,
    MERIT_SHARE,
    MERIT_OVERLAPS,
    MERIT_STATISTIC,
    MERIT_ASIDE, /* iterations, settings, errors, and what may be no measurement */
    MERIT_SPREAD,
} Merit;

static bool is_duration(const Column *column)
{
    return (column->unit && unit_seconds(column->unit) > 0) ||
           heading_is_duration(span_of(column->heading));
}

static Merit merit_of_reading(const Column *column, const SurveyColumn *cells)
{
    const Span heading = span_of(column->heading);
    const bool is_result = is_duration(column) || heading_is_statistic(heading) ||
                           heading_better(heading) == BETTER_HIGHER || cells->rates > 0 ||
                           heading_has(heading, "score");
    if (!is_result || heading_has(heading, "minimum max maximum change delta diff") ||
        (heading_has(heading, "min") && g_strcmp0(column->unit, "min") != 0))
        return MERIT_STATISTIC;
    return heading_is_percentile(heading) || heading_has(heading, "median med") ? MERIT_PERCENTILE
                                                                                : MERIT_RESULT;
}

static Merit merit_of(const Column *column, const SurveyColumn *cells)
{
    const Span heading = span_of(column->heading);
    if (heading_is_spread(heading))
        return MERIT_SPREAD;
    /* Shares of nothing may still have 100% in their total. */
    const bool is_empty =
        cells->zeros > 0 && cells->zeros + (column->role == ROLE_SHARE) >= cells->numbers;
    if (column->role == ROLE_DOUBTFUL || is_empty || heading_is_run(heading) ||
        heading_has(heading, "iterations iters rounds runs reps repetitions trials warmup errors "
                             "error failures failure failed fails") ||
        heading_hints_at_parameter(heading) == HINT_STRONG)
        return MERIT_ASIDE;
    if (column->role == ROLE_STATISTIC || cells->rates > 0)
        return merit_of_reading(column, cells);
    if (is_duration(column) || cells->times > 0 || heading_has_only(heading, "self own flat"))
        return column->role == ROLE_AMOUNT ? MERIT_TOTAL_TIME : MERIT_OTHER_TIME;
    if (column->role == ROLE_COUNT)
        return heading_has(heading, "samples events cycles instructions") ? MERIT_WEIGHT
                                                                          : MERIT_COUNT;
    return column->role == ROLE_SHARE      ? MERIT_SHARE
           : column->role == ROLE_OVERLAPS ? MERIT_OVERLAPS
                                           : MERIT_AMOUNT;
}

/* Beside a benchmark's result, `samples` are its iterations, `user` and `system` are parts of it,
 * and a duration that is the same in every row is how long it was told to run. So is a `total`
 * beside iterations, of which a harness does as many as fit. */
static bool serves_result(const Column *column, const SurveyColumn *cells, bool has_iterations)
{
    return heading_has(span_of(column->heading), "samples user system sys") ||
           (has_iterations && heading_has_only(span_of(column->heading), "total")) ||
           (cells->values == 1 && cells->numbers > 1);
}

/* With no unit, `Time` may say when, and `Mean` does not say of what. */
static bool is_vague(const Column *column, const SurveyColumn *cells)
{
    return !column->unit && cells->times == 0 &&
           heading_has_only(span_of(column->heading), "time median " HEADINGS_OF_MEANS);
}

size_t default_column(const GArray *columns, const Survey *survey)
{
    g_autofree Merit *merits = g_new(Merit, columns->len);
    bool has_result = false;
    bool has_iterations = false;
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = &g_array_index(columns, Column, i);
        merits[i] = merit_of(column, &survey->columns[column->cell]);
        has_iterations |= heading_has_only(span_of(column->heading), "iterations iters");
        has_result |= merits[i] == MERIT_RESULT || merits[i] == MERIT_PERCENTILE;
    }
    size_t best = 0;
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = &g_array_index(columns, Column, i);
        if (has_result && merits[i] < MERIT_RESULT &&
            serves_result(column, &survey->columns[column->cell], has_iterations))
            merits[i] = MERIT_COUNT;
        /* `total` beside `mean` is of the same thing. */
        if (has_result && !has_iterations && merits[i] == MERIT_AMOUNT &&
            heading_has_only(span_of(column->heading), "total sum"))
            merits[i] = MERIT_TOTAL_TIME;
        best = merits[i] < merits[best] ? i : best;
    }
    const Column *chosen = &g_array_index(columns, Column, best);
    for (guint i = 0; i < columns->len && is_vague(chosen, &survey->columns[chosen->cell]); i++) {
        if (merits[i] == MERIT_COUNT &&
            heading_has_only(span_of(g_array_index(columns, Column, i).heading), "count"))
            return i;
    }
    return best;
}
