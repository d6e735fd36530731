/* The units of weights. */
#pragma once

#include "model/span.h"

#define UNIT_SAMPLES "samples"
#define UNIT_EVENTS "events"
#define UNIT_UNKNOWN "units"
#define UNIT_PERCENT "percent"
#define UNIT_BYTES "bytes"
#define UNIT_NANOSECONDS "ns"
#define UNIT_MICROSECONDS "µs"
#define UNIT_MILLISECONDS "ms"
#define UNIT_SECONDS "s"

/* Our spelling of a unit ("nanoseconds" is "ns"), safe to show and free of parentheses. The result
 * is interned by GLib, so equal units are equal pointers. */
const char *unit_canonical(const char *spelling);

/* How many seconds one of `unit` is, or 0 if it is not a unit of time. */
double unit_seconds(const char *unit);

/* How many of `to` one of `from` is; 0 if they measure different things. Rates convert too, as
 * `ops/ms` does to `ops/s`. */
double unit_factor(const char *from, const char *to);

/* Whether it is something for each unit of time: `MB/s`, `ops/ms`, `tps`. */
bool unit_is_rate(const char *unit);

bool unit_is_time_or_size(const char *unit);

/* `p99 (us)` or `latency_us` without its unit, where that converts to `unit`. Such a name would
 * else stand over "10 ms". */
Span name_without_unit(const char *name, const char *unit);
