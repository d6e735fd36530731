/* Interned frames.
 *
 * As read, a symbol is a frame: a name with its module, file, line and inlined flag, so one name
 * may have many. analysis/names/projection.h turns frames into functions for a figure. */
#pragma once

#include "model/span.h"

#include <glib.h>
#include <stdint.h>

typedef uint32_t SymbolId;
#define NO_SYMBOL UINT32_MAX

typedef enum {
    KIND_UNSTATED,
    KIND_KERNEL,
    KIND_PROGRAM,
    KIND_LIBRARY,
    KIND_JIT,
    KIND_NO_SYMBOL,   /* [unknown], [libz.so.1], a bare address */
    KIND_COMMAND,     /* a process or thread; never the same symbol as a function of that name */
    KIND_PLACEHOLDER, /* NAME_TRUNCATED, NAME_NOT_LISTED */
    /* The last frame of a wait, which says its kind. */
    KIND_ASLEEP,
    KIND_ON_DISK,
    KIND_RUNNABLE,
} FrameKind;

enum { KIND_COUNT = KIND_RUNNABLE + 1 };

#define NAME_TRUNCATED "[truncated]"   /* callers that the input lost */
#define NAME_NOT_LISTED "[not listed]" /* weight that the input counts but does not place */
#define NAME_UNKNOWN "[unknown]"
#define NAME_ASLEEP "[asleep]"
#define NAME_ON_DISK "[on disk]"
#define NAME_RUNNABLE "[waiting for a CPU]"

/* What an input says of a frame. All but the name may be left empty. */
typedef struct {
    Span name;
    Span module;
    Span file;      /* where the function is defined, which tells it from others of its name */
    Span line_file; /* where `line` is, if the input does not say that this is `file` */
    uint32_t line;  /* the one that was running, not the function's first, where the input has it */
    FrameKind kind;
    bool is_inlined;
} Frame;

/* A stored Frame. Its texts end in a NUL, are NULL if not known, and live as long as the table. */
typedef struct {
    const char *name;
    uint32_t length;
    FrameKind kind;
    const char *module;
    const char *file;
    const char *line_file;
    /* After projection, for a function whose name another has too: the module or file that tells
     * them apart. Else NULL. */
    const char *qualifier;
    uint32_t line;
    SymbolId namesake; /* the first symbol with this name */
    bool is_inlined;
} Symbol;

typedef struct {
    uint32_t hash;
    SymbolId id;
} SymbolSlot;

/* Ids count up from 0 in the order of first sight. */
typedef struct {
    Symbol *items;
    uint32_t count;
    const char *exceeded; /* the limit that was passed, after which ids mean nothing; or NULL */

    SymbolSlot *slots;
    uint32_t slot_mask;
    size_t bytes;
    GStringChunk *strings;
    GHashTable *paths;
    unsigned references;
} Symbols;

Symbols *symbols_new(void);
/* Profiles that are drawn together share a table, which the last symbols_free() frees. */
Symbols *symbols_share(Symbols *symbols);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* The id of just this frame. Its kind is no part of its identity, unless that is KIND_COMMAND. */
SymbolId symbols_intern_frame(Symbols *symbols, const Frame *frame);

/* The first symbol called `name`, which is added with `kind` if there is none. */
SymbolId symbols_intern(Symbols *symbols, Span name, FrameKind kind);

/* The first function, or with `is_command` the command, called `name`; else NO_SYMBOL. */
SymbolId symbols_find(const Symbols *symbols, Span name, bool is_command);

enum { SYMBOLS_AT_ONCE = 64 };

/* Looks up as many as SYMBOLS_AT_ONCE functions, several times as fast as one by one, since their
 * waits for memory overlap. On rare occasions it gives NO_SYMBOL for a name that is there. */
void symbols_find_quickly(const Symbols *symbols, const Span *names, size_t count, SymbolId *ids);

/* Gives a symbol the kind and the module (which may be empty) that it does not have yet. */
void symbols_describe(Symbols *symbols, SymbolId id, FrameKind kind, Span module);

void symbols_qualify(Symbols *symbols, SymbolId id, Span qualifier);

/* Interns `name` with the attributes of `like`, which may belong to any table. */
SymbolId symbols_intern_like(Symbols *symbols, Span name, Symbol like);

/* For each SymbolId that same id, as the start of a renaming. Free with g_free(). */
SymbolId *symbols_identity(const Symbols *symbols);

static inline Span symbol_name(const Symbol *symbol)
{
    return (Span){symbol->name, symbol->length};
}

/* Borrows the symbol's texts. */
Frame symbol_frame(const Symbol *symbol);

/* The file of the symbol's line, else of its function; NULL if neither is known. */
static inline const char *symbol_source(const Symbol *symbol)
{
    return symbol->line_file ? symbol->line_file : symbol->file;
}

/* Whether a text of a symbol, where NULL stands for nothing, is `text`. */
static inline bool symbol_text_is(const char *stored, Span text)
{
    if (!stored || text.length == 0)
        return !stored && text.length == 0;
    return strnlen(stored, text.length + 1) == text.length &&
           memcmp(stored, text.data, text.length) == 0;
}

/* Commands, placeholders and frames with no symbol never rank as functions. */
static inline bool kind_is_function(FrameKind kind)
{
    return kind < KIND_NO_SYMBOL;
}

static inline bool kind_is_wait(FrameKind kind)
{
    return kind >= KIND_ASLEEP;
}

/* The word for a legend, such as "kernel". */
const char *kind_name(FrameKind kind);

/* A quick hash. That of one text may be the seed for the next. */
uint32_t span_hash(uint32_t seed, Span text);

/* A hash of a name that is the same in every run on every machine. */
uint32_t name_stable_hash(const char *name);
