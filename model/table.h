/* Named rows with a number for each metric: counts of events, counters, buckets. */
#pragma once

#include "model/metric.h"
#include "model/symbols.h"

typedef struct {
    SymbolId name;
    const char *unit; /* where rows differ in unit (interned by GLib); else NULL */
    /* The texts below are interned too. */
    const char
        *key; /* what it pairs by where its name has no partner, as Go's less `-8`; or NULL */
    /* Its place along a numeric axis, or NAN: the value of the table's parameter, or the lower
     * bound of a histogram's bucket. */
    double parameter;
    const char *curve; /* what the rows share that differ only in the parameter; or NULL */
} TableRow;

/* How a cell varies over the repeated runs of which it is the mean. */
typedef struct {
    double deviation; /* the standard deviation of one run; NAN if the cell has no spread */
    double runs;      /* 0 if the input states a spread but not the runs behind it */
} Spread;

/* The mean of runs as they come. It starts zeroed. */
typedef struct {
    double value;
    Spread spread;
} RunningMean;

/* Adding NAN changes nothing. */
void running_mean_add(RunningMean *mean, double value);

typedef struct {
    GArray *rows;               /* TableRow, in the order of the input */
    GArray *columns;            /* Metric. For the chosen one, that of the profile holds. */
    const char *parameter_name; /* such as "clients", interned; NULL if the rows have none */
    size_t chosen;              /* the column that is drawn */
    bool ordered;               /* the order of the rows means something, as in a histogram */
    bool overlapping;  /* rows share weight or count different things, so they have no sum */
    bool lists_frames; /* a flame graph's names and totals, with no word of who called whom */
    /* Spreads with no runs behind them are deviations that were worked out, as from JMH's 99.9%
     * error, and not the input's own numbers. */
    bool has_derived_spreads;
    const char *exceeded;

    GPtrArray *cells;   /* a GArray of double for each column */
    GPtrArray *spreads; /* a GArray of Spread for each column, as long as is needed */

    size_t cell_count;
    GArray *row_of_symbol;
    GHashTable *column_of_name;
} Table;

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* The index of a column or a row, which is added if it is new. */
size_t table_column(Table *table, const char *name);
size_t table_column_like(Table *table, Metric metric);
size_t table_row(Table *table, SymbolId name);

/* No other column may have that name. */
void table_rename_column(Table *table, size_t column, const char *name);

static inline Metric *table_metric(const Table *table, size_t column)
{
    return &g_array_index(table->columns, Metric, column);
}

#define NO_COLUMN SIZE_MAX
size_t table_find_column(const Table *table, const char *name);

#define NO_ROW SIZE_MAX
size_t table_find_row(const Table *table, SymbolId name);

/* Adds to a cell. Adding NAN changes nothing. */
void table_add(Table *table, size_t row, size_t column, double value);

/* Replaces a cell, unless the value is NAN. */
void table_set(Table *table, size_t row, size_t column, double value);

/* NAN for a cell that nothing was added to: "not counted" is not zero. */
double table_value(const Table *table, size_t row, size_t column);

void table_set_spread(Table *table, size_t row, size_t column, Spread spread);
Spread table_spread(const Table *table, size_t row, size_t column);

/* Makes the cell the mean of all values given so, and its spread theirs. */
void table_add_run(Table *table, size_t row, size_t column, double value);

/* Multiplies a cell and its spread. */
void table_scale(Table *table, size_t row, size_t column, double factor);

/* A table with the columns and the properties of `table`, and no rows. */
Table *table_new_like(const Table *table);

static inline TableRow *table_row_at(const Table *table, size_t row)
{
    return &g_array_index(table->rows, TableRow, row);
}

/* Adds row `row` of `from` to the row `name`, matching columns by their names. The readings of
 * a sum are not known, and become empty. Returns false, and adds nothing, if that row has another
 * unit. */
bool table_add_row(Table *table, SymbolId name, const Table *from, size_t row);

bool table_has_mixed_units(const Table *table);
