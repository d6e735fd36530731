/* Stage 2: from tokens to the rows and chains of one event. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/report/report.h"

/* Reads the section that --metric chooses. The events, the unit, the header's facts and any
 * complaints go to `reader`. The rows borrow from `text`. */
Report *report_parse(Reader *reader, Span text);
