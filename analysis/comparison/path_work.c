#include "analysis/comparison/path_work.h"

#include "analysis/names/libraries.h"

/* A function with this much of the change of the total is where the run got longer or shorter. */
#define MIN_PART_OF_CHANGE 0.75

/* A function's time in all threads is as it was if it moved by less than this part of itself, which
 * a busy machine does too, and by less than half of its change on the critical path. */
#define MAX_DRIFT_OF_WORK 0.15

/* A function has joined or left the path if, on one side, the part of its work that lies there is
 * under this much of that on the other. Two workers that now take turns make it a half. */
#define MAX_RATIO_OF_SWITCH 0.3

/* A sleep that moves under a lock adds 55% to the path and pushes 34% of computing off it, so the
 * run gets longer by 0.4 of the sleep. Where two threads only change places, that is near 0. */
#define MIN_PART_IN_TOTAL 0.25

/* Two threads that overlap for a fifth of the run make it 1.2. Under this, the work had one thread
 * on both sides. */
#define MIN_THREADS_AT_ONCE 1.1

/* Weights. */

/* By symbol: its total without the waits for a CPU. */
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
    }
    return weights;
}

/* All of its time on a CPU. */
static double running_time(const Profile *profile)
{
    double sum = 0;
    for (NodeId id = profile->tree->count - 1; id > ROOT; id--)
        sum += kind_is_wait(profile_frame(profile, id)->kind) ? 0 : profile_node(profile, id)->self;
    return sum;
}

/* The `wall` or `off-cpu` that was read with a profile of `elapsed`; or NULL. */
static const Profile *related_profile(const Profile *path, Quantity quantity)
{
    const Profile *related = input_find_profile(path->input, quantity);
    const bool fits =
        path->metric.quantity == QUANTITY_ELAPSED && related && related->symbols == path->symbols;
    return fits ? related : NULL;
}

double *time_in_all_threads(const Profile *path)
{
    const Profile *wall = related_profile(path, QUANTITY_WALL_TIME);
    const Profile *off_cpu = related_profile(path, QUANTITY_WAITING);
    if (!wall || !off_cpu)
        return NULL;
    /* `wall` lacks a thread that only waits, as for the network. */
    double *weights = weigh_work(wall);
    g_autofree double *waits = weigh_work(off_cpu);
    for (SymbolId id = 0; id < path->symbols->count; id++)
        weights[id] = fmax(weights[id], waits[id]);
    return weights;
}

/* Times by symbol, on the critical path and in all threads. */
typedef struct {
    double *on_path[SIDE_COUNT];
    double *in_all[SIDE_COUNT]; /* NULL where the input does not tell */
} PathWork;

static PathWork work_of(const Comparison *comparison)
{
    return (PathWork){
        {weigh_work(comparison->before), weigh_work(comparison->after)},
        {time_in_all_threads(comparison->before), time_in_all_threads(comparison->after)}};
}

