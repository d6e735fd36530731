/* A choice is worth what its functions are, less a penalty for the stacks that two of them share.
 * So it explains much of every input with names that do not nest: `parse`, `plan` and `execute`,
 * and not the `handle_query` above them or the `malloc` below. The search starts from the greedy
 * choice, and then tries each candidate in place of those that it overlaps. */
#include "analysis/groups/category_choice.h"

#include "analysis/groups/candidates.h"

#include <math.h>

enum {
    MAX_SEARCHED = MAX_CATEGORIES - 1, /* the last place is for the rest of a function */
    /* A trial may first take this many, so that five callees can displace small members. */
    MAX_IN_TRIAL = 2 * MAX_SEARCHED,
    MAX_ROUNDS = 12,
    /* An input with more paths or samples is judged by a few, which give shares to half a point. */
    MAX_WHOLE = 100000,
    SAMPLED_STACKS = 8000,

};

/* What each further name must add. It keeps a function from giving way to its three callees, which
 * explain no more. */
#define COST_OF_NAME 0.004

/* A function is shown as `serve (rest)` once other categories leave it less than the first part of
 * its weight, and take more than the second of the whole. */
#define MIN_KEPT 0.9
#define MIN_VISIBLE 0.002

/* Shares of the whole. What the categories leave of a function stays in "other" under the first.
 * What they leave of one that holds everything, as `main` does, needs the second to be named. */
#define MIN_REST 0.1
#define MUCH_REST 0.25

#define NO_MEMBER SIZE_MAX

typedef struct {
    size_t members[MAX_IN_TRIAL]; /* candidates */
    size_t count;
} Choice;

/* The stacks that hold both are in the worth of each. They are taken off once for that, and once
 * more so that nesting costs something: a callee with 10% loses 20% beside its caller. Only one
 * that comes and goes, and so is worth over twice its share, can pay for that. */
static double penalty(const Candidates *candidates, size_t a, size_t b)
{
    const CategoryCandidate *items = candidates->items;
    const double rate = fmin(items[a].worth / items[a].share, items[b].worth / items[b].share);
    return candidates_overlap(candidates, a, b) * (1 + fmax(rate, 1));
}

/* What a candidate adds to the other members. */
static double gain(const Candidates *candidates, const Choice *choice, size_t candidate)
{
    double sum = candidates->items[candidate].worth - COST_OF_NAME;
    for (size_t i = 0; i < choice->count; i++)
        sum -= choice->members[i] != candidate ? penalty(candidates, choice->members[i], candidate)
                                               : 0;
    return sum;
}

static double worth_of_choice(const Candidates *candidates, const Choice *choice)
{
    double sum = 0;
    for (Choice first = *choice; first.count > 0; first.count--)
        sum += gain(candidates, &first, first.members[first.count - 1]);
    return sum;
}

static bool are_nested(const Candidates *candidates, size_t a, size_t b)
{
    return a == b || candidates_overlap(candidates, a, b) >
                         fmin(candidates->items[a].share, candidates->items[b].share) / 2;
}

/* Adds the best while any adds anything, but none that is nested with `tried`. */
static void fill(const Candidates *candidates, Choice *choice, size_t tried, double *gains)
{
    for (size_t i = 0; i < candidates->count; i++)
        gains[i] = tried != NO_MEMBER && are_nested(candidates, i, tried)
                       ? 0
                       : gain(candidates, choice, i);
    for (size_t i = 0; i < choice->count; i++)
        gains[choice->members[i]] = 0;
    while (choice->count < MAX_IN_TRIAL) {
        size_t best = 0;
        for (size_t i = 1; i < candidates->count; i++)
            best = gains[i] > gains[best] ? i : best;
        if (!(gains[best] > 0))
            return;
        choice->members[choice->count++] = best;
        gains[best] = 0;
        for (size_t i = 0; i < candidates->count; i++)
            gains[i] -= gains[i] > 0 ? penalty(candidates, best, i) : 0;
    }
}

