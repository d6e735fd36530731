#include "analysis/comparison/waiting.h"

#include "analysis/names/libraries.h"

/* The least deviation of a run's length, as a logarithm. Go rounds its own to a fifth of a second,
 * so two runs may agree to the digit. */
#define MIN_LENGTH_DEVIATION 0.02

/* A function with this much of the growth of the critical path is where the run got longer. */
#define MIN_PART_OF_GROWTH 0.75

/* Fewer threads at once than this were not running side by side to begin with. */
#define MIN_THREADS_BEFORE 1.25

/* A function's time in all threads is as it was if it moved by less than this part of itself, which
 * a busy machine does too, and by less than half of its change on the critical path. */
#define MAX_DRIFT_OF_WORK 0.15

/* A sleep that moves under a lock adds 55% to the path and pushes 34% of computing off it, so the
 * run gets longer by 0.4 of the sleep. Where two threads only change places, that is near 0. */
#define MIN_PART_IN_TOTAL 0.25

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

static const Profile *beside_path(const Profile *path, Quantity quantity)
{
    const Profile *related = input_find_profile(path->input, quantity);
    const bool fits =
        path->metric.quantity == QUANTITY_ELAPSED && related && related->symbols == path->symbols;
    return fits ? related : NULL;
}

double *time_in_all_threads(const Profile *path)
{
    const Profile *wall = beside_path(path, QUANTITY_WALL_TIME);
    const Profile *off_cpu = beside_path(path, QUANTITY_WAITING);
    if (!wall || !off_cpu)
        return NULL;
    /* `wall` lacks a thread that only waits, as for the network. */
    double *weights = weigh_work(wall);
    g_autofree double *waits = weigh_work(off_cpu);
    for (SymbolId id = 0; id < path->symbols->count; id++)
        weights[id] = fmax(weights[id], waits[id]);
    return weights;
}

static bool shows_in_total(const Comparison *comparison, Change change)
{
    const Change total = comparison->own_total;
    const bool has_moved = total.stands_out && fabs(total.percent) >= comparison->threshold;
    return total.percent / change.percent > (has_moved ? 0 : MIN_PART_IN_TOTAL);
}

void set_aside_path_moves(Comparison *comparison)
{
    g_autofree double *old_work = time_in_all_threads(comparison->before);
    g_autofree double *work = time_in_all_threads(comparison->after);
    for (guint i = 0; old_work && work && !comparison->normalized && i < comparison->causes->len;) {
        const Cause cause = g_array_index(comparison->causes, Cause, i);
        const double on_path = cause.change.after - cause.change.before;
        const double in_all = work[cause.function] - old_work[cause.function];
        const double drift = fmin(MAX_DRIFT_OF_WORK * old_work[cause.function], fabs(on_path) / 2);
        if (in_all * copysign(1, on_path) >= drift || shows_in_total(comparison, cause.change)) {
            i++;
            continue;
        }
        const bool is_own = symbol_is_own_code(profile_symbol(comparison->after, cause.function));
        const Move move = {is_own ? cause.function : cause.caller, NO_SYMBOL, NO_SYMBOL, true};
        g_array_append_vals(comparison->moves, &move, move.function != NO_SYMBOL);
        g_array_remove_index(comparison->causes, i);
    }
}

/* The narrowest of the program's functions with most of the total's change; else the number of
 * symbols. Both arrays are from weigh_work(). */
static SymbolId place_of_change(const Comparison *comparison, const double *old_path,
                                const double *path)
{
    const Symbols *symbols = comparison->after->symbols;
    const double change = comparison->own_total.after - comparison->own_total.before;
    SymbolId place = symbols->count;
    for (SymbolId id = 0; id < symbols->count; id++) {
        if ((path[id] - old_path[id]) / change >= MIN_PART_OF_GROWTH &&
            symbol_is_own_code(&symbols->items[id]) &&
            (place == symbols->count || old_path[id] + path[id] < old_path[place] + path[place]))
            place = id;
    }
    return place;
}

SymbolId place_of_changed_waits(const Comparison *comparison)
{
    const Change total = comparison->own_total;
    if (!comparison->tests->model.is_timed || comparison->normalized ||
        !(fabs(total.percent) >= comparison->threshold))
        return NO_SYMBOL;
    g_autofree double *old_path = weigh_work(comparison->before);
    g_autofree double *path = weigh_work(comparison->after);
    const SymbolId running = comparison->after->symbols->count;
    const double of_waits = 1 - (path[running] - old_path[running]) / (total.after - total.before);
    const SymbolId place = place_of_change(comparison, old_path, path);
    return of_waits >= MIN_PART_OF_GROWTH && place != running ? place : NO_SYMBOL;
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
    const SymbolId place = place_of_change(comparison, old_path, path);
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
    const Profile *old_wall = beside_path(before, QUANTITY_WALL_TIME);
    const Profile *wall = beside_path(after, QUANTITY_WALL_TIME);
    if (fabs(total.percent) >= comparison->threshold && own.percent / total.percent < 0.5)
        comparison->finding = FINDING_WAITS_FOR_CPU;
    else if (own.stands_out && own.percent > 0 && old_wall && wall)
        test_parallelism(comparison, old_wall, wall);
}
