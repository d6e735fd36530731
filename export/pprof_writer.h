/* The messages that every reader of pprof knows: texts, frames and weighted stacks. */
#pragma once

#include "model/pair_index.h"
#include "model/pprof_schema.h"

typedef struct {
    Pprof__Profile head; /* all but locations and samples, which would take much memory */
    Pprof__Saved saved;

    const Symbols *frames;
    Symbols *texts;
    GArray *lone_frames;  /* LoneFrame, for each of `frames` */
    PairIndex *inlinings; /* the id of a location, and the SymbolId of a frame inlined into it */
    GString *records;     /* the packed locations and samples */
    GPtrArray *memory;    /* of the messages */
} PprofWriter;

/* Describes all of `frames`, which it borrows, and leaves room for so many profiles. */
void pprof_writer_init(PprofWriter *writer, const Symbols *frames, size_t profile_count);
void pprof_writer_clear(PprofWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PprofWriter, pprof_writer_clear)

/* The index of a text, where NULL is the empty one. */
uint64_t pprof_writer_text(PprofWriter *writer, const char *text);

/* Zeroed room for a repeated field of numbers, and `count` pointers to empty messages for one of
 * those. Both last as long as the writer. */
void *pprof_writer_numbers(PprofWriter *writer, size_t count, size_t size);
void *pprof_writer_messages(PprofWriter *writer, size_t count,
                            const ProtobufCMessageDescriptor *descriptor);

/* The id of the location that holds just this frame. */
static inline uint64_t pprof_lone_location(SymbolId frame)
{
    return (uint64_t)frame + 1;
}

/* Adds a sample for each of `stacks` (NodeId), which has its entry of `values` in `column`. */
void pprof_writer_add_samples(PprofWriter *writer, const CallTree *tree, const GArray *stacks,
                              size_t column, const int64_t *values);

/* Appends the gzipped file. False, with nothing appended, if it would be too large to be read. */
bool pprof_writer_finish(PprofWriter *writer, GString *out);
