/* What the histograms of bpftrace, BCC and DTrace become: rows in the order of their bounds, which
 * count events, and a distribution with a series for each key. */
#pragma once

#include "parsers/common/reader.h"

typedef struct {
    SymbolId series; /* NO_SYMBOL for a histogram with no key */
    SymbolId name;   /* of its row, which all series share */
    Bucket range;    /* from `low` up to but without `high`; either may be infinite or negative */
} PrintedBucket;

/* Sorts `buckets`. `unit` is that of their bounds, or NULL; unless it `is_stated` it is a guess. */
void add_printed_histogram(Reader *reader, GArray *buckets, const char *unit, bool is_stated);
