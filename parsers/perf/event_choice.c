#include "parsers/perf/event_choice.h"

#include "model/compare.h"
#include "parsers/perf/description.h"

/* The choice. */

/* The default first. Two CPU's events at one frequency have about as many samples as each other, so
 * between them the count would be chance. */
static int compare_events(const void *first, const void *second)
{
    const PerfEvent *a = *(const PerfEvent *const *)first;
    const PerfEvent *b = *(const PerfEvent *const *)second;
    if ((a->count > 0) != (b->count > 0))
        return COMPARE(b->count, a->count);
    if (a->cpu_rank != b->cpu_rank)
        return COMPARE(b->cpu_rank, a->cpu_rank);
    if (!a->metric || !b->metric)
        return COMPARE(!a->metric, !b->metric);
    return a->count != b->count ? COMPARE(b->count, a->count) : strcmp(a->metric, b->metric);
}

/* NULL if --metric names none. */
static const PerfEvent *choose_event(const GPtrArray *ranked, const char *wanted)
{
    const PerfEvent *near = NULL;
    for (guint i = 0; i < ranked->len; i++) {
        const PerfEvent *event = ranked->pdata[i];
        if (event->count == 0 || (wanted && !event->is_asked_for))
            continue;
        if (!wanted || match_metric(wanted, event->metric) == MATCH_EXACT)
            return event;
        near = near ? near : event;
    }
    return near;
}

static guint count_sampled(const GPtrArray *ranked)
{
    guint count = 0;
    while (count < ranked->len && ((const PerfEvent *)ranked->pdata[count])->count > 0)
        count++;
    return count;
}

static bool is_table_of_counts(const GPtrArray *ranked)
{
    const guint count = count_sampled(ranked);
    for (guint i = 0; i < count; i++) {
        const PerfEvent *event = ranked->pdata[i];
        if (!strchr(event->name, ':') || event->has_chains)
            return false;
    }
    return count > 1;
}

static void note_other_events(const PerfEvents *events, const GPtrArray *ranked)
{
    const guint others = count_sampled(ranked) - 1;
    if (others == 0 || events->reader->options->metric)
        return;
    const char *next = ((const PerfEvent *)ranked->pdata[1])->metric;
    const NumberText more = number_printf(" and %s more", number_grouped(others - 1).text);
    input_note(events->reader->input, NOTE_LIMIT, 0, "The recording also has %s%s%s.",
               next ? next : "samples that name no event", others > 1 ? more.text : "",
               next ? "; --metric chooses an event" : "");
}

/* The result. */

/* `cycles:u` and `cpu-clock/freq=99/u`, but not `cycles:uk`. */
static bool skips_kernel(Span name)
{
    const char *slash = span_find_last(name, '/');
    const char *mark = slash ? slash : span_find_last(name, ':');
    const Span modifiers = mark ? span_from(name, mark) : SPAN("");
    return span_contains(modifiers, "u") && !span_contains(modifiers, "k");
}

/* The event whose weight lies on a node of the draft, and the stack that it belongs to. */
static uint32_t event_at(const PerfEvents *events, const Profile *draft, NodeId *node)
{
    const Node *marked = profile_node(draft, *node);
    if (*node == ROOT || marked->symbol < FIRST_EVENT_MARK)
        return events->unmarked;
    *node = marked->parent;
    return marked->symbol - FIRST_EVENT_MARK;
}

static void copy_times(const Profile *draft, Profile *profile, const NodeId *moved_to)
{
    if (!draft->times)
        return;
    profile->times = times_new();
    for (guint i = 0; i < draft->times->samples->len; i++) {
        Sample sample = g_array_index(draft->times->samples, Sample, i);
        sample.stack = moved_to[sample.stack];
        if (sample.stack != ROOT)
            times_add(profile->times, &sample);
    }
}

