/* Reads a recording in this process. It is built only with libdw and libelf. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/data/recording.h"

/* What the recording has that only perf reads, to follow "it has"; else NULL. */
const char *direct_unsupported_feature(const Recording *recording);

/* `is_mapped` is true if the recording's bytes are a mapped file. */
void direct_read(Reader *reader, const Recording *recording, bool is_mapped);
