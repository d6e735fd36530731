#include "analysis/groups/groups.h"

#include "analysis/functions.h"
#include "analysis/groups/category_choice.h"
#include "analysis/names/plumbing.h"
#include "model/error.h"

#include <math.h>

static bool times_tell_threads(const Profile *profile)
{
    const GArray *samples = profile_has_times(profile) ? profile->times->samples : NULL;
    for (guint i = 0; samples && profile_run_count(profile) == 1 && i < samples->len; i++) {
        if (g_array_index(samples, Sample, i).thread != NO_SYMBOL)
            return !g_array_index(samples, Sample, i).is_snapshot;
    }
    return false;
}

static bool can_group(const Symbol *symbol, GroupBy by)
{
    switch (by) {
    case GROUP_BY_FILE:
        return symbol_source(symbol) != NULL;
    case GROUP_BY_MODULE:
        return symbol->module != NULL;
    case GROUP_BY_KIND:
        return kind_is_wait(symbol->kind) ||
               (symbol->kind != KIND_UNSTATED && kind_is_function(symbol->kind));
    case GROUP_BY_THREAD:
        return symbol->kind == KIND_COMMAND;
    default:
        return true;
    }
}

bool groups_check(const Profile *profile, Grouping grouping, const char *command, GError **error)
{
    static const char *const lacks[] = {[GROUP_BY_FILE] = "names no files",
                                        [GROUP_BY_MODULE] = "names no modules",
                                        [GROUP_BY_KIND] = "tells no kinds of code apart",
                                        [GROUP_BY_THREAD] = "names no threads",
                                        [GROUP_BY_CATEGORY] = NULL};
    if (!grouping_sums(grouping))
        return true;
    const char *reason = profile_why_no_sum(profile);
    if (reason) {
        return fail(error, ERROR_INPUT,
                    "%s: its rows %s, so they cannot be summed; try `%s` without %s",
                    profile->input->name, reason, command,
                    patterns_given(grouping.categories) ? "--category" : "--group-by");
    }
    bool is_possible = !lacks[grouping.by] || profile->tree->count == 1 ||
                       (grouping.by == GROUP_BY_THREAD && times_tell_threads(profile));
    for (NodeId node = 1; node < profile->tree->count && !is_possible; node++)
        is_possible = can_group(profile_frame(profile, node), grouping.by);
    return is_possible || fail(error, ERROR_INPUT, "%s: %s; try `%s` with --group-by prefix",
                               profile->input->name, lacks[grouping.by], command);
}

/* Every group has the kind of a function, so that it ranks as one. */
static SymbolId add_group(Groups *groups, const char *name, FrameKind kind)
{
    return symbols_intern(groups->names, span_of(name),
                          kind_is_function(kind) ? kind : KIND_UNSTATED);
}

static SymbolId add_group_like(Groups *groups, Symbol symbol)
{
    symbol.kind = kind_is_function(symbol.kind) ? symbol.kind : KIND_UNSTATED;
    return symbols_intern_like(groups->names, symbol_name(&symbol), symbol);
}

/* For a frame with no symbol, or with no file. */
static SymbolId add_module_group(Groups *groups, const Symbol *symbol)
{
    g_autofree char *name = module_in_brackets(symbol);
    return add_group(groups, name, KIND_UNSTATED);
}

static SymbolId group_of_frame(Groups *groups, const Symbol *symbol, GroupBy by)
{
    if (symbol->kind == KIND_COMMAND)
        return NO_SYMBOL;
    if (symbol->kind == KIND_PLACEHOLDER)
        return g_str_equal(symbol->name, NAME_TRUNCATED) ? NO_SYMBOL
                                                         : add_group_like(groups, *symbol);
    /* A wait lies in no module or file, and is no missing symbol. */
    if (kind_is_wait(symbol->kind) && by != GROUP_BY_KIND)
        return add_group_like(groups, *symbol);
    if (by == GROUP_BY_MODULE)
        return add_group(groups, group_by_module(symbol), KIND_UNSTATED);
    if (by == GROUP_BY_KIND)
        return add_group(groups, kind_name(symbol->kind), symbol->kind);
    if (by == GROUP_BY_FILE && symbol_source(symbol))
        return add_group(groups, symbol_source(symbol), KIND_UNSTATED);
    if (by == GROUP_BY_FILE || (symbol->kind == KIND_NO_SYMBOL && symbol->module))
        return add_module_group(groups, symbol);
    if (by != GROUP_BY_PREFIX)
        return add_group_like(groups, *symbol);
    g_autofree char *prefix = group_by_prefix(symbol->name);
    return add_group(groups, prefix, KIND_UNSTATED);
}

