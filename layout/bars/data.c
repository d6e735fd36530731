#include "layout/bars/data.h"

#include "analysis/runs.h"
#include "analysis/verdict_text.h"
#include "layout/common/wording.h"
#include "model/compare.h"
#include "model/waits.h"

#include <math.h>

static void add_series(BarData *data, const Profile *profile)
{
    data->series[data->series_count++] = profile;
    data->has_shares &= profile->total > 0;
    if (!profile_has_waits(profile) && !waits_are_rows(profile))
        data->kind = profile_has_rows(profile) ? BARS_OF_ROWS : BARS_OF_FUNCTIONS;
    if (!profile_has_rows(profile))
        return;
    data->has_mixed_units |= table_has_mixed_units(profile->table);
    data->can_be_summed &= !why_rows_do_not_add(profile);
    data->keeps_order |= profile->table->ordered || (data->has_mixed_units && !data->comparison);
}

/* Room for that many rows. The sums have the first values. */
static void allocate_rows(BarData *data, size_t count)
{
    data->count = 0;
    data->rows = g_new(BarRow, count + 1);
    data->values = g_new0(SeriesValue, (SUM_COUNT + count) * data->series_count);
    for (size_t i = 0; i < SUM_COUNT; i++)
        data->sums[i] = (BarRow){
            .symbol = NO_SYMBOL, .is_sum = true, .values = data->values + i * data->series_count};
    data->sums[SUM_NO_SYMBOL].name = "no symbol";
    data->sums[SUM_NO_FUNCTION].name =
        data->series[0]->is_filtered ? "no function left" : "no function";
}

static BarRow *add_row(BarData *data, const char *name, SymbolId symbol)
{
    BarRow *row = &data->rows[data->count];
    *row = (BarRow){name, .symbol = symbol, .position = (uint32_t)data->count,
                    .values = data->values + (SUM_COUNT + data->count) * data->series_count};
    data->count++;
    return row;
}

/* Of the names of groups, only some are those of functions. */
static bool names_function(const BarData *data, const Symbol *symbol, Grouping grouping)
{
    if (data->kind != BARS_OF_FUNCTIONS || !bar_data_is_grouped(data))
        return data->kind == BARS_OF_FUNCTIONS || symbol->qualifier;
    if (grouping.by == GROUP_BY_PREFIX)
        return !g_str_has_suffix(symbol->name, "*");
    return grouping.by == GROUP_BY_CATEGORY && !patterns_given(grouping.categories);
}

/* `row_of` has a slot for each symbol. */
static BarRow *row_for(BarData *data, BarRow **row_of, SymbolId id)
{
    if (!row_of[id])
        row_of[id] = add_row(data, profile_symbol(data->series[0], id)->name, id);
    return row_of[id];
}

void series_value_add(SeriesValue *sum, double value)
{
    if (!sum->is_listed || isnan(sum->value))
        *sum = (SeriesValue){value, NAN, .is_listed = true};
    else if (!isnan(value))
        sum->value += value;
}

static void gather_table(BarData *data, BarRow **row_of, size_t series)
{
    const Table *table = data->series[series]->table;
    for (size_t i = 0; i < table->rows->len; i++) {
        const TableRow *stored = table_row_at(table, i);
        BarRow *row = row_for(data, row_of, stored->name);
        const double value = table_value(table, i, table->chosen);
        row->values[series] = (SeriesValue){
            value, value, .unit = data->has_mixed_units ? stored->unit : NULL, .is_listed = true};
        if (data->kind != BARS_OF_WAITS)
            continue;
        const char *label = profile_symbol(data->series[series], stored->name)->name;
        row->name = g_string_chunk_insert_len(data->strings, label,
                                              (gssize)wait_label_split(label, &row->caller));
        row->waits = waits_of_row(table, i);
    }
}

/* Frames of a kind from `first_left_out` on get no rows. Several series show only self weight, so
 * there a function needs some. */
