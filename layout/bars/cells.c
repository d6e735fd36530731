#include "layout/bars/cells.h"

#include "layout/bars/marks.h"
#include "layout/common/wording.h"

#include <math.h>

/* In ems. */
#define MIN_MARKS_WIDTH 7.0
#define MAX_SERIES_NAME 10.0

/* What a cell is made from. */
typedef struct {
    const Ranking *ranking;
    const RankedRow *row;
    size_t series;
    Change change; /* in a comparison */
} CellSource;

typedef NumberText CellText(const CellSource *source);

static const NumberText EMPTY = {""};
static const NumberText ABSENT = {"–"};

static NumberText weight_text(const CellSource *source, double weight, double margin)
{
    return ranking_weight_text(source->ranking, source->row, source->series, weight, margin);
}

static NumberText share_of(const CellSource *source, double weight)
{
    return isnan(weight)
               ? EMPTY
               : number_percent(profile_share(source->ranking->series[source->series], weight));
}

/* A cause's row is of its weight with callees. */
static SeriesValue value_of(const CellSource *source)
{
    if (!source->row->cause)
        return source->row->values[source->series];
    const double weight = source->series == BEFORE ? source->change.before : source->change.after;
    return (SeriesValue){weight, .is_listed = weight > 0};
}

static NumberText value_text(const CellSource *source)
{
    const SeriesValue value = value_of(source);
    if (!value.is_listed)
        return source->row->is_sum ? EMPTY : ABSENT;
    return isnan(value.value) ? (NumberText){"not counted"}
                              : weight_text(source, value.value, value.margin);
}

static NumberText share_text(const CellSource *source)
{
    const SeriesValue value = value_of(source);
    return value.is_listed ? share_of(source, value.value) : value_text(source);
}

static NumberText total_text(const CellSource *source)
{
    return source->row->is_sum ? EMPTY : weight_text(source, value_of(source).total, 0);
}

static NumberText total_share_text(const CellSource *source)
{
    return share_of(source, value_of(source).total);
}

static NumberText calls_text(const CellSource *source)
{
    const double calls = source->row->values[0].calls;
    return calls > 0 ? number_grouped(calls) : EMPTY;
}

static NumberText members_text(const CellSource *source)
{
    const SymbolId group = source->row->symbol;
    const uint32_t members = group == NO_SYMBOL ? 0 : source->ranking->members[group];
    return members > 0 ? number_grouped(members) : EMPTY;
}

static NumberText wait_total_text(const CellSource *source)
{
    return number_in_column(source->row->waits.total, UNIT_MICROSECONDS);
}

static NumberText wait_count_text(const CellSource *source)
{
    return number_grouped(source->row->waits.count);
}

static NumberText mean_wait_text(const CellSource *source)
{
    const WaitSite *waits = &source->row->waits;
    return waits->count > 0 ? number_in_column(waits->total / waits->count, UNIT_MICROSECONDS)
                            : EMPTY;
}

static NumberText longest_wait_text(const CellSource *source)
{
    return number_in_column(source->row->waits.longest, UNIT_MICROSECONDS);
}

/* A function with a few samples may be missing from one side by chance. */
static NumberText new_or_gone_text(const CellSource *source)
{
    const RankedRow *row = source->row;
    if (row->is_sum || (source->ranking->kind == RANKS_FUNCTIONS &&
                        !bars_colors_change(source->ranking, row, source->change)))
        return EMPTY;
    if (row->cause ? row->cause->is_new : !row->values[BEFORE].is_listed)
        return (NumberText){"new"};
    return (row->cause ? cause_is_removed(row->cause) : !row->values[AFTER].is_listed)
               ? (NumberText){"gone"}
               : EMPTY;
}

static bool has_change(const CellSource *source)
{
    return (source->ranking->can_be_summed || !source->row->is_sum) &&
           !isnan(source->change.percent);
}

static NumberText difference_text(const CellSource *source)
{
    const double difference = source->change.after - source->change.before;
    if (!has_change(source) || isnan(difference))
        return EMPTY;
    const char *sign = difference > 0 ? "+" : difference < 0 ? "−" : "";
    return number_printf("%s%s", sign, weight_text(source, fabs(difference), 0).text);
}

