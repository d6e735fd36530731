#include "analysis/ranking_rows.h"

#include "analysis/groups/wait_split.h"
#include "analysis/names/sentence_name.h"
#include "analysis/runs/merge.h"
#include "analysis/runs/runs.h"
#include "analysis/wait_sites.h"
#include "model/pair_index.h"

#include <math.h>

/* One array holds the values of the sums, and then those of `count` rows. */
static void allocate_rows(Ranking *ranking, size_t count)
{
    ranking->count = 0;
    ranking->rows = g_new(RankedRow, count + 1);
    ranking->values = g_new0(SeriesValue, (SUM_COUNT + count) * ranking->series_count);
    for (size_t i = 0; i < SUM_COUNT; i++)
        ranking->sums[i] = (RankedRow){.symbol = NO_SYMBOL,
                                       .is_sum = true,
                                       .values = ranking->values + i * ranking->series_count};
    ranking->sums[SUM_NO_SYMBOL].name = "no symbol";
    ranking->sums[SUM_NO_FUNCTION].name =
        ranking->series[0]->is_filtered ? "no function left" : "no function";
}

static RankedRow *add_row(Ranking *ranking, const char *name, SymbolId symbol)
{
    RankedRow *row = &ranking->rows[ranking->count];
    *row = (RankedRow){name, .symbol = symbol, .position = (uint32_t)ranking->count,
                       .values =
                           ranking->values + (SUM_COUNT + ranking->count) * ranking->series_count};
    ranking->count++;
    return row;
}

/* Of the names of groups, only some are those of functions. */
static bool names_function(const Ranking *ranking, const Symbol *symbol)
{
    const Grouping grouping = ranking->options.grouping;
    if (ranking->kind != RANKS_FUNCTIONS || !ranking_is_grouped(ranking))
        return ranking->kind == RANKS_FUNCTIONS || symbol->qualifier;
    if (grouping.by == GROUP_BY_PREFIX)
        return !g_str_has_suffix(symbol->name, "*");
    return grouping.by == GROUP_BY_CATEGORY && !patterns_given(grouping.categories);
}

/* `row_of` has a slot for each symbol. */
static RankedRow *row_for(Ranking *ranking, RankedRow **row_of, SymbolId id)
{
    if (!row_of[id])
        row_of[id] = add_row(ranking, profile_symbol(ranking->series[0], id)->name, id);
    return row_of[id];
}

static void gather_table(Ranking *ranking, RankedRow **row_of, size_t series)
{
    const Table *table = ranking->series[series]->table;
    for (size_t i = 0; i < table->rows->len; i++) {
        const TableRow *stored = table_row_at(table, i);
        RankedRow *row = row_for(ranking, row_of, stored->name);
        const double value = table_value(table, i, table->chosen);
        row->values[series] =
            (SeriesValue){value, value, .unit = ranking->has_mixed_units ? stored->unit : NULL,
                          .is_listed = true};
    }
}

/* Folded text does not tell commands from functions. A frame that the other side knows to be a
 * command is no new or lost function. */
static bool is_command_elsewhere(const Profile *profile, const FunctionWeight *other_weights,
                                 SymbolId symbol)
{
    const SymbolId command =
        symbols_find(profile->symbols, symbol_name(profile_symbol(profile, symbol)), true);
    return command != NO_SYMBOL && other_weights[command].total > 0 &&
           profile_find_frame(profile, ROOT, command) != NO_NODE &&
           tree_find_child(profile->tree, ROOT, command) == NO_NODE;
}

/* Frames of a kind from `first_left_out` on get no rows. Several series show only self weight, so
 * there a function needs some. */
static void gather_frames(Ranking *ranking, RankedRow **row_of, size_t series,
                          FunctionWeight *const *weights, FrameKind first_left_out,
                          const bool *matches)
{
    const Profile *profile = ranking->series[series];
    const FunctionWeight *others = ranking->comparison ? weights[AFTER - series] : NULL;
    const bool omits_callers =
        ranking->options.is_for_chart && (ranking->series_count > 1 || ranking->has_waits);
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const FrameKind kind = profile_symbol(profile, id)->kind;
        const FunctionWeight weight = weights[series][id];
        const bool needs_self = !kind_is_function(kind) || (omits_callers && !matches[id]);
        if (kind >= first_left_out || !((needs_self ? weight.self : weight.total) > 0) ||
            (others && !(others[id].total > 0) && is_command_elsewhere(profile, others, id)))
            continue;
        row_for(ranking, row_of, id);
        ranking->has_totals |=
            ranking->series_count == 1 && !omits_callers && weight.total > weight.self;
    }
}

