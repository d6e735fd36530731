#include "layout/timeline/lanes.h"

#include "model/compare.h"

#include <math.h>

/* Of the weight of the busiest lane. */
#define MIN_BUSY 0.01

#define NO_LANE UINT32_MAX

/* One thread, or all of one name. */
typedef struct {
    SymbolId thread;
    SymbolId family;
    size_t members;
    double weight;
    double start;
    const char *name;
} ThreadGroup;

static void add_to(ThreadGroup *sum, ThreadGroup part)
{
    sum->start = sum->members > 0 ? fmin(sum->start, part.start) : part.start;
    sum->members += part.members;
    sum->weight += part.weight;
    sum->thread = part.thread;
    sum->family = part.family;
    sum->name = part.name;
}

static GArray *gather_threads(const Profile *profile, Symbols *families)
{
    GArray *threads = g_array_new(false, true, sizeof(ThreadGroup));
    g_autofree guint *number_of = g_new0(guint, profile->symbols->count + 1); /* from 1 */
    for (guint i = 0; i < profile->times->samples->len; i++) {
        const Sample *sample = &g_array_index(profile->times->samples, Sample, i);
        if (sample->thread == NO_SYMBOL)
            continue;
        if (number_of[sample->thread] == 0) {
            const Span name = thread_family(symbol_name(profile_symbol(profile, sample->thread)));
            const ThreadGroup thread = {
                sample->thread, symbols_intern(families, name, KIND_COMMAND), 1,
                .start = sample->seconds, .name = profile_symbol(profile, sample->thread)->name};
            number_of[sample->thread] = g_array_append_val(threads, thread)->len;
        }
        ThreadGroup *thread = &g_array_index(threads, ThreadGroup, number_of[sample->thread] - 1);
        thread->weight += sample->weight;
        thread->start = fmin(thread->start, sample->seconds);
    }
    return threads;
}

static GArray *join_families(const GArray *threads, const Symbols *families)
{
    GArray *joined =
        g_array_set_size(g_array_new(false, true, sizeof(ThreadGroup)), families->count);
    for (guint i = 0; i < threads->len; i++) {
        const ThreadGroup thread = g_array_index(threads, ThreadGroup, i);
        add_to(&g_array_index(joined, ThreadGroup, thread.family), thread);
    }
    return joined;
}

static int compare_weights(gconstpointer left, gconstpointer right)
{
    const double a = ((const ThreadGroup *)left)->weight;
    const double b = ((const ThreadGroup *)right)->weight;
    return COMPARE(b, a);
}

/* Those that start in the same step stand by name. */
static int compare_starts(gconstpointer left, gconstpointer right, gpointer step)
{
    const ThreadGroup *a = left;
    const ThreadGroup *b = right;
    const double later =
        floor(a->start / *(const double *)step) - floor(b->start / *(const double *)step);
    return later != 0 ? COMPARE(later, 0) : strcmp(a->name, b->name);
}

/* A copy, heaviest first. */
static GArray *busy_ones(GArray *all)
{
    GArray *busy = g_array_copy(all);
    g_array_sort(busy, compare_weights);
    guint count = 0;
    while (count < busy->len && g_array_index(busy, ThreadGroup, count).weight >
                                    MIN_BUSY * g_array_index(busy, ThreadGroup, 0).weight)
        count++;
    return g_array_set_size(busy, count);
}

/* "worker-7" of "worker-7 4836". */
static Span name_without_id(const Profile *profile, SymbolId thread)
{
    const Span name = symbol_name(profile_symbol(profile, thread));
    const char *space = strrchr(name.data, ' ');
    const bool has_id =
        space && space > name.data && space[1 + strspn(space + 1, "0123456789")] == '\0';
    return has_id ? span_head(name, (size_t)(space - name.data)) : name;
}

/* A thread's id is shown only where nothing else tells its lane from another. */
static char *lane_name(const Profile *profile, const Symbols *families, const GArray *chosen,
                       guint index)
{
    const ThreadGroup *lane = &g_array_index(chosen, ThreadGroup, index);
    if (lane->members > 1)
        return g_strdup_printf("%s × %s", number_grouped((double)lane->members).text,
                               families->items[lane->family].name);
    const Span name = name_without_id(profile, lane->thread);
    bool needs_id = span_equals(name, SPAN("thread"));
    for (guint i = 0; i < chosen->len; i++)
        needs_id |=
            i != index &&
            span_equals(name,
                        name_without_id(profile, g_array_index(chosen, ThreadGroup, i).thread));
    return needs_id ? g_strdup(profile_symbol(profile, lane->thread)->name) : span_copy(name);
}

static guint *assign_lanes(const Profile *profile, const GArray *threads, const GArray *chosen)
{
    guint *lane_of = g_new(guint, profile->symbols->count + 1);
    for (guint i = 0; i < threads->len; i++) {
        const ThreadGroup *thread = &g_array_index(threads, ThreadGroup, i);
        lane_of[thread->thread] = NO_LANE;
        for (guint lane = 0; lane < chosen->len; lane++) {
            const ThreadGroup *owner = &g_array_index(chosen, ThreadGroup, lane);
            if (owner->members > 1 ? owner->family == thread->family
                                   : owner->thread == thread->thread)
                lane_of[thread->thread] = lane;
        }
    }
    return lane_of;
}

static void fill_lanes(GArray *lanes, const Profile *profile, const Categories *categories,
                       const guint *lane_of)
{
    g_autofree CategoryId *of_node = categories_of_nodes(categories, profile);
    const Steps steps = g_array_index(lanes, Lane, 0).series->steps;
    for (g_auto(StepWalk) walk = step_walk(steps, profile->times); step_walk_next(&walk);) {
        const SymbolId thread = walk.sample->thread;
        if (thread != NO_SYMBOL && lane_of[thread] != NO_LANE)
            time_series_add(g_array_index(lanes, Lane, lane_of[thread]).series, &walk,
                            category_of_sample(categories, of_node, walk.sample));
    }
}

static void clear_lane(gpointer data)
{
    Lane *lane = data;
    g_free(lane->name);
    time_series_free(lane->series);
}

GArray *lanes_new(const Profile *profile, const Categories *categories, double step, size_t room,
                  size_t *left_out)
{
    GArray *lanes = g_array_new(false, false, sizeof(Lane));
    g_array_set_clear_func(lanes, clear_lane);
    g_autoptr(Symbols) families = symbols_new();
    g_autoptr(GArray) threads = gather_threads(profile, families);
    g_autoptr(GArray) joined = join_families(threads, families);
    g_autoptr(GArray) busy_threads = busy_ones(threads);
    g_autoptr(GArray) busy_families = busy_ones(joined);
    GArray *chosen =
        busy_threads->len > room && busy_families->len > 1 ? busy_families : busy_threads;
    *left_out = 0;
    if (MIN(chosen->len, room) < 2)
        return lanes;
    for (size_t i = room; i < chosen->len; i++)
        *left_out += g_array_index(chosen, ThreadGroup, i).members;
    g_array_set_size(chosen, (guint)MIN(chosen->len, room));
    g_array_sort_with_data(chosen, compare_starts, &step);
    for (guint i = 0; i < chosen->len; i++) {
        const Lane lane = {lane_name(profile, families, chosen, i),
                           time_series_new(profile->times, step)};
        g_array_append_val(lanes, lane);
    }
    g_autofree guint *lane_of = assign_lanes(profile, threads, chosen);
    fill_lanes(lanes, profile, categories, lane_of);
    return lanes;
}
