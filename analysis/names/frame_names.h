/* What a frame's name holds besides the name of its function. */
#pragma once

#include "model/symbols.h"

/* The frame with any place that its name spells moved to the fields for it, and with no load
 * address: `work (app.py:6)` is `work`. Borrows from `symbol` and from `scratch`. */
Frame frame_of_function(const Symbol *symbol, GString *scratch);

/* The `(` that opens the place at the end of `load (C:\Files (x86)\app.py:6)`; or NULL. */
const char *place_parenthesis(Span name);

/* Where `.so` or `.so.1.2` starts at the end of a shared library's name; NULL for other files. */
const char *library_suffix(Span file);

/* The length of what a compiler added to a name, if `text` starts with such a thing: `.isra.0`,
 * ` [clone .cold]`, a Rust hash. Else 0. Pairing and labels both go by this one list. */
size_t build_suffix_length(Span text);

/* The name up to the first of those. */
Span name_without_build_suffix(Span name);

/* The last `count` components of a path. */
Span path_tail(Span path, unsigned count);

/* Whether `word` is in `list`, which has a space before and after each of its words. */
bool word_is_listed(const char *list, Span word);

static inline bool is_identifier_byte(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}
