#include "model/text.h"

#include <glib.h>

bool text_is_plain(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] < ' ' || text.data[i] > '~')
            return false;
    }
    return true;
}

static gunichar harmless(gunichar c)
{
    if (c == '\t' || c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029)
        return ' ';
    const bool reorders = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    const bool illegal_in_xml = c == 0xFFFE || c == 0xFFFF;
    return g_unichar_iscntrl(c) || reorders || illegal_in_xml ? 0xFFFD : c;
}

char *text_clean(Span text)
{
    if (text.length == 0)
        return g_strdup("");
    if (text_is_plain(text))
        return span_copy(text);
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    GString *clean = g_string_sized_new(text.length);
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(clean, harmless(g_utf8_get_char(at)));
    return g_string_free(clean, false);
}

const char *text_intern(Span text)
{
    g_autofree char *clean = text_clean(text);
    return g_intern_string(clean);
}