static void copy_event(const PerfEvents *events, const Profile *draft, const PerfEvent *event,
                       Profile *profile, double *stack_weights)
{
    const CallTree *tree = draft->tree;
    g_autofree bool *is_needed = g_new0(bool, tree->count);
    for (NodeId id = tree->count - 1; id > ROOT; id--) {
        NodeId stack = id;
        is_needed[id] |=
            tree->nodes[id].self > 0 && event_at(events, draft, &stack) == event->number;
        is_needed[tree->nodes[id].parent] |= is_needed[id];
    }
    g_autofree NodeId *copies = g_new0(NodeId, tree->count);
    g_autofree NodeId *moved_to = g_new0(NodeId, tree->count);
    for (NodeId id = 1; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        NodeId stack = id;
        const bool has_weight = event_at(events, draft, &stack) == event->number;
        if (is_needed[id] && stack == id)
            copies[id] = tree_child(profile->tree, copies[node->parent], node->symbol);
        if (!is_needed[id] || !has_weight)
            continue;
        moved_to[id] = copies[stack];
        tree_add(profile->tree, copies[stack], node->self);
        if (stack_weights)
            stack_weights[stack] = node->self;
    }
    copy_times(draft, profile, moved_to);
}

/* After `-e cpu-clock -e cpu-clock`, the text of `perf script` has one name for both events. But
 * then every second sample is a twin of the one before. Fewer are seen where other CPUs' samples
 * come between; of one clock there are next to none. */
static void count_once(Profile *profile, const PerfEvent *event)
{
    enum { MIN_TWINS = 10 };
    if (event->twins < MIN_TWINS || event->twins < event->count / 3 ||
        event->twins > event->count / 2)
        return;
    profile_scale(profile, 0.5);
    profile->samples = round(profile->samples / 2);
    input_note(profile->input, NOTE_LIMIT, 0, "%s was recorded twice, and counts once.",
               event->metric);
}

static void describe_event(Profile *profile, const PerfEvent *event)
{
    profile->samples = (double)(event->count - event->count_outside);
    if (event->metric)
        metric_set_name(&profile->metric, span_of(event->metric));
    if (!event->has_periods && event->count > 0)
        metric_set_unit(&profile->metric, UNIT_SAMPLES);
    else if (event->metric)
        perf_set_event_unit(profile, span_of(event->name));
    else
        profile->metric.unit = unit_canonical(UNIT_EVENTS);
    count_once(profile, event);
}

static void keep_event(const PerfEvents *events, const PerfEvent *event, double *stack_weights)
{
    Profile *profile = events->reader->profile;
    if (events->has_other_stacks || events->all->len > 1 || event->count_outside > 0) {
        g_autoptr(Profile) draft = reader_take_draft(events->reader);
        copy_event(events, draft, event, profile, stack_weights);
    } else {
        for (NodeId id = 1; stack_weights && id < profile->tree->count; id++)
            stack_weights[id] = profile_node(profile, id)->self;
    }
    describe_event(profile, event);
}

static void keep_schedule(const PerfEvents *events, const GPtrArray *ranked, double *stack_weights)
{
    Reader *reader = events->reader;
    Schedule *schedule = events->schedule;
    const PerfEvent *cpu = NULL;
    schedule->has.user_samples_only = true;
    for (guint i = 0; i < ranked->len; i++) {
        const PerfEvent *event = ranked->pdata[i];
        if (event->cpu_rank == 0)
            continue;
        cpu = cpu ? cpu : event;
        schedule->has.user_samples_only &= event->is_clock && skips_kernel(span_of(event->metric));
    }
    g_autoptr(Profile) draft = reader_take_draft(reader);
    schedule_weigh(schedule, draft->tree, stack_weights);
    if (cpu && schedule->metric == TIME_ELAPSED && reader->options->keeps_related_metrics) {
        Profile *related = input_add_profile(reader->input);
        copy_event(events, draft, cpu, related, NULL);
        describe_event(related, cpu);
    }
}

