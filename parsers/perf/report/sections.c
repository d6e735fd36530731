#include "parsers/perf/report/sections.h"

#include "parsers/perf/description.h"
#include "parsers/perf/report/tokens.h"

enum { MAX_FACT_BYTES = 4096, MAX_KINDS_OF_CORE = 8 };

void sections_init(Sections *sections, Reader *reader, Report *report)
{
    *sections = (Sections){.reader = reader,
                           .report = report,
                           .group.size = 1,
                           .read_events = g_ptr_array_new_with_free_func(g_free)};
}

void sections_clear(Sections *sections)
{
    g_ptr_array_unref(sections->read_events);
    g_free(sections->only_symbol);
    g_free(sections->event);
}

void sections_end(Sections *sections, Report *next)
{
    g_ptr_array_add(sections->read_events, g_strdup(sections->event ? sections->event : ""));
    sections->can_add_up = sections->report->total > 0;
    sections->report = next;
    sections->columns = (Columns){0};
}

void note_second_report(Profile *profile, size_t line)
{
    input_note(profile->input, NOTE_DAMAGE, line, "Only the first of several reports was read.");
}

/* `71K` or `612` */
static void take_sample_count(Span *text, double *count, double *step)
{
    bool is_percent = false;
    *text = span_trim_start(*text);
    if (!take_number(text, count, &is_percent))
        return;
    *step = take_prefix(text, "K") ? 1e3 : take_prefix(text, "M") ? 1e6 : 1;
    *count *= *step;
}

static bool is_other_kind_of_core(const Sections *sections, const char *event)
{
    return sections->can_add_up && sections->read_events->len < MAX_KINDS_OF_CORE &&
           !g_ptr_array_find_with_equal_func(sections->read_events, event, g_str_equal, NULL);
}

/* Offers each of `anon group { a, b }`, `a, b` or `a`. Returns whether one is to be read. */
static bool offer_events(Sections *sections, Span events)
{
    Reader *reader = sections->reader;
    const char *brace = span_find(events, "{ ");
    if (brace && take_suffix(&events, " }") && brace + 2 <= span_end(events))
        events = span_from(events, brace + 2);
    EventGroup group = {0};
    g_autofree char *chosen = NULL;
    for (; events.length > 0 && !reader_failed(reader); group.size++) {
        const char *comma = span_find(events, ", ");
        const Span event = comma ? span_between(events.data, comma) : events;
        g_autofree char *metric = perf_event_metric(event, reader->options);
        if (reader_offer_metric(reader, span_of(metric)) && !chosen) {
            chosen = span_copy(event);
            group.chosen = group.size;
        }
        events = span_after(events, event.length + 2);
    }
    if (!chosen)
        return false;
    if (sections->read_events->len > 0 && !is_other_kind_of_core(sections, chosen)) {
        note_second_report(reader->profile, reader->line);
        return false;
    }
    g_free(sections->event);
    sections->event = g_steal_pointer(&chosen);
    sections->group = group;
    return true;
}

/* `text` is like `71K of event 'cycles'`, or before 2012 `54K cycles`. */
static void begin_section(Sections *sections, Span text)
{
    double samples = 0;
    double step = 0;
    take_sample_count(&text, &samples, &step);
    const bool is_quoted = span_contains(text, "'");
    Span events = span_trim(text);
    if (is_quoted) {
        take_field(&text, '\'', &events);
        take_field(&text, '\'', &events);
    }
    const bool has_rows = sections->read_events->len > 0;
    /* An event with no samples, such as `dummy:u`, is nothing to choose. */
    sections->is_skipping =
        events.length > 0 ? samples == 0 || !offer_events(sections, events) : has_rows;
    if (has_rows && samples > 0 && events.length == 0)
        note_second_report(sections->reader->profile, sections->reader->line);
    /* A group's heading adds up the samples and counts of all its events. */
    if (!sections->is_skipping && sections->group.size == 1) {
        sections->report->samples = samples;
        sections->report->samples_step = step;
    }
}

static void read_event_count(Sections *sections, Span text)
{
    Span count = {0};
    if (sections->is_skipping || sections->group.size > 1 ||
        !take_through(&text, "Event count (approx.):"))
        return;
    if (take_word(&text, &count) && parse_number(count, &sections->report->total))
        perf_set_event_unit(sections->reader->profile,
                            span_of(sections->event ? sections->event : ""));
}

static bool take_section_label(Span *text)
{
    Span rest = *text;
    if (!take_prefix(&rest, "Samples: ") && !take_prefix(&rest, "Events: "))
        return false;
    *text = span_trim_start(rest);
    return text->length > 0 && is_digit(text->data[0]);
}

bool starts_section(Span text)
{
    return take_section_label(&text);
}

bool sections_read_heading(Sections *sections, Span text)
{
    if (take_section_label(&text)) {
        begin_section(sections, text);
        read_event_count(sections, text);
        return true;
    }
    return !sections->is_skipping && sections->report->rows->len == 0 &&
           columns_from_heading(text, sections->group, &sections->columns);
}

void sections_read_comment(Sections *sections, Span text)
{
    Profile *profile = sections->reader->profile;
    if (text.length == 0 || sections_read_heading(sections, text))
        return;
    read_event_count(sections, text);
    if (take_prefix(&text, "Total Lost Samples: ")) {
        input_add_fact(profile->input, "Lost samples", text);
        parse_number(span_trim(text), &sections->report->lost_samples);
    } else if (take_prefix(&text, "symbol: ")) {
        g_free(sections->only_symbol);
        sections->only_symbol = span_copy(span_trim(text));
    } else if (span_starts_with(text, "cmdline ")) {
        g_string_printf(sections->command_line, "# %.*s",
                        SPAN_ARGS(span_head(text, MAX_FACT_BYTES)));
    } else if (span_starts_with(text, "Baseline ")) {
        reader_fail(sections->reader, "is the output of `perf diff`; give the two recordings or "
                                      "their reports, the older one with --baseline");
    } else {
        g_autofree char *line =
            g_strdup_printf("# %.*s", SPAN_ARGS(span_head(text, MAX_FACT_BYTES)));
        perf_read_header_line(profile, span_of(line));
    }
}
