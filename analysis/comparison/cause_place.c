/* From a function whose weight changed to the place that a maintainer would open. */
#include "analysis/comparison/cause_search.h"
#include "analysis/names/libraries.h"

#define NEARLY_ALL 0.9

/* Other callers tell of a function if they give it this much of the weight that the changed ones
 * do, and it is unchanged there if it moved by less than this much of what it did for those. */
#define MIN_USE_ELSEWHERE (1.0 / 3)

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

static bool may_be_named(const Region *region, guint place)
{
    return kind_is_function(symbol_at(region, place)->kind) &&
           !region->search->is_emptied[frame_at(region, place)->symbol];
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
    region.speed = exp(test_change(search, region.by_node).rest_shift);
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

static bool is_on_side(const Search *search, SymbolId function, Side side)
{
    return joint_mean(search->joint, runs_at(search, search->whole_by_symbol, function), side) > 0;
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
    if (caller == function || enters_kernel || symbol_is_preemption(symbol_at(region, place)) ||
        (place > 0 && !is_on_side(search, caller, AFTER - with)))
        return CALL_OLD;
    g_autofree bool *is_through = stacks_through(joint->tree, caller, function);
    g_autofree double *call = weigh_stacks(search, joint->self, is_through);
    if (joint_mean(joint, call, AFTER - with) > 0 || change_of(region, call) / region->change < 0.5)
        return CALL_OLD;
    return age_of_one_sided_call(search, caller, function, call, with);
}

static guint nearest_own_caller(const Region *region, guint place)
{
    while (place-- > 0) {
        if (symbol_is_own_code(symbol_at(region, place)) && carries(region, place, MIN_CARRIED))
            return place;
    }
    return G_MAXUINT;
}

/* A class or a package is renamed with all its functions, so the region's may be among them. */
static bool was_renamed_with(const Region *region, guint place)
{
    const Side without = region->change > 0 ? BEFORE : AFTER;
    const SymbolId caller = place > 0 ? frame_at(region, place - 1)->symbol : NO_SYMBOL;
    return place < region->place &&
           !is_on_side(region->search, frame_at(region, region->place)->symbol, without) &&
           !renamed_calls_changed(region->search, caller, region->change);
}

/* Where new code starts, if the program's own code makes or takes that call. G_MAXUINT if there is
 * none. */
static guint start_of_new_code(const Region *region, CallAge *age)
{
    enum { MAX_CALLS_TRIED = 64 };
    const guint first = region->place - MIN(region->place, MAX_CALLS_TRIED / 2);
    for (guint place = first; place < MIN(region->path->len, first + MAX_CALLS_TRIED); place++) {
        const bool is_own = symbol_is_own_code(symbol_at(region, place));
        const bool is_from_own = place > 0 && symbol_is_own_code(symbol_at(region, place - 1));
        if (!(is_own || is_from_own || nearest_own_caller(region, place) == G_MAXUINT) ||
            !may_be_named(region, place) || !carries(region, place, MIN_CARRIED))
            continue;
        *age = age_of_call(region, place);
        if (*age == CALL_ONE_OF_SEVERAL && !is_own && is_from_own) {
            *age = CALL_OLD;
            return place - 1;
        }
        /* Nobody renames a library's function: it replaced another, and the change lies within it.
         */
        if (*age == CALL_ONE_OF_SEVERAL || (*age == CALL_MOVED && !is_own && place < region->place))
            *age = CALL_NEW;
        if (*age == CALL_NEW || (*age == CALL_FROM_ELSEWHERE && place >= region->place) ||
            (*age == CALL_MOVED && (place == region->place || was_renamed_with(region, place))))
            return place;
    }
    *age = CALL_OLD;
    return G_MAXUINT;
}

/* parse_job calls spin three times as often, and score_job calls it as before. Then spin has all of
 * the change, but is not where the program changed. */
static bool is_unchanged_elsewhere(const Region *region, SymbolId function)
{
    const Search *search = region->search;
    double inside[SIDE_COUNT];
    double outside[SIDE_COUNT];
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        inside[side] =
            joint_mean(search->joint, runs_at(search, region->by_symbol, function), side);
        outside[side] =
            joint_mean(search->joint, runs_at(search, search->by_symbol, function), side) -
            inside[side];
    }
    const double shift_inside = log(inside[AFTER] / inside[BEFORE] / region->speed);
    const double shift_outside = log(outside[AFTER] / outside[BEFORE] / region->speed);
    return outside[BEFORE] >= MIN_USE_ELSEWHERE * inside[BEFORE] &&
           noise_is_reference(search->model, search->joint, outside[BEFORE]) &&
           shift_outside / shift_inside < MIN_USE_ELSEWHERE;
}

