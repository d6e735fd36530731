#include "layout/timeline/state_lanes.h"

#include "analysis/names/plumbing.h"
#include "layout/timeline/threads.h"
#include "model/compare.h"

#include <math.h>

/* From the ground up. */
typedef enum { STATE_RUNNING, STATE_RUNNABLE, STATE_ON_DISK, STATE_ASLEEP, STATE_COUNT } LaneState;

static const FrameKind STATE_KINDS[STATE_COUNT] = {
    [STATE_RUNNING] = KIND_UNSTATED,
    [STATE_RUNNABLE] = KIND_RUNNABLE,
    [STATE_ON_DISK] = KIND_ON_DISK,
    [STATE_ASLEEP] = KIND_ASLEEP,
};

/* A thread is worth a lane if it holds so much of the path, or ran so much of the time of the one
 * that ran most. */
#define MIN_WORTH 0.01

/* More threads share lanes even where there is room, or a build would be a thin staircase. */
enum { MAX_SINGLE_LANES = 8 };

/* Finding a thread's lane takes a look at all earlier threads. So past this many, the least
 * important go to the lane of the others. */
enum { MAX_PLACED_THREADS = 2000 };

typedef struct {
    guint place; /* in Threads.lives */
    double on_path;
    double running;
    bool is_only_on_path; /* `wall` leaves it out, since it hardly ran */
    guint lane;
} ThreadWorth;

typedef struct {
    const Profile *wall; /* either may be NULL */
    const Profile *path;
    Threads threads;
    GArray *worths; /* ThreadWorth, in the order of the lives */
    GArray *groups; /* ThreadGroup, for each lane but that of the others */
    size_t others;  /* the threads that are in none of those */
} StateLanes;

bool profile_has_thread_states(const Profile *profile)
{
    const Quantity quantity = profile->metric.quantity;
    /* A sampler of the wall clock, as Java's and Ruby's are, does not know who waits. */
    if (quantity == QUANTITY_WALL_TIME)
        return stacks_end_in_waits(profile);
    return quantity == QUANTITY_ELAPSED && input_find_profile(profile->input, QUANTITY_WALL_TIME);
}

Palette state_palette(const ChartRequest *request)
{
    const Theme *theme = request->style->theme;
    const Paint running = {.fill = theme->is_grey ? color_mix(theme->ink, theme->background, 0.4)
                                                  : theme->total};
    Palette parts = {.count = STATE_COUNT};
    for (SymbolId state = 0; state < STATE_COUNT; state++) {
        const char *name = state == STATE_RUNNING ? "running" : kind_name(STATE_KINDS[state]);
        parts.order[state] = state;
        parts.names[state] = parts.labels[state] = name;
        parts.paints[state] = chart_paint_of(
            request, name,
            state == STATE_RUNNING ? running : theme_kind_paint(theme, STATE_KINDS[state]));
    }
    return parts;
}

/* For each node. A reversed stack has its wait first. Free with g_free(). */
static LaneState *states_of_nodes(const Profile *profile)
{
    LaneState *states = g_new0(LaneState, profile->tree->count);
    for (NodeId node = 1; node < profile->tree->count; node++) {
        states[node] = states[profile_node(profile, node)->parent];
        for (LaneState state = STATE_RUNNABLE; state < STATE_COUNT; state++)
            states[node] =
                profile_frame(profile, node)->kind == STATE_KINDS[state] ? state : states[node];
    }
    return states;
}

static ThreadWorth *worth_of(const StateLanes *lanes, const Sample *sample)
{
    return sample->thread == NO_SYMBOL
               ? NULL
               : &g_array_index(lanes->worths, ThreadWorth,
                                lanes->threads.number_of[sample->thread] - 1);
}

static void weigh_threads(const StateLanes *lanes, const Profile *profile)
{
    g_autofree LaneState *states = states_of_nodes(profile);
    for (guint i = 0; i < profile->times->samples->len; i++) {
        const Sample *sample = &g_array_index(profile->times->samples, Sample, i);
        ThreadWorth *worth = worth_of(lanes, sample);
        if (worth && profile == lanes->path)
            worth->on_path += sample->duration;
        else if (worth && states[sample->stack] == STATE_RUNNING)
            worth->running += sample->duration;
    }
}

static void gather_threads(StateLanes *lanes)
{
    lanes->threads = threads_of(lanes->wall ? lanes->wall : lanes->path);
    const guint in_wall = lanes->wall ? lanes->threads.lives->len : 0;
    if (lanes->path)
        threads_add_missing(&lanes->threads, lanes->path);
    for (guint i = 0; i < lanes->threads.lives->len; i++)
        g_array_append_vals(lanes->worths,
                            &(ThreadWorth){i, .is_only_on_path = i >= in_wall, .lane = NO_LANE}, 1);
    if (lanes->wall)
        weigh_threads(lanes, lanes->wall);
    if (lanes->path)
        weigh_threads(lanes, lanes->path);
}