static NumberText percent_change_text(const CellSource *source)
{
    const bool is_known = has_change(source) && isfinite(source->change.percent);
    return is_known ? comparison_change_text(source->ranking->comparison, source->change) : EMPTY;
}

static NumberText interval_text(const CellSource *source)
{
    return comparison_interval_text(source->ranking->comparison, source->change);
}

static Color cell_color(const Theme *theme, const CellSource *source, const Column *column)
{
    const bool leads = column->priority >= PRIORITY_VERY_HIGH || column->has_swatch;
    if (!leads || source->row->is_sum || isnan(source->row->values[source->series].value))
        return theme->muted;
    if (!source->ranking->comparison)
        return theme->ink;
    return bars_colors_change(source->ranking, source->row, source->change)
               ? theme_change_ink(theme, source->change.cost)
               : theme->muted;
}

static void add_column(const BarLayout *layout, Column column, CellText *text, size_t series)
{
    column.max_width = 0.7 * layout->request->width;
    Column *added = columns_add(layout->columns, column);
    for (guint i = 0; i < layout->visible.rows->len; i++) {
        CellSource source = {layout->ranking, visible_row(&layout->visible, i), .series = series};
        if (layout->ranking->comparison)
            source.change = ranking_change(layout->ranking, source.row);
        columns_add_cell(layout->columns, added, text(&source).text,
                         cell_color(layout->style->theme, &source, added), row_face(source.row));
    }
}

static void add(const BarLayout *layout, const char *head, Priority priority, CellText *text)
{
    add_column(layout, (Column){head, .priority = priority}, text, 0);
}

/* A dot at either end stays within the column. */
static Column *add_marks(const BarLayout *layout, Scale *scale, Priority priority)
{
    const Style *style = layout->style;
    return columns_add(layout->columns,
                       (Column){.priority = priority,
                                .width = MIN_MARKS_WIDTH * style->font_size,
                                .stretches = true,
                                .scale = scale,
                                .inset = scale && scale->is_log
                                             ? DOT_RADIUS * style->font_size + style->hairline
                                             : 0});
}

static bool share_says_more(const Ranking *ranking)
{
    const Profile *first = ranking->series[0];
    return ranking->has_shares &&
           !(g_str_equal(first->metric.unit, UNIT_PERCENT) && fabs(first->total - 100) < 1);
}

static void add_for_rows(const BarLayout *layout)
{
    const Profile *profile = layout->ranking->series[0];
    const bool names_metric =
        profile->metric.name && profile_has_rows(profile) && !profile->table->ordered;
    const char *head =
        wording_weight_head(names_metric ? profile->metric.name : profile->metric.unit);
    add(layout, g_ascii_strcasecmp(head, "count") ? head : "count", PRIORITY_ESSENTIAL, value_text);
    if (share_says_more(layout->ranking))
        add(layout, "share", layout->ranking->has_margins ? PRIORITY_MEDIUM : PRIORITY_HIGH,
            share_text);
}

/* The share leads, unless the weight has an interval. */
static void add_for_functions(const BarLayout *layout)
{
    const Ranking *ranking = layout->ranking;
    const char *unit = ranking->series[0]->metric.unit;
    const bool has_both = share_says_more(ranking);
    const bool weight_leads = !ranking->has_shares || ranking->has_margins;
    const Priority second = ranking->has_totals ? PRIORITY_LOW : PRIORITY_HIGH;
    if (has_both || weight_leads)
        add(layout,
            ranking_is_of_self(ranking) && !ranking->has_waits ? "self" : wording_weight_head(unit),
            weight_leads ? PRIORITY_ESSENTIAL : second, value_text);
    if (has_both || !weight_leads)
        add(layout, ranking->has_totals ? "self %" : "share",
            weight_leads ? second : PRIORITY_ESSENTIAL, share_text);
    if (ranking->has_totals && has_both)
        add(layout, "total", PRIORITY_LOW, total_text);
    if (ranking->has_totals)
        add(layout, "total %", PRIORITY_MEDIUM, total_share_text);
    add(layout, "calls", PRIORITY_HIGH, calls_text);
}

