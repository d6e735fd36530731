#include "analysis/comparison/cause_list.h"

#include "analysis/comparison/cause_line.h"
#include "analysis/comparison/moves.h"
#include "analysis/comparison/pairing.h"
#include "analysis/comparison/path_work.h"
#include "analysis/names/libraries.h"
#include "model/compare.h"

/* In percent of the total: a function with this much on both sides tells how the whole moved. */
#define MIN_LARGE_SHARE 1.0

/* The change is throughout if this many of at least MIN_LARGE_FUNCTIONS moved with the total. */
#define MIN_PART_MOVED (2.0 / 3)
enum { MIN_LARGE_FUNCTIONS = 5 };

static NodeId node_of_before(const Comparison *comparison, const JointRuns *joint, NodeId node)
{
    NodeId id = 1;
    while (id < comparison->before->tree->count && joint->of_before[id] != node)
        id++;
    return id < comparison->before->tree->count ? id : NO_NODE;
}

static bool is_same_weight(double a, double b)
{
    return fabs(a - b) <= 1e-9 * b;
}

static Cause cause_of(const Comparison *comparison, const JointRuns *joint, const FoundCause *found)
{
    const ChangeTests *tests = comparison->tests;
    Cause cause = {found->function, found->caller, change_of_evidence(comparison, found->evidence),
                   .node = found->node, .metric = comparison->after->metric};
    cause.is_new = found->is_new && found->evidence.adjusted > 0;
    cause.is_gone = found->is_new && !cause.is_new;
    const Profile *side = cause.is_gone ? comparison->before : comparison->after;
    if (cause.is_gone)
        cause.node = node_of_before(comparison, joint, found->node);
    if (side->is_reversed || cause.node >= side->tree->count)
        cause.node = heaviest_node_of(side, cause.function, RANK_BY_TOTAL);
    if (cause.node == NO_NODE) {
        cause.is_gone = true;
        cause.node = heaviest_node_of(comparison->before, cause.function, RANK_BY_TOTAL);
    }
    const double *whole = tests->functions[RANK_BY_TOTAL].all + cause.function * joint->run_count;
    if (is_same_weight(joint_mean(joint, whole, AFTER), found->evidence.after) &&
        is_same_weight(joint_mean(joint, whole, BEFORE), found->evidence.before)) {
        cause.change = change_as_stated(comparison, cause.change, cause.function, RANK_BY_TOTAL);
        cause.calls[BEFORE] = tests->weights[BEFORE][cause.function].calls;
        cause.calls[AFTER] = tests->weights[AFTER][cause.function].calls;
    }
    find_cause_line(comparison, &cause);
    return cause;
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
    if (comparison->tests->joint.run_count > SIDE_COUNT || !noise_counts_stalls(before))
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
        /* Once a first cause has tripled the total, too little is left to tell the machine's speed.
         * A later one may then stand out by its share while its weight is as it was. */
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
    g_autoptr(Profile) before = turned_back(comparison->before);
    g_autoptr(Profile) after = turned_back(comparison->after);
    g_autoptr(Profile) netted = net_moved_work(before, after, comparison->moves);
    g_autofree NodeId *pairs = pair_paths(netted ? netted : before, after);
    JointRuns joint =
        joint_runs(netted ? netted : before, after, pairs, baseline_scale(comparison));
    g_auto(FoundCauses) found =
        find_causes(&joint, &comparison->tests->model, comparison->moves, true);
    add_causes(comparison, &joint, found.causes);
    joint_runs_clear(&joint);
    g_array_set_size(comparison->moves, 0); /* The picture shows that work where it was. */
}

/* Where one part grew, another shrank and nothing else is left to hold them against, the first may
 * have crowded the second out of a run of fixed duration, or replaced it. Nor is a gain beside a
 * loss to be trusted on single runs that may have stalled. */
static bool lacks_reference(const Comparison *comparison)
{
    const ChangeTests *tests = comparison->tests;
    if (tests->model.is_exact || comparison->normalized || comparison->after->operations > 0)
        return false;
    double grown = 0;
    double shrunk = 0;
    for (guint i = 0; i < comparison->causes->len; i++) {
        const double percent = g_array_index(comparison->causes, Cause, i).change.percent;
        *(percent > 0 ? &grown : &shrunk) += fabs(percent);
    }
    const double rest = joint_mean(&tests->joint, tests->nodes.unchanged, BEFORE);
    const bool is_doubtful_gain = shrunk > grown && tests->joint.run_count == SIDE_COUNT &&
                                  noise_counts_stalls(comparison->before);
    return MIN(grown, shrunk) > MAX(grown, shrunk) / 3 &&
           (is_doubtful_gain || !noise_is_reference(&tests->model, &tests->joint, rest));
}

