#include "model/calls.h"

#include "model/calls_order.h"
#include "model/compare.h"

#include <math.h>

static int compare_calls(gconstpointer left, gconstpointer right)
{
    const CallWeight *a = left;
    const CallWeight *b = right;
    if (a->caller != b->caller)
        return a->caller < b->caller ? -1 : 1;
    return COMPARE(a->callee, b->callee);
}

/* The CallWeight of `calls` with repeats of a pair added up, by caller and then by callee. */
static GArray *calls_summed(const GArray *calls)
{
    GArray *summed = g_array_sized_new(false, false, sizeof(CallWeight), calls->len + 1);
    g_array_sort(g_array_append_vals(summed, calls->data, calls->len), compare_calls);
    guint kept = 0;
    for (guint i = 0; i < summed->len; i++) {
        const CallWeight call = g_array_index(summed, CallWeight, i);
        CallWeight *last = kept > 0 ? &g_array_index(summed, CallWeight, kept - 1) : NULL;
        if (last && compare_calls(last, &call) == 0) {
            last->weight += call.weight;
            last->count += call.count;
        } else {
            g_array_index(summed, CallWeight, kept++) = call;
        }
    }
    return g_array_set_size(summed, kept);
}

/* One of the places in the tree where a function stands. */
typedef struct {
    NodeId node;
    double share;       /* of the function */
    double share_up_to; /* with the places before it */
} Place;

typedef struct {
    FunctionWeight stated;
    double estimated_total;
    GArray *places; /* Place; NULL while it has none */
} Function;

typedef struct {
    Profile *profile;
    CallIndex index;
    uint32_t call_count;
    Function *functions;
    SymbolId *order;
} Estimate;

static Estimate estimate_new(Profile *profile)
{
    g_autoptr(GArray) repeated = profile->calls;
    profile->calls = calls_summed(repeated);
    const uint32_t count = profile->symbols->count;
    Estimate estimate = {
        .profile = profile,
        .index = {&g_array_index(profile->calls, CallWeight, 0), g_new0(uint32_t, count + 1), count,
                  g_new0(double, profile->calls->len), g_new0(double, count)},
        .call_count = profile->calls->len,
        .functions = g_new0(Function, count),
    };
    for (uint32_t i = 0; i < estimate.call_count; i++)
        estimate.index.first_call[estimate.index.calls[i].caller + 1]++;
    for (SymbolId id = 0; id < count; id++)
        estimate.index.first_call[id + 1] += estimate.index.first_call[id];
    for (guint i = 0; i < profile->stated->len; i++) {
        const FunctionWeight *row = &g_array_index(profile->stated, FunctionWeight, i);
        FunctionWeight *sum = &estimate.functions[row->symbol].stated;
        *sum = (FunctionWeight){row->symbol, sum->self + row->self, sum->total + row->total,
                                sum->calls + row->calls};
    }
    return estimate;
}

static void estimate_clear(Estimate *estimate)
{
    g_free(estimate->index.first_call);
    g_free(estimate->index.call_shares);
    g_free(estimate->index.root_shares);
    g_free(estimate->functions);
    g_free(estimate->order);
}

/* What the calls of one function add up to. */
typedef struct {
    double weight; /* NAN if that of any call is */
    double count;
    double recursive_count;
} Entries;

