#include "layout/tree/cells.h"

#include "layout/common/wording.h"

#include <math.h>

/* The most of the width that numbers may take. */
#define NUMBERS_PART 0.27
#define NARROW_NUMBERS_PART 0.2

typedef enum {
    NUMBER_WAITS,
    NUMBER_WEIGHT,
    NUMBER_TOTAL,
    NUMBER_CHANGE,
    NUMBER_SELF,
} NumberKind;

static const NumberText NOTHING = {"·"};

/* For each node, the waits in and under it. */
static double *count_waits(const Profile *profile)
{
    double *waits = g_new0(double, profile->tree->count);
    for (guint i = 0; i < profile->waits->len; i++) {
        const WaitSite *site = &g_array_index(profile->waits, WaitSite, i);
        waits[site->node] += site->count;
    }
    for (NodeId id = profile->tree->count - 1; id > ROOT; id--)
        waits[profile_node(profile, id)->parent] += waits[id];
    return waits;
}

static NumberText number_of(const TreeLayout *layout, const TreeRow *row, NumberKind kind,
                            const double *waits)
{
    const Profile *profile = layout->profile;
    if (kind == NUMBER_WEIGHT)
        return number_weight(row_total(layout, row), profile->metric.unit, profile->total);
    if (kind == NUMBER_TOTAL)
        return number_percent(profile_share(profile, row_total(layout, row)));
    if (row->last == ROOT)
        return (NumberText){""};
    if (kind == NUMBER_WAITS)
        return number_grouped(waits[row->last]);
    if (kind == NUMBER_SELF) {
        const double self = profile_share(profile, row_self(layout, row));
        return self > 1e-9 ? number_percent(self) : NOTHING;
    }
    const Change change = comparison_of_node(layout->comparison, row->last);
    return fabs(change.percent) >= 0.05 ? comparison_change_text(layout->comparison, change)
                                        : NOTHING;
}

static Color number_color(const TreeLayout *layout, const TreeRow *row, NumberKind kind)
{
    const Theme *theme = layout->style->theme;
    if (row->last == ROOT)
        return theme->muted;
    if (kind == NUMBER_CHANGE) {
        const Change change = comparison_of_node(layout->comparison, row->last);
        return change.stands_out ? theme_change_ink(theme, change.percent) : theme->muted;
    }
    const bool leads = kind == NUMBER_TOTAL || (kind == NUMBER_SELF && row_is_hot(layout, row));
    return leads ? theme->ink : theme->muted;
}

/* The least width is that of a usual share, so that the columns of panels line up. */
static void add_numbers(const TreeLayout *layout, NumberKind kind, const char *head,
                        Priority priority)
{
    g_autofree double *waits = kind == NUMBER_WAITS ? count_waits(layout->profile) : NULL;
    const double width = text_width(layout->style, "88.8%", FACE_REGULAR);
    Column *column =
        columns_add(layout->columns, (Column){head, .priority = priority, .width = width});
    for (size_t i = 0; i < layout->rows.count; i++) {
        const TreeRow *row = &layout->rows.items[i];
        columns_add_cell(layout->columns, column, number_of(layout, row, kind, waits).text,
                         number_color(layout, row, kind), FACE_REGULAR);
    }
}

static Scale choose_scale(const TreeLayout *layout)
{
    const ChartOptions *options = &layout->request->options;
    if (options->axis_max > 0)
        return (Scale){0, options->axis_max, layout->profile->metric.unit, .labels_end = true};
    double share = options->normalize && !layout->comparison ? 100 : 1e-9;
    for (size_t i = 0; i < layout->rows.count; i++) {
        const TreeRow *row = &layout->rows.items[i];
        const double before =
            row->last == ROOT ? 0 : scaled_total_before(layout->comparison, row->last);
        share = fmax(share, profile_share(layout->profile, fmax(row_total(layout, row), before)));
    }
    /* perf's rounded shares may add up to 100.1%, which should not make a scale end at 120%. */
    const double step = scale_round_step(0.998 * share, UNIT_PERCENT, 10);
    return (Scale){0, ceil(0.998 * share / step) * step, UNIT_PERCENT, .labels_end = true};
}

