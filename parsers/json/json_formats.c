/* The profiles that are one JSON object. Each is read as it comes, unless its head does not show
 * which it is: then the whole of it is held, and decides. */
#include "parsers/distributions/fio.h"
#include "parsers/firefox/firefox.h"
#include "parsers/format.h"
#include "parsers/heap/dhat.h"
#include "parsers/interpreters/stackprof.h"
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
    [JSON_FIREFOX] = {&firefox_format, firefox_read},
    [JSON_DHAT] = {&dhat_format, dhat_read},
    [JSON_FIO] = {&fio_format, fio_read},
    [JSON_STACKPROF] = {&stackprof_format, stackprof_read},
};

/* As the format that was detected or named. */
static void read_json(Reader *reader)
{
    JsonKind kind = 0;
    while (READERS[kind].format != format_named(reader->input->format))
        kind++;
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
        reader->input->format = READERS[kind].format->name;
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
        read_json(reader);
    else
        read_undecided(reader);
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

static Sniff sniff_firefox(Span head)
{
    return json_kind(head) == JSON_FIREFOX ? SNIFF_CERTAIN : SNIFF_NO;
}

static Sniff sniff_stackprof(Span head)
{
    return json_kind(head) == JSON_STACKPROF ? SNIFF_CERTAIN : SNIFF_NO;
}

static Sniff sniff_dhat(Span head)
{
    return json_kind(head) == JSON_DHAT ? SNIFF_CERTAIN : SNIFF_NO;
}

static Sniff sniff_fio(Span head)
{
    return json_kind(head) == JSON_FIO ? SNIFF_CERTAIN : SNIFF_NO;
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
    .read = read_json,
};

const Format speedscope_format = {
    .name = "speedscope",
    .summary = "speedscope's JSON, from py-spy, rbspy and dotnet-trace",
    .sniff = sniff_speedscope,
    .read = read_json,
};

const Format trace_event_format = {
    .name = "trace-event",
    .summary = "Chrome's trace events, from DevTools, PyTorch, clang and Bazel",
    .sniff = sniff_trace_events,
    .read = read_json,
};

const Format firefox_format = {
    .name = "firefox",
    .summary = "the Firefox Profiler's JSON, from Firefox and samply",
    .sniff = sniff_firefox,
    .read = read_json,
};

const Format stackprof_format = {
    .name = "stackprof",
    .summary = "the JSON of Ruby's stackprof",
    .sniff = sniff_stackprof,
    .read = read_json,
};

const Format dhat_format = {
    .name = "dhat",
    .summary = "the JSON of Valgrind's DHAT and of dhat-rs",
    .sniff = sniff_dhat,
    .read = read_json,
};

const Format fio_format = {
    .name = "fio",
    .summary = "the latencies in fio's JSON",
    .sniff = sniff_fio,
    .read = read_json,
};
