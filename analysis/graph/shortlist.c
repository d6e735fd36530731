/* What a function explains depends on which others are shown: a fork is no fork once one of its
 * branches is gone. So each gets a first score by itself; then the lowest are cut in rounds, and
 * the calls counted anew for each. */
#include "analysis/graph/shortlist.h"

#include "analysis/comparison/verdict_text.h"
#include "analysis/names/plumbing.h"
#include "analysis/selection/pattern.h"

#include <math.h>

/* What a unit of weight adds to a function's score in each role. */
#define SCORE_OF_SELF 2.0
#define SCORE_OF_SELF_CHANGE 6.0
#define SCORE_OF_WAITING 2.0 /* it is the program's own call that waited */
#define SCORE_OF_PASSING 0.02
#define SCORE_OF_FORK 1.0
#define SCORE_OF_JOIN 0.5
#define SCORE_OF_END 0.6   /* it stands for callees that are hidden */
#define SCORE_OF_START 0.3 /* it says where the stacks come from */
/* So that a long chain loses one run of functions, and has one dotted arrow in place of many. */
#define SCORE_OF_DIRECT_CALL 0.01
/* So that of `a;b;c;leaf`, `b` is hidden before `c`, and the arrow into `leaf` stays solid. */
#define SCORE_OF_LAST_CALL 0.02

/* The part of its score that is left to a function which the input has in no stack. */
#define PART_IF_UNPLACED 0.3

/* By default a function needs the lesser of these parts of all stacks and of the largest self
 * weight: 0.5% as a rule, but 0.2% in a flat profile whose hottest function has 2%. */
#define MIN_OF_ALL 0.005
#define MIN_OF_HOTTEST 0.1

enum {
    MAX_COMMANDS = 8,
    CUT_RATIO = 7,         /* one function in so many is cut in a round */
    MORE_CANDIDATES = 100, /* than are wanted, in the first round */
};

typedef enum {
    PRIORITY_NONE,
    PRIORITY_CALLER_OF_CAUSE,
    PRIORITY_CAUSE,
    PRIORITY_HIGHLIGHT,
} Priority;

typedef struct {
    GraphFunction function;
    Priority priority; /* goes before any score */
    double own_score;  /* the part of its score that does not depend on what else is shown */
    double score;
    FunctionIndex index; /* in the reduced tree of the current round */
} Candidate;

void function_counts_add(FunctionCounts *counts, const GraphFunction *function)
{
    const FrameKind kind = function->symbol->kind;
    counts->functions += kind_is_function(kind);
    counts->self += kind_is_function(kind) ? function->weight.self : 0;
    counts->commands += kind == KIND_COMMAND;
    counts->highlights += function->is_highlighted;
}

static int compare_candidates(gconstpointer left, gconstpointer right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    const int by_name = strcmp(a->function.symbol->name, b->function.symbol->name);
    return by_name ? by_name : a->function.weight.symbol < b->function.weight.symbol ? -1 : 1;
}

/* For each SymbolId, the weight at which the tree starts or forks there; NAN if no stack has it. */
static double *weigh_forks(const Profile *profile)
{
    const Node *nodes = profile->tree->nodes;
    double *forks = g_new(double, profile->symbols->count + 1);
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++)
        forks[symbol] = NAN;
    g_autofree double *heaviest = g_new0(double, profile->tree->count);
    for (NodeId id = profile->tree->count - 1; id > ROOT; id--) {
        const Node *node = &nodes[id];
        const double fork =
            node->parent == ROOT ? node->total : node->total - node->self - heaviest[id];
        if (node->total > 0)
            forks[node->symbol] = fmax(forks[node->symbol], 0) + fork;
        heaviest[node->parent] = MAX(heaviest[node->parent], node->total);
    }
    return forks;
}

/* For each SymbolId, the weight of the waits that are its own. */
static double *weigh_waiting(const Profile *profile, double min_weight)
{
    double *by_symbol = g_new0(double, profile->symbols->count + 1);
    g_autofree double *by_node = waiting_weights(profile, min_weight);
    for (NodeId id = 1; by_node && id < profile->tree->count; id++)
        by_symbol[profile_node(profile, id)->symbol] += by_node[id];
    return by_symbol;
}

static double own_score(const ShortlistRequest *request, const GraphFunction *function)
{
    const double score =
        SCORE_OF_SELF * function->weight.self + SCORE_OF_PASSING * function->weight.total;
    if (!request->comparison)
        return score;
    return score + SCORE_OF_SELF_CHANGE *
                       fabs(comparison_difference(request->comparison, function->before.self,
                                                  function->weight.self));
}

