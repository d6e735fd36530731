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
    bool is_own;        /* `flamepress table` wrote it */
    bool counts_events; /* its words say so */

    Table *sums[MARK_COUNT];       /* the cells by each mark; a row's index is the id of its name */
    GArray *repeats;               /* guint: how many lines had each name */
    GArray *summaries;             /* SummaryRow */
    double total_line[MARK_COUNT]; /* NAN if no line states a total */
} Sheet;

static inline Column *sheet_column(const Sheet *sheet, size_t index)
{
    return &g_array_index(sheet->columns, Column, index);
}

/* Works out the columns and the title, and offers the metrics. May fail the reading. */
void sheet_init(Sheet *sheet, Reader *reader, TableLayout layout);
void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

/* True if `line` states the total, which is then kept. */
bool sheet_take_total_line(Sheet *sheet, Span line);

/* Settles what was open, and fills the profile. */
void sheet_finish(const Sheet *sheet);
