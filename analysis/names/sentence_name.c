#include "analysis/names/sentence_name.h"

#include "analysis/names/frame_names.h"
#include "analysis/names/short_names.h"

/* In characters. A name is shortened, where it can be, until it is COMFORTABLE, and is cut in the
 * middle past the maximum. That of a row is larger, since `Sort/size=1024/threads=8` may differ
 * from the next row in any parameter. */
enum { COMFORTABLE = 32, MAX_CHARACTERS = 64, MAX_ROW_CHARACTERS = 120 };

/* A quick test that spares most calls of short_names(): shortening adds no words, so `Map::find`
 * can be a form only of a name that has both `Map` and `find`. */
static bool has_words_of(Span name, Span form)
{
    for (size_t end = form.length; end > 0;) {
        size_t start = end;
        while (start > 0 && is_identifier_byte(form.data[start - 1]))
            start--;
        if (!memmem(name.data, name.length, form.data + start, end - start))
            return false;
        end = start - (start > 0);
    }
    return true;
}

/* The names (const char *) of the other functions that can be shortened to `form`. */
static GPtrArray *names_with_form(const Symbols *symbols, SymbolId symbol, const char *form)
{
    GPtrArray *names = g_ptr_array_new();
    for (SymbolId id = 0; id < symbols->count; id++) {
        const Symbol *other = &symbols->items[id];
        if (other->namesake != id || id == symbols->items[symbol].namesake ||
            !kind_is_function(other->kind) || !has_words_of(symbol_name(other), span_of(form)))
            continue;
        g_autoptr(GPtrArray) forms = short_names(other->name);
        if (g_ptr_array_find_with_equal_func(forms, form, g_str_equal, NULL))
            g_ptr_array_add(names, (gpointer)other->name);
    }
    return names;
}

static guint count_with_form(const Symbols *symbols, SymbolId symbol, const char *form)
{
    g_autoptr(GPtrArray) names = names_with_form(symbols, symbol, form);
    return names->len;
}

/* Where the word starts in which `name` first differs from `other`. */
static size_t first_different_word(const char *name, const char *other)
{
    size_t at = 0;
    while (name[at] && name[at] == other[at])
        at++;
    at += name[at] == ' ' && is_identifier_byte(name[at + 1]);
    while (at > 0 && !is_identifier_byte(name[at]))
        at--;
    while (at > 0 && is_identifier_byte(name[at - 1]))
        at--;
    return at;
}

/* The length of the list of arguments that starts at `open` and hangs on a name, or 0. */
static size_t list_length(const char *name, const char *open)
{
    if (open == name || !strchr("<(", *open) ||
        !(is_identifier_byte(open[-1]) || strchr(">)", open[-1])) ||
        span_ends_with(span_between(name, open), "operator"))
        return 0;
    size_t depth = 0;
    for (const char *at = open; *at; at++) {
        depth += *at == '<' || *at == '(';
        if ((*at == ')' || (*at == '>' && at[-1] != '-')) && --depth == 0)
            return (size_t)(at + 1 - open);
    }
    return 0;
}

/* Of a list with its brackets, only the words at whose start `is_kept` is set. */
static void append_kept_words(GString *out, Span list, const bool *is_kept)
{
    size_t count = 0;
    bool omits = false;
    for (size_t at = 1; at + 1 < list.length; at++) {
        omits |= list.data[at] == ',' || list.data[at] == '<';
        if (!is_kept[at])
            continue;
        if (count++ == 0)
            g_string_append(g_string_append_c(out, list.data[0]), omits ? "…" : "");
        else
            g_string_append(out, ", ");
        for (; is_identifier_byte(list.data[at]) || strchr(":*&", list.data[at]); at++)
            g_string_append_c(out, list.data[at]);
        at--;
        omits = false;
    }
    if (count > 0)
        g_string_append_c(g_string_append(out, omits ? "…" : ""), list.data[list.length - 1]);
}

/* `name` with no arguments but those that tell it from `rivals`: `Ledger<Order…>::rank`. NULL if it
 * differs from one of them elsewhere. */
