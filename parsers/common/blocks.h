/* Cuts a stream into blocks of whole records. Where the cuts fall depends on the bytes alone. */
#pragma once

#include "parsers/common/stream.h"

/* How many of the whole lines in `text` can go into a block: the offset at which its last record
 * starts, or 0 if it has only one. */
typedef size_t (*RecordCut)(Span text);

/* For formats with a record on each line. */
size_t cut_after_lines(Span text);

typedef struct {
    Stream *stream;
    GString *carried; /* the start of the next block */
} BlockCutter;

/* Replaces `block` with the next one. False at the end, and after an error of the stream. */
bool blocks_next(BlockCutter *cutter, RecordCut cut, GString *block);
