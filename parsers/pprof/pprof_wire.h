/* From the bytes of a pprof profile to its messages. */
#pragma once

#include "model/pprof_schema.h"
#include "parsers/format.h"

#define PPROF_DAMAGED(what) "the pprof data " what "; get the file again"

/* The format has no magic number, so this goes by the shape of the first fields. */
Sniff pprof_sniff(Span head);

/* All of the file but its samples and locations, which decoded would take many times its size.
 * NULL after a failure. */
Pprof__Profile *pprof_decode(Reader *reader, Span file);

/* What `flamepress save` added. NULL if there is none, and after a failure. Since its texts are
 * used as they are, this cleans those of `message`. */
Pprof__Saved *pprof_decode_saved(Reader *reader, Pprof__Profile *message);

/* Each decodes the next record of its kind in `*rest`, which starts as the whole file. NULL at the
 * end, and after a failure. */
Pprof__Location *pprof_take_location(Reader *reader, Span *rest);
Pprof__Sample *pprof_take_sample(Reader *reader, Span *rest);

/* For any of these messages. */
void pprof_free(void *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pprof__Profile, pprof_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pprof__Sample, pprof_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pprof__Saved, pprof_free)

/* A string of the table. One that is not there is empty, and fails the reader. */
Span pprof_text(Reader *reader, const Pprof__Profile *message, uint64_t index);

/* The same for the name of a column, which must exist. */
Span pprof_column_name(Reader *reader, const Pprof__Profile *message, size_t column);

/* `value`, if the enum has it. Else 0, and the reader fails. */
int pprof_enum(Reader *reader, const ProtobufCEnumDescriptor *descriptor, int value);
