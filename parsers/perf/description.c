#include "parsers/perf/description.h"

static bool is_modifiers(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!strchr("ukhIGHpPSDWebR", text.data[i]))
            return false;
    }
    return true;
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
    const char *colon = memrchr(event.data, ':', event.length);
    return colon && is_modifiers(span_between(colon + 1, span_end(event)))
               ? span_between(event.data, colon)
               : event;
}

void perf_set_event_unit(Profile *profile, Span event)
{
    const Span bare = bare_event(event);
    g_autofree char *name = span_copy(bare);
    if (span_is(bare, "cpu-clock") || span_is(bare, "task-clock") || span_is(bare, "offcpu-time"))
        profile_set_unit(profile, UNIT_NANOSECONDS);
    else if (span_is(bare, "cpu-cycles") || span_is(bare, "cpu_cycles"))
        profile_set_unit(profile, "cycles");
    else if (span_contains(bare, ":") || !span_ends_with(bare, "s"))
        profile_set_unit(profile, UNIT_EVENTS);
    else
        profile_set_unit(profile, name);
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
