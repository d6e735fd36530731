#include "analysis/comparison/changes.h"

/* A part that has at least this much of its change from causes is coloured with them. */
#define MIN_PART_OF_CAUSES 0.5

/* By how much a callee of a cause must have moved against the rest to be coloured with it. */
#define MIN_RATIO_WITHIN_CAUSE 1.5

void change_tests_free(ChangeTests *tests)
{
    const RunSplit splits[] = {tests->nodes, tests->functions[0], tests->functions[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(splits); i++) {
        g_free(splits[i].all);
        g_free(splits[i].unchanged);
    }
    joint_runs_clear(&tests->joint);
    g_free(tests->weights[BEFORE]);
    g_free(tests->weights[AFTER]);
    g_free(tests->is_only_moved);
    g_free(tests->rows);
    g_free(tests);
}

double comparison_difference(const Comparison *comparison, double before, double after)
{
    if (comparison->normalized)
        before = before * comparison->after->total / comparison->before->total;
    /* Sums of fractions, and equal shares of different totals, differ in their last bits. */
    return fabs(after - before) <= 1e-14 * fabs(after) ? 0 : after - before;
}

double comparison_change(const Comparison *comparison, double before, double after)
{
    const Profile *whole = comparison->normalized ? comparison->after : comparison->before;
    return profile_share(whole, comparison_difference(comparison, before, after));
}

NumberText comparison_change_text(const Comparison *comparison, Change change)
{
    if (isnan(change.percent))
        return change.before == 0 && change.after > 0 ? (NumberText){"from 0"} : (NumberText){""};
    return comparison->normalized ? number_change(change.percent)
                                  : number_growth(change.percent, change.before, change.after);
}

NumberText comparison_interval_text(const Comparison *comparison, Change change)
{
    if (!(change.low < change.high))
        return (NumberText){""};
    return comparison->normalized ? number_interval(change.low, change.high)
                                  : number_growth_interval(change.percent, change.before,
                                                           change.after, change.low, change.high);
}

double comparison_total_before(const Comparison *comparison, NodeId node)
{
    const NodeId match = comparison->node_before[node];
    return match == NO_NODE ? 0 : profile_node(comparison->before, match)->total;
}

Change change_of_evidence(const Comparison *comparison, Evidence evidence)
{
    const double scale = baseline_scale(comparison);
    const double total = comparison->before->total * scale;
    const double whole = (total > 0 ? total : evidence.before) / 100;
    const double difference =
        comparison_difference(comparison, evidence.before / scale, evidence.after);
    Change change = {evidence.before / scale, evidence.after,
                     .stands_out = evidence.is_real && difference != 0};
    if (whole != 0) {
        change.percent = difference == 0 ? 0 : difference / whole;
        change.low = evidence.low / whole;
        change.high = evidence.high / whole;
        change.cost = evidence.adjusted / whole;
    } else if (difference != 0) {
        change.percent = change.low = change.high = NAN;
        change.cost = 100;
    }
    return change;
}

static double mean_change(const JointRuns *joint, const double *runs)
{
    return joint_mean(joint, runs, AFTER) - joint_mean(joint, runs, BEFORE);
}

/* Whether most of the total's change lies outside the causes. */
static bool is_mostly_even(const ChangeTests *tests)
{
    return mean_change(&tests->joint, tests->nodes.unchanged) /
               mean_change(&tests->joint, tests->nodes.all) >
           0.5;
}

/* A part stands out by its own test, and in two more cases.
 *
 * main may grow by 3% within its noise, while it holds a cause that tripled from 1.5% to 4.5%. It
 * is coloured, so that the eye is led there. So is a callee of that cause that went from 4 samples
 * to 12, but not one that went from 4 to 5.
 *
 * And where everything takes 30% longer no share moves, so parts are tested by their weights. */
static Change change_of_part(const Comparison *comparison, RunSplit split, size_t index,
                             SymbolId symbol)
{
    const ChangeTests *tests = comparison->tests;
    const JointRuns *joint = &tests->joint;
    const double *all = split.all + index * joint->run_count;
    const double *unchanged = split.unchanged + index * joint->run_count;
    g_autofree double *rest = g_new(double, joint->run_count);
    for (size_t run = 0; run < joint->run_count; run++)
        rest[run] = fmax(tests->nodes.unchanged[run] - unchanged[run], 0);
    Evidence evidence = test_part(&tests->model, joint, all, rest);
    const double measured = evidence.after - evidence.before;
    const bool is_within_cause =
        joint_mean(joint, unchanged, BEFORE) + joint_mean(joint, unchanged, AFTER) == 0;
    evidence.is_real |=
        (measured - mean_change(joint, unchanged)) / measured >= MIN_PART_OF_CAUSES &&
        (!is_within_cause ||
         fabs(evidence.own_shift - evidence.rest_shift) >= log(MIN_RATIO_WITHIN_CAUSE));
    evidence.is_real |= comparison->own_total.stands_out && is_mostly_even(tests) &&
                        test_weight(&tests->model, joint, all, 2 * NOISE_LEVEL).is_real;
    evidence.is_real &=
        !tests->is_only_moved[symbol] && joint->symbols->items[symbol].kind != KIND_RUNNABLE;
    return change_of_evidence(comparison, evidence);
}

Change comparison_of_node(const Comparison *comparison, NodeId node)
{
    const ChangeTests *tests = comparison->tests;
    if (node == ROOT)
        return comparison->total;
    const SymbolId symbol = profile_node(comparison->after, node)->symbol;
    if (tests->rows)
        return tests->rows[profile_has_rows(comparison->after) ? symbol : node];
    return change_of_part(comparison, tests->nodes, node, symbol);
}

Change comparison_of_gone(const Comparison *comparison, NodeId node)
{
    const ChangeTests *tests = comparison->tests;
    const Node *gone = profile_node(comparison->before, node);
    if (tests->rows)
        return profile_has_rows(comparison->after) ? tests->rows[gone->symbol]
                                                   : change_unknown(gone->self, NAN);
    return change_of_part(comparison, tests->nodes, tests->joint.of_before[node], gone->symbol);
}

Change change_as_stated(const Comparison *comparison, Change change, SymbolId symbol, RankBy by)
{
    /* `weights` count a wait for a CPU for its callers, and so would put it back. A recording with
     * such waits states no figures of its own. */
    if (comparison->tests->joint.has_waits_for_cpu)
        return change;
    const FunctionWeight before = comparison->tests->weights[BEFORE][symbol];
    const FunctionWeight after = comparison->tests->weights[AFTER][symbol];
    const double summed = change.percent;
    change.before = by == RANK_BY_SELF ? before.self : before.total;
    change.after = by == RANK_BY_SELF ? after.self : after.total;
    change.percent = comparison_change(comparison, change.before, change.after);
    change.low += change.percent - summed;
    change.high += change.percent - summed;
    change.cost += change.percent - summed;
    change.stands_out &= change.percent * summed > 0;
    return change;
}

Change comparison_of_function(const Comparison *comparison, SymbolId symbol, RankBy by)
{
    const ChangeTests *tests = comparison->tests;
    if (tests->rows)
        return profile_has_rows(comparison->after) ? tests->rows[symbol] : change_unknown(NAN, NAN);
    return change_as_stated(
        comparison, change_of_part(comparison, tests->functions[by], symbol, symbol), symbol, by);
}

/* An input may list only the top of its total, and that cut is no change. What the user selected,
 * though, is all that is compared. */
static Change change_of_total(const Comparison *comparison, const double *by_run)
{
    const ChangeTests *tests = comparison->tests;
    const JointRuns *joint = &tests->joint;
    const Profile *const sides[SIDE_COUNT] = {comparison->before, comparison->after};
    const bool is_whole = !sides[BEFORE]->is_filtered && !sides[AFTER]->is_filtered;
    g_autofree double *totals = g_memdup2(by_run, joint->run_count * sizeof *totals);
    for (Side side = BEFORE; is_whole && side < SIDE_COUNT; side++) {
        const double unlisted = fmax(sides[side]->total - tree_total(sides[side]->tree), 0);
        for (size_t run = joint->first_run[side]; run < joint->first_run[side + 1]; run++)
            totals[run] += unlisted * (side == BEFORE ? baseline_scale(comparison) : 1);
    }
    Change change = change_of_evidence(
        comparison, test_weight(&tests->model, joint, totals, tests->model.total_level));
    /* One run a side cannot tell a slower program from a slower machine. */
    if (joint->run_count == SIDE_COUNT && !tests->model.is_exact)
        change.low = change.high = NAN;
    return change;
}

/* A wait for a CPU is the machine's doing. It keeps its own change, but counts for no caller, or a
 * busier machine would paint red whichever function was most often interrupted. */
static double *totals_of_own_work(const JointRuns *joint)
{
    const size_t runs = joint->run_count;
    if (!joint->has_waits_for_cpu)
        return g_memdup2(joint->totals, joint->tree->count * runs * sizeof(double));
    g_autofree double *self = joint_without_waits_for_cpu(joint);
    double *totals = joint_node_totals(joint, self);
    for (NodeId id = 1; id < joint->tree->count; id++) {
        if (joint->symbols->items[joint->tree->nodes[id].symbol].kind == KIND_RUNNABLE)
            memcpy(totals + id * runs, joint->totals + id * runs, runs * sizeof *totals);
    }
    return totals;
}

void changes_prepare(Comparison *comparison, const double *unchanged, const bool *is_only_moved)
{
    ChangeTests *tests = comparison->tests;
    const JointRuns *joint = &tests->joint;
    tests->weights[BEFORE] = functions_by_symbol(comparison->before);
    tests->weights[AFTER] = functions_by_symbol(comparison->after);
    tests->is_only_moved = g_memdup2(is_only_moved, joint->symbols->count + 1);
    tests->nodes = (RunSplit){totals_of_own_work(joint), joint_node_totals(joint, unchanged)};
    tests->functions[RANK_BY_SELF] =
        (RunSplit){joint_function_weights(joint, joint->self, RANK_BY_SELF),
                   joint_function_weights(joint, unchanged, RANK_BY_SELF)};
    tests->functions[RANK_BY_TOTAL] =
        (RunSplit){joint_function_weights(joint, tests->nodes.all, RANK_BY_TOTAL),
                   joint_function_weights(joint, tests->nodes.unchanged, RANK_BY_TOTAL)};
    comparison->total = change_of_total(comparison, joint->totals);
    comparison->own_total = change_of_total(comparison, tests->nodes.all);
}
