#include "analysis/groups/candidates.h"

#include "analysis/time/steps.h"
#include "model/compare.h"

#include <math.h>

enum {
    MAX_CANDIDATES = 400,
    SAMPLES_PER_STEP = 40,
    MIN_STEPS = 8,
    MAX_STEPS = 2000,
};

/* A category with most of the weight tells little, so its share past 50% counts only this much. A
 * function with 60% is then worth 51%, and gives way to callees that explain 52%. One with 80%
 * still stays whole if its callees are all small. */
#define WORTH_OF_EXCESS 0.1

/* A function that runs in only half of the steps has a concentration of 0.69, the logarithm of 2.
 * From there on it comes and goes, and its 3% are worth as much as a steady 12%. A higher one earns
 * no more, or each phase would give way to its own shorter phases. */
#define FULL_CONCENTRATION 0.69
#define WORTH_OF_BURSTS 3

/* A steady function with less is no category. */
#define MIN_STEADY_SHARE 0.02

#define NO_CANDIDATE UINT32_MAX

static int compare_worth(gconstpointer left, gconstpointer right)
{
    const CategoryCandidate *a = left;
    const CategoryCandidate *b = right;
    return a->worth != b->worth ? COMPARE(b->worth, a->worth) : COMPARE(a->symbol, b->symbol);
}

static GArray *list_candidates(const FunctionParts *parts)
{
    GArray *listed = g_array_new(false, false, sizeof(CategoryCandidate));
    for (SymbolId id = 0; id < parts->symbols->count; id++) {
        const FunctionPart *part = &parts->of_symbol[id];
        const double explained = part->share - (1 - WORTH_OF_EXCESS) * part->excess;
        if (part->fitness > 0 && !part->repeats_caller && part->share <= MAX_CATEGORY_SHARE)
            g_array_append_vals(
                listed, &(CategoryCandidate){id, part->share, explained * part->fitness}, 1);
    }
    g_array_sort(listed, compare_worth);
    return g_array_set_size(listed, MIN(listed->len, MAX_CANDIDATES));
}

/* The candidates on each stack of one input, as a list from the innermost. */
typedef struct {
    const Node *nodes;
    const uint32_t *of_symbol;
    NodeId
        *innermost; /* for each node, itself or the nearest caller that counts for one; or ROOT */
} Nesting;

static Nesting nesting_of(const WeighedInput *input, const uint32_t *of_symbol)
{
    const CallTree *tree = input->profile->tree;
    const Nesting nesting = {tree->nodes, of_symbol, g_new0(NodeId, tree->count)};
    for (NodeId id = 1; id < tree->count; id++) {
        const bool counts =
            input->is_counted[id] && of_symbol[tree->nodes[id].symbol] != NO_CANDIDATE;
        nesting.innermost[id] = counts ? id : nesting.innermost[tree->nodes[id].parent];
    }
    return nesting;
}

static NodeId next_outer(const Nesting *nesting, NodeId node)
{
    return nesting->innermost[nesting->nodes[node].parent];
}

static size_t candidate_at(const Nesting *nesting, NodeId node)
{
    return nesting->of_symbol[nesting->nodes[node].symbol];
}

static void add_overlaps(Candidates *candidates, const WeighedInput *input, const Nesting *nesting)
{
    for (NodeId id = 1; id < input->profile->tree->count; id++) {
        if (nesting->innermost[id] != id)
            continue;
        double *within = &candidates->overlaps[candidate_at(nesting, id) * candidates->count];
        const double share = nesting->nodes[id].total * input->scale;
        for (NodeId outer = next_outer(nesting, id); outer != ROOT;
             outer = next_outer(nesting, outer))
            within[candidate_at(nesting, outer)] += share;
    }
}

/* From 0 to 1, how far the weights of one function in the steps are from following those of `all`:
 * the divergence of Kullback and Leibler, less twice what as few samples have by chance. */
static double concentration(const double *own, const double *all, size_t steps, double samples)
{
    double own_sum = 0;
    double all_sum = 0;
    double divergence = 0;
    for (size_t step = 0; step < steps; step++) {
        own_sum += own[step];
        all_sum += all[step];
        divergence += own[step] > 0 ? own[step] * log(own[step] / all[step]) : 0;
    }
    if (!(own_sum > 0))
        return 0;
    divergence = divergence / own_sum - log(own_sum / all_sum);
    return CLAMP((divergence - (double)steps / samples) / FULL_CONCENTRATION, 0, 1);
}

/* Adds to `bursts` each candidate's share times its concentration in time. */
static void add_bursts(const Candidates *candidates, const WeighedInput *input,
                       const Nesting *nesting, double *bursts)
{
    const Times *times = input->profile->times;
    const guint wanted = times ? MIN(times->samples->len / SAMPLES_PER_STEP, MAX_STEPS) : 0;
    if (wanted < MIN_STEPS || times->has_snapshots || !(times->end > times->start))
        return;
    const Steps steps =
        steps_between(times->start, times->end, (times->end - times->start) / wanted);
    g_autofree double *all = g_new0(double, steps.count);
    g_autofree double *own = g_new0(double, steps.count * candidates->count + 1);
    g_autofree double *shares = g_new0(double, candidates->count + 1);
    g_autofree double *samples = g_new0(double, candidates->count + 1);
    for (g_auto(StepWalk) walk = step_walk(steps, times); step_walk_next(&walk);) {
        all[walk.step] += walk.weight;
        for (NodeId node = nesting->innermost[walk.sample->stack]; node != ROOT;
             node = next_outer(nesting, node)) {
            const size_t candidate = candidate_at(nesting, node);
            own[candidate * steps.count + walk.step] += walk.weight;
            shares[candidate] += walk.weight * input->scale;
            samples[candidate]++;
        }
    }
    for (size_t i = 0; i < candidates->count; i++)
        bursts[i] += shares[i] * concentration(&own[i * steps.count], all, steps.count, samples[i]);
}

Candidates *candidates_new(const FunctionParts *parts)
{
    GArray *listed = list_candidates(parts);
    const size_t count = listed->len;
    Candidates *candidates = g_new(Candidates, 1);
    *candidates = (Candidates){(CategoryCandidate *)(void *)g_array_free(listed, false), count,
                               g_new0(double, count *count + 1)};
    g_autofree uint32_t *of_symbol = g_new(uint32_t, parts->symbols->count + 1);
    for (SymbolId id = 0; id < parts->symbols->count; id++)
        of_symbol[id] = NO_CANDIDATE;
    for (uint32_t i = 0; i < count; i++)
        of_symbol[candidates->items[i].symbol] = i;

    g_autofree double *bursts = g_new0(double, count + 1);
    for (size_t i = 0; i < parts->count; i++) {
        const Nesting nesting = nesting_of(&parts->inputs[i], of_symbol);
        add_overlaps(candidates, &parts->inputs[i], &nesting);
        add_bursts(candidates, &parts->inputs[i], &nesting, bursts);
        g_free(nesting.innermost);
    }
    for (size_t i = 0; i < count; i++) {
        CategoryCandidate *candidate = &candidates->items[i];
        const double factor = 1 + WORTH_OF_BURSTS * bursts[i] / candidate->share;
        candidate->worth *= factor * candidate->share >= MIN_STEADY_SHARE ? factor : 0;
    }
    return candidates;
}

void candidates_free(Candidates *candidates)
{
    g_free(candidates->items);
    g_free(candidates->overlaps);
    g_free(candidates);
}
