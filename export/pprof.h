/* A saved copy of an input, which outlives the binaries that were recorded. */
#pragma once

#include "model/profile.h"

/* Appends a gzipped pprof file, as model/pprof.proto describes it. Reading that gives `input`
 * again, but for its name, `summed_count`, times, durations, unused frames and the facts that could
 * be private. Frames must be as they were read, not projected. Fails for tables, distributions,
 * reversed stacks and what is too large for the format, and then appends nothing. */
bool export_pprof(const Input *input, GString *out, GError **error);