/* The narrowest of the program's own functions that has nearly all of the change; else the one that
 * calls the library where it lies. */
static guint narrowest_own(const Region *region)
{
    for (guint place = region->path->len; place-- > region->place;) {
        const bool was_moved =
            place > region->place && region->search->is_dismissed[frame_at(region, place)->symbol];
        if (symbol_is_own_code(symbol_at(region, place)) && may_be_named(region, place) &&
            !was_moved && carries(region, place, NEARLY_ALL) &&
            !(place > region->place &&
              is_unchanged_elsewhere(region, frame_at(region, place)->symbol)))
            return place;
    }
    const guint caller = nearest_own_caller(region, region->place);
    return caller != G_MAXUINT && may_be_named(region, caller) ? caller : region->place;
}

static void take_stacks(const JointRuns *joint, const bool *is_through, double *rest)
{
    for (NodeId id = 1; id < joint->tree->count; id++) {
        if (is_through[id])
            memset(rest + id * joint->run_count, 0, joint->run_count * sizeof *rest);
    }
}

/* The stacks of the function at `place` or, with `is_call`, those of its call from the frame
 * before. */
static bool *stacks_at(const Region *region, guint place, bool is_call)
{
    return stacks_through(region->search->joint->tree,
                          is_call && place > 0 ? frame_at(region, place - 1)->symbol : NO_SYMBOL,
                          frame_at(region, place)->symbol);
}

static bool stands_out_at(const Region *region, guint place, bool is_call)
{
    g_autofree bool *is_through = stacks_at(region, place, is_call);
    g_autofree double *runs = weigh_stacks(region->search, region->search->self, is_through);
    const Evidence evidence = test_change(region->search, runs);
    return evidence.is_real && evidence.adjusted / region->change > 0;
}

/* main's 40% may grow by 3% within noise, while the callee that holds that 3% tripled. So where the
 * place that was chosen does not stand out, name its callee, or else the function that did. */
static guint surer_place(const Region *region, guint place)
{
    const bool callee_will_do = place + 1 < region->place && may_be_named(region, place + 1) &&
                                carries(region, place + 1, NEARLY_ALL) &&
                                stands_out_at(region, place + 1, false);
    return callee_will_do ? place + 1 : region->place;
}

void name_cause(const Search *search, SymbolId function, bool has_callers, double *rest,
                GArray *causes)
{
    g_auto(Region) region = region_of(search, function);
    CallAge age = CALL_OLD;
    guint place = has_callers ? start_of_new_code(&region, &age) : region.place;
    search->is_dismissed[function] = true;
    if (age == CALL_MOVED || age == CALL_FROM_ELSEWHERE) {
        search->is_only_moved[frame_at(&region, place)->symbol] =
            age == CALL_MOVED && place > 0 &&
            is_offset_by_own_weight(search, frame_at(&region, place - 1)->symbol, region.change);
        return;
    }
    place = place != G_MAXUINT ? place : narrowest_own(&region);
    const bool stands_out = stands_out_at(&region, place, age == CALL_NEW);
    const bool is_call = stands_out && age == CALL_NEW;
    place = stands_out ? place : surer_place(&region, place);
    const guint caller = has_callers ? nearest_own_caller(&region, place) : G_MAXUINT;
    FoundCause cause = {
        .function = frame_at(&region, place)->symbol,
        .caller = caller != G_MAXUINT ? frame_at(&region, caller)->symbol : NO_SYMBOL,
        .node = g_array_index(region.path, NodeId, place),
    };
    cause.caller = cause.caller != cause.function ? cause.caller : NO_SYMBOL;
    const Side without = region.change > 0 ? BEFORE : AFTER;
    cause.is_new =
        is_call || (cause.caller != NO_SYMBOL && is_on_side(search, cause.caller, without) &&
                    !is_on_side(search, cause.function, without));
    g_autofree bool *is_through = stacks_at(&region, place, is_call);
    cause.runs = weigh_stacks(search, search->self, is_through);
    cause.evidence = test_change(search, cause.runs);
    take_stacks(search->joint, is_through, rest);
    g_array_append_val(causes, cause);
}
