#include "analysis/judgement.h"

#include "analysis/causes.h"
#include "analysis/libraries.h"
#include "analysis/pairing.h"
#include "analysis/projection.h"
#include "model/compare.h"

#include <math.h>

/* A weight in every run: all of it, and the part of it that no cause has. */
typedef struct {
    double *all;
    double *unchanged;
} Split;

struct Judgement {
    FunctionWeight *weights[SIDE_COUNT];
    /* The rest is for stacks. */
    JointRuns joint;
    NoiseModel model;
    Split nodes;
    Split functions[2]; /* by Ranking */
};

void judgement_free(Judgement *judgement)
{
    Split *const splits[] = {&judgement->nodes, &judgement->functions[0], &judgement->functions[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(splits); i++) {
        g_free(splits[i]->all);
        g_free(splits[i]->unchanged);
    }
    joint_runs_clear(&judgement->joint);
    g_free(judgement->weights[BEFORE]);
    g_free(judgement->weights[AFTER]);
    g_free(judgement);
}

Change change_of_evidence(const Comparison *comparison, Evidence evidence)
{
    const double scale = baseline_scale(comparison);
    const double total = comparison->before->total * scale;
    const double whole = (total > 0 ? total : evidence.before) / 100;
    const double difference =
        comparison_difference(comparison, evidence.before / scale, evidence.after);
    return (Change){
        .before = evidence.before / scale,
        .after = evidence.after,
        .percent = difference == 0 ? 0 : difference / whole,
        .low = evidence.low / whole,
        .high = evidence.high / whole,
        .adjusted = evidence.adjusted / whole,
        .stands_out = evidence.is_real && difference != 0,
    };
}

/* Whether most of the total's change lies outside the causes. */
static bool is_mostly_even(const Judgement *judgement)
{
    const JointRuns *joint = &judgement->joint;
    const Split root = judgement->nodes;
    return (joint_mean(joint, root.unchanged, AFTER) - joint_mean(joint, root.unchanged, BEFORE)) /
               (joint_mean(joint, root.all, AFTER) - joint_mean(joint, root.all, BEFORE)) >
           0.5;
}

static Change judge_part(const Comparison *comparison, Split split, size_t index)
{
    const Judgement *judgement = comparison->judgement;
    const JointRuns *joint = &judgement->joint;
    const double *all = split.all + index * joint->run_count;
    const double *unchanged = split.unchanged + index * joint->run_count;
    g_autofree double *rest = g_new(double, joint->run_count);
    for (size_t run = 0; run < joint->run_count; run++)
        rest[run] = fmax(judgement->nodes.unchanged[run] - unchanged[run], 0);
    Evidence evidence = noise_judge_part(&judgement->model, joint, all, rest);
    const double measured = evidence.after - evidence.before;
    const double of_causes =
        measured - (joint_mean(joint, unchanged, AFTER) - joint_mean(joint, unchanged, BEFORE));
    /* A wide caller's own noise may hide a cause that it contains. Within a cause, few samples do
     * for a part that moved by half. And where all has changed alike, so has each part. */
    const bool is_within_cause =
        joint_mean(joint, unchanged, BEFORE) + joint_mean(joint, unchanged, AFTER) == 0;
    const bool has_cause =
        of_causes / measured >= 0.5 &&
        (!is_within_cause || fabs(evidence.own_shift - evidence.rest_shift) >= log(1.5));
    evidence.is_real |=
        has_cause || (comparison->total.stands_out && is_mostly_even(judgement) &&
                      noise_judge_weight(&judgement->model, joint, all, 2 * NOISE_LEVEL).is_real);
    return change_of_evidence(comparison, evidence);
}

Change comparison_of_node(const Comparison *comparison, NodeId node)
{
    if (node == ROOT)
        return comparison->total;
    if (profile_has_rows(comparison->after))
        return judge_row(comparison, profile_node(comparison->after, node)->symbol);
    return judge_part(comparison, comparison->judgement->nodes, node);
}

Change comparison_of_gone(const Comparison *comparison, NodeId node)
{
    if (profile_has_rows(comparison->after))
        return judge_row(comparison, profile_node(comparison->before, node)->symbol);
    return judge_part(comparison, comparison->judgement->nodes,
                      comparison->judgement->joint.of_before[node]);
}

/* The figures that an input states take the place of sums over its tree. */
static Change with_stated_figures(const Comparison *comparison, Change change, SymbolId symbol,
                                  Ranking ranking)
{
    const FunctionWeight before = comparison->judgement->weights[BEFORE][symbol];
    const FunctionWeight after = comparison->judgement->weights[AFTER][symbol];
    const double summed = change.percent;
    change.before = ranking == RANK_BY_SELF ? before.self : before.total;
    change.after = ranking == RANK_BY_SELF ? after.self : after.total;
    change.percent = comparison_change(comparison, change.before, change.after);
    change.low += change.percent - summed;
    change.high += change.percent - summed;
    change.adjusted += change.percent - summed;
    change.stands_out &= change.percent * summed > 0;
    return change;
}

Change comparison_of_function(const Comparison *comparison, SymbolId symbol, Ranking ranking)
{
    if (profile_has_rows(comparison->after))
        return judge_row(comparison, symbol);
    return with_stated_figures(
        comparison, judge_part(comparison, comparison->judgement->functions[ranking], symbol),
        symbol, ranking);
}

/* Lines move between builds, so only the later one's are looked at: the function's heaviest, or for
 * a new call or a library's function the caller's line that has just that weight. */
static void find_line(const Profile *after, Cause *cause)
{
    const bool is_call =
        cause->caller != NO_SYMBOL &&
        (cause->is_new || !symbol_is_own_code(profile_symbol(after, cause->function)));
    const SymbolId function = is_call || cause->is_gone ? cause->caller : cause->function;
    if (function == NO_SYMBOL)
        return;
    const Symbol *symbol = profile_symbol(after, function);
    g_autoptr(GArray) lines = function_lines(after, function);
    for (guint i = 0; i < lines->len && symbol->line == 0 && !cause->is_gone; i++) {
        const FunctionWeight line = g_array_index(lines, FunctionWeight, i);
        if (!is_call || fabs(line.total - cause->change.after) <= 0.1 * cause->change.after)
            symbol = profile_symbol(after, line.symbol);
    }
    cause->file = symbol_source(symbol);
    cause->line = symbol->line;
}

static NodeId heaviest_node_of(const Profile *profile, SymbolId function)
{
    NodeId best = NO_NODE;
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        if (node->symbol == function &&
            (best == NO_NODE || node->total > profile_node(profile, best)->total))
            best = id;
    }
    return best;
}

