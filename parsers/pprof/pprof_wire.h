/* From the bytes of a pprof profile to its message. */
#pragma once

#include "parsers/format.h"
#include "parsers/pprof/pprof.pb-c.h"

#define PPROF_DAMAGED(what) "the pprof data " what "; get the file again"

/* The format has no magic number, so this goes by the shape of the first fields. */
Sniff pprof_sniff(Span head);

/* The whole input, or NULL after a failure. */
Pprof__Profile *pprof_decode(Reader *reader);

void pprof_free(Pprof__Profile *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pprof__Profile, pprof_free)

/* A string of the table. One that is not there is empty, and fails the reader. */
Span pprof_text(Reader *reader, const Pprof__Profile *message, uint64_t index);