/* The table of symbols also holds what a selection or a rename has left behind. */
static bool *find_used_symbols(const Profile *const *profiles, size_t count)
{
    bool *is_used = g_new0(bool, profiles[0]->symbols->count + 1);
    for (size_t i = 0; i < count; i++) {
        const Profile *profile = profiles[i];
        for (NodeId node = 1; node < profile->tree->count; node++)
            is_used[profile_node(profile, node)->symbol] |= profile_node(profile, node)->total > 0;
        for (guint row = 0; row < profile->stated->len; row++)
            is_used[g_array_index(profile->stated, FunctionWeight, row).symbol] = true;
        for (guint row = 0; profile_has_rows(profile) && row < profile->table->rows->len; row++)
            is_used[table_row_at(profile->table, row)->name] = true;
    }
    return is_used;
}

FrameKind group_wait_kind(const Groups *groups, SymbolId group)
{
    static const char *const frames[] = {[KIND_ASLEEP] = NAME_ASLEEP,
                                         [KIND_ON_DISK] = NAME_ON_DISK,
                                         [KIND_RUNNABLE] = NAME_RUNNABLE};
    const char *name = groups->names->items[group].name;
    for (FrameKind kind = KIND_ASLEEP; kind <= KIND_RUNNABLE; kind++) {
        if (g_str_equal(name, frames[kind]) || g_str_equal(name, kind_name(kind)))
            return kind;
    }
    return KIND_UNSTATED;
}

uint32_t *groups_members(const Groups *groups, const Symbols *symbols)
{
    uint32_t *members = g_new0(uint32_t, groups->names->count + 1);
    for (SymbolId id = 0; id < symbols->count; id++) {
        if (groups->of_symbol[id] != NO_SYMBOL)
            members[groups->of_symbol[id]]++;
    }
    return members;
}

static void map_frames(Groups *groups, const Symbols *symbols, const bool *is_used, GroupBy by)
{
    for (SymbolId id = 0; id < symbols->count; id++) {
        if (is_used[id])
            groups->of_symbol[id] = group_of_frame(groups, &symbols->items[id], by);
    }
    /* A prefix that only one name has would say less than that name. */
    g_autofree uint32_t *members = by == GROUP_BY_PREFIX ? groups_members(groups, symbols) : NULL;
    for (SymbolId id = 0; members && id < symbols->count; id++) {
        const SymbolId group = groups->of_symbol[id];
        if (group != NO_SYMBOL && members[group] == 1 && kind_is_function(symbols->items[id].kind))
            groups->of_symbol[id] = add_group_like(groups, symbols->items[id]);
    }
}

static void map_thread(Groups *groups, const Symbols *symbols, SymbolId id, bool joins)
{
    if (id == NO_SYMBOL || groups->of_symbol[id] != NO_SYMBOL)
        return;
    const Span name = symbol_name(&symbols->items[id]);
    groups->of_symbol[id] =
        symbols_intern(groups->names, joins ? thread_family(name) : name, KIND_UNSTATED);
}

/* The number of a thread means nothing in another input, so several inputs are joined by name. */
static void map_threads(Groups *groups, const Profile *const *profiles, size_t count, bool joins)
{
    const Symbols *symbols = profiles[0]->symbols;
    groups->splits_threads = true;
    for (size_t i = 0; i < count; i++)
        groups->splits_threads &= times_tell_threads(profiles[i]);
    for (size_t i = 0; i < count && groups->splits_threads; i++) {
        const GArray *samples = profiles[i]->times->samples;
        for (guint at = 0; at < samples->len; at++)
            map_thread(groups, symbols, g_array_index(samples, Sample, at).thread,
                       joins || count > 1);
    }
    for (SymbolId id = 0; id < symbols->count && !groups->splits_threads; id++) {
        if (symbols->items[id].kind == KIND_COMMAND)
            map_thread(groups, symbols, id, joins);
    }
}