static void share_among_callers(Estimate *estimate)
{
    CallIndex *index = &estimate->index;
    g_autofree Entries *entries = g_new0(Entries, index->function_count);
    for (const CallWeight *call = index->calls; call < index->calls + estimate->call_count;
         call++) {
        if (call->caller == call->callee) {
            entries[call->callee].recursive_count += call->count;
        } else {
            entries[call->callee].weight += call->weight;
            entries[call->callee].count += call->count;
        }
    }
    /* Rounding leaves weight over too, so only the counts prove a call from outside. */
    for (SymbolId id = 0; id < index->function_count; id++) {
        const FunctionWeight *stated = &estimate->functions[id].stated;
        const Entries *sum = &entries[id];
        const double from_outside = stated->calls - sum->count - sum->recursive_count;
        if (from_outside > 0)
            index->root_shares[id] = sum->weight > 0 && stated->total > sum->weight
                                         ? 1 - sum->weight / stated->total
                                         : from_outside / (from_outside + sum->count);
    }
    for (uint32_t i = 0; i < estimate->call_count; i++) {
        const CallWeight *call = &index->calls[i];
        const Entries *sum = &entries[call->callee];
        const double share =
            sum->weight > 0 ? call->weight / sum->weight : call->count / fmax(sum->count, 1);
        if (call->caller != call->callee)
            index->call_shares[i] = share * (1 - index->root_shares[call->callee]);
    }
}

/* Gives the shares of the calls that point back to the callee's other callers. */
static void cut_cycles(Estimate *estimate)
{
    CallIndex *index = &estimate->index;
    g_autofree double *kept = g_new0(double, index->function_count);
    g_autofree bool *is_placed = g_new0(bool, index->function_count);
    for (uint32_t rank = 0; rank < index->function_count; rank++) {
        const SymbolId id = estimate->order[rank];
        is_placed[id] = true;
        if (kept[id] == 0)
            index->root_shares[id] = 1;
        kept[id] += index->root_shares[id];
        index->root_shares[id] /= kept[id];
        for (uint32_t i = index->first_call[id]; i < index->first_call[id + 1]; i++) {
            if (is_placed[index->calls[i].callee])
                index->call_shares[i] = 0;
            kept[index->calls[i].callee] += index->call_shares[i];
        }
    }
    for (uint32_t i = 0; i < estimate->call_count; i++)
        index->call_shares[i] /= kept[index->calls[i].callee];
}

static double estimated_weight(const Estimate *estimate, uint32_t call)
{
    const Function *callee = &estimate->functions[estimate->index.calls[call].callee];
    return estimate->index.call_shares[call] * callee->estimated_total;
}

/* Returns the sum over all calls. */
static double estimate_totals(Estimate *estimate)
{
    const CallIndex *index = &estimate->index;
    double all_calls = 0;
    for (uint32_t rank = index->function_count; rank-- > 0;) {
        const SymbolId id = estimate->order[rank];
        double callees = 0;
        for (uint32_t i = index->first_call[id]; i < index->first_call[id + 1]; i++)
            callees += estimated_weight(estimate, i);
        estimate->functions[id].estimated_total = estimate->functions[id].stated.self + callees;
        all_calls += callees;
    }
    return all_calls;
}

static void add_place(Estimate *estimate, SymbolId id, NodeId parent, double share)
{
    Function *function = &estimate->functions[id];
    if (!function->places)
        function->places = g_array_new(false, false, sizeof(Place));
    GArray *places = function->places;
    const double before =
        places->len > 0 ? g_array_index(places, Place, places->len - 1).share_up_to : 0;
    const Place place = {tree_child(estimate->profile->tree, parent, id), share, before + share};
    g_array_append_val(places, place);
    profile_add_sample(estimate->profile,
                       &(Sample){.stack = place.node, .weight = share * function->stated.self});
}

static const Place *place_at_share(const GArray *places, double share)
{
    guint low = 0;
    for (guint high = places->len - 1; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(places, Place, middle).share_up_to < share)
            low = middle + 1;
        else
            high = middle;
    }
    return &g_array_index(places, Place, low);
}

/* The number of paths can be exponential in the number of calls. So a call that is too light to
 * follow all of its caller's places follows `max_places` of them, evenly spaced by share. */
static void place_call(Estimate *estimate, uint32_t call, double max_places)
{
    const GArray *places = estimate->functions[estimate->index.calls[call].caller].places;
    const SymbolId callee = estimate->index.calls[call].callee;
    const double share = estimate->index.call_shares[call];
    const guint count = (guint)CLAMP(max_places, 1, places->len);
    for (guint i = 0; i < count; i++) {
        if (count == places->len) {
            const Place *place = &g_array_index(places, Place, i);
            add_place(estimate, callee, place->node, share * place->share);
        } else {
            add_place(estimate, callee, place_at_share(places, (i + 0.5) / count)->node,
                      share / count);
        }
    }
}

