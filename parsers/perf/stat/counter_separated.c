/* A counter as `perf stat -x` prints it. */
#include "parsers/common/scan.h"
#include "parsers/perf/stat/counter_forms.h"
#include "parsers/perf/stat/counter_words.h"

/* perf quotes nothing, but a spreadsheet that saved its output may. */
static Span next_field(Span *line, char separator)
{
    Span field = SPAN("");
    take_field(line, separator, &field);
    field = span_trim(field);
    take_prefix(&field, "\"");
    take_suffix(&field, "\"");
    return span_trim(field);
}

/* A decimal comma splits a number where the separator is a comma too. */
static Span next_number_field(Span *line, char separator)
{
    const Span whole = next_field(line, separator);
    Span rest = *line;
    Span fraction = next_field(&rest, separator);
    take_suffix(&fraction, "%");
    if (separator != ',' || !span_is_digits(whole) || !span_is_digits(fraction) ||
        (fraction.length != 2 && fraction.length != 6))
        return whole;
    *line = rest;
    return span_between(whole.data, span_end(fraction));
}

/* perf does not quote the commas in `cpu/event=0x3c,umask=0/`. */
static Span next_event_field(Span *line, char separator)
{
    Span event = next_field(line, separator);
    const char *slash = span_find(event, "/");
    if (!slash || span_contains(span_between(slash + 1, span_end(event)), "/") || !line->data)
        return event;
    const char *closing = span_find(*line, "/");
    if (!closing)
        return event;
    *line = span_between(closing, span_end(*line));
    return span_between(event.data, span_end(next_field(line, separator)));
}

/* After the event: [cgroup,] [deviation%,] nanoseconds of running, percentage of running. */
static void parse_separated_tail(Span line, char separator, CounterLine *counter)
{
    Span rest = line;
    const Span cgroup = next_field(&rest, separator);
    if (cgroup.length == 0 || !is_digit(cgroup.data[0])) {
        counter->qualifier = cgroup;
        line = rest;
    }
    rest = line;
    const Span deviation = next_number_field(&rest, separator);
    counter->is_mean = span_ends_with(deviation, "%") ||
                       (rest.data && deviation.length > 0 && span_end(deviation)[0] == '%');
    if (counter->is_mean)
        line = rest;
    const bool has_run_time = span_is_digits(next_field(&line, separator));
    const Span share = next_number_field(&line, separator);
    WrittenNumber running;
    if (has_run_time && share.length > 3 && !is_digit(span_end(share)[-3]) &&
        written_number_parse(share, &running)) {
        const double percent = written_number_value(&running, MARK_POINT);
        counter->is_scaled = percent < 100;
        counter->is_distinctive |=
            percent <= 100 && (counter->unit.length == 0 || word_is_counter_unit(counter->unit));
    }
}

bool counter_parse_separated(Span line, char separator, CounterLine *counter)
{
    Span rest = line;
    Span field = next_field(&rest, separator);
    if (counter_parse_stamp(field, &counter->seconds) || span_is(field, "summary")) {
        line = rest;
        field = next_field(&rest, separator);
    }
    if (word_is_group_of_cpus(field) ? span_is_digits(next_field(&rest, separator))
                                     : word_is_cpu_or_thread(field)) {
        counter->place = field;
        line = rest;
    }
    if (!counter_parse_value(next_number_field(&line, separator), counter))
        return false;
    rest = line;
    field = next_field(&rest, separator);
    if (rest.data && !word_is_common_event(field)) {
        counter->unit = field;
        line = rest;
    }
    counter->event = next_event_field(&line, separator);
    parse_separated_tail(line, separator, counter);
    return word_is_event(counter->event) && !span_contains(counter->unit, " ") &&
           (counter->unit.length == 0 || !is_digit(counter->unit.data[0]));
}
