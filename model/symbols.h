/* Interned names. A function is its name: kind and module are attributes of it. */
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
    KIND_INLINED,
    KIND_NO_SYMBOL,   /* [unknown], [libz.so.1], a bare address */
    KIND_COMMAND,     /* a process or thread; never the same symbol as a function of that name */
    KIND_PLACEHOLDER, /* NAME_TRUNCATED, NAME_NOT_LISTED */
} FrameKind;

enum { KIND_COUNT = KIND_PLACEHOLDER + 1 };

#define NAME_TRUNCATED "[truncated]"   /* callers that the input lost */
#define NAME_NOT_LISTED "[not listed]" /* weight that the input counts but does not place */
#define NAME_UNKNOWN "[unknown]"

typedef struct {
    const char *name;   /* ends in a NUL, and lives as long as the table */
    const char *module; /* NULL if not known */
    uint32_t length;
    FrameKind kind;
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
} Symbols;

Symbols *symbols_new(void);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* The id of `name`, which is added with `kind` if it is new. */
SymbolId symbols_intern(Symbols *symbols, Span name, FrameKind kind);

/* The id of a function, or with `is_command` of a command; NO_SYMBOL if there is none. */
SymbolId symbols_find(const Symbols *symbols, Span name, bool is_command);

enum { SYMBOLS_AT_ONCE = 64 };

/* Looks up as many as SYMBOLS_AT_ONCE functions, several times as fast as one by one, since their
 * waits for memory overlap. On rare occasions it gives NO_SYMBOL for a name that is there. */
void symbols_find_quickly(const Symbols *symbols, const Span *names, size_t count, SymbolId *ids);

/* Gives a symbol the kind and the module (which may be empty) that it does not have yet. */
void symbols_describe(Symbols *symbols, SymbolId id, FrameKind kind, Span module);

/* Interns `name` with the attributes of `like`, which may belong to any table. */
SymbolId symbols_intern_like(Symbols *symbols, Span name, Symbol like);

static inline Span symbol_name(const Symbol *symbol)
{
    return (Span){symbol->name, symbol->length};
}

/* Commands, placeholders and frames with no symbol never rank as functions. */
static inline bool kind_is_function(FrameKind kind)
{
    return kind < KIND_NO_SYMBOL;
}

/* The word for a legend, such as "kernel". */
const char *kind_name(FrameKind kind);

/* A hash of a name that is the same in every run on every machine. */
uint32_t name_stable_hash(const char *name);
