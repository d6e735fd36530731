#include "parsers/perf/description.h"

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

/* `cycles` for `cycles:ppp`, `cpu_core/cycles/P` and `cycles/period=1000/`. */
static Span bare_event(Span event)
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
static bool counts_time(Span bare)
{
    return span_is(bare, "cpu-clock") || span_is(bare, "task-clock") ||
           span_is(bare, "offcpu-time") || span_starts_with(bare, "sched:sched_stat_");
}

void perf_set_event_unit(Profile *profile, Span event)
{
    const Span bare = bare_event(event);

    if (counts_time(bare))
        profile_set_unit(profile, UNIT_NANOSECONDS);
    else if (span_is(bare, "cpu-cycles") || span_is(bare, "cpu_cycles"))
        profile_set_unit(profile, "cycles");
    else if (span_contains(bare, ":") || !span_ends_with(bare, "s"))
        profile_set_unit(profile, UNIT_EVENTS);
    else
        profile_set_unit(profile, parse_unit(bare));
}

void perf_read_header_line(Profile *profile, Span line)
{
    static const char *const labels[][2] = {
        {"os release", "Kernel"}, {"perf version", "perf"},  {"arch", "Architecture"},
        {"cpudesc", "CPU"},       {"nrcpus online", "CPUs"}, {"cmdline", "Recorded with"},
        {"captured on", "Date"},
    };
    Span key = {0};
    line = span_trim_start(line);
    if (!take_prefix(&line, "#") || !take_field(&line, ':', &key) || line.length == 0)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (span_is(span_trim(key), labels[i][0]))
            profile_add_fact(profile, labels[i][1], line);
    }
}

void perf_note_lost_samples(Profile *profile, double lost, double recorded)
{
    const double tolerated_share = 0.05;
    if (!(lost > 0))
        return;
    const NumberText count = number_grouped(lost);
    profile_add_fact(profile, "Lost samples", span_of(count.text));
    const bool is_many = lost >= tolerated_share * (lost + recorded);
    profile_note(profile, is_many ? NOTE_DAMAGE : NOTE_LIMIT, 0,
                 "perf lost %s %s while recording%s.", count.text, lost == 1 ? "sample" : "samples",
                 is_many ? "; record with a larger -m or a lower -F" : "");
}