static void weigh_frames(Ranking *ranking, RankedRow *const *row_of, size_t series,
                         const FunctionWeight *weights)
{
    const Profile *profile = ranking->series[series];
    series_value_add(&ranking->sums[SUM_NO_SYMBOL].values[series], 0);
    series_value_add(&ranking->sums[SUM_NO_FUNCTION].values[series],
                     profile_node(profile, ROOT)->self);
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const FrameKind kind = profile_symbol(profile, id)->kind;
        const FunctionWeight weight = weights[id];
        if (row_of[id] && weight.total > 0)
            row_of[id]->values[series] =
                (SeriesValue){weight.self, weight.total, .calls = weight.calls, .is_listed = true};
        else if (kind == KIND_NO_SYMBOL || kind == KIND_COMMAND)
            ranking->sums[kind == KIND_COMMAND ? SUM_NO_FUNCTION : SUM_NO_SYMBOL]
                .values[series]
                .value += weight.self;
    }
}

/* A wait is no function's own weight, so it has a row of its own for each call that waited. */
static void gather_waiting_calls(Ranking *ranking, const bool *matches)
{
    g_autoptr(PairIndex) places = pair_index_new();
    const size_t first_row = ranking->count;
    for (size_t series = 0; series < ranking->series_count; series++) {
        const Profile *profile = ranking->series[series];
        g_autofree NodeId *calls = sleep_places(profile);
        for (NodeId id = 1; id < profile->tree->count; id++) {
            const Node *node = profile_node(profile, id);
            const FrameKind kind = profile_frame(profile, id)->kind;
            if (!kind_is_wait(kind) || !(node->self > 0))
                continue;
            const NodeId place = calls[id];
            const SymbolId call = place == ROOT ? NO_SYMBOL : profile_node(profile, place)->symbol;
            RankedRow *row =
                &ranking->rows[first_row + pair_index_add(places, node->symbol, call, NULL)];
            if (row == ranking->rows + ranking->count) {
                g_autofree char *own = place == ROOT ? NULL : sentence_name(profile, call);
                g_autofree char *name = g_strjoin(" in ", kind_name(kind), own, NULL);
                add_row(ranking, g_string_chunk_insert(ranking->strings, name), node->symbol);
                row->wait_kind = kind;
                row->is_match = place != ROOT && matches[call];
            }
            series_value_add(&row->values[series], node->self);
            row->values[series].total = row->values[series].value;
        }
    }
}

/* A function that is a cause twice, under two callers, has its values in the first of its rows. */
static void add_causes(Ranking *ranking, RankedRow **row_of)
{
    const GArray *causes = ranking->comparison->causes;
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        if (!ranking_has_causes(ranking)) {
            if (row_of[cause->function] && profile_has_rows(ranking->series[0]) &&
                cause_is_of_chosen_metric(ranking->comparison, cause))
                row_of[cause->function]->stands_out = true;
            if (row_of[cause->function])
                row_of[cause->function]->decides |= cause_decides(ranking->comparison, cause);
            continue;
        }
        RankedRow *row = row_for(ranking, row_of, cause->function);
        if (row->cause)
            row = add_row(ranking, row->name, row->symbol);
        row->cause = cause;
        g_autofree char *caller =
            cause->caller == NO_SYMBOL ? NULL : sentence_name(ranking->series[0], cause->caller);
        row->caller = caller ? g_string_chunk_insert(ranking->strings, caller) : NULL;
    }
}

/* A chart of a profile with no function at all would be empty. So it falls back on the frames with
 * no symbol, then on the commands too, and so on in the order of FrameKind. */
static void gather_functions(Ranking *ranking, RankedRow **row_of, const bool *matches)
{
    g_autoptr(GPtrArray) weights = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < ranking->series_count; i++)
        g_ptr_array_add(weights, functions_by_symbol(ranking->series[i]));

    const int last_try =
        ranking->options.is_for_chart && !ranking->has_waits ? KIND_COUNT : KIND_NO_SYMBOL;
    for (int left_out = KIND_NO_SYMBOL; left_out <= last_try && ranking->count == 0; left_out++) {
        ranking->kind = left_out == KIND_NO_SYMBOL ? RANKS_FUNCTIONS : RANKS_TABLE_ROWS;
        for (size_t i = 0; i < ranking->series_count; i++)
            gather_frames(ranking, row_of, i, (FunctionWeight **)weights->pdata,
                          (FrameKind)left_out, matches);
    }
    for (size_t i = 0; i < ranking->series_count; i++)
        weigh_frames(ranking, row_of, i, weights->pdata[i]);
}

static void add_margins(Ranking *ranking, size_t series)
{
    const Profile *profile = ranking->series[series];
    if (ranking->comparison || (profile_run_count(profile) == 1 && !profile_has_rows(profile)))
        return;
    g_autofree double *margins = margins_by_symbol(profile, RANK_BY_SELF);
    for (RankedRow *row = ranking->rows; row < ranking->rows + ranking->count; row++) {
        if (margins[row->symbol] > 0 && isfinite(margins[row->symbol])) {
            row->values[series].margin = margins[row->symbol];
            ranking->has_margins = true;
        }
    }
}

