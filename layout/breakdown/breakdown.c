/* A stacked bar of categories for each input, in the order given. */
#include "layout/breakdown/history.h"
#include "layout/common/columns.h"
#include "layout/common/wording.h"
#include "model/error.h"

#include <math.h>

/* More inputs than this are a history, whose course matters more than each figure. */
enum { MAX_LEVEL_BARS = 16 };

/* In ems. */
#define MIN_PITCH 1.55
#define USUAL_PITCH 2.3
#define MAX_PITCH 4.4
#define MIN_BAR_LENGTH 8

static bool has_intervals(const StackedBars *bars)
{
    bool has_any = false;
    for (size_t i = 0; i < bars->bars->len; i++)
        has_any |= stacked_bar(bars, i)->margin > 0;
    return has_any;
}

/* With --normalize one bar may be of seconds and the next of cycles, and the axis is in percent, so
 * there a total is written with its own unit. */
static NumberText total_text(const StackedBars *bars, const StackedBar *bar)
{
    const char *unit = stacked_bar(bars, 0)->unit;
    if (bars->is_normalized && (bar->unit != unit || !number_shows_unit(unit)) &&
        !(bar->margin > 0))
        return number_with_unit(bar->sum, bar->unit);
    if (bar->unit != unit)
        return number_with_margin(bar->sum, bar->margin, bar->unit);
    const double value = bar->sum / bars->multiple;
    const double rounded = value >= 100  ? round(value)
                           : value >= 10 ? round(value * 10) / 10
                                         : value;
    const NumberText figure = number_with_margin(bar->margin > 0 ? value : rounded,
                                                 bar->margin / bars->multiple, UNIT_PLAIN);
    return number_printf("%s%s", figure.text, bars->suffix.text);
}

typedef struct {
    const StackedBars *bars;
    const ChartRequest *request;
    Columns *columns;
    Column *names;
    Column *room; /* for the bars */
    double pitch;
} LevelLayout;

static void add_change_column(const LevelLayout *layout)
{
    const Comparison *comparison = layout->request->input.comparison;
    const Theme *theme = layout->request->style->theme;
    const Change change = comparison->total;
    Column *column = columns_add(layout->columns, (Column){.priority = PRIORITY_MEDIUM});
    columns_add_cell(layout->columns, column, "", theme->muted, FACE_REGULAR);
    columns_add_cell(layout->columns, column, comparison_change_text(comparison, change).text,
                     change.stands_out ? theme_change_ink(theme, change.cost) : theme->muted,
                     FACE_REGULAR);
}

static Label name_label(const LevelLayout *layout, size_t index, double width)
{
    const Style *style = layout->request->style;
    return label_wrapped_text(layout->request->labeler, stacked_bar(layout->bars, index)->name,
                              FACE_REGULAR, width,
                              layout->pitch >= 1.9 * style->label_line ? 2 : 1);
}

static double name_width(const LevelLayout *layout)
{
    return 0.28 * layout->request->width;
}

/* The heading already names a single input. */
static void place_columns(LevelLayout *layout)
{
    const StackedBars *bars = layout->bars;
    const Style *style = layout->request->style;
    double widest = 0;
    for (size_t i = 0; i < bars->bars->len && (bars->bars->len > 1 || bars->is_of_rows); i++)
        widest = fmax(widest, name_label(layout, i, name_width(layout)).width);
    if (widest > 0)
        layout->names =
            columns_add(layout->columns, (Column){.priority = PRIORITY_ESSENTIAL, .width = widest});
    layout->room = columns_add(layout->columns, (Column){.priority = PRIORITY_ESSENTIAL,
                                                         .width = MIN_BAR_LENGTH * style->font_size,
                                                         .stretches = true});
    Column *totals = columns_add(layout->columns, (Column){.priority = PRIORITY_HIGH});
    for (size_t i = 0; i < bars->bars->len; i++) {
        columns_add_cell(layout->columns, totals, total_text(bars, stacked_bar(bars, i)).text,
                         style->theme->ink, FACE_REGULAR);
        columns_add_row(layout->columns, layout->pitch);
    }
    if (layout->request->input.comparison && !bars->is_normalized)
        add_change_column(layout);
    columns_drop(layout->columns, PRIORITY_HIGH, layout->request->width);
    columns_place(layout->columns, layout->request->width);
}

static void draw_level_bar(const LevelLayout *layout, size_t index, const Scale *scale,
                           Drawing *drawing)
{
    const StackedBars *bars = layout->bars;
    const Style *style = layout->request->style;
    const StackedBar *bar = stacked_bar(bars, index);
    const double thickness = style_snap(style, fmax(0.66 * layout->pitch, 1.25 * style->font_size));
    const double top =
        (double)index * layout->pitch + style_snap(style, (layout->pitch - thickness) / 2);
    const double middle = top + thickness / 2;
    const Label name = layout->names ? name_label(layout, index, name_width(layout)) : (Label){0};
    if (name.text) {
        draw_text(drawing, style,
                  (Point){layout->names->left + layout->names->width,
                          middle - label_extra_height(style, name) / 2},
                  (Pen){style->theme->ink, .align = ALIGN_RIGHT}, name.text);
    }
    stacked_bar_draw(bars, bar, scale, drawing, style, top, thickness);
    columns_draw_row(layout->columns, drawing, index, middle);
}

