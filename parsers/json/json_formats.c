/* The profiles that are one JSON object. Each is read as it comes, unless its head does not show
 * which it is: then the whole of it is held, and decides. */
#include "parsers/format.h"
#include "parsers/json/json_kind.h"
#include "parsers/json/speedscope.h"
#include "parsers/json/trace_event.h"
#include "parsers/json/v8_profile.h"

static const struct {
    const Format *format;
    void (*read)(Json *json);
} READERS[JSON_OTHER + 1] = {
    [JSON_CPUPROFILE] = {&cpuprofile_format, v8_read_cpuprofile},
    [JSON_HEAP_PROFILE] = {&heapprofile_format, v8_read_heapprofile},
    [JSON_SPEEDSCOPE] = {&speedscope_format, speedscope_read},
    [JSON_TRACE_EVENTS] = {&trace_event_format, trace_event_read},
};

static void read_as(Reader *reader, JsonKind kind)
{
    g_autoptr(Json) json = json_open(reader);
    READERS[kind].read(json);
}

static void read_undecided(Reader *reader)
{
    Span whole = {0};
    if (!reader_whole(reader, &whole))
        return;
    const JsonKind kind = json_kind(whole);
    if (READERS[kind].format) {
        reader->profile->format = READERS[kind].format->name;
        g_autoptr(Json) json = json_open_whole(reader, whole);
        READERS[kind].read(json);
    } else {
        const char *advice = json_kind_advice(kind);
        reader_fail(reader, "%s", advice ? advice : json_kind_advice(JSON_OTHER));
    }
}

static void read_cpuprofile(Reader *reader)
{

    if (reader->options->format || json_kind(reader_head(reader)) == JSON_CPUPROFILE)
        read_as(reader, JSON_CPUPROFILE);
    else
        read_undecided(reader);
}

static void read_heapprofile(Reader *reader)
{
    read_as(reader, JSON_HEAP_PROFILE);
}

static void read_speedscope(Reader *reader)
{
    read_as(reader, JSON_SPEEDSCOPE);
}

static void read_trace_events(Reader *reader)
{
    read_as(reader, JSON_TRACE_EVENTS);
}

static Sniff sniff_cpuprofile(Span head)
{
    const JsonKind kind = json_kind(head);
    return kind == JSON_CPUPROFILE  ? SNIFF_CERTAIN
           : kind == JSON_UNDECIDED ? SNIFF_LIKELY
                                    : SNIFF_NO;
}

static Sniff sniff_heapprofile(Span head)
{
    return json_kind(head) == JSON_HEAP_PROFILE ? SNIFF_CERTAIN : SNIFF_NO;
}

static Sniff sniff_speedscope(Span head)
{
    return json_kind(head) == JSON_SPEEDSCOPE ? SNIFF_CERTAIN : SNIFF_NO;
}

static Sniff sniff_trace_events(Span head)
{
    return json_kind(head) == JSON_TRACE_EVENTS ? SNIFF_CERTAIN : SNIFF_NO;
}

const Format cpuprofile_format = {
    .name = "cpuprofile",
    .summary = "V8's .cpuprofile, from Node.js, Deno and Chrome",
    .sniff = sniff_cpuprofile,
    .read = read_cpuprofile,
};

const Format heapprofile_format = {
    .name = "heapprofile",
    .summary = "V8's .heapprofile, from Node.js and Chrome",
    .sniff = sniff_heapprofile,
    .read = read_heapprofile,
};

const Format speedscope_format = {
    .name = "speedscope",
    .summary = "speedscope's JSON, from py-spy, rbspy and dotnet-trace",
    .sniff = sniff_speedscope,
    .read = read_speedscope,
};

const Format trace_event_format = {
    .name = "trace-event",
    .summary = "Chrome's trace events, from DevTools, PyTorch, clang and Bazel",
    .sniff = sniff_trace_events,
    .read = read_trace_events,
};
