/* The histograms of BCC's tools, as rows that keep their order:
 *
 *     disk = sda
 *          usecs     : count     distribution
 *         4 -> 7     : 10       |**********          |
 *
 * Each label, such as `disk = sda`, is a series of the metric `usecs`, and a metric by itself.
 * The histograms of several intervals add up. */
#pragma once

#include "parsers/common/reader.h"

/* Whether `head` has such a header with a bucket below it. */
bool has_bcc_histogram(Span head);

void read_bcc_histograms(Reader *reader);
