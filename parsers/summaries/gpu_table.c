#include "parsers/summaries/gpu_table.h"

#include "parsers/tables/headings.h"

#include <math.h>

void gpu_table_init(GpuTable *table, const ReadOptions *options)
{
    *table = (GpuTable){.mark = decimal_mark_of(options->decimal_mark)};
    cells_init(&table->cells);
}

void gpu_table_clear(GpuTable *table)
{
    cells_clear(&table->cells);
}

static SummaryColumn column_of(Span heading)
{
    static const char *const starts[SUMMARY_COLUMN_COUNT][6] = {
        [SUMMARY_TOTAL] = {"Total", "Time"},
        [SUMMARY_CALLS] = {"Calls", "Num Calls", "Instances", "Count", "Operations"},
        [SUMMARY_MIN] = {"Min"},
        [SUMMARY_MAX] = {"Max"},
    };
    /* The sizes stand beside the times of nvprof's unified memory. */
    if (span_contains(heading, "%") || span_ends_with(heading, " Size"))
        return SUMMARY_COLUMN_COUNT;
    SummaryColumn column = 0;
    while (column < SUMMARY_COLUMN_COUNT && !span_starts_with_any(heading, starts[column]))
        column++;
    return column;
}

bool gpu_table_read_header(GpuTable *table, Span line)
{
    static const char *const starts[] = {"Time", "Total", "Type ", "Type\"", "Count", NULL};
    Span start = line;
    take_prefix(&start, "\"");
    if (!span_starts_with_any(start, starts))
        return false;
    GpuTable found = {.dialect = {.separator = span_contains(line, ",") ? ',' : SEPARATOR_BLANKS},
                      .cells = table->cells,

                      .total_cell = MAX_GPU_COLUMNS,
                      .mark = table->mark};
    cells_cut(&found.cells, line, &found.dialect);
    table->cells = found.cells;
    found.has_types = span_is(cell_at(&found.cells, 0), "Type");
    found.width = found.cells.items->len - found.has_types;
    bool has_column[SUMMARY_COLUMN_COUNT + 1] = {0};
    for (size_t i = 0; i + 1 < MIN(found.width, MAX_GPU_COLUMNS); i++) {
        const Span heading = cell_at(&found.cells, i + found.has_types);
        const SummaryColumn column = column_of(heading);
        found.columns[i] = has_column[column] ? SUMMARY_COLUMN_COUNT : column;
        found.units[i] = heading_unit(heading);
        has_column[column] = true;
        found.total_cell = found.columns[i] == SUMMARY_TOTAL ? i : found.total_cell;
        found.starts_with_percent |= i == 0 && span_contains(heading, "%");
    }
    if (found.width > MAX_GPU_COLUMNS || !has_column[SUMMARY_TOTAL] || !has_column[SUMMARY_CALLS])
        return false;
    *table = found;
    return true;
}

bool gpu_table_read_units(GpuTable *table, Span line)
{
    if (table->width == 0 || !(span_starts_with(line, ",") || span_starts_with(line, "%,")))
        return false;
    cells_cut(&table->cells, line, &table->dialect);
    for (size_t i = 0; i < table->width; i++) {
        const Span unit = cell_at(&table->cells, i + table->has_types);
        table->units[i] = unit.length > 0 ? parse_unit(unit) : NULL;
    }
    return true;
}

static double parse_cell(const GpuTable *table, Span cell, size_t place, const char *unit)
{
    WrittenNumber number;
    if (!written_number_parse(cell, &number) || !(written_number_value(&number, table->mark) >= 0))
        return NAN;
    const char *stated = number.unit.length > 0 ? parse_unit(number.unit) : table->units[place];
    const double value = written_number_value(&number, table->mark);
    if (!unit || !stated || stated == unit)
        return value;
    /* 3.2557 ms is 3,255,700 ns, and not a hair less. */
    const double factor = unit_factor(stated, unit);
    return factor > 0 ? round(value * factor * 1e6) / 1e6 : (double)NAN;
}

bool gpu_table_read_row(GpuTable *table, Span line, const char *unit, GpuRow *row)
{
    if (table->width == 0)
        return false;
    cells_cut(&table->cells, line, &table->dialect);
    const Cells *cells = &table->cells;
    const Span first = cell_at(cells, 0);
    const size_t skipped = table->has_types && first.length > 0 && !is_digit(first.data[0]);
    if (cells->items->len < skipped + table->width)
        return false;
    *row = (GpuRow){skipped ? first : SPAN(""), cell_at(cells, cells->items->len - 1),
                    metric_row_empty()};
    take_suffix(&row->type, ":");
    if (table->starts_with_percent) {
        /* A share is below 1,000, so its mark is the decimal one of the recording's locale. */
        table->mark = span_contains(cell_at(cells, skipped), ",") ? MARK_COMMA : MARK_POINT;
        row->numbers.percent = parse_cell(table, cell_at(cells, skipped), 0, NULL);
    }
    bool is_sound = !table->starts_with_percent || row->numbers.percent <= 100;
    for (size_t i = 0; i + 1 < table->width; i++) {
        const SummaryColumn column = table->columns[i];
        if (column == SUMMARY_COLUMN_COUNT)
            continue;
        row->numbers.cells[column] = parse_cell(table, cell_at(cells, skipped + i), i,
                                                column == SUMMARY_CALLS ? NULL : unit);
        is_sound &= !isnan(row->numbers.cells[column]);
    }
    return is_sound;
}
