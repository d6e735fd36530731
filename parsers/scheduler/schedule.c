#include "parsers/scheduler/schedule.h"

#include "parsers/common/doubt.h"

static const char *const METRIC_NAMES[TIME_METRIC_COUNT] = {METRIC_NAME_ELAPSED, METRIC_NAME_WALL,
                                                            METRIC_NAME_OFF_CPU};

/* In percent of the weight. */
static const double MIN_NOTED_SHARE = 1;
static const double MIN_BUSY_SHARE = 10;

/* What recording adds to a switch and its wake-up, with and without a stack. docs/elapsed.md has
 * the measurements. */
static const double TRACED_SWITCH_NANOSECONDS = 8000;
static const double PLAIN_SWITCH_NANOSECONDS = 1500;

#define SWITCHES_ADVICE "record with --switch-events, and give perf script --show-switch-events"

/* Events. */

static bool is_switch(ThreadEventKind kind)
{
    return kind == THREAD_SWITCHED_IN || kind == THREAD_SWITCHED_OUT ||
           kind == THREAD_TRACED_SWITCH;
}

void schedule_add(Schedule *schedule, const ThreadEvent *event)
{
    ScheduleContents *has = &schedule->has;
    const bool is_sample = event->kind == THREAD_SAMPLED;
    has->switches |= is_switch(event->kind);
    has->switch_records |= is_switch(event->kind) && event->kind != THREAD_TRACED_SWITCH;
    has->wakers |= event->kind == THREAD_TRACED_WAKING;
    has->cpu_samples |= is_sample;
    has->stacks |= event->has_chain && (is_sample || is_switch(event->kind));
    if (!schedule_keeps_events(schedule)) {
        schedule->has_dropped_switches |= is_switch(event->kind);
        return;
    }
    if (is_sample && event->clock_period > 0) {
        schedule->clock_samples++;
        schedule->clock_periods += event->clock_period;
    }
    history_add(schedule->history, event);
}

void schedule_add_stack(Schedule *schedule, uint32_t tid, ThreadEventKind kind, NodeId stack)
{
    schedule->has.stacks |= kind == THREAD_TRACED_SWITCH;
    if (schedule_keeps_events(schedule) &&
        (kind == THREAD_TRACED_SWITCH || kind == THREAD_TRACED_WAKING))
        history_add_stack(schedule->history, tid, stack);
}

/* The choice of a metric. */

/* In a recording of one process, sched_switch tells of a switch in only where one of its threads
 * follows another. */
static bool knows_ends_of_waits(const Schedule *schedule)
{
    const size_t *ends = schedule->history->wait_ends;
    return schedule->has.switch_records ||
           (ends[END_STATED] > 0 && ends[END_STATED] >= 3 * ends[END_INFERRED]);
}

/* As `perf script -F pid` does. A few switches are no sign of it, since ids are used again. */
static bool mixes_threads(const History *history)
{
    enum { SWITCHES_FOR_EACH_REUSE = 50 };
    return history->mixed_switches * SWITCHES_FOR_EACH_REUSE > history->traced_switches;
}

/* What the recording lacks for the metric, and what to do; NULL if it has all. */
static const char *what_is_lacking(const Schedule *schedule, TimeMetric metric)
{
    const ScheduleContents *has = &schedule->has;
    const History *history = schedule->history;
    const size_t *ends = history->wait_ends;
    if (!has->switches)
        return "context switches; `flamepress record` records them";
    if (mixes_threads(history))
        return "the ids of threads; give perf script the field tid";
    if (!knows_ends_of_waits(schedule) && !has->cpu_samples)
        return "the switches in; " SWITCHES_ADVICE;
    if (metric == TIME_OFF_CPU)
        return ends[END_STATED] + ends[END_INFERRED] + ends[END_OPEN] > 0 ? NULL : "any wait";
    if (has->stacks && !has->cpu_samples)
        return "CPU samples; `flamepress record` records them";
    if (metric == TIME_ELAPSED && !has->wakers)
        return "wake-ups; record sched:sched_waking, which takes root's rights";
    if (metric == TIME_ELAPSED && history->command == NO_THREAD) {
        return has->task_records ? "the start of a command; use --metric wall"
                                 : "the start of a command; record one, and give perf script "
                                   "--show-task-events --show-switch-events";
    }
    return NULL;
}