/* Time on the path held the run up, so it counts for twice as much as other running. */
static int compare_worths(gconstpointer left, gconstpointer right)
{
    const ThreadWorth *a = *(const ThreadWorth *const *)left;
    const ThreadWorth *b = *(const ThreadWorth *const *)right;
    return COMPARE(2 * b->on_path + b->running, 2 * a->on_path + a->running);
}

/* ThreadWorth *, the most important first. The brief jobs of a long build each count as much as
 * their family. */
static GPtrArray *worthy_threads(const StateLanes *lanes)
{
    const Threads *threads = &lanes->threads;
    g_autofree ThreadWorth *families = g_new0(ThreadWorth, threads->families->count + 1);
    ThreadWorth most = {0};
    for (guint i = 0; i < lanes->worths->len; i++) {
        const ThreadWorth *worth = &g_array_index(lanes->worths, ThreadWorth, i);
        ThreadWorth *family = &families[thread_at(threads, i)->family];
        family->on_path += worth->on_path;
        family->running += worth->running;
        most.on_path += worth->on_path;
        most.running = fmax(most.running, family->running);
    }
    GPtrArray *worthy = g_ptr_array_new();
    for (guint i = 0; i < lanes->worths->len; i++) {
        const ThreadWorth *family = &families[thread_at(threads, i)->family];
        if (family->on_path > MIN_WORTH * most.on_path ||
            family->running >= MIN_WORTH * most.running)
            g_ptr_array_add(worthy, &g_array_index(lanes->worths, ThreadWorth, i));
    }
    g_ptr_array_sort(worthy, compare_worths);
    return worthy;
}

/* The first lane of its family that is free for all the life of the thread at `index`; else a new
 * one. */
static guint find_free_lane(const StateLanes *lanes, const GPtrArray *worthy, guint index)
{
    const ThreadLife *life =
        thread_at(&lanes->threads, ((const ThreadWorth *)worthy->pdata[index])->place);
    g_autofree bool *is_taken = g_new0(bool, lanes->groups->len + 1);
    for (guint i = 0; i < index; i++) {
        const ThreadWorth *earlier = worthy->pdata[i];
        const ThreadLife *other = thread_at(&lanes->threads, earlier->place);
        if (earlier->lane != NO_LANE)
            is_taken[earlier->lane] |= other->family != life->family ||
                                       (other->start < life->end && life->start < other->end);
    }
    guint lane = 0;
    while (is_taken[lane])
        lane++;
    return lane;
}

static void assign_lanes(StateLanes *lanes, const GPtrArray *worthy, size_t room)
{
    g_array_set_size(lanes->groups, 0);
    lanes->others = worthy->len;
    for (guint i = 0; i < MIN(worthy->len, MAX_PLACED_THREADS); i++) {
        ThreadWorth *worth = worthy->pdata[i];
        const guint lane =
            worthy->len <= MIN(room, MAX_SINGLE_LANES) ? i : find_free_lane(lanes, worthy, i);
        worth->lane = lane < room ? lane : NO_LANE;
        if (worth->lane == NO_LANE)
            continue;
        g_array_set_size(lanes->groups, MAX(lanes->groups->len, lane + 1));
        thread_group_add(&g_array_index(lanes->groups, ThreadGroup, lane),
                         (ThreadGroup){*thread_at(&lanes->threads, worth->place), 1});
        lanes->others--;
    }
}

static void fill_lanes(const StateLanes *lanes, const Profile *profile, const GArray *filled)
{
    g_autofree LaneState *states = states_of_nodes(profile);
    const Steps steps = g_array_index(filled, Lane, 0).series->steps;
    const double seconds = unit_seconds(profile->metric.unit);
    for (g_auto(StepWalk) walk = step_walk(steps, profile->times); step_walk_next(&walk);) {
        const ThreadWorth *worth = worth_of(lanes, walk.sample);
        if (!worth || worth->lane == NO_LANE)
            continue;
        const Lane *lane = &g_array_index(filled, Lane, worth->lane);
        walk.weight *= seconds;
        if (profile == lanes->path)
            time_series_add(lane->path, &walk, 0);
        if (profile == lanes->wall || worth->is_only_on_path)
            time_series_add(lane->series, &walk, states[walk.sample->stack]);
    }
}

/* Thinning moves a thread's waits along time, so that one step has three seconds a second and the
 * next none. Their mix still holds, and a thread is in some state for all its life. */
