/* What a function explains depends on which others are shown: a fork is no fork once one of its
 * branches is gone. So the least telling are cut in rounds, and the calls counted anew for each. */
#include "analysis/graph/shortlist.h"

#include "analysis/graph/candidates.h"

#include <math.h>

/* What a unit of weight is worth in each role. */
#define WORTH_OF_FORK 1.0
#define WORTH_OF_JOIN 0.5
#define WORTH_OF_END 0.6   /* it stands for callees that are hidden */
#define WORTH_OF_START 0.3 /* it says where the stacks come from */
/* So that a long chain loses one run of functions, and has one dotted arrow in place of many. */
#define WORTH_OF_DIRECT_CALL 0.01
/* So that the run ends before the function in which the stacks do. */
#define WORTH_OF_LAST_CALL 0.02

/* The part of its worth that is left to a function which the input has in no stack. */
#define PART_IF_UNPLACED 0.3

enum {
    CUT_RATIO = 7,         /* one function in so many is cut in a round */
    MORE_CANDIDATES = 100, /* than are wanted, in the first round */
};

void census_add(Census *census, const GraphFunction *function)
{
    const FrameKind kind = function->symbol->kind;
    census->functions += kind_is_function(kind);
    census->self += kind_is_function(kind) ? function->weight.self : 0;
    census->commands += kind == KIND_COMMAND;
    census->highlights += function->is_highlighted;
}

typedef struct {
    double sum;
    double heaviest;
    double direct;
    double last; /* what is direct, and may end in the other function */
} Branches;

static Branches weigh_branches(const CallCounts *counts, size_t slot, bool of_callers)
{
    Branches branches = {0};
    for (size_t other = 0; other < counts->slot_count; other++) {
        const ReducedCall call =
            of_callers ? call_counts_at(counts, other, slot) : call_counts_at(counts, slot, other);
        if (other == slot || call.all == 0)
            continue;
        branches.sum += call.all;
        branches.heaviest = fmax(branches.heaviest, call.all);
        branches.direct += call.direct;
        branches.last += fmin(call.direct, counts->innermost[other]);
    }
    return branches;
}

static double worth_among(const CallCounts *counts, const Candidate *candidate)
{
    if (!candidate->function.is_placed)
        return PART_IF_UNPLACED * candidate->own_worth;
    const FunctionWeight weight = candidate->function.weight;
    const Slot slot = candidate->slot;
    const Branches callers = weigh_branches(counts, slot, true);
    const Branches callees = weigh_branches(counts, slot, false);
    return candidate->own_worth +
           WORTH_OF_FORK * fmin(callees.sum - callees.heaviest, weight.total) +
           WORTH_OF_JOIN * fmin(callers.sum - callers.heaviest, weight.total) +
           WORTH_OF_END * fmax(counts->innermost[slot] - weight.self, 0) +
           WORTH_OF_START * counts->outermost[slot] +
           WORTH_OF_DIRECT_CALL * (callers.direct + callees.direct) +
           WORTH_OF_LAST_CALL * callees.last;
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
static void cut_in_rounds(const Profile *profile, Candidate *candidates, size_t count)
{
    g_autoptr(Digest) digest = digest_of(profile, candidates, count, false);
    while (count > 1) {
        g_auto(CallCounts) counts = digest_count(digest);
        for (size_t i = 0; i < count; i++) {
            candidates[i].slot = (Slot)i;
            candidates[i].worth = worth_among(&counts, &candidates[i]);
        }
        candidates_sort(candidates, count);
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
    g_autoptr(GArray) found = candidates_find(shortlist);
    Candidate *candidates = &g_array_index(found, Candidate, 0);
    const size_t wanted = MAX(request.most, shortlist->census.highlights);
    const size_t count = MIN(MIN(wanted, SHORTLIST_LONGEST), found->len);
    cut_in_rounds(request.profile, candidates, MIN(count + MORE_CANDIDATES, found->len));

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
