#include "analysis/display_names.h"

#include "analysis/group_names.h"

static char *address_name(const Symbol *symbol)
{
    const bool is_module = symbol->name[0] == '[' && !g_str_equal(symbol->name, NAME_UNKNOWN);
    return is_module ? g_strdup(symbol->name) : module_in_brackets(symbol);
}

/* Folded stacks do not say that their first frame is a thread. `worker-7` is taken for one, and
 * `step1`, `phase_2` and `app.py:3` are not. */
static bool may_be_thread(const Profile *profile, SymbolId id)
{
    const Symbol *symbol = profile_symbol(profile, id);
    if (symbol->kind != KIND_UNSTATED)
        return symbol->kind == KIND_COMMAND;
    const char *number = strpbrk(symbol->name, "0123456789");
    if (!number || number == symbol->name || !strchr("-/:# ", number[-1]) ||
        strchr(symbol->name, '.') || symbol_source(symbol) || profile->is_reversed)
        return false;
    const NodeId node = tree_find_child(profile->tree, ROOT, id);
    return node != NO_NODE && profile_node(profile, node)->first_child != NO_NODE;
}

static bool has_functions(const Symbols *symbols)
{
    for (SymbolId id = 0; id < symbols->count; id++) {
        if (kind_is_function(symbols->items[id].kind))
            return true;
    }
    return false;
}

SymbolId *display_keys(const Profile *profile, const bool *is_kept_apart)
{
    const Symbols *symbols = profile->symbols;
    /* Where nothing has a symbol, the addresses are all that there is to see. */
    const bool joins_addresses = has_functions(symbols);
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SymbolId *keys = g_new(SymbolId, symbols->count + 1);
    for (SymbolId id = 0; id < symbols->count; id++) {
        const Symbol *symbol = &symbols->items[id];
        const bool is_address = symbol->kind == KIND_NO_SYMBOL && joins_addresses;
        keys[id] = id;
        if ((is_kept_apart && is_kept_apart[id]) || !(is_address || may_be_thread(profile, id)))
            continue;
        const Span family = thread_family(symbol_name(symbol));
        g_autofree char *name = is_address ? address_name(symbol) : span_copy(family);
        const Symbol *first = g_hash_table_lookup(firsts, name);
        if (!first)
            g_hash_table_insert(firsts, g_steal_pointer(&name), (gpointer)symbol);
        else if (first->kind == symbol->kind)
            keys[id] = (SymbolId)(first - symbols->items);
    }
    return keys;
}

char *display_joined_name(const Symbol *like, size_t count)
{
    if (like->kind == KIND_NO_SYMBOL)
        return address_name(like);
    const Span family = thread_family(symbol_name(like));
    if (span_is(family, "thread") || span_is(family, "Thread"))
        return g_strdup_printf("%zu threads", count);
    return g_strdup_printf("%zu %.*s threads", count, SPAN_ARGS(family));
}
