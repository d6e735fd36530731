#include "layout/bars/marks.h"

#include "analysis/wait_sites.h"
#include "layout/common/categories.h"

#include <math.h>

typedef struct {
    double min;
    double min_positive;
    double max;
    bool has_fractions;
} Extent;

static void extend(Extent *extent, double value)
{
    if (!isfinite(value))
        return;
    extent->min = fmin(extent->min, value);
    extent->min_positive = fmin(extent->min_positive, value > 0 ? value : HUGE_VAL);
    extent->max = fmax(extent->max, value);
    extent->has_fractions |= value != trunc(value);
}

/* A weight of a series in the unit of the layout's scale. */
static double measure(const BarLayout *layout, size_t series, double weight)
{
    return layout->marks_shares ? profile_share(layout->ranking->series[series], weight) : weight;
}

/* The sum of many small rows would dwarf the rows that are the subject. */
static bool has_marks(const BarLayout *layout, const RankedRow *row)
{
    return row != &layout->ranking->sums[SUM_OTHERS];
}

static void extend_by_row(Extent *extent, const BarLayout *layout, const RankedRow *row)
{
    if (layout->marks == MARKS_CHANGES) {
        const Change change = ranking_change(layout->ranking, row);
        extend(extent, change.percent);
        extend(extent, change.low);
        extend(extent, change.high);
        return;
    }
    for (size_t i = 0; i < layout->ranking->series_count; i++) {
        extend(extent, measure(layout, i, row->values[i].value));
        extend(extent, measure(layout, i, row->values[i].value + row->values[i].margin));
    }
    if (layout->ranking->has_totals)
        extend(extent, measure(layout, 0, row->values[0].total));
}

static Scale log_scale(Extent extent, const char *unit)
{
    const double min = fmin(extent.min_positive, extent.max);
    return scale_logarithmic(min > 0 ? min : 1, extent.max, unit);
}

static Scale change_scale(const BarLayout *layout, Extent extent)
{
    const Ranking *ranking = layout->ranking;
    const double fixed = profile_share(ranking->series[BEFORE], layout->request->options.axis_max);
    Scale scale = {extent.min, extent.max, ranking->is_normalized ? "points" : UNIT_PERCENT,
                   .is_signed = true};
    if (fixed > 0 || scale.high - scale.low < 1e-6) {
        scale.high = fixed > 0 ? fixed : 1;
        scale.low = -scale.high;
    }
    return scale;
}

static Scale value_scale(const BarLayout *layout, Extent extent)
{
    const char *unit =
        layout->marks_shares ? UNIT_PERCENT : layout->ranking->series[0]->metric.unit;
    const double fixed = measure(layout, 0, layout->request->options.axis_max);
    extent.max = fixed > 0 ? fixed : extent.max;
    if (layout->marks == MARKS_DOTS)
        return log_scale(extent, unit);
    return (Scale){0, extent.max > 0 ? extent.max : 1, unit, .is_whole = !extent.has_fractions};
}

static Marks marks_for(const Ranking *ranking, const ChartOptions *options)
{
    if (options->log && !ranking->has_mixed_units)
        return MARKS_DOTS;
    if (ranking->comparison)
        return MARKS_CHANGES;
    return ranking->has_mixed_units ? MARKS_ROW_BARS : MARKS_BARS;
}

void bars_choose_scales(BarLayout *layout)
{
    const Ranking *ranking = layout->ranking;
    const ChartOptions *options = &layout->request->options;
    layout->marks = marks_for(ranking, options);
    layout->marks_shares = ranking->is_normalized ||
                           (ranking->kind == RANKS_FUNCTIONS && ranking->series_count == 1 &&
                            ranking->has_shares && !ranking->has_margins && options->axis_max == 0);
    Extent values = {.min_positive = INFINITY};
    Extent waits = values;
    for (guint i = 0; i < layout->visible.rows->len; i++) {
        const RankedRow *row = visible_row(&layout->visible, i);
        if (!has_marks(layout, row))
            continue;
        extend_by_row(&values, layout, row);
        extend(&waits, row->waits.total / row->waits.count);
        extend(&waits, row->waits.longest);
    }
    layout->scale =
        layout->marks == MARKS_CHANGES ? change_scale(layout, values) : value_scale(layout, values);
    layout->wait_scale = log_scale(waits, UNIT_MICROSECONDS);
}

