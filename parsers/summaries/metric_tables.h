/* A summary of several tables, each of which is a metric: GPU kernels and calls of the API, or the
 * system calls of each thread. Their rows never add up from one table to the next. */
#pragma once

#include "parsers/common/reader.h"

typedef enum {
    SUMMARY_TOTAL,
    SUMMARY_CALLS,
    SUMMARY_ERRORS,
    SUMMARY_MEAN, /* follows from the first two */
    SUMMARY_MIN,
    SUMMARY_MAX,
    SUMMARY_COLUMN_COUNT,
} SummaryColumn;

typedef struct {
    double cells[SUMMARY_COLUMN_COUNT]; /* NAN where there is none */
    double percent;                     /* of the table's whole, or NAN */
} MetricRow;

MetricRow metric_row_empty(void);

typedef struct {
    const char *name; /* these two are interned */
    const char *unit;
    Table *table;        /* with a column for each SummaryColumn */
    double total;        /* the least that its whole can be, as far as the input tells; or 0 */
    double percent_left; /* after its rows so far, and with what rounding may have added */
} MetricTable;

typedef struct {
    Reader *reader;
    GPtrArray *tables; /* MetricTable, in the order of the input */
    GHashTable *table_of_name;
} MetricTables;

MetricTables metric_tables_new(Reader *reader);
void metric_tables_clear(MetricTables *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MetricTables, metric_tables_clear)

/* The table of that name, which is added with `unit` if it is new. */
MetricTable *metric_tables_get(MetricTables *summary, Span name, const char *unit);

/* The same where a heading starts it. A second heading warns, since it may be of another run. */
MetricTable *metric_tables_begin(MetricTables *summary, Span name, const char *unit);

/* Rows of one name become one. */
void metric_table_add_row(MetricTable *target, SymbolId name, MetricRow added);

/* Offers each table that has rows as a metric, and then the other columns of the default table,
 * which is `preferred` or else the first. The chosen one goes into the profile. */
void metric_tables_finish(MetricTables *summary, const char *preferred);
