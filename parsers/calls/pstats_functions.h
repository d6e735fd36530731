/* What Python's profiles share, whether saved or printed: the functions and their figures. */
#pragma once

#include "parsers/common/reader.h"

/* A built-in has no file, or `~`. */
SymbolId pstats_frame(Reader *reader, Span file, double line, Span name);

/* Completes a profile whose `stated`, and any `calls`, are filled. `stated_total` may be 0. */
void pstats_finish(Reader *reader, double stated_total);