/* The number that the bars show comes first, whichever of the three it is. */
static void add_for_waits(BarLayout *layout)
{
    const Profile *profile = layout->ranking->series[0];
    const bool by_longest = profile_has_longest_waits(profile);
    const bool by_count = unit_seconds(profile->metric.unit) == 0;
    add(layout,
        by_longest ? "longest"
        : by_count ? "waits"
                   : "total",
        PRIORITY_ESSENTIAL, by_longest ? longest_wait_text : value_text);
    if (layout->ranking->has_shares)
        add(layout, "share", PRIORITY_LOW, share_text);
    if (by_longest || by_count)
        add(layout, "total", PRIORITY_HIGH, wait_total_text);
    if (!by_count)
        add(layout, "waits", PRIORITY_HIGH, wait_count_text);
    add(layout, "mean", PRIORITY_HIGH, mean_wait_text);
    layout->wait_range = add_marks(layout, &layout->wait_scale, PRIORITY_MEDIUM);
    if (!by_longest)
        add(layout, "longest", PRIORITY_HIGH, longest_wait_text);
}

/* The legend names the series too, so where names are long a swatch will do. */
static void add_for_series(const BarLayout *layout)
{
    const Ranking *ranking = layout->ranking;
    double names_width = 0;
    for (size_t i = 0; i < ranking->series_count; i++) {
        const double name =
            text_width(layout->style, ranking->series[i]->input->name, FACE_REGULAR);
        names_width += name > MAX_SERIES_NAME * layout->style->font_size ? HUGE_VAL : name;
    }
    for (size_t i = 0; i < ranking->series_count; i++) {
        const Column column = {
            names_width <= 0.25 * layout->request->width ? ranking->series[i]->input->name : NULL,
            .priority = PRIORITY_HIGH, .has_swatch = true,
            .swatch = layout->style->theme->series[i]};
        add_column(layout, column, ranking->is_normalized ? share_text : value_text, i);
        if (share_says_more(ranking) && !ranking->is_normalized)
            add_column(layout, (Column){"share", .priority = PRIORITY_LOW}, share_text, i);
    }
}

static void add_for_comparison(const BarLayout *layout)
{
    const Ranking *ranking = layout->ranking;
    CellText *side = ranking->is_normalized ? share_text : value_text;
    add(layout, NULL, PRIORITY_VERY_HIGH, new_or_gone_text);
    const Priority sides = ranking->kind == RANKS_FUNCTIONS ? PRIORITY_LOW : PRIORITY_MEDIUM;
    add_column(layout, (Column){"before", .priority = sides}, side, BEFORE);
    add_column(layout, (Column){"after", .priority = sides}, side, AFTER);
    if (!ranking->is_normalized && ranking->kind != RANKS_FUNCTIONS)
        add_column(layout, (Column){"difference", .priority = PRIORITY_LOW}, difference_text,
                   AFTER);
    add(layout, "change", PRIORITY_ESSENTIAL, percent_change_text);
    add(layout, "95% interval", PRIORITY_LOW, interval_text);
}

void bars_add_columns(BarLayout *layout)
{
    const Ranking *ranking = layout->ranking;
    const double font_size = layout->style->font_size;
    layout->columns = columns_new(
        layout->style, CLAMP(layout->request->width / 50, 0.7 * font_size, 1.5 * font_size));
    layout->names = columns_add(layout->columns, (Column){.priority = PRIORITY_ESSENTIAL});
    if (!ranking->has_mixed_units || ranking->series_count > 1)
        layout->bars = add_marks(layout, layout->marks == MARKS_ROW_BARS ? NULL : &layout->scale,
                                 PRIORITY_VERY_HIGH);
    if (ranking->members && ranking->series_count == 1)
        add(layout, ranking_noun(ranking, 2), PRIORITY_LOW, members_text);
    if (ranking->comparison)
        add_for_comparison(layout);
    else if (ranking->series_count > 1)
        add_for_series(layout);
    else if (ranking->kind == RANKS_WAIT_SITES)
        add_for_waits(layout);
    else if (ranking->kind == RANKS_FUNCTIONS)
        add_for_functions(layout);
    else
        add_for_rows(layout);
}