/* One row being drawn. */
typedef struct {
    const BarLayout *layout;
    const Ranking *ranking;
    const Style *style;
    Plot *plot;
    Drawing *drawing;
    const RankedRow *row;
    Scale scale;
    ItemId label;
} RowPainter;

static double middle_of(Box box)
{
    return box.y + box.height / 2;
}

/* Greys tell series apart, so they cannot also fade. */
static Paint faded_unless_match(const RowPainter *painter, Paint paint)
{
    const Theme *theme = painter->style->theme;
    if (painter->row->is_match || !painter->ranking->has_matches)
        return paint;
    if (!theme->is_grey)
        return theme_muted(theme, paint);
    if (painter->ranking->series_count == 1)
        paint.fill = color_mix(paint.fill, theme->background, 0.45);
    return paint;
}

/* A break near the end of a bar that is longer than its axis. */
static void draw_break(const RowPainter *painter, Box bar, bool at_right)
{
    const double depth = fmin(bar.height / 2, bar.width) * (at_right ? -1 : 1);
    const double end = (at_right ? bar.x + bar.width : bar.x) + depth;
    const PathStep steps[] = {{STEP_MOVE, .to = {end + depth, bar.y}},
                              {STEP_LINE, .to = {end, middle_of(bar)}},
                              {STEP_LINE, .to = {end + depth, bar.y + bar.height}}};
    drawing_add_path(painter->drawing, steps, G_N_ELEMENTS(steps),
                     (Stroke){.width = 0.15 * painter->style->font_size},
                     painter->style->theme->background);
    plot_note(painter->plot, "A broken bar is longer than the axis.");
}

/* Returns its exact box. What is more than nothing is drawn at least as a hairline. */
static Box draw_bar(const RowPainter *painter, Box lane, double value, Paint paint)
{
    const double zero = scale_position(&painter->scale, 0);
    const double end = isfinite(value) ? scale_position(&painter->scale, value) : zero;
    const Box bar = {fmin(zero, end), lane.y, fabs(end - zero), lane.height};
    if (!isfinite(value) || !(value > 0 || (value < 0 && painter->scale.is_signed)))
        return bar;
    const double width = fmax(bar.width, painter->style->hairline);
    draw_area(painter->drawing, painter->style,
              (Box){value > 0 ? zero : zero - width, bar.y, width, bar.height},
              faded_unless_match(painter, paint));
    if (!scale_contains(&painter->scale, value))
        draw_break(painter, bar, value > 0);
    return bar;
}

static Box draw_point(const RowPainter *painter, Box lane, double value, Paint paint)
{
    const Style *style = painter->style;
    const double radius = fmin(DOT_RADIUS * style->font_size, lane.height / 2 + style->hairline);
    const Point center = {scale_position(&painter->scale, value), middle_of(lane)};
    plot_note(painter->plot, "The axis is logarithmic.");
    if (value <= 0) {
        plot_note(painter->plot, "Zero has no dot.");
    } else if (value > painter->scale.high * (1 + 1e-9)) {
        plot_note(painter->plot, "What lies past the axis has no dot.");
    } else if (value > 0) {
        if (style->theme->is_grey)
            draw_dot(painter->drawing, center, radius + style->hairline, style->theme->ink);
        draw_dot(painter->drawing, center, radius, faded_unless_match(painter, paint).fill);
    }
    return (Box){center.x - radius, lane.y, 2 * radius, lane.height};
}

static void add_tooltip(const RowPainter *painter, size_t series, double weight, const char *suffix,
                        Box box)
{
    const Ranking *ranking = painter->ranking;
    const RankedRow *row = painter->row;
    const bool is_labelled = !*suffix && (series == 0 || ranking->comparison);
    const ItemId label = is_labelled ? painter->label : NO_ITEM;
    g_autofree char *own = ranking->kind == RANKS_WAIT_SITES ? wait_label(row->name, row->caller)
                                                             : g_strdup(row->name);
    g_autofree char *name = g_strconcat(own, isnan(weight) ? " (not counted)" : suffix, NULL);
    if (isnan(weight))
        drawing_add_tooltip(painter->drawing, name, box, label);
    else
        draw_tooltip_in_unit(painter->drawing, name, weight, ranking_unit(ranking, row, series),
                             profile_share(ranking->series[series], weight), box, label);
}

