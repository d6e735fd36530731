#include "model/table.h"

#include "model/limits.h"

#include <math.h>

Table *table_new(void)
{
    Table *table = g_new0(Table, 1);
    table->rows = g_array_new(false, false, sizeof(TableRow));
    table->columns = g_array_new(false, false, sizeof(Metric));
    table->cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    table->spreads = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    table->row_of_symbol = g_array_new(false, true, sizeof(guint));
    table->column_of_name = g_hash_table_new(g_str_hash, g_str_equal);
    return table;
}

void table_free(Table *table)
{
    g_hash_table_unref(table->column_of_name);
    g_array_unref(table->row_of_symbol);
    g_ptr_array_unref(table->spreads);

    g_ptr_array_unref(table->cells);
    g_array_unref(table->columns);
    g_array_unref(table->rows);
    g_free(table);
}

size_t table_find_column(const Table *table, const char *name)
{
    gpointer index = NULL;
    return g_hash_table_lookup_extended(table->column_of_name, name, NULL, &index)
               ? GPOINTER_TO_SIZE(index)
               : NO_COLUMN;
}

size_t table_column(Table *table, const char *name)
{
    const size_t known = table_find_column(table, name);
    if (known != NO_COLUMN)
        return known;
    if (table->columns->len >= LIMIT_METRICS) {
        table->exceeded = "there are more columns than the limit of 10,000";
        return 0;
    }
    const size_t column = table->columns->len;
    Metric metric = metric_default();
    metric.name = g_intern_string(name);
    g_array_append_val(table->columns, metric);
    g_ptr_array_add(table->cells, g_array_new(false, false, sizeof(double)));
    g_ptr_array_add(table->spreads, g_array_new(false, false, sizeof(Spread)));

    g_hash_table_insert(table->column_of_name, (char *)metric.name, GSIZE_TO_POINTER(column));
    return column;
}

size_t table_column_like(Table *table, Metric metric)
{
    const guint known = table->columns->len;
    const size_t column = table_column(table, metric.name);
    if (column == known)
        *table_metric(table, column) = metric;
    return column;
}

void table_rename_column(Table *table, size_t column, const char *name)
{
    Metric *metric = table_metric(table, column);
    g_hash_table_remove(table->column_of_name, metric->name);
    metric->name = g_intern_string(name);
    g_hash_table_insert(table->column_of_name, (char *)metric->name, GSIZE_TO_POINTER(column));
}

size_t table_row(Table *table, SymbolId name)
{
    if (name >= table->row_of_symbol->len)
        g_array_set_size(table->row_of_symbol, name + 1);
    guint *number = &g_array_index(table->row_of_symbol, guint, name); /* from 1; 0 for none */
    if (*number == 0) {
        const TableRow row = {name, .parameter = NAN};
        g_array_append_val(table->rows, row);
        *number = table->rows->len;
    }
    return *number - 1;
}

size_t table_find_row(const Table *table, SymbolId name)
{
    if (name >= table->row_of_symbol->len || g_array_index(table->row_of_symbol, guint, name) == 0)
        return NO_ROW;
    return g_array_index(table->row_of_symbol, guint, name) - 1;
}

void table_add(Table *table, size_t row, size_t column, double value)
{
    if (isnan(value) || table->exceeded)
        return;
    GArray *cells = table->cells->pdata[column];
    for (const double empty = NAN; cells->len <= row; table->cell_count++)
        g_array_append_val(cells, empty);
    if (table->cell_count > LIMIT_TABLE_CELLS)
        table->exceeded = "the table has more cells than the limit of 50 million";
    double *cell = &g_array_index(cells, double, row);
    *cell = isnan(*cell) ? value : *cell + value;
}

void table_set(Table *table, size_t row, size_t column, double value)
{
    GArray *cells = table->cells->pdata[column];
    if (row < cells->len && !isnan(value))
        g_array_index(cells, double, row) = value;
    else
        table_add(table, row, column, value);
}

