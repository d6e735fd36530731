#include "analysis/judgement.h"

#include "analysis/causes.h"
#include "analysis/pairing.h"
#include "analysis/projection.h"

#include <math.h>

/* A weight in every run: all of it, and the part of it that no cause has. */
typedef struct {
    double *all;
    double *unchanged;
} Split;

struct Judgement {
    double scale; /* of the baseline's weights: when normalized, to the later total */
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

static Change change_of(const Comparison *comparison, Evidence evidence)
{
    const double scale = comparison->judgement->scale;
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

/* Rows. */

static bool counts_events(const Profile *profile, size_t row)
{
    const char *unit = row != NO_ROW && table_row_at(profile->table, row)->unit
                           ? table_row_at(profile->table, row)->unit
                           : profile->unit;
    const double value =
        row != NO_ROW ? table_value(profile->table, row, profile->table->chosen) : 0;
    return !number_shows_unit(unit) && value == trunc(value);
}

static Change judge_row(const Comparison *comparison, SymbolId name)
{
    const Profile *const sides[SIDE_COUNT] = {comparison->before, comparison->after};
    double means[SIDE_COUNT];
    Spread spreads[SIDE_COUNT];
    const char *units[SIDE_COUNT];
    bool is_count = true;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Table *table = sides[side]->table;
        const size_t row = table_find_row(table, name);
        const double scale = side == BEFORE ? comparison->judgement->scale : 1;
        /* With no total the rows are separate measurements, and a missing one is not nothing. */
        means[side] =
            row != NO_ROW ? table_value(table, row, table->chosen) * scale : sides[side]->total * 0;
        spreads[side] = row != NO_ROW ? table_spread(table, row, table->chosen) : (Spread){NAN, 0};
        spreads[side].deviation *= scale;
        units[side] = row != NO_ROW ? table_row_at(table, row)->unit : NULL;
        is_count &= counts_events(sides[side], row);
    }
    const double level = NOISE_LEVEL / MAX(comparison->after->table->rows->len, 1);
    Change change = change_of(comparison, noise_judge_row(means, spreads, is_count, level));
    const bool units_differ = units[BEFORE] && units[AFTER] && units[BEFORE] != units[AFTER];
    if (units_differ || (isnan(spreads[BEFORE].deviation) && isnan(spreads[AFTER].deviation)))
        change.low = change.high = NAN;
    if (units_differ || isnan(change.percent))
        change = (Change){change.before, change.after, NAN, NAN, NAN, NAN, false};
    return change;
}

static Spread spread_of_total(const Profile *profile)
{
    g_autofree double *totals = g_new(double, profile->runs->len + 1);
    for (guint i = 0; i < profile->runs->len; i++)
        totals[i] = g_array_index(profile->runs, RunWeights, i).total;
    return (Spread){sqrt(estimate_mean(totals, profile->runs->len).variance * profile->runs->len),
                    profile->runs->len};
}

static void judge_rows(Comparison *comparison)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    const double means[SIDE_COUNT] = {before->total * comparison->judgement->scale, after->total};
    const Spread spreads[SIDE_COUNT] = {spread_of_total(before), spread_of_total(after)};
    comparison->total = change_of(comparison, noise_judge_row(means, spreads, false, NOISE_LEVEL));
    for (SymbolId name = 0; name < after->symbols->count; name++) {
        const size_t row = table_find_row(after->table, name);
        if (row == NO_ROW && table_find_row(before->table, name) == NO_ROW)
            continue;
        const Change change = judge_row(comparison, name);
        const Cause cause = {name,
                             NO_SYMBOL,
                             change,
                             tree_find_child((change.after > 0 ? after : before)->tree, ROOT, name),
                             .is_new = change.before == 0,
                             .is_gone = change.after == 0};
        if (change.stands_out)
            g_array_append_val(comparison->causes, cause);
    }
}

