/* What a function explains depends on which others are shown: a fork is no fork once one of its
 * branches is gone. So the least telling are cut in rounds, and the calls counted anew for each. */
#include "model/shortlist.h"

#include "model/pattern.h"

#include <math.h>

/* What a unit of weight is worth in each role. */
#define WORTH_OF_SELF 2.0
#define WORTH_OF_SELF_CHANGE 6.0
#define WORTH_OF_FORK 1.0
#define WORTH_OF_JOIN 0.5
#define WORTH_OF_END 0.6   /* it stands for callees that are hidden */
#define WORTH_OF_START 0.3 /* it says where the stacks come from */
#define WORTH_OF_PASSING 0.04

/* The part of its worth that is left to a function which the input has in no stack. */
#define PART_IF_UNPLACED 0.3

/* One function in so many is cut in a round. */
enum { CUT_RATIO = 7 };

enum { MOST_COMMANDS = 8 };

typedef struct {
    GraphFunction function;
    Slot slot; /* in the digest of the current round */
    double worth;
} Candidate;

static int compare_candidates(gconstpointer left, gconstpointer right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->function.is_highlighted != b->function.is_highlighted)
        return a->function.is_highlighted ? -1 : 1;
    if (a->worth != b->worth)
        return a->worth > b->worth ? -1 : 1;
    const int by_name = strcmp(a->function.symbol->name, b->function.symbol->name);
    return by_name ? by_name : (int)a->function.symbol->kind - (int)b->function.symbol->kind;
}

/* A reversed stack spends its weight in its first frame. */
static FunctionWeight *weigh_functions(const Profile *profile)
{
    FunctionWeight *weights = functions_by_symbol(profile);
    if (!profile->is_reversed)
        return weights;
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++) {
        const NodeId first = tree_find_child(profile->tree, ROOT, symbol);
        weights[symbol].self = first == NO_NODE ? 0 : profile_node(profile, first)->total;
    }
    return weights;
}

/* For each SymbolId, the weight that does not go on to the heaviest callee; NAN if no stack has it.
 */
static double *weigh_forks(const Profile *profile)
{
    const Node *nodes = profile->tree->nodes;
    double *forks = g_new(double, profile->symbols->count + 1);
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++)
        forks[symbol] = NAN;
    g_autofree double *heaviest = g_new0(double, profile->tree->count);
    for (NodeId id = profile->tree->count - 1; id > ROOT; id--) {
        const Node *node = &nodes[id];
        if (node->total > 0)
            forks[node->symbol] =
                fmax(forks[node->symbol], 0) + node->total - node->self - heaviest[id];
        heaviest[node->parent] = MAX(heaviest[node->parent], node->total);
    }
    return forks;
}

/* A folded file does not tell commands from functions, so either may stand for the other. */
static SymbolId find_before(const Comparison *comparison, const Symbol *symbol)
{
    const Symbols *before = comparison->before->symbols;
    const Span name = symbol_name(symbol);
    const bool is_command = symbol->kind == KIND_COMMAND;
    const SymbolId same = symbols_find(before, name, is_command);
    if (same != NO_SYMBOL ||
        symbols_find(comparison->after->symbols, name, !is_command) != NO_SYMBOL)
        return same;
    return symbols_find(before, name, !is_command);
}

/* The part of its worth that does not depend on other functions. */
static double own_worth(const ShortlistRequest *request, const GraphFunction *function)
{
    const double worth =
        WORTH_OF_SELF * function->weight.self + WORTH_OF_PASSING * function->weight.total;
    if (!request->comparison)
        return worth;
    return worth + WORTH_OF_SELF_CHANGE *
                       fabs(comparison_difference(request->comparison, function->before.self,
                                                  function->weight.self));
}

/* Frames with no symbol share a name but are not one function, so as callers they would join paths
 * that have nothing in common. They get a box only for the weight that is spent in them. */
static bool deserves_box(const ShortlistRequest *request, const GraphFunction *function)
{
    const FrameKind kind = function->symbol->kind;
    if (function->is_highlighted)
        return true;
    if (kind == KIND_PLACEHOLDER)
        return false;
    if (!function->is_placed)
        return function->weight.self > 2 * request->least;
    if (kind == KIND_NO_SYMBOL)
        return function->weight.self >= fmax(request->least, function->weight.total / 10);
    const double before =
        request->comparison ? -comparison_difference(request->comparison, function->before.total, 0)
                            : 0;
    return fmax(function->weight.total, before) >= request->least;
}

/* Dozens of threads that run the same code would leave no room for that code. */
static void drop_minor_commands(GArray *candidates)
{
    size_t commands = 0;
    guint kept = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate candidate = g_array_index(candidates, Candidate, i);
        if (candidate.function.symbol->kind != KIND_COMMAND || candidate.function.is_highlighted ||
            commands++ < MOST_COMMANDS)
            g_array_index(candidates, Candidate, kept++) = candidate;
    }
    g_array_set_size(candidates, kept);
}

