/* The `[k]` or `[.]` before a row's symbol, which is what tells a row from other text. */
#pragma once

#include "parsers/common/scan.h"

/* Where the first one stands, or NULL. */
static inline const char *find_level_mark(Span text)
{
    const char *end = span_end(text);
    for (const char *at = text.data; (at = memchr(at, '[', (size_t)(end - at))); at++) {
        if (end - at > 3 && at[2] == ']' && is_blank(at[3]) && at[1] && strchr(".kguH", at[1]) &&
            (at == text.data || !g_ascii_isalpha(at[-1])))
            return at;
    }
    return NULL;
}
