#include "analysis/names/display_names.h"

#include "analysis/names/group_names.h"
#include "analysis/selection/pattern.h"

#include <math.h>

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

Symbol *display_joined_symbol(const Symbol *like, size_t count)
{
    g_autofree char *name = display_joined_name(like, count);
    const size_t length = strlen(name);
    Symbol *symbol = g_malloc(sizeof *symbol + length + 1);
    *symbol = (Symbol){memcpy(symbol + 1, name, length + 1), (uint32_t)length,
                       like->kind == KIND_NO_SYMBOL ? KIND_NO_SYMBOL : KIND_COMMAND,
                       .module = like->module};
    return symbol;
}

static bool joins_any(const SymbolId *keys, SymbolId count)
{
    for (SymbolId id = 0; id < count; id++) {
        if (keys[id] != id)
            return true;
    }
    return false;
}

/* Returns JoinedProfile.symbols. The table may be shared with other inputs, so only symbols in this
 * profile's stacks count: where `worker-1` is the only worker in them, it keeps its name, and its
 * entry in `keys` becomes its own id again. */
static GHashTable *name_keys(const Profile *profile, SymbolId *keys)
{
    const SymbolId count = profile->symbols->count;
    g_autofree bool *is_used = g_new0(bool, count + 1);
    g_autofree uint32_t *member_counts = g_new0(uint32_t, count + 1);
    for (NodeId node = 1; node < profile->tree->count; node++)
        is_used[profile_node(profile, node)->symbol] |= profile_node(profile, node)->total > 0;
    for (SymbolId id = 0; id < count; id++)
        member_counts[keys[id]] += is_used[id];
    GHashTable *symbols = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (SymbolId id = 0; id < count; id++) {
        const Symbol *symbol = profile_symbol(profile, id);
        if (member_counts[keys[id]] < 2)
            keys[id] = id;
        else if (keys[id] == id)
            g_hash_table_insert(symbols, (gpointer)symbol,
                                display_joined_symbol(symbol, member_counts[id]));
    }
    return symbols;
}

static Transformed join_frames(const Profile *profile, const SymbolId *keys)
{
    const CallTree *tree = profile->tree;
    Transformed joined = {tree_new(), g_new(NodeId, tree->count)};
    joined.moved_to[ROOT] = ROOT;
    tree_add(joined.tree, ROOT, tree->nodes[ROOT].self);
    for (NodeId id = 1; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        const NodeId caller = joined.moved_to[node->parent];
        const SymbolId key = keys[node->symbol];
        const bool continues_run = caller != ROOT && joined.tree->nodes[caller].symbol == key &&
                                   profile_symbol(profile, key)->kind == KIND_NO_SYMBOL;
        joined.moved_to[id] = continues_run ? caller : tree_child(joined.tree, caller, key);
        tree_add(joined.tree, joined.moved_to[id], node->self);
    }
    tree_sum(joined.tree);
    return joined;
}

/* If 0x10 calls 0x20 in libz, the stated total of each has the same samples, and their sum would
 * count those twice for `[libz.so.1]`. So that total is left to the tree. */
static void forget_stated_totals(const JoinedProfile *joined)
{
    for (guint i = 0; i < joined->profile->stated->len; i++) {
        FunctionWeight *row = &g_array_index(joined->profile->stated, FunctionWeight, i);
        const Symbol *symbol = profile_symbol(joined->profile, row->symbol);
        if (symbol->kind == KIND_NO_SYMBOL && g_hash_table_contains(joined->symbols, symbol))
            row->total = NAN;
    }
}

JoinedProfile *joined_profile_new(const Profile *profile, const GArray *kept_apart)
{
    g_autofree bool *is_kept_apart =
        patterns_given(kept_apart) ? patterns_match_symbols(kept_apart, profile->symbols) : NULL;
    g_autofree SymbolId *keys = display_keys(profile, is_kept_apart);
    if (!joins_any(keys, profile->symbols->count))
        return NULL;
    JoinedProfile *joined = g_new(JoinedProfile, 1);
    Profile timeless = *profile;
    timeless.times = NULL;
    *joined = (JoinedProfile){profile_copy(&timeless), name_keys(profile, keys)};
    profile_adopt(joined->profile, join_frames(profile, keys));
    profile_map_symbols(joined->profile, profile->symbols, keys);
    forget_stated_totals(joined);
    return joined;
}

void joined_profile_free(JoinedProfile *joined)
{
    profile_free(joined->profile);
    g_hash_table_unref(joined->symbols);
    g_free(joined);
}

const Symbol *joined_profile_symbol(const JoinedProfile *joined, const Symbol *symbol)
{
    const Symbol *shown = joined ? g_hash_table_lookup(joined->symbols, symbol) : NULL;
    return shown ? shown : symbol;
}