/* Built with -O0, Lua takes 86% longer, and every function of it does. The search still finds those
 * that used to be inlined, but together they are a third of the change, and none is to blame. */
static bool changed_throughout(const Comparison *comparison)
{
    const ChangeTests *tests = comparison->tests;
    const Change total = comparison->own_total;
    double rest[SIDE_COUNT] = {total.before, total.after};
    for (guint i = 0; i < comparison->causes->len; i++) {
        const Change change = g_array_index(comparison->causes, Cause, i).change;
        if (change.percent / total.percent > 0.5)
            return false;
        rest[BEFORE] -= change.before;
        rest[AFTER] -= change.after;
    }
    /* The part of the change that there would be if the causes had moved only as the rest did. */
    const double even_part = (rest[AFTER] / rest[BEFORE] - 1) * 100 / total.percent;
    if (!total.stands_out || comparison->normalized ||
        fabs(total.percent) < comparison->threshold || !(even_part > 0.5))
        return false;
    const double min_shift = log1p(fmin(total.percent, 100) / 100) / 4;
    size_t large = 0;
    size_t moved = 0;
    for (SymbolId id = 0; id < comparison->after->symbols->count; id++) {
        const double before = tests->weights[BEFORE][id].self;
        const double after = tests->weights[AFTER][id].self;
        if (profile_share(comparison->before, fmin(before, after)) >= MIN_LARGE_SHARE &&
            kind_is_function(profile_symbol(comparison->after, id)->kind)) {
            large++;
            moved += log(after / before) / min_shift >= 1;
        }
    }
    return large >= MIN_LARGE_FUNCTIONS && (double)moved >= MIN_PART_MOVED * (double)large;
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

void list_causes(Comparison *comparison, const FoundCauses *found)
{
    if (comparison->after->is_reversed)
        add_causes_of_reversed(comparison);
    else
        add_causes(comparison, &comparison->tests->joint, found->causes);
    settle_path_causes(comparison);
    if (changed_throughout(comparison)) {
        comparison->finding = FINDING_THROUGHOUT;
        g_array_set_size(comparison->causes, 0);
    }
    comparison->lacks_reference = lacks_reference(comparison);
    g_array_sort_with_data(comparison->causes, compare_causes, comparison);
}

void list_missed_cause(Comparison *comparison, SymbolId function)
{
    const Profile *after = comparison->after;
    const ChangeTests *tests = comparison->tests;
    const double total = comparison->own_total.percent;
    bool is_missed = function != NO_SYMBOL && !after->is_reversed;
    for (guint i = 0; i < comparison->causes->len; i++)
        is_missed &= g_array_index(comparison->causes, Cause, i).change.percent * total < 0;
    if (!is_missed)
        return;
    /* One that left the critical path has a stack only in the baseline. */
    const Profile *side =
        heaviest_node_of(after, function, RANK_BY_TOTAL) != NO_NODE ? after : comparison->before;
    const NodeId node = heaviest_node_of(side, function, RANK_BY_TOTAL);
    if (node == NO_NODE)
        return;
    NodeId caller = profile_node(side, node)->parent;
    while (caller != ROOT && !symbol_is_own_code(profile_frame(side, caller)))
        caller = profile_node(side, caller)->parent;
    const double *runs = tests->functions[RANK_BY_TOTAL].all + function * tests->joint.run_count;
    /* If the total is within noise, this is one more test among those of all functions. */
    const double level =
        comparison->own_total.stands_out ? tests->model.total_level : tests->model.level;
    const FoundCause found = {function,
                              caller != ROOT ? profile_node(side, caller)->symbol : NO_SYMBOL,
                              side == after ? node : NO_NODE,
                              .evidence = test_weight(&tests->model, &tests->joint, runs, level)};
    const Cause cause = cause_of(comparison, &tests->joint, &found);
    if (cause.change.stands_out && cause.change.percent * total > 0)
        g_array_prepend_val(comparison->causes, cause);
    settle_path_causes(comparison);
}