static Box draw_weight(const RowPainter *painter, Box lane, size_t series, double weight,
                       Paint paint)
{
    const double value = measure(painter->layout, series, weight);
    return (painter->layout->marks == MARKS_DOTS ? draw_point : draw_bar)(painter, lane, value,
                                                                          paint);
}

/* Lighter in a grey theme, so that the black line of an interval shows on it. */
static Paint plain_paint(const RowPainter *painter)
{
    const Theme *theme = painter->style->theme;
    const Color fill =
        painter->ranking->kind == RANKS_FUNCTIONS ? theme->self : theme->series[0].fill;
    const bool lightens = theme->is_grey && painter->ranking->has_margins;
    return (Paint){.fill = lightens ? color_mix(fill, theme->background, 0.4) : fill};
}

static Paint value_paint(const RowPainter *painter, size_t series)
{
    const Theme *theme = painter->style->theme;
    if (painter->ranking->series_count > 1)
        return theme->series[series];
    if (painter->row->is_sum)
        return theme_neutral_paint(theme);
    if (painter->row->is_match)
        return (Paint){.fill = theme->highlight};
    const FrameKind kind = painter->row->wait_kind;
    if (kind != KIND_UNSTATED) {
        plot_add_legend(painter->plot, kind_name(kind), theme_kind_paint(theme, kind));
        return theme_kind_paint(theme, kind);
    }
    if (painter->ranking->has_waits && painter->ranking->kind == RANKS_FUNCTIONS)
        plot_add_legend(painter->plot, "running", plain_paint(painter));
    const Groups *categories = painter->layout->categories;

    if (categories) {
        const SymbolId found = symbols_find(categories->names, span_of(painter->row->name), false);
        return chart_paint_of(painter->layout->request, painter->row->name,
                              category_paint(theme, categories, MIN(found, categories->rest)));
    }
    return plain_paint(painter);
}

/* A legend ignores a label that it has, so inputs of one name get their numbers. */
static void add_series_legend(const RowPainter *painter, size_t series)
{
    const Ranking *ranking = painter->ranking;
    const Profile *profile = ranking->series[series];
    g_autoptr(GString) label = g_string_new(profile->input->name);
    for (size_t other = 0; other < series; other++) {
        if (g_str_equal(ranking->series[other]->input->name, profile->input->name))
            g_string_printf(label, "%s #%zu", profile->input->name, series + 1);
    }
    if (ranking->has_shares && !ranking->comparison &&
        !g_str_equal(profile->metric.unit, UNIT_PERCENT))
        g_string_append_printf(label, " (%s)",
                               number_with_unit(profile->total, profile->metric.unit).text);
    plot_add_legend(painter->plot, label->str, painter->style->theme->series[series]);
}

static void draw_value(const RowPainter *painter, Box lane, size_t series)
{
    const SeriesValue value = painter->row->values[series];
    const Theme *theme = painter->style->theme;
    if (painter->ranking->series_count > 1)
        add_series_legend(painter, series);
    if (!value.is_listed)
        return;
    if (painter->ranking->has_totals && value.total > value.value) {
        const Paint paint = {.fill = theme->total};
        add_tooltip(painter, series, value.total, " with callees",
                    draw_weight(painter, lane, series, value.total, paint));
        plot_add_legend(painter->plot, "self", plain_paint(painter));
        plot_add_legend(painter->plot, "total, with callees", paint);
    }
    add_tooltip(painter, series, value.value, "",
                draw_weight(painter, lane, series, value.value, value_paint(painter, series)));
    if (value.margin > 0) {
        scale_draw_interval(&painter->scale, painter->drawing, painter->style, middle_of(lane),
                            measure(painter->layout, series, value.value - value.margin),
                            measure(painter->layout, series, value.value + value.margin));
    }
}

/* Each series has a lane, on the pixel grid if `band` is. */
static void draw_values(const RowPainter *painter, Box band)
{
    const Style *style = painter->style;
    const size_t count = painter->ranking->series_count;
    const double pixel = style_pixel(style);
    const double exact = band.height / (double)count;
    Box lane = band;
    lane.height = exact >= pixel ? floor(exact / pixel + 0.01) * pixel : exact;
    lane.y +=
        fmax(floor((band.height - (double)count * lane.height) / 2 / pixel + 0.51), 0) * pixel;
    /* This leads the eye to a dot. It runs the whole way, since a length would mislead. */
    const Column *column = painter->layout->bars;
    if (painter->layout->marks == MARKS_DOTS && count == 1)
        draw_horizontal_rule(painter->drawing, style, column->left, column->left + column->width,
                             middle_of(band), style->theme->grid);
    for (size_t i = 0; i < count; i++, lane.y += lane.height)
        draw_value(painter, lane, i);
}