static NodeId node_of_before(const Comparison *comparison, const JointRuns *joint, NodeId node)
{
    NodeId id = 1;
    while (id < comparison->before->tree->count && joint->of_before[id] != node)
        id++;
    return id < comparison->before->tree->count ? id : NO_NODE;
}

static Cause cause_of(const Comparison *comparison, const JointRuns *joint, const FoundCause *found)
{
    Cause cause = {found->function, found->caller, change_of_evidence(comparison, found->evidence),
                   .node = found->node};
    cause.is_new = found->is_new && found->evidence.adjusted > 0;
    cause.is_gone = found->is_new && !cause.is_new;
    const Profile *side = cause.is_gone ? comparison->before : comparison->after;
    if (cause.is_gone)
        cause.node = node_of_before(comparison, joint, found->node);
    if (side->is_reversed || cause.node >= side->tree->count)
        cause.node = heaviest_node_of(side, cause.function);
    if (cause.node == NO_NODE) {
        cause.is_gone = true;
        cause.node = heaviest_node_of(comparison->before, cause.function);
    }
    const double *whole =
        comparison->judgement->functions[RANK_BY_TOTAL].all + cause.function * joint->run_count;
    if (fabs(joint_mean(joint, whole, AFTER) - found->evidence.after) <=
            1e-9 * found->evidence.after &&
        fabs(joint_mean(joint, whole, BEFORE) - found->evidence.before) <=
            1e-9 * found->evidence.before)
        cause.change = with_stated_figures(comparison, cause.change, cause.function, RANK_BY_TOTAL);
    find_line(comparison->after, &cause);
    return cause;
}