static void gather_frames(BarData *data, BarRow **row_of, size_t series, FrameKind first_left_out,
                          const bool *matches)
{
    const Profile *profile = data->series[series];
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const FrameKind kind = profile_symbol(profile, id)->kind;
        const FunctionWeight weight = weights[id];
        const bool needs_self = !kind_is_function(kind) || (data->series_count > 1 && !matches[id]);
        if (kind >= first_left_out || !((needs_self ? weight.self : weight.total) > 0))
            continue;
        BarRow *row = row_for(data, row_of, id);
        row->calls = weight.calls;
        data->has_totals |= data->series_count == 1 && weight.total > weight.self;
    }
}

static void weigh_frames(BarData *data, BarRow *const *row_of, size_t series)
{
    const Profile *profile = data->series[series];
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    series_value_add(&data->sums[SUM_NO_SYMBOL].values[series], 0);
    series_value_add(&data->sums[SUM_NO_FUNCTION].values[series],
                     profile_node(profile, ROOT)->self);
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const FrameKind kind = profile_symbol(profile, id)->kind;
        const FunctionWeight weight = weights[id];
        if (row_of[id] && weight.total > 0)
            row_of[id]->values[series] =
                (SeriesValue){weight.self, weight.total, .is_listed = true};
        else if (kind == KIND_NO_SYMBOL || kind == KIND_COMMAND)
            data->sums[kind == KIND_COMMAND ? SUM_NO_FUNCTION : SUM_NO_SYMBOL]
                .values[series]
                .value += weight.self;
    }
}

/* A function that is a cause twice, under two callers, has its values in the first of its rows. */
static void add_causes(BarData *data, BarRow **row_of)
{
    const GArray *causes = data->comparison->causes;
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        if (!bar_data_has_causes(data)) {
            if (row_of[cause->function] && profile_has_rows(data->series[0]))
                row_of[cause->function]->stands_out = true;
            continue;
        }
        BarRow *row = row_for(data, row_of, cause->function);
        if (row->cause)
            row = add_row(data, row->name, row->symbol);
        row->cause = cause;
        g_autofree char *caller =
            cause->caller == NO_SYMBOL ? NULL : sentence_name(data->series[0], cause->caller);
        row->caller = caller ? g_string_chunk_insert(data->strings, caller) : NULL;
    }
}

/* A profile that names no function at all is better shown by what it does name than by nothing. */
static void gather_functions(BarData *data, BarRow **row_of, const bool *matches)
{
    for (int left_out = KIND_NO_SYMBOL; left_out <= KIND_COUNT && data->count == 0; left_out++) {
        data->kind = left_out == KIND_NO_SYMBOL ? BARS_OF_FUNCTIONS : BARS_OF_ROWS;
        for (size_t i = 0; i < data->series_count; i++)
            gather_frames(data, row_of, i, (FrameKind)left_out, matches);
    }

    for (size_t i = 0; i < data->series_count; i++)
        weigh_frames(data, row_of, i);
}

static void add_margins(BarData *data, size_t series)
{
    const Profile *profile = data->series[series];
    if (data->comparison || (profile_run_count(profile) == 1 && !profile_has_rows(profile)))
        return;
    g_autofree double *margins = margins_by_symbol(profile, RANK_BY_SELF);
    for (BarRow *row = data->rows; row < data->rows + data->count; row++) {
        if (margins[row->symbol] > 0 && isfinite(margins[row->symbol])) {
            row->values[series].margin = margins[row->symbol];
            data->has_margins = true;
        }
    }
}

/* All series share their symbols, so a row is a SymbolId. */
static void gather_symbols(BarData *data, Grouping grouping, const bool *matches)
{
    const Symbols *symbols = data->series[0]->symbols;
    g_autofree BarRow **row_of = g_new0(BarRow *, symbols->count + 1);
    allocate_rows(data, symbols->count + (data->comparison ? data->comparison->causes->len : 0));
    for (size_t i = 0; i < data->series_count && profile_has_rows(data->series[i]); i++)
        gather_table(data, row_of, i);
    if (!profile_has_rows(data->series[0]))
        gather_functions(data, row_of, matches);
    if (data->comparison)
        add_causes(data, row_of);
    for (size_t i = 0; i < data->series_count; i++)
        add_margins(data, i);
    for (BarRow *row = data->rows; row < data->rows + data->count; row++) {
        const Symbol *symbol = &symbols->items[row->symbol];
        row->function = names_function(data, symbol, grouping) ? symbol : NULL;
        row->is_match = matches[row->symbol];
    }
}

