/* The three forms of a counter's line. Each takes a trimmed line and a blank counter, and may leave
 * that half filled when it returns false. */
#pragma once

#include "parsers/perf/stat/counter_line.h"

bool counter_parse_plain(Span line, CounterLine *counter);
bool counter_parse_separated(Span line, char separator, CounterLine *counter);
bool counter_parse_json(Span line, CounterLine *counter);

/* For all three: a number, `<not counted>` or `<not supported>`. */
bool counter_parse_value(Span text, CounterLine *counter);
