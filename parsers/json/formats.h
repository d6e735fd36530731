/* Further rows of the table of formats, each followed by a comma. */
#pragma once

#include "parsers/format.h"

extern const Format benchmark_format;
extern const Format heapprofile_format;
extern const Format trace_event_format;

#define JSON_FORMATS &heapprofile_format, &trace_event_format, &benchmark_format,
