/* What the outputs of perf's commands have in common. */
#pragma once

#include "parsers/common/reader.h"

/* The name under which `event` is offered as a metric. A hybrid CPU has an event for each kind of
 * core, and these are one metric: `cycles:P` for `cpu_core/cycles/P` and `cpu_atom/cycles/P`. They
 * stay apart if --metric names a kind of core. */
char *perf_event_metric(Span event, const ReadOptions *options);

/* `cycles` for `cycles:ppp`, `cpu_core/cycles/P` and `cycles/period=1000/`. */
Span perf_bare_event(Span event);

/* Whether the periods of such a bare event are nanoseconds. */
bool perf_event_counts_time(Span bare);

/* Sets the unit that the periods of `event` are in: ns for `cpu-clock:u`, cycles for
 * `cpu_core/cycles/P`, events for most tracepoints. */
void perf_set_event_unit(Profile *profile, Span event);

/* Keeps what a line of `--header`, such as `# os release : 6.1.0`, says about the recording. */
void perf_read_header_line(Profile *profile, Span line);

/* Notes samples that were lost, if any, and warns if they are many beside all that were
 * `recorded`, in or out of --metric and --time. */
void perf_note_lost_samples(Profile *profile, double lost, double recorded);
