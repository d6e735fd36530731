/* A counter as `perf stat -j` prints it. No JSON parser takes that from every version: commas go
 * missing, and decimal ones get in. */
#include "parsers/common/scan.h"
#include "parsers/perf/stat/counter_forms.h"
#include "parsers/perf/stat/counter_words.h"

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

bool counter_parse_json(Span line, CounterLine *counter)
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
    return counter_parse_value(json_value(line, "\"counter-value\""), counter) &&
           counter->event.length > 0;
}
