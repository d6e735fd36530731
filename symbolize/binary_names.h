/* A recorded program, library or kernel, and the names that this machine has for its code. */
#pragma once

#include "model/symbols.h"
#include "symbolize/call_sites.h"

typedef struct BinaryNames BinaryNames;

/* Finds and reads the files of `binary`, which it borrows. The result is for one thread at a time.
 */
BinaryNames *binary_names_read(const SymbolSearch *search, const BinaryIdentity *binary);
void binary_names_free(BinaryNames *names);

/* For a file that has no build id to go by, this follows from the return addresses that have been
 * asked for so far. Unless it is at least SEARCH_UNVERIFIED, their names are not to be used. */
SearchResult binary_names_result(const BinaryNames *names);

/* Whether its DWARF is compressed in a way that this libdw does not know. */
bool binary_names_have_unreadable_dwarf(const BinaryNames *names);

/* An instruction in a binary. */
typedef struct {
    uint64_t offset;    /* in its file; the address itself for the kernel and for generated code */
    const char *module; /* as perf prints it */
    bool is_return;     /* it comes after the call that was running */
} CodePlace;

/* Fills `frames` (of Frame) with the function at `place` and then each call that is inlined there.
 * There is at least one, which may be NAME_UNKNOWN. The texts live as long as `names`. Returns
 * false if other generated code may have been there at the time. */
bool binary_names_frames(BinaryNames *names, CodePlace place, GArray *frames);
