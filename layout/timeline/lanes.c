#include "layout/timeline/lanes.h"

#include "layout/timeline/threads.h"
#include "model/compare.h"

#include <math.h>

/* Of the weight of the busiest thread. */
#define MIN_BUSY 0.01

/* Of the highest lane. One that never rises so far is a line of a point or less. */
#define MIN_PEAK 0.15

/* Four backends of a server, with 200 samples each, differ by chance in about 0.1 of their progress
 * and 0.15 of their split. A worker with half the work of another is worth seeing. */
#define MAX_PROGRESS_GAP 0.15
#define MAX_SPLIT_GAP 0.25
#define MAX_WEIGHT_RATIO 1.7

/* Each has a time series of its own while they are compared. */
enum { MAX_CANDIDATES = 64 };

typedef struct {
    ThreadGroup threads;
    TimeSeries *series;
} LaneCandidate;

static void clear_lane(gpointer data)
{
    Lane *lane = data;
    g_free(lane->name);
    time_series_free(lane->series);
    g_clear_pointer(&lane->path, time_series_free);
}

GArray *lanes_new(void)
{
    GArray *lanes = g_array_new(false, false, sizeof(Lane));
    g_array_set_clear_func(lanes, clear_lane);
    return lanes;
}

static int compare_starts(gconstpointer left, gconstpointer right, gpointer step)
{
    const Lane *a = left;
    const Lane *b = right;
    const double later =
        floor(a->start / *(const double *)step) - floor(b->start / *(const double *)step);
    return later != 0 ? COMPARE(later, 0) : strcmp(a->name, b->name);
}

void lanes_sort(GArray *lanes, double step)
{
    g_array_sort_with_data(lanes, compare_starts, &step);
}

static LaneCandidate *candidate_at(const GArray *candidates, guint index)
{
    return &g_array_index(candidates, LaneCandidate, index);
}

static void clear_candidate(gpointer candidate)
{
    g_clear_pointer(&((LaneCandidate *)candidate)->series, time_series_free);
}

static int compare_weights(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const LaneCandidate *)right)->threads.sum.weight,
                   ((const LaneCandidate *)left)->threads.sum.weight);
}

/* The busy threads or families, heaviest first, as yet with no series. */
static GArray *list_candidates(const Threads *threads, bool by_family)
{
    GArray *candidates = g_array_new(false, true, sizeof(LaneCandidate));
    g_array_set_clear_func(candidates, clear_candidate);
    g_array_set_size(candidates, by_family ? threads->families->count : threads->lives->len);
    for (guint i = 0; i < threads->lives->len; i++) {
        const ThreadLife *life = thread_at(threads, i);
        thread_group_add(&candidate_at(candidates, by_family ? life->family : i)->threads,
                         (ThreadGroup){*life, 1});
    }
    g_array_sort(candidates, compare_weights);
    guint count = 0;
    while (count < candidates->len &&
           candidate_at(candidates, count)->threads.sum.weight >
               MIN_BUSY * candidate_at(candidates, 0)->threads.sum.weight)
        count++;
    return g_array_set_size(candidates, count);
}

static size_t count_threads(const GArray *candidates)
{
    size_t count = 0;
    for (guint i = 0; i < candidates->len; i++)
        count += candidate_at(candidates, i)->threads.members;
    return count;
}

/* Keeps as many as can be compared. */
static void fill_series(GArray *candidates, const Threads *threads, const Groups *categories,
                        double step)
{
    const Profile *profile = threads->profile;
    g_array_set_size(candidates, MIN(candidates->len, MAX_CANDIDATES));
    g_autofree TimeSeries **series_of = g_new0(TimeSeries *, threads->lives->len + 1);
    g_autoptr(TimeSeries) empty = time_series_new(profile->times, step);
    for (guint i = 0; i < candidates->len; i++) {
        LaneCandidate *candidate = candidate_at(candidates, i);
        const ThreadLife *own = &candidate->threads.sum;
        candidate->series = series_of[threads->number_of[own->thread]] =
            time_series_new_like(empty);
        for (guint at = 0; candidate->threads.members > 1 && at < threads->lives->len; at++)
            series_of[at + 1] = thread_at(threads, at)->family == own->family ? candidate->series
                                                                              : series_of[at + 1];
    }
    g_autofree SymbolId *of_node = groups_of_nodes(categories, profile);
    for (g_auto(StepWalk) walk = step_walk(empty->steps, profile->times); step_walk_next(&walk);) {
        const SymbolId thread = walk.sample->thread;
        TimeSeries *series = thread != NO_SYMBOL ? series_of[threads->number_of[thread]] : NULL;
        if (series)
            time_series_add(series, &walk, group_of_sample(categories, of_node, walk.sample));
    }
}

