/* The symbols of a table of frames. One frame may have several, where calls are inlined at its
 * address, or none. */
#pragma once

#include "parsers/firefox/addresses.h"

typedef struct {
    GArray *symbols; /* SymbolId: those of one frame after another, outermost first */
    GArray *starts;  /* guint: where each frame's start, and then where the last one's end */
} FrameSymbols;

/* `addresses` is NULL in a build that cannot name them. */
FrameSymbols frame_symbols_new(Reader *reader, const FirefoxTables *tables,
                               AddressNames *addresses);
void frame_symbols_clear(FrameSymbols *frames);

/* The node that frame number `frame` leads to from `caller`; NO_NODE if there is no such frame. */
NodeId frame_symbols_enter(const FrameSymbols *frames, size_t frame, CallTree *tree, NodeId caller);