static void weigh_splits(Judgement *judgement, const double *unchanged)
{
    const JointRuns *joint = &judgement->joint;
    judgement->nodes =
        (Split){joint_node_totals(joint, joint->self), joint_node_totals(joint, unchanged)};
    judgement->functions[RANK_BY_SELF] =
        (Split){joint_function_weights(joint, joint->self, RANK_BY_SELF),
                joint_function_weights(joint, unchanged, RANK_BY_SELF)};
    judgement->functions[RANK_BY_TOTAL] =
        (Split){joint_function_weights(joint, judgement->nodes.all, RANK_BY_TOTAL),
                joint_function_weights(joint, judgement->nodes.unchanged, RANK_BY_TOTAL)};
}

typedef enum { STACK_RUNTIME, STACK_START_UP, STACK_OWN } StackKind;

/* By node: which comes first on its stack, the program's own code or the runtime's start. */
static StackKind *kinds_of_stacks(const Profile *profile)
{
    StackKind *kinds = g_new0(StackKind, profile->tree->count);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Symbol *frame = profile_frame(profile, id);
        kinds[id] = kinds[profile_node(profile, id)->parent];
        if (kinds[id] == STACK_RUNTIME && symbol_is_module_loader(frame))
            kinds[id] = STACK_START_UP;
        else if (kinds[id] == STACK_RUNTIME && symbol_is_own_code(frame))
            kinds[id] = STACK_OWN;
    }
    return kinds;
}

/* A runtime starts up and collects garbage in bursts, which any wait for the disk or for a core
 * stretches. Where the program's own stacks are most of the rest, it takes repeated runs to blame
 * those. */
static bool may_be_stalled_runtime(const Comparison *comparison, const Cause *cause)
{
    const Profile *before = comparison->before;
    if (comparison->judgement->joint.run_count > SIDE_COUNT || !noise_counts_stalls(before))
        return false;
    const Profile *side = cause->is_gone ? before : comparison->after;
    g_autofree StackKind *kinds = kinds_of_stacks(side);
    if (cause->node == NO_NODE || kinds[cause->node] == STACK_OWN)
        return false;
    g_autofree StackKind *old_kinds = kinds_of_stacks(before);
    double own = 0;
    for (NodeId id = 1; id < before->tree->count; id++)
        own += old_kinds[id] == STACK_OWN ? profile_node(before, id)->self : 0;
    return profile_has_calls(before) && own > (tree_total(before->tree) - cause->change.before) / 2;
}

static void add_causes(Comparison *comparison, const JointRuns *joint, const GArray *found)
{
    for (guint i = 0; i < found->len; i++) {
        const Cause cause = cause_of(comparison, joint, &g_array_index(found, FoundCause, i));
        /* Beside a large change the machine's speed is not known, so a share alone is too little.
         */
        const bool may_be_unchanged =
            cause.change.low < 0 && cause.change.high > 0 &&
            (i > 0 || cause.change.percent * comparison->total.percent < 0);
        if (cause.change.stands_out && !may_be_unchanged &&
            !may_be_stalled_runtime(comparison, &cause))
            g_array_append_val(comparison->causes, cause);
    }
}

static Profile *turned_back(const Profile *profile)
{
    Profile *copy = profile_copy(profile);
    profile_adopt(copy, transform_reverse(copy->tree, 0));
    return copy;
}

/* A reversed figure names the same causes as the others. */
static void add_causes_of_reversed(Comparison *comparison)
{
    const Judgement *judgement = comparison->judgement;
    g_autoptr(Profile) before = turned_back(comparison->before);
    g_autoptr(Profile) after = turned_back(comparison->after);
    g_autofree NodeId *pairs = pair_paths(before, after);
    JointRuns joint = joint_runs(before, after, pairs, baseline_scale(comparison));
    g_autoptr(GArray) found = causes_find(&joint, &judgement->model, joint.self, true);
    add_causes(comparison, &joint, found);
    joint_runs_clear(&joint);
}

/* An input may list only the top of its total, and that cut is no change. What the user selected,
 * though, is all that is compared. */