/* Candidate, by a first guess at their worth. If nothing deserves a box, the heaviest gets one. */
static GArray *find_candidates(Shortlist *shortlist)
{
    const ShortlistRequest *request = &shortlist->request;
    const Profile *profile = request->profile;
    const Comparison *comparison = request->comparison;
    g_autofree FunctionWeight *weights = weigh_functions(profile);
    g_autofree FunctionWeight *before = comparison ? weigh_functions(comparison->before) : NULL;
    g_autofree double *forks = weigh_forks(profile);
    GArray *candidates = g_array_new(false, false, sizeof(Candidate));
    Candidate heaviest = {0};
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        if (!(weights[id].total > 0))
            continue;
        const Symbol *symbol = profile_symbol(profile, id);
        const SymbolId old = comparison ? find_before(comparison, symbol) : NO_SYMBOL;
        const GraphFunction function = {
            symbol, weights[id], old == NO_SYMBOL ? (FunctionWeight){NO_SYMBOL, 0, 0} : before[old],
            patterns_match(request->highlight, symbol->name), !isnan(forks[id])};
        const Candidate candidate = {function, .worth = own_worth(request, &function) +
                                                        WORTH_OF_FORK * fmax(forks[id], 0)};
        shortlist->function_count += kind_is_function(symbol->kind);
        shortlist->function_self += kind_is_function(symbol->kind) ? weights[id].self : 0;
        shortlist->command_count += symbol->kind == KIND_COMMAND;
        shortlist->highlight_count += function.is_highlighted;
        if (deserves_box(request, &function))
            g_array_append_val(candidates, candidate);
        if (weights[id].total > heaviest.function.weight.total)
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
} Branches;

static Branches weigh_branches(const CallCounts *counts, size_t slot, bool of_callers)
{
    Branches branches = {0};
    for (size_t other = 0; other < counts->slot_count; other++) {
        const CallWeight call =
            of_callers ? call_counts_at(counts, other, slot) : call_counts_at(counts, slot, other);
        if (other != slot)
            branches = (Branches){branches.sum + call.all, MAX(branches.heaviest, call.all)};
    }
    return branches;
}

static double worth_among(const CallCounts *counts, const ShortlistRequest *request,
                          const Candidate *candidate)
{
    const FunctionWeight weight = candidate->function.weight;
    const Slot slot = candidate->slot;
    const Branches callers = weigh_branches(counts, slot, true);
    const Branches callees = weigh_branches(counts, slot, false);
    const double own = own_worth(request, &candidate->function);
    if (!candidate->function.is_placed)
        return PART_IF_UNPLACED * own;
    return own + WORTH_OF_FORK * fmin(callees.sum - callees.heaviest, weight.total) +
           WORTH_OF_JOIN * fmin(callers.sum - callers.heaviest, weight.total) +
           WORTH_OF_END * fmax(counts->innermost[slot] - weight.self, 0) +
           WORTH_OF_START * counts->outermost[slot];
}

static Slot *empty_slots(size_t count)
{
    Slot *slots = g_new(Slot, count + 1);
    memset(slots, 0xFF, (count + 1) * sizeof *slots);
    return slots;
}

/* A digest of the first `count` candidates, whose slots are their indices. */
static Digest *digest_of(const Profile *profile, const Candidate *candidates, size_t count,
                         bool is_baseline)
{
    g_autofree Slot *slots = empty_slots(profile->symbols->count);
    for (size_t i = 0; i < count; i++) {
        const GraphFunction *function = &candidates[i].function;
        const SymbolId symbol = is_baseline ? function->before.symbol : function->weight.symbol;
        if (symbol != NO_SYMBOL)
            slots[symbol] = (Slot)i;
    }
    return digest_new(profile, slots, count);
}

/* Leaves `candidates` in the reverse order of their being cut. */
static void cut_in_rounds(const ShortlistRequest *request, Candidate *candidates, size_t count)
{
    g_autoptr(Digest) digest = digest_of(request->profile, candidates, count, false);
    while (count > 1) {
        g_auto(CallCounts) counts = digest_count(digest);
        for (size_t i = 0; i < count; i++) {
            candidates[i].slot = (Slot)i;
            candidates[i].worth = worth_among(&counts, request, &candidates[i]);
        }
        qsort(candidates, count, sizeof *candidates, compare_candidates);
        g_autofree Slot *slots = empty_slots(count);
        count -= MAX(count / CUT_RATIO, 1);
        for (size_t i = 0; i < count; i++)
            slots[candidates[i].slot] = (Slot)i;
        g_autoptr(Digest) old = digest;
        digest = digest_cut(old, slots, count);
    }
}

Shortlist *shortlist_new(ShortlistRequest request)
{
    Shortlist *shortlist = g_new(Shortlist, 1);
    *shortlist =
        (Shortlist){request, .functions = g_array_new(false, false, sizeof(GraphFunction))};
    g_autoptr(GArray) found = find_candidates(shortlist);
    Candidate *candidates = &g_array_index(found, Candidate, 0);
    const size_t wanted = MAX(request.most, shortlist->highlight_count);
    const size_t count = MIN(MIN(wanted, SHORTLIST_LONGEST), found->len);
    cut_in_rounds(&request, candidates, MIN(count + 100, found->len));

    for (size_t i = 0; i < count; i++)
        g_array_append_val(shortlist->functions, candidates[i].function);
    shortlist->digest = digest_of(request.profile, candidates, count, false);
    if (request.comparison)
        shortlist->digest_before = digest_of(request.comparison->before, candidates, count, true);
    return shortlist;
}

void shortlist_free(Shortlist *shortlist)
{
    g_array_unref(shortlist->functions);
    digest_free(shortlist->digest);
    g_clear_pointer(&shortlist->digest_before, digest_free);
    g_free(shortlist);
}
