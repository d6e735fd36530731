/* The frames that each location of a pprof profile stands for, and the stacks of its samples. */
#pragma once

#include "parsers/common/id_index.h"
#include "parsers/pprof/pprof_wire.h"

typedef struct {
    Reader *reader;
    const Pprof__Profile *message;
    IdIndex *locations;
    GArray *starts;   /* guint: in `symbols`, for each location and for the end */
    GArray *symbols;  /* SymbolId */
    bool *is_dropped; /* for each SymbolId: the profile wants stacks to end before it */

    Span unread; /* the part of the file that holds the samples still to come */
    uint64_t frames_left;
} PprofFrames;

/* Fills `frames`, which is zeroed before and cleared after. `saved` is NULL for a plain profile.
 * False if the reader has failed. */
bool pprof_frames_read(PprofFrames *frames, Reader *reader, const Pprof__Profile *message,
                       const Pprof__Saved *saved, Span file);
void pprof_frames_clear(PprofFrames *frames);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PprofFrames, pprof_frames_clear)

/* The frames of a location, outermost first, and their number; 0 if there is no such location. */
size_t pprof_frames_at(const PprofFrames *frames, uint64_t location_id, const SymbolId **symbols);

/* The next sample, whose locations exist and which has a value for each column. NULL at the end,
 * and after a failure. Free with pprof_free(). */
Pprof__Sample *pprof_next_sample(PprofFrames *frames);

/* Enters the stack of such a sample into `tree`. ROOT if it is empty. */
NodeId pprof_enter_stack(const PprofFrames *frames, const Pprof__Sample *sample, CallTree *tree);