static Change judge_total(const Comparison *comparison)
{
    const Judgement *judgement = comparison->judgement;
    const JointRuns *joint = &judgement->joint;
    const Profile *const sides[SIDE_COUNT] = {comparison->before, comparison->after};
    const bool is_whole = !sides[BEFORE]->is_filtered && !sides[AFTER]->is_filtered;
    g_autofree double *totals = g_memdup2(judgement->nodes.all, joint->run_count * sizeof *totals);
    for (Side side = BEFORE; is_whole && side < SIDE_COUNT; side++) {
        const double unlisted = fmax(sides[side]->total - tree_total(sides[side]->tree), 0);
        for (size_t run = joint->first_run[side]; run < joint->first_run[side + 1]; run++)
            totals[run] += unlisted * (side == BEFORE ? baseline_scale(comparison) : 1);
    }
    return change_of_evidence(comparison,
                              noise_judge_weight(&judgement->model, joint, totals, NOISE_LEVEL));
}

static void judge_stacks(Comparison *comparison)
{
    Judgement *judgement = comparison->judgement;
    const JointRuns *joint = &judgement->joint;
    judgement->joint = joint_runs(comparison->before, comparison->after, comparison->node_before,
                                  baseline_scale(comparison));
    judgement->model =
        noise_model(joint, comparison->before, comparison->after, baseline_scale(comparison));
    g_autofree double *unchanged =
        g_memdup2(joint->self, joint->tree->count * joint->run_count * sizeof *unchanged);
    g_autoptr(GArray) found =
        causes_find(joint, &judgement->model, unchanged, !comparison->after->is_reversed);
    weigh_splits(judgement, unchanged);
    comparison->total = judge_total(comparison);
    if (comparison->after->is_reversed)
        add_causes_of_reversed(comparison);
    else
        add_causes(comparison, joint, found);
}

/* Where one part grew, another shrank and nothing else is left to hold them against, the first may
 * have crowded the second out of a run of fixed duration, or replaced it. Nor is a gain beside a
 * loss to be trusted on single runs that may have stalled. */
static bool lacks_reference(const Comparison *comparison)
{
    const Judgement *judgement = comparison->judgement;
    if (profile_has_rows(comparison->after) || judgement->model.is_exact ||
        comparison->normalized || comparison->after->operations > 0)
        return false;
    double grown = 0;
    double shrunk = 0;
    for (guint i = 0; i < comparison->causes->len; i++) {
        const double percent = g_array_index(comparison->causes, Cause, i).change.percent;
        *(percent > 0 ? &grown : &shrunk) += fabs(percent);
    }
    const double rest = joint_mean(&judgement->joint, judgement->nodes.unchanged, BEFORE);
    const bool is_doubtful_gain = shrunk > grown && judgement->joint.run_count == SIDE_COUNT &&
                                  noise_counts_stalls(comparison->before);
    return MIN(grown, shrunk) > MAX(grown, shrunk) / 3 &&
           (is_doubtful_gain || !noise_is_reference(&judgement->model, &judgement->joint, rest));
}

static int compare_causes(gconstpointer left, gconstpointer right, gpointer data)
{
    const Cause *a = left;
    const Cause *b = right;
    if (((const Comparison *)data)->lacks_reference &&
        (a->change.percent > 0) != (b->change.percent > 0))
        return a->change.percent > 0 ? -1 : 1;
    const double sizes[] = {fabs(a->change.percent), fabs(b->change.percent)};
    return sizes[0] != sizes[1] ? COMPARE(sizes[1], sizes[0]) : COMPARE(a->function, b->function);
}

void judgement_make(Comparison *comparison)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    Judgement *judgement = comparison->judgement = g_new0(Judgement, 1);
    judgement->weights[BEFORE] = functions_by_symbol(before);
    judgement->weights[AFTER] = functions_by_symbol(after);
    comparison->causes = g_array_new(false, false, sizeof(Cause));
    (profile_has_rows(after) ? judge_rows : judge_stacks)(comparison);
    comparison->lacks_reference = lacks_reference(comparison);
    g_array_sort_with_data(comparison->causes, compare_causes, comparison);
    /* One run a side cannot tell a slower program from a slower machine. */
    if (profile_run_count(before) + profile_run_count(after) == SIDE_COUNT &&
        !judgement->model.is_exact) {
        comparison->total.low = comparison->total.high = NAN;
        comparison->total.stands_out = false;
    }
}