/* In a recording of the whole machine, the command is most often a `sleep` that times it. */
static bool may_be_default(const Schedule *schedule, TimeMetric metric)
{
    return !schedule->has_dropped_switches && knows_ends_of_waits(schedule) &&
           (metric == TIME_OFF_CPU || schedule->has.cpu_samples) &&
           (metric != TIME_ELAPSED || schedule->history->is_command_only);
}

static void note_unweighed_switches(const Schedule *schedule)
{
    if (!schedule->has.switches || !schedule->has.stacks)
        return;
    const bool is_mixed = mixes_threads(schedule->history);
    if (is_mixed || !knows_ends_of_waits(schedule)) {
        input_note(schedule->reader->input, NOTE_LIMIT, 0, "Waits are not measured, since %s.",
                   is_mixed ? "threads are not told apart; give perf script the field tid"
                            : "the switches in are missing; " SWITCHES_ADVICE);
    }
}

bool schedule_choose_metric(Schedule *schedule, bool has_other_metrics)
{
    Reader *reader = schedule->reader;
    history_finish(schedule->history, !schedule->has.task_records);
    for (TimeMetric metric = 0; metric < TIME_METRIC_COUNT; metric++) {
        const char *lack = what_is_lacking(schedule, metric);
        if (lack && metric == schedule->metric) {
            reader->line = 0;
            reader_fail(reader, "has no metric “%s”, since it lacks %s", METRIC_NAMES[metric],
                        lack);
            return false;
        }
        if (!lack && !reader->options->metric && schedule->metric == TIME_METRIC_COUNT &&
            (schedule->has.stacks || !has_other_metrics) && may_be_default(schedule, metric))
            schedule->metric = metric;
    }
    const bool is_chosen = schedule->metric != TIME_METRIC_COUNT;
    if (is_chosen)
        metric_set_name(&reader->profile->metric, span_of(METRIC_NAMES[schedule->metric]));
    else if (!reader->options->metric)
        note_unweighed_switches(schedule);
    return is_chosen;
}

void schedule_list_metrics(const Schedule *schedule)
{
    for (TimeMetric metric = 0; metric < TIME_METRIC_COUNT; metric++) {
        if (!what_is_lacking(schedule, metric))
            reader_offer_metric(schedule->reader, span_of(METRIC_NAMES[metric]));
    }
}

/* Notes. */

/* `text` follows "12% of the time ". */
static void note_share(Input *input, double share, bool is_doubt, const char *text)
{
    if (share >= MIN_NOTED_SHARE) {
        input_note(input, is_doubt ? note_kind_of_doubt(share, 100) : NOTE_LIMIT, 0,
                   "%.0f%% of the time %s.", share, text);
    }
}

static void note_gaps(const Schedule *schedule, const TimeSource *source, const TimeTally *tally)
{
    Input *input = schedule->reader->input;
    const double percent = 100 / tally->total;
    note_share(input, tally->unended * percent, true,
               "is not listed, since the switches in that ended those waits are missing");
    note_share(input, tally->unsampled * percent, !source->samples_skip_kernel,
               source->samples_skip_kernel
                   ? "is not listed, since the kernel's code was not sampled"
                   : "is not listed, since threads held a CPU with no samples, as when a host "
                     "takes it away");
    if (tally->estimated_waits > 0) {
        const double doubt = (double)tally->estimated_waits * (double)source->sample_interval / 2;
        input_note(input, note_kind_of_doubt(doubt * percent, 100), 0,
                   "Switches in are missing, so a wait may be wrong by %s; " SWITCHES_ADVICE ".",
                   number_with_unit((double)source->sample_interval, UNIT_NANOSECONDS).text);
    }
    if (schedule->has.losses) {
        input_note(input, NOTE_DAMAGE, 0, "Where events were lost, waits are missing or too long.");
    }
    if (schedule->has.thinned_events) {
        input_note(input, NOTE_DAMAGE, 0,
                   "Only some switches or wake-ups were recorded; in place of -F or -c, give the "
                   "CPU's event its own rate, as in cpu-clock/freq=2000/.");
    }
    if (schedule->history->is_out_of_order) {
        input_note(input, NOTE_DAMAGE, 0,
                   "Events are out of order, as in two recordings joined, so waits are missing.");
    }
}

