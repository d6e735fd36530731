/* `table --percentiles`. */
#include "analysis/distributions.h"
#include "export/reader_table.h"

#include <math.h>

static void write_records(const GArray *chosen, const GArray *percentiles, const GPtrArray *keys,
                          TableForm form, GString *out)
{
    Records records = records_begin(out, (RecordSyntax)form, keys);
    for (guint i = 0; i < chosen->len; i++) {
        const NamedSeries *named = &g_array_index(chosen, NamedSeries, i);
        records_add_text(&records, named->name);
        records_add_number(&records, named->series->values->count);
        for (guint at = 0; at < percentiles->len; at++)
            records_add_number(&records,
                               distribution_percentile(named->series->values,
                                                       g_array_index(percentiles, double, at)));
    }
    records_end(&records);
}

static void write_grid(const GArray *chosen, const GArray *percentiles, const GPtrArray *keys,
                       TableForm form, GString *out)
{
    g_autoptr(Grid) grid = grid_new();
    for (guint i = 0; i < keys->len; i++)
        grid_add_column(grid, keys->pdata[i], i > 0);
    for (guint i = 0; i < chosen->len; i++) {
        const NamedSeries *named = &g_array_index(chosen, NamedSeries, i);
        grid_add(grid, named->name);
        grid_add(grid, number_grouped(named->series->values->count).text);
        for (guint at = 0; at < percentiles->len; at++) {
            const double value = distribution_percentile(named->series->values,
                                                         g_array_index(percentiles, double, at));
            const NumberText text = number_in_column(value, named->profile->distributions->unit);
            grid_add(grid,
                     isfinite(value)
                         ? number_printf("%s%s", named->series->values->is_histogram ? "≤ " : "",
                                         text.text)
                               .text
                         : "–");
        }
    }
    grid_write(grid, form, out);
}

bool export_percentiles(const TableRequest *request, const GArray *percentiles, GString *out,
                        GError **error)
{
    const Profile *sides[] = {request->comparison ? comparison_baseline_as_read(request->comparison)
                                                  : NULL,
                              request->profiles[0]};
    const Profile *const *profiles = request->comparison ? sides : request->profiles;
    const size_t count = request->comparison ? G_N_ELEMENTS(sides) : request->count;
    for (size_t i = 0; i < count; i++) {
        if (!distributions_check(profiles[i], profiles[0], "table --percentiles", error))
            return false;
    }

    g_autoptr(GArray) chosen =
        choose_series(profiles, count, request->top > 0 ? request->top * count : SIZE_MAX);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(keys, g_strdup("name"));
    g_ptr_array_add(keys, g_strdup("count"));
    for (guint i = 0; i < percentiles->len; i++)
        g_ptr_array_add(
            keys, g_strconcat("p", number_plain(g_array_index(percentiles, double, i)).text, NULL));
    (request->form >= TABLE_MARKDOWN ? write_grid : write_records)(chosen, percentiles, keys,
                                                                   request->form, out);
    return true;
}
