/* Named rows with a number for each metric: counts of events, counters, buckets. */
#pragma once

#include "model/symbols.h"

typedef struct {
    SymbolId name;
    const char *unit; /* where rows differ in unit (interned by GLib); else NULL */
} TableRow;

typedef struct {
    GArray *rows;       /* TableRow, in the order of the input */
    GPtrArray *columns; /* char *: the name of each metric */
    size_t chosen;      /* the column that is drawn */
    bool ordered;       /* the order of the rows means something, as in a histogram */
    bool overlapping;   /* rows share weight, or are maxima: their sum means nothing */
    const char *exceeded;

    GPtrArray *cells; /* a GArray of double for each column */
    size_t cell_count;
    GArray *row_of_symbol;
    GHashTable *column_of_name;
} Table;

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* The index of a column or a row, which is added if it is new. */
size_t table_column(Table *table, const char *name);
size_t table_row(Table *table, SymbolId name);

#define NO_ROW SIZE_MAX
size_t table_find_row(const Table *table, SymbolId name);

/* Adds to a cell. Adding NAN changes nothing. */
void table_add(Table *table, size_t row, size_t column, double value);

/* NAN for a cell that nothing was added to: "not counted" is not zero. */
double table_value(const Table *table, size_t row, size_t column);

static inline TableRow *table_row_at(const Table *table, size_t row)
{
    return &g_array_index(table->rows, TableRow, row);
}

/* Adds row `row` of `from` to the row `name`, matching columns by their names. Returns false, and
 * adds nothing, if that row has another unit. */
bool table_add_row(Table *table, SymbolId name, const Table *from, size_t row);

bool table_has_mixed_units(const Table *table);
