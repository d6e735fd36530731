#include "layout/bars/gather.h"

#include "analysis/groups.h"
#include "model/waits.h"

#include <math.h>

/* Versions of perf give one counter in different units of time. Any other two do not compare. */
static double converted(double value, const char *from, const char *to)
{
    if (from == to || !from)
        return value;
    const bool are_times = unit_seconds(from) > 0 && unit_seconds(to) > 0;
    return are_times ? value * unit_seconds(from) / unit_seconds(to) : (double)NAN;
}

static void gather_rows(Roster *roster, size_t series)
{
    const Profile *profile = roster->series[series];
    const Table *table = profile->table;
    for (size_t row = 0; row < table->rows->len; row++) {
        const TableRow *stored = table_row_at(table, row);
        const Symbol *symbol = profile_symbol(profile, stored->name);
        Entry *entry = roster_add(roster, symbol_name(symbol), *symbol);
        double value = table_value(table, row, table->chosen);
        if (roster->has_own_units) {
            entry->unit = entry->unit ? entry->unit : stored->unit;
            value = converted(value, stored->unit, entry->unit);
        }
        if (roster->kind == LISTS_WAITS)
            entry->waits = waits_of_row(table, row);
        roster_readings(roster, entry)[series] = (Reading){value, value, true};
    }
}

/* Folded stacks do not tell commands from functions, but another input may. */
static bool is_command_elsewhere(const Roster *roster, size_t series, Span name)
{
    bool is_command = false;
    for (size_t i = 0; i < roster->series_count; i++)
        is_command |=
            i != series && symbols_find(roster->series[i]->symbols, name, true) != NO_SYMBOL;
    return is_command && symbols_find(roster->series[series]->symbols, name, true) == NO_SYMBOL;
}

/* Frames of a kind from `first_left_out` on are not listed. */
static void gather_frames(Roster *roster, size_t series, FrameKind first_left_out)
{
    const Profile *profile = roster->series[series];
    const bool shows_totals = roster->series_count == 1 || roster->comparison;
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const Symbol *symbol = profile_symbol(profile, id);
        const FunctionWeight weight = weights[id];
        const double needed = kind_is_function(symbol->kind) ? weight.total : weight.self;
        if (symbol->kind >= first_left_out || !(needed > 0) ||
            (weight.self == 0 && is_command_elsewhere(roster, series, symbol_name(symbol))))
            continue;
        const Entry *entry = roster_add(roster, symbol_name(symbol), *symbol);
        roster_readings(roster, entry)[series] = (Reading){weight.self, weight.total, true};
        roster->has_totals |= shows_totals && weight.total > weight.self;
    }
}

/* Code with no symbol is no function, but it does belong to its module. And a profile that names no
 * function at all is better shown by what it does name than by nothing. */
static void gather_functions(Roster *roster, GroupBy group_by)
{
    for (size_t i = 0; i < roster->series_count; i++)
        gather_frames(roster, i, group_by == GROUP_BY_MODULE ? KIND_COMMAND : KIND_NO_SYMBOL);
    if (roster->entries->len > 0)
        return;
    roster->kind = LISTS_ROWS;
    for (FrameKind last = KIND_COMMAND; last <= KIND_PLACEHOLDER && !roster->entries->len; last++) {
        for (size_t i = 0; i < roster->series_count; i++)
            gather_frames(roster, i, last + 1);
    }
}

static bool has_matching_frame(const Profile *profile, NodeId node, const bool *matches)
{
    while (node != ROOT && !matches[profile_node(profile, node)->symbol])
        node = profile_node(profile, node)->parent;
    return node != ROOT;
}

/* For each node of `all` that ends a wait site, the name of its new entry. */
static SymbolId *name_sites(Roster *roster, const Profile *all, const GArray *highlight)
{
    SymbolId *entry_of_node = g_new0(SymbolId, all->tree->count);
    g_autofree bool *matches = patterns_match_symbols(highlight, all->symbols);
    g_autoptr(GArray) waits = waits_rank(all, WAITS_BY_TOTAL);
    for (guint i = 0; i < waits->len; i++) {
        const NamedWait *wait = &g_array_index(waits, NamedWait, i);
        g_autofree char *label = wait_label(all, wait);
        Entry *entry = roster_add(roster, span_of(label), *profile_symbol(all, wait->leaf));
        entry->waits = wait->site;
        entry->is_match = has_matching_frame(all, wait->site.node, matches);
        entry_of_node[wait->site.node] = entry->name;
    }
    return entry_of_node;
}

