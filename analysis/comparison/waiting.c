#include "analysis/comparison/waiting.h"

#include "analysis/names/libraries.h"

/* The least deviation of a run's length, as a logarithm. Go rounds its own to a fifth of a second,
 * so two runs may agree to the digit. */
#define MIN_LENGTH_DEVIATION 0.02

/* A function with this much of the growth of the critical path is where the run got longer. */
#define MIN_PART_OF_GROWTH 0.75

/* Fewer threads at once than this were not running side by side to begin with. */
#define MIN_THREADS_BEFORE 1.25

/* Of the logarithm of each run's length, or with `per_weight` of its length for each CPU second. */
static Estimate estimate_length(const Profile *profile, bool per_weight)
{
    const guint count = profile->runs->len;
    g_autofree double *logarithms = g_new(double, count + 1);
    for (guint i = 0; i < count; i++) {
        const RunWeights *run = &g_array_index(profile->runs, RunWeights, i);
        logarithms[i] = log(run->elapsed / (per_weight ? run->total : MAX(profile->operations, 1)));
    }
    Estimate estimate = estimate_mean(logarithms, count);
    estimate.variance = MAX(estimate.variance, pow(MIN_LENGTH_DEVIATION, 2) / count);
    return estimate;
}

static Estimate shift_of_length(const Comparison *comparison, bool per_weight)
{
    return estimate_difference(estimate_length(comparison->before, per_weight),
                               estimate_length(comparison->after, per_weight));
}

static bool tells_lengths(const Profile *profile)
{
    const bool is_on_cpu = profile->metric.quantity == QUANTITY_CPU_TIME ||
                           g_str_equal(profile->metric.unit, "cycles");
    return is_on_cpu && profile->input->elapsed > 0 && profile->runs->len > 1 &&
           !profile->is_filtered;
}

/* CPU samples do not show a sleep. A slower machine makes a run longer too, but then its CPU time
 * grows alike. So the length has to grow both by itself and for each CPU second. */
static void test_run_length(Comparison *comparison, double level)
{
    const Estimate length = shift_of_length(comparison, false);
    const Estimate idleness = shift_of_length(comparison, true);
    const double margin = estimate_margin(length);
    Change *change = &comparison->run_length;
    *change = (Change){comparison->before->input->elapsed,
                       comparison->after->input->elapsed,
                       100 * expm1(length.value),
                       100 * expm1(length.value - margin),
                       100 * expm1(length.value + margin),
                       .cost = 100 * expm1(fmin(length.value, idleness.value))};
    change->stands_out = change->cost >= comparison->threshold &&
                         estimate_p_value(length) < level && estimate_p_value(idleness) < level;
    /* A cause that is most of the longer run says more. */
    const double of_cpu = comparison->total.stands_out ? comparison->total.percent : 0;
    if (change->stands_out && of_cpu < change->percent / 2)
        comparison->finding = FINDING_WAITS_MORE;
}

/* Each function's total without the waits for a CPU, and after them all the time on a CPU. */
static double *weigh_work(const Profile *profile)
{
    const CallTree *tree = profile->tree;
    const uint32_t count = profile->symbols->count;
    g_autofree bool *is_outermost = tree_find_outermost(tree, count);
    g_autofree double *totals = g_new0(double, tree->count);
    double *weights = g_new0(double, count + 1);
    for (NodeId id = tree->count - 1; id > ROOT; id--) {
        const FrameKind kind = profile_frame(profile, id)->kind;
        totals[id] += kind == KIND_RUNNABLE ? 0 : tree->nodes[id].self;
        totals[tree->nodes[id].parent] += totals[id];
        weights[tree->nodes[id].symbol] += is_outermost[id] ? totals[id] : 0;
        weights[count] += kind_is_wait(kind) ? 0 : tree->nodes[id].self;
    }
    return weights;
}

/* When two workers run one after the other, the path through run_worker doubles, while the time of
 * all threads in it stays as it was. Had it got slower, that would have grown at least as much. */
static void test_parallelism(Comparison *comparison, const Profile *old_wall, const Profile *wall)
{
    g_autofree double *old_path = weigh_work(comparison->before);
    g_autofree double *path = weigh_work(comparison->after);
    g_autofree double *old_work = weigh_work(old_wall);
    g_autofree double *work = weigh_work(wall);
    const Symbols *symbols = comparison->after->symbols;
    const double growth = comparison->own_total.after - comparison->own_total.before;
    SymbolId place = symbols->count;
    for (SymbolId id = 0; id < symbols->count; id++) {
        if (path[id] - old_path[id] >= MIN_PART_OF_GROWTH * growth &&
            symbol_is_own_code(&symbols->items[id]) &&
            (place == symbols->count || path[id] < path[place]))
            place = id;
    }
    const double longer = path[place] - old_path[place];
    const Parallelism found = {place < symbols->count ? place : NO_SYMBOL,
                               old_work[place] / old_path[place], work[place] / path[place]};
    if (longer >= MIN_PART_OF_GROWTH * growth && work[place] - old_work[place] < longer / 2 &&
        isfinite(found.before) && found.before >= MIN_THREADS_BEFORE) {
        comparison->finding = FINDING_FEWER_THREADS;
        comparison->parallelism = found;
    }
}

void test_waiting(Comparison *comparison, double level)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    const Change total = comparison->total;
    const Change own = comparison->own_total;
    if (comparison->normalized)
        return;
    if (tells_lengths(before) && tells_lengths(after))
        test_run_length(comparison, level);
    const Profile *old_wall = input_find_profile(before->input, QUANTITY_WALL_TIME);
    const Profile *wall = input_find_profile(after->input, QUANTITY_WALL_TIME);
    if (fabs(total.percent) >= comparison->threshold && own.percent / total.percent < 0.5)
        comparison->finding = FINDING_WAITS_FOR_CPU;
    else if (after->metric.quantity == QUANTITY_ELAPSED && own.stands_out && own.percent > 0 &&
             old_wall && wall && wall->symbols == after->symbols)
        test_parallelism(comparison, old_wall, wall);
}