/* A sample stands for as many events as its period says, unless that is a time. */
static void tabulate(const PerfEvents *events, const GPtrArray *ranked)
{
    Reader *reader = events->reader;
    Profile *profile = reader->profile;
    g_autoptr(Profile) draft = reader_take_draft(reader);
    g_autofree double *periods = g_new0(double, ranked->len);
    g_autofree NodeId *rows = g_new0(NodeId, ranked->len);
    for (NodeId id = 1; id < draft->tree->count && events->unmarked != NO_PERF_EVENT; id++)
        periods[event_at(events, draft, &(NodeId){id})] += profile_node(draft, id)->self;
    profile->table = table_new();
    table_column(profile->table, METRIC_ALL_EVENTS);
    for (guint i = 0; i < ranked->len; i++) {
        const PerfEvent *event = ranked->pdata[i];
        const double count = (double)(event->count - event->count_outside);
        if (count == 0)
            continue;
        const SymbolId name = reader_row_name(reader, span_of(event->metric));
        rows[event->number] = tree_child(profile->tree, ROOT, name);
        table_add(profile->table, table_row(profile->table, name), 0,
                  perf_event_counts_time(span_of(event->name)) ? count : periods[event->number]);
    }
    profile->times = draft->times ? times_new() : NULL;
    for (guint i = 0; draft->times && i < draft->times->samples->len; i++) {
        Sample sample = g_array_index(draft->times->samples, Sample, i);
        const PerfEvent *event = events->all->pdata[event_at(events, draft, &sample.stack)];
        sample.stack = rows[event->number];
        if (perf_event_counts_time(span_of(event->name)))
            sample.weight = sample.joined + 1;
        times_add(profile->times, &sample);
    }
    metric_set_name(&profile->metric, SPAN(METRIC_ALL_EVENTS));
    metric_set_unit(&profile->metric, UNIT_EVENTS);
}

/* A command's exec and exit are its ends. Else they are known only to within the time between two
 * records, which with fewer than 40 is over 5%. */
static double run_seconds(const PerfEvents *events)
{
    enum { MIN_RECORDS = 40 };
    const Reader *reader = events->reader;
    const ReadOptions *options = reader->options;
    if (events->goes_back || (!events->starts_with_exec && events->timed_count < MIN_RECORDS))
        return 0;
    if (!options->has_window)
        return events->last_seconds - events->first_seconds;
    return fmax(fmin(events->last_seconds - reader->start_seconds, options->to_seconds) -
                    options->from_seconds,
                0);
}

static void list_metrics(const PerfEvents *events, const GPtrArray *ranked, bool has_table)
{
    if (has_table)
        reader_offer_metric(events->reader, SPAN(METRIC_ALL_EVENTS));
    schedule_list_metrics(events->schedule);
    for (guint i = 0; i < ranked->len; i++) {
        const PerfEvent *event = ranked->pdata[i];
        if (event->count > 0 && event->metric)
            reader_offer_metric(events->reader, span_of(event->metric));
    }
}

void perf_events_finish(PerfEvents *events, double lost, double *stack_weights)
{
    Reader *reader = events->reader;
    const char *wanted = reader->options->metric;
    if (reader_failed(reader))
        return;
    g_autoptr(GPtrArray) ranked = g_ptr_array_copy(events->all, NULL, NULL);
    g_ptr_array_set_free_func(ranked, NULL);
    g_ptr_array_sort(ranked, compare_events);
    const bool has_table = is_table_of_counts(ranked);
    const PerfEvent *event = choose_event(ranked, wanted);
    double samples = 0;
    bool has_thinned_calls = false;
    for (guint i = 0; i < ranked->len; i++) {
        const PerfEvent *each = ranked->pdata[i];
        samples += (double)each->count;
        has_thinned_calls |= each->is_thinned && each->is_system_call;
        events->schedule->has.thinned_events |=
            each->is_thinned && each->kind >= THREAD_TRACED_SWITCH;
    }
    events->schedule->has.losses = lost > 0;
    perf_note_lost_samples(reader->profile, lost, samples);
    reader->input->elapsed = run_seconds(events);

    const bool reads_schedule = schedule_choose_metric(events->schedule, samples > 0);
    if (reads_schedule) {
        keep_schedule(events, ranked, stack_weights);
    } else if (has_table && (!wanted || events->asks_for_table)) {
        tabulate(events, ranked);
    } else if (event) {
        keep_event(events, event, stack_weights);
        note_other_events(events, ranked);
    } else {
        profile_free(reader_take_draft(reader));
    }
    list_metrics(events, ranked, has_table);
    if (!reads_schedule && !has_thinned_calls)
        system_calls_finish(events->calls);
}
