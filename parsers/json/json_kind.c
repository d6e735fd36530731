#include "parsers/json/json_kind.h"

#include "parsers/common/json_text.h"

static Span first_element(Span list)
{
    Span elements = json_text_elements(list);
    Span first = {0};
    json_text_take_element(&elements, &first);
    return first;
}

Span json_without_envelope(Span document)
{
    const Span result = json_text_member(document, "result");
    const Span profile = json_text_member(result.length > 0 ? result : document, "profile");
    return span_starts_with(profile, "{") ? profile : document;
}

static bool is_speedscope(Span document)
{
    const Span type =
        json_text_member(first_element(json_text_member(document, "profiles")), "type");
    return span_contains(json_text_member(document, "$schema"), "speedscope") ||
           json_text_has(json_text_member(document, "shared"), "frames") ||
           span_is(type, "\"sampled\"") || span_is(type, "\"evented\"");
}

static bool is_chrome_trace(Span document)
{
    return json_text_has(document, "traceEvents") || json_text_has(first_element(document), "ph");
}

/* Firefox's own form, and the one that its profiler and samply save. */
static bool is_firefox(Span profile)
{
    const Span meta = json_text_member(profile, "meta");
    return json_text_has(profile, "libs") || json_text_has(meta, "stackwalk") ||
           json_text_has(meta, "preprocessedProfileVersion");
}

static JsonKind v8_kind(Span profile)
{
    const Span head = json_text_member(profile, "head");
    if (json_text_has(head, "selfSize"))
        return JSON_HEAP_PROFILE;
    if (json_text_has(json_text_member(profile, "snapshot"), "meta"))
        return JSON_HEAP_SNAPSHOT;
    if (json_text_has(first_element(json_text_member(profile, "nodes")), "callFrame") ||
        json_text_has(head, "functionName") || json_text_has(head, "hitCount") ||
        json_text_has(profile, "timeDeltas"))
        return JSON_CPUPROFILE;
    return JSON_OTHER;
}

JsonKind json_kind(Span text)
{
    enum { LONG_TEXT_BYTES = 1 << 15 };
    Span rest = json_text_start(text);
    if (rest.length == 0)
        return JSON_NONE;
    Span document = {0};
    const bool is_whole = json_text_take_value(&rest, &document);
    if (is_speedscope(document))
        return JSON_SPEEDSCOPE;
    if (is_chrome_trace(document))
        return JSON_CHROME_TRACE;
    const Span profile = json_without_envelope(document);
    const JsonKind kind = v8_kind(profile);
    if (kind != JSON_OTHER)
        return kind;
    if (is_firefox(profile))
        return JSON_FIREFOX;
    return !is_whole && document.length > LONG_TEXT_BYTES && document.data[0] == '{'
               ? JSON_UNDECIDED
               : JSON_OTHER;
}

const char *json_kind_advice(JsonKind kind)
{
    switch (kind) {
    case JSON_CHROME_TRACE:
        return "is a Chrome trace, which flamepress does not read; " ADVICE_THROUGH_SPEEDSCOPE;
    case JSON_FIREFOX:
        return "is a Firefox Profiler file, which flamepress does not read; if Firefox recorded "
               "it, " ADVICE_THROUGH_SPEEDSCOPE;
    case JSON_HEAP_PROFILE:
        return "is a V8 heap profile, which flamepress does not read; " ADVICE_THROUGH_SPEEDSCOPE;
    case JSON_HEAP_SNAPSHOT:
        return "is a V8 heap snapshot, which has objects but no stacks; for time, record with "
               "`node --cpu-prof`";
    default:
        return "is JSON, but not a V8 .cpuprofile, a speedscope file or `perf stat -j` output; "
               "have the profiler write one of those, or folded stacks";
    }
}
