#include "analysis/graph/call_graph.h"

#include "model/compare.h"

#include <math.h>

/* A call that is this much of its callee's total needs only half of the minimum weight: with a
 * minimum of 1%, a call of 0.6% is kept if its callee has 3%, and dropped if that has 30%. */
#define NOTABLE_PART 0.2

/* Beyond one call to each function, a graph has room for this many and one for every fifth
 * function. More could not be told apart. */
enum { SPARE_CALLS = 6 };

typedef struct {
    CallGraph *graph;
    double min_weight;
    CallCounts counts;
    CallCounts counts_before; /* empty if there is no baseline */
    size_t *main_caller;      /* for each function; SIZE_MAX where stacks mainly start with it */
} Builder;

static CallCounts count_shown(const ReducedTree *tree, const FunctionIndex *indices, size_t count)
{
    g_autoptr(ReducedTree) cut = reduced_tree_cut(tree, indices, count);
    return reduced_tree_count(cut);
}

/* If 30% goes straight from caller to callee and 0.1% by way of hidden functions, this is a direct
 * call of 30%. A detour above the minimum weight, or a fifth of the direct part, makes it an
 * indirect call with the weight of both. */
static GraphCall make_call(const Builder *builder, size_t caller, size_t callee)
{
    const ReducedCall now = call_counts_at(&builder->counts, caller, callee);
    const ReducedCall before = builder->counts_before.calls
                                   ? call_counts_at(&builder->counts_before, caller, callee)
                                   : (ReducedCall){0};
    const double detour = now.all - now.direct;
    if (detour > fmin(builder->min_weight, NOTABLE_PART * now.direct))
        return (GraphCall){caller, callee,
                           fmin(now.all, builder->graph->functions[callee].weight.total),
                           before.all, .is_indirect = true};
    return (GraphCall){caller, callee, now.direct, before.direct, now.count, before.count, false};
}

/* Prim's algorithm: the function with the heaviest call from those reached so far is next. */
static void add_main_calls(Builder *builder)
{
    CallGraph *graph = builder->graph;
    const size_t count = graph->function_count;
    g_autofree double *heaviest_in =
        g_memdup2(builder->counts.outermost, count * sizeof *heaviest_in);
    g_autofree bool *is_reached = g_new0(bool, count);
    for (size_t i = 0; i < count; i++)
        builder->main_caller[i] = SIZE_MAX;
    for (size_t reached = 0; reached < count; reached++) {
        size_t next = SIZE_MAX;
        for (size_t i = 0; i < count; i++) {
            if (!is_reached[i] && (next == SIZE_MAX || heaviest_in[i] > heaviest_in[next]))
                next = i;
        }
        is_reached[next] = true;
        if (builder->main_caller[next] != SIZE_MAX)
            graph->calls[graph->call_count++] =
                make_call(builder, builder->main_caller[next], next);
        for (size_t i = 0; i < count; i++) {
            if (!is_reached[i] && call_counts_at(&builder->counts, next, i).all > heaviest_in[i]) {
                heaviest_in[i] = call_counts_at(&builder->counts, next, i).all;
                builder->main_caller[i] = next;
            }
        }
    }
}

static int compare_calls(gconstpointer left, gconstpointer right)
{
    const GraphCall *a = left;
    const GraphCall *b = right;
    if (a->weight != b->weight)
        return COMPARE(b->weight, a->weight);
    return a->caller != b->caller ? COMPARE(a->caller, b->caller) : COMPARE(a->callee, b->callee);
}

