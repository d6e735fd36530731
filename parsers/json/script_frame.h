/* Frames of interpreted programs, whose module is a source file. */
#pragma once

#include "parsers/common/reader.h"

/* `source` is a path, a URL or empty. `line` is 0 if it is not known. */
SymbolId script_frame(Reader *reader, Span name, Span source, uint32_t line);

/* `app.js` for `https://example.org/js/app.js?v=2` or `C:\shop\app.js`. */
Span source_file_name(Span source);
