/* Whether a perf.data is all there. perf passes over some cuts in silence, and exits with 0. */
#pragma once

#include "model/span.h"

typedef enum {
    EXTENT_WHOLE,
    EXTENT_UNFINISHED,   /* `perf record` never went back to fill in the header */
    EXTENT_CUT_SAMPLES,  /* in a file of known size, which perf refuses or misreads */
    EXTENT_CUT_FEATURES, /* after the samples, among event names and build ids */
    EXTENT_CUT_PIPE,     /* inside a record, and those before it can be read */
} PerfExtent;

bool perf_data_has_magic(Span file);

/* True for what `perf record -o -` writes. */
bool perf_data_is_piped(Span file);

PerfExtent perf_data_extent(Span file);
