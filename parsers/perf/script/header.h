/* The line that starts a sample of `perf script`. `-F` can leave out any of its fields. */
#pragma once

#include "parsers/common/scan.h"

/* `comm pid[/tid] [cpu] misc date time: period event: rest` */
typedef struct {
    Span command;
    Span thread_id; /* the tid, else the pid, else empty */
    double seconds; /* NAN if absent */
    double period;  /* NAN if absent */
    Span event;
    Span rest;      /* a frame among other fields, or the fields of a tracepoint */
    bool is_marked; /* by a time, an event or an address column, which prose lacks */
} PerfHeader;

/* Any line can be a header that is not marked: only frames after it can tell. */
PerfHeader perf_parse_header(Span line);