/* The name of a site depends on the others, so the sites of all series are named in one profile. */
static void gather_waits(BarData *data, const bool *matches)
{
    g_autoptr(Profile) all = waits_join(data->series, data->series_count);
    g_autoptr(GArray) named = waits_rank(all, WAITS_BY_TOTAL);
    g_autofree BarRow **row_of = g_new0(BarRow *, all->tree->count);
    allocate_rows(data, named->len);
    for (guint i = 0; i < named->len; i++) {
        const NamedWait *wait = &g_array_index(named, NamedWait, i);
        BarRow *row = row_of[wait->site.node] =
            add_row(data, profile_symbol(all, wait->leaf)->name, NO_SYMBOL);
        row->function = bar_data_is_grouped(data) ? NULL : profile_symbol(all, wait->leaf);
        row->caller = wait->caller && row->function
                          ? g_string_chunk_insert(data->strings, wait->caller)
                          : NULL;
        row->waits = wait->site;
        for (NodeId node = wait->site.node; node != ROOT; node = profile_node(all, node)->parent)
            row->is_match |= matches[profile_node(all, node)->symbol];
    }
    guint joined = 0;
    for (size_t series = 0; series < data->series_count; series++) {
        const Profile *profile = data->series[series];
        const double microsecond = unit_factor(UNIT_MICROSECONDS, profile->unit);
        for (guint i = 0; i < profile->waits->len; i++) {
            const WaitSite site = g_array_index(profile->waits, WaitSite, i);
            BarRow *row = row_of[g_array_index(all->waits, WaitSite, joined++).node];
            if (!row)
                continue;
            series_value_add(&row->values[series],
                             microsecond > 0 ? site.total * microsecond : site.count);
            row->waits.node = site.node; /* of the last series that has it */
        }
    }
}

/* For each symbol of the series. A group matches by its own name, or by a member's. */
static bool *find_matches(const BarData *data, const Symbols *members, const GArray *highlight)
{
    bool *matches = patterns_match_symbols(highlight, data->series[0]->symbols);
    const GroupMap *map = data->groups->map;
    if (!map)
        return matches;
    g_autofree bool *member_matches = patterns_match_symbols(highlight, members);
    for (SymbolId id = 0; id < members->count; id++) {
        if (member_matches[id] && map->of_symbol[id] != NO_SYMBOL)
            matches[map->of_symbol[id]] = true;
    }
    return matches;
}

/* Of the baseline's total, or where there is none of the row's own value. */
static double percent_of_change(const BarData *data, const BarRow *row)
{
    const SeriesValue before = row->values[BEFORE];
    const SeriesValue after = row->values[AFTER];
    if (data->has_shares)
        return comparison_change(data->comparison, before.value, after.value);
    if (!before.is_listed || !after.is_listed || before.unit != after.unit)
        return NAN;
    return before.value == after.value ? 0 : (after.value / before.value - 1) * 100;
}

Change bar_change(const BarData *data, const BarRow *row)
{
    if (row->cause)
        return row->cause->change;
    Change change = {row->values[BEFORE].value, row->values[AFTER].value,
                     percent_of_change(data, row), .low = NAN, .high = NAN};
    if (row->is_sum || isnan(change.percent))
        return change;
    if (row->symbol != NO_SYMBOL)
        return comparison_of_function(data->comparison, row->symbol, RANK_BY_SELF);
    change.stands_out = (row->values[AFTER].is_listed ? comparison_of_node : comparison_of_gone)(
                            data->comparison, row->waits.node)
                            .stands_out;
    return change;
}

/* What was not counted comes after what is zero, as do "other" and a counter that only one side
 * has. A change that has no percentage, as from nothing to something, ranks as a doubling. */
