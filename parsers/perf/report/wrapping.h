/* Noticing that a mail program or an editor has broken perf's long lines. */
#pragma once

#include "model/span.h"

/* The number of the first line near the start of `text` that shows it, or 0. */
size_t find_wrapped_line(Span text);
