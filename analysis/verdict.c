/* From the total and the causes of a comparison to its verdict. */
#include "analysis/judgement.h"

#include <math.h>

static bool is_within(Change change, double threshold)
{
    return change.low > -threshold && change.high < threshold;
}

static bool rules_out_change(const Comparison *comparison, double threshold)
{
    const bool has_rows = profile_has_rows(comparison->after);
    /* A share has no interval of its own, and moves only where a part was selected. */
    if (!has_rows && (comparison->normalized ? fabs(comparison->total.percent) >= threshold
                                             : !is_within(comparison->total, threshold)))
        return false;
    if (has_rows && !isnan(comparison->total.low) && !is_within(comparison->total, threshold))
        return false;
    g_autofree FunctionWeight *before = functions_by_symbol(comparison->before);
    g_autofree FunctionWeight *after = functions_by_symbol(comparison->after);
    for (SymbolId id = 0; id < comparison->after->symbols->count; id++) {
        const double weight = fmax(before[id].total * baseline_scale(comparison), after[id].total);
        if (weight == 0 || profile_share(comparison->after, weight) < threshold / 2 ||
            !kind_is_function(profile_symbol(comparison->after, id)->kind))
            continue;
        const Change change = comparison_of_function(comparison, id, RANK_BY_TOTAL);
        const bool is_moved =
            !has_rows && (change.before == 0 || change.after == 0); /* or it would be a cause */
        if (!is_moved && !is_within(change, threshold))
            return false;
    }
    return true;
}

void comparison_judge(Comparison *comparison, double threshold)
{
    const Change *total = &comparison->total;
    double largest = total->stands_out && fabs(total->percent) >= threshold ? total->percent : 0;
    /* Rows with no total do not make up for one another, so any that grew decides. */
    for (guint i = 0; i < comparison->causes->len && !comparison->lacks_reference &&
                      (largest == 0 || (largest < 0 && isnan(total->percent)));
         i++) {
        const double change = g_array_index(comparison->causes, Cause, i).change.adjusted;
        largest = fabs(change) >= threshold ? change : largest;
    }
    comparison->threshold = threshold;
    if (largest != 0)
        comparison->verdict = largest > 0 ? VERDICT_GREW : VERDICT_SHRANK;
    else
        comparison->verdict =
            !comparison->lacks_reference && rules_out_change(comparison, threshold)
                ? VERDICT_SAME
                : VERDICT_UNCLEAR;
}
