/* Frames of interpreted programs, whose module is a source file. */
#pragma once

#include "parsers/common/reader.h"

/* `source` is a path, a URL or empty. It tells the program's code from that of libraries. */
SymbolId script_frame(Reader *reader, Span name, Span source);

/* `app.js` for `https://example.org/js/app.js?v=2` or `C:\shop\app.js`. */
Span source_file_name(Span source);
