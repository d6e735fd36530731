/* What a frame's name holds besides the name of its function. */
#pragma once

#include "model/symbols.h"

/* The frame with any place that its name spells moved to the fields for it, and with no load
 * address: `work (app.py:6)` is `work`. Borrows from `symbol` and from `scratch`. */
Frame frame_of_function(const Symbol *symbol, GString *scratch);

/* Without what differs from build to build: `.isra.0`, `.llvm.8841`, a Rust hash. */
Span name_without_build_suffix(Span name);

/* The last `count` components of a path. */
Span path_tail(Span path, unsigned count);
