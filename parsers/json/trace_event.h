/* Chrome's Trace Event Format: a list of events, alone or as the `traceEvents` of an object. */
#pragma once

#include "parsers/common/json_reader.h"

/* Reads a whole file. */
void trace_event_read(Json *json);