/* All series share their symbols, so a row is a SymbolId. */
static void gather_symbols(Ranking *ranking, const bool *matches)
{
    const Symbols *symbols = ranking->series[0]->symbols;
    g_autofree RankedRow **row_of = g_new0(RankedRow *, symbols->count + 1);
    const bool lists_waits =
        (ranking->options.is_for_chart || ranking->options.lists_waits) && ranking->has_waits;
    /* Each function may be asleep and on disk, and each of the three kinds may have no place. */
    const size_t most_waits = lists_waits ? 2 * (size_t)symbols->count + 3 : 0;
    allocate_rows(ranking, symbols->count + most_waits +
                               (ranking->comparison ? ranking->comparison->causes->len : 0));
    for (size_t i = 0; i < ranking->series_count && profile_has_rows(ranking->series[i]); i++)
        gather_table(ranking, row_of, i);
    if (!profile_has_rows(ranking->series[0]))
        gather_functions(ranking, row_of, matches);
    if (ranking->comparison)
        add_causes(ranking, row_of);
    for (size_t i = 0; i < ranking->series_count && ranking->options.is_for_chart; i++)
        add_margins(ranking, i);
    for (RankedRow *row = ranking->rows; row < ranking->rows + ranking->count; row++) {
        const Symbol *symbol = &symbols->items[row->symbol];
        row->function = names_function(ranking, symbol) ? symbol : NULL;
        row->is_match = matches[row->symbol];
        if (ranking->groups && kind_is_wait(group_wait_kind(ranking->groups, row->symbol)))
            row->wait_kind = group_wait_kind(ranking->groups, row->symbol);
    }
    if (lists_waits)
        gather_waiting_calls(ranking, matches);
}

/* The name of a site depends on the others, so the sites of all series are named in one profile. */
static void gather_waits(Ranking *ranking, const bool *matches)
{
    g_autoptr(Profile) all = waits_join(ranking->series, ranking->series_count);
    g_autoptr(GArray) named = waits_name(all);
    g_autofree RankedRow **row_of = g_new0(RankedRow *, all->tree->count);
    allocate_rows(ranking, named->len);
    for (guint i = 0; i < named->len; i++) {
        const NamedWait *wait = &g_array_index(named, NamedWait, i);
        RankedRow *row = row_of[wait->site.node] =
            add_row(ranking, profile_symbol(all, wait->leaf)->name, NO_SYMBOL);
        row->function = ranking_is_grouped(ranking) ? NULL : profile_symbol(all, wait->leaf);
        row->caller = wait->caller && row->function
                          ? g_string_chunk_insert(ranking->strings, wait->caller)
                          : NULL;
        row->waits = wait->site;
        for (NodeId node = wait->site.node; node != ROOT; node = profile_node(all, node)->parent) {
            const FrameKind kind = profile_frame(all, node)->kind;
            row->is_match |= matches[profile_node(all, node)->symbol];
            row->wait_kind = kind_is_wait(kind) ? kind : row->wait_kind;
        }
    }
    guint joined = 0;
    for (size_t series = 0; series < ranking->series_count; series++) {
        const Profile *profile = ranking->series[series];
        const double microsecond = unit_factor(UNIT_MICROSECONDS, profile->metric.unit);
        for (guint i = 0; i < profile->waits->len; i++) {
            const WaitSite site = g_array_index(profile->waits, WaitSite, i);
            RankedRow *row = row_of[g_array_index(all->waits, WaitSite, joined++).node];
            if (!row)
                continue;
            SeriesValue *value = &row->values[series];
            if (profile_has_longest_waits(profile))
                *value = (SeriesValue){fmax(value->value, site.longest * microsecond), NAN,
                                       .is_listed = true};
            else
                series_value_add(value, microsecond > 0 ? site.total * microsecond : site.count);
            row->waits.node = site.node; /* of the last series that has it */
        }
    }
}

/* For each symbol of the series. A group matches by its own name, or by a member's. */
static bool *find_matches(const Ranking *ranking, const Symbols *members)
{
    const GArray *highlight = ranking->options.highlight;
    bool *matches = patterns_match_symbols(highlight, ranking->series[0]->symbols);
    const Groups *groups = ranking->groups;
    if (!groups)
        return matches;
    g_autofree bool *member_matches = patterns_match_symbols(highlight, members);
    for (SymbolId id = 0; id < members->count; id++) {
        if (member_matches[id] && groups->of_symbol[id] != NO_SYMBOL)
            matches[groups->of_symbol[id]] = true;
    }
    return matches;
}

void ranking_gather_rows(Ranking *ranking, const Symbols *members)
{
    g_autofree bool *matches = find_matches(ranking, members);
    (ranking->kind == RANKS_WAIT_SITES ? gather_waits : gather_symbols)(ranking, matches);
}
