#include "analysis/comparison/rows.h"

#include "analysis/runs/runs.h"
#include "model/compare.h"

/* One side of a row. */
typedef struct {
    double value; /* NAN if it is not known */
    Spread spread;
    const char *unit; /* NULL for a row that the side lacks */
} Cell;

/* In a table with a total, a missing row did not occur. Else it was not measured. */
static Cell cell_of(const Profile *profile, SymbolId name, size_t column)
{
    const Table *table = profile->table;
    const size_t row = column == NO_COLUMN ? NO_ROW : table_find_row(table, name);
    if (row == NO_ROW)
        return (Cell){isnan(profile->total) ? (double)NAN : 0, {NAN, 0}, NULL};
    return (Cell){table_value(table, row, column), table_spread(table, row, column),
                  column == table->chosen ? profile_row_unit(profile, row)
                                          : table_metric(table, column)->unit};
}

/* `is_part` says that the change is stated in percent of a total, and not of the cell itself. */
static Change change_of_cells(const Comparison *comparison, Cell before, Cell after, Metric metric,
                              bool is_part, double level)
{
    const double factor = before.unit && after.unit && !comparison->normalized
                              ? unit_factor(before.unit, after.unit)
                              : 1;
    if (factor == 0 || isnan(before.value) || isnan(after.value))
        return change_unknown(before.value, after.value);
    const double scale = factor * baseline_scale(comparison);
    const double means[SIDE_COUNT] = {before.value * scale, after.value};
    const Spread spreads[SIDE_COUNT] = {{before.spread.deviation * scale, before.spread.runs},
                                        after.spread};
    const char *unit = after.unit ? after.unit : metric.unit;
    const bool is_count = metric_adds_up(metric) && !number_shows_unit(unit) &&
                          before.value == trunc(before.value) && after.value == trunc(after.value);
    Evidence evidence = test_row(means, spreads, (RowTraits){is_count, is_part}, level);
    /* Go prints 0 and then 2 allocs/op: a count that no machine's speed changes. */
    const bool is_exact = metric.is_exact || metric.quantity == QUANTITY_ALLOCATION;
    const bool has_spread = !isnan(before.spread.deviation) || !isnan(after.spread.deviation);
    evidence.is_real |= is_exact && !has_spread;
    Change change = change_of_evidence(comparison, evidence);
    if (!has_spread)
        change.low = change.high = is_exact ? change.percent : (double)NAN;
    change.cost = metric_cost(metric, change.cost);
    return change;
}

static Cell cell_of_total(const Profile *profile)
{
    return (Cell){profile->total, spread_of_total(profile), NULL};
}

static void add_cause(Comparison *comparison, SymbolId name, Change change, Metric metric)
{
    if (!change.stands_out)
        return;
    const bool can_be_absent = !isnan(comparison->after->total);
    const Cause cause = {
        name,
        NO_SYMBOL,
        change,
        tree_find_child((change.after > 0 ? comparison->after : comparison->before)->tree, ROOT,
                        name),
        .is_new = can_be_absent && change.before == 0,
        .is_gone = can_be_absent && change.after == 0,
        .metric = metric};
    g_array_append_val(comparison->causes, cause);
}

/* In widths of its interval. A change with none counts as if that were 100 points wide. */
static double clarity_of(Change change)
{
    return fabs(change.cost) / (change.high > change.low ? change.high - change.low : 100);
}

static void keep_if_unsettled(const Comparison *comparison, Cause cell)
{
    Cause *kept = &comparison->tests->unsettled;
    if (isnan(comparison->after->total) && !isnan(cell.change.cost) &&
        fmax(cell.change.before, cell.change.after) > 0 &&
        !change_is_within(cell.change, comparison->threshold) &&
        (kept->function == NO_SYMBOL || clarity_of(cell.change) > clarity_of(kept->change)))
        *kept = cell;
}

/* Among latencies, a row in ops/s is a rate. `unit` is NULL where neither side has the row. */
static Metric metric_of_row(Metric column, const char *unit)
{
    if (unit && unit_is_rate(unit) && !unit_is_rate(column.unit))
        metric_make_rate(&column);
    column.unit = unit ? unit : column.unit;
    return column;
}

