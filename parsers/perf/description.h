/* What the outputs of perf's commands have in common. */
#pragma once

#include "parsers/common/reader.h"

/* Sets the unit that the periods of `event` are in: ns for `cpu-clock:u`, cycles for
 * `cpu_core/cycles/P`, events for a tracepoint. */
void perf_set_event_unit(Profile *profile, Span event);

/* Keeps what a line of `--header`, such as `# os release : 6.1.0`, says about the recording. */
void perf_read_header_line(Profile *profile, Span line);
