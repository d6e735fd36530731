/* A table between its text and the model: rows are summed, but the decimal mark, the metric and
 * which rows are totals are still open. */
#pragma once

#include "parsers/tables/column.h"
#include "parsers/tables/table_layout.h"

/* A name that may stand for other rows. */
typedef struct {
    SymbolId name;
    RowLabel label;
} SummaryRow;

typedef struct {
    Reader *reader;
    TableLayout layout;
    size_t name_cell;
    GArray *columns; /* Column */
    size_t main;     /* the default metric */
    size_t chosen;
    bool is_from_flamepress; /* `flamepress table` wrote it */
    bool is_pprof;           /* `pprof -top` did, which lists only the largest rows */
    bool counts_events;      /* its words say so */

    Table *sums[MARK_COUNT];       /* the cells by each mark; a row's index is the id of its name */
    Table *spreads[MARK_COUNT];    /* likewise, what follows their `±` */
    GArray *repeats;               /* guint: how many lines had each name */
    GArray *summaries;             /* SummaryRow */
    double total_line[MARK_COUNT]; /* NAN if no line states a total */
    GString *total_unit;           /* of that line */
} TableBuilder;

static inline Column *builder_column(const TableBuilder *builder, size_t index)
{
    return &g_array_index(builder->columns, Column, index);
}

/* Works out the columns and the title, and offers the metrics. May fail the reading. */
void builder_init(TableBuilder *builder, Reader *reader, TableLayout layout);
void builder_clear(TableBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableBuilder, builder_clear)

/* True if `line` states the total, which is then kept. */
bool builder_take_total_line(TableBuilder *builder, Span line);

/* Decides what was open, and fills the profile. */
void builder_finish(const TableBuilder *builder);
