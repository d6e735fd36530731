#include "analysis/causes.h"

#include "analysis/cause_search.h"
#include "model/compare.h"

#include <math.h>

enum { MAX_CAUSES = 8, MAX_ROUNDS = 16 };

#define MIN_CHANGE 0.01 /* of the baseline's total */

/* How much slower the machine seems, as a logarithm: the median ratio of the large functions. One
 * ratio of 1 is thrown in, so that of two functions the one that moved is blamed. */
static double machine_shift(const Search *search)
{
    enum { MIN_SAMPLES = 10 };
    const JointRuns *joint = search->joint;
    g_autofree double *self = joint_function_weights(joint, search->self, RANK_BY_SELF);
    g_autoptr(GArray) shifts = g_array_set_size(g_array_new(false, true, sizeof(double)), 1);
    for (SymbolId id = 0; id < joint->symbols->count; id++) {
        const double before = joint_mean(joint, runs_at(search, self, id), BEFORE);
        const double after = joint_mean(joint, runs_at(search, self, id), AFTER);
        const double min_weight =
            fmax(search->min_change, MIN_SAMPLES * search->model->sample_weight[BEFORE] /
                                         (double)joint_run_count(joint, BEFORE));
        const double shift = log(after / before);
        if (fmax(before, after) >= min_weight && isfinite(shift))
            g_array_append_val(shifts, shift);
    }
    g_array_sort(shifts, compare_doubles);
    const double low = g_array_index(shifts, double, (shifts->len - 1) / 2);
    const double high = g_array_index(shifts, double, shifts->len / 2);
    return fabs(low) < fabs(high) ? low : high;
}

static double entropy_term(double observed, double expected)
{
    return observed > 0 ? observed * log(observed / expected) : 0;
}

/* The G statistic of the two-by-two table: through the function or not, before or after. It is
 * largest for the function that best parts what changed from what did not. */
static double separation(const Search *search, const Evidence *evidence)
{
    const double parts[SIDE_COUNT] = {evidence->before, evidence->after};
    const double wholes[SIDE_COUNT] = {joint_mean(search->joint, search->by_node, BEFORE),
                                       joint_mean(search->joint, search->by_node, AFTER)};
    if (search->model->is_exact)
        return pow(parts[AFTER] - parts[BEFORE], 2) / (parts[AFTER] + parts[BEFORE]);
    const double share = (parts[BEFORE] + parts[AFTER]) / (wholes[BEFORE] + wholes[AFTER]);
    double score = 0;
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        score += entropy_term(parts[side], share * wholes[side]) +
                 entropy_term(wholes[side] - parts[side], (1 - share) * wholes[side]);
    return score;
}

/* A share moves as much when all else changes, so the part must be further than the rest from
 * `anchor`, the shift that is taken for no change. */
static SymbolId best_function(const Search *search, double anchor)
{
    const JointRuns *joint = search->joint;
    SymbolId best = NO_SYMBOL;
    double best_score = 0;
    for (SymbolId id = 0; id < joint->symbols->count; id++) {
        const double *part = runs_at(search, search->by_symbol, id);
        const double weight = fmax(joint_mean(joint, part, BEFORE), joint_mean(joint, part, AFTER));
        if (weight < search->min_change || search->is_dismissed[id] ||
            !kind_is_function(joint->symbols->items[id].kind))
            continue;
        const Evidence evidence = judge(search, part);
        if (!evidence.is_real || fabs(evidence.adjusted) < search->min_change ||
            fabs(evidence.own_shift - anchor) < fabs(evidence.rest_shift - anchor))
            continue;
        const double score = separation(search, &evidence);
        if (score > best_score) {
            best = id;
            best_score = score;
        }
    }
    return best;
}

/* The first causes were held against a rest that still had the later ones in it. */
static void judge_again(const Search *search, GArray *causes)
{
    g_autofree double *unchanged = joint_node_totals(search->joint, search->self);
    for (guint i = 0; i + 1 < causes->len; i++) {
        FoundCause *cause = &g_array_index(causes, FoundCause, i);
        const Evidence evidence =
            noise_judge_part(search->model, search->joint, cause->runs, unchanged);
        if (evidence.is_real)
            cause->evidence = evidence;
    }
}

static void clear_cause(gpointer cause)
{
    g_free(((FoundCause *)cause)->runs);
}

GArray *causes_find(const JointRuns *joint, const NoiseModel *model, double *rest, bool has_callers)
{
    GArray *causes = g_array_new(false, false, sizeof(FoundCause));
    g_array_set_clear_func(causes, clear_cause);
    g_autofree double *scratch = g_new(double, joint->run_count);
    g_autofree bool *is_dismissed = g_new0(bool, joint->symbols->count + 1);
    g_autofree double *whole = joint_node_totals(joint, joint->self);
    g_autofree double *whole_by_symbol = joint_function_weights(joint, whole, RANK_BY_TOTAL);
    Search search = {joint,
                     model,
                     rest,
                     .whole_by_symbol = whole_by_symbol,
                     .scratch = scratch,
                     .min_change = MIN_CHANGE * joint_mean(joint, whole, BEFORE),
                     .is_dismissed = is_dismissed};
    for (int round = 0; round < MAX_ROUNDS && causes->len < MAX_CAUSES; round++) {
        g_autofree double *by_node = search.by_node = joint_node_totals(joint, rest);
        g_autofree double *by_symbol = joint_function_weights(joint, by_node, RANK_BY_TOTAL);
        search.by_symbol = by_symbol;
        search.machine_shift = model->is_exact ? 0 : machine_shift(&search);
        SymbolId function = best_function(&search, search.machine_shift);
        function = function != NO_SYMBOL ? function : best_function(&search, 0);
        if (function == NO_SYMBOL)
            break;
        name_cause(&search, function, has_callers, rest, causes);
    }
    judge_again(&search, causes);
    return causes;
}
