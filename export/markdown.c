#include "export/markdown.h"

#include <string.h>

#define ZERO_WIDTH_SPACE "&#8203;"

/* Forges find these in the finished text, where an escape is long gone: `https://`, `www.`,
 * `@user`, `#12`, `GH-12` and `:smile:`. */
static bool starts_link(const char *text, const char *at)
{
    const bool follows_www = at >= text + 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0;
    const bool follows_gh = at >= text + 2 && g_ascii_strncasecmp(at - 2, "gh", 2) == 0;
    const size_t word = *at == ':' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;
    const bool is_emoji =
        word > 0 && at[1 + word] == ':' && at[2 + word] != ':' && (at == text || at[-1] != ':');
    return *at == '@' || (*at == ':' && at[1] == '/') || is_emoji || (*at == '.' && follows_www) ||
           ((*at == '#' || *at == '!' || (*at == '-' && follows_gh)) && g_ascii_isdigit(at[1]));
}

/* CommonMark lets a backslash escape any punctuation. An underscore within a word is no markup. */
GString *markdown_append(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        const bool is_inside_word = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("\\`*[]<>|&~$#!", *at) || (*at == '_' && !is_inside_word))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        if (starts_link(text, at))
            g_string_append(out, ZERO_WIDTH_SPACE);
    }
    return out;
}