/* Nobody says of a rate that fell that it grew. */
static bool has_rates(const Profile *profile)
{
    bool found = profile->metric.better == BETTER_HIGHER;
    for (size_t row = 0; !found && profile_has_rows(profile) && row < profile->table->rows->len;
         row++) {
        const char *unit = table_row_at(profile->table, row)->unit;
        found = unit && unit_is_rate(unit);
    }
    return found;
}

static const char *change_legend(const Ranking *ranking, bool is_colored, bool grew)
{
    if (is_colored && has_rates(ranking->series[AFTER]))
        return grew ? "worse" : "better";
    if (!ranking_has_causes(ranking))
        return !is_colored ? "no clear change" : grew ? "grew" : "shrank";
    if (is_colored)
        return grew ? "cause that grew" : "cause that shrank";
    return "change of self";
}

/* Length gives the size of a change, so colour gives only its direction. */
static void draw_change(const RowPainter *painter, Box band)
{
    const Theme *theme = painter->style->theme;
    const Change change = ranking_change(painter->ranking, painter->row);
    const bool is_colored = bars_colors_change(painter->ranking, painter->row, change);
    const Paint paint = is_colored ? theme_change_paint(theme, change.cost > 0 ? 100 : -100, 100)
                                   : theme_neutral_paint(theme);
    add_tooltip(painter, AFTER, change.after, "", draw_bar(painter, band, change.percent, paint));
    if (fabs(change.percent) > 0)
        plot_add_legend(painter->plot, change_legend(painter->ranking, is_colored, change.cost > 0),
                        paint);
    if (change.low < change.high) {
        scale_draw_interval(&painter->scale, painter->drawing, painter->style, middle_of(band),
                            change.low, change.high);
        plot_note(painter->plot, "Lines are 95%% intervals.");
    }
}

static void draw_wait_range(const RowPainter *painter, double y)
{
    const Style *style = painter->style;
    const WaitSite *waits = &painter->row->waits;
    const double mean = scale_position(&painter->layout->wait_scale, waits->total / waits->count);
    const double longest = scale_position(&painter->layout->wait_scale, waits->longest);
    const Color color = faded_unless_match(painter, (Paint){.fill = style->theme->self}).fill;
    const double line = style_snap(style, 0.12 * style->font_size);
    const double radius = 0.85 * DOT_RADIUS * style->font_size;
    drawing_add_rect(painter->drawing, (Box){mean, y - line / 2, fmax(longest - mean, 0), line},
                     color);
    drawing_add_rect(painter->drawing,
                     (Box){longest - line / 2, y - 1.4 * radius, line, 2.8 * radius}, color);
    draw_dot(painter->drawing, (Point){mean, y}, radius, color);
    plot_note(painter->plot, "Lines run from the mean wait (dot) to the longest, on a log axis.");
}

static Scale scale_of_row(const BarLayout *layout, const RankedRow *row)
{
    Scale scale = {.start = layout->bars->left, .length = layout->bars->width};
    for (size_t i = 0; i < layout->ranking->series_count; i++)
        scale.high = fmax(scale.high, row->values[i].value + row->values[i].margin);
    return scale;
}

void bars_draw_marks(const BarLayout *layout, Plot *plot, Drawing *drawing, const RankedRow *row,
                     Box band, ItemId label)
{
    if (!has_marks(layout, row))
        return;
    RowPainter painter = {layout, layout->ranking, layout->style, plot, drawing,
                          row,    layout->scale,   label};
    if (!column_is_shown(layout->bars)) {
        const size_t series = layout->ranking->comparison ? AFTER : 0;
        add_tooltip(&painter, series, row->values[series].value, "", band);
    } else if (layout->marks == MARKS_CHANGES) {
        draw_change(&painter, band);
    } else {
        if (layout->marks == MARKS_ROW_BARS)
            painter.scale = scale_of_row(layout, row);
        draw_values(&painter, band);
    }
    if (column_is_shown(layout->wait_range) && row->waits.longest > 0)
        draw_wait_range(&painter, middle_of(band));
}
