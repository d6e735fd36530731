/* From the calls and marks of a trace to stacks, in microseconds. */
#pragma once

#include "parsers/json/trace.h"

/* Gives the profile the calls of one metric, and their durations if those are asked for. */
void trace_add_calls(const Trace *trace, Reader *reader, TraceMetric metric);

/* The weight that TRACE_ASYNC would have. */
double trace_async_weight(const Trace *trace);
