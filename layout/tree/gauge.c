#include "layout/tree/gauge.h"

#include "layout/common/axis.h"

#include <math.h>

static double row_before(const Sheet *sheet, const Row *row)
{
    return row->last == ROOT ? 0 : total_before(&sheet->request->input, row->last);
}

static double choose_span(const Sheet *sheet)
{
    const ChartOptions *options = &sheet->request->options;
    if (options->axis_max > 0)
        return options->axis_max;
    double share = options->normalize && !sheet->comparison ? 100 : 1e-9;
    for (guint i = 0; i < sheet->outline.rows->len; i++) {
        const Row *row = outline_row(&sheet->outline, i);
        const double weight = fmax(row_total(sheet, row), row_before(sheet, row));
        share = fmax(share, profile_share(sheet->profile, weight));
    }
    /* What perf's rounding adds should not make a scale end at 120%. */
    const double step = axis_step(0.998 * share, UNIT_PERCENT, 10);
    return ceil(0.998 * share / step) * step * sheet->profile->total / 100;
}

Gauge gauge_new(const Sheet *sheet, double left)
{
    const Style *style = sheet->style;
    const double width = sheet->request->width;
    const double part = sheet_is_narrow(sheet) ? 0.125 : 0.14;
    Gauge gauge = {style_snap(style, left),
                   style_snap(style, fmin(part * width, 16 * style->font_size)),
                   .span = choose_span(sheet)};
    if (sheet->request->options.color_by != COLOR_BY_DEFAULT)
        gauge.coloring = coloring_new(sheet->request);
    return gauge;
}

void gauge_draw_scale(const Gauge *gauge, const Sheet *sheet, Line heads, double top, double bottom)
{
    const Style *style = sheet->style;
    const double right = gauge->left + gauge->width;
    const NumberText end =
        sheet->request->options.axis_max > 0
            ? axis_label(gauge->span, sheet->profile->unit)
            : axis_label(profile_share(sheet->profile, gauge->span), UNIT_PERCENT);
    const double spare = gauge->width - text_width(style, end.text, FACE_REGULAR);
    if (spare >= 0)
        draw_text(heads.drawing, style, (Point){right, heads.middle},
                  (Pen){style->theme->muted, .align = ALIGN_RIGHT}, end.text);
    if (spare >= 3 * style->font_size)
        draw_text(heads.drawing, style, (Point){gauge->left, heads.middle},
                  (Pen){.color = style->theme->muted}, "0");
    draw_vertical_rule(heads.drawing, style, gauge->left + style->hairline / 2, top, bottom,
                       style->theme->grid);
    draw_vertical_rule(heads.drawing, style, right - style->hairline / 2, top, bottom,
                       style->theme->grid);
}

/* The part of a row's bar between two weights. */
static Box stretch(const Gauge *gauge, const Sheet *sheet, Line line, double from, double to)
{
    const double scale = gauge->width / gauge->span;
    const double height = style_snap(sheet->style, 0.66 * sheet->row_height);
    const double start = fmin(from * scale, gauge->width);
    return (Box){gauge->left + start, line.middle - height / 2,
                 fmin(to * scale, gauge->width) - start, height};
}

static void draw_from_zero(const Gauge *gauge, const Sheet *sheet, Line line, double weight,
                           Paint paint)
{
    Box bar = stretch(gauge, sheet, line, 0, weight);
    bar.width = fmax(bar.width, sheet->style->hairline);
    draw_area(line.drawing, sheet->style, bar, paint);
}

static Paint same_paint(const Theme *theme)
{
    return theme->is_grey ? (Paint){theme->same, HATCH_NONE}
                          : (Paint){theme->kinds[KIND_COMMAND].from, HATCH_NONE};
}

static void draw_change(const Gauge *gauge, const Sheet *sheet, Line line)
{
    const Theme *theme = sheet->style->theme;
    const double before = row_before(sheet, line.row);
    const double after = row_total(sheet, line.row);
    draw_from_zero(gauge, sheet, line, after, same_paint(theme));
    const Box change = stretch(gauge, sheet, line, fmin(before, after), fmax(before, after));
    if (change.width >= sheet->style->hairline / 2 || before == 0)
        draw_area(line.drawing, sheet->style, change,
                  theme_change_paint(theme, after > before ? 100 : -100, 100));
}

static Paint total_paint(Gauge *gauge, const Sheet *sheet, const Row *row)
{
    const Theme *theme = sheet->style->theme;
    Symbol frame = *profile_frame(sheet->profile, row->last);
    const ColorBy color_by = sheet->request->options.color_by;
    if (color_by != COLOR_BY_DEFAULT) {
        /* Shades by name tell touching frames apart; between bars they would only be noise. */
        frame.name = color_by == COLOR_BY_NAME ? frame.name : "";
        return coloring_paint(&gauge->coloring, &frame);
    }
    if (frame.kind < KIND_COMMAND)
        return (Paint){theme->total, HATCH_NONE};
    return (Paint){theme->kinds[frame.kind].from, theme->kinds[frame.kind].hatch};
}

static void draw_weights(Gauge *gauge, const Sheet *sheet, Line line)
{
    const Theme *theme = sheet->style->theme;
    Paint total = total_paint(gauge, sheet, line.row);
    Paint self = {total.fill == theme->total ? theme->self : color_mix(total.fill, theme->ink, 0.5),
                  HATCH_NONE};
    if (line.row->is_match) {
        self.fill = theme->highlight;
    } else if (sheet->has_matches) {
        total = theme_muted(theme, total);
        self = theme_muted(theme, self);
    }
    draw_from_zero(gauge, sheet, line, row_total(sheet, line.row), total);
    const Box own = stretch(gauge, sheet, line, 0, row_self(sheet, line.row));
    if (own.width >= sheet->style->hairline / 2)
        drawing_add_rect(line.drawing, own, self.fill);
}

void gauge_draw(Gauge *gauge, const Sheet *sheet, Line line)
{
    const Theme *theme = sheet->style->theme;
    if (line.row->last == ROOT)
        draw_from_zero(gauge, sheet, line, line.row->smaller, (Paint){theme->grid, HATCH_NONE});
    else if (sheet->comparison)
        draw_change(gauge, sheet, line);
    else
        draw_weights(gauge, sheet, line);
}

void gauge_add_legend(const Gauge *gauge, const Sheet *sheet, Plot *plot)
{
    const Theme *theme = sheet->style->theme;
    if (sheet->comparison) {
        plot_add_legend(plot, "shrank", theme_change_paint(theme, -100, 100));
        plot_add_legend(plot, "same", same_paint(theme));
        plot_add_change_legend(plot, theme);
    } else if (sheet->request->options.color_by != COLOR_BY_DEFAULT) {
        coloring_add_legend(&gauge->coloring, plot);
    } else if (!sheet->profile->is_reversed) {
        plot_add_legend(plot, "self", (Paint){theme->self, HATCH_NONE});
        plot_add_legend(plot, "callees", (Paint){theme->total, HATCH_NONE});
    }
}
