#include "analysis/names/group_names.h"

/* Each kind of name below gives the length of its prefix with the separator, or 0. */

/* A Go package or a Java class runs to the dot after the last slash. */
static size_t path_prefix(const char *word)
{
    const char *slash = strrchr(word, '/');
    if (!slash)
        return 0;
    const char *dot = strchr(slash, '.');
    return (size_t)((dot ? dot : strchr(word, '/')) - word) + 1;
}

/* A namespace, a tracepoint's subsystem, or a module as DTrace writes it. */
static size_t scope_prefix(const char *word)
{
    const size_t length = strcspn(word, ":`");
    return word[length] ? length + strspn(word + length, ":`") : 0;
}

static size_t word_prefix(const char *word)
{
    static const char *const two_words[] = {"sys_enter_", "sys_exit_"};
    for (size_t i = 0; i < G_N_ELEMENTS(two_words); i++) {
        if (g_str_has_prefix(word, two_words[i]))
            return strlen(two_words[i]);
    }
    const size_t length = strcspn(word, "_.-");
    return word[length] ? length + 1 : 0;
}

char *group_by_prefix(const char *name)
{
    const char *start = name + strspn(name, "_");
    g_autofree char *word = g_strndup(start, strcspn(start, " (<["));
    size_t length = path_prefix(word);
    length = length ? length : scope_prefix(word);
    length = length ? length : word_prefix(word);
    return length > 1 ? g_strdup_printf("%.*s*", (int)length, word) : g_strdup(name);
}

const char *group_by_module(const Symbol *symbol)
{
    if (symbol->module)
        return symbol->module;
    return symbol->kind == KIND_KERNEL ? "[kernel]" : NAME_UNKNOWN;
}

Span thread_family(Span name)
{
    for (;;) {
        size_t digits = name.length;
        while (digits > 0 && g_ascii_isdigit(name.data[digits - 1]))
            digits--;
        size_t end = digits;
        while (end > 0 && strchr(" -_/:#.", name.data[end - 1]))
            end--;
        if (digits == name.length || (end == digits && end > 0))
            return name;
        if (end == 0)
            return SPAN("thread");
        name.length = end;
    }
}

char *module_in_brackets(const Symbol *symbol)
{
    const char *module = group_by_module(symbol);
    return module[0] == '[' ? g_strdup(module) : g_strdup_printf("[%s]", module);
}