static void draw_level(const StackedBars *bars, const ChartRequest *request, double pitch,
                       Drawing *drawing)
{
    const Style *style = request->style;
    g_autoptr(Columns) columns = columns_new(style, 0.7 * style->font_size);
    LevelLayout layout = {bars, request, columns, .pitch = pitch};
    place_columns(&layout);
    Scale scale = stacked_scale(bars);
    scale.start = layout.room->left;
    scale.length = layout.room->width - style->hairline;
    scale.overhang = fmin(layout.room->left, 1.5 * style->font_size);
    scale.overhang = fmin(scale.overhang, request->width - scale.start - scale.length);
    scale_round_near(&scale, style);
    const double bottom = (double)bars->bars->len * pitch;
    for (size_t i = 0; i < bars->bars->len; i++)
        draw_level_bar(&layout, i, &scale, drawing);
    scale_draw_axis(&scale, drawing, style, bottom, AXIS_AFTER);
    drawing->height = bottom + scale_axis_height(style);
}

/* What the heading does not say already. */
static char *describe(const StackedBars *bars, const ChartInput *input)
{
    const Profile *first = input->profiles[0];
    GString *line = g_string_new(NULL);
    bool has_one_metric = input->count > 1;
    size_t min_runs = SIZE_MAX;
    size_t max_runs = 0;
    for (size_t i = 0; i < input->count; i++) {
        has_one_metric &= g_strcmp0(input->profiles[i]->metric.name, first->metric.name) == 0;
        min_runs = MIN(min_runs, profile_run_count(input->profiles[i]));
        max_runs = MAX(max_runs, profile_run_count(input->profiles[i]));
    }
    wording_append(line, has_one_metric ? first->metric.name : NULL);

    if (input->count > 1 && first->operations > 0)
        wording_append(line, "per operation");
    if (input->count > 1 && max_runs > 1) {
        wording_append(line, (min_runs == max_runs
                                  ? number_printf("mean of %zu runs", max_runs)
                                  : number_printf("mean of %zu to %zu runs", min_runs, max_runs))
                                 .text);
        g_string_append(line, has_intervals(bars) ? ", with its 95% interval" : "");
    } else if (has_intervals(bars) && !input->comparison) {
        wording_append(line, "with its 95% interval");
    }
    return g_string_free(line, false);
}

static void draw_breakdown(const ChartRequest *request, Plot *plot)
{
    const Style *style = request->style;
    g_autoptr(StackedBars) bars = stacked_bars_new(request);
    const size_t count = bars->bars->len;
    const double room = (request->height - scale_axis_height(style)) / (double)count;
    const double pitch = fmin(room - style_pixel(style),
                              (request->fills ? MAX_PITCH : USUAL_PITCH) * style->font_size);
    Drawing *drawing = plot_add_part(plot);
    chart_begin_tooltips(drawing, breakdown_chart.name, request->input.profiles[0]);
    if (pitch >= MIN_PITCH * style->font_size && (count <= MAX_LEVEL_BARS || bars->is_of_rows))
        draw_level(bars, request, style_snap(style, pitch), drawing);
    else
        history_draw(bars, request, drawing, plot);

    if (bars->axis_max > 0 && !bars->is_normalized &&
        stacked_scale(bars).high > bars->axis_max * (1 + 1e-9))
        plot_note(plot, "The axis is longer than was asked, so that every bar fits.");
    if (bars->is_of_rows)
        stacked_bars_note_omissions(bars, request->input.profiles[0], plot);
    plot->detail = describe(bars, &request->input);
    plot->is_detail_alone =
        (bars->is_of_rows || request->input.count > 1) && !request->options.has_subtitle;
    CategoryWeights sums = {0};
    for (size_t i = 0; i < count; i++)
        category_weights_add(&sums, &stacked_bar(bars, i)->weights);
    palette_add_legend(&bars->parts, &sums, plot);
}

static bool check_breakdown(const ChartInput *input, const ChartOptions *options, GError **error)
{
    if (stacks_columns(input, options))
        return true;
    g_autoptr(GPtrArray) sides = chart_input_sides(input);
    for (guint i = 0; i < sides->len; i++) {
        const Profile *profile = sides->pdata[i];
        const char *reason = profile_why_no_sum(profile);
        if (reason) {
            return fail(error, ERROR_INPUT,
                        "%s: its rows %s, so they do not stack; draw it with `bars`",
                        profile->input->name, reason);
        }
    }
    return chart_check_categories(input, options, breakdown_chart.name, error);
}

const Chart breakdown_chart = {
    .name = "breakdown",
    .summary = "a stacked bar of categories for each input, in the order given",
    .supported_options = SUPPORTS_GROUP_BY | SUPPORTS_CATEGORY | SUPPORTS_AXIS_MAX | SUPPORTS_TOP,
    .takes_series = true,
    .check = check_breakdown,
    .draw = draw_breakdown,
};
