/* One table of NVIDIA's profilers, as columns or as CSV: numbers under a header, and a name last.
 */
#pragma once

#include "parsers/summaries/metric_tables.h"
#include "parsers/tables/cells.h"

enum { MAX_GPU_COLUMNS = 24 };

typedef struct {
    Dialect dialect;
    Cells cells;
    size_t width;                           /* 0 before the first header */
    SummaryColumn columns[MAX_GPU_COLUMNS]; /* SUMMARY_COLUMN_COUNT for one that is not used */
    const char *units[MAX_GPU_COLUMNS];     /* for cells that have none; or NULL */
    bool starts_with_percent;
    size_t total_cell;
    bool has_types; /* a first column, which only the first row of each type fills */
    DecimalMark mark;
} GpuTable;

void gpu_table_init(GpuTable *table, const ReadOptions *options);
void gpu_table_clear(GpuTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GpuTable, gpu_table_clear)

/* False, with the last header still in force, if the line is none. */
bool gpu_table_read_header(GpuTable *table, Span line);

/* The line of units that follows the header in nvprof's CSV. */
bool gpu_table_read_units(GpuTable *table, Span line);

typedef struct {
    Span type; /* empty where it is that of the row before */
    Span name;
    MetricRow numbers;
} GpuRow;

/* Converts to `unit` the numbers whose unit is stated. The texts last until the next line. */
bool gpu_table_read_row(GpuTable *table, Span line, const char *unit, GpuRow *row);