static void add_other_calls(const Builder *builder, size_t max_calls)
{
    CallGraph *graph = builder->graph;
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(GraphCall));
    for (size_t caller = 0; caller < graph->function_count; caller++) {
        for (size_t callee = 0; callee < graph->function_count; callee++) {
            if (builder->main_caller[callee] == caller ||
                !(call_counts_at(&builder->counts, caller, callee).all > 0))
                continue;
            const GraphCall call = make_call(builder, caller, callee);
            g_array_append_val(others, call);
        }
    }
    g_array_sort(others, compare_calls);
    for (guint i = 0; i < others->len; i++) {
        const GraphCall call = g_array_index(others, GraphCall, i);
        const double notable = NOTABLE_PART * graph->functions[call.callee].weight.total;
        if (graph->call_count < max_calls &&
            call.weight >= CLAMP(notable, builder->min_weight / 2, builder->min_weight)) {
            graph->calls[graph->call_count++] = call;
        } else {
            graph->dropped_count++;
            graph->heaviest_dropped = fmax(graph->heaviest_dropped, call.weight);
        }
    }
}

/* Where functions had to go for lack of room, a call needs half the weight of the lightest that
 * stays: between boxes of 8% and more, arrows of 1% would be clutter. */
static double min_call_weight(const Shortlist *shortlist, const CallGraph *graph)
{
    double lightest = INFINITY;
    for (size_t i = 0; i < graph->function_count; i++)
        lightest = fmin(lightest, graph->functions[i].weight.total);
    const bool is_cut = graph->function_count < shortlist->functions->len;
    return fmax(shortlist->request.min_total, is_cut ? lightest / 2 : 0);
}

CallGraph *call_graph_new(const Shortlist *shortlist, const bool *is_shown)
{
    const size_t listed = shortlist->functions->len;
    CallGraph *graph = g_new(CallGraph, 1);
    *graph = (CallGraph){shortlist->request.profile, shortlist->request.comparison,
                         .functions = g_new0(GraphFunction, listed)};
    g_autofree FunctionIndex *indices = g_new(FunctionIndex, listed);
    for (size_t i = 0; i < listed; i++) {
        indices[i] = is_shown[i] ? (FunctionIndex)graph->function_count : NO_FUNCTION;
        if (is_shown[i])
            graph->functions[graph->function_count++] = *shortlist_function(shortlist, i);
    }

    const size_t count = graph->function_count;
    const size_t max_calls = count + count / 5 + SPARE_CALLS;
    g_autofree size_t *main_caller = g_new(size_t, count);
    Builder builder = {graph, min_call_weight(shortlist, graph),
                       count_shown(shortlist->tree, indices, count), .main_caller = main_caller};
    if (shortlist->tree_before)
        builder.counts_before = count_shown(shortlist->tree_before, indices, count);
    graph->calls = g_new(GraphCall, max_calls);
    add_main_calls(&builder);
    add_other_calls(&builder, max_calls);
    call_counts_clear(&builder.counts);
    call_counts_clear(&builder.counts_before);
    return graph;
}

void call_graph_free(CallGraph *graph)
{
    g_free(graph->functions);
    g_free(graph->calls);
    g_clear_pointer(&graph->joined, joined_profile_free);
    g_free(graph);
}

bool call_graph_carries_change(const CallGraph *graph, const GraphCall *call)
{
    const double whole = graph_function_real_change(&graph->functions[call->callee]);
    return whole != 0 &&
           comparison_change(graph->comparison, call->before, call->weight) / whole >= NOTABLE_PART;
}

NumberText call_graph_change_text(const CallGraph *graph, double before, double after)
{
    const Change change = {before, after,
                           .percent = comparison_change(graph->comparison, before, after)};
    return comparison_change_text(graph->comparison, change);
}

static NumberText count_text(double count)
{
    if (count < 1e5)
        return number_grouped(round(count));
    const double step = pow(10, floor(log10(count)) - 2);
    return number_short(round(count / step) * step);
}

NumberText with_call_count(NumberText numbers, double before, double count)
{
    const NumberText now = count_text(count);
    const NumberText then = count_text(before);
    const bool has_changed = before > 0 && count > 0 && !g_str_equal(now.text, then.text);
    if (round(count) <= 1 && !has_changed)
        return numbers;
    return number_printf("%s%s%s call%s%s", numbers.text, *numbers.text ? " · " : "", now.text,
                         round(count) == 1 ? "" : "s",
                         has_changed ? number_printf(" (was %s)", then.text).text : "");
}