/* Drops the weakest until the rest are few enough, and all add something. */
static void trim(const Candidates *candidates, Choice *choice)
{
    while (choice->count > 0) {
        size_t weakest = 0;
        double least = INFINITY;
        for (size_t i = 0; i < choice->count; i++) {
            const double own = gain(candidates, choice, choice->members[i]);
            weakest = own < least ? i : weakest;
            least = fmin(least, own);
        }
        if (choice->count <= MAX_SEARCHED && least > 0)
            return;
        choice->members[weakest] = choice->members[--choice->count];
    }
}

static Choice try_candidate(const Candidates *candidates, const Choice *choice, size_t tried,
                            double *gains)
{
    Choice trial = {{tried}, 1};
    for (size_t i = 0; i < choice->count; i++) {
        if (!are_nested(candidates, choice->members[i], tried))
            trial.members[trial.count++] = choice->members[i];
    }
    fill(candidates, &trial, tried, gains);
    trim(candidates, &trial);
    return trial;
}

static Choice search(const Candidates *candidates)
{
    g_autofree double *gains = g_new0(double, candidates->count + 1);
    Choice best = {0};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        fill(candidates, &best, NO_MEMBER, gains);
        trim(candidates, &best);
        const Choice start = best;
        const double start_worth = worth_of_choice(candidates, &start);
        double best_worth = start_worth;
        for (size_t i = 0; i < candidates->count; i++) {
            const Choice trial = try_candidate(candidates, &start, i, gains);
            const double worth = worth_of_choice(candidates, &trial);
            if (worth > best_worth + 1e-9) {
                best = trial;
                best_worth = worth;
            }
        }
        if (best_worth == start_worth)
            break;
    }
    return best;
}

/* What is left over. */

/* For each node, the chosen function that its stack belongs to, or NO_SYMBOL. */
static SymbolId *find_owners(const WeighedInput *input, const ChosenFunction *chosen, size_t count)
{
    const Profile *profile = input->profile;
    g_autofree bool *is_chosen = g_new0(bool, profile->symbols->count + 1);
    for (size_t i = 0; i < count; i++)
        is_chosen[chosen[i].symbol] = true;
    SymbolId *owners = g_new(SymbolId, profile->tree->count);
    owners[ROOT] = NO_SYMBOL;
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        const bool decides =
            is_chosen[node->symbol] && !(profile->is_reversed && owners[node->parent] != NO_SYMBOL);
        owners[id] = decides ? node->symbol : owners[node->parent];
    }
    return owners;
}

/* What a further function would get. */
typedef struct {
    double unowned; /* the share that no chosen function has */
    double taken;   /* the share that it would take from them */
} Claim;

static void add_claims(const WeighedInput *input, const SymbolId *owners, Claim *claims)
{
    const CallTree *tree = input->profile->tree;
    g_autofree double *unowned = g_new0(double, tree->count);
    for (NodeId id = tree->count - 1; id > ROOT; id--) {
        const Node *node = &tree->nodes[id];
        unowned[id] += owners[id] == NO_SYMBOL ? node->self * input->scale : 0;
        unowned[node->parent] += unowned[id];
        claims[node->symbol].unowned += input->is_counted[id] ? unowned[id] : 0;
        claims[node->symbol].taken +=
            owners[id] != NO_SYMBOL && input->is_counted[id] ? node->total * input->scale : 0;
    }
}

/* The rest of a function that holds everything is just "other", unless that is much or its own. */
static double worth_of_rest(const FunctionPart *part, Claim claim)
{
    const bool says_more = part->share <= MAX_CATEGORY_SHARE || claim.unowned > MUCH_REST ||
                           part->self > claim.unowned / 2;
    return says_more && !part->repeats_caller && claim.unowned >= MIN_REST &&
                   claim.taken <= (1 - MIN_KEPT) * claim.unowned
               ? claim.unowned * part->fitness
               : 0;
}

/* The narrowest function that holds most of what the chosen ones leave, such as the loop of an
 * interpreter; or NO_SYMBOL. */