/* Progress is the part of its weight that a thread has spent so far, which few samples tell better
 * than they tell single steps. */
static bool are_alike(const LaneCandidate *a, const LaneCandidate *b)
{
    const double sums[] = {category_weights_sum(&a->series->sum),
                           category_weights_sum(&b->series->sum)};
    const double ratio =
        sums[0] / (double)a->threads.members / (sums[1] / (double)b->threads.members);
    double split_gap = 0;
    for (size_t part = 0; part <= MAX_CATEGORIES; part++)
        split_gap +=
            fabs(a->series->sum.of[part] / sums[0] - b->series->sum.of[part] / sums[1]) / 2;
    double lead = 0;
    for (size_t step = 0; step < a->series->count && fabs(lead) <= MAX_PROGRESS_GAP; step++)
        lead += category_weights_sum(&a->series->weights[step]) / sums[0] -
                category_weights_sum(&b->series->weights[step]) / sums[1];
    return fabs(lead) <= MAX_PROGRESS_GAP && split_gap <= MAX_SPLIT_GAP &&
           fmax(ratio, 1 / ratio) <= MAX_WEIGHT_RATIO;
}

static void join_alike(GArray *candidates)
{
    for (guint i = 0; i < candidates->len; i++) {
        LaneCandidate *kept = candidate_at(candidates, i);
        for (guint at = candidates->len; --at > i;) {
            const LaneCandidate *other = candidate_at(candidates, at);
            if (other->threads.sum.family != kept->threads.sum.family || !are_alike(kept, other))
                continue;
            thread_group_add(&kept->threads, other->threads);
            time_series_add_all(kept->series, other->series);
            g_array_remove_index(candidates, at);
        }
    }
    g_array_sort(candidates, compare_weights);
}

static void drop_flat(GArray *candidates)
{
    double highest = 0;
    for (guint i = 0; i < candidates->len; i++)
        highest = fmax(highest, time_series_peak(candidate_at(candidates, i)->series));
    for (guint i = candidates->len; i-- > 0;) {
        if (time_series_peak(candidate_at(candidates, i)->series) < MIN_PEAK * highest)
            g_array_remove_index(candidates, i);
    }
}

static bool any_differ(const GArray *candidates)
{
    for (guint i = 1; i < candidates->len; i++) {
        if (!are_alike(candidate_at(candidates, 0), candidate_at(candidates, i)))
            return true;
    }
    return false;
}

/* Sets `busy` to the number of threads that it chose among. */
static GArray *choose_candidates(const Threads *threads, const Groups *categories, double step,
                                 size_t room, size_t *busy)
{
    g_autoptr(GArray) singles = list_candidates(threads, false);
    g_autoptr(GArray) families = list_candidates(threads, true);
    *busy = singles->len;
    fill_series(singles, threads, categories, step);
    join_alike(singles);
    drop_flat(singles);
    if ((singles->len <= room && *busy <= MAX_CANDIDATES) || families->len < 2)
        return g_steal_pointer(&singles);
    *busy = count_threads(families);
    fill_series(families, threads, categories, step);
    drop_flat(families);
    return g_steal_pointer(&families);
}

GArray *lanes_of_categories(const Profile *profile, const Groups *categories, double step,
                            size_t room, size_t *left_out)
{
    GArray *lanes = lanes_new();
    g_auto(Threads) threads = threads_of(profile);
    *left_out = 0;
    if (MIN(threads.lives->len, room) < 2)
        return lanes;
    size_t busy = 0;
    g_autoptr(GArray) chosen = choose_candidates(&threads, categories, step, room, &busy);
    g_array_set_size(chosen, (guint)MIN(chosen->len, room));
    if (!any_differ(chosen))
        return lanes;
    *left_out = busy - count_threads(chosen);
    g_autoptr(GArray) groups = g_array_new(false, false, sizeof(ThreadGroup));
    for (guint i = 0; i < chosen->len; i++)
        g_array_append_val(groups, candidate_at(chosen, i)->threads);
    for (guint i = 0; i < chosen->len; i++) {
        LaneCandidate *candidate = candidate_at(chosen, i);
        const Lane lane = {thread_group_name(&threads, groups, i), candidate->threads.sum.start,
                           g_steal_pointer(&candidate->series), NULL};
        g_array_append_val(lanes, lane);
    }
    lanes_sort(lanes, step);
    return lanes;
}
