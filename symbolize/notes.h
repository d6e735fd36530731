/* What to say of binaries that gave less than they should, whichever format named them. */
#pragma once

#include "model/input.h"

static inline void note_other_build(Input *input, Span binaries)
{
    input_note(input, NOTE_DAMAGE, 0,
               "This machine has another build of %.*s than the recorded one, so names are "
               "missing; give that build's folder with --symbols.",
               SPAN_ARGS(binaries));
}

/* elfutils learnt zstd in 0.189, and may be built without it. */
static inline void note_compressed_dwarf(Input *input, Span binaries)
{
    input_note(input, NOTE_LIMIT, 0,
               "The DWARF of %.*s is compressed in a way that this elfutils cannot read, so lines "
               "and inlined calls are missing; run `objcopy --decompress-debug-sections` on it.",
               SPAN_ARGS(binaries));
}
