#include "analysis/group_map.h"

#include "analysis/category_choice.h"
#include "analysis/functions.h"
#include "model/error.h"

#include <math.h>

/* With "other", these are eight. */
enum { MAX_CHOSEN = 7 };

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
        return symbol->kind != KIND_UNSTATED && kind_is_function(symbol->kind);
    case GROUP_BY_THREAD:
        return symbol->kind == KIND_COMMAND;
    default:
        return true;
    }
}

const char *why_rows_do_not_add(const Profile *profile)
{
    if (!profile_has_rows(profile))
        return NULL;
    if (table_has_mixed_units(profile->table))
        return "differ in unit";
    return profile->table->overlapping ? "overlap" : NULL;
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
    const char *reason = why_rows_do_not_add(profile);
    if (reason) {
        return fail(error, ERROR_INPUT,
                    "%s: its rows %s, so they cannot be summed; try `%s` without %s", profile->name,
                    reason, command,
                    patterns_given(grouping.categories) ? "--category" : "--group-by");
    }
    bool is_possible = !lacks[grouping.by] || profile->tree->count == 1 ||
                       (grouping.by == GROUP_BY_THREAD && times_tell_threads(profile));
    for (NodeId node = 1; node < profile->tree->count && !is_possible; node++)
        is_possible = can_group(profile_frame(profile, node), grouping.by);
    return is_possible || fail(error, ERROR_INPUT, "%s: %s; try `%s` with --group-by prefix",
                               profile->name, lacks[grouping.by], command);
}

/* Every group has the kind of a function, so that it ranks as one. */
static SymbolId add_group(GroupMap *map, const char *name, FrameKind kind)
{
    return symbols_intern(map->names, span_of(name), kind_is_function(kind) ? kind : KIND_UNSTATED);
}

static SymbolId add_group_like(GroupMap *map, Symbol symbol)
{
    symbol.kind = kind_is_function(symbol.kind) ? symbol.kind : KIND_UNSTATED;
    return symbols_intern_like(map->names, symbol_name(&symbol), symbol);
}

/* For a frame with no symbol, or with no file. */
static SymbolId add_module_group(GroupMap *map, const Symbol *symbol)
{
    g_autofree char *name = module_in_brackets(symbol);
    return add_group(map, name, KIND_UNSTATED);
}

