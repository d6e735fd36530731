#include "parsers/perf/stat/counter_line.h"

#include "parsers/common/scan.h"

#include <math.h>

enum { MAX_LINE_BYTES = 4096, MAX_WORDS_IN_A_COMMAND = 8 };

/* The words that all forms share. */

/* The end of an interval, which has nine decimals. */
static bool parse_stamp(Span text, double *seconds)
{
    return text.length > COUNTER_STAMP_DECIMALS + 1 &&
           span_end(text)[-COUNTER_STAMP_DECIMALS - 1] == '.' && parse_number(text, seconds);
}

static bool is_event(Span word)
{
    return word.length > 0 && g_ascii_isalnum(word.data[0]) && !span_is_digits(word) &&
           !span_contains(word, " ") && !span_contains(word, "%");
}

static bool is_common_event(Span event)
{
    static const char *const parts[] = {"task-clock",
                                        "cpu-clock",
                                        "context-switches",
                                        "page-faults",
                                        "cycles",
                                        "instructions",
                                        "cache-misses",
                                        "branch-misses",
                                        "cpu-migrations",
                                        "cpu-cycles",
                                        NULL};
    return span_starts_with_any(event, parts);
}

/* `S0-D0-C1` and `N0`, which are followed by the number of CPUs in them. */
static bool is_group_of_cpus(Span word)
{
    return word.length >= 2 && (word.data[0] == 'S' || word.data[0] == 'N') &&
           is_digit(word.data[1]) && is_digit(span_end(word)[-1]);
}

/* `CPU3`, or a thread's `name-123`. */
static bool is_cpu_or_thread(Span word)
{
    const size_t length = word.length;
    while (word.length > 0 && is_digit(span_end(word)[-1]))
        word.length--;
    return word.length < length && (span_is(word, "CPU") || span_ends_with(word, "-"));
}

static bool is_counter_unit(Span word)
{
    static const char *const units[] = {
        "msec", "ns", "us",  "usec", "Joules", "mJ",  "Watts", "MiB", "KiB", "mWatts", "Bytes",
        "MB",   "M",  "MHz", "'C",   "C",      "rpm", "V",     "W",   "J",   "A",      NULL};
    return span_is_any_caseless(word, units);
}

double counter_parse_decimal(Span text)
{
    WrittenNumber number;
    return written_number_parse(text, &number)
               ? fmin(number.value[MARK_POINT], number.value[MARK_COMMA])
               : (double)NAN;
}

/* A number, `<not counted>` or `<not supported>`. Android's simpleperf adds `(ms)` to clocks. */
static bool parse_value(Span text, CounterLine *counter)
{
    if (span_is_caseless(text, "<not counted>") || span_is_caseless(text, "<not supported>")) {
        counter->is_distinctive = true;
        return true;
    }
    if (take_suffix(&text, "(ms)"))
        counter->unit = SPAN("msec");
    counter->is_counted = text.length > 0 && is_digit(text.data[0]) &&
                          written_number_parse(text, &counter->value) &&
                          counter->value.unit.length == 0;
    return counter->is_counted;
}

/* The plain form. */