static double sort_key(const BarData *data, const BarRow *row)
{
    if (data->comparison) {
        const double percent = percent_of_change(data, row);
        const bool is_something = row->values[BEFORE].value + row->values[AFTER].value > 0;
        if (isnan(percent))
            return is_something && !data->has_mixed_units ? 100 : -1;
        return isinf(percent) ? 100 : fabs(percent);
    }
    if (data->groups->map && !data->groups->map->follows_leaf &&
        row->symbol == data->groups->map->rest)
        return -1;
    double key = -1;
    for (size_t i = 0; i < data->series_count; i++) {
        const double value = row->values[i].value;
        key = fmax(key, data->is_normalized ? profile_share(data->series[i], value) : value);
    }
    return data->has_mixed_units ? fmin(key, 0) : key;
}

int bar_compare_names(const BarRow *a, const BarRow *b)
{
    const int by_name = strcmp(a->name, b->name);
    return by_name ? by_name : COMPARE(a->position, b->position);
}

static int compare_importance(const void *left, const void *right, void *context)
{
    const BarData *data = context;
    const BarRow *a = left;
    const BarRow *b = right;
    if (a->cause != b->cause)
        return !b->cause || (a->cause && a->cause < b->cause) ? -1 : 1;
    if (a->stands_out != b->stands_out)
        return a->stands_out ? -1 : 1;
    if (a->sort_key != b->sort_key)
        return a->sort_key > b->sort_key ? -1 : 1;
    if (data->keeps_order)
        return COMPARE(a->position, b->position);
    const double a_total = fmax(a->values[data->series_count - 1].total, 0);
    const double b_total = fmax(b->values[data->series_count - 1].total, 0);
    return a_total != b_total ? COMPARE(b_total, a_total) : bar_compare_names(a, b);
}

static void rank_rows(BarData *data)
{
    for (size_t i = 0; i < data->count; i++) {
        BarRow *row = &data->rows[i];
        row->sort_key = sort_key(data, row);
        data->has_matches |= row->is_match;
    }
    qsort_r(data->rows, data->count, sizeof *data->rows, compare_importance, data);
    for (uint32_t i = 0; i < data->count && !data->keeps_order; i++)
        data->rows[i].position = i;
}

BarData *bar_data_new(const ChartInput *input, const ChartOptions *options)
{
    const Grouping grouping = grouping_of(options->group_by, options->categories);
    Groups *groups = groups_new(input->profiles, input->count, input->comparison, grouping);
    BarData *data = g_new(BarData, 1);
    *data = (BarData){BARS_OF_WAITS,
                      groups,
                      .comparison = groups->comparison,
                      .has_shares = true,
                      .can_be_summed = true,
                      .keeps_order = options->order == ORDER_INPUT,
                      .strings = g_string_chunk_new(4096)};
    if (data->comparison)
        add_series(data, data->comparison->before);
    for (size_t i = 0; i < groups->count; i++)
        add_series(data, groups->profiles[i]);
    g_assert(data->series_count > 0);
    if (grouping.by == GROUP_BY_CATEGORY && data->series_count == 1)
        data->categories = categories_new(input->profiles, 1, grouping);
    data->is_normalized = data->has_shares && data->series_count > 1 &&
                          (data->comparison ? data->comparison->normalized : options->normalize);

    g_autofree bool *matches = find_matches(data, input->profiles[0]->symbols, options->highlight);
    if (data->kind == BARS_OF_WAITS && !profile_has_rows(data->series[0]))
        gather_waits(data, matches);
    else
        gather_symbols(data, grouping, matches);
    rank_rows(data);
    return data;
}

void bar_data_free(BarData *data)
{
    g_string_chunk_free(data->strings);
    g_free(data->values);
    g_free(data->rows);
    g_clear_pointer(&data->categories, categories_free);
    groups_free(data->groups);
    g_free(data);
}

const char *bar_noun(const BarData *data, size_t count)
{
    static const char *const nouns[][2] = {[BARS_OF_ROWS] = {"row", "rows"},
                                           [BARS_OF_FUNCTIONS] = {"function", "functions"},
                                           [BARS_OF_WAITS] = {"wait site", "wait sites"}};
    return nouns[data->kind][count != 1];
}