/* Stacks. */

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
    return change_of(comparison, evidence);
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
 * a new call the caller's line that has just that weight. */
static void find_line(const Profile *after, Cause *cause)
{
    const bool is_call = cause->is_new && cause->caller != NO_SYMBOL;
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
    Cause cause = {found->function, found->caller, change_of(comparison, found->evidence),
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

static void add_causes(Comparison *comparison, const JointRuns *joint, const GArray *found)
{
    for (guint i = 0; i < found->len; i++) {
        const Cause cause = cause_of(comparison, joint, &g_array_index(found, FoundCause, i));
        if (cause.change.stands_out)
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
    JointRuns joint = joint_runs(before, after, pairs, judgement->scale);
    g_autoptr(GArray) found = causes_find(&joint, &judgement->model, joint.self, true);
    add_causes(comparison, &joint, found);
    joint_runs_clear(&joint);
}

static void judge_stacks(Comparison *comparison)
{
    Judgement *judgement = comparison->judgement;
    const JointRuns *joint = &judgement->joint;
    judgement->joint = joint_runs(comparison->before, comparison->after, comparison->node_before,
                                  judgement->scale);
    judgement->model = noise_model(joint, comparison->before, comparison->after, judgement->scale);
    g_autofree double *unchanged =
        g_memdup2(joint->self, joint->tree->count * joint->run_count * sizeof *unchanged);
    g_autoptr(GArray) found =
        causes_find(joint, &judgement->model, unchanged, !comparison->after->is_reversed);
    weigh_splits(judgement, unchanged);
    comparison->total =
        change_of(comparison,
                  noise_judge_weight(&judgement->model, joint, judgement->nodes.all, NOISE_LEVEL));
    if (comparison->after->is_reversed)
        add_causes_of_reversed(comparison);
    else
        add_causes(comparison, joint, found);
}

/* Where one part grew, another shrank and nothing else is left to hold them against, the first may
 * have crowded the second out of a run of fixed duration, or replaced it. */
static bool lacks_reference(const Comparison *comparison)
{
    enum { MIN_SAMPLES = 20 };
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
    const double rest = joint_mean(&judgement->joint, judgement->nodes.unchanged, BEFORE) *
                        (double)joint_run_count(&judgement->joint, BEFORE);
    return MIN(grown, shrunk) > MAX(grown, shrunk) / 3 &&
           rest < MIN_SAMPLES * judgement->model.sample_weight[BEFORE];
}

static int compare_causes(gconstpointer left, gconstpointer right, gpointer data)
{
    const Cause *a = left;
    const Cause *b = right;
    if (((const Comparison *)data)->lacks_reference &&
        (a->change.percent > 0) != (b->change.percent > 0))
        return a->change.percent > 0 ? -1 : 1;
    const double sizes[] = {fabs(a->change.percent), fabs(b->change.percent)};
    return sizes[0] != sizes[1] ? (sizes[0] < sizes[1]) - (sizes[0] > sizes[1])
                                : (a->function > b->function) - (a->function < b->function);
}

void judgement_make(Comparison *comparison)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    Judgement *judgement = comparison->judgement = g_new0(Judgement, 1);
    judgement->scale = comparison->normalized ? after->total / before->total : 1;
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

/* The verdict. */

static bool is_within(Change change, double threshold)
{
    return change.low > -threshold && change.high < threshold;
}

static bool rules_out_change(const Comparison *comparison, double threshold)
{
    const Judgement *judgement = comparison->judgement;
    const bool has_rows = profile_has_rows(comparison->after);
    if (!is_within(comparison->total, threshold) && !has_rows && !comparison->normalized)
        return false;
    if (has_rows && !isnan(comparison->total.low) && !is_within(comparison->total, threshold))
        return false;
    for (SymbolId id = 0; id < comparison->after->symbols->count; id++) {
        const double weight = fmax(judgement->weights[BEFORE][id].total * judgement->scale,
                                   judgement->weights[AFTER][id].total);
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
