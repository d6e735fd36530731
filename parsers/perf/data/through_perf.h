/* Reads a recording by running `perf script` on it. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/data/recording.h"

/* `input` is the descriptor of the recording, a file or a folder. Its name never reaches perf, so
 * it cannot be taken for an option. `reason` says why perf is needed, to follow "since". */
void read_through_perf(Reader *reader, int input, const Recording *recording, const char *reason);
