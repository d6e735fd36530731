#include "layout/bars/cells.h"

#include "layout/bars/marks.h"
#include "layout/common/wording.h"

#include <math.h>

/* In ems. */
#define MIN_MARKS_WIDTH 7.0
#define MAX_SERIES_NAME 10.0

/* What a cell is made from. */
typedef struct {
    const BarData *data;
    const BarRow *row;
    size_t series;
    Change change; /* in a comparison */
} Source;

typedef NumberText CellText(const Source *source);

static const NumberText EMPTY = {""};
static const NumberText ABSENT = {"–"};

/* Counters differ in unit, so each cell prints its own, unless the counter's name gives it. */
static NumberText weight_text(const Source *source, double weight, double margin)
{
    const char *own_unit = source->row->values[source->series].unit;
    const char *unit = bar_unit(source->data, source->row, source->series);
    const bool needs_unit =
        own_unit && !number_shows_unit(unit) && !strstr(source->row->name, unit);
    const NumberText number =
        source->data->kind == BARS_OF_FUNCTIONS && margin == 0
            ? number_weight(weight, unit, source->data->series[source->series]->total)
            : number_with_margin(weight, margin, unit);
    return needs_unit ? number_printf("%s %s", number.text, unit) : number;
}

static NumberText share_of(const Source *source, double weight)
{
    return isnan(weight)
               ? EMPTY
               : number_percent(profile_share(source->data->series[source->series], weight));
}

/* A cause's row is of its weight with callees. */
static SeriesValue value_of(const Source *source)
{
    if (!source->row->cause)
        return source->row->values[source->series];
    const double weight = source->series == BEFORE ? source->change.before : source->change.after;
    return (SeriesValue){weight, .is_listed = weight > 0};
}

static NumberText value_text(const Source *source)
{
    const SeriesValue value = value_of(source);
    if (!value.is_listed)
        return source->row->is_sum ? EMPTY : ABSENT;
    return isnan(value.value) ? (NumberText){"not counted"}
                              : weight_text(source, value.value, value.margin);
}

static NumberText share_text(const Source *source)
{
    const SeriesValue value = value_of(source);
    return value.is_listed ? share_of(source, value.value) : value_text(source);
}

static NumberText total_text(const Source *source)
{
    return source->row->is_sum ? EMPTY : weight_text(source, value_of(source).total, 0);
}

static NumberText total_share_text(const Source *source)
{
    return share_of(source, value_of(source).total);
}

static NumberText calls_text(const Source *source)
{
    return source->row->calls > 0 ? number_grouped(source->row->calls) : EMPTY;
}

static NumberText members_text(const Source *source)
{
    const SymbolId group = source->row->symbol;
    const uint32_t members = group == NO_SYMBOL ? 0 : source->data->groups->members[group];
    return members > 0 ? number_grouped(members) : EMPTY;
}

static NumberText wait_total_text(const Source *source)
{
    return number_in_column(source->row->waits.total, UNIT_MICROSECONDS);
}

static NumberText wait_count_text(const Source *source)
{
    return number_grouped(source->row->waits.count);
}

static NumberText mean_wait_text(const Source *source)
{
    const WaitSite *waits = &source->row->waits;
    return waits->count > 0 ? number_in_column(waits->total / waits->count, UNIT_MICROSECONDS)
                            : EMPTY;
}

static NumberText longest_wait_text(const Source *source)
{
    return number_in_column(source->row->waits.longest, UNIT_MICROSECONDS);
}

/* A function with a few samples may be missing from one side by chance. */
static NumberText new_or_gone_text(const Source *source)
{
    const BarRow *row = source->row;
    if (row->is_sum || (source->data->kind == BARS_OF_FUNCTIONS &&
                        !bars_colors_change(source->data, row, source->change)))
        return EMPTY;
    if (row->cause ? row->cause->is_new : !row->values[BEFORE].is_listed)
        return (NumberText){"new"};
    return (row->cause ? row->cause->is_gone : !row->values[AFTER].is_listed) ? (NumberText){"gone"}
                                                                              : EMPTY;
}

static bool has_change(const Source *source)
{
    return (source->data->can_be_summed || !source->row->is_sum) && !isnan(source->change.percent);
}

static NumberText difference_text(const Source *source)
{
    const double difference = source->change.after - source->change.before;
    if (!has_change(source) || isnan(difference))
        return EMPTY;
    const char *sign = difference > 0 ? "+" : difference < 0 ? "−" : "";
    return number_printf("%s%s", sign, weight_text(source, fabs(difference), 0).text);
}

static NumberText percent_change_text(const Source *source)
{
    const bool is_known = has_change(source) && isfinite(source->change.percent);
    return is_known ? comparison_change_text(source->data->comparison, source->change) : EMPTY;
}

static NumberText interval_text(const Source *source)
{
    return comparison_interval_text(source->data->comparison, source->change);
}

static Color cell_color(const Theme *theme, const Source *source, const Column *column)
{
    const bool leads = column->priority >= PRIORITY_VERY_HIGH || column->has_swatch;
    if (!leads || source->row->is_sum || isnan(source->row->values[source->series].value))
        return theme->muted;
    if (!source->data->comparison)
        return theme->ink;
    return bars_colors_change(source->data, source->row, source->change)
               ? theme_change_ink(theme, source->change.percent)
               : theme->muted;
}

