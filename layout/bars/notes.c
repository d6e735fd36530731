#include "layout/bars/notes.h"

#include "layout/common/wording.h"

#include <math.h>

static NumberText rows_phrase(const BarLayout *layout)
{
    static const char *const groups[] = {
        [GROUP_BY_FILE] = "file",     [GROUP_BY_MODULE] = "module",
        [GROUP_BY_KIND] = "kind",     [GROUP_BY_THREAD] = "thread",
        [GROUP_BY_PREFIX] = "prefix", [GROUP_BY_CATEGORY] = "category"};
    const Ranking *ranking = layout->ranking;
    const ChartOptions *options = &layout->request->options;
    if (ranking_is_grouped(ranking))
        return number_printf("summed by %s",
                             groups[grouping_of(options->group_by, options->categories).by]);
    const Distributions *values = ranking->series[0]->distributions;
    if (values && values->are_primary && values->unit_is_stated &&
        ranking->series[0]->table->ordered)
        return number_printf("buckets in %s", values->unit);
    const bool counts_events = g_str_equal(ranking->series[0]->metric.unit, UNIT_EVENTS) &&
                               ranking->kind == RANKS_TABLE_ROWS && !ranking->keeps_order;
    const char *noun = (options->group_by == GROUP_BY_LINE ||
                        (ranking->has_waits && ranking->kind == RANKS_FUNCTIONS)) &&
                               ranking->count != 1
                           ? "rows"
                       : counts_events && ranking->count != 1
                           ? "kinds of event"
                           : ranking_noun(ranking, ranking->count);
    return number_printf("%s %s", number_grouped((double)ranking->count).text, noun);
}

static char *heading_detail(const BarLayout *layout)
{
    const Ranking *ranking = layout->ranking;
    const Profile *first = ranking->series[0];
    GString *detail = g_string_new(NULL);
    if (ranking->series_count > 1 && !ranking->comparison) {
        const bool is_count =
            first->metric.name && g_ascii_strcasecmp(first->metric.name, "count") == 0;
        wording_append(detail, is_count ? NULL : first->metric.name);
        wording_append(detail, ranking_is_of_self(ranking) ? "self weight" : NULL);
        wording_append(detail, ranking->is_normalized ? "share of each input" : NULL);
    } else if (ranking->series_count == 1 && ranking->kind == RANKS_WAIT_SITES &&
               unit_seconds(first->metric.unit) > 0) {
        double waits = 0;
        for (size_t i = 0; i < ranking->count; i++)
            waits += ranking->rows[i].waits.count;
        wording_append(detail, number_with_unit(waits, "waits").text);
    }
    if (!ranking->comparison || ranking_is_grouped(ranking))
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
    const Ranking *ranking = layout->ranking;
    const Profile *profile = ranking->series[series];
    double unlisted = profile->is_filtered ? tree_total(profile->tree) : profile->total;
    for (size_t i = 0; i < ranking->count; i++)
        unlisted -= fmax(ranking->rows[i].values[series].value, 0);
    g_autoptr(GString) parts = g_string_new(NULL);
    for (const RankedRow *sum = &ranking->sums[SUM_NO_SYMBOL]; sum < ranking->sums + SUM_COUNT;
         sum++) {
        unlisted -= sum->values[series].value;
        if (!g_ptr_array_find(layout->visible.rows, sum, NULL))
            append_share(parts, profile_share(profile, sum->values[series].value),
                         number_printf("with %s", sum->name).text);
    }
    if (profile_share(profile, unlisted) >= 1)
        append_share(parts, profile_share(profile, unlisted), "that the input does not list");
    if (parts->len > 0 && ranking->series_count > 1)
        plot_note(plot, "Not in the rows of %s: %s.", profile->input->name, parts->str);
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
                  number_grouped((double)MIN(options->top, layout->ranking->count)).text);
    if (!layout->ranking->comparison && layout->ranking->series_count > 1 &&
        column_is_shown(layout->bars) && !column_is_shown(layout->bars + 1))
        plot_note(plot, "The numbers need a wider size.");
    if (options->min_share > 0 && layout->ranking->has_shares &&
        visible->ranked_count < layout->ranking->count)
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
    for (size_t i = 0; i < layout->ranking->count; i++)
        count += !layout->ranking->rows[i].values[side].is_listed;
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
static bool has_stated_spread(const Ranking *ranking)
{
    bool is_stated = false;
    for (size_t i = 0; i < ranking->series_count && profile_has_rows(ranking->series[i]); i++) {
        const Table *table = ranking->series[i]->table;
        for (size_t row = 0; row < table->rows->len; row++) {
            const Spread spread = table_spread(table, row, table->chosen);
            is_stated |= spread.deviation > 0 && spread.runs < 2;
        }
    }
    return is_stated;
}

static void note_suite(const BarLayout *layout, Plot *plot)
{
    const Comparison *comparison = layout->ranking->comparison;
    for (size_t i = 0; comparison && comparison->suite && i < layout->visible.ranked_count; i++) {
        const Change change = ranking_change(layout->ranking, visible_row(&layout->visible, i));
        if (change.stands_out && change.low < 0 && change.high > 0)
            plot_note(plot, "A bar has colour within noise if a function in it stands out.");
    }
}

void bars_add_notes(const BarLayout *layout, Plot *plot)
{
    const Ranking *ranking = layout->ranking;
    plot->detail = heading_detail(layout);
    for (size_t i = 0; i < ranking->series_count && ranking->can_be_summed; i++)
        note_missing_weight(layout, i, plot);
    if (ranking->has_margins)
        plot_note(plot, "± is %s.",
                  !has_stated_spread(ranking) ? "the 95% interval of the mean"
                  : ranking->series[0]->table->has_derived_spreads
                      ? "the standard deviation, as estimated from the input"
                      : "the spread that the input states");
    if (ranking_has_causes(ranking))
        plot_note(plot, ranking->comparison->causes->len > 0
                            ? "A cause includes its callees, so rows below may be part of it."
                            : "No cause stands out from noise.");
    if (ranking->comparison && ranking->comparison->deciding_column)
        plot_note(plot, "The verdict rests on %s, which these bars do not show.",
                  ranking->comparison->deciding_column->after->metric.name);
    note_suite(layout, plot);
    note_left_out(layout, plot);
    if (ranking->comparison && ranking->kind != RANKS_FUNCTIONS)
        note_new_and_gone(layout, plot);
    if (layout->marks == MARKS_ROW_BARS) {
        plot_note(plot, "Rows differ in unit, so %s.",
                  column_is_shown(layout->bars) ? "each has its own scale"
                                                : "they have no common axis or total");
    }
}
