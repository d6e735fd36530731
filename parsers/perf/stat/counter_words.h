/* The words that all forms of `perf stat` share. */
#pragma once

#include "model/span.h"

/* The end of an interval, which has nine decimals. */
bool counter_parse_stamp(Span text, double *seconds);

/* Whether it could name an event, and whether it names one that perf counts by default. */
bool word_is_event(Span word);
bool word_is_common_event(Span event);

bool word_is_counter_unit(Span word);

/* `S0-D0-C1` and `N0`, which are followed by the number of CPUs in them. */
bool word_is_group_of_cpus(Span word);

/* `CPU3`, or a thread's `name-123`. */
bool word_is_cpu_or_thread(Span word);
