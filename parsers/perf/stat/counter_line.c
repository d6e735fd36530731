#include "parsers/perf/stat/counter_line.h"

#include "parsers/common/scan.h"
#include "parsers/perf/stat/counter_forms.h"
#include "parsers/perf/stat/counter_words.h"

#include <math.h>

enum { LONGEST_LINE = 4096 };

bool counter_parse_value(Span text, CounterLine *counter)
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
        return counter_parse_json(line, counter);
    bool is_counter = false;
    for (const char *separator = ",;\t|"; *separator && !is_counter; separator++) {
        is_counter = memchr(line.data, *separator, line.length) &&
                     counter_parse_separated(line, *separator, counter);
        if (!is_counter)
            *counter = blank;
    }
    if (!is_counter && !counter_parse_plain(line, counter))
        return false;
    counter->is_distinctive |= word_is_common_event(counter->event);
    return true;
}