static void gather_waits(Roster *roster, const GArray *highlight)
{
    g_autoptr(Profile) all = profile_new("");
    for (size_t series = 0; series < roster->series_count; series++) {
        const Profile *profile = roster->series[series];
        for (guint i = 0; i < profile->waits->len; i++)
            waits_add(all, profile, g_array_index(profile->waits, WaitSite, i));
    }
    g_autofree SymbolId *entry_of_node = name_sites(roster, all, highlight);
    guint next = 0;
    for (size_t series = 0; series < roster->series_count; series++) {
        const Profile *profile = roster->series[series];
        const bool weighs_time = unit_seconds(profile->unit) > 0;
        for (guint i = 0; i < profile->waits->len; i++) {
            const WaitSite site = g_array_index(all->waits, WaitSite, next++);
            if (site.node == ROOT)
                continue;
            const Entry *entry = roster_entry(roster, entry_of_node[site.node]);
            Reading *reading = &roster_readings(roster, entry)[series];
            reading->value += weighs_time ? site.total : site.count;
            reading->is_listed = true;
        }
    }
}

static void mark_matches(const Roster *roster, const GArray *highlight)
{
    for (guint i = 0; patterns_given(highlight) && i < roster->entries->len; i++) {
        Entry *entry = roster_entry(roster, i);
        entry->is_match |= patterns_match(highlight, roster_symbol(roster, entry)->name);
    }
}

/* For each entry, its group among `keys`. */
static SymbolId *assign_groups(const Roster *roster, GroupBy group_by, Symbols *keys)
{
    SymbolId *group_of = g_new(SymbolId, roster->entries->len + 1);
    for (guint i = 0; i < roster->entries->len; i++) {
        const Symbol *symbol = &roster->names->items[i];
        g_autofree char *key = group_by == GROUP_BY_PREFIX ? group_by_prefix(symbol->name)
                                                           : g_strdup(group_by_module(symbol));
        group_of[i] = symbols_intern(keys, span_of(key), KIND_UNSTATED);
    }
    return group_of;
}

/* A prefix that only one name has would say less than that name. */
static void sum_groups(Roster *groups, const Roster *roster, GroupBy group_by)
{
    g_autoptr(Symbols) keys = symbols_new();
    g_autofree SymbolId *group_of = assign_groups(roster, group_by, keys);
    g_autofree guint *sizes = g_new0(guint, keys->count + 1);
    for (guint i = 0; i < roster->entries->len; i++)
        sizes[group_of[i]]++;
    for (guint i = 0; i < roster->entries->len; i++) {
        const Entry *entry = roster_entry(roster, i);
        const bool is_alone = group_by == GROUP_BY_PREFIX && sizes[group_of[i]] == 1;
        const Symbol *name = is_alone ? roster_symbol(roster, entry) : &keys->items[group_of[i]];
        Entry *group = roster_add(groups, symbol_name(name), *name);
        roster_sum(groups, group, roster_readings(groups, group), entry,
                   roster_readings(roster, entry));
        group->is_match |= entry->is_match;
    }
    groups->kind = roster->kind;
    groups->is_grouped = true;
}

Roster *gather_roster(const ChartInput *input, const ChartOptions *options)
{
    g_autoptr(Roster) roster = roster_new(input, options);
    if (roster->series[0]->table) {
        for (size_t i = 0; i < roster->series_count && roster->series[i]->table; i++)
            gather_rows(roster, i);
    } else if (roster->kind == LISTS_WAITS) {
        gather_waits(roster, options->highlight);
    } else {
        gather_functions(roster, options->group_by);
    }
    mark_matches(roster, options->highlight);
    if (options->group_by != GROUP_BY_NOTHING && roster->can_be_summed) {
        g_autoptr(Roster) members = roster;
        roster = roster_new(input, options);
        sum_groups(roster, members, options->group_by);
        mark_matches(roster, options->highlight);
    }
    roster_rank(roster);
    return g_steal_pointer(&roster);
}
