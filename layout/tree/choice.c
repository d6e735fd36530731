/* Highlights come first, then the heaviest calls. A call that only passes its weight on to one
 * callee needs no row of its own, and gets one if there are rows to spare. */
#include "layout/tree/choice.h"

#include <math.h>

/* The part of the rows for highlights, if they cannot all be shown. */
#define MATCH_PART 0.6

/* The most of its first call's weight that a shared row may lose on the way to its last. */
#define MAX_LOSS 0.2

/* In fewer rows, every one goes to a call that tells something. */
enum { MIN_ROWS_TO_UNFOLD = 12 };

/* However many rows there are, the middle of a longer chain stays folded. */
enum { UNFOLDED_AT_EACH_END = 16 };

typedef struct {
    const Calls *calls;
    Budget budget;
    uint32_t outermost_count;
    Choice *choices;
} Chooser;

/* How many of the heaviest calls, and of the highlights, are shown. */
typedef struct {
    uint32_t heavy;
    uint32_t matches;
} Cut;

typedef struct {
    size_t folded; /* rows, with every chain folded */
    size_t unfolded;
    size_t forks;
} Cost;

static double loss(const Call *from, const Call *to)
{
    return fmax(from->after - to->after, from->before - to->before);
}

/* What a shared row hides weighs less than any call that is shown for its weight. */
static bool can_fold(const Chooser *chooser, Cut cut, uint32_t index)
{
    const Call *calls = chooser->calls->items;
    const Choice *choice = &chooser->choices[index];
    if (choice->callee_count != 1 || calls[index].caller == 0 || calls[index].is_match ||
        calls[choice->callee].is_placeholder || chooser->budget.compacting == COMPACT_NEVER)
        return false;
    const Call *start = &calls[choice->run_start];
    const double lost = loss(start, &calls[choice->callee]);
    return lost < call_weight(&calls[cut.heavy - 1]) &&
           (choice->callee >= cut.heavy || lost <= MAX_LOSS * call_weight(start));
}

static void mark_shown(Chooser *chooser, Cut cut)
{
    const Calls *calls = chooser->calls;
    for (uint32_t i = 0; i < calls->count; i++) {
        const Call *call = &calls->items[i];
        chooser->choices[i] = (Choice){.is_shown = i < cut.heavy || call->match_rank < cut.matches};
        if (i > 0 && chooser->choices[i].is_shown) {
            chooser->choices[call->caller].callee_count++;
            chooser->choices[call->caller].callee = i;
        }
    }
}

static Cost apply_cut(Chooser *chooser, Cut cut)
{
    mark_shown(chooser, cut);
    const size_t sum_row = chooser->choices[0].callee_count < chooser->outermost_count;
    Cost cost = {sum_row, sum_row, 0};
    for (uint32_t i = 1; i < chooser->calls->count; i++) {
        Choice *choice = &chooser->choices[i];
        if (!choice->is_shown)
            continue;
        const Choice *caller = &chooser->choices[chooser->calls->items[i].caller];
        choice->run_start = caller->is_folded ? caller->run_start : i;
        choice->forks = caller->forks + (caller != chooser->choices && caller->callee_count > 1);
        choice->is_folded = can_fold(chooser, cut, i);
        cost.folded += !choice->is_folded;
        cost.unfolded++;
        cost.forks = MAX(cost.forks, choice->forks);
    }
    return cost;
}

/* Whether the cut needs no folding, or needs at most `part` of the rows when folded. */
static bool affords(Chooser *chooser, Cut cut, double part)
{
    const Budget *budget = &chooser->budget;
    const Cost cost = apply_cut(chooser, cut);
    return cost.forks <= budget->forks &&
           (cost.unfolded <= budget->rows ||
            (double)cost.folded <= ceil(part * (double)budget->rows));
}

/* Raises `count`, a field of `cut`, towards `most`. The cost may dip as it rises, so the result is
 * affordable but not always the highest that is. */
static void widen(Chooser *chooser, Cut *cut, uint32_t *count, uint32_t most, double part)
{
    uint32_t low = *count;
    for (*count = most; low < most; *count = low + (most - low + 1) / 2) {
        if (affords(chooser, *cut, part))
            low = *count;
        else
            most = *count - 1;
    }
}

static Cut choose_cut(Chooser *chooser)
{
    const Calls *calls = chooser->calls;
    Cut cut = {1, calls->match_count};
    if (cut.matches > 0 && !affords(chooser, cut, 1)) {
        cut.matches = affords(chooser, (Cut){1, 1}, 1);
        widen(chooser, &cut, &cut.matches, calls->match_count, MATCH_PART);
    }
    const bool unfolds = chooser->budget.compacting == COMPACT_AS_NEEDED && cut.matches == 0 &&
                         chooser->budget.rows >= MIN_ROWS_TO_UNFOLD;
    widen(chooser, &cut, &cut.heavy, calls->heavy_count, unfolds ? TELLING_PART : 1);
    return cut;
}

/* A folded call's claim to a spare row. */
typedef struct {
    uint32_t call;
    double merit;
} Claim;

static int compare_claims(gconstpointer left, gconstpointer right)
{
    const Claim *a = left;
    const Claim *b = right;
    return a->merit != b->merit ? (a->merit < b->merit) - (a->merit > b->merit)
                                : (a->call > b->call) - (a->call < b->call);
}

/* A row of its own tells the weight that a call keeps. Where none do, short heavy chains go first.
 */
static void claim_for_run(const Chooser *chooser, uint32_t start, GArray *claims)
{
    const Call *calls = chooser->calls->items;
    const Choice *choices = chooser->choices;
    uint32_t length = 0;
    for (uint32_t at = start; choices[at].is_folded; at = choices[at].callee)
        length++;
    for (uint32_t place = 0, at = start; place < length; place++, at = choices[at].callee) {
        const double kept = loss(&calls[at], &calls[choices[at].callee]);
        const Claim claim = {at, kept + call_weight(&calls[at]) / (20.0 * length)};
        if (MIN(place, length - 1 - place) < UNFOLDED_AT_EACH_END)
            g_array_append_val(claims, claim);
    }
}

static void unfold(Chooser *chooser, size_t spare_rows)
{
    Choice *choices = chooser->choices;
    g_autoptr(GArray) claims = g_array_new(false, false, sizeof(Claim));
    for (uint32_t i = 1; i < chooser->calls->count; i++) {
        if (choices[i].is_folded && choices[i].run_start == i)
            claim_for_run(chooser, i, claims);
    }
    g_array_sort(claims, compare_claims);
    for (guint i = 0; i < MIN(claims->len, spare_rows); i++)
        choices[g_array_index(claims, Claim, i).call].is_folded = false;
    for (uint32_t i = 1; i < chooser->calls->count; i++) {
        const Choice *caller = &choices[chooser->calls->items[i].caller];
        choices[i].run_start = caller->is_folded ? caller->run_start : i;
    }
}

Choice *choose_calls(const Calls *calls, const Profile *profile, Budget budget)
{
    Chooser chooser = {calls, budget, .choices = g_new0(Choice, calls->count)};
    const Node *nodes = profile->tree->nodes;
    for (NodeId at = nodes[ROOT].first_child; at != NO_NODE; at = nodes[at].next_sibling)
        chooser.outermost_count += nodes[at].total > 0;
    const Cost cost = apply_cut(&chooser, choose_cut(&chooser));
    if (budget.compacting == COMPACT_AS_NEEDED)
        unfold(&chooser, budget.rows - cost.folded);
    return chooser.choices;
}
