/* What a log or a pager puts before every line: a time, the name of a job or a unit, a number. */
#pragma once

#include "model/span.h"

/* The prefix that the lines of `text` have, as a pattern, or NULL. Prose around them may lack it.
 * Sets `is_on_all` to whether none does. */
const char *line_prefix_find(Span text, bool *is_on_all);

/* For line_prefix_take(). */
GRegex *line_prefix_compile(const char *pattern);

/* Takes the prefix from `*line`, if it has it. */
bool line_prefix_take(const GRegex *prefix, Span *line);
