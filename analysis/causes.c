#include "analysis/causes.h"

#include "analysis/libraries.h"

#include <math.h>

enum { MAX_CAUSES = 8, MAX_ROUNDS = 16 };

#define MIN_CHANGE 0.01 /* of the baseline's total */
#define MOST 0.6        /* a function that has this much of a change carries it */
#define NEARLY_ALL 0.9

/* One round of the search, over the stacks that no cause has taken yet. */
typedef struct {
    const JointRuns *joint;
    const NoiseModel *model;
    const double *self;
    double *by_node;         /* totals */
    double *by_symbol;       /* totals */
    double *whole_by_symbol; /* totals of all stacks, the taken ones too */
    double *rest;            /* room for the runs of one weight */
    double min_change;
    bool *is_dismissed; /* by symbol */
} Search;

static const double *runs_at(const Search *search, const double *weights, size_t index)
{
    return weights + index * search->joint->run_count;
}

static Evidence judge(const Search *search, const double *part)
{
    for (size_t run = 0; run < search->joint->run_count; run++)
        search->rest[run] = fmax(search->by_node[run] - part[run], 0);
    return noise_judge_part(search->model, search->joint, part, search->rest);
}

static int compare_doubles(gconstpointer left, gconstpointer right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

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
        const double least =
            fmax(search->min_change, MIN_SAMPLES * search->model->sample_weight[BEFORE] /
                                         (double)joint_run_count(joint, BEFORE));
        const double shift = log(after / before);
        if (fmax(before, after) >= least && isfinite(shift))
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

/* The stacks through one function, and where in them its change lies. */
typedef struct {
    const Search *search;
    double *by_node; /* totals of those stacks */
    double *by_symbol;
    double speed;  /* of the rest, after over before */
    double change; /* of them all */
    GArray *path;  /* NodeId: from the outermost frame to the leaf, where the change is largest */
    guint place;   /* of the function on it */
} Region;

static double change_of(const Region *region, const double *runs)
{
    const JointRuns *joint = region->search->joint;
    return joint_mean(joint, runs, AFTER) - region->speed * joint_mean(joint, runs, BEFORE);
}

/* What part of the region's change a node or a function has. */
static double part_of(const Region *region, const double *weights, size_t index)
{
    return change_of(region, runs_at(region->search, weights, index)) / region->change;
}

static const Node *frame_at(const Region *region, guint place)
{
    return &region->search->joint->tree->nodes[g_array_index(region->path, NodeId, place)];
}

static const Symbol *symbol_at(const Region *region, guint place)
{
    return &region->search->joint->symbols->items[frame_at(region, place)->symbol];
}

static bool carries(const Region *region, guint place, double part)
{
    return part_of(region, region->by_symbol, frame_at(region, place)->symbol) >= part;
}

/* By node: whether its stack has `function`, called by `caller` unless that is NO_SYMBOL. */
static bool *stacks_through(const CallTree *tree, SymbolId caller, SymbolId function)
{
    bool *is_through = g_new0(bool, tree->count);
    for (NodeId id = 1; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        is_through[id] = is_through[node->parent] ||
                         (node->symbol == function &&
                          (caller == NO_SYMBOL || tree->nodes[node->parent].symbol == caller));
    }
    return is_through;
}

/* The weight of those stacks in each run. */
static double *weigh_stacks(const Search *search, const double *self, const bool *is_through)
{
    double *sum = g_new0(double, search->joint->run_count);
    for (NodeId id = 1; id < search->joint->tree->count; id++) {
        for (size_t run = 0; is_through[id] && run < search->joint->run_count; run++)
            sum[run] += runs_at(search, self, id)[run];
    }
    return sum;
}

static void trace_path(Region *region, SymbolId function)
{
    const JointRuns *joint = region->search->joint;
    const Node *nodes = joint->tree->nodes;
    NodeId best = NO_NODE;
    for (NodeId id = 1; id < joint->tree->count; id++) {
        if (nodes[id].symbol == function && joint->is_outermost[id] &&
            (best == NO_NODE ||
             part_of(region, region->by_node, id) > part_of(region, region->by_node, best)))
            best = id;
    }
    tree_path(joint->tree, best, region->path);
    region->place = region->path->len - 1;
    while (nodes[best].first_child != NO_NODE) {
        NodeId callee = best = nodes[best].first_child;
        for (; callee != NO_NODE; callee = nodes[callee].next_sibling) {
            if (part_of(region, region->by_node, callee) > part_of(region, region->by_node, best))
                best = callee;
        }
        g_array_append_val(region->path, best);
    }
}

static Region region_of(const Search *search, SymbolId function)
{
    const JointRuns *joint = search->joint;
    g_autofree bool *is_through = stacks_through(joint->tree, NO_SYMBOL, function);
    g_autofree double *self = g_new0(double, joint->tree->count * joint->run_count);
    for (NodeId id = 1; id < joint->tree->count; id++) {
        if (is_through[id])
            memcpy(self + id * joint->run_count, runs_at(search, search->self, id),
                   joint->run_count * sizeof *self);
    }
    Region region = {search, joint_node_totals(joint, self),
                     .path = g_array_new(false, false, sizeof(NodeId))};
    region.by_symbol = joint_function_weights(joint, region.by_node, RANK_BY_TOTAL);
    region.speed = exp(judge(search, region.by_node).rest_shift);
    region.change = change_of(&region, region.by_node);
    trace_path(&region, function);
    return region;
}

static void region_clear(Region *region)
{
    g_free(region->by_node);
    g_free(region->by_symbol);
    g_array_unref(region->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Region, region_clear)

typedef enum {
    CALL_OLD,
    CALL_NEW,   /* or, where the region shrank, gone */
    CALL_MOVED, /* the same, but its caller made up for it: the callee was renamed or inlined */
    CALL_ONE_OF_SEVERAL, /* the same, but its caller has other such calls that weigh about as much
                          */
} CallAge;

/* What a caller gained or lost in its own weight and in calls, other than of `function`, that only
 * one side has. That is where the work of a renamed or an inlined function goes. */
static double counterpart_of(const Search *search, SymbolId caller, SymbolId function)
{
    const JointRuns *joint = search->joint;
    const Node *nodes = joint->tree->nodes;
    g_autofree double *callees = g_new0(double, (size_t)SIDE_COUNT * joint->symbols->count);
    double change = 0;
    for (NodeId id = 1; id < joint->tree->count; id++) {
        for (Side side = BEFORE; side < SIDE_COUNT; side++) {
            if (nodes[id].symbol == caller)
                change += (side == AFTER ? 1 : -1) *
                          joint_mean(joint, runs_at(search, search->self, id), side);
            else if (nodes[nodes[id].parent].symbol == caller && nodes[id].symbol != function)
                callees[SIDE_COUNT * nodes[id].symbol + side] +=
                    joint_mean(joint, runs_at(search, search->by_node, id), side);
        }
    }
    for (const double *call = callees; call < callees + (size_t)SIDE_COUNT * joint->symbols->count;
         call += SIDE_COUNT)
        change += call[BEFORE] > 0 && call[AFTER] > 0 ? 0 : call[AFTER] - call[BEFORE];
    return change;
}

static CallAge age_of_call(const Region *region, guint place)
{
    const Search *search = region->search;
    const JointRuns *joint = search->joint;
    const SymbolId function = frame_at(region, place)->symbol;
    const SymbolId caller = place > 0 ? frame_at(region, place - 1)->symbol : NO_SYMBOL;
    const Side with = region->change > 0 ? AFTER : BEFORE;
    /* A fault or an interrupt is no call, and all calls of a renamed caller look new. */
    const bool enters_kernel = place > 0 && symbol_at(region, place)->kind == KIND_KERNEL &&
                               symbol_at(region, place - 1)->kind != KIND_KERNEL;
    if (caller == function || enters_kernel ||
        (place > 0 &&
         !(joint_mean(joint, runs_at(search, search->whole_by_symbol, caller), AFTER - with) > 0)))
        return CALL_OLD;
    g_autofree bool *is_through = stacks_through(joint->tree, caller, function);
    g_autofree double *call = weigh_stacks(search, joint->self, is_through);
    const double weight = joint_mean(joint, call, with);
    if (joint_mean(joint, call, AFTER - with) > 0 || change_of(region, call) / region->change < 0.5)
        return CALL_OLD;
    const double others =
        counterpart_of(search, caller, function) / (with == AFTER ? weight : -weight);
    if (others < -0.5)
        return CALL_MOVED;
    return 1 / (1 + others) < MOST ? CALL_ONE_OF_SEVERAL : CALL_NEW;
}

static guint nearest_own_caller(const Region *region, guint place)
{
    while (place-- > 0) {
        if (symbol_is_own_code(symbol_at(region, place)) && carries(region, place, MOST))
            return place;
    }
    return G_MAXUINT;
}

/* Where new code starts, if the program's own code makes that call. G_MAXUINT if there is none. */
static guint start_of_new_code(const Region *region, CallAge *age)
{
    enum { MAX_CALLS_TRIED = 64 };
    const guint first = region->place - MIN(region->place, MAX_CALLS_TRIED / 2);
    for (guint place = first; place < MIN(region->path->len, first + MAX_CALLS_TRIED); place++) {
        const bool is_own_call = place == 0 || symbol_is_own_code(symbol_at(region, place - 1)) ||
                                 nearest_own_caller(region, place) == G_MAXUINT;
        if (!is_own_call || !kind_is_function(symbol_at(region, place)->kind) ||
            !carries(region, place, MOST))
            continue;
        *age = age_of_call(region, place);
        const bool is_own = symbol_is_own_code(symbol_at(region, place));
        if (*age == CALL_ONE_OF_SEVERAL && !is_own && place > 0 &&
            symbol_is_own_code(symbol_at(region, place - 1))) {
            *age = CALL_OLD;
            return place - 1;
        }
        /* Nobody renames a library's function: it replaced another, and the change lies within it.
         */
        if (*age == CALL_ONE_OF_SEVERAL || (*age == CALL_MOVED && !is_own && place < region->place))
            *age = CALL_NEW;
        if (*age == CALL_NEW || (*age == CALL_MOVED && place == region->place))
            return place;
    }
    *age = CALL_OLD;
    return G_MAXUINT;
}

/* The narrowest of the program's own functions that has nearly all of the change; else the one that
 * calls the library where it lies. */
static guint narrowest_own(const Region *region)
{
    for (guint place = region->path->len; place-- > region->place;) {
        const bool was_moved =
            place > region->place && region->search->is_dismissed[frame_at(region, place)->symbol];
        if (symbol_is_own_code(symbol_at(region, place)) && !was_moved &&
            carries(region, place, NEARLY_ALL))
            return place;
    }
    const guint caller = nearest_own_caller(region, region->place);
    return caller != G_MAXUINT ? caller : region->place;
}

static void take_stacks(const JointRuns *joint, const bool *is_through, double *rest)
{
    for (NodeId id = 1; id < joint->tree->count; id++) {
        if (is_through[id])
            memset(rest + id * joint->run_count, 0, joint->run_count * sizeof *rest);
    }
}

static void name_cause(const Search *search, SymbolId function, bool has_callers, double *rest,
                       GArray *causes)
{
    const CallTree *tree = search->joint->tree;
    g_auto(Region) region = region_of(search, function);
    CallAge age = CALL_OLD;
    guint place = has_callers ? start_of_new_code(&region, &age) : region.place;
    search->is_dismissed[function] = true;
    if (age == CALL_MOVED)
        return;
    place = place != G_MAXUINT ? place : narrowest_own(&region);
    const guint caller = has_callers ? nearest_own_caller(&region, place) : G_MAXUINT;
    FoundCause cause = {
        .function = frame_at(&region, place)->symbol,
        .caller = caller != G_MAXUINT ? frame_at(&region, caller)->symbol : NO_SYMBOL,
        .node = g_array_index(region.path, NodeId, place),
        .is_new = age == CALL_NEW,
    };
    g_autofree bool *is_through = stacks_through(
        tree, cause.is_new && place > 0 ? frame_at(&region, place - 1)->symbol : NO_SYMBOL,
        cause.function);
    cause.runs = weigh_stacks(search, search->self, is_through);
    cause.evidence = judge(search, cause.runs);
    /* A wide caller may drown the change that it was named for. Then the callee is the surer place.
     */
    if (!cause.evidence.is_real || cause.evidence.adjusted / region.change <= 0) {
        memcpy(cause.runs, region.by_node, search->joint->run_count * sizeof *cause.runs);
        const SymbolId above = place < region.place ? cause.function : cause.caller;
        cause = (FoundCause){function,
                             above == function ? NO_SYMBOL : above,
                             g_array_index(region.path, NodeId, region.place),
                             false,
                             cause.runs,
                             judge(search, cause.runs)};
        g_free(is_through);
        is_through = stacks_through(tree, NO_SYMBOL, function);
    }
    take_stacks(search->joint, is_through, rest);
    g_array_append_val(causes, cause);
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
                     .rest = scratch,
                     .min_change = MIN_CHANGE * joint_mean(joint, whole, BEFORE),
                     .is_dismissed = is_dismissed};
    for (int round = 0; round < MAX_ROUNDS && causes->len < MAX_CAUSES; round++) {
        g_autofree double *by_node = search.by_node = joint_node_totals(joint, rest);
        g_autofree double *by_symbol = search.by_symbol =
            joint_function_weights(joint, by_node, RANK_BY_TOTAL);
        SymbolId function = best_function(&search, model->is_exact ? 0 : machine_shift(&search));
        function = function != NO_SYMBOL ? function : best_function(&search, 0);
        if (function == NO_SYMBOL)
            break;
        name_cause(&search, function, has_callers, rest, causes);
    }
    judge_again(&search, causes);
    return causes;
}
