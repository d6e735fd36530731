/* A counter as `perf stat` prints it for people. */
#include "parsers/common/scan.h"
#include "parsers/perf/stat/counter_forms.h"
#include "parsers/perf/stat/counter_words.h"

#include <math.h>

enum { MAX_WORDS_IN_A_COMMAND = 8 };

static Span take_plain_place(Span *line)
{
    Span rest = *line;
    Span word = {0};
    for (int words = 0; words < MAX_WORDS_IN_A_COMMAND && take_word(&rest, &word); words++) {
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

bool counter_parse_plain(Span line, CounterLine *counter)
{
    Span rest = line;
    Span word = {0};
    if (take_word(&rest, &word) && counter_parse_stamp(word, &counter->seconds))
        line = rest;
    take_remarks(&line, counter);
    counter->place = take_plain_place(&line);
    if (!counter_parse_value(take_plain_value(&line), counter) ||
        !take_word(&line, &counter->event))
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
