/* What DTrace prints of quantize() and its kin, where the key, if there is one, is no stack:
 *
 *       read
 *                value  ------------- Distribution ------------- count
 *                  512 |@@@@                                     12
 *                 1024 |                                         0
 */
#pragma once

#include "parsers/common/reader.h"

/* `text` has no indent. */
bool is_dtrace_histogram_heading(Span text);

/* Whether `head` has such a heading with a bucket below it. */
bool has_dtrace_histogram(Span head);

void read_dtrace_histograms(Reader *reader);
