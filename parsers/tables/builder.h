/* A table between its text and the model: rows that nothing sets apart are combined, but the
 * decimal mark, their names and which of them are totals are still open.
 *
 * builder_head.c plans the reading, table.c reads the lines, and builder_finish.c fills the profile
 * with the help of row_names.c, spread_columns.c and cell_log.c. */
#pragma once

#include "parsers/tables/column.h"
#include "parsers/tables/roles.h"

/* The cells that set a row apart are its key. Keys are numbered from 0. */
typedef uint32_t RowKey;

/* Between the cells of a key, none of which has one. */
#define KEY_SEPARATOR '\n'

/* A key that may stand for other rows. */
typedef struct {
    RowKey key;
    RowLabel label;
} SummaryRow;

typedef struct CellLog CellLog; /* parsers/tables/cell_log.h */

typedef struct {
    Reader *reader;
    TableLayout layout;
    const Producer *producer;
    Survey survey;
    Roles roles;
    GArray *key_cells; /* size_t: the name's, if there is one, and then the others */
    /* The texts of the keys. NULL where a key is just a name, and the id of that symbol. */
    Symbols *keys;
    GArray *columns; /* Column */
    size_t main;     /* the one that a total is likely of */
    size_t chosen;
    bool is_from_flamepress; /* `flamepress table` wrote it */
    bool is_pprof;           /* `pprof -top` did, which lists only the largest rows */
    bool counts_events;      /* its words say so */
    bool is_wide;            /* along time, with no names: its columns become the rows */
    bool has_latencies;      /* each cell of the chosen column is one, and no mean of them */

    Table *sums[MARK_COUNT];       /* the cells by each mark; a row's index is its key */
    Table *spreads[MARK_COUNT];    /* likewise, what follows their `±` */
    GArray *repeats;               /* guint: how many lines had each key */
    GArray *summaries;             /* SummaryRow */
    double total_line[MARK_COUNT]; /* NAN if no line states a total */
    GString *total_unit;           /* of that line */
    CellLog *log;
} TableBuilder;

static inline Column *builder_column(const TableBuilder *builder, size_t index)
{
    return &g_array_index(builder->columns, Column, index);
}

/* Whether a column is drawn: the chosen one, or each of a wide table unless --metric names one. */
static inline bool builder_draws(const TableBuilder *builder, size_t index)
{
    return index == builder->chosen || (builder->is_wide && !builder->reader->options->metric);
}

/* Works out the columns and the title, and offers the metrics. May fail the reading. */
void builder_init(TableBuilder *builder, Reader *reader, TableLayout layout);
void builder_clear(TableBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableBuilder, builder_clear)

/* True if `line` states the total, which is then kept. */
bool builder_take_total_line(TableBuilder *builder, Span line);

/* Adds a row to the profile's table for each key that is not left out. Returns their names by key,
 * with NO_SYMBOL for the others, to be freed with g_free(). `mark` is that of parameters. */
SymbolId *builder_name_rows(const TableBuilder *builder, const bool *is_left_out, DecimalMark mark);

/* Once the profile's table has those rows and all columns: gives each cell the spread that another
 * column states for it. */
void builder_copy_spreads(const TableBuilder *builder, const SymbolId *names);

/* Decides what was open, and fills the profile. */
void builder_finish(const TableBuilder *builder);