double tree_add_columns(TreeLayout *layout)
{
    const Style *style = layout->style;
    const Profile *profile = layout->profile;
    const double width = layout->request->width;
    const bool is_narrow = layout_is_narrow(layout);
    /* Waits end in leaves, so their time says more than a column of self. */
    const bool has_waits = profile_has_waits(profile) && unit_seconds(profile->metric.unit) > 0;
    layout->columns = columns_new(style, (is_narrow ? 0.55 : 1.1) * style->font_size);
    if (has_waits)
        add_numbers(layout, NUMBER_WAITS, "waits", PRIORITY_MEDIUM);
    if (!g_str_equal(profile->metric.unit, UNIT_PERCENT))
        add_numbers(layout, NUMBER_WEIGHT, wording_weight_head(profile->metric.unit),
                    has_waits ? PRIORITY_HIGH : PRIORITY_LOW);
    add_numbers(layout, NUMBER_TOTAL, profile->is_reversed ? "share" : "total", PRIORITY_ESSENTIAL);
    if (!profile->is_reversed)
        add_numbers(layout, NUMBER_SELF, "self", has_waits ? PRIORITY_LOW : PRIORITY_HIGH);
    if (layout->comparison)
        add_numbers(layout, NUMBER_CHANGE, "change", PRIORITY_ESSENTIAL);
    columns_drop(layout->columns, PRIORITY_HIGH,
                 (is_narrow ? NARROW_NUMBERS_PART : NUMBERS_PART) * width);

    layout->scale = choose_scale(layout);
    const double bars = fmin((is_narrow ? 0.125 : 0.14) * width, 16 * style->font_size);
    columns_add(layout->columns,
                (Column){.width = style_snap(style, bars), .scale = &layout->scale});
    return columns_place(layout->columns, 0);
}

static double weight_x(const TreeLayout *layout, double weight)
{
    const bool is_share = layout->request->options.axis_max == 0;
    return scale_position(&layout->scale,
                          is_share ? profile_share(layout->profile, weight) : weight);
}

/* The part of a bar between two weights. */
static Box bar_box(const TreeLayout *layout, double y, double from, double to)
{
    const double height = style_snap(layout->style, 0.66 * layout->line_height);
    const double left = weight_x(layout, from);
    return (Box){left, y - height / 2, weight_x(layout, to) - left, height};
}

static void draw_total(const TreeLayout *layout, Drawing *drawing, const TreeRow *row, double y,
                       Paint paint)
{
    Box bar = bar_box(layout, y, 0, row_total(layout, row));
    bar.width = fmax(bar.width, layout->style->hairline);
    draw_area(drawing, layout->style, bar, paint);
}

static void draw_change(const TreeLayout *layout, Plot *plot, Drawing *drawing, const TreeRow *row,
                        double y)
{
    const Theme *theme = layout->style->theme;
    const Paint grey = theme_neutral_paint(theme);
    draw_total(layout, drawing, row, y, grey);
    plot_add_legend(plot, "same, or noise", grey);
    if (!comparison_of_node(layout->comparison, row->last).stands_out)
        return;
    const double before = scaled_total_before(layout->comparison, row->last);
    const double after = row_total(layout, row);
    const Paint paint = theme_change_paint(theme, after > before ? 100 : -100, 100);
    draw_area(drawing, layout->style, bar_box(layout, y, fmin(before, after), fmax(before, after)),
              paint);
    plot_add_legend(plot, after > before ? "grew" : "shrank", paint);
}

static Paint total_paint(TreeLayout *layout, const TreeRow *row)
{
    const Theme *theme = layout->style->theme;
    Symbol frame = *tree_frame(layout, row->last);
    const ColorBy color_by = layout->request->options.color_by;
    if (layout->is_colored) {
        /* Shades by name tell touching frames apart; between bars they would only be noise. */
        frame.name = color_by == COLOR_BY_NAME ? frame.name : "";
        return coloring_paint(&layout->coloring, &frame, row->last);
    }
    if (frame.kind < KIND_COMMAND)
        return (Paint){.fill = theme->total};
    return theme_kind_paint(theme, frame.kind);
}

static void draw_weights(TreeLayout *layout, Plot *plot, Drawing *drawing, const TreeRow *row,
                         double y)
{
    const Theme *theme = layout->style->theme;
    Paint total = total_paint(layout, row);
    Paint self = {.fill = total.fill == theme->total ? theme->self
                                                     : color_mix(total.fill, theme->ink, 0.5)};
    if (row->is_match) {
        self.fill = theme->highlight;
    } else if (layout->matches) {
        total = theme_muted(theme, total);
        self = theme_muted(theme, self);
    }
    draw_total(layout, drawing, row, y, total);
    const Box own = bar_box(layout, y, 0, row_self(layout, row));
    if (own.width >= layout->style->hairline / 2)
        drawing_add_rect(drawing, own, self.fill);
    if (!layout->is_colored && !layout->profile->is_reversed) {
        plot_add_legend(plot, "self", (Paint){.fill = theme->self});
        plot_add_legend(plot, "callees", (Paint){.fill = theme->total});
    }
    if (!layout->is_colored && row_is_wait(layout, row))
        plot_add_legend(plot, kind_name(tree_frame(layout, row->last)->kind), total);
}

void tree_draw_bar(TreeLayout *layout, Plot *plot, Drawing *drawing, const TreeRow *row, double y)
{
    if (row->last == ROOT)
        draw_total(layout, drawing, row, y, (Paint){.fill = layout->style->theme->grid});
    else if (layout->comparison)
        draw_change(layout, plot, drawing, row, y);
    else
        draw_weights(layout, plot, drawing, row, y);
}
