#include "layout/bars/notes.h"

#include "layout/common/wording.h"

#include <math.h>

static NumberText rows_phrase(const BarLayout *layout)
{
    static const char *const groups[] = {
        [GROUP_BY_FILE] = "file",     [GROUP_BY_MODULE] = "module",
        [GROUP_BY_KIND] = "kind",     [GROUP_BY_THREAD] = "thread",
        [GROUP_BY_PREFIX] = "prefix", [GROUP_BY_CATEGORY] = "category"};
    const BarData *data = layout->data;
    const ChartOptions *options = &layout->request->options;
    if (bar_data_is_grouped(data))
        return number_printf("summed by %s",
                             groups[grouping_of(options->group_by, options->categories).by]);
    const bool counts_events = g_str_equal(data->series[0]->unit, UNIT_EVENTS) &&
                               data->kind == BARS_OF_ROWS && !data->keeps_order;
    const char *noun = options->group_by == GROUP_BY_LINE && data->count != 1 ? "rows"
                       : counts_events && data->count != 1                    ? "kinds of event"
                                                           : bar_noun(data, data->count);
    return number_printf("%s %s", number_grouped((double)data->count).text, noun);
}

static char *heading_detail(const BarLayout *layout)
{
    const BarData *data = layout->data;
    const Profile *first = data->series[0];
    GString *detail = g_string_new(NULL);
    if (data->series_count > 1 && !data->comparison) {
        const bool is_count = first->metric && g_ascii_strcasecmp(first->metric, "count") == 0;
        wording_append(detail, is_count ? NULL : first->metric);
        wording_append(detail, bar_data_is_of_self(data) ? "self weight" : NULL);
        wording_append(detail, data->is_normalized ? "share of each input" : NULL);
    } else if (data->series_count == 1 && data->kind == BARS_OF_WAITS &&
               unit_seconds(first->unit) > 0) {
        double waits = 0;
        for (size_t i = 0; i < data->count; i++)
            waits += data->rows[i].waits.count;
        wording_append(detail, number_with_unit(waits, "waits").text);
    }
    if (!data->comparison || bar_data_is_grouped(data))
        wording_append(detail, rows_phrase(layout).text);
    return g_string_free(detail, false);
}

static void append_share(GString *parts, double share, const char *what)
{
    if (share >= 0.5)
        g_string_append_printf(parts, "%s%s %s", parts->len > 0 ? ", " : "",
                               number_percent(share).text, what);
}

/* Says why the rows of a series do not add up to the whole. What a selection dropped from the tree
 * has its own note. */
static void note_missing_weight(const BarLayout *layout, size_t series, Plot *plot)
{
    const BarData *data = layout->data;
    const Profile *profile = data->series[series];
    double unlisted = profile->is_filtered ? tree_total(profile->tree) : profile->total;
    for (size_t i = 0; i < data->count; i++)
        unlisted -= fmax(data->rows[i].values[series].value, 0);
    g_autoptr(GString) parts = g_string_new(NULL);
    for (const BarRow *sum = &data->sums[SUM_NO_SYMBOL]; sum < data->sums + SUM_COUNT; sum++) {
        unlisted -= sum->values[series].value;
        if (!g_ptr_array_find(layout->visible.rows, sum, NULL))
            append_share(parts, profile_share(profile, sum->values[series].value),
                         number_printf("with %s", sum->name).text);
    }
    if (profile_share(profile, unlisted) >= 1)
        append_share(parts, profile_share(profile, unlisted), "that the input does not list");
    if (parts->len > 0 && data->series_count > 1)
        plot_note(plot, "Not in the rows of %s: %s.", profile->name, parts->str);
    else if (parts->len > 0)
        plot_note(plot, "Not in these rows: %s.", parts->str);
}

static void note_left_out(const BarLayout *layout, Plot *plot)
{
    const VisibleRows *visible = &layout->visible;
    const ChartOptions *options = &layout->request->options;
    if (visible->lost_matches > 0)
        plot_note(plot, "No room for %s more highlighted.",
                  number_grouped((double)visible->lost_matches).text);
    else if (visible->is_cut_short && !layout->request->fills)
        plot_note(plot, "Only %s of the top %s fit.",
                  number_grouped((double)visible->ranked_count).text,
                  number_grouped((double)MIN(options->top, layout->data->count)).text);
    if (!layout->data->comparison && layout->data->series_count > 1 &&
        column_is_shown(layout->bars) && !column_is_shown(layout->bars + 1))
        plot_note(plot, "The numbers need a wider size.");
    if (options->min_share > 0 && layout->data->has_shares &&
        visible->ranked_count < layout->data->count)
        plot_note(plot, "Rows under %s%% are among the others.",
                  number_grouped(options->min_share).text);
    for (size_t i = 0; i < visible->ranked_count; i++) {
        if (row_follows_gap(layout, i))
            plot_note(plot, "A dotted line stands for rows left out.");
    }
}

/* Of the rows that are not shown, how many one side of a comparison lacks. */
static double count_lacking(const BarLayout *layout, size_t side)
{
    double count = 0;
    for (size_t i = 0; i < layout->data->count; i++)
        count += !layout->data->rows[i].values[side].is_listed;
    for (size_t i = 0; i < layout->visible.ranked_count; i++)
        count -= !visible_row(&layout->visible, i)->values[side].is_listed;
    return count;
}

static void note_new_and_gone(const BarLayout *layout, Plot *plot)
{
    const double new_count = count_lacking(layout, BEFORE);
    const double gone_count = count_lacking(layout, AFTER);
    if (new_count > 0 && gone_count > 0)
        plot_note(plot, "Among the others: %s new, %s gone.", number_grouped(new_count).text,
                  number_grouped(gone_count).text);
    else if (new_count + gone_count > 0)
        plot_note(plot, "Among the others: %s %s.", number_grouped(new_count + gone_count).text,
                  new_count > 0 ? "new" : "gone");
}

/* With no word of the runs behind it, a spread gives no interval. */
static bool has_stated_spread(const BarData *data)
{
    bool is_stated = false;
    for (size_t i = 0; i < data->series_count && profile_has_rows(data->series[i]); i++) {
        const Table *table = data->series[i]->table;
        for (size_t row = 0; row < table->rows->len; row++) {
            const Spread spread = table_spread(table, row, table->chosen);
            is_stated |= spread.deviation > 0 && spread.runs < 2;
        }
    }
    return is_stated;
}

void bars_add_notes(const BarLayout *layout, Plot *plot)
{
    const BarData *data = layout->data;
    plot->detail = heading_detail(layout);
    for (size_t i = 0; i < data->series_count && data->can_be_summed; i++)
        note_missing_weight(layout, i, plot);
    if (data->has_margins)
        plot_note(plot, "± is %s.",
                  has_stated_spread(data) ? "the spread that the input states"
                                          : "the 95% interval of the mean");
    if (bar_data_has_causes(data))
        plot_note(plot, data->comparison->causes->len > 0
                            ? "A cause includes its callees, so rows below may be part of it."
                            : "No cause stands out from noise.");
    note_left_out(layout, plot);
    if (data->comparison && data->kind != BARS_OF_FUNCTIONS)
        note_new_and_gone(layout, plot);
    if (layout->marks == MARKS_ROW_BARS) {
        plot_note(plot, "Rows differ in unit, so %s.",
                  column_is_shown(layout->bars) ? "each has its own scale"
                                                : "they have no common axis or total");
    }
}