static Span take_plain_place(Span *line)
{
    Span rest = *line;
    Span word = {0};
    for (int words = 0; words < MAX_WORDS_IN_A_COMMAND && take_word(&rest, &word); words++) {
        Span cpus = {0};
        if (words == 0 && (is_digit(word.data[0]) || word.data[0] == '<') &&
            !is_cpu_or_thread(word))
            break;
        if (is_group_of_cpus(word) ? take_word(&rest, &cpus) : is_cpu_or_thread(word)) {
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
    Span error = *line;
    Span percent = {0};
    if (take_through(&error, "( +-") && take_field(&error, '%', &percent))
        counter->error_percent = counter_parse_decimal(span_trim(percent));
    Span ran = *line;
    const bool has_share = take_suffix(&ran, "%)") || take_suffix(&ran, "%]");
    counter->is_scaled = (has_share || span_contains(*line, "(scaled from")) &&
                         !span_ends_with(ran, "100.00") && !span_ends_with(ran, "100,00") &&
                         !span_ends_with(ran, "(100");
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

static CounterKind parse_plain(Span line, CounterLine *counter)
{
    const Span whole = line;
    Span rest = line;
    Span word = {0};
    if (take_word(&rest, &word) && parse_stamp(word, &counter->seconds))
        line = rest;
    take_remarks(&line, counter);
    counter->place = take_plain_place(&line);
    line = span_trim(line);
    if ((line.length == 0 || span_starts_with(line, "Topdown")) && span_contains(whole, " # "))
        return COUNTER_DERIVED;
    if (!parse_value(take_plain_value(&line), counter) || !take_word(&line, &counter->event))
        return COUNTER_NONE;
    /* Two words are a unit and an event, or an event and a cgroup. */
    if (line.length > 0 && is_counter_unit(counter->event)) {
        counter->unit = counter->event;
        take_word(&line, &counter->event);
    }
    line = span_trim(line);
    if (take_prefix(&line, "(msec)") || take_suffix(&counter->event, "-msecs"))
        counter->unit = SPAN("msec");
    take_word(&line, &counter->qualifier);
    counter->is_distinctive |= !isnan(counter->seconds);
    return line.length == 0 && is_event(counter->event) && !span_is(counter->event, "seconds")
               ? COUNTER_VALUE
               : COUNTER_NONE;
}

/* The form of -x. */

typedef struct {
    Span rest; /* with no data once the last field is taken */
    Span separator;
} Fields;

/* perf quotes nothing, but a spreadsheet that saved its output may. */
static Span next_field(Fields *fields)
{
    const Span rest = fields->rest;
    if (!rest.data)
        return SPAN("");
    const char *end =
        memmem(rest.data, rest.length, fields->separator.data, fields->separator.length);
    fields->rest = end ? span_from(rest, end + fields->separator.length) : (Span){0};
    Span field = span_trim(end ? span_between(rest.data, end) : rest);
    take_prefix(&field, "\"");
    take_suffix(&field, "\"");
    return span_trim(field);
}

static Span peek_field(Fields fields)
{
    return next_field(&fields);
}

/* A decimal comma splits a number where the separator is a comma too. */
static Span next_number(Fields *fields)
{
    const Span whole = next_field(fields);
    Span fraction = peek_field(*fields);
    take_suffix(&fraction, "%");
    if (!span_is(fields->separator, ",") || !span_is_digits(whole) || !span_is_digits(fraction) ||
        (fraction.length != 2 && fraction.length != 6))
        return whole;
    return span_between(whole.data, span_end(next_field(fields)));
}

/* perf does not quote the separators in `cpu/event=0x3c,umask=0/` or `sched:sched_switch`. */
static Span next_event(Fields *fields)
{
    Span event = next_field(fields);
    const char *slash = span_find(event, "/");
    const bool is_open = slash && !span_contains(span_from(event, slash + 1), "/");
    const char *closing = is_open && fields->rest.data ? span_find(fields->rest, "/") : NULL;
    if (closing) {
        fields->rest = span_from(fields->rest, closing);
        event = span_between(event.data, span_end(next_field(fields)));
    }
    while (span_is(fields->separator, ":") && peek_field(*fields).length > 0 &&
           !is_digit(peek_field(*fields).data[0]))
        event = span_between(event.data, span_end(next_field(fields)));
    return event;
}

/* After the event: [cgroup,] [error%,] nanoseconds of running, percentage of running. */
static void parse_separated_tail(Fields fields, CounterLine *counter)
{
    if (span_leading_digits(peek_field(fields)).length == 0)
        counter->qualifier = next_field(&fields);
    Fields after = fields;
    Span error = next_number(&after);
    if (take_suffix(&error, "%")) {
        counter->error_percent = counter_parse_decimal(error);
        fields = after;
    }
    const Span run_time = next_field(&fields);
    const Span share = next_number(&fields);
    const double percent = counter_parse_decimal(share);
    if (span_is_digits(run_time) && share.length > 3 && !is_digit(span_end(share)[-3])) {
        counter->is_scaled = percent < 100;
        counter->is_distinctive |=
            percent <= 100 && (counter->unit.length == 0 || is_counter_unit(counter->unit));
    }
}

static CounterKind parse_separated(Span line, Span separator, CounterLine *counter)
{
    Fields fields = {line, separator};
    if (parse_stamp(peek_field(fields), &counter->seconds) ||
        span_is(peek_field(fields), "summary"))
        next_field(&fields);
    Fields after = fields;
    const Span place = next_field(&after);
    if (is_group_of_cpus(place) ? span_is_digits(next_field(&after)) : is_cpu_or_thread(place)) {
        counter->place = place;
        fields = after;
    }
    const Span value = next_number(&fields);
    if (value.length == 0 && fields.rest.data)
        return COUNTER_DERIVED;
    if (!parse_value(value, counter))
        return COUNTER_NONE;
    after = fields;
    const Span unit = next_field(&after);
    if (after.rest.data && !is_common_event(unit)) {
        counter->unit = unit;
        fields = after;
    }
    counter->is_separated = true;
    counter->event = next_event(&fields);
    parse_separated_tail(fields, counter);
    return is_event(counter->event) && !span_contains(counter->unit, " ") &&
                   span_leading_digits(counter->unit).length == 0
               ? COUNTER_VALUE
               : COUNTER_NONE;
}

/* -x takes any text, which shows on both sides of the running time in `;12500000;100.00`. Empty if
 * the line has no such fields. */
static Span find_separator(Span line)
{
    for (Span rest = line; rest.length > 0;) {
        size_t length = 0;
        while (length < rest.length && !g_ascii_isalnum(rest.data[length]))
            length++;
        const Span separator = span_head(rest, length);
        const Span run_time = span_leading_digits(span_after(rest, length));
        rest = span_after(rest, length + MAX(run_time.length, 1));
        const Span share = span_after(rest, length);
        const Span decimals = span_after(share, span_leading_digits(share).length);
        if (length > 0 && run_time.length > 0 && span_starts_with_span(rest, separator) &&
            span_starts_with(decimals, ".") &&
            span_leading_digits(span_after(decimals, 1)).length == 2)
            return separator;
    }
    return SPAN("");
}

/* The form of -j. No JSON parser takes that from every version: commas go missing, and decimal
 * ones get in. */

static Span json_value(Span line, const char *quoted_key)
{
    Span rest = take_through(&line, quoted_key) ? span_trim_start(line) : SPAN("");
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

static CounterKind parse_json(Span line, CounterLine *counter)
{
    parse_stamp(json_value(line, "\"interval\""), &counter->seconds);
    static const char *const places[] = {"\"cpu\"", "\"core\"",   "\"cache\"", "\"cluster\"",
                                         "\"die\"", "\"socket\"", "\"node\"",  "\"thread\""};
    for (size_t i = 0; i < G_N_ELEMENTS(places) && counter->place.length == 0; i++)
        counter->place = json_value(line, places[i]);
    counter->unit = json_value(line, "\"unit\"");
    counter->event = json_value(line, "\"event\"");
    counter->qualifier = json_value(line, "\"cgroup\"");
    counter->error_percent = counter_parse_decimal(json_value(line, "\"variance\""));
    counter->is_scaled = counter_parse_decimal(json_value(line, "\"pcnt-running\"")) < 100;
    counter->is_distinctive = counter->is_separated = true;
    const Span value = json_value(line, "\"counter-value\"");
    if (value.length == 0 && span_contains(line, "\"metric"))
        return COUNTER_DERIVED;
    return parse_value(value, counter) && counter->event.length > 0 ? COUNTER_VALUE : COUNTER_NONE;
}

CounterKind counter_line_parse(Span line, CounterLine *counter)
{
    const CounterLine blank = {.seconds = NAN,
                               .place = SPAN(""),
                               .unit = SPAN(""),
                               .event = SPAN(""),
                               .qualifier = SPAN(""),
                               .error_percent = NAN};
    *counter = blank;
    line = span_trim(line);
    if (line.length == 0 || line.length > MAX_LINE_BYTES || line.data[0] == '#')
        return COUNTER_NONE;
    if (line.data[0] == '{')
        return parse_json(line, counter);
    const Span separators[] = {find_separator(line), SPAN(","), SPAN(";"), SPAN("\t"), SPAN("|")};
    CounterKind kind = COUNTER_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(separators) && kind == COUNTER_NONE; i++) {
        const Span separator = separators[i];
        if (separator.length > 0 &&
            memmem(line.data, line.length, separator.data, separator.length))
            kind = parse_separated(line, separator, counter);
        if (kind == COUNTER_NONE)
            *counter = blank;
    }
    kind = kind == COUNTER_NONE ? parse_plain(line, counter) : kind;
    counter->is_distinctive |= is_common_event(counter->event);
    return kind;
}