static char *with_distinguishing_arguments(const char *name, const GPtrArray *rivals)
{
    g_autofree bool *is_kept = g_new0(bool, strlen(name) + 1);
    for (guint i = 0; i < rivals->len; i++)
        is_kept[first_different_word(name, rivals->pdata[i])] = true;
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t at = 0; name[at];) {
        const size_t length = list_length(name, name + at);
        if (length > 0)
            append_kept_words(out, (Span){name + at, length}, is_kept + at);
        else if (is_kept[at])
            return NULL;
        else
            g_string_append_c(out, name[at]);
        at += MAX(length, 1);
    }
    return g_strdup(out->str);
}

/* For a function whose form `first` is also another's, such as an instance of a template. */
static char *name_among_instances(const Symbols *symbols, SymbolId symbol, const GPtrArray *forms,
                                  guint first)
{
    while (first + 1 < forms->len &&
           !g_str_has_suffix(forms->pdata[first], forms->pdata[first + 1]))
        first++;
    const char *bare = forms->pdata[first];
    g_autoptr(GPtrArray) rivals = names_with_form(symbols, symbol, bare);
    g_autofree char *name = with_distinguishing_arguments(forms->pdata[0], rivals);
    size_t start = 0;
    for (guint i = first + 1;
         name && i < forms->len && g_utf8_strlen(name + start, -1) > COMFORTABLE; i++) {
        const size_t namespaces = strlen(bare) - strlen(forms->pdata[i]);
        if (strncmp(name, bare, namespaces) != 0 ||
            count_with_form(symbols, symbol, forms->pdata[i]) > rivals->len)
            break;
        start = namespaces;
    }
    return name ? g_strdup(name + start) : NULL;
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

/* glibc's aliases, by the name that a program calls them: `malloc` for `__GI___libc_malloc`. No
 * program calls `start_main`, so such names stay. */
static const char *without_alias_prefix(const char *name)
{
    static const char *const prefixes[] = {"__GI___libc_", "__GI_", "__isoc99_", "__isoc23_"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (!g_str_has_prefix(name, prefixes[i]))
            continue;
        const char *rest = name + strlen(prefixes[i]);
        rest += strspn(rest, "_");
        name = g_ascii_islower(*rest) && !strstr(rest, "start_") ? rest : name;
    }
    return name;
}

static bool is_comfortable(const char *name)
{
    return g_utf8_strlen(name, -1) <= COMFORTABLE && !strpbrk(name, ";/`") && name[0] != '{' &&
           !strstr(name, "::<impl ") && !strstr(name, "@@") && !strstr(name, "@GLIBC") &&
           name_without_build_suffix(span_of(name)).length == strlen(name);
}

static char *shortened_name(const Symbols *symbols, SymbolId symbol)
{
    g_autoptr(GPtrArray) forms = short_names(symbols->items[symbol].name);
    guint next = 1;
    while (next < forms->len && !is_comfortable(forms->pdata[next - 1]) &&
           count_with_form(symbols, symbol, forms->pdata[next]) == 0)
        next++;
    const char *name = forms->pdata[next - 1];
    char *instance = next < forms->len && !is_comfortable(name)
                         ? name_among_instances(symbols, symbol, forms, next)
                         : NULL;
    const char *called = without_alias_prefix(name);
    const bool is_taken =
        called != name && symbols_find(symbols, span_of(called), false) != NO_SYMBOL;
    return instance ? instance : g_strdup(is_taken ? name : called);
}

char *sentence_name(const Profile *profile, SymbolId symbol)
{
    const Symbol *named = profile_symbol(profile, symbol);
    g_autofree char *name = profile_has_rows(profile) ? g_strdup(named->name)
                                                      : shortened_name(profile->symbols, symbol);
    const glong length = g_utf8_strlen(name, -1);
    const glong most = profile_has_rows(profile) ? MAX_ROW_CHARACTERS : MAX_CHARACTERS;
    g_autofree char *cut = length > most ? cut_name(profile->symbols, symbol, name, length) : NULL;
    return qualified_name(&(Symbol){.name = cut ? cut : name, .qualifier = named->qualifier});
}

char *qualified_name(const Symbol *symbol)
{
    return symbol->qualifier ? g_strdup_printf("%s (%s)", symbol->name, symbol->qualifier)
                             : g_strdup(symbol->name);
}