static void even_out(TimeSeries *series, const ThreadLife *life)
{
    CategoryWeights mix = series->sum;
    for (size_t step = 0; step < series->count && category_weights_sum(&mix) > 0; step++) {
        const double lived =
            fmin(series->edges[step + 1], life->end) - fmax(series->edges[step], life->start);
        mix = category_weights_sum(&series->weights[step]) > 0 ? series->weights[step] : mix;
        for (size_t state = 0; state < STATE_COUNT; state++)
            series->weights[step].of[state] =
                mix.of[state] / category_weights_sum(&mix) * fmax(lived, 0);
    }
}

static void mend_thinned(const StateLanes *lanes, const GArray *filled, Plot *plot)
{
    for (guint i = 0; i < lanes->groups->len; i++) {
        const ThreadGroup *group = &g_array_index(lanes->groups, ThreadGroup, i);
        const guint place = lanes->threads.number_of[group->sum.thread] - 1;
        if (group->members == 1 &&
            !g_array_index(lanes->worths, ThreadWorth, place).is_only_on_path)
            even_out(g_array_index(filled, Lane, i).series, &group->sum);
    }
    plot_note(plot, NOTE_THINNED);
}

static void add_lane(GArray *filled, const StateLanes *lanes, const TimeSeries *empty, char *name,
                     double start)
{
    const Lane lane = {name, start, time_series_new_like(empty),
                       lanes->path ? time_series_new_like(empty) : NULL};
    g_array_append_val(filled, lane);
}

static void add_notes(const StateLanes *lanes, const GPtrArray *worthy, Plot *plot)
{
    const guint idle = lanes->worths->len - worthy->len;
    bool has_partial_lane = false;
    for (guint i = 0; i < worthy->len; i++)
        has_partial_lane |= ((const ThreadWorth *)worthy->pdata[i])->is_only_on_path;
    if (has_partial_lane)
        plot_note(plot, "Threads that hardly ran appear only while they are on the path.");
    else if (idle > 0)
        plot_note(plot, "%s that hardly ran %s no lane.",
                  idle == 1 ? "A thread"
                            : number_printf("%s threads", number_grouped(idle).text).text,
                  idle == 1 ? "has" : "have");
}

/* The related profile of that quantity, if it has times and shares the symbols. */
static const Profile *timed_relative(const Profile *profile, Quantity quantity)
{
    const Profile *found = profile->metric.quantity == quantity
                               ? profile
                               : input_find_profile(profile->input, quantity);
    return found && profile_has_times(found) && found->symbols == profile->symbols ? found : NULL;
}

GArray *lanes_of_states(const Profile *profile, double step, size_t room, Plot *plot)
{
    g_autoptr(GArray) worths = g_array_new(false, false, sizeof(ThreadWorth));
    g_autoptr(GArray) groups = g_array_new(false, true, sizeof(ThreadGroup));
    StateLanes lanes = {timed_relative(profile, QUANTITY_WALL_TIME),
                        timed_relative(profile, QUANTITY_ELAPSED), .worths = worths,
                        .groups = groups};
    gather_threads(&lanes);
    g_autoptr(GPtrArray) worthy = worthy_threads(&lanes);
    assign_lanes(&lanes, worthy, room);
    if (lanes.others > 0)
        assign_lanes(&lanes, worthy, room - 1);
    GArray *filled = lanes_new();
    g_autoptr(TimeSeries) empty = time_series_new(profile->times, step);
    for (guint i = 0; i < groups->len; i++)
        add_lane(filled, &lanes, empty, thread_group_name(&lanes.threads, groups, i),
                 g_array_index(groups, ThreadGroup, i).sum.start);
    if (lanes.others > 0)
        add_lane(filled, &lanes, empty,
                 g_strdup_printf("%s %s", number_grouped((double)lanes.others).text,
                                 groups->len > 0 ? "others" : "threads"),
                 G_MAXFLOAT);
    for (guint i = 0; i < worthy->len; i++)
        ((ThreadWorth *)worthy->pdata[i])->lane =
            MIN(((ThreadWorth *)worthy->pdata[i])->lane, groups->len);
    if (lanes.wall && filled->len > 0)
        fill_lanes(&lanes, lanes.wall, filled);
    if (lanes.path && filled->len > 0)
        fill_lanes(&lanes, lanes.path, filled);
    add_notes(&lanes, worthy, plot);
    if (lanes.wall && lanes.wall->times->is_thinned)
        mend_thinned(&lanes, filled, plot);
    threads_clear(&lanes.threads);
    lanes_sort(filled, step);
    return filled;
}
