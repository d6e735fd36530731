/* Files of `flamepress save`, as model/pprof.proto describes them. */
#pragma once

#include "parsers/pprof/pprof_frames.h"

/* Restores the input. `message` has at least one column, and was decoded from `file`. */
void pprof_read_saved(Reader *reader, const Pprof__Profile *message, const Pprof__Saved *saved,
                      Span file);
