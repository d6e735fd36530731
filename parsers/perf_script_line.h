/* The two kinds of line that `perf script` prints. `-F` can leave out any field of either. */
#pragma once

#include "parsers/scan.h"

/* `comm pid[/tid] [cpu] time: period event: rest` */
typedef struct {
    Span command;
    double seconds; /* NAN if absent */
    double period;  /* NAN if absent */
    Span event;
    Span rest;      /* a frame, or the fields of a tracepoint */
    bool is_marked; /* it has a time or an event, which other text is not likely to have */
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
