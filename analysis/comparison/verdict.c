#include "analysis/comparison/verdict.h"

#include "analysis/comparison/changes.h"

static bool rows_rule_out_change(const Comparison *comparison)
{
    const Profile *after = comparison->after;
    const double threshold = comparison->threshold;
    if (comparison->tests->unsettled.function != NO_SYMBOL ||
        (!isnan(comparison->total.low) && !change_is_within(comparison->total, threshold)))
        return false;
    const size_t count = profile_has_rows(after) ? after->symbols->count : after->tree->count;
    for (size_t i = 0; i < count; i++) {
        const Change change = comparison->tests->rows[i];
        const double weight = fmax(change.before * baseline_scale(comparison), change.after);
        const bool can_matter =
            !isnan(change.cost) && weight > 0 && !(profile_share(after, weight) < threshold / 2);
        if (can_matter && !change_is_within(change, threshold))
            return false;
    }
    return true;
}

static bool stacks_rule_out_change(const Comparison *comparison)
{
    const double threshold = comparison->threshold;
    /* A share has no interval of its own, and moves only where a part was selected. */
    if (comparison->normalized ? fabs(comparison->total.percent) >= threshold
                               : !change_is_within(comparison->total, threshold))
        return false;
    FunctionWeight *const *weights = comparison->tests->weights;
    for (SymbolId id = 0; id < comparison->after->symbols->count; id++) {
        const double before = weights[BEFORE][id].total * baseline_scale(comparison);
        const double after = weights[AFTER][id].total;
        /* One that a side lacks was inlined there, or it would be a cause. */
        if (before == 0 || after == 0 ||
            profile_share(comparison->after, fmax(before, after)) < threshold / 2 ||
            !kind_is_function(profile_symbol(comparison->after, id)->kind))
            continue;
        if (!change_is_within(comparison_of_function(comparison, id, RANK_BY_TOTAL), threshold))
            return false;
    }
    return true;
}

/* Eight threads on two cores each run a quarter of the time, and wait for a CPU in the rest. The
 * program's own total has then shrunk and the run is as long as ever. So both have to move. */
static double cost_of_total(const Comparison *comparison)
{
    const Change own = comparison->own_total;
    const double both =
        copysign(fmin(fabs(own.percent), fabs(comparison->total.percent)), own.percent);
    return own.stands_out && own.percent * comparison->total.percent > 0 &&
                   fabs(both) >= comparison->threshold
               ? both
               : 0;
}

/* That of the largest cause that matters, or 0. Rows with no total do not make up for one another,
 * so there any that grew decides. */
static double cost_of_causes(const Comparison *comparison)
{
    const double total = comparison->total.percent;
    const bool has_total = !isnan(total);
    double found = 0;
    for (guint i = 0; i < comparison->causes->len && (found == 0 || (found < 0 && !has_total));
         i++) {
        const double cost = g_array_index(comparison->causes, Cause, i).change.cost;
        /* A total that rose has not shrunk, whatever part of it did. */
        const bool contradicts_total = cost < 0 && total > 0 && !comparison->normalized;
        found = fabs(cost) >= comparison->threshold && !contradicts_total ? cost : found;
    }
    return comparison->lacks_reference ? 0 : found;
}

void decide_verdict(Comparison *comparison)
{
    double cost =
        comparison->run_length.stands_out ? comparison->run_length.cost : cost_of_total(comparison);
    cost = cost != 0 ? cost : cost_of_causes(comparison);
    if (cost != 0) {
        comparison->verdict = cost > 0 ? VERDICT_GREW : VERDICT_SHRANK;
        return;
    }
    const bool is_ruled_out = !comparison->lacks_reference &&
                              (comparison->tests->rows ? rows_rule_out_change(comparison)
                                                       : stacks_rule_out_change(comparison));
    comparison->verdict = is_ruled_out ? VERDICT_SAME : VERDICT_UNCLEAR;
}
