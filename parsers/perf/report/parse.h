/* Stage 2: from tokens to the rows and chains of one event. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/report/report.h"

/* Reads the section that --metric chooses, or on a hybrid CPU one for each kind of core. Returns a
 * Report for each that has rows. The events, the unit, the header's facts and any complaints go to
 * `reader`, but for the header's line of the command, which is put in `command_line`. */
GPtrArray *report_parse(Reader *reader, GString *command_line);
