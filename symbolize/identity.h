/* What a recording says about a piece of code, and where we may look for it. */
#pragma once

#include "model/span.h"
#include "symbolize/cache.h"

#include <stdint.h>

#define KERNEL_MODULE_NAME "[kernel.kallsyms]"

enum { BUILD_ID_BYTES = 20 };

/* Kernels have 20 to 80 MB, and the space for their modules has a gigabyte or more. */
enum { MAX_KERNEL_BYTES = 256 << 20 };

/* perf keeps 20 bytes, and older versions pad a shorter id with zeros. All zeros mean none. */
typedef struct {
    uint8_t bytes[BUILD_ID_BYTES];
    uint8_t length;
} BuildId;

static inline BuildId build_id_of(Span bytes)
{
    BuildId id = {.length = (uint8_t)MIN(bytes.length, BUILD_ID_BYTES)};
    if (id.length > 0)
        memcpy(id.bytes, bytes.data, id.length);
    return id;
}

static inline bool build_ids_equal(const BuildId *a, const BuildId *b)
{
    return memcmp(a->bytes, b->bytes, BUILD_ID_BYTES) == 0;
}

static inline bool build_id_is_known(const BuildId *id)
{
    return !build_ids_equal(id, &(BuildId){0});
}

typedef enum {
    BINARY_ELF,
    BINARY_VDSO,
    BINARY_JIT,            /* all generated code of one process */
    BINARY_KERNEL,         /* without its modules */
    BINARY_KERNEL_MODULES, /* all of them, and any other code outside the kernel's own text */
    BINARY_FUNCTION,       /* one that the recording names in `path`, such as a BPF program */
} BinaryKind;

/* Numbers are 0 where the recording does not give them. */
typedef struct {
    BinaryKind kind;
    const char *path;
    BuildId build_id;
    uint64_t device;
    uint64_t inode;
    uint64_t generation; /* of the inode, whose number a file system gives out again */
    uint32_t pid;        /* of the first process that mapped it */
    uint64_t map_offset; /* the part of the file that this process mapped */
    uint64_t map_size;
    const char *anchor; /* for the kernel: a symbol such as `_text`, and where it was */
    uint64_t anchor_address;
    bool anchor_is_guessed; /* the recording gives only where the kernel's code starts */
    bool was_running;       /* generated code of a process that is older than the recording */
} BinaryIdentity;

/* Where to look for names, and in what detail. */
typedef struct {
    bool is_disabled;           /* nothing is opened, and so nothing is found */
    const GPtrArray *folders;   /* char *: the user's, which come first; may be NULL */
    SymbolCache *cache;         /* may be NULL */
    const char *home;           /* where perf has its cache, or NULL */
    const char *kernel_release; /* of the recorded machine, or NULL */
    int64_t recorded_before;    /* in seconds since 1970, or 0 */
    bool wants_lines;
    /* `fill` for the symbol `fill.constprop.0` where DWARF says so, as perf has it in the stacks
     * that it unwinds. */
    bool drops_suffixes;
} SymbolSearch;

typedef enum {
    SEARCH_MISSING,
    SEARCH_CHANGED,    /* there is a file at its path, but not the one that ran */
    SEARCH_HIDDEN,     /* the kernel shows its addresses as zeros */
    SEARCH_UNPROVEN,   /* there is a file, but too little speaks for it to take its names */
    SEARCH_UNVERIFIED, /* there is a file that seems to fit, and no build id to make sure */
    SEARCH_FOUND,
} SearchResult;