static void work_clear(PathWork *work)
{
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        g_free(work->on_path[side]);
        g_free(work->in_all[side]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PathWork, work_clear)

static bool knows_all_threads(const PathWork *work)
{
    return work->in_all[BEFORE] && work->in_all[AFTER];
}

/* NAN where it has no work. */
static double part_on_path(const PathWork *work, Side side, SymbolId function)
{
    const double all = work->in_all[side][function];
    return all > 0 ? fmin(work->on_path[side][function] / all, 1) : (double)NAN;
}

static bool has_switched(const PathWork *work, SymbolId function)
{
    if (!knows_all_threads(work))
        return false;
    const double before = part_on_path(work, BEFORE, function);
    const double after = part_on_path(work, AFTER, function);
    return before < MAX_RATIO_OF_SWITCH * after || after < MAX_RATIO_OF_SWITCH * before;
}

/* Causes. */

static bool total_has_moved(const Comparison *comparison)
{
    return comparison->own_total.stands_out &&
           fabs(comparison->own_total.percent) >= comparison->threshold;
}

/* From 198 to 216 ms is within drift, but a change if the run went from 200 to 216. */
static bool is_work_unchanged(const Comparison *comparison, const PathWork *work,
                              const Cause *cause)
{
    const double on_path = cause->change.after - cause->change.before;
    const double of_total = comparison->own_total.after - comparison->own_total.before;
    const double before = work->in_all[BEFORE][cause->function];
    const double change = work->in_all[AFTER][cause->function] - before;
    const bool explains_total = total_has_moved(comparison) && of_total * on_path > 0 &&
                                change / of_total >= MIN_PART_OF_CHANGE;
    return !explains_total &&
           change * copysign(1, on_path) < fmin(MAX_DRIFT_OF_WORK * before, fabs(on_path) / 2);
}

static bool shows_in_total(const Comparison *comparison, Change change)
{
    return comparison->own_total.percent / change.percent >
           (total_has_moved(comparison) ? 0 : MIN_PART_IN_TOTAL);
}

/* As if the same part of its work had been on the path on both sides. The runs were tested by the
 * path, and give these figures no interval. */
static void restate(const Comparison *comparison, const PathWork *work, Cause *cause)
{
    const SymbolId function = cause->function;
    const double part =
        fmax(part_on_path(work, BEFORE, function), part_on_path(work, AFTER, function));
    const double before = part * work->in_all[BEFORE][function];
    const double after = part * work->in_all[AFTER][function];
    const double percent = comparison_change(comparison, before, after);
    cause->change = (Change){before, after, percent, NAN, NAN, percent, cause->change.stands_out};
    cause->is_new = false;
    cause->is_restated = true;
}

void settle_path_causes(Comparison *comparison)
{
    if (comparison->after->metric.quantity != QUANTITY_ELAPSED || comparison->normalized)
        return;
    g_auto(PathWork) work = work_of(comparison);
    for (guint i = 0; knows_all_threads(&work) && i < comparison->causes->len;) {
        Cause *cause = &g_array_index(comparison->causes, Cause, i);
        const bool is_own = symbol_is_own_code(profile_symbol(comparison->after, cause->function));
        const SymbolId own = is_own ? cause->function : cause->caller;
        const bool is_switch = has_switched(&work, cause->function);
        const bool is_move = is_work_unchanged(comparison, &work, cause) &&
                             (is_switch || !shows_in_total(comparison, cause->change));
        if (is_move && own != NO_SYMBOL)
            g_array_append_vals(comparison->moves, &(Move){own, NO_SYMBOL, NO_SYMBOL, true}, 1);
        /* The first new frame of a thread that took over is `clone3`, which nobody would open. */
        if (is_move || (is_switch && own == NO_SYMBOL)) {
            g_array_remove_index(comparison->causes, i);
            continue;
        }
        if (is_switch)
            restate(comparison, &work, cause);
        i++;
    }
}

/* Of the program's own functions or, without `wants_own`, of the libraries'. */
static SymbolId narrowest_with_change(const Comparison *comparison, const PathWork *work,
                                      bool wants_own)
{
    const Symbols *symbols = comparison->after->symbols;
    const double change = comparison->own_total.after - comparison->own_total.before;
    SymbolId place = NO_SYMBOL;
    double least = INFINITY;
    for (SymbolId id = 0; id < symbols->count; id++) {
        const double before = work->on_path[BEFORE][id];
        const double after = work->on_path[AFTER][id];
        const bool fits = wants_own ? symbol_is_own_code(&symbols->items[id])
                                    : symbols->items[id].kind == KIND_LIBRARY;
        if (fits && (after - before) / change >= MIN_PART_OF_CHANGE && before + after < least) {
            place = id;
            least = before + after;
        }
    }
    return place;
}

SymbolId place_of_missed_change(const Comparison *comparison)
{
    const Change total = comparison->own_total;
    if (!comparison->tests->model.is_timed || comparison->normalized ||
        !(fabs(total.percent) >= comparison->threshold))
        return NO_SYMBOL;
    g_auto(PathWork) work = work_of(comparison);
    const double of_running = (running_time(comparison->after) - running_time(comparison->before)) /
                              (total.after - total.before);
    SymbolId place = narrowest_with_change(comparison, &work, true);
    /* Of all threads' waits, a shell's and its child's would have only libc's start in common. */
    if (place == NO_SYMBOL && comparison->after->metric.quantity == QUANTITY_ELAPSED)
        place = narrowest_with_change(comparison, &work, false);
    return place != NO_SYMBOL &&
                   (1 - of_running >= MIN_PART_OF_CHANGE || has_switched(&work, place))
               ? place
               : NO_SYMBOL;
}

/* Threads at once. */

/* Some of the work, on each side. */
typedef struct {
    double on_path[SIDE_COUNT];
    double in_all[SIDE_COUNT];
} WorkPart;

/* By symbol: the waits of which it is the innermost of the program's own functions. */
static double *weigh_own_waits(const Profile *profile)
{
    double *weights = g_new0(double, profile->symbols->count + 1);
    g_autofree SymbolId *owners = g_new(SymbolId, profile->tree->count);
    owners[ROOT] = profile->symbols->count;
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        const Symbol *frame = profile_frame(profile, id);
        owners[id] = symbol_is_own_code(frame) ? node->symbol : owners[node->parent];
        weights[owners[id]] +=
            kind_is_wait(frame->kind) && frame->kind != KIND_RUNNABLE ? node->self : 0;
    }
    return weights;
}

