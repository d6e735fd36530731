#include "parsers/perf/description.h"

#include "parsers/common/doubt.h"
#include "parsers/perf/command_line.h"

static bool is_modifiers(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!strchr(EVENT_MODIFIERS, text.data[i]))
            return false;
    }
    return true;
}

/* Removes `cpu_core/`, or the like for another kind of core. */
static bool take_core_pmu(Span *event)
{
    static const char *const starts[] = {"cpu_core", "cpu_atom", "cpu_lowpower",
                                         "armv8_",   "armv9_",   "apple_"};
    Span rest = *event;
    Span pmu = {0};
    take_field(&rest, '/', &pmu);
    for (size_t i = 0; rest.data && i < G_N_ELEMENTS(starts); i++) {
        if (span_starts_with_caseless(pmu, starts[i])) {
            *event = rest;
            return true;
        }
    }
    return false;
}

char *perf_event_metric(Span event, const ReadOptions *options)
{
    Span wanted = span_of(options->metric ? options->metric : "");
    Span rest = event;
    Span terms = {0};
    if (take_core_pmu(&wanted) || !take_core_pmu(&rest) || !take_field(&rest, '/', &terms) ||
        !rest.data)
        return span_copy(event);
    const bool needs_colon = rest.length > 0 && rest.data[0] != ':' && !span_contains(terms, ":");
    return g_strdup_printf("%.*s%s%.*s", SPAN_ARGS(terms), needs_colon ? ":" : "", SPAN_ARGS(rest));
}

Span perf_bare_event(Span event)
{
    Span rest = event;
    Span first = {0};
    Span terms = {0};
    take_field(&rest, '/', &first);
    if (take_field(&rest, '/', &terms)) {
        Span term = {0};
        take_field(&terms, ',', &term);
        event = term.length == 0 || span_contains(term, "=") ? first : term;
    }
    const char *colon = span_find_last(event, ':');
    return colon && is_modifiers(span_from(event, colon + 1)) ? span_between(event.data, colon)
                                                              : event;
}

/* The scheduler's statistics count the nanoseconds that they report. */
bool perf_event_counts_time(Span bare)
{
    return span_is(bare, "cpu-clock") || span_is(bare, "task-clock") ||
           span_is(bare, "offcpu-time") || span_starts_with(bare, "sched:sched_stat_");
}

void perf_set_event_unit(Profile *profile, Span event)
{
    const Span bare = perf_bare_event(event);

    if (perf_event_counts_time(bare))
        metric_set_unit(&profile->metric, UNIT_NANOSECONDS);
    else if (span_is(bare, "cpu-cycles") || span_is(bare, "cpu_cycles"))
        metric_set_unit(&profile->metric, "cycles");
    else if (span_contains(bare, ":") || !span_ends_with(bare, "s"))
        metric_set_unit(&profile->metric, UNIT_EVENTS);
    else
        metric_set_unit(&profile->metric, parse_unit(bare));
}

void perf_read_header_line(Profile *profile, Span line)
{
    static const char *const labels[][2] = {
        {"os release", "Kernel"}, {"perf version", "perf"},  {"arch", "Architecture"},
        {"cpudesc", "CPU"},       {"nrcpus online", "CPUs"}, {"captured on", "Date"},
    };
    Span key = {0};
    line = span_trim_start(line);
    if (!take_prefix(&line, "#") || !take_field(&line, ':', &key) || line.length == 0)
        return;
    if (span_is(span_trim(key), "cmdline"))
        perf_describe_command_line(profile->input, line);
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (span_is(span_trim(key), labels[i][0]))
            input_add_fact(profile->input, labels[i][1], line);
    }
}

void perf_note_lost_samples(Profile *profile, double lost, double recorded)
{
    if (!(lost > 0))
        return;
    const NumberText count = number_grouped(lost);
    input_add_fact(profile->input, "Lost samples", span_of(count.text));
    const NoteKind kind = note_kind_of_doubt(lost, lost + recorded);
    input_note(profile->input, kind, 0, "perf lost %s %s while recording%s.", count.text,
               lost == 1 ? "sample" : "samples",
               kind == NOTE_DAMAGE ? "; record with a larger -m or a lower -F" : "");
}