static void add_column(const BarLayout *layout, Column column, CellText *text, size_t series)
{
    column.max_width = 0.7 * layout->request->width;
    Column *added = columns_add(layout->columns, column);
    for (guint i = 0; i < layout->visible.rows->len; i++) {
        Source source = {layout->data, visible_row(&layout->visible, i), .series = series};
        if (layout->data->comparison)
            source.change = bar_change(layout->data, source.row);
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

static bool share_says_more(const BarData *data)
{
    const Profile *first = data->series[0];
    return data->has_shares &&
           !(g_str_equal(first->unit, UNIT_PERCENT) && fabs(first->total - 100) < 1);
}

static void add_for_rows(const BarLayout *layout)
{
    const Profile *profile = layout->data->series[0];
    const bool names_metric =
        profile->metric && profile_has_rows(profile) && !profile->table->ordered;
    const char *head = wording_weight_head(names_metric ? profile->metric : profile->unit);
    add(layout, g_ascii_strcasecmp(head, "count") ? head : "count", PRIORITY_ESSENTIAL, value_text);
    if (share_says_more(layout->data))
        add(layout, "share", layout->data->has_margins ? PRIORITY_MEDIUM : PRIORITY_HIGH,
            share_text);
}

/* The share leads, unless the weight has an interval. */
static void add_for_functions(const BarLayout *layout)
{
    const BarData *data = layout->data;
    const char *unit = data->series[0]->unit;
    const bool has_both = share_says_more(data);
    const bool weight_leads = !data->has_shares || data->has_margins;
    const Priority second = data->has_totals ? PRIORITY_LOW : PRIORITY_HIGH;
    if (has_both || weight_leads)
        add(layout, bar_data_is_of_self(data) ? "self" : wording_weight_head(unit),
            weight_leads ? PRIORITY_ESSENTIAL : second, value_text);
    if (has_both || !weight_leads)
        add(layout, data->has_totals ? "self %" : "share",
            weight_leads ? second : PRIORITY_ESSENTIAL, share_text);
    if (data->has_totals && has_both)
        add(layout, "total", PRIORITY_LOW, total_text);
    if (data->has_totals)
        add(layout, "total %", PRIORITY_MEDIUM, total_share_text);
    add(layout, "calls", PRIORITY_HIGH, calls_text);
}

/* The number that the bars show comes first, whichever of the three it is. */
static void add_for_waits(BarLayout *layout)
{
    const Profile *profile = layout->data->series[0];
    const bool by_longest = profile_has_rows(profile);
    const bool by_count = unit_seconds(profile->unit) == 0;
    add(layout,
        by_longest ? "longest"
        : by_count ? "waits"
                   : "total",
        PRIORITY_ESSENTIAL, by_longest ? longest_wait_text : value_text);
    if (layout->data->has_shares)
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
    const BarData *data = layout->data;
    double names_width = 0;
    for (size_t i = 0; i < data->series_count; i++) {
        const double name = text_width(layout->style, data->series[i]->name, FACE_REGULAR);
        names_width += name > MAX_SERIES_NAME * layout->style->font_size ? HUGE_VAL : name;
    }
    for (size_t i = 0; i < data->series_count; i++) {
        const Column column = {names_width <= 0.25 * layout->request->width ? data->series[i]->name
                                                                            : NULL,
                               .priority = PRIORITY_HIGH, .has_swatch = true,
                               .swatch = layout->style->theme->series[i]};
        add_column(layout, column, data->is_normalized ? share_text : value_text, i);
        if (share_says_more(data) && !data->is_normalized)
            add_column(layout, (Column){"share", .priority = PRIORITY_LOW}, share_text, i);
    }
}

static void add_for_comparison(const BarLayout *layout)
{
    const BarData *data = layout->data;
    CellText *side = data->is_normalized ? share_text : value_text;
    add(layout, NULL, PRIORITY_VERY_HIGH, new_or_gone_text);
    const Priority sides = data->kind == BARS_OF_FUNCTIONS ? PRIORITY_LOW : PRIORITY_MEDIUM;
    add_column(layout, (Column){"before", .priority = sides}, side, BEFORE);
    add_column(layout, (Column){"after", .priority = sides}, side, AFTER);
    if (!data->is_normalized && data->kind != BARS_OF_FUNCTIONS)
        add_column(layout, (Column){"difference", .priority = PRIORITY_LOW}, difference_text,
                   AFTER);
    add(layout, "change", PRIORITY_ESSENTIAL, percent_change_text);
    add(layout, "95% interval", PRIORITY_LOW, interval_text);
}

void bars_add_columns(BarLayout *layout)
{
    const BarData *data = layout->data;
    const double font_size = layout->style->font_size;
    layout->columns = columns_new(
        layout->style, CLAMP(layout->request->width / 50, 0.7 * font_size, 1.5 * font_size));
    layout->names = columns_add(layout->columns, (Column){.priority = PRIORITY_ESSENTIAL});
    if (!data->has_mixed_units || data->series_count > 1)
        layout->bars = add_marks(layout, layout->marks == MARKS_ROW_BARS ? NULL : &layout->scale,
                                 PRIORITY_VERY_HIGH);
    if (data->groups->members && data->series_count == 1)
        add(layout, bar_noun(data, 2), PRIORITY_LOW, members_text);
    if (data->comparison)
        add_for_comparison(layout);
    else if (data->series_count > 1)
        add_for_series(layout);
    else if (data->kind == BARS_OF_WAITS)
        add_for_waits(layout);
    else if (data->kind == BARS_OF_FUNCTIONS)
        add_for_functions(layout);
    else
        add_for_rows(layout);
}
