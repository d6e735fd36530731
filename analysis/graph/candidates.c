#include "analysis/graph/candidates.h"

#include "analysis/pattern.h"

#include <math.h>

/* What a unit of weight is worth in each role. */
#define WORTH_OF_SELF 2.0
#define WORTH_OF_SELF_CHANGE 6.0
#define WORTH_OF_PASSING 0.02

/* By default a function needs this much of all stacks, or in a flat profile of the most self. */
#define MIN_OF_ALL 0.005
#define MIN_OF_HOTTEST 0.1

enum { MAX_COMMANDS = 8 };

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

void candidates_sort(Candidate *candidates, size_t count)
{
    qsort(candidates, count, sizeof *candidates, compare_candidates);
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
            commands++ < MAX_COMMANDS)
            g_array_index(candidates, Candidate, kept++) = candidate;
    }
    g_array_set_size(candidates, kept);
}

static double choose_least(const Profile *profile, const FunctionWeight *weights)
{
    double hottest = 0;
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        hottest = fmax(hottest, weights[id].self);
    return fmin(MIN_OF_ALL * tree_total(profile->tree), MIN_OF_HOTTEST * hottest);
}

GArray *candidates_find(Shortlist *shortlist)
{
    ShortlistRequest *request = &shortlist->request;
    const Profile *profile = request->profile;
    const Comparison *comparison = request->comparison;
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    g_autofree FunctionWeight *before = comparison ? functions_by_symbol(comparison->before) : NULL;
    g_autofree double *forks = weigh_forks(profile);
    if (isnan(request->least))
        request->least = choose_least(profile, weights);

    GArray *candidates = g_array_new(false, false, sizeof(Candidate));
    Candidate heaviest = {0};
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const bool is_placed = !isnan(forks[id]);
        if (!(weights[id].total > 0) && !is_placed)
            continue;
        const Symbol *symbol = profile_symbol(profile, id);
        const SymbolId old = comparison ? find_before(comparison, symbol) : NO_SYMBOL;
        const GraphFunction function = {
            symbol, weights[id],
            old == NO_SYMBOL ? (FunctionWeight){.symbol = NO_SYMBOL} : before[old],
            patterns_match(request->highlight, symbol->name), is_placed};
        const double own = own_worth(request, &function);
        const Candidate candidate = {function, own, .worth = own + fmax(forks[id], 0)};
        census_add(&shortlist->census, &function);
        if (deserves_box(request, &function))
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
