#include "export/reader_table.h"

#include "analysis/names/sentence_name.h"
#include "analysis/runs/runs.h"
#include "analysis/wait_sites.h"

#include <math.h>

typedef struct {
    const Ranking *ranking;
    Grid *grid;
    GPtrArray *margins; /* double *, by symbol: for each series */
} ReaderTable;

/* Times and sizes print their units in each cell. Any other goes into the head. */
static void add_weight_column(Grid *grid, const char *head, Metric metric)
{
    const bool needs_unit = metric.unit_is_stated ? !number_shows_unit(metric.unit)
                                                  : g_str_equal(metric.unit, UNIT_SAMPLES);
    g_autofree char *with_unit = g_strdup_printf("%s (%s)", head, metric.unit);
    const bool is_metric = g_strcmp0(head, metric.name) == 0; /* and not an input's name */
    g_autofree char *bare =
        is_metric ? span_copy(name_without_unit(head, metric.unit)) : g_strdup(head);
    grid_add_column(grid, needs_unit && !strcasestr(head, metric.unit) ? with_unit : bare, true);
}

static bool lists_other_columns(const Ranking *ranking)
{
    return ranking->series_count == 1 && profile_has_rows(ranking->series[0]);
}

static void add_columns(const ReaderTable *table)
{
    const Ranking *ranking = table->ranking;
    const Profile *first = ranking->series[0];
    grid_add_column(table->grid,
                    ranking->groups || ranking->kind == RANKS_TABLE_ROWS ? "name"
                                                                         : ranking_noun(ranking, 1),
                    false);
    for (size_t i = 0; i < ranking->series_count; i++) {
        const char *own = ranking->has_totals  ? "self"
                          : first->metric.name ? first->metric.name
                                               : "weight";
        const Profile *profile = ranking->series[i];
        const char *head = ranking->series_count > 1 ? profile->input->name : own;
        if (profile_has_rows(profile) && table_has_mixed_units(profile->table))
            grid_add_column(table->grid, head, true);
        else
            add_weight_column(table->grid, head, profile->metric);
        grid_add_column(table->grid, "share", true);
    }
    add_weight_column(table->grid, "total", first->metric);
    grid_add_column(table->grid, "share", true);
    grid_add_column(table->grid, "calls", true);
    grid_add_column(table->grid, "change", true);
    grid_add_column(table->grid, "95% interval", true);
    for (size_t column = 0; lists_other_columns(ranking) && column < first->table->columns->len;
         column++) {
        if (column != first->table->chosen)
            add_weight_column(table->grid, table_metric(first->table, column)->name,
                              *table_metric(first->table, column));
    }
}

static void add_weight(const ReaderTable *table, const RankedRow *row, size_t series, double weight,
                       double margin)
{
    const Ranking *ranking = table->ranking;
    const Profile *profile = ranking->series[series];
    const char *unit = ranking_unit(ranking, row, series);
    const bool is_known = row->values[series].is_listed && !isnan(weight);
    const NumberText text = ranking_weight_text(ranking, row, series, weight, margin);
    grid_add(table->grid, is_known ? text.text : "–");
    const bool has_share =
        is_known && ranking->has_shares && !ranking->comparison && !g_str_equal(unit, UNIT_PERCENT);
    grid_add(table->grid, has_share ? number_percent(profile_share(profile, weight)).text : NULL);
}

static void add_row(const ReaderTable *table, const RankedRow *row)
{
    const Ranking *ranking = table->ranking;
    const Comparison *comparison = ranking->comparison;
    g_autofree char *name = row->function && row->symbol != NO_SYMBOL
                                ? sentence_name(ranking->series[0], row->symbol)
                                : wait_label(row->name, row->caller);
    grid_add(table->grid, name);
    for (size_t i = 0; i < ranking->series_count; i++) {
        const double *margins = table->margins->pdata[i];
        add_weight(table, row, i, row->values[i].value,
                   row->symbol != NO_SYMBOL && row->wait_kind == KIND_UNSTATED && !comparison
                       ? margins[row->symbol]
                       : 0);
    }
    if (ranking->has_totals) {
        add_weight(table, row, 0, row->values[0].total, 0);
    } else {
        grid_add(table->grid, NULL);
        grid_add(table->grid, NULL);
    }
    grid_add(table->grid, ranking->series_count == 1 && row->values[0].calls > 0
                              ? number_grouped(row->values[0].calls).text
                              : NULL);
    grid_add(table->grid,
             comparison ? comparison_change_text(comparison, ranking_change(ranking, row)).text
                        : NULL);
    grid_add(table->grid,
             comparison ? comparison_interval_text(comparison, ranking_change(ranking, row)).text
                        : NULL);
    const Table *cells = ranking->series[0]->table;
    for (size_t column = 0; lists_other_columns(ranking) && column < cells->columns->len;
         column++) {
        const double value = table_value(cells, table_find_row(cells, row->symbol), column);
        if (column != cells->chosen)
            grid_add(table->grid,
                     isnan(value)
                         ? "–"
                         : number_in_column(value, table_metric(cells, column)->unit).text);
    }
}

/* Several inputs show only self weight, so there a function needs some. */
static bool is_listed(const TableRequest *request, const Ranking *ranking, const RankedRow *row)
{
    bool is_large = false;
    for (size_t i = 0; i < ranking->series_count; i++) {
        const double weight =
            ranking->series_count > 1 ? row->values[i].value : row->values[i].total;
        is_large |= (weight > 0 || ranking->kind != RANKS_FUNCTIONS) &&
                    !(profile_share(ranking->series[i], weight) < request->min_share);
    }
    return is_large;
}

void write_table_for_readers(const TableRequest *request, const Ranking *ranking, GString *out)
{
    g_autoptr(Grid) grid = grid_new();
    g_autoptr(GPtrArray) margins = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < ranking->series_count; i++)
        g_ptr_array_add(margins, margins_by_symbol(ranking->series[i], RANK_BY_SELF));
    const ReaderTable table = {ranking, grid, margins};
    add_columns(&table);
    size_t count = 0;
    for (size_t i = 0; i < ranking->count && (request->top == 0 || count < request->top); i++) {
        if (is_listed(request, ranking, &ranking->rows[i])) {
            add_row(&table, &ranking->rows[i]);
            count++;
        }
    }
    grid_write(grid, request->form, out);
}