/* Fills `changes`, by symbol, unless that is NULL. Returns whether any row has a partner. */
static bool compare_column(Comparison *comparison, size_t column, double level, Change *changes)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    const Metric of_column = profile_column_metric(after, column);
    const size_t old_column = column == after->table->chosen
                                  ? before->table->chosen
                                  : table_find_column(before->table, of_column.name);
    bool has_pair = false;
    for (SymbolId name = 0; name < after->symbols->count; name++) {
        const Cell old = cell_of(before, name, old_column);
        const Cell current = cell_of(after, name, column);
        const Metric metric = metric_of_row(of_column, current.unit ? current.unit : old.unit);
        const Change change =
            old.unit || current.unit
                ? change_of_cells(comparison, old, current, metric, before->total > 0, level)
                : change_unknown(NAN, NAN);
        has_pair |= !isnan(change.cost);
        add_cause(comparison, name, change, metric);
        keep_if_unsettled(comparison, (Cause){name, NO_SYMBOL, change, NO_NODE, .metric = metric});
        if (changes)
            changes[name] = change;
    }
    return has_pair;
}

static bool compare_table(Comparison *comparison, double level, bool tests_further_columns)
{
    const Table *table = comparison->after->table;
    g_autoptr(GArray) further = g_array_new(false, false, sizeof(size_t));
    for (size_t column = 0; tests_further_columns && column < table->columns->len; column++) {
        const Quantity quantity = table_metric(table, column)->quantity;
        if (column != table->chosen &&
            (quantity == QUANTITY_ALLOCATION || quantity == QUANTITY_TAIL))
            g_array_append_val(further, column);
    }
    level /= (double)MAX(table->rows->len, 1) * (further->len + 1);
    Change *changes = comparison->tests->rows =
        g_new(Change, comparison->after->symbols->count + 1);
    const bool has_pair = compare_column(comparison, table->chosen, level, changes);
    for (guint i = 0; i < further->len; i++)
        compare_column(comparison, g_array_index(further, size_t, i), level, NULL);
    return has_pair;
}

static bool compare_longest_waits(Comparison *comparison, double level)
{
    const Profile *after = comparison->after;
    Change *changes = comparison->tests->rows = g_new(Change, after->tree->count);
    bool has_pair = false;
    for (NodeId id = ROOT; id < after->tree->count; id++) {
        const Node *node = profile_node(after, id);
        const NodeId old = comparison->node_before[id];
        const double before = old != NO_NODE ? profile_node(comparison->before, old)->self : 0;
        changes[id] =
            change_of_cells(comparison, (Cell){before > 0 ? before : (double)NAN, {NAN, 0}, NULL},
                            (Cell){node->self > 0 ? node->self : (double)NAN, {NAN, 0}, NULL},
                            after->metric, false, level / after->waits->len);
        has_pair |= !isnan(changes[id].cost);
        const Cause cause = {node->symbol, NO_SYMBOL, changes[id], id, .metric = after->metric};
        if (changes[id].stands_out)
            g_array_append_val(comparison->causes, cause);
    }
    return has_pair;
}

/* The chosen metric's before those of further columns, and then the largest first. */
static int compare_causes(gconstpointer left, gconstpointer right, gpointer chosen)
{
    const Cause *a = left;
    const Cause *b = right;
    const bool is_chosen[] = {a->metric.name == chosen, b->metric.name == chosen};
    if (is_chosen[0] != is_chosen[1])
        return is_chosen[0] ? -1 : 1;
    const double sizes[] = {fabs(a->change.cost), fabs(b->change.cost)};
    return sizes[0] != sizes[1] ? COMPARE(sizes[1], sizes[0]) : COMPARE(a->function, b->function);
}

bool compare_rows(Comparison *comparison, double level, bool tests_further_columns)
{
    const Profile *after = comparison->after;
    const Metric amount = {.unit = UNIT_SECONDS, .is_exact = after->metric.is_exact};
    comparison->total = comparison->own_total = change_of_cells(
        comparison, cell_of_total(comparison->before), cell_of_total(after), amount, false, level);
    comparison->total.stands_out = comparison->own_total.stands_out &=
        !isnan(comparison->total.low);
    const bool has_pair =
        profile_has_rows(after)
            ? compare_table(comparison, level, tests_further_columns && isnan(after->total))
            : compare_longest_waits(comparison, level);
    g_array_sort_with_data(comparison->causes, compare_causes, (char *)after->metric.name);
    return has_pair || !isnan(comparison->total.percent);
}

GArray *list_lone_rows(const Comparison *comparison, Side side)
{
    GArray *names = g_array_new(false, false, sizeof(SymbolId));
    if (!profile_has_rows(comparison->after) || !isnan(comparison->after->total))
        return names;
    const Table *const tables[SIDE_COUNT] = {comparison->before->table, comparison->after->table};
    for (size_t row = 0; row < tables[side]->rows->len; row++) {
        const SymbolId name = table_row_at(tables[side], row)->name;
        if (table_find_row(tables[side == BEFORE ? AFTER : BEFORE], name) == NO_ROW)
            g_array_append_val(names, name);
    }
    return names;
}