static void grow_tree(Estimate *estimate, double all_calls)
{
    const CallIndex *index = &estimate->index;
    for (uint32_t rank = 0; rank < index->function_count; rank++) {
        const SymbolId id = estimate->order[rank];
        Function *function = &estimate->functions[id];
        if (index->root_shares[id] > 0 && function->estimated_total > 0)
            add_place(estimate, id, ROOT, index->root_shares[id]);
        if (!function->places)
            continue;
        for (uint32_t i = index->first_call[id]; i < index->first_call[id + 1]; i++) {
            const double weight = estimated_weight(estimate, i);
            if (weight > 0)
                place_call(estimate, i, ceil(weight / all_calls * MAX_SHARED_PATHS));
        }
        g_clear_pointer(&function->places, g_array_unref);
    }
}

typedef struct {
    double weight; /* of its functions themselves, and of the calls that leave it */
    uint32_t size;
} Component;

static Component *weigh_components(const Estimate *estimate, const uint32_t *numbers)
{
    const CallIndex *index = &estimate->index;
    Component *components = g_new0(Component, index->function_count);
    for (SymbolId id = 0; id < index->function_count; id++) {
        Component *component = &components[numbers[id]];
        component->size++;
        component->weight += estimate->functions[id].stated.self;
        for (uint32_t i = index->first_call[id]; i < index->first_call[id + 1]; i++) {
            if (numbers[index->calls[i].callee] != numbers[id])
                component->weight += index->calls[i].weight;
        }
    }
    return components;
}

/* Each turn of a cycle counts what lies below it again. Returns whether there is a cycle. */
static bool settle_totals(const Estimate *estimate, const uint32_t *numbers)
{
    g_autofree Component *components = weigh_components(estimate, numbers);
    GArray *rows = g_array_set_size(estimate->profile->stated, 0);
    bool has_cycle = false;
    for (SymbolId id = 0; id < estimate->index.function_count; id++) {
        FunctionWeight *stated = &estimate->functions[id].stated;
        const Component *component = &components[numbers[id]];
        has_cycle |= component->size > 1;
        if (isnan(stated->total))
            stated->total = estimate->functions[id].estimated_total;
        else if (component->size > 1)
            stated->total = fmin(stated->total, component->weight);
        stated->total = fmin(stated->total, estimate->profile->total);
        if (stated->total > 0 || stated->self > 0 || stated->calls > 0)
            g_array_append_val(rows, *stated);
    }
    for (uint32_t i = 0; i < estimate->call_count; i++) {
        CallWeight *call = &estimate->index.calls[i];
        if (isnan(call->weight))
            call->weight = estimated_weight(estimate, i);
        call->weight = fmin(call->weight, estimate->profile->total);
        if (numbers[call->caller] == numbers[call->callee])
            call->weight = fmin(call->weight, fmin(estimate->functions[call->caller].stated.total,
                                                   estimate->functions[call->callee].stated.total));
    }
    return has_cycle;
}

bool profile_estimate_stacks(Profile *profile)
{
    if (profile->symbols->count == 0)
        return false;
    Estimate estimate = estimate_new(profile);
    share_among_callers(&estimate);
    g_autofree uint32_t *components = calls_find_components(&estimate.index);
    estimate.order = calls_order(&estimate.index, components);
    cut_cycles(&estimate);
    grow_tree(&estimate, estimate_totals(&estimate));
    const bool has_cycle = settle_totals(&estimate, components);
    estimate_clear(&estimate);
    if (profile_has_estimated_stacks(profile)) {
        input_note(profile->input, NOTE_LIMIT, 0,
                   "The input has calls but no stacks, so longer paths are an estimate%s.",
                   has_cycle ? ", with cycles cut" : "");
    }
    return has_cycle;
}
