#include "parsers/perf/events.h"

#include "model/limits.h"
#include "parsers/perf/description.h"

static unsigned cpu_rank_of(Span bare)
{
    static const char *const cycles[] = {"cycles", "cpu-cycles", "cpu_cycles", NULL};
    if (span_is_any(bare, cycles))
        return 3;
    return span_is(bare, "cpu-clock") ? 2 : span_is(bare, "task-clock");
}

static PerfEvent *add_event(PerfEvents *events, Span name, const char *metric)
{
    const char *wanted = events->reader->options->metric;
    const Span bare = perf_bare_event(name);
    const unsigned rank = cpu_rank_of(bare);
    PerfEvent *event = g_new(PerfEvent, 1);
    *event = (PerfEvent){
        .metric = metric,
        .name = span_copy(bare),
        .number = (uint16_t)events->all->len,
        .kind = rank > 0 ? THREAD_SAMPLED : tracepoint_kind(bare),
        .cpu_rank = rank,
        .is_clock = rank > 0 && span_ends_with(bare, "-clock"),
        .is_system_call = events->calls && span_contains(bare, "syscalls:"),
        .is_asked_for = wanted && metric && match_metric(wanted, metric) != MATCH_NONE,
    };
    g_ptr_array_add(events->all, event);
    g_hash_table_insert(events->by_metric, (char *)metric, event);
    return event;
}

PerfEvent *perf_events_find(PerfEvents *events, Span name)
{
    g_autofree char *text = perf_event_metric(name, events->reader->options);
    Metric metric = metric_default();
    if (name.length > 0)
        metric_set_name(&metric, span_of(text));
    PerfEvent *event = g_hash_table_lookup(events->by_metric, metric.name);
    if (event)
        return event;
    if (events->all->len < LIMIT_METRICS)
        return add_event(events, name, metric.name);
    reader_fail(events->reader, "there are more metrics than the limit of 10,000");
    return events->all->pdata[0];
}

static inline void see_time(PerfEvents *events, double seconds)
{
    if (events->timed_count++ == 0)
        events->first_seconds = events->last_seconds = seconds;
    events->goes_back |= seconds < events->last_seconds - 1;
    events->last_seconds = MAX(events->last_seconds, seconds);
}

void perf_events_see_record(PerfEvents *events, ThreadEventKind kind, double seconds)
{
    /* A sample may come first: a command's events are on just before its exec is recorded. */
    static const double MAX_SECONDS_BEFORE_EXEC = 0.001;
    see_time(events, seconds);
    events->starts_with_exec |=
        kind == THREAD_EXECUTED && seconds - events->first_seconds < MAX_SECONDS_BEFORE_EXEC;
}

static bool may_be_read(const PerfEvents *events, const PerfEvent *event)
{
    const ReadOptions *options = events->reader->options;
    if (!options->metric)
        return event->cpu_rank == events->best_rank;
    return event->is_asked_for || events->asks_for_table ||
           (event->cpu_rank > 0 && options->keeps_related_metrics &&
            events->schedule->metric == TIME_ELAPSED);
}

/* Once cycles or a clock has a sample, no event of lower rank can be the default, so the stacks of
 * those are no longer kept. */
static void see_first_sample(PerfEvents *events, PerfEvent *event)
{
    const bool is_best = event->cpu_rank > events->best_rank;
    events->best_rank = MAX(events->best_rank, event->cpu_rank);
    for (guint i = 0; is_best && i < events->all->len; i++) {
        PerfEvent *other = events->all->pdata[i];
        other->is_needed = may_be_read(events, other);
    }
    event->is_needed = may_be_read(events, event);
}

bool perf_events_count(PerfEvents *events, const PerfSample *sample)
{
    PerfEvent *event = sample->event;
    Reader *reader = events->reader;
    if (G_UNLIKELY(event->count++ == 0))
        see_first_sample(events, event);
    event->has_chains |= sample->has_chain;
    event->has_periods |= !isnan(sample->period);
    event->is_thinned |= sample->period > 1;
    if (isnan(sample->seconds))
        return event->is_needed;
    see_time(events, sample->seconds);
    if ((reader->saw_time && !reader->options->has_window) ||
        reader_in_window(reader, sample->seconds))
        return event->is_needed;
    event->count_outside++;
    return false;
}

void perf_events_weigh(PerfEvents *events, uint16_t number, Sample sample)
{
    if (events->unmarked == NO_PERF_EVENT)
        events->unmarked = number;
    if (number != events->unmarked)
        sample.stack =
            tree_child(events->reader->profile->tree, sample.stack, FIRST_EVENT_MARK + number);
    reader_add_sample(events->reader, sample);
}

void perf_complete_thread_event(const PerfSample *sample, ThreadEvent *event)
{
    event->time = nanoseconds_of(sample->seconds);
    event->kind = sample->event->kind;
    event->tid = sample->tid;
    event->has_chain = sample->has_chain;
    if (sample->event->is_clock && sample->period < UINT32_MAX)
        event->clock_period = (uint32_t)sample->period;
}

static void free_event(gpointer event)
{
    g_free(((PerfEvent *)event)->name);
    g_free(event);
}

PerfEvents *perf_events_new(Reader *reader)
{
    const char *wanted = reader->options->metric;
    PerfEvents *events = g_new(PerfEvents, 1);
    *events = (PerfEvents){
        .reader = reader,
        .schedule = schedule_new(reader),
        .calls = system_calls_new(reader),
        .all = g_ptr_array_new_with_free_func(free_event),
        .by_metric = g_hash_table_new(NULL, NULL),
        .unmarked = NO_PERF_EVENT,
        .asks_for_table = wanted && match_metric(wanted, METRIC_ALL_EVENTS) != MATCH_NONE,
    };
    return events;
}

void perf_events_free(PerfEvents *events)
{
    schedule_free(events->schedule);
    system_calls_free(events->calls);
    g_ptr_array_unref(events->all);
    g_hash_table_unref(events->by_metric);
    g_free(events);
}