double table_value(const Table *table, size_t row, size_t column)
{
    const GArray *cells = table->cells->pdata[column];
    return row < cells->len ? g_array_index(cells, double, row) : (double)NAN;
}

static const Spread NO_SPREAD = {NAN, 0};

void table_set_spread(Table *table, size_t row, size_t column, Spread spread)
{
    if (table->exceeded)
        return;
    GArray *spreads = table->spreads->pdata[column];
    while (spreads->len <= row)
        g_array_append_val(spreads, NO_SPREAD);
    g_array_index(spreads, Spread, row) = spread;
}

Spread table_spread(const Table *table, size_t row, size_t column)
{
    const GArray *spreads = table->spreads->pdata[column];
    return row < spreads->len ? g_array_index(spreads, Spread, row) : NO_SPREAD;
}

/* Welford's update, which keeps its precision where the values are large and alike. */
void running_mean_add(RunningMean *mean, double value)
{
    if (isnan(value))
        return;
    const Spread old = mean->spread;
    const double runs = old.runs + 1;
    const double offset = value - mean->value;
    const double squares = (old.runs > 1 ? old.deviation * old.deviation * (old.runs - 1) : 0) +
                           offset * offset * old.runs / runs;
    mean->value += offset / runs;
    mean->spread = (Spread){runs > 1 ? sqrt(squares / old.runs) : (double)NAN, runs};
}

void table_add_run(Table *table, size_t row, size_t column, double value)
{
    if (isnan(value))
        return;
    const Spread old = table_spread(table, row, column);
    RunningMean mean = {old.runs > 0 ? table_value(table, row, column) : 0, old};
    running_mean_add(&mean, value);
    table_set(table, row, column, mean.value);
    table_set_spread(table, row, column, mean.spread);
}

void table_scale(Table *table, size_t row, size_t column, double factor)
{
    GArray *cells = table->cells->pdata[column];
    GArray *spreads = table->spreads->pdata[column];
    if (row < cells->len)
        g_array_index(cells, double, row) *= factor;
    if (row < spreads->len)
        g_array_index(spreads, Spread, row).deviation *= factor;
}

Table *table_new_like(const Table *table)
{
    Table *like = table_new();
    like->chosen = table->chosen;
    like->parameter_name = table->parameter_name;
    like->ordered = table->ordered;
    like->overlapping = table->overlapping;
    like->lists_frames = table->lists_frames;
    like->has_derived_spreads = table->has_derived_spreads;
    for (guint column = 0; column < table->columns->len; column++)
        table_column_like(like, *table_metric(table, column));
    return like;
}

/* Nothing says how two rows vary together, so their sum has no spread. */
static void add_cell(Table *table, size_t row, size_t column, double value, Spread spread)
{
    if (isnan(value) || table->exceeded)
        return;
    if (!isnan(table_value(table, row, column)))
        spread = NO_SPREAD;
    if (!isnan(spread.deviation) || !isnan(table_spread(table, row, column).deviation))
        table_set_spread(table, row, column, spread);
    table_add(table, row, column, value);
}

bool table_add_row(Table *table, SymbolId name, const Table *from, size_t row)
{
    const size_t known_rows = table->rows->len;
    const size_t target = table_row(table, name);
    const char *unit = table_row_at(from, row)->unit;
    if (target < known_rows && table_row_at(table, target)->unit != unit)
        return false;
    if (target == known_rows) {
        *table_row_at(table, target) = *table_row_at(from, row);
        table_row_at(table, target)->name = name;
    }
    for (size_t column = 0; column < from->columns->len; column++) {
        const size_t own = table_column_like(table, *table_metric(from, column));
        add_cell(table, target, own, table_value(from, row, column),
                 table_spread(from, row, column));
        if (target < known_rows && own != table->chosen &&
            !metric_adds_up(*table_metric(from, column)))
            table_scale(table, target, own, NAN);
    }
    return true;
}

bool table_has_mixed_units(const Table *table)
{
    for (size_t row = 1; row < table->rows->len; row++) {
        if (table_row_at(table, row)->unit != table_row_at(table, 0)->unit)
            return true;
    }
    return false;
}
