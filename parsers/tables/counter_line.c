#include "parsers/tables/counter_line.h"

#include "parsers/scan.h"
#include "parsers/tables/counter_words.h"

#include <math.h>

enum { LONGEST_LINE = 4096, MOST_WORDS_IN_A_COMMAND = 8 };

static bool parse_value(Span text, CounterLine *counter)
{
    if (span_is_caseless(text, "<not counted>") || span_is_caseless(text, "<not supported>")) {
        counter->is_distinctive = true;
        return true;
    }
    counter->is_counted = text.length > 0 && is_digit(text.data[0]) &&
                          written_number_parse(text, &counter->value) &&
                          counter->value.unit.length == 0;
    return counter->is_counted;
}

/* Plain */

static Span take_plain_place(Span *line)
{
    Span rest = *line;
    Span word = {0};
    for (int words = 0; words < MOST_WORDS_IN_A_COMMAND && take_word(&rest, &word); words++) {
        Span cpus = {0};
        if (words == 0 && (is_digit(word.data[0]) || word.data[0] == '<') &&
            !word_is_cpu_or_thread(word))
            break;
        if (word_is_group_of_cpus(word) ? take_word(&rest, &cpus) : word_is_cpu_or_thread(word)) {
            const Span place = span_trim(span_between(line->data, span_end(word)));
            *line = rest;
            return place;
        }
    }
    return SPAN("");
}

/* Some locales group digits with a space. */
static Span take_plain_value(Span *line)
{
    Span value = SPAN("");
    take_word(line, &value);
    Span rest = *line;
    for (Span next; take_word(&rest, &next) && next.data == span_end(value) + 1;) {
        const bool is_group = span_is_digits(span_head(next, 3)) && is_digit(span_end(next)[-1]);
        if (!is_group && !span_is_caseless(value, "<not"))
            break;
        value = span_between(value.data, span_end(next));
        *line = rest;
    }
    return value;
}

/* Removes `# 1.2 GHz`, `( +- 0.5% )` and `(49.9%)`, which older versions put in square brackets. */
static void take_remarks(Span *line, CounterLine *counter)
{
    counter->is_mean = span_contains(*line, "( +-");
    counter->is_scaled = (span_ends_with(*line, "%)") || span_ends_with(*line, "%]") ||
                          span_contains(*line, "(scaled from")) &&
                         !span_ends_with(*line, "100.00%]") && !span_ends_with(*line, "100.00%)");
    for (size_t i = 1; i < line->length; i++) {
        const Span rest = span_after(*line, i);
        const bool opens_figure = (rest.data[0] == '(' || rest.data[0] == '[') && rest.length > 1 &&
                                  (is_digit(rest.data[1]) || rest.data[1] == ' ');
        if (is_blank(line->data[i - 1]) &&
            (rest.data[0] == '#' || opens_figure || span_starts_with(rest, "(scaled"))) {
            *line = span_trim_end(span_head(*line, i));
            return;
        }
    }
}

static bool parse_plain(Span line, CounterLine *counter)
{
    Span rest = line;
    Span word = {0};
    if (take_word(&rest, &word) && counter_parse_stamp(word, &counter->seconds))
        line = rest;
    take_remarks(&line, counter);
    counter->place = take_plain_place(&line);
    if (!parse_value(take_plain_value(&line), counter) || !take_word(&line, &counter->event))
        return false;
    /* Two words are a unit and an event, or an event and a cgroup. */
    if (line.length > 0 && word_is_counter_unit(counter->event)) {
        counter->unit = counter->event;
        take_word(&line, &counter->event);
    }
    line = span_trim(line);
    if (take_prefix(&line, "(msec)") || take_suffix(&counter->event, "-msecs"))
        counter->unit = SPAN("msec");
    take_word(&line, &counter->qualifier);
    counter->is_distinctive |= !isnan(counter->seconds);
    return line.length == 0 && word_is_event(counter->event) && !span_is(counter->event, "seconds");
}

/* -x */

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

static bool parse_separated(Span line, char separator, CounterLine *counter)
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
    if (!parse_value(next_number_field(&line, separator), counter))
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

/* -j. No JSON parser takes it from every version: commas go missing, and decimal ones get in. */

static Span json_value(Span line, const char *quoted_key)
{
    const char *key = span_find(line, quoted_key);
    Span rest = key ? span_between(key + strlen(quoted_key), span_end(line)) : SPAN("");
    rest = span_trim_start(rest);
    if (!take_prefix(&rest, ":"))
        return SPAN("");
    rest = span_trim_start(rest);
    Span value = SPAN("");
    if (take_prefix(&rest, "\""))
        return take_field(&rest, '"', &value) && rest.data ? value : SPAN("");
    take_word(&rest, &value);
    if (!take_suffix(&value, ","))
        take_suffix(&value, "}");
    return value;
}

static bool parse_json(Span line, CounterLine *counter)
{
    counter_parse_stamp(json_value(line, "\"interval\""), &counter->seconds);
    static const char *const places[] = {"\"cpu\"", "\"core\"",   "\"cache\"", "\"cluster\"",
                                         "\"die\"", "\"socket\"", "\"node\"",  "\"thread\""};
    for (size_t i = 0; i < G_N_ELEMENTS(places) && counter->place.length == 0; i++)
        counter->place = json_value(line, places[i]);
    counter->unit = json_value(line, "\"unit\"");
    counter->event = json_value(line, "\"event\"");
    counter->qualifier = json_value(line, "\"cgroup\"");
    counter->is_mean = json_value(line, "\"variance\"").length > 0;
    const Span running = json_value(line, "\"pcnt-running\"");
    counter->is_scaled = running.length > 0 && !span_starts_with(running, "100");
    counter->is_distinctive = true;
    return parse_value(json_value(line, "\"counter-value\""), counter) && counter->event.length > 0;
}

bool counter_line_parse(Span line, CounterLine *counter)
{
    const CounterLine blank = {.seconds = NAN,
                               .place = SPAN(""),
                               .unit = SPAN(""),
                               .event = SPAN(""),
                               .qualifier = SPAN("")};
    line = span_trim(line);
    if (line.length == 0 || line.length > LONGEST_LINE || line.data[0] == '#')
        return false;
    *counter = blank;
    if (line.data[0] == '{')
        return parse_json(line, counter);
    bool is_counter = false;
    for (const char *separator = ",;\t|"; *separator && !is_counter; separator++) {
        is_counter = memchr(line.data, *separator, line.length) &&
                     parse_separated(line, *separator, counter);
        if (!is_counter)
            *counter = blank;
    }
    if (!is_counter && !parse_plain(line, counter))
        return false;
    counter->is_distinctive |= word_is_common_event(counter->event);
    return true;
}
