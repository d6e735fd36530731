/* From a name as a file spells it to the symbol that it stands for. */
#pragma once

#include "model/symbols.h"

/* Without a trailing `+0x1c` or `+0x1c/0x40`. */
static inline Span name_without_offset(Span name)
{
    const char *at = span_end(name);
    for (int part = 0; part < 2; part++) {
        while (at > name.data && g_ascii_isxdigit(at[-1]))
            at--;
        if (at - name.data < 4 || at[-1] != 'x' || at[-2] != '0')
            break;
        at -= 3;
        if (*at == '+')
            return span_between(name.data, at);
        if (*at != '/')
            break;
    }
    return name;
}

/* The kind of the code in a file such as `/lib/libc.so.6`, `[kernel.kallsyms]`, `[xfs]` or
 * `/tmp/perf-12.map`. */
FrameKind kind_of_module(Span module);

/* `libc.so.6` for its path, `xfs` for `[xfs]`; empty for `[unknown]`. */
Span module_short_name(Span module);

/* CPU_TIME or UNMANAGED_CODE_TIME, with which .NET's tools end each stack. Neither is a function,
 * and its weight is its caller's. */
static inline bool name_is_dotnet_marker(Span name)
{
    return span_is(name, "CPU_TIME") || span_is(name, "UNMANAGED_CODE_TIME");
}

/* Whether `text` is not UTF-8. */
bool has_bad_bytes(Span text);

/* Remembers the symbol of each spelling, so that cleaning and demangling happen once for a name.
 * Looking a spelling up touches nothing shared, so each thread can have its own. */
typedef struct {
    Symbols *spelled;
    GArray *resolved;   /* SymbolId, for each id of `spelled` so far resolved */
    bool has_bad_bytes; /* some name that was resolved is not UTF-8 */
} Spellings;

void spellings_init(Spellings *spellings);
void spellings_clear(Spellings *spellings);

/* The id in `spelled` of a frame. Its module is a path or empty, and supplies the kind if that is
 * KIND_UNSTATED. NAME_UNKNOWN in a known module is named after the module. */
static inline SymbolId spellings_add(Spellings *spellings, const Frame *frame)
{
    return symbols_intern_frame(spellings->spelled, frame);
}

/* Enters the spellings that are new since the last call into `symbols`, in order. Each is cleaned,
 * demangled, and loses its offset and any `_[k]`, `_[j]` or `_[i]`, which gives its kind. Bracketed
 * names and bare addresses are KIND_NO_SYMBOL. Returns the symbol for each id of `spelled`. */
const SymbolId *spellings_resolve(Spellings *spellings, Symbols *symbols);
