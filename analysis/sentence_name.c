#include "analysis/sentence_name.h"

#include "analysis/short_names.h"

static bool is_form_of_another(const Symbols *symbols, SymbolId symbol, const char *form)
{
    /* Only a name that holds the form's last word can have it as a form. */
    const char *end = form + strcspn(form, "<(");
    const char *start = end;
    while (start > form && (g_ascii_isalnum(start[-1]) || start[-1] == '_'))
        start--;
    g_autofree char *word = span_copy(span_between(start, end));
    for (SymbolId id = 0; id < symbols->count; id++) {
        const Symbol *other = &symbols->items[id];
        if (other->namesake == symbols->items[symbol].namesake || !kind_is_function(other->kind) ||
            !strstr(other->name, word))
            continue;
        g_autoptr(GPtrArray) forms = short_names(other->name);
        if (g_ptr_array_find_with_equal_func(forms, form, g_str_equal, NULL))
            return true;
    }
    return false;
}

/* `name` without its middle, which is cut so as to keep the first place where it differs from the
 * name that is most like it. */
static char *cut_name(const Symbols *symbols, SymbolId symbol, const char *name, glong length)
{
    enum { KEPT = 24 };
    size_t same = 0;
    for (SymbolId id = 0; id < symbols->count; id++) {
        const char *other = symbols->items[id].name;
        size_t at = 0;
        while (symbols->items[id].namesake != symbols->items[symbol].namesake && name[at] &&
               name[at] == other[at])
            at++;
        same = MAX(same, at);
    }
    const glong differs = g_utf8_strlen(name, (gssize)same);
    const glong from = CLAMP(differs - KEPT / 3, KEPT, length - KEPT);
    g_autofree char *head = g_utf8_substring(name, 0, KEPT);
    g_autofree char *middle = g_utf8_substring(name, from, from + KEPT);
    return g_strconcat(head, from > KEPT ? "…" : "", middle, from + KEPT < length ? "…" : "", NULL);
}

char *sentence_name(const Profile *profile, SymbolId symbol)
{
    const Symbols *symbols = profile->symbols;
    enum { COMFORTABLE = 32, MAX_CHARACTERS = 64 };
    const Symbol *named = &symbols->items[symbol];
    g_autoptr(GPtrArray) forms = short_names(named->name);
    const char *name = forms->pdata[0];
    for (guint i = 1; i < forms->len && !profile_has_rows(profile) &&
                      (g_utf8_strlen(name, -1) > COMFORTABLE || strpbrk(name, ";/`"));
         i++) {
        if (is_form_of_another(symbols, symbol, forms->pdata[i]))
            break;
        name = forms->pdata[i];
    }
    const glong length = g_utf8_strlen(name, -1);
    g_autofree char *fitting =
        length > MAX_CHARACTERS ? cut_name(symbols, symbol, name, length) : g_strdup(name);
    return named->qualifier ? g_strdup_printf("%s (%s)", fitting, named->qualifier)
                            : g_steal_pointer(&fitting);
}
