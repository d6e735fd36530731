/* Tells a new call from work that only moved: to another name, another caller, or inline. */
#include "analysis/comparison/cause_search.h"

/* Some of the calls that only one side has, by their weight in each run. */
typedef struct {
    double *all;
    double *heaviest;
} Calls;

static void calls_clear(Calls *calls)
{
    g_free(calls->all);
    g_free(calls->heaviest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Calls, calls_clear)

/* Those of `side` from `caller` or, if `callee` is not NO_SYMBOL, from anywhere to that. */
static Calls calls_only_on(const Search *search, Side side, SymbolId caller, SymbolId callee)
{
    const JointRuns *joint = search->joint;
    const Node *nodes = joint->tree->nodes;
    const size_t runs = joint->run_count;
    g_autofree double *by_other_end = g_new0(double, runs * joint->symbols->count);
    for (NodeId id = 1; id < joint->tree->count; id++) {
        const SymbolId from = nodes[nodes[id].parent].symbol;
        const SymbolId to = nodes[id].symbol;
        const bool is_match =
            callee == NO_SYMBOL ? from == caller : to == callee && from != NO_SYMBOL;
        for (size_t run = 0; is_match && joint->is_outermost[id] && run < runs; run++)
            by_other_end[(callee == NO_SYMBOL ? to : from) * runs + run] +=
                runs_at(search, search->by_node, id)[run];
    }
    const Calls calls = {g_new0(double, runs), g_new0(double, runs)};
    for (SymbolId id = 0; id < joint->symbols->count; id++) {
        const double *call = runs_at(search, by_other_end, id);
        if (joint_mean(joint, call, AFTER - side) > 0)
            continue;
        for (size_t run = 0; run < runs; run++)
            calls.all[run] += call[run];
        if (joint_mean(joint, call, side) > joint_mean(joint, calls.heaviest, side))
            memcpy(calls.heaviest, call, runs * sizeof *call);
    }
    return calls;
}

/* The change less what the whole machine's speed explains. The speed of the stacks around the call
 * will not do, since they may hold the very work that moved. */
static double net_change(const Search *search, const double *runs)
{
    return joint_mean(search->joint, runs, AFTER) -
           exp(search->machine_shift) * joint_mean(search->joint, runs, BEFORE);
}

static double net_change_of_self(const Search *search, SymbolId function)
{
    double change = 0;
    for (NodeId id = 1; id < search->joint->tree->count; id++) {
        if (search->joint->tree->nodes[id].symbol == function)
            change += net_change(search, runs_at(search, search->self, id));
    }
    return change;
}

bool is_offset_by_own_weight(const Search *search, SymbolId caller, double change)
{
    return -net_change_of_self(search, caller) / change > 0.5;
}

static double *sum_of(const Search *search, const double *a, const double *b)
{
    double *sum = g_new(double, search->joint->run_count);
    for (size_t run = 0; run < search->joint->run_count; run++)
        sum[run] = a[run] + b[run];
    return sum;
}

/* Whether `opposite`, which only the other side has, may be `call` under another name or caller:
 * it weighs a quarter as much or more, and against the rest the difference is within noise. */
static bool is_offset_by(const Search *search, const double *call, const double *opposite)
{
    const JointRuns *joint = search->joint;
    g_autofree double *both = sum_of(search, call, opposite);
    const double rest =
        joint_mean(joint, search->by_node, BEFORE) - joint_mean(joint, both, BEFORE);
    return -net_change(search, opposite) / net_change(search, call) > 0.25 &&
           noise_is_reference(search->model, joint, rest) && !test_change(search, both).is_real;
}

bool renamed_calls_changed(const Search *search, SymbolId caller, double change)
{
    g_auto(Calls) old_calls = calls_only_on(search, BEFORE, caller, NO_SYMBOL);
    g_auto(Calls) new_calls = calls_only_on(search, AFTER, caller, NO_SYMBOL);
    g_autofree double *both = sum_of(search, old_calls.all, new_calls.all);
    return net_change(search, both) / change >= 0.5 && test_change(search, both).is_real;
}

CallAge age_of_one_sided_call(const Search *search, SymbolId caller, SymbolId function,
                              const double *call, Side with)
{
    const double change = net_change(search, call);
    g_auto(Calls) elsewhere = calls_only_on(search, AFTER - with, NO_SYMBOL, function);
    if (fabs(change + net_change(search, elsewhere.all)) < fabs(change) / 10 ||
        is_offset_by(search, call, elsewhere.heaviest))
        return CALL_FROM_ELSEWHERE;
    g_auto(Calls) alike = calls_only_on(search, with, caller, NO_SYMBOL);
    g_auto(Calls) opposite = calls_only_on(search, AFTER - with, caller, NO_SYMBOL);
    /* The work of an inlined function goes to its caller's own weight. */
    const double of_caller = net_change(search, alike.all) + net_change(search, opposite.all) +
                             net_change_of_self(search, caller);
    if (of_caller / change < 0.5 || is_offset_by(search, call, opposite.heaviest))
        return CALL_MOVED;
    return change / of_caller < MIN_CARRIED ? CALL_ONE_OF_SEVERAL : CALL_NEW;
}