/* A frame that matches several patterns goes to the first. */
static void map_patterns(Groups *groups, const Symbols *symbols, const bool *is_used,
                         const GArray *patterns)
{
    for (guint i = 0; i < patterns->len; i++) {
        const Pattern *pattern = &g_array_index(patterns, Pattern, i);
        const SymbolId group = add_group(groups, pattern->replacement, KIND_UNSTATED);
        for (SymbolId id = 0; id < symbols->count; id++) {
            if (is_used[id] && groups->of_symbol[id] == NO_SYMBOL &&
                g_regex_match(pattern->regex, symbols->items[id].name, 0, NULL))
                groups->of_symbol[id] = group;
        }
    }
}

static void map_choice(Groups *groups, const Profile *const *profiles, size_t count)
{
    ChosenFunction chosen[MAX_CATEGORIES];
    const size_t chosen_count = category_choice(profiles, count, chosen);
    for (size_t i = 0; i < chosen_count; i++) {
        Symbol symbol = *profile_symbol(profiles[0], chosen[i].symbol);
        symbol.qualifier = chosen[i].is_rest ? QUALIFIER_REST : symbol.qualifier;
        groups->of_symbol[chosen[i].symbol] = add_group_like(groups, symbol);
    }
}

Groups *groups_new(const Profile *const *profiles, size_t count, Grouping grouping)
{
    const Symbols *symbols = profiles[0]->symbols;
    Groups *groups = g_new(Groups, 1);
    *groups = (Groups){symbols_new(), g_new0(SymbolId, symbols->count + 1),
                       .follows_leaf =
                           grouping.by != GROUP_BY_THREAD && grouping.by != GROUP_BY_CATEGORY};
    for (SymbolId id = 0; id < symbols->count; id++)
        groups->of_symbol[id] = NO_SYMBOL;
    groups->rest = add_group(groups, grouping.by == GROUP_BY_CATEGORY ? NAME_OTHER : NAME_UNKNOWN,
                             KIND_UNSTATED);
    groups->are_functions = !profile_has_rows(profiles[0]) &&
                            (grouping.by == GROUP_BY_CATEGORY ? !patterns_given(grouping.categories)
                                                              : !grouping_sums(grouping));
    groups->follows_waiter = groups->follows_leaf && grouping.by != GROUP_BY_KIND &&
                             profile_has_waits(profiles[0]) && !profiles[0]->is_reversed;
    g_autofree bool *is_used = find_used_symbols(profiles, count);
    if (groups->follows_leaf)
        map_frames(groups, symbols, is_used, grouping.by);
    else if (grouping.by == GROUP_BY_THREAD)
        map_threads(groups, profiles, count, grouping.joins_threads);
    else if (patterns_given(grouping.categories))
        map_patterns(groups, symbols, is_used, grouping.categories);
    else
        map_choice(groups, profiles, count);

    return groups;
}

void groups_free(Groups *groups)
{
    symbols_free(groups->names);
    g_free(groups->of_symbol);
    g_free(groups);
}

/* Waiting for a CPU is the machine's doing, and so stays a group of its own. */
static SymbolId own_group(const Groups *groups, const Profile *profile, NodeId node)
{
    /* Looking at the frame of each of a million nodes is slow, and most groupings need not. */
    const FrameKind kind =
        groups->follows_waiter ? profile_frame(profile, node)->kind : KIND_UNSTATED;
    const NodeId call =
        kind_is_wait(kind) && kind != KIND_RUNNABLE ? waiting_call(profile, node) : NO_NODE;
    return groups->of_symbol[profile_node(profile, call != NO_NODE ? call : node)->symbol];
}