static SymbolId group_of_frame(GroupMap *map, const Symbol *symbol, GroupBy by)
{
    if (symbol->kind == KIND_COMMAND)
        return NO_SYMBOL;
    if (symbol->kind == KIND_PLACEHOLDER)
        return g_str_equal(symbol->name, NAME_TRUNCATED) ? NO_SYMBOL : add_group_like(map, *symbol);
    if (by == GROUP_BY_MODULE)
        return add_group(map, group_by_module(symbol), KIND_UNSTATED);
    if (by == GROUP_BY_KIND)
        return add_group(map, kind_name(symbol->kind), symbol->kind);
    if (by == GROUP_BY_FILE && symbol_source(symbol))
        return add_group(map, symbol_source(symbol), KIND_UNSTATED);
    if (by == GROUP_BY_FILE || (symbol->kind == KIND_NO_SYMBOL && symbol->module))
        return add_module_group(map, symbol);
    if (by != GROUP_BY_PREFIX)
        return add_group_like(map, *symbol);
    g_autofree char *prefix = group_by_prefix(symbol->name);
    return add_group(map, prefix, KIND_UNSTATED);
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

uint32_t *group_map_members(const GroupMap *map, const Symbols *symbols)
{
    uint32_t *members = g_new0(uint32_t, map->names->count + 1);
    for (SymbolId id = 0; id < symbols->count; id++) {
        if (map->of_symbol[id] != NO_SYMBOL)
            members[map->of_symbol[id]]++;
    }
    return members;
}

static void map_frames(GroupMap *map, const Symbols *symbols, const bool *is_used, GroupBy by)
{
    for (SymbolId id = 0; id < symbols->count; id++) {
        if (is_used[id])
            map->of_symbol[id] = group_of_frame(map, &symbols->items[id], by);
    }
    /* A prefix that only one name has would say less than that name. */
    g_autofree uint32_t *members = by == GROUP_BY_PREFIX ? group_map_members(map, symbols) : NULL;
    for (SymbolId id = 0; members && id < symbols->count; id++) {
        const SymbolId group = map->of_symbol[id];
        if (group != NO_SYMBOL && members[group] == 1 && kind_is_function(symbols->items[id].kind))
            map->of_symbol[id] = add_group_like(map, symbols->items[id]);
    }
}

static void map_thread(GroupMap *map, const Symbols *symbols, SymbolId id, bool joins)
{
    if (id == NO_SYMBOL || map->of_symbol[id] != NO_SYMBOL)
        return;
    const Span name = symbol_name(&symbols->items[id]);
    map->of_symbol[id] =
        symbols_intern(map->names, joins ? thread_family(name) : name, KIND_UNSTATED);
}

/* The number of a thread means nothing in another input, so several inputs are joined by name. */
static void map_threads(GroupMap *map, const Profile *const *profiles, size_t count, bool joins)
{
    const Symbols *symbols = profiles[0]->symbols;
    map->splits_threads = true;
    for (size_t i = 0; i < count; i++)
        map->splits_threads &= times_tell_threads(profiles[i]);
    for (size_t i = 0; i < count && map->splits_threads; i++) {
        const GArray *samples = profiles[i]->times->samples;
        for (guint at = 0; at < samples->len; at++)
            map_thread(map, symbols, g_array_index(samples, Sample, at).thread, joins || count > 1);
    }
    for (SymbolId id = 0; id < symbols->count && !map->splits_threads; id++) {
        if (symbols->items[id].kind == KIND_COMMAND)
            map_thread(map, symbols, id, joins);
    }
}

/* A frame that matches several patterns goes to the first. */
static void map_patterns(GroupMap *map, const Symbols *symbols, const bool *is_used,
                         const GArray *patterns)
{
    for (guint i = 0; i < patterns->len; i++) {
        const Pattern *pattern = &g_array_index(patterns, Pattern, i);
        const SymbolId group = add_group(map, pattern->replacement, KIND_UNSTATED);
        for (SymbolId id = 0; id < symbols->count; id++) {
            if (is_used[id] && map->of_symbol[id] == NO_SYMBOL &&
                g_regex_match(pattern->regex, symbols->items[id].name, 0, NULL))
                map->of_symbol[id] = group;
        }
    }
}

static void map_choice(GroupMap *map, const Profile *const *profiles, size_t count)
{
    ChosenFunction chosen[MAX_CHOSEN];
    const size_t chosen_count = category_choice(profiles, count, chosen, MAX_CHOSEN);
    map->takes_callees = g_new0(bool, map->names->count + chosen_count);
    for (size_t i = 0; i < chosen_count; i++) {
        const SymbolId group = add_group_like(map, *profile_symbol(profiles[0], chosen[i].symbol));
        map->of_symbol[chosen[i].symbol] = group;
        map->takes_callees[group] = chosen[i].is_whole;
    }
}

GroupMap *group_map_new(const Profile *const *profiles, size_t count, Grouping grouping)
{
    const Symbols *symbols = profiles[0]->symbols;
    GroupMap *map = g_new(GroupMap, 1);
    *map = (GroupMap){symbols_new(), g_new0(SymbolId, symbols->count + 1),
                      .follows_leaf =
                          grouping.by != GROUP_BY_THREAD && grouping.by != GROUP_BY_CATEGORY};
    for (SymbolId id = 0; id < symbols->count; id++)
        map->of_symbol[id] = NO_SYMBOL;
    map->rest =
        add_group(map, grouping.by == GROUP_BY_CATEGORY ? NAME_OTHER : NAME_UNKNOWN, KIND_UNSTATED);
    g_autofree bool *is_used = find_used_symbols(profiles, count);
    if (map->follows_leaf)
        map_frames(map, symbols, is_used, grouping.by);
    else if (grouping.by == GROUP_BY_THREAD)
        map_threads(map, profiles, count, grouping.joins_threads);
    else if (patterns_given(grouping.categories))
        map_patterns(map, symbols, is_used, grouping.categories);
    else
        map_choice(map, profiles, count);

    return map;
}

void group_map_free(GroupMap *map)
{
    symbols_free(map->names);
    g_free(map->of_symbol);
    g_free(map->takes_callees);
    g_free(map);
}

SymbolId *group_map_nodes(const GroupMap *map, const Profile *profile)
{
    SymbolId *groups = g_new(SymbolId, profile->tree->count);
    groups[ROOT] = NO_SYMBOL;
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        const SymbolId own = map->of_symbol[node->symbol];
        const SymbolId inherited = groups[node->parent];
        const bool is_decided =
            inherited != NO_SYMBOL &&
            (profile->is_reversed || (map->takes_callees && map->takes_callees[inherited]));
        groups[id] = is_decided || own == NO_SYMBOL ? inherited : own;
    }
    for (NodeId id = ROOT; id < profile->tree->count; id++)
        groups[id] = groups[id] == NO_SYMBOL ? map->rest : groups[id];
    return groups;
}

/* The figures that an input states take in weight that its stacks count as not listed. */
static void weigh_stated(const GroupMap *map, const Profile *profile, double *weights)
{
    g_autofree FunctionWeight *functions = functions_by_symbol(profile);
    double unplaced = tree_total(profile->tree);
    SymbolId not_listed = NO_SYMBOL;
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        if (g_str_equal(profile_symbol(profile, id)->name, NAME_NOT_LISTED) &&
            functions[id].self > 0) {
            not_listed = id;
        } else {
            weights[group_of_symbol(map, id)] += functions[id].self;
            unplaced -= functions[id].self;
        }
    }
    if (not_listed != NO_SYMBOL)
        weights[group_of_symbol(map, not_listed)] += fmax(unplaced, 0);
}

/* Such as the part of a traced call that lies before the trace. */
static double untimed_weight(const Profile *profile)
{
    double weight = tree_total(profile->tree);
    for (guint i = 0; i < profile->times->samples->len; i++)
        weight -= g_array_index(profile->times->samples, Sample, i).weight;
    return weight > 1e-9 * tree_total(profile->tree) ? weight : 0;
}

double *group_map_weigh(const GroupMap *map, const Profile *profile)
{
    double *weights = g_new0(double, map->names->count);
    if (map->splits_threads) {
        weights[map->rest] = untimed_weight(profile);
        for (guint i = 0; i < profile->times->samples->len; i++) {
            const Sample *sample = &g_array_index(profile->times->samples, Sample, i);
            weights[group_of_symbol(map, sample->thread)] += sample->weight;
        }
    } else if (map->follows_leaf && profile->stated->len > 0) {
        weigh_stated(map, profile, weights);
    } else {
        g_autofree SymbolId *groups = group_map_nodes(map, profile);
        for (NodeId node = ROOT; node < profile->tree->count; node++)
            weights[groups[node]] += profile_node(profile, node)->self;
    }
    return weights;
}