/* All running, and the waits that lie mostly on the path on one side. Others are those of idle
 * threads, and of a main thread for its workers. */
static WorkPart weigh_busy_time(const Comparison *comparison)
{
    const Profile *const sides[SIDE_COUNT] = {comparison->before, comparison->after};
    WorkPart busy = {0};
    g_auto(PathWork) waits = {0};
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        busy.on_path[side] = running_time(sides[side]);
        busy.in_all[side] = running_time(related_profile(sides[side], QUANTITY_WALL_TIME));
        waits.on_path[side] = weigh_own_waits(sides[side]);
        waits.in_all[side] = weigh_own_waits(related_profile(sides[side], QUANTITY_WAITING));
    }
    for (SymbolId id = 0; id < comparison->after->symbols->count; id++) {
        const bool counts =
            fmax(part_on_path(&waits, BEFORE, id), part_on_path(&waits, AFTER, id)) >= 0.5;
        for (Side side = BEFORE; counts && side < SIDE_COUNT; side++) {
            busy.on_path[side] += waits.on_path[side][id];
            busy.in_all[side] += waits.in_all[side][id];
        }
    }
    return busy;
}

/* When two workers run one after the other, the path through run_worker doubles, while the time of
 * all threads in it stays as it was. Had it got slower, that would have grown at least as much. */
static bool find_parallelism(const Comparison *comparison, WorkPart part, Parallelism *found)
{
    const double change = comparison->own_total.after - comparison->own_total.before;
    const double on_path = part.on_path[AFTER] - part.on_path[BEFORE];
    found->before = part.in_all[BEFORE] / part.on_path[BEFORE];
    found->after = part.in_all[AFTER] / part.on_path[AFTER];
    const double most = change > 0 ? found->before : found->after;
    return on_path / change >= MIN_PART_OF_CHANGE &&
           (part.in_all[AFTER] - part.in_all[BEFORE]) / on_path < 0.5 && isfinite(most) &&
           most >= MIN_THREADS_AT_ONCE;
}

void test_parallelism(Comparison *comparison)
{
    if (comparison->after->metric.quantity != QUANTITY_ELAPSED)
        return;
    g_auto(PathWork) work = work_of(comparison);
    if (!knows_all_threads(&work))
        return;
    const SymbolId place = narrowest_with_change(comparison, &work, true);
    Parallelism whole = {NO_SYMBOL, 0, 0};
    Parallelism own = {place, 0, 0};
    const bool is_of_whole = find_parallelism(comparison, weigh_busy_time(comparison), &whole);
    /* The function of one thread, which ended last in one run of five, would seem to have had five
     * threads. */
    const bool is_of_place =
        place != NO_SYMBOL && !has_switched(&work, place) &&
        find_parallelism(comparison,
                         (WorkPart){{work.on_path[BEFORE][place], work.on_path[AFTER][place]},
                                    {work.in_all[BEFORE][place], work.in_all[AFTER][place]}},
                         &own);
    if (!is_of_place && !is_of_whole)
        return;
    comparison->finding = FINDING_PARALLELISM;
    comparison->parallelism = is_of_place ? own : whole;
}