/* Frames with no symbol share a name but are not one function, so as callers they would join paths
 * that have nothing in common. So would `do_syscall_64` and the like. They get a box only for the
 * weight that is spent in them. */
static bool deserves_box(const ShortlistRequest *request, const GraphFunction *function)
{
    const FrameKind kind = function->symbol->kind;
    if (kind == KIND_PLACEHOLDER)
        return false;
    if (!function->is_placed)
        return function->weight.self > 2 * request->min_total;
    const bool has_own_weight =
        function->weight.self >= MAX(request->min_total, function->weight.total / 10);
    if (kind == KIND_NO_SYMBOL)
        return has_own_weight;
    const double before =
        request->comparison ? -comparison_difference(request->comparison, function->before.total, 0)
                            : 0;
    return fmax(function->weight.total, before) >= request->min_total &&
           (has_own_weight || plumbing_of(function->symbol, NULL) == PLUMBING_NONE);
}

/* Dozens of threads that run the same code would leave no room for that code. */
static void drop_minor_commands(GArray *candidates)
{
    size_t commands = 0;
    guint kept = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate candidate = g_array_index(candidates, Candidate, i);
        if (candidate.function.symbol->kind != KIND_COMMAND || candidate.priority > PRIORITY_NONE ||
            commands++ < MAX_COMMANDS)
            g_array_index(candidates, Candidate, kept++) = candidate;
    }
    g_array_set_size(candidates, kept);
}

static double default_min_total(const Profile *profile, const FunctionWeight *weights)
{
    double hottest = 0;
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        hottest = fmax(hottest, weights[id].self);
    return fmin(MIN_OF_ALL * tree_total(profile->tree), MIN_OF_HOTTEST * hottest);
}

static Priority priority_of(const GraphFunction *function, const Cause *cause)
{
    if (function->is_highlighted)
        return PRIORITY_HIGHLIGHT;
    if (function->is_cause)
        return PRIORITY_CAUSE;
    return cause && cause->caller == function->weight.symbol ? PRIORITY_CALLER_OF_CAUSE
                                                             : PRIORITY_NONE;
}

/* Candidate, by a first score; at least one. Also sets the counts of `shortlist`, and the minimum
 * total if its request leaves that open. */
static GArray *find_candidates(Shortlist *shortlist)
{
    ShortlistRequest *request = &shortlist->request;
    const Profile *profile = request->profile;
    const Comparison *comparison = request->comparison;
    const Cause *cause = comparison ? verdict_cause(comparison) : NULL;
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    g_autofree FunctionWeight *before = comparison ? functions_by_symbol(comparison->before) : NULL;
    g_autofree double *forks = weigh_forks(profile);
    if (isnan(request->min_total))
        request->min_total = default_min_total(profile, weights);
    g_autofree double *waited = weigh_waiting(profile, request->min_total / 10);

    GArray *candidates = g_array_new(false, false, sizeof(Candidate));
    Candidate heaviest = {0};
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        if (!(weights[id].total > 0) && isnan(forks[id]))
            continue;
        const Symbol *symbol = joined_profile_symbol(request->joined, profile_symbol(profile, id));
        const GraphFunction function = {
            .symbol = symbol,
            .weight = weights[id],
            .before = before ? before[id] : (FunctionWeight){.symbol = id},
            .is_highlighted = patterns_match(request->highlight, symbol->name),
            .is_cause = cause && cause->function == id,
            .is_placed = !isnan(forks[id]),
        };
        const double own = own_score(request, &function) + SCORE_OF_WAITING * waited[id];
        const Candidate candidate = {function, priority_of(&function, cause), own,
                                     .score = own + fmax(forks[id], 0)};
        function_counts_add(&shortlist->counts, &function);
        if (candidate.priority > PRIORITY_NONE || deserves_box(request, &function))
            g_array_append_val(candidates, candidate);
        if (!heaviest.function.symbol || weights[id].total > heaviest.function.weight.total)
            heaviest = candidate;
    }
    if (candidates->len == 0)
        g_array_append_val(candidates, heaviest);
    g_array_sort(candidates, compare_candidates);
    drop_minor_commands(candidates);
    return candidates;
}

typedef struct {
    double sum;
    double heaviest;
    double direct;
    double last; /* what is direct, and may end in the other function */
} Branches;