static void note_method(const Schedule *schedule, const TimeTally *tally)
{
    Input *input = schedule->reader->input;
    const double percent = 100 / tally->total;
    const double cost =
        (double)tally->waits_with_stacks * TRACED_SWITCH_NANOSECONDS +
        (double)(tally->waits - tally->waits_with_stacks) * PLAIN_SWITCH_NANOSECONDS;
    if (tally->idle_threads > 0) {
        input_note(input, NOTE_LIMIT, 0, "%s %s that ran for under %.0f%% of the time %s left out.",
                   number_grouped((double)tally->idle_threads).text,
                   tally->idle_threads == 1 ? "thread" : "threads", 100 * IDLE_SHARE,
                   tally->idle_threads == 1 ? "is" : "are");
    }
    if (schedule->has.stacks && tally->waits > 0 && schedule->history->traced_switches == 0) {
        input_note(input, NOTE_LIMIT, 0,
                   "Waits have no stacks; record sched:sched_switch, which takes root's rights.");
    }
    if (tally->runnable * percent >= MIN_BUSY_SHARE && tally->unwoken * percent >= MIN_BUSY_SHARE) {
        input_note(
            input, NOTE_LIMIT, 0,
            "The CPUs were busy, so some of what counts as asleep may be waiting for a CPU.");
    }
    if (note_kind_of_doubt(cost * percent, 100) == NOTE_DAMAGE) {
        input_note(input, NOTE_DAMAGE, 0,
                   "With a switch every %s, recording itself may take %s of the time.",
                   number_with_unit(tally->total / (double)tally->waits, UNIT_NANOSECONDS).text,
                   cost * percent < 50 ? number_printf("%.0f%%", cost * percent).text : "most");
    }
}

/* Weights. */

/* The periods of cycles are no time, so there it is the mean. */
static int64_t sample_interval(const Schedule *schedule)
{
    if (!schedule->has.cpu_samples)
        return 0;
    double running = 0;
    double samples = 0;
    for (ThreadIndex index = 0; index < schedule->history->threads->len; index++) {
        const ThreadHistory *thread = history_thread(schedule->history, index);
        running += thread->is_recorded ? (double)(thread->end - thread->start - thread->waited) : 0;
        samples += thread->samples->len;
    }
    const double interval = schedule->clock_samples > 0
                                ? schedule->clock_periods / schedule->clock_samples
                                : running / fmax(samples, 1);
    return (int64_t)CLAMP(interval, 1, 1e12);
}

static void add_related_profile(const TimeSource *source, TimeMetric metric)
{
    Profile *profile = input_add_profile(source->reader->input);
    metric_set_name(&profile->metric, span_of(METRIC_NAMES[metric]));
    metric_set_unit(&profile->metric, UNIT_NANOSECONDS);
    weigh_time(source, metric, profile, NULL);
}

void schedule_weigh(Schedule *schedule, const CallTree *stacks, double *stack_weights)
{
    Reader *reader = schedule->reader;
    const TimeSource source = {
        .reader = reader,
        .history = schedule->history,
        .stacks = stacks,
        .sample_interval = sample_interval(schedule),
        .samples_skip_kernel = schedule->has.user_samples_only,
        .estimates_ends = schedule->has.cpu_samples && !schedule->has.switch_records,
    };
    metric_set_unit(&reader->profile->metric, UNIT_NANOSECONDS);
    if (reader->options->keeps_durations)
        reader->profile->distributions = distributions_new(UNIT_NANOSECONDS, false);
    const TimeTally tally = weigh_time(&source, schedule->metric, reader->profile, stack_weights);
    if (tally.total > 0) {
        note_gaps(schedule, &source, &tally);
        note_method(schedule, &tally);
    }
    if (schedule->metric != TIME_ELAPSED)
        return;
    reader->input->elapsed = tally.total / 1e9;
    if (reader->options->keeps_related_metrics)
        add_related_profile(&source, TIME_WALL);
    if (reader->options->is_compared)
        add_related_profile(&source, TIME_OFF_CPU);
}

Schedule *schedule_new(Reader *reader)
{
    const char *wanted = reader->options->metric;
    Schedule *schedule = g_new(Schedule, 1);
    *schedule = (Schedule){
        .reader = reader,
        .history = history_new(reader->profile->tree, reader->profile->symbols),
        .metric = TIME_METRIC_COUNT,
    };
    for (TimeMetric metric = 0; wanted && metric < TIME_METRIC_COUNT; metric++) {
        if (match_metric(wanted, METRIC_NAMES[metric]) != MATCH_NONE)
            schedule->metric = metric;
    }
    return schedule;
}

void schedule_free(Schedule *schedule)
{
    history_free(schedule->history);
    g_free(schedule);
}
