/* The two kinds of line that `perf script` prints. `-F` can leave out any field of either. */
#pragma once

#include "parsers/common/scan.h"

/* `comm pid[/tid] [cpu] time: period event: rest` */
typedef struct {
    Span command;
    double seconds; /* NAN if absent */
    double period;  /* NAN if absent */
    Span event;
    Span rest;      /* a frame, or the fields of a tracepoint */
    bool is_marked; /* by a time, an event or an address column, which prose lacks */
} PerfHeader;

/* Any line can be a header that is not marked: only frames after it can tell. */
PerfHeader perf_parse_header(Span line);

/* `address symbol+0x1c (module)` */
typedef struct {
    Span address;
    Span symbol; /* without its offset */
    Span module;
} PerfFrame;

bool perf_parse_frame(Span line, PerfFrame *frame);

/* Whether what stands in the parentheses is surely a module, and no remark or argument. */
static inline bool perf_names_module(const PerfFrame *frame)
{
    return span_starts_with(frame->module, "/") || span_starts_with(frame->module, "[");
}

/* Without -g, the one frame of a sample stands in the `rest` of its header. */
bool perf_parse_header_frame(Span rest, PerfFrame *frame);

/* Whether a frame is laid out as a whole sample, as it is with neither -g nor a header's fields. */
bool perf_frame_is_sample(Span line, const PerfFrame *frame);

/* `file.c:12` or `libc.so.6[8a1c]`, which -F +srcline puts under each frame. */
bool perf_is_source_line(Span line);
