/* Says what is wrong with a recording, and how to mend it. */
#pragma once

#include "parsers/perf/data/stack_counter.h"

/* A fault of few samples is passed over, one of many is a note, and one of most is a warning too.
 * So is any file that has changed since. `copy_bytes` is how much stack each sample could copy. */
void advise_on_recording(Reader *reader, const StackTally *tally, uint32_t copy_bytes);