static Branches weigh_branches(const CallCounts *counts, size_t index, bool of_callers)
{
    Branches branches = {0};
    for (size_t other = 0; other < counts->function_count; other++) {
        const ReducedCall call = of_callers ? call_counts_at(counts, other, index)
                                            : call_counts_at(counts, index, other);
        if (other == index || call.all == 0)
            continue;
        branches.sum += call.all;
        branches.heaviest = fmax(branches.heaviest, call.all);
        branches.direct += call.direct;
        branches.last += fmin(call.direct, counts->innermost[other]);
    }
    return branches;
}

static double score_among(const CallCounts *counts, const Candidate *candidate)
{
    if (!candidate->function.is_placed)
        return PART_IF_UNPLACED * candidate->own_score;
    const FunctionWeight weight = candidate->function.weight;
    const FunctionIndex index = candidate->index;
    const Branches callers = weigh_branches(counts, index, true);
    const Branches callees = weigh_branches(counts, index, false);
    return candidate->own_score +
           SCORE_OF_FORK * fmin(callees.sum - callees.heaviest, weight.total) +
           SCORE_OF_JOIN * fmin(callers.sum - callers.heaviest, weight.total) +
           SCORE_OF_END * fmax(counts->innermost[index] - weight.self, 0) +
           SCORE_OF_START * counts->outermost[index] +
           SCORE_OF_DIRECT_CALL * (callers.direct + callees.direct) +
           SCORE_OF_LAST_CALL * callees.last;
}

static FunctionIndex *empty_indices(size_t count)
{
    FunctionIndex *indices = g_new(FunctionIndex, count + 1);
    memset(indices, 0xFF, (count + 1) * sizeof *indices);
    return indices;
}

/* A reduced tree of the first `count` candidates, numbered as they stand. */
static ReducedTree *reduce_to(const Profile *profile, const Candidate *candidates, size_t count)
{
    g_autofree FunctionIndex *indices = empty_indices(profile->symbols->count);
    for (size_t i = 0; i < count; i++)
        indices[candidates[i].function.weight.symbol] = (FunctionIndex)i;
    return reduced_tree_new(profile, indices, count);
}

/* Leaves `candidates` in the reverse order of their being cut. */
static void cut_in_rounds(const Profile *profile, Candidate *candidates, size_t count)
{
    g_autoptr(ReducedTree) tree = reduce_to(profile, candidates, count);
    while (count > 1) {
        g_auto(CallCounts) counts = reduced_tree_count(tree);
        for (size_t i = 0; i < count; i++) {
            candidates[i].index = (FunctionIndex)i;
            candidates[i].score = score_among(&counts, &candidates[i]);
        }
        qsort(candidates, count, sizeof *candidates, compare_candidates);
        g_autofree FunctionIndex *indices = empty_indices(count);
        count -= MAX(count / CUT_RATIO, 1);
        for (size_t i = 0; i < count; i++)
            indices[candidates[i].index] = (FunctionIndex)i;
        g_autoptr(ReducedTree) old = tree;
        tree = reduced_tree_cut(old, indices, count);
    }
}

Shortlist *shortlist_new(ShortlistRequest request)
{
    Shortlist *shortlist = g_new(Shortlist, 1);
    *shortlist =
        (Shortlist){request, .functions = g_array_new(false, false, sizeof(GraphFunction))};
    g_autoptr(GArray) found = find_candidates(shortlist);
    Candidate *candidates = (Candidate *)(void *)found->data;
    const size_t wanted = MAX(request.max_count, shortlist->counts.highlights);
    const size_t count = MIN(MIN(wanted, MAX_SHORTLIST), found->len);
    cut_in_rounds(request.profile, candidates, MIN(count + MORE_CANDIDATES, found->len));

    for (size_t i = 0; i < count; i++) {
        GraphFunction *function = &candidates[i].function;
        if (request.comparison)
            function->change =
                comparison_of_function(request.comparison, function->weight.symbol, RANK_BY_TOTAL);
        g_array_append_val(shortlist->functions, *function);
    }
    shortlist->tree = reduce_to(request.profile, candidates, count);
    if (request.comparison)
        shortlist->tree_before = reduce_to(request.comparison->before, candidates, count);
    return shortlist;
}

void shortlist_free(Shortlist *shortlist)
{
    g_array_unref(shortlist->functions);
    reduced_tree_free(shortlist->tree);
    g_clear_pointer(&shortlist->tree_before, reduced_tree_free);
    g_free(shortlist);
}
