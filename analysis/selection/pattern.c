#include "analysis/selection/pattern.h"

#include "analysis/names/frame_names.h"
#include "model/error.h"
#include "model/text.h"

static void clear_pattern(gpointer data)
{
    Pattern *pattern = data;
    g_free(pattern->source);
    g_regex_unref(pattern->regex);
    g_free(pattern->replacement);
}

GArray *patterns_new(void)
{
    GArray *patterns = g_array_new(false, false, sizeof(Pattern));
    g_array_set_clear_func(patterns, clear_pattern);
    return patterns;
}

static char *expression_of(const char *source)
{
    if (source[0] != '=')
        return g_strdup(source);
    g_autofree char *escaped = g_regex_escape_string(source + 1, -1);
    return g_strconcat("^", escaped, "$", NULL);
}

bool patterns_add(GArray *patterns, const char *source, GError **error)
{
    g_autofree char *clean = text_clean(span_of(source));
    g_autofree char *expression = expression_of(clean);
    g_autoptr(GError) fault = NULL;
    GRegex *regex = g_regex_new(expression, 0, 0, &fault);
    if (!regex) {
        return fail(error, ERROR_USAGE, "%s; write =%s to match that name as it is", fault->message,
                    clean);
    }
    const Pattern pattern = {g_steal_pointer(&clean), regex, NULL};
    g_array_append_val(patterns, pattern);
    return true;
}

bool patterns_add_rename(GArray *patterns, const char *source, GError **error)
{
    const char *sign = strrchr(source, '=');
    if (!sign || sign == source)
        return fail(error, ERROR_USAGE, "--rename %s has no new name; write RE=TEXT", source);
    g_autofree char *replacement = text_clean(span_of(sign + 1));
    g_autoptr(GError) fault = NULL;
    if (!g_regex_check_replacement(replacement, NULL, &fault))
        return fail(error, ERROR_USAGE, "%s; write a backslash as \\\\", fault->message);
    g_autofree char *expression = g_strndup(source, (size_t)(sign - source));
    if (!patterns_add(patterns, expression, error))
        return false;
    g_array_index(patterns, Pattern, patterns->len - 1).replacement = g_steal_pointer(&replacement);
    return true;
}

bool patterns_add_category(GArray *patterns, const char *source, GError **error)
{
    const char *sign = strchr(source, '=');
    if (!sign || sign == source || !sign[1])
        return fail(error, ERROR_USAGE, "--category %s needs a name and a pattern; write NAME=RE",
                    source);
    if (!patterns_add(patterns, sign + 1, error))
        return false;
    g_array_index(patterns, Pattern, patterns->len - 1).replacement =
        text_clean(span_between(source, sign));
    return true;
}

bool patterns_match(const GArray *patterns, const char *name)
{
    for (guint i = 0; patterns && i < patterns->len; i++) {
        if (g_regex_match(g_array_index(patterns, Pattern, i).regex, name, 0, NULL))
            return true;
    }
    return false;
}

bool *patterns_match_symbols(const GArray *patterns, const Symbols *symbols)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    bool *matches = g_new0(bool, symbols->count + 1);
    for (SymbolId id = 0; patterns_given(patterns) && id < symbols->count; id++) {
        const Symbol *symbol = &symbols->items[id];
        const Span function = frame_of_function(symbol, scratch).name;
        g_autofree char *name = function.length < symbol->length ? span_copy(function) : NULL;
        matches[id] =
            patterns_match(patterns, symbol->name) || (name && patterns_match(patterns, name));
    }
    return matches;
}

char *patterns_rename(const GArray *patterns, const char *name)
{
    g_autofree char *current = g_strdup(name);
    for (guint i = 0; i < patterns->len; i++) {
        const Pattern *pattern = &g_array_index(patterns, Pattern, i);
        /* `.*` also matches the nothing after a name, which would put the new name there twice. */
        const bool matches_nothing = g_regex_match(pattern->regex, "", 0, NULL);
        char *renamed = g_regex_replace(pattern->regex, current, -1, 0, pattern->replacement,
                                        matches_nothing ? G_REGEX_MATCH_NOTEMPTY : 0, NULL);
        if (renamed) {
            g_free(current);
            current = renamed;
        }
    }
    return text_clean(span_of(current));
}

char *patterns_describe(const GArray *patterns)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < patterns->len; i++) {
        const char *source = g_array_index(patterns, Pattern, i).source;
        g_string_append_printf(text, "%s“%s”", i ? " or " : "", source + (source[0] == '='));
    }
    return g_string_free(text, false);
}