static SymbolId find_rest(const FunctionParts *parts, const ChosenFunction *chosen, size_t count)
{
    g_autofree Claim *claims = g_new0(Claim, parts->symbols->count + 1);
    for (size_t i = 0; i < parts->count; i++) {
        g_autofree SymbolId *owners = find_owners(&parts->inputs[i], chosen, count);
        add_claims(&parts->inputs[i], owners, claims);
    }
    double most = 0;
    for (SymbolId id = 0; id < parts->symbols->count; id++)
        most = fmax(most, worth_of_rest(&parts->of_symbol[id], claims[id]));
    SymbolId narrowest = NO_SYMBOL;
    for (SymbolId id = 0; id < parts->symbols->count && most > 0; id++) {
        const FunctionPart *part = &parts->of_symbol[id];
        if (worth_of_rest(part, claims[id]) >= MIN_KEPT * most &&
            (narrowest == NO_SYMBOL || part->share <= parts->of_symbol[narrowest].share))
            narrowest = id;
    }
    return narrowest;
}

static void mark_rests(const WeighedInput *input, ChosenFunction *chosen, size_t count)
{
    const CallTree *tree = input->profile->tree;
    g_autofree SymbolId *owners = find_owners(input, chosen, count);
    for (ChosenFunction *function = chosen; function < chosen + count; function++) {
        double total = 0;
        double kept = 0;
        for (NodeId id = 1; id < tree->count; id++) {
            const Node *node = &tree->nodes[id];
            total += node->symbol == function->symbol && input->is_counted[id] ? node->total : 0;
            kept += owners[id] == function->symbol ? node->self : 0;
        }
        function->is_rest |=
            kept < MIN_KEPT * total && total - kept > MIN_VISIBLE * tree_total(tree);
    }
}

/* As if only SAMPLED_STACKS samples had been taken, evenly along time where that is known. */
static Profile *sampled(const Profile *profile)
{
    const bool has_times = profile_has_times(profile) && !profile->times->has_snapshots;
    const size_t count = has_times ? profile->times->samples->len : profile->tree->count;
    const double period = tree_total(profile->tree) / SAMPLED_STACKS;
    Profile *copy = profile_new(profile->input, profile->symbols);
    copy->is_reversed = profile->is_reversed;
    copy->times = has_times ? times_new() : NULL;
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    /* One at random in each period, since at its middle they could fall into step with a loop. */
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    double passed = 0;
    double taken = 0;
    double next = g_rand_double(dice) * period;
    for (size_t i = 0; i < count; i++) {
        Sample sample = has_times ? g_array_index(profile->times->samples, Sample, i)
                                  : (Sample){(NodeId)i, .weight = profile->tree->nodes[i].self};
        passed += sample.weight;
        for (sample.weight = 0; next < passed && period > 0; sample.weight += period)
            next = (++taken + g_rand_double(dice)) * period;
        if (sample.weight == 0)
            continue;
        tree_path(profile->tree, sample.stack, path);
        sample.stack = tree_copy_path(copy->tree, profile->tree, path);
        profile_add_sample(copy, &sample);
    }
    tree_sum(copy->tree);
    return copy;
}

size_t category_choice(const Profile *const *profiles, size_t count,
                       ChosenFunction chosen[static MAX_CATEGORIES])
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    g_autofree const Profile **judged = g_new(const Profile *, count);
    for (size_t i = 0; i < count; i++) {
        const Profile *profile = judged[i] = profiles[i];
        const size_t samples = profile_has_times(profile) ? profile->times->samples->len : 0;
        if (MAX(profile->tree->count, samples) > MAX_WHOLE) {
            g_ptr_array_add(copies, sampled(profile));
            judged[i] = copies->pdata[copies->len - 1];
        }
    }

    g_autoptr(FunctionParts) parts = function_parts_new(judged, count);
    g_autoptr(Candidates) candidates = candidates_new(parts);
    const Choice choice = search(candidates);
    size_t chosen_count = 0;
    for (size_t i = 0; i < choice.count; i++)
        chosen[chosen_count++] =
            (ChosenFunction){candidates->items[choice.members[i]].symbol, false};
    const SymbolId rest = find_rest(parts, chosen, chosen_count);
    if (rest != NO_SYMBOL)
        chosen[chosen_count++] = (ChosenFunction){rest, false};
    for (size_t i = 0; i < count; i++)
        mark_rests(&parts->inputs[i], chosen, chosen_count);
    return chosen_count;
}
