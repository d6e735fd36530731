/* The frames that each location of a pprof profile stands for. */
#pragma once

#include "parsers/common/id_index.h"
#include "parsers/pprof/pprof_wire.h"

typedef struct {
    IdIndex *locations;
    GArray *starts;   /* guint: in `symbols`, for each location and for the end */
    GArray *symbols;  /* SymbolId */
    bool *is_dropped; /* for each SymbolId: the profile wants stacks to end before it */
} PprofFrames;

/* Fills `frames`, which is zeroed before and cleared after. False if the reader has failed. */
bool pprof_frames_read(PprofFrames *frames, Reader *reader, const Pprof__Profile *message,
                       Span file);
void pprof_frames_clear(PprofFrames *frames);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PprofFrames, pprof_frames_clear)

/* The frames of a location, outermost first, and their number; 0 if there is no such location. */
size_t pprof_frames_at(const PprofFrames *frames, uint64_t location_id, const SymbolId **symbols);
