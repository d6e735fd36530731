#include "analysis/comparison/causes.h"

#include "analysis/comparison/cause_search.h"
#include "analysis/names/libraries.h"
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
            !kind_is_function(joint->symbols->items[id].kind) ||
            symbol_is_preemption(&joint->symbols->items[id]))
            continue;
        const Evidence evidence = test_change(search, part);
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
static void test_again(const Search *search, GArray *causes)
{
    g_autofree double *unchanged = joint_node_totals(search->joint, search->self);
    for (guint i = 0; i + 1 < causes->len; i++) {
        FoundCause *cause = &g_array_index(causes, FoundCause, i);
        const Evidence evidence = test_part(search->model, search->joint, cause->runs, unchanged);
        if (evidence.is_real)
            cause->evidence = evidence;
    }
}

static void clear_cause(gpointer cause)
{
    g_free(((FoundCause *)cause)->runs);
}

void found_causes_clear(FoundCauses *found)
{
    g_array_unref(found->causes);
    g_free(found->unchanged);
    g_free(found->is_only_moved);
}

/* A caller that lost much of its work to another has a weight in the rewritten baseline that it
 * never had, so it is not named; the callees that it kept can be. */
static bool *find_emptied(const JointRuns *joint, const double *totals, const GArray *moves)
{
    bool *is_emptied = g_new0(bool, joint->symbols->count + 1);
    for (guint i = 0; i < moves->len; i++) {
        const Move move = g_array_index(moves, Move, i);
        if (move.old_caller == NO_SYMBOL)
            continue;
        const double *runs = totals + move.old_caller * joint->run_count;
        is_emptied[move.old_caller] =
            joint_mean(joint, runs, AFTER) <= (1 - MIN_CARRIED) * joint_mean(joint, runs, BEFORE);
    }
    return is_emptied;
}

/* `is_doubtful` is by symbol: the functions that are not to be tried. */
static FoundCauses search_once(const JointRuns *joint, const NoiseModel *model, const GArray *moves,
                               bool has_callers, const bool *is_doubtful)
{
    double *rest = joint_without_waits_for_cpu(joint);
    GArray *causes = g_array_new(false, false, sizeof(FoundCause));
    g_array_set_clear_func(causes, clear_cause);
    g_autofree double *scratch = g_new(double, joint->run_count);

    g_autofree double *whole_by_symbol =
        joint_function_weights(joint, joint->totals, RANK_BY_TOTAL);
    g_autofree bool *is_emptied = find_emptied(joint, whole_by_symbol, moves);
    g_autofree bool *is_dismissed = g_memdup2(is_emptied, joint->symbols->count + 1);
    for (SymbolId id = 0; id < joint->symbols->count; id++)
        is_dismissed[id] |= is_doubtful[id];
    Search search = {joint,
                     model,
                     rest,
                     .whole_by_symbol = whole_by_symbol,
                     .scratch = scratch,
                     .min_change = MIN_CHANGE * joint_mean(joint, joint->totals, BEFORE),
                     .is_dismissed = is_dismissed,
                     .is_emptied = is_emptied,
                     .is_only_moved = g_new0(bool, joint->symbols->count + 1)};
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
    test_again(&search, causes);
    return (FoundCauses){causes, rest, search.is_only_moved};
}

/* When much else has grown, a function may stand out by its share while its weight is as it was.
 * It will not be listed, but its stacks were taken from the causes after it: one that went from 109
 * to 183 MiB would be stated as 47 to 148. So the search is done again without it. */
FoundCauses find_causes(const JointRuns *joint, const NoiseModel *model, const GArray *moves,
                        bool has_callers)
{
    g_autofree bool *is_doubtful = g_new0(bool, joint->symbols->count + 1);
    FoundCauses found = search_once(joint, model, moves, has_callers, is_doubtful);
    bool has_doubtful = false;
    for (guint i = 1; i + 1 < found.causes->len; i++) {
        const FoundCause *cause = &g_array_index(found.causes, FoundCause, i);
        is_doubtful[cause->function] = cause->evidence.low < 0 && cause->evidence.high > 0;
        has_doubtful |= is_doubtful[cause->function];
    }
    if (!has_doubtful)
        return found;
    found_causes_clear(&found);
    return search_once(joint, model, moves, has_callers, is_doubtful);
}