SymbolId *groups_of_nodes(const Groups *groups, const Profile *profile)
{
    SymbolId *of_node = g_new(SymbolId, profile->tree->count);
    of_node[ROOT] = NO_SYMBOL;
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        const SymbolId own = own_group(groups, profile, id);
        const SymbolId inherited = of_node[node->parent];
        const bool is_decided = inherited != NO_SYMBOL && profile->is_reversed;
        of_node[id] = is_decided || own == NO_SYMBOL ? inherited : own;
    }
    for (NodeId id = ROOT; id < profile->tree->count; id++)
        of_node[id] = of_node[id] == NO_SYMBOL ? groups->rest : of_node[id];
    return of_node;
}

/* The figures that an input states take in weight that its stacks count as not listed. */
static void weigh_stated(const Groups *groups, const Profile *profile, double *weights)
{
    g_autofree FunctionWeight *functions = functions_by_symbol(profile);
    double unplaced = tree_total(profile->tree);
    SymbolId not_listed = NO_SYMBOL;
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        if (g_str_equal(profile_symbol(profile, id)->name, NAME_NOT_LISTED) &&
            functions[id].self > 0) {
            not_listed = id;
        } else {
            weights[group_of_symbol(groups, id)] += functions[id].self;
            unplaced -= functions[id].self;
        }
    }
    if (not_listed != NO_SYMBOL)
        weights[group_of_symbol(groups, not_listed)] += fmax(unplaced, 0);
}

/* Such as the part of a traced call that lies before the trace. */
static double untimed_weight(const Profile *profile)
{
    double weight = tree_total(profile->tree);
    for (guint i = 0; i < profile->times->samples->len; i++)
        weight -= g_array_index(profile->times->samples, Sample, i).weight;
    return weight > 1e-9 * tree_total(profile->tree) ? weight : 0;
}

double *groups_weigh(const Groups *groups, const Profile *profile)
{
    double *weights = g_new0(double, groups->names->count);
    if (groups->splits_threads) {
        weights[groups->rest] = untimed_weight(profile);
        for (guint i = 0; i < profile->times->samples->len; i++) {
            const Sample *sample = &g_array_index(profile->times->samples, Sample, i);
            weights[group_of_symbol(groups, sample->thread)] += sample->weight;
        }
    } else if (groups->follows_leaf && profile->stated->len > 0) {
        weigh_stated(groups, profile, weights);
    } else {
        g_autofree SymbolId *of_node = groups_of_nodes(groups, profile);
        for (NodeId node = ROOT; node < profile->tree->count; node++)
            weights[of_node[node]] += profile_node(profile, node)->self;
    }
    return weights;
}

static size_t count_modules(const Profile *profile)
{
    g_autoptr(GHashTable) modules = g_hash_table_new(g_str_hash, g_str_equal);
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++) {
        const char *module = profile_symbol(profile, symbol)->module;
        if (module)
            g_hash_table_add(modules, (gpointer)module);
    }
    return g_hash_table_size(modules);
}

/* Whether any of the `top` heaviest prefixes joins several rows, and none joins all. */
static bool prefixes_join_rows(const Profile *profile, size_t top)
{
    g_autoptr(Groups) groups = groups_new(&profile, 1, (Grouping){.by = GROUP_BY_PREFIX});
    g_autofree uint32_t *members = groups_members(groups, profile->symbols);
    g_autofree double *weights = groups_weigh(groups, profile);
    double joined = 0;
    for (SymbolId group = 0; group < groups->names->count; group++) {
        if (members[group] > 1 && members[group] < profile->table->rows->len)
            joined = fmax(joined, weights[group]);
    }
    size_t heavier = 0;
    for (SymbolId group = 0; group < groups->names->count; group++)
        heavier += weights[group] > joined;
    return joined > 0 && heavier < top;
}

GroupBy grouping_suggested(const Profile *profile, size_t top)
{
    enum { MIN_GROUPED_ROWS = 20 };
    if (!profile_has_rows(profile))
        return count_modules(profile) > 1 ? GROUP_BY_MODULE : GROUP_BY_NOTHING;
    const bool is_long_list =
        !profile->table->ordered && profile->table->rows->len >= MIN_GROUPED_ROWS;
    return is_long_list && prefixes_join_rows(profile, top) ? GROUP_BY_PREFIX : GROUP_BY_NOTHING;
}
